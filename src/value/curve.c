/* A short curve is a chain of mixes, each of which takes over from the last. A long one looks up its segment. */
#include "value/curve.h"

#include "value/expression.h"

/* Past this, a search and its gathers cost less than the chain. */
enum { LONGEST_CHAIN = 16 };

/* The way from one stop to the next. A spline's bows are how far its slope departs from the straight line's. */
typedef enum { START, END, FROM, TO, FIRST_BOW, LAST_BOW, EASE, FIELD_COUNT } segment_field;

typedef struct {
    sr_term of[FIELD_COUNT];
} segment;

/* The change per unit of `at` at a stop, judged from its neighbours. */
static sr_term slope_at(sr_graph *graph, sr_curve curve, size_t index)
{
    const size_t last = curve.count - 1;
    const bool wraps = curve.repeat && (index == 0 || index == last);
    const size_t segment_ends[] = {wraps ? last : index, wraps ? 1 : index + 1};
    sr_term rise = sr_number(0);
    float run = 0;
    for (size_t side = 0; side < 2; side++) {
        const size_t end = segment_ends[side];
        if (end == 0 || end > last || curve.stops[end].at == curve.stops[end - 1].at)
            continue;
        rise = SR_DO(graph, ADD, rise, SR_DO(graph, SUBTRACT, curve.stops[end].value, curve.stops[end - 1].value));
        run += curve.stops[end].at - curve.stops[end - 1].at;
    }
    return run > 0 ? SR_DO(graph, DIVIDE, rise, sr_number(run)) : rise;
}

static segment segment_into(sr_graph *graph, sr_curve curve, size_t index)
{
    const sr_stop *from = &curve.stops[index - 1], *to = &curve.stops[index];
    segment piece = {{sr_number(from->at), sr_number(to->at), from->value, to->value, sr_number(0), sr_number(0),
                      sr_number((float)(to->ease - sr_eases))}};
    if (to->ease->kind == SR_EASE_SPLINE) {
        const sr_term span = sr_number(to->at - from->at), rise = SR_DO(graph, SUBTRACT, to->value, from->value);
        const sr_term leaving = SR_DO(graph, MULTIPLY, slope_at(graph, curve, index - 1), span);
        const sr_term arriving = SR_DO(graph, MULTIPLY, slope_at(graph, curve, index), span);
        piece.of[FIRST_BOW] = SR_DO(graph, SUBTRACT, leaving, rise);
        piece.of[LAST_BOW] = SR_DO(graph, SUBTRACT, rise, arriving);
    }
    return piece;
}

static sr_term progress(sr_graph *graph, const segment *piece, sr_term x)
{
    return SR_DO(graph, RAMP, x, piece->of[START], piece->of[END]);
}

/* How much of the way from one value to the next is covered: exactly 0 before the segment, and 1 after it. */
static sr_term eased(sr_graph *graph, const sr_ease *ease, const segment *piece, sr_term x)
{
    if (ease->kind == SR_EASE_HOLD)
        return SR_DO(graph, AT_MOST, piece->of[END], x);
    static const char *const mirrors[SR_EASE_SPLINE + 1][2] = {
        [SR_EASE_IN] = {"x", "y"},
        [SR_EASE_OUT] = {"1 - x", "1 - y"},
        [SR_EASE_IN_OUT] = {"1 - abs(2 * x - 1)", "x < 0.5 ? y / 2 : 1 - y / 2"},
    };
    sr_term xy[2] = {progress(graph, piece, x)};
    if (!ease->formula)
        return xy[0];
    const sr_term inward = sr_formula(graph, "x", mirrors[ease->kind][0], xy);
    xy[1] = sr_formula(graph, "x", ease->formula, &inward);
    return sr_formula(graph, "x, y", mirrors[ease->kind][1], xy);
}

/* Hermite's cubic, as the straight line plus a bow that is 0 at both ends. */
static sr_term bowed(sr_graph *graph, sr_term straight, const segment *piece, sr_term x)
{
    return sr_formula(
        graph, "line, first, last, x", "line + mix(0, mix(first, last, x), min(x * (1 - x), 0.25))",
        (const sr_term[]){straight, piece->of[FIRST_BOW], piece->of[LAST_BOW], progress(graph, piece, x)});
}

static sr_term chain(sr_graph *graph, sr_curve curve, sr_term x)
{
    sr_term result = curve.stops[0].value;
    for (size_t i = 1; i < curve.count && !graph->failed; i++) {
        const sr_ease *ease = curve.stops[i].ease;
        const segment piece = segment_into(graph, curve, i);
        result = SR_DO(graph, MIX, result, piece.of[TO], eased(graph, ease, &piece, x));
        if (ease->kind == SR_EASE_SPLINE)
            result = bowed(graph, result, &piece, x);
    }
    return result;
}

/* The last index whose entry is at most x, or 0. It may overshoot the table, whose readers clamp it. */
static sr_term search(sr_graph *graph, sr_immediate starts, sr_term x)
{
    int32_t step = 1;
    while (step <= starts.last / 2)
        step *= 2;
    sr_term index = sr_number(0);
    for (; step; step /= 2)
        index = sr_apply(graph, SR_OP_SEARCH, starts, (const sr_term[3]){index, sr_number((float)step), x});
    return index;
}

/* The segment that x is in, fetched from a table for each component of each field. A field that is the same all
 * along folds to a constant. */
static segment look_up_segment(sr_graph *graph, sr_curve curve, int width, sr_term x)
{
    const size_t rows = curve.count - 1;
    const int widths[FIELD_COUNT] = {1, 1, width, width, width, width, 1};
    float *tables[FIELD_COUNT];
    for (int f = 0; f < FIELD_COUNT; f++)
        tables[f] = sr_arena_alloc(graph->arena, rows * (size_t)widths[f], sizeof(float));
    for (size_t row = 0; row < rows; row++) {
        const segment piece = segment_into(graph, curve, row + 1);
        for (int f = 0; f < FIELD_COUNT; f++)
            for (int part = 0; part < widths[f]; part++)
                tables[f][(size_t)part * rows + row] = sr_component(piece.of[f], part).part[0].constant;
    }

    sr_immediate column = {.table = tables[START], .last = (int32_t)rows - 1};
    const sr_term index[3] = {search(graph, column, x)};
    segment piece = {0};
    for (int f = 0; f < FIELD_COUNT; f++) {
        piece.of[f].width = widths[f];
        for (int part = 0; part < widths[f]; part++) {
            column.table = tables[f] + (size_t)part * rows;
            piece.of[f].part[part] = sr_apply(graph, SR_OP_FETCH, column, index).part[0];
        }
    }
    return piece;
}

static bool uses_ease(sr_curve curve, const sr_ease *ease)
{
    for (size_t i = 1; i < curve.count; i++)
        if (curve.stops[i].ease == ease)
            return true;
    return false;
}

static sr_term table(sr_graph *graph, sr_curve curve, int width, sr_term x)
{
    const segment piece = look_up_segment(graph, curve, width, x);
    sr_term share = {0};
    for (const sr_ease *ease = sr_eases; ease->name; ease++) {
        if (!uses_ease(curve, ease))
            continue;
        const sr_term own = eased(graph, ease, &piece, x);
        const sr_term chosen = SR_DO(graph, EQUAL, piece.of[EASE], sr_number((float)(ease - sr_eases)));
        share = share.width ? SR_DO(graph, SELECT, chosen, own, share) : own;
    }
    return bowed(graph, SR_DO(graph, MIX, piece.of[FROM], piece.of[TO], share), &piece, x);
}

sr_term sr_curve_at(sr_graph *graph, sr_curve curve, sr_term x)
{
    if (graph->failed)
        return sr_number(0);
    if (curve.repeat)
        x = sr_formula(graph, "x, first, last", "first + (x - first) % (last - first)",
                       (const sr_term[]){x, sr_number(curve.stops[0].at), sr_number(curve.stops[curve.count - 1].at)});
    bool constant = true;
    int width = 1;
    for (size_t i = 0; i < curve.count; i++) {
        constant = constant && sr_is_constant(curve.stops[i].value);
        width = sr_max_int(width, curve.stops[i].value.width);
    }
    return constant && curve.count > LONGEST_CHAIN ? table(graph, curve, width, x) : chain(graph, curve, x);
}
