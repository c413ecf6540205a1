/* The route `thumbnail`. */
#pragma once

#include "edit/route.h"

/* In the server: answers from the cache, if a built-in effect's is there. */
bool sr_thumbnail_find(sr_request *request, const char *builtin);
/* In a worker. */
bool sr_answer_thumbnail(sr_request *request, sr_error *error);
