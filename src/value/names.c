#include "value/color.h"
#include "value/expression.h"
#include "value/music.h"
#include "value/vocabulary.h"

#include <string.h>
#include <strings.h>

const sr_name sr_builtin_names[] = {
    {"t", "seconds on the effect's clock", SR_IN_T, 1},
    {"age", "seconds since the particle's birth", SR_IN_AGE, 1},
    {"life", "the particle's lifetime in seconds", SR_IN_LIFE, 1},
    {"id", "the particle's number", SR_IN_ID, 1},
    {"index", "its place in its burst or spawn, from 0", SR_IN_INDEX, 1},
    {"count", "the size of that burst or spawn", SR_IN_COUNT, 1},
    {"position", "where the particle is", SR_IN_POSITION, 3},
    {"velocity", "its velocity", SR_IN_VELOCITY, 3},
    {"speed", "the length of its velocity", SR_IN_VELOCITY, 3, "length(x)"},
    {"origin", "where it was born", SR_IN_ORIGIN, 3},
    {"emitter", "where its emitter or parent was then", SR_IN_EMITTER, 3},
    {"target", "the place that it gathers to", SR_IN_TARGET, 3},
    {"source", "the colour of the image or parent that it came from", SR_IN_SOURCE, 3},
    {"source_alpha", "the alpha that goes with source", SR_IN_SOURCE_ALPHA, 1},
    {"parent.age", "its parent's age at its birth", SR_IN_PARENT_AGE, 1},
    {"parent.life", "its parent's lifetime", SR_IN_PARENT_LIFE, 1},
    {"parent.size", "its parent's size at its birth", SR_IN_PARENT_SIZE, 1},
    {"parent.velocity", "its parent's velocity at its birth", SR_IN_PARENT_VELOCITY, 3},
    {"normal", "of the surface that its parent hit, or else 0", SR_IN_NORMAL, 3},
    {"beat", "the music's beats so far", .build = sr_beat_count},
    {"since_beat", "seconds of the clip since the last beat; 10000 before the first", .build = sr_since_beat},
    {"beat_in_bar", "the last beat's place in its bar, from 1 to 4", .build = sr_beat_in_bar},
    {"beat_strength", "how hard the last beat was struck, from 0 to 1", .build = sr_beat_strength},
    {"pi", "half a turn in radians", .formula = "3.14159265359"},
    {"tau", "a whole turn in radians", .formula = "2 * pi"},
    {"true", "1", .formula = "1"},
    {"yes", "1", .formula = "1"},
    {"on", "1", .formula = "1"},
    {"false", "0", .formula = "0"},
    {"no", "0", .formula = "0"},
    {"off", "0", .formula = "0"},
    {0},
};

bool sr_find_name(sr_graph *graph, const char *name, sr_term *term)
{
    for (const sr_name *row = sr_builtin_names; row->name; row++) {
        /* YAML writers also spell True and TRUE. */
        if (*row->name != (*name | ('a' - 'A')) ||
            (row->width || row->build ? strcmp(row->name, name) : strcasecmp(row->name, name)) != 0)
            continue;
        const sr_term input = row->width ? sr_read(graph, row->input, row->width, name) : sr_number(0);
        *term = row->build ? row->build(graph) : row->formula ? sr_formula(graph, "x", row->formula, &input) : input;
        return true;
    }
    return sr_find_color(name, term);
}

void sr_suggest_names(sr_suggestion *suggestion)
{
    for (const sr_name *row = sr_builtin_names; row->name; row++)
        sr_suggest(suggestion, row->name);
    for (const sr_named_color *row = sr_named_colors; row->name; row++)
        sr_suggest(suggestion, row->name);
}
