#include "cli/batch/destinations.h"

#include "base/sequence.h"
#include "base/text.h"
#include "media/protect.h"
#include "media/sink.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_SAMPLE_BYTES = 1 << 20 };

void sr_destinations_add_outputs(sr_arena *arena, sr_destinations *destinations, const sr_job *job, int64_t frames,
                                 const char *variant)
{
    const char *const *outputs = job->outputs;
    for (size_t i = 0; i < job->output_count; i++) {
        SR_PUSH(*destinations,
                (sr_destination){outputs[i], sr_sink_is_sequence(outputs[i]) ? frames : 0, variant, job->first_number});
        const char *companion = sr_sink_companion(arena, outputs[i], job->matte, &job->sheet);
        if (companion)
            SR_PUSH(*destinations, (sr_destination){companion, 0, variant});
    }
}

static bool check_not_input(const sr_destination *destination, sr_error *error)
{
    if (!destination->frames)
        return strcmp(destination->path, "-") == 0 || sr_check_not_input(destination->path, error);
    sr_arena *scratch = sr_arena_new();
    size_t count = 0;
    const int64_t *numbers = sr_sequence_list(scratch, destination->path, &count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = sr_check_not_input(sr_sequence_path(scratch, destination->path, numbers[i]), error);
    sr_arena_free(&scratch);
    return ok;
}

/* ---- Names that collide ---- */

typedef struct {
    const char *key; /* the resolved path; a sequence has "//", which no such path holds, in place of its number */
    const char *resolved;
    const sr_destination *destination;
} keyed_path;

static int compare_entries(const void *first, const void *second)
{
    const keyed_path *a = first, *b = second;
    const int order = sr_by_leading_text(a, b);
    return order ? order : (a->destination > b->destination) - (a->destination < b->destination);
}

static bool refuse_collision(const sr_destination *a, const sr_destination *b, sr_error *error)
{
    if (a > b)
        return refuse_collision(b, a, error);
    const bool alike = strcmp(a->path, b->path) == 0;
    if (a->variant != b->variant && (alike || !(a->frames || b->frames)))
        return sr_usage_error(error,
                              "two variants (%s and %s) would both write \"%s\"; put {KEY} in the name for each key "
                              "that varies, or {n} for the variant's number",
                              a->variant, b->variant, b->path);
    if (a->variant != b->variant)
        return sr_usage_error(error,
                              "the frames of two variants (%s and %s), \"%s\" and \"%s\", would be mixed up; put - "
                              "between the value and the frame number",
                              a->variant, b->variant, a->path, b->path);
    return alike ? sr_usage_error(error, "the output \"%s\" would be written twice; name each one once", b->path)
                 : sr_usage_error(error, "a file would be written twice, as \"%s\" and as \"%s\"; name each one once",
                                  a->path, b->path);
}

/* Any digits in a file's name might be another sequence's frame number. */
static bool check_no_frame(sr_arena *arena, const char *file, const sr_destination *own, const keyed_path *entries,
                           size_t count, sr_error *error)
{
    for (const char *start = sr_path_last_name(file); *start; start++)
        for (const char *last = start; isdigit((unsigned char)*last); last++) {
            const keyed_path wanted = {sr_arena_printf(arena, "%.*s//%s", (int)(start - file), file, last + 1)};
            const keyed_path *other = bsearch(&wanted, entries, count, sizeof *entries, sr_by_leading_text);
            const int64_t number =
                other && other->destination != own ? sr_sequence_number(arena, other->resolved, file) : -1;
            if (number >= 0 &&
                number < sr_sequence_capacity(other->resolved, other->destination->first + other->destination->frames))
                return refuse_collision(own, other->destination, error);
        }
    return true;
}

static bool check_distinct(sr_arena *arena, const sr_destination *destinations, size_t count, sr_error *error)
{
    keyed_path *entries = sr_arena_alloc(arena, count, sizeof *entries);
    size_t sequences = 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = strcmp(destinations[i].path, "-") == 0 ? "-" : sr_path_resolve(arena, destinations[i].path);
        entries[i] =
            (keyed_path){destinations[i].frames ? sr_sequence_fill(arena, path, "//") : path, path, &destinations[i]};
        sequences += destinations[i].frames > 0;
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 1; i < count; i++)
        if (sr_by_leading_text(&entries[i - 1], &entries[i]) == 0)
            return refuse_collision(entries[i - 1].destination, entries[i].destination, error);
    bool ok = true;
    for (const keyed_path *each = entries; sequences && each < entries + count; each++) {
        const int64_t frames = each->destination->frames, names = !frames ? 1 : sequences > 1 ? frames : 0;
        for (int64_t frame = 0; ok && frame < names; frame++) {
            sr_arena *scratch = sr_arena_new();
            const char *file =
                frames ? sr_sequence_path(scratch, each->resolved, each->destination->first + frame) : each->resolved;
            ok = check_no_frame(scratch, file, each->destination, entries, count, error);
            sr_arena_free(&scratch);
        }
    }
    return ok;
}

bool sr_destinations_check(sr_arena *arena, const sr_destination *destinations, size_t count, sr_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!check_not_input(&destinations[i], error))
            return false;
    return count < 2 || check_distinct(arena, destinations, count, error);
}

/* ---- Reports ---- */

static bool matches(const char *text, const char *form)
{
    regex_t expression;
    if (regcomp(&expression, form, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool found = regexec(&expression, text, 0, NULL, 0) == 0;
    regfree(&expression);
    return found;
}

bool sr_check_replaces_report(sr_arena *arena, const char *option, const char *path, const char *form, sr_error *error)
{
    const char *resolved = sr_path_resolve(arena, path);
    struct stat status;
    bool ok = stat(resolved, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0;
    FILE *file = ok ? NULL : fopen(resolved, "rbe");
    if (file) {
        char *text = sr_arena_alloc(arena, REPORT_SAMPLE_BYTES + 1, 1);
        ok = fread(text, 1, REPORT_SAMPLE_BYTES, file) > 0 && matches(text, form);
        fclose(file);
    }
    return ok || sr_usage_error(error,
                                "%s would replace \"%s\", which is not an earlier report of its kind; put the report's "
                                "own name after %s",
                                option, path, option);
}
