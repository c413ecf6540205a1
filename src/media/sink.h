/* Where frames and sound go: one sink for each output format. */
#pragma once

#include "media/clip.h"

typedef struct sr_sink sr_sink;

/* Of each format in turn, such as ".mp4", and then NULL. */
const char *sr_sink_extension(size_t index);
/* Whether the path's format can hold this clip. Touches nothing. The message names what would work. */
bool sr_sink_check(const char *path, const sr_clip *clip, sr_error *error);
/* Whether the path's format holds pictures, and whether it takes this clip's sound. A sink ignores what it does not. */
bool sr_sink_takes_frames(const char *path);
bool sr_sink_takes_sound(const char *path, const sr_clip *clip);
/* Whether --codec, --crf and --preset, and whether --matte, mean anything to the path's format. */
bool sr_sink_takes_codec(const char *path);
bool sr_sink_takes_matte(const char *path);
/* Whether the path's format holds pictures, but with these options no alpha. */
bool sr_sink_drops_alpha(const char *path, const sr_clip *clip);
/* Whether the path is a movie that can be made in parts, and whether it stands for a file a frame. */
bool sr_sink_is_joinable(const char *path);
bool sr_sink_is_sequence(const char *path);
/* Whether it is a sprite sheet's picture or description. */
bool sr_sink_is_sheet(const char *path, const sr_sprite_sheet *sheet);
/* The second file that the path's format writes, or NULL. */
const char *sr_sink_companion(sr_arena *arena, const char *path, bool matte, const sr_sprite_sheet *sheet);
/* Picks the format by extension ("-" is raw RGBA on standard output) and makes missing folders.
 * The sink may spread its work over the pool, which never changes a byte. */
sr_sink *sr_sink_open(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error);
/* The same, for a sink that closes when the arena is freed, and not by sr_sink_close. */
sr_sink *sr_sink_open_in(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error);
sr_pixels sr_sink_pixels(const sr_sink *sink);
/* The same, before it is opened. */
sr_pixels sr_sink_pixels_for(const char *path, const sr_clip *clip);
/* Frames come in rising order, from one thread, and are borrowed for the call. */
bool sr_sink_write(sr_sink *sink, const sr_frame *frame, sr_error *error);
/* The next `count` pairs of left and right at 48 kHz, within -1..1. From the same thread as the frames. */
bool sr_sink_write_sound(sr_sink *sink, const float *stereo, size_t count, sr_error *error);
/* Flushes. After this, only a rename is left to do. */
bool sr_sink_finish(sr_sink *sink, sr_error *error);
/* Renames into place: no file bears its final name until it is whole, and every sink has finished. */
bool sr_sink_commit(sr_sink *sink, sr_error *error);
/* Always called. Removes any unfinished file and clears the pointer. */
void sr_sink_close(sr_sink **sink);

/* All of those steps, for a clip of one frame. */
bool sr_sink_save(const char *path, const sr_clip *clip, const sr_frame *frame, sr_pool *pool, sr_error *error);
