/* The files in page/, joined at build time and cut where the results go. */
#pragma once

typedef struct {
    const char *before_summary, *before_scenes, *after_scenes;
} sr_page;

extern const sr_page sr_report_page;
