#include "value/vocabulary.h"

#include <strings.h>

#define FAMILY(suffix, help, formula)                                  \
    {"in" suffix, help " at the start", SR_EASE_IN, formula},          \
        {"out" suffix, help " at the end", SR_EASE_OUT, formula},      \
    {                                                                  \
        "in_out" suffix, help " at both ends", SR_EASE_IN_OUT, formula \
    }

#define EXPONENTIAL "(exp(6.9314718 * x) - 1) / 1023"
/* For a formula whose rounding may miss the ends. The clamp only tells the compiler its bounds. */
#define PINNED(formula, lowest) "x < 1 ? (x ? clamp(" formula ", " lowest ", 1) : 0) : 1"

const sr_ease sr_eases[] = {
    {"linear", "a straight line", SR_EASE_IN},
    {"hold", "stays, then jumps at the key", SR_EASE_HOLD},
    {"smooth", "an S-curve, at rest on each key", SR_EASE_IN, "smoothstep(x)"},
    {"spline", "a Catmull-Rom curve, which flows through the keys", SR_EASE_SPLINE},
    FAMILY("", "slow", "x * x"),
    FAMILY("_quad", "slow, as a square,", "x * x"),
    FAMILY("_cubic", "slower, as a cube,", "x * x * x"),
    FAMILY("_expo", "slowest, as an exponential,", PINNED(EXPONENTIAL, "0")),
    FAMILY("_back", "overshoots by a tenth", "max(x * x * (x + 1.70158 * (x - 1)), -0.101)"),
    FAMILY("_elastic", "springs to and fro", PINNED(EXPONENTIAL " * cos((1 - x) * (tau / 0.3))", "-0.38")),
    FAMILY("_bounce", "bounces",
           PINNED("max((11 * x) * (1 - 11 * x), (11 * x - 1) * (3 - 11 * x), (11 * x - 3) * (7 - 11 * x), "
                  "(11 * x - 7) * (15 - 11 * x)) / 16",
                  "0")),
    {0},
};

const sr_ease *sr_find_ease(sr_graph *graph, const char *name)
{
    for (const sr_ease *row = sr_eases; row->name; row++)
        if (strcasecmp(row->name, name) == 0)
            return row;
    sr_suggestion suggestion = {.typed = name};
    for (const sr_ease *row = sr_eases; row->name; row++)
        sr_suggest(&suggestion, row->name);
    sr_graph_fail(graph, "unknown ease \"%s\"%s", name,
                  suggestion.best ? sr_suggestion_hint(&suggestion)
                                  : "; try linear, hold, smooth, spline, in, out, in_out or out_bounce");
    return NULL;
}
