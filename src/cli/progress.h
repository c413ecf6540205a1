/* A progress bar on standard error, if that is a terminal. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool shown;
    size_t total;
    double first_frame_at, drawn_at;
} sr_progress;

sr_progress sr_progress_start(size_t total, bool quiet);
void sr_progress_update(sr_progress *progress, size_t done);
void sr_progress_erase(const sr_progress *progress);
