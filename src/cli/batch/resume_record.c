#include "cli/batch/resume_record.h"

#include "base/number.h"
#include "media/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LINE_FORMAT "%zu %s\n"

enum { FORMAT_VERSION = 1, LINE_BYTES = 96 };

struct sr_resume_record {
    const char *path, *heading;
    sr_digest *files; /* empty where none is known */
    size_t slots;
    size_t end;        /* past the highest slot that has a line */
    bool out_of_order; /* some line is out of order */
    FILE *growing;     /* NULL until something is added */
};

static void release(void *object)
{
    sr_resume_record *self = object;
    if (self->growing)
        fclose(self->growing);
}

static void count_line(sr_resume_record *self, size_t slot)
{
    if (slot < self->end)
        self->out_of_order = true;
    else
        self->end = slot + 1;
}

static void read_lines(sr_resume_record *self, FILE *file)
{
    char line[LINE_BYTES];
    if (!fgets(line, sizeof line, file) || strcmp(line, self->heading) != 0)
        return;
    while (fgets(line, sizeof line, file)) {
        int64_t slot = 0;
        const char *rest = sr_scan_whole(line, &slot);
        if ((size_t)slot < self->slots && sscanf(rest, " %32s", self->files[slot].hex) == 1)
            count_line(self, (size_t)slot);
    }
}

sr_resume_record *sr_resume_record_read(sr_arena *arena, const char *path, sr_digest render, size_t slots)
{
    sr_resume_record *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_resume_record){path, sr_arena_printf(arena, "sparkreel-resume %d %s\n", FORMAT_VERSION, render.hex),
                               sr_arena_alloc(arena, slots, sizeof *self->files), slots};
    sr_arena_adopt(arena, self, release);
    FILE *file = fopen(path, "re");
    if (file) {
        read_lines(self, file);
        fclose(file);
    }
    return self;
}

bool sr_resume_record_matches(const sr_resume_record *record, size_t slot, const char *file)
{
    sr_digest actual;
    return *record->files[slot].hex && sr_digest_file(file, &actual) && sr_digest_equal(actual, record->files[slot]);
}

static bool rewrite(const sr_resume_record *self, sr_error *error)
{
    char *text = sr_alloc(self->end + 1, LINE_BYTES), *end = stpcpy(text, self->heading);
    for (size_t slot = 0; slot < self->end; slot++)
        if (*self->files[slot].hex)
            end += snprintf(end, LINE_BYTES, LINE_FORMAT, slot, self->files[slot].hex);
    const bool written = sr_output_save(&(sr_new_file){self->path, {(const uint8_t *)text, strlen(text)}}, 1, error);
    free(text);
    return written;
}

bool sr_resume_record_add(sr_resume_record *record, size_t slot, const char *file, sr_error *error)
{
    sr_digest digest;
    if (!sr_digest_file(file, &digest))
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot read back \"%s\" to record it for --resume", file);
    /* Rewritten first, since it may be another render's or end in half a line. */
    if (!record->growing && !rewrite(record, error))
        return false;
    if (!record->growing)
        record->growing = fopen(record->path, "ae");
    record->files[slot] = digest;
    count_line(record, slot);
    return (record->growing && fprintf(record->growing, LINE_FORMAT, slot, digest.hex) >= 0 &&
            fflush(record->growing) == 0) ||
           sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot write \"%s\": %s", record->path, strerror(errno));
}

bool sr_resume_record_compact(sr_resume_record *record, sr_error *error)
{
    return !record->out_of_order || rewrite(record, error);
}
