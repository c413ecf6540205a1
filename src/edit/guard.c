#include "edit/guard.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool sr_guard_make_token(sr_access_token *token, sr_error *error)
{
    unsigned char random[SR_TOKEN_DIGITS / 2];
    if (getentropy(random, sizeof random) != 0)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot make a random token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(token->text + 2 * i, 3, "%02x", random[i]);
    return true;
}

/* On any port, since a tunnel may have another. Any other name could be a site's own, rebound to this address. */
static bool is_loopback(const char *host)
{
    const size_t length = strcspn(host, ":");
    const char *port = host + length + (host[length] == ':');
    return length == strlen("localhost") && !port[strspn(port, "0123456789")] &&
           (strncasecmp(host, "localhost", length) == 0 || strncmp(host, "127.0.0.1", length) == 0);
}

/* The time that it takes does not tell how many digits were right. */
static bool is_token(const sr_access_token *token, const char *given)
{
    if (strlen(given) != SR_TOKEN_DIGITS)
        return false;
    volatile int difference = 0;
    for (size_t i = 0; i < SR_TOKEN_DIGITS; i++)
        difference |= token->text[i] ^ given[i];
    return difference == 0;
}

const char *sr_guard_refusal(const sr_access_token *token, const char *host, const char *origin, const char *given)
{
    static const char scheme[] = "http://";
    if (!host || !is_loopback(host))
        return "the composer answers only as localhost or 127.0.0.1";
    if (origin && (strncmp(origin, scheme, strlen(scheme)) != 0 || !is_loopback(origin + strlen(scheme))))
        return "the composer answers only its own page";
    if (!given || !is_token(token, given))
        return "the token is missing or out of date; open the address that sparkreel edit printed";
    return NULL;
}
