#include "edit/route.h"

#include "base/confine.h"

#include <stdarg.h>
#include <string.h>

bool sr_request_unpack(sr_request *request, sr_error *error, const char *format, ...)
{
    json_error_t fault;
    va_list members;
    va_start(members, format);
    const int failed = json_vunpack_ex((json_t *)request->body, &fault, 0, format, members);
    va_end(members);
    if (!failed)
        return true;
    request->status = SR_HTTP_BAD_REQUEST;
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "malformed request: %s", fault.text);
}

bool sr_folder_holds(sr_arena *arena, const char *folder, const char *path)
{
    return sr_path_is_within(sr_path_resolve(arena, path), folder);
}

bool sr_request_confine(sr_request *request, const char *path, sr_error *error)
{
    const sr_edit_session *session = request->session;
    sr_arena *arena = request->arena;
    /* A path that climbs out and back in could have folders made for it on its way. */
    const bool descends = path[0] != '/' && !strstr(sr_arena_printf(arena, "/%s/", path), "/../");
    const bool named = session->real_path && strcmp(sr_path_resolve(arena, path), session->real_path) == 0;
    if (descends && (named || sr_folder_holds(arena, session->folder, path)))
        return true;
    request->status = SR_HTTP_FORBIDDEN;
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "\"%s\" is not within the folder %s", path, session->folder);
}
