#include "edit/route.h"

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
    const char *real = sr_path_resolve(arena, path);
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(real, folder, length) == 0 && real[length] == '/';
}

bool sr_request_confine(sr_request *request, const char *path, sr_error *error)
{
    if (path[0] != '/' && sr_folder_holds(request->arena, request->session->folder, path))
        return true;
    request->status = SR_HTTP_FORBIDDEN;
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "\"%s\" is not within the folder %s", path,
                   request->session->folder);
}
