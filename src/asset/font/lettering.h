/* Text, shaped and drawn without hinting, as a map of where the ink is. */
#pragma once

#include "asset/store.h"

enum { SR_MAX_LETTERS = 4000, SR_MAX_FONT_CHOICES = 16 };

typedef enum { SR_ALIGN_LEFT, SR_ALIGN_CENTER, SR_ALIGN_RIGHT } sr_alignment;

typedef struct {
    const char *name; /* as fontconfig reads it: "DejaVu Serif:italic" */
    const char *path; /* the file that it means, if it turns out to name one */
    sr_where where;
} sr_font_choice;

typedef struct {
    const char *text; /* UTF-8 */
    sr_where where;
    /* Each letter comes from the first that has it. Installed fonts fill the gaps, unless all of these are files. */
    sr_font_choice fonts[SR_MAX_FONT_CHOICES];
    size_t font_count; /* with 0, a bold sans */
    sr_alignment alignment;
    double tracking, leading; /* in ems */
    int em;                   /* pixels; 0 for as many as a shape needs */
} sr_lettering;

/* Cropped to the outlines. */
typedef struct {
    int width, height;
    int em;            /* pixels */
    uint8_t *coverage; /* top row first */
    int baseline;      /* the first line's, in rows from the top */
} sr_ink;

/* The arena owns the coverage. */
bool sr_lettering_draw(const sr_lettering *lettering, sr_store *store, sr_arena *arena, sr_ink *ink, sr_error *error);
