/* Any frame of an image, sequence or movie as a player shows it: upright, progressive, with square pixels, in sRGB. */
#pragma once

#include "asset/av/footage_facts.h"
#include "asset/av/picture.h"
#include "asset/av/sound.h"

/* It lives as long as the arena and serves one thread at a time. The format is told from the content. */
typedef struct sr_footage sr_footage;
sr_footage *sr_footage_open(sr_arena *arena, const char *path, sr_where where, sr_error *error);
/* Whether there is such a file, or any frame of such a sequence. */
bool sr_footage_exists(sr_arena *arena, const char *path);
const sr_footage_facts *sr_footage_describe(const sr_footage *footage);

/* If it `has_sound`, opens that, timed from the first frame. `arena` must not outlive the footage's. */
sr_sound_stream *sr_footage_open_sound(const sr_footage *self, sr_arena *arena, sr_error *error);

/* After a fork, gives this process a position in the file that no other moves. */
bool sr_footage_detach(sr_footage *footage, sr_error *error);

/* The frame of a movie that shows at a time; past the end, the last. */
int64_t sr_footage_frame_at(const sr_footage *footage, double seconds);
/* `number` is below `frames`. The pixels never depend on earlier reads, but reading in order is fastest. */
bool sr_footage_read(sr_footage *footage, int64_t number, sr_picture *picture, sr_error *error);
