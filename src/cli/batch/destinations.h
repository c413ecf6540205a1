/* The files that a command is about to write, checked together before it writes any. */
#pragma once

#include "cli/options.h"
#include "render/job.h"

typedef struct {
    const char *path;
    int64_t frames;      /* of the clip, if the path is a sequence's pattern; otherwise 0 */
    const char *variant; /* the label of the variant that writes it, or NULL */
    int64_t first;       /* the number of a sequence's first file */
} sr_destination;

/* It starts as {0} and is released with free(destinations.items). */
typedef SR_ARRAY(sr_destination) sr_destinations;

/* Adds a render's outputs, with the second file of each format that writes two. */
void sr_destinations_add_outputs(sr_arena *arena, sr_destinations *destinations, const sr_job *job, int64_t frames,
                                 const char *variant);

/* Refuses a destination that would replace a protected input, and two that share a name. A sequence stands for all that
 * its pattern could name, so that every range and shard of a render gets one answer. */
bool sr_destinations_check(sr_arena *arena, const sr_destination *destinations, size_t count, sr_error *error);

/* Refuses a report's path if it holds something else, as it does when a shell has put a scene's name after the option.
 * A report is a text that the extended regular expression `form` matches. */
bool sr_check_replaces_report(sr_arena *arena, const char *option, const char *path, const char *form, sr_error *error);
