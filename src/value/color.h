/* Ways to write a colour. Each gives three sRGB components. */
#pragma once

#include "value/graph.h"

typedef struct {
    const char *name;
    uint32_t rgb;
} sr_named_color;

/* The names of CSS. Ends with {0}. */
extern const sr_named_color sr_named_colors[];

/* In any letter case. */
bool sr_find_color(const char *name, sr_term *color);
/* `digits` is what follows the #. */
sr_term sr_hex_color(sr_graph *graph, const char *digits, size_t length);
