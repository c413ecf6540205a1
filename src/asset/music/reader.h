/* From a file to its spectrogram. */
#pragma once

#include "asset/music/spectrogram.h"

/* The sound of any file that can be `music`. The result lives in `arena`. */
bool sr_spectrogram_of_file(sr_spectrogram *self, const char *path, sr_arena *arena, sr_where where, sr_error *error);
/* From now on the last file is not decoded again until it changes. For a process that loads scene after scene, all on
 * one thread. */
void sr_spectrogram_keep_latest(void);
