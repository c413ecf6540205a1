#include "base/base64.h"

#include <resolv.h>
#include <string.h>

char *sr_base64_encode(sr_arena *arena, sr_bytes bytes)
{
    const size_t room = bytes.size / 3 * 4 + 5;
    char *text = sr_arena_alloc(arena, room, 1);
    b64_ntop(bytes.data, bytes.size, text, room);
    return text;
}

sr_bytes sr_base64_decode(sr_arena *arena, const char *text)
{
    const size_t room = strlen(text);
    uint8_t *data = sr_arena_alloc(arena, room, 1);
    const int size = b64_pton(text, data, room);
    return (sr_bytes){data, size > 0 ? (size_t)size : 0};
}
