#include "draw/links/links.h"

#include "draw/project/strip.h"

#define FIELD(name) offsetof(sr_links, name)

const sr_key sr_links_keys[] = {
    {"distance", SR_NUMBER, FIELD(distance), SR_WHEN_DRAWN, .unit = "m", .preset = "1", .pixel_preset = "100",
     .max = 1e9, .help = "particles nearer than this are joined"},
    {"most", SR_INTEGER, FIELD(most), .preset = "8", .min = 1, .max = SR_MOST_LINKS,
     .help = "the most lines at one particle: two are joined if each is among so many nearest to the other"},
    {"fade", SR_REAL, FIELD(fade), .preset = "1", .max = 100,
     .help = "a line dims as it nears `distance` by this power: 0 only at the last, 1 evenly"},
    {"ease", SR_REAL, FIELD(ease), .unit = "s", .preset = "0.5", .max = 1e6,
     .help = "the time over which a particle joins after its birth and leaves before its death"},
    {"width", SR_NUMBER, FIELD(width), SR_WHEN_DRAWN, .unit = "m", .max = 1e6,
     .help = "of a line at this particle; by default a quarter of its size"},
    {"color", SR_COLOR, FIELD(color), SR_WHEN_DRAWN, .help = "at this particle; by default its own"},
    {"alpha", SR_NUMBER, FIELD(alpha), SR_WHEN_DRAWN, .max = 1,
     .help = "a line takes the lesser of its two particles'; by default their own"},
    {"intensity", SR_NUMBER, FIELD(intensity), SR_WHEN_DRAWN, .preset = "1", .max = 1e9,
     .help = "multiplies the light of lines and faces"},
    {"faces", SR_NUMBER, FIELD(faces), SR_WHEN_DRAWN, .preset = "0", .max = 1,
     .help = "fills each triangle of lines, with this share of their alpha; try 0.1"},
    {"blend", SR_RAW, FIELD(blend_source), .choices = sr_blend_words,
     .help = "as for `draw`; by default `alpha` if the particles cover what is behind them, and otherwise `add`"},
    {0},
};

static const sr_figure line = {
    {"link"},
    .shader = sr_strip_shader,
    .mean = SR_STRIP_MEAN,
    .variance = SR_STRIP_VARIANCE,
    .error_at_8 = 0.012f,
    .attribute_count = SR_INSTANCE_ATTRIBUTES,
    .mean_of = sr_strip_mean,
};

static sr_look look_of(const sr_figure *figure, sr_blend blend, const sr_look *particles)
{
    sr_look look = {.intensity = sr_constant_value(1),
                    .aspect = 1,
                    .lit = particles->lit,
                    .layer = particles->layer,
                    .figure = figure,
                    .blend = blend,
                    .picture_count = figure->attribute_count == 0,
                    .sharp_rim = figure->error_at_8 == 0,
                    .linear = particles->linear};
    sr_profile_describe(&look.profile, figure->mean, figure->variance, figure->error_at_8);
    return look;
}

bool sr_links_prepare(sr_look *particles, sr_error *error)
{
    const sr_items *sets = &particles->links;
    if (sets->count > SR_MOST_LINK_SETS)
        return sr_fail(error, SR_BAD_INPUT, sets->sources[SR_MOST_LINK_SETS].node->where,
                       "\"links\" has more than the limit of %d sets", SR_MOST_LINK_SETS);
    for (size_t i = 0; i < sets->count; i++) {
        sr_links *links = (sr_links *)sets->items + i;
        sr_blend blend;
        int premultiply = SR_PREMULTIPLY_BOTH;
        if (!sr_blend_read(&blend, links->blend_source, particles->blend.covers ? "alpha" : "add", &premultiply, error))
            return false;
        links->looks[SR_LINK_LINES] = look_of(&line, blend, particles);
        links->looks[SR_LINK_FACES] = look_of(&sr_figure_triangle, blend, particles);
        /* Each lies in a plane of the scene's, which its corners give. */
        links->looks[SR_LINK_FACES].facing = sr_constant_value(1);
    }
    return true;
}
