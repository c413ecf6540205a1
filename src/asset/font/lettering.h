/* A text, with the fonts and spacing that it is to be set in. */
#pragma once

#include "base/error.h"

#include <stddef.h>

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
