/* Who may use the server: whoever has its token, from a page that is on this machine. */
#pragma once

#include "base/error.h"

enum { SR_TOKEN_DIGITS = 32 };

typedef struct {
    char text[SR_TOKEN_DIGITS + 1];
} sr_access_token;

bool sr_guard_make_token(sr_access_token *token, sr_error *error);

/* Why a request with these headers and this token is refused, or NULL. Any of the three may be NULL. */
const char *sr_guard_refusal(const sr_access_token *token, const char *host, const char *origin, const char *given);
