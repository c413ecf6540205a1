#include "edit/text_file.h"

#include "base/hash64.h"
#include "base/utf8.h"
#include "media/output.h"
#include "scene/yaml.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const char *stamp_of(sr_arena *arena, sr_bytes bytes)
{
    return sr_arena_printf(arena, "%016" PRIx64, sr_fold_bytes(0, bytes.data, bytes.size));
}

bool sr_text_file_read(sr_arena *arena, const char *path, sr_text_file *file, sr_error *error)
{
    *file = (sr_text_file){{(const uint8_t *)"", 0}};
    struct stat facts;
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return true;
    if (!sr_file_examine(path, &facts, SR_NOWHERE, error) ||
        !sr_file_read(arena, path, SR_MAX_SCENE_BYTES, SR_NOWHERE, &file->bytes, error))
        return false;
    file->stamp = stamp_of(arena, file->bytes);
    return true;
}

/* Spreadsheets write UTF-16 or Windows-1252 unless they are told otherwise. */
static const char *encoding_of(sr_bytes bytes)
{
    if (bytes.size >= 2 && memcmp(bytes.data, "\xff\xfe", 2) == 0)
        return "UTF-16LE";
    if (bytes.size >= 2 && memcmp(bytes.data, "\xfe\xff", 2) == 0)
        return "UTF-16BE";
    for (size_t done = 0, length = 0; done < bytes.size; done += length) {
        length = sr_utf8_length(bytes.data + done);
        if (!length)
            return "Windows-1252";
    }
    return "UTF-8";
}

/* The result has a NUL after it. */
static bool transcode(sr_arena *arena, const char *from, const char *to, sr_bytes *bytes)
{
    enum { MOST_GROWTH = 3 };
    size_t left = bytes->size, room = MOST_GROWTH * left;
    char *start = sr_arena_alloc(arena, room + 1, 1), *in = (char *)bytes->data, *out = start;
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return false;
    const bool converted = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *bytes = (sr_bytes){(const uint8_t *)start, (size_t)(out - start)};
    return converted;
}

const char *sr_text_file_decode(sr_arena *arena, const sr_text_file *file)
{
    sr_bytes text = file->bytes;
    if (!transcode(arena, encoding_of(text), "UTF-8", &text) || memchr(text.data, '\0', text.size))
        return NULL;
    return (const char *)text.data;
}

static bool encode(sr_arena *arena, const char *path, const char *text, const char *encoding, sr_bytes *bytes,
                   sr_error *error)
{
    /* Without its mark, UTF-16 could not be read again. */
    if (strncmp(encoding, "UTF-16", strlen("UTF-16")) == 0 &&
        strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) != 0)
        text = sr_arena_printf(arena, BYTE_ORDER_MARK "%s", text);
    *bytes = (sr_bytes){(const uint8_t *)text, strlen(text)};
    if (!transcode(arena, "UTF-8", encoding, bytes))
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                       "\"%s\" is in %s, which lacks a character of this text; save it under another name", path,
                       encoding);
    return bytes->size <= SR_MAX_SCENE_BYTES ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "\"%s\" would be larger than the limit of %d MiB", path,
                   SR_MAX_SCENE_BYTES >> 20);
}

static bool read_unchanged(sr_arena *arena, const char *path, const char *stamp, sr_text_file *file, bool *changed,
                           sr_error *error)
{
    if (!sr_text_file_read(arena, path, file, error))
        return false;
    *changed = stamp && file->stamp ? strcmp(stamp, file->stamp) != 0 : stamp != file->stamp;
    return !*changed || sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "\"%s\" %s", path,
                                !stamp        ? "is there already"
                                : file->stamp ? "has changed on disk"
                                              : "has been removed");
}

static bool keep_permissions(const char *path, const sr_output *output, sr_error *error)
{
    const char *replacement = sr_output_working_path(output);
    struct stat old;
    if (stat(path, &old) != 0)
        return true;
    /* A rename would get past a file that is read-only. */
    if (access(path, W_OK) != 0)
        return sr_output_fail(output, strerror(errno), error);
    /* Only root may give a file away, but any member of its group may keep that. */
    const bool same_group = chown(replacement, old.st_uid, old.st_gid) == 0 || chown(replacement, -1U, old.st_gid) == 0;
    chmod(replacement, old.st_mode & (same_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
    return true;
}

const char *sr_text_file_save(sr_arena *arena, const char *path, const char *text, const char *stamp, bool *changed,
                              sr_error *error)
{
    static pthread_mutex_t committing = PTHREAD_MUTEX_INITIALIZER;
    sr_text_file old;
    sr_bytes bytes;
    if (!read_unchanged(arena, path, stamp, &old, changed, error) ||
        !encode(arena, path, text, encoding_of(old.bytes), &bytes, error))
        return NULL;
    sr_output *output = sr_output_open(arena, path, error);
    if (!output || !keep_permissions(path, output, error) || !sr_output_write(output, bytes, error) ||
        !sr_output_finish(output, error))
        return NULL;
    /* Again, since reaching the disk takes long enough for another program to save. */
    pthread_mutex_lock(&committing);
    const bool saved = read_unchanged(arena, path, stamp, &old, changed, error) && sr_output_commit(output, error);
    pthread_mutex_unlock(&committing);
    return saved ? stamp_of(arena, bytes) : NULL;
}
