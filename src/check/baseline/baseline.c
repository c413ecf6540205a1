#include "check/baseline/baseline.h"

#include "base/number.h"
#include "media/output.h"
#include "media/protect.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TEXT_NAME "baseline.txt"

enum { LARGEST_FILE = 1 << 28 };

static const char *picture_name(sr_arena *arena, int64_t frame)
{
    return sr_arena_printf(arena, "%04" PRId64 ".png", frame);
}

/* Git may check text out with CRLF. */
static sr_bytes without_returns(sr_arena *arena, sr_bytes text)
{
    uint8_t *kept = sr_arena_alloc(arena, text.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != '\r')
            kept[size++] = text.data[i];
    return (sr_bytes){kept, size};
}

/* The number of the first line that differs, or 0. */
static int differing_line(sr_bytes a, sr_bytes b)
{
    int line = 1;
    size_t i = 0;
    for (; i < a.size && i < b.size && a.data[i] == b.data[i]; i++)
        line += a.data[i] == '\n';
    return i == a.size && i == b.size ? 0 : line;
}

static sr_baseline_state damaged(sr_where where, const char *cause, sr_error *error)
{
    sr_error_set(error, SR_BAD_INPUT, where,
                 "the baseline is damaged: %s; restore it, or record it again with --update", cause);
    return SR_BASELINE_DAMAGED;
}

sr_baseline_state sr_baseline_read(sr_arena *arena, const char *folder, sr_baseline *baseline, sr_error *error)
{
    const char *path = sr_arena_printf(arena, "%s/" TEXT_NAME, folder);
    sr_bytes text;
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return SR_BASELINE_ABSENT;
    if (!sr_file_read(arena, path, LARGEST_FILE, SR_NOWHERE, &text, error))
        return SR_BASELINE_DAMAGED;
    text = without_returns(arena, text);
    const uint32_t format = sr_baseline_parse(arena, text, baseline);
    if (format > SR_BASELINE_FORMAT) {
        sr_error_set(error, SR_BAD_INPUT, (sr_where){path, 1},
                     "the baseline has format %" PRIu32 ", and this sparkreel reads up to %d; use a newer sparkreel",
                     format, SR_BASELINE_FORMAT);
        return SR_BASELINE_NEWER;
    }
    /* One test for syntax, order and checksum alike: it must be just what we would write. */
    const int line = differing_line(text, sr_baseline_text(arena, baseline));
    if (line)
        return damaged((sr_where){path, line}, "it was cut short, edited or merged, at or above this line", error);

    for (size_t i = 0; i < baseline->snapshots.count; i++) {
        sr_snapshot *snapshot = &baseline->snapshots.items[i];
        const char *picture = sr_arena_printf(arena, "%s/%s", folder, picture_name(arena, snapshot->frame));
        if (!sr_file_read(arena, picture, LARGEST_FILE, SR_NOWHERE, &snapshot->png, &(sr_error){0}))
            return damaged((sr_where){picture}, "this picture is missing or unreadable", error);
        if (!sr_snapshot_decode(arena, snapshot))
            return damaged((sr_where){picture}, "this is not a whole PNG of the recorded size", error);
    }
    return SR_BASELINE_READ;
}

static void add_if_changed(sr_arena *arena, const char *folder, const char *name, sr_bytes bytes, sr_new_files *files)
{
    const char *path = sr_arena_printf(arena, "%s/%s", folder, name);
    sr_bytes old;
    if (!sr_file_read(arena, path, LARGEST_FILE, SR_NOWHERE, &old, &(sr_error){0}) ||
        differing_line(strcmp(name, TEXT_NAME) == 0 ? without_returns(arena, old) : old, bytes))
        SR_PUSH(*files, (sr_new_file){path, bytes});
}

static void remove_other_pictures(sr_arena *arena, const char *folder, sr_snapshots kept)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (struct dirent *entry; (entry = readdir(listing));) {
        int64_t frame = 0;
        sr_scan_whole(entry->d_name, &frame);
        if (frame <= INT32_MAX && strcmp(entry->d_name, picture_name(arena, frame)) == 0 &&
            !sr_snapshots_find(kept, frame) &&
            sr_check_not_input(sr_arena_printf(arena, "%s/%s", folder, entry->d_name), &(sr_error){0}))
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}

bool sr_baseline_write(sr_arena *arena, const char *folder, const sr_baseline *baseline, bool *changed, sr_error *error)
{
    sr_new_files files = {0};
    for (size_t i = 0; i < baseline->snapshots.count; i++) {
        sr_snapshot *snapshot = &baseline->snapshots.items[i];
        add_if_changed(arena, folder, picture_name(arena, snapshot->frame), sr_snapshot_encode(arena, snapshot),
                       &files);
    }
    add_if_changed(arena, folder, TEXT_NAME, sr_baseline_text(arena, baseline), &files);
    const bool ok = sr_output_save(files.items, files.count, error);
    if (ok)
        remove_other_pictures(arena, folder, baseline->snapshots);
    *changed = ok && files.count;
    free(files.items);
    return ok;
}
