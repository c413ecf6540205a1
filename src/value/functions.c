#include "value/expression.h"
#include "value/music.h"
#include "value/periodic.h"
#include "value/vocabulary.h"

#include <stdio.h>
#include <string.h>

static sr_term dot(sr_graph *graph, const sr_term *arguments)
{
    const sr_term products = SR_DO(graph, MULTIPLY, arguments[0], arguments[1]);
    sr_term sum = sr_component(products, 0);
    for (int part = 1; part < products.width; part++)
        sum = SR_DO(graph, ADD, sum, sr_component(products, part));
    return sum;
}

static sr_term noise_at(sr_graph *graph, const sr_term *arguments)
{
    const sr_term point = arguments[0];
    if (point.width == 1)
        return sr_periodic_noise(graph, (const sr_term[3]){point});
    return sr_periodic_noise(graph,
                             (const sr_term[]){sr_component(point, 0), sr_component(point, 1), sr_component(point, 2)});
}

static sr_term named_random(sr_graph *graph, sr_operation operation, sr_term name, sr_term key, sr_term which)
{
    return sr_apply(graph, operation, (sr_immediate){.word = name.salt}, (const sr_term[3]){key, which});
}

static sr_term rand_unnamed(sr_graph *graph, const sr_term *arguments)
{
    (void)arguments;
    return sr_random_term(graph);
}

static sr_term rand_named(sr_graph *graph, const sr_term *arguments)
{
    return named_random(graph, SR_OP_RANDOM, arguments[0], sr_read(graph, SR_IN_KEY, 1, "rand"), sr_number(0));
}

static sr_term rand_each(sr_graph *graph, const sr_term *arguments)
{
    return named_random(graph, SR_OP_RANDOM_EACH, arguments[0], sr_read(graph, SR_IN_KEY, 1, "rand"),
                        SR_DO(graph, FLOOR, arguments[1]));
}

static sr_term parent_rand(sr_graph *graph, const sr_term *arguments)
{
    return named_random(graph, SR_OP_RANDOM, arguments[0], sr_read(graph, SR_IN_PARENT_KEY, 1, "parent_rand"),
                        sr_number(0));
}

static sr_term shared_rand(sr_graph *graph, const sr_term *arguments)
{
    return named_random(graph, SR_OP_RANDOM_SHARED, arguments[0], sr_number(0), sr_number(0));
}

static sr_term shared_rand_each(sr_graph *graph, const sr_term *arguments)
{
    return named_random(graph, SR_OP_RANDOM_EACH, arguments[0], shared_rand(graph, arguments),
                        SR_DO(graph, FLOOR, sr_periodic_time(graph, arguments[1])));
}

/* A formula of the image's color and alpha at u, v, which are arguments 1 and 2. The colour is multiplied by alpha. */
static sr_term of_sample(sr_graph *graph, const sr_term *arguments, bool as_data, const char *formula)
{
    if (arguments[1].width != 1 || arguments[2].width != 1)
        return sr_graph_fail(graph, "u and v are each one number, from 0 to 1 across the image");
    if (graph->failed)
        return sr_number(0);
    const char *name = sr_arena_copy(graph->arena, arguments[0].text, (size_t)arguments[0].length);
    const sr_image *image = sr_store_image(graph->images.store, sr_path_beside(graph->arena, graph->images.base, name),
                                           graph->where, graph->error);
    graph->failed = !image;
    if (!image)
        return sr_number(0);
    image = as_data ? image->stored : image;
    const sr_term place[3] = {arguments[1],
                              graph->images.y_down ? arguments[2] : SR_DO(graph, SUBTRACT, sr_number(1), arguments[2])};
    sr_term channels[4];
    for (uint32_t channel = 0; channel < 4; channel++)
        channels[channel] = sr_apply(graph, SR_OP_SAMPLE, (sr_immediate){.word = channel, .image = image}, place);
    const sr_term parts[] = {sr_vector(graph, channels, 3), image->has_alpha ? channels[3] : sr_number(1)};
    return sr_formula(graph, "color, alpha", formula, parts);
}

static sr_term image_color(sr_graph *graph, const sr_term *arguments)
{
    return of_sample(graph, arguments, false, "min(color / max(alpha, 1e-9), 1)");
}

static sr_term image_alpha(sr_graph *graph, const sr_term *arguments)
{
    return of_sample(graph, arguments, true, "alpha");
}

static sr_term image_luminance(sr_graph *graph, const sr_term *arguments)
{
    return of_sample(graph, arguments, true, "luminance(color)");
}

static sr_term hsv(sr_graph *graph, const sr_term *arguments)
{
    const sr_term color = sr_vector(graph, arguments, 3);
    return sr_formula(graph, "c", "c.z * mix(1, clamp(abs((c.x / 60 + [0, 4, 2]) % 6 - 3) - 1, 0, 1), c.y)", &color);
}

static sr_term blackbody(sr_graph *graph, const sr_term *arguments)
{
    if (arguments[0].width != 1)
        return sr_graph_fail(graph, "blackbody takes one number, a temperature in kelvin");
    const sr_term heat = sr_formula(graph, "kelvin", "clamp(kelvin, 500, 40000) / 1000", arguments);
    /* Krystek's rational fit of the Planckian locus, as CIE 1960 u and v. */
    const sr_term locus = sr_formula(graph, "k",
                                     "([0.860117757, 0.317398726] + k * ([0.154118254, 0.0422806245] + "
                                     "k * [0.128641212, 0.0420481691])) / "
                                     "(1 + k * ([0.842420235, -0.0289741816] + k * [0.708145163, 0.161456053]))",
                                     &heat);
    /* The matrix of sRGB, applied to XYZ = (3u, 2v, 4 - u - 10v). */
    const sr_term light = sr_formula(
        graph, "c", "c.x * [10.2204, -2.9482, -0.8899] + c.y * [1.9116, 3.3366, -10.978] + [-1.9944, 0.166, 4.228]",
        &locus);
    return SR_DO(graph, TO_SRGB, sr_formula(graph, "c", "c / max(c.r, c.g, c.b)", &light));
}

const sr_function sr_functions[] = {
    {"if", "test, a, b", "a where test is not 0, else b", SR_OP_SELECT},
    {"min", "a, b, ...", "the least", SR_OP_MIN},
    {"max", "a, b, ...", "the greatest", SR_OP_MAX},
    {"clamp", "x, low, high", "x kept within low..high", SR_OP_CLAMP},
    {"mix", "a, b, share", "a at share 0, b at share 1, and on a straight line elsewhere", SR_OP_MIX},
    {"smoothstep", "from, to, x", "0 before from, 1 past to, and an S-curve between",
     .formula = "smoothstep((x - from) / (to - from))"},
    {"smoothstep", "x", "smoothstep(0, 1, x)", SR_OP_SMOOTH},
    {"step", "edge, x", "0 below the edge, else 1", SR_OP_AT_MOST},
    {"remap", "x, a, b, c, d", "takes a..b to c..d, without clamping", .formula = "mix(c, d, (x - a) / (b - a))"},
    {"abs", "x", "x without its sign", SR_OP_ABS},
    {"sign", "x", "-1, 0 or 1", .formula = "(0 < x) - (x < 0)"},
    {"floor", "x", "rounds down", SR_OP_FLOOR},
    {"ceil", "x", "rounds up", .formula = "-floor(-x)"},
    {"round", "x", "the nearest whole number; halves go away from 0",
     .formula = "sign(x) * (floor(abs(x)) + (0.5 <= fract(abs(x))))"},
    {"fract", "x", "x - floor(x)", .formula = "x % 1"},
    {"mod", "a, b", "a % b: the remainder, with the sign of b", SR_OP_MODULO},
    {"sqrt", "x", "the square root", SR_OP_SQRT},
    {"pow", "a, b", "a ^ b; a negative base needs a whole exponent", SR_OP_POWER},
    {"exp", "x", "e to the power x", SR_OP_EXP},
    {"log", "x", "the natural logarithm", SR_OP_LOG},
    {"sin", "radians", "the sine", SR_OP_SIN},
    {"cos", "radians", "the cosine", SR_OP_COS},
    {"tan", "radians", "the tangent", .formula = "sin(radians) / cos(radians)"},
    {"asin", "x", "the inverse sine, in radians", .formula = "atan2(x, sqrt(max((1 - x) * (1 + x), 0)))"},
    {"acos", "x", "the inverse cosine, in radians", .formula = "atan2(sqrt(max((1 - x) * (1 + x), 0)), x)"},
    {"atan", "x", "the inverse tangent, in radians", .formula = "atan2(x, 1)"},
    {"atan2", "y, x", "the angle of the point (x, y), from -pi to pi", SR_OP_ATAN2},
    {"radians", "degrees", "degrees to radians", .formula = "degrees * (pi / 180)"},
    {"degrees", "radians", "radians to degrees", .formula = "radians * (180 / pi)"},
    {"length", "v", "the length of a vector", .formula = "sqrt(dot(v, v))"},
    {"distance", "a, b", "the distance between two points", .formula = "length(a - b)"},
    {"dot", "a, b", "the dot product", .build = dot},
    {"cross", "a, b", "the cross product",
     .formula = "[a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x]"},
    {"normalize", "v", "v with a length of 1; a zero vector stays zero",
     .formula = "clamp(v / max(length(v), 1e-30), -1, 1)"},
    {"rand", "", "0..1, drawn once for the particle", .build = rand_unnamed},
    {"rand", "a, b", "a..b", .formula = "a..b"},
    {"rand", "name", "0..1; the same for the particle in every key that uses the name", .build = rand_named},
    {"rand", "name, x", "0..1, drawn anew for each whole x", .build = rand_each},
    /* Box and Muller's transform, of two draws that rand("name", x) does not reach in practice. */
    {"gauss", "name", "a normal draw with mean 0 and deviation 1, shared by name",
     .formula = "sqrt(max(-2 * log(max(rand(name, -1e9), 1e-7)), 0)) * cos(tau * rand(name, -9e8))"},
    {"shared_rand", "name", "0..1, drawn once for the whole scene or cue", .build = shared_rand},
    {"shared_rand", "name, x", "the same, drawn anew for each whole x", .build = shared_rand_each},
    {"parent_rand", "name", "what rand gave the particle's parent for this name", .build = parent_rand},
    {"noise", "x", "smooth noise in -1..1 at a number or a vector; features are a unit wide", .build = noise_at},
    {"noise", "x, y", "the same over a plane", .formula = "noise(x, y, 0)"},
    {"noise", "x, y, z", "the same through space", .build = sr_periodic_noise},
    {"rgb", "r, g, b", "a colour from components in 0..255", .formula = "[r, g, b] / 255"},
    {"hsv", "degrees, s, v", "a colour from hue, saturation and value", .build = hsv},
    {"blackbody", "kelvin", "the colour of something that hot, with its brightest channel 1", .build = blackbody},
    {"luminance", "color", "how bright a colour looks, as a grey", .formula = "dot(color, [0.2126, 0.7152, 0.0722])"},
    {"image", "file, u, v", "an image's colour; u and v cross it from 0 to 1, the way x and y run",
     .build = image_color},
    {"image_alpha", "file, u, v", "its opacity there", .build = image_alpha},
    {"image_luminance", "file, u, v", "its brightness there, laid over black", .build = image_luminance},
    {"audio", "", "the music's loudness now, from 0 to about 1", .formula = "audio(0, 24000)"},
    {"audio", "low, high", "the same between two frequencies, which each particle may choose",
     .formula = "audio(low, high, 0.01, 0.15)"},
    {"audio", "low, high, attack, release", "the same, rising and falling in so many seconds, not 0.01 and 0.15",
     .build = sr_audio},
    {"since_onset", "", "seconds of the clip since a sound last began in the music",
     .formula = "since_onset(0, 24000)"},
    {"since_onset", "low, high", "the same between two frequencies", .build = sr_since_onset},
    {"onset_strength", "", "how sharply that sound began, from 0 to 1", .formula = "onset_strength(0, 24000)"},
    {"onset_strength", "low, high", "the same between two frequencies", .build = sr_onset_strength},
    {0},
};

/* The length of its first parameter if that is written in quotes, or else 0. */
static int quoted_length(const sr_function *row)
{
    const size_t length = strcspn(row->parameters, ",");
    return strncmp(row->parameters, "name", strlen("name")) == 0 ||
                   strncmp(row->parameters, "file", strlen("file")) == 0
               ? (int)length
               : 0;
}

static bool fits(const sr_function *row, const sr_term *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((arguments[i].width == 0) != (i == 0 && quoted_length(row)))
            return false;
    size_t parameters = *row->parameters != '\0';
    for (const char *letter = row->parameters; *letter; letter++)
        parameters += *letter == ',';
    return strstr(row->parameters, "...") ? count >= parameters - 1 : count == parameters;
}

static sr_term build(sr_graph *graph, const sr_function *row, const sr_term *arguments, size_t count)
{
    if (row->build)
        return row->build(graph, arguments);
    if (row->formula)
        return sr_formula(graph, row->parameters, row->formula, arguments);
    sr_term operands[3] = {0};
    const size_t at_once = strstr(row->parameters, "...") ? 2 : count;
    memcpy(operands, arguments, at_once * sizeof *arguments);
    for (size_t i = at_once; i < count; i++) {
        operands[0] = sr_apply(graph, row->operation, (sr_immediate){0}, operands);
        operands[1] = arguments[i];
    }
    return sr_apply(graph, row->operation, (sr_immediate){0}, operands);
}

static sr_term refuse_call(sr_graph *graph, const char *name)
{
    sr_suggestion suggestion = {.typed = name};
    char usage[256] = "";
    for (const sr_function *row = sr_functions; row->name; row++) {
        sr_suggest(&suggestion, row->name);
        const size_t used = strlen(usage);
        const int quoted = quoted_length(row);
        const char *quote = quoted ? "\"" : "";
        if (strcmp(row->name, name) == 0)
            snprintf(usage + used, sizeof usage - used, "%s%s(%s%.*s%s%s)", used ? " or " : "", name, quote, quoted,
                     row->parameters, quote, row->parameters + quoted);
    }
    return *usage ? sr_graph_fail(graph, "wrong arguments: write %s", usage)
                  : sr_graph_fail(graph, "unknown function \"%s\"%s", name, sr_suggestion_hint(&suggestion));
}

sr_term sr_call(sr_graph *graph, const char *name, const sr_term *arguments, size_t count)
{
    for (const sr_function *row = sr_functions; row->name; row++)
        if (*row->name == *name && strcmp(row->name, name) == 0 && fits(row, arguments, count))
            return build(graph, row, arguments, count);
    return refuse_call(graph, name);
}

bool sr_function_takes_name(const char *name)
{
    for (const sr_function *row = sr_functions; row->name; row++)
        if (strcmp(row->name, name) == 0 && quoted_length(row))
            return true;
    return false;
}

bool sr_is_function(const char *name)
{
    for (const sr_function *row = sr_functions; row->name; row++)
        if (strcmp(row->name, name) == 0)
            return true;
    return false;
}
