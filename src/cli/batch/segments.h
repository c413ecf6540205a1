/* The parts in which --resume makes a movie. They wait in a hidden folder beside it until they are joined. */
#pragma once

#include "render/pipeline.h"

typedef struct {
    const char *folder, *movie;
    const sr_job *job;
    sr_part_place place; /* of the job's first frame */
    size_t length;       /* in frames; the last segment may be shorter */
} sr_segments;

/* Where segments begin depends on the job alone, so the joined bytes do not depend on when a run was killed. */
sr_segments sr_segments_plan(const char *folder, const char *movie, const sr_scene_facts *facts, const sr_job *job,
                             sr_digest render);

/* `first` is a multiple of the length, and counts the job's frames. */
const char *sr_segment_path(sr_arena *arena, const sr_segments *segments, size_t first);
sr_part_place sr_segment_place(const sr_segments *segments, size_t first);
bool sr_segment_is_finished(sr_arena *arena, const sr_segments *segments, size_t first);

/* Writes the movie, and its matte if it has one. */
bool sr_segments_join(sr_arena *arena, const sr_segments *segments, sr_error *error);
/* With whatever killed runs and other renders left among them. */
void sr_segments_remove(sr_arena *arena, const sr_segments *segments);
