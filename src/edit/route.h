/* A route answers /api/NAME, as composer/src/api.ts describes. Each request has a thread of its own, so a route may
 * block, and must lock whatever it shares. */
#pragma once

#include "base/file.h"
#include "base/json.h"

/* An option of `render` that an export may give. */
typedef struct {
    const char *name, *help;
    const char *value;  /* what help calls it; NULL for a switch */
    const char *offers; /* parted by spaces */
} sr_export_option;

/* What the command line gave. It does not change while the server runs. */
typedef struct {
    const char *folder;         /* absolute and without links; it is also the working folder */
    const char *path, *builtin; /* the scene: a file in the folder, a built-in effect, or neither */
    const char *real_path;      /* of that file, which may be a link that leads out of the folder */
    const char *const *sets;
    size_t set_count;
    const char *cache;                      /* as --cache, made absolute; or NULL */
    int threads;                            /* as -j */
    const char *drafts;                     /* their folder, or NULL */
    const sr_export_option *export_options; /* ends with {0} */
} sr_edit_session;

enum { SR_HTTP_OK = 200, SR_HTTP_BAD_REQUEST = 400, SR_HTTP_FORBIDDEN = 403, SR_HTTP_CONFLICT = 409 };

typedef struct {
    const sr_edit_session *session;
    void *state;        /* what the route's group made */
    sr_arena *arena;    /* freed once the answer is sent */
    const json_t *body; /* always an object: a POST's JSON, or a GET's query as strings */

    /* The answer: `json`, which is taken over, or `bytes` of the media type `type`. With neither, it is {}. */
    json_t *json;
    sr_bytes bytes;
    const char *type;
    int status; /* of a failure. If it is left 0, bad input gives 422 and anything else 500 */
} sr_request;

typedef struct {
    const char *name;
    /* A failure is answered as a Problem. */
    bool (*answer)(sr_request *request, sr_error *error);
    bool get; /* otherwise it takes a POST */
} sr_route;

/* Routes that share a state. Any of the functions may be NULL. Each group is a row in edit/routes.c. */
typedef struct {
    const sr_route *routes; /* ends with {0} */
    /* Runs before the server has any thread. */
    void *(*start)(const sr_edit_session *session);
    /* Makes any request that is waiting, or comes later, fail soon. */
    void (*interrupt)(void *state);
    /* No request is running any more. */
    void (*stop)(void *state);
} sr_route_group;

/* Reads the body's members as json_unpack does. Fails with 400. */
bool sr_request_unpack(sr_request *request, sr_error *error, const char *format, ...);

/* Whether the path, after any links in it, lies within the folder. It need not exist. */
bool sr_folder_holds(sr_arena *arena, const char *folder, const char *path);
/* Fails with 403 unless the path is relative, has no "..", and is the session's scene or lies in its folder. */
bool sr_request_confine(sr_request *request, const char *path, sr_error *error);
