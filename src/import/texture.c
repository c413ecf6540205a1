#include "import/texture.h"

#include "base/base64.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

enum { CHUNK_BYTES = 64 * 1024, GZIP_OR_ZLIB = 32 + MAX_WBITS };

static const char ADVICE[] = "use --texture FILE, or --texture glow for a built-in shape";

static bool decompress(sr_arena *arena, sr_bytes *bytes, const sr_named_texture *texture, sr_error *error)
{
    z_stream stream = {.next_in = bytes->data, .avail_in = (uInt)bytes->size};
    SR_ARRAY(uint8_t) plain = {0};
    int status = inflateInit2(&stream, GZIP_OR_ZLIB);
    while (status == Z_OK && stream.total_out <= SR_MAX_EMBEDDED_BYTES) {
        SR_RESERVE(plain, stream.total_out + CHUNK_BYTES);
        stream.next_out = plain.items + stream.total_out;
        stream.avail_out = CHUNK_BYTES;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    *bytes = (sr_bytes){plain.items, stream.total_out};
    sr_arena_adopt(arena, plain.items, free);
    inflateEnd(&stream);
    if (bytes->size > SR_MAX_EMBEDDED_BYTES)
        return sr_fail(error, SR_BAD_INPUT, texture->where,
                       "the data of %s unpacks to more than the limit of %d MiB; %s", texture->field,
                       SR_MAX_EMBEDDED_BYTES >> 20, ADVICE);
    return status == Z_STREAM_END ||
           sr_fail(error, SR_BAD_INPUT, texture->where, "the compressed data of %s is damaged or cut short; %s",
                   texture->field, ADVICE);
}

static bool unpack(sr_arena *arena, const sr_named_texture *texture, sr_bytes *bytes, sr_error *error)
{
    *bytes = sr_base64_decode(arena, texture->data);
    if (!bytes->size)
        return sr_fail(error, SR_BAD_INPUT, texture->where, "the data of %s is not base64, or is cut short; %s",
                       texture->field, ADVICE);
    const unsigned start = bytes->size >= 2 ? (unsigned)bytes->data[0] << 8 | bytes->data[1] : 0;
    const bool gzip = start == 0x1f8b, zlib = (start >> 8 & 0x8f) == Z_DEFLATED && start % 31 == 0;
    return !(gzip || zlib) || decompress(arena, bytes, texture, error);
}

/* A name may carry folders from its author's computer, with either slash. */
static bool find_file(sr_arena *arena, sr_node *file, const sr_named_texture *texture, sr_error *error)
{
    char *name = sr_arena_copy(arena, file->text, strlen(file->text));
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    const char *last_slash = strrchr(name, '/');
    file->text = name;
    if (last_slash && access(sr_node_path(arena, file), F_OK) != 0)
        file->text = last_slash + 1;
    const char *path = sr_node_path(arena, file);
    return access(path, F_OK) == 0 ||
           sr_fail(error, SR_BAD_INPUT, texture->where, "%s names \"%.300s\", which is not there; put it there, or %s",
                   texture->field, path, ADVICE);
}

static bool has_text(const char *text)
{
    return text && text[strspn(text, " \t\r\n")];
}

static sr_node *own_texture(sr_arena *arena, const sr_named_texture *texture, sr_error *error)
{
    sr_node *file = sr_node_scalar(arena, has_text(texture->name) ? texture->name : "texture", texture->where);
    file->base = texture->where.file;
    file->remedy = sr_arena_printf(arena, "in place of %s, %s", texture->field, ADVICE);
    if (texture->file_first && has_text(texture->name) && find_file(arena, file, texture, &(sr_error){0})) {
        file->remedy = ADVICE; /* the field may be that of the data, which is not at fault */
        return file;
    }
    if (has_text(texture->data))
        return unpack(arena, texture, &file->embedded, error) ? file : NULL;
    if (has_text(texture->name))
        return find_file(arena, file, texture, error) ? file : NULL;
    return sr_fail_null(error, SR_BAD_INPUT, texture->where, "%s is missing or names no image; %s", texture->field,
                        ADVICE);
}

bool sr_import_texture(sr_arena *arena, sr_node *draw, const sr_named_texture *texture,
                       const sr_import_options *options, sr_error *error)
{
    const char *given = options->texture;
    const sr_where option = {.file = "--texture"};
    for (const char *const *shape = given ? options->shapes : NULL; shape && *shape; shape++)
        if (strcasecmp(*shape, given) == 0) {
            sr_node_add(arena, draw, "as", sr_node_scalar(arena, *shape, option));
            return true;
        }
    sr_node *file = given ? sr_node_scalar(arena, given, option) : own_texture(arena, texture, error);
    if (!file)
        return false;
    sr_node_add(arena, draw, "as", sr_node_scalar(arena, "sprite", file->where));
    sr_node_add(arena, draw, "texture", file);
    return true;
}
