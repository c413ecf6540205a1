/* The rate that all sound is decoded to and mixed at, and the longest files that are read. */
#pragma once

enum { SR_SAMPLE_RATE = 48000, SR_MAX_SOUND_SECONDS = 120, SR_MAX_STREAM_SECONDS = 6 * 3600 };
