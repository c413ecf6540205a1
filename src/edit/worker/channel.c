#include "edit/worker/channel.h"

#include "media/output.h"

#include <errno.h>
#include <unistd.h>

enum { MOST_BODY_BYTES = 1 << 30 };

bool sr_channel_send(int socket, const void *head, size_t head_size, sr_bytes body)
{
    return sr_write_all(socket, (sr_bytes){head, head_size}) &&
           sr_write_all(socket, (sr_bytes){(const uint8_t *)&body.size, sizeof body.size}) &&
           sr_write_all(socket, body);
}

static bool read_all(int socket, void *to, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = read(socket, (char *)to + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool sr_channel_receive(int socket, void *head, size_t head_size, sr_arena *arena, sr_bytes *body)
{
    size_t size = 0;
    if (!read_all(socket, head, head_size) || !read_all(socket, &size, sizeof size) || size > MOST_BODY_BYTES)
        return false;
    uint8_t *bytes = sr_arena_alloc(arena, size + 1, 1);
    *body = (sr_bytes){bytes, size};
    return read_all(socket, bytes, size);
}
