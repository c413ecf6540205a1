/* Beat tracking. */
#pragma once

#include "asset/music/analysis.h"

sr_beats sr_find_beats(const sr_spectrogram *spectrogram, sr_music_timing timing, sr_arena *arena);
