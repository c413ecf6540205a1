/* The units in a sheet's headings and cells, as in "Time (ms)", "x_ft" and "1.5s". */
#pragma once

#include <stddef.h>

typedef enum { SR_UNITLESS, SR_TIME, SR_LENGTH, SR_ANGLE } sr_dimension;

typedef enum {
    SR_UNIT_UNSTATED,
    SR_UNIT_KNOWN,
    SR_UNIT_FRAMES,  /* at no stated rate */
    SR_UNIT_UNKNOWN, /* brackets that hold no unit of the dimension */
} sr_unit_status;

typedef struct {
    sr_dimension dimension;
    sr_unit_status status;
    double scale; /* to seconds, metres or degrees; 1 unless it is known */
    double fps;   /* of frames and timecodes; 0 if not given */
} sr_column_unit;

/* From its brackets, or else its last word. */
sr_column_unit sr_heading_unit(const char *heading, sr_dimension dimension);

/* Its first opening bracket, or its end. */
const char *sr_heading_bracket(const char *heading);

/* Where the unit starts that ends a heading, or the heading's end. */
const char *sr_heading_suffix(const char *heading, sr_dimension dimension);

/* The length of a cell without the unit after its number. `unit` becomes that unit, if there is one. */
size_t sr_cell_unit(const char *cell, sr_column_unit *unit);
