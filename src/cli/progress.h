/* A progress bar on standard error, if that is a terminal, or lines of JSON. */
#pragma once

#include "cli/options.h"

#include <stdio.h>

typedef struct {
    bool shown;
    FILE *lines;
    size_t total, variant;
    double first_frame_at, drawn_at;
} sr_progress;

/* Where --progress json goes: standard output, unless an output has taken that. NULL if it was not asked for. */
FILE *sr_progress_lines(const sr_arguments *arguments);

sr_progress sr_progress_start(size_t total, const sr_arguments *arguments);
void sr_progress_update(sr_progress *progress, size_t done);
void sr_progress_erase(const sr_progress *progress);
