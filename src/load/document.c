#include "load/document.h"

#include "draw/figure/look_keys.h"
#include "draw/links/links.h"
#include "draw/matte/matte.h"
#include "draw/volume/gas_look.h"
#include "load/expectation.h"
#include "sim/emitter_keys.h"

const sr_key sr_drawn_emitter_keys[] = {
    {"draw", SR_GROUP, offsetof(sr_drawn_emitter, look), .keys = sr_look_keys, .help = "how its particles are drawn"},
    {"light", SR_GROUP, offsetof(sr_drawn_emitter, emission), .keys = sr_emission_keys,
     .help = "the light that its particles cast on objects and on lit particles"},
    {"links", SR_ITEMS, offsetof(sr_drawn_emitter, look.links), .keys = sr_links_keys, .item_size = sizeof(sr_links),
     .help = "lines between its near particles, and faces between those; a list gives several sets"},
    {0},
};

static const char *const color_spaces[] = {"linear", "display", NULL};
static const char *const units[] = {[SR_METRES] = "metres", [SR_PIXELS] = "pixels", NULL};

#define FIELD(name) offsetof(sr_document, name)

const sr_key sr_scene_keys[] = {
    {"sparkreel", SR_INTEGER, FIELD(version), .preset = "1", .min = 1, .max = INFINITY,
     .help = "the scene's format version"},
    {"description", SR_TEXT, FIELD(description), .help = "one line about the scene"},
    {"extends", SR_TEXT, FIELD(extends),
     .help = "a scene file or a built-in effect, which this one changes and adds to"},
    {"size", SR_RAW, FIELD(size), .unit = "pixels", .preset = "1920x1080",
     .help = "the frame: WIDTHxHEIGHT, 720p, 1080p, 4k, or a shape such as 9:16"},
    {"fps", SR_RAW, FIELD(fps), .preset = "30", .help = "frames a second: 30, 29.97 or 24000/1001"},
    {"duration", SR_RAW, FIELD(duration), .unit = "s", .preset = "5",
     .help = "the clip's length, rounded to whole frames. `auto` plays a finite effect to its end and an endless one "
             "for 5 s, and covers any music. `music` is as long as the music"},
    {"loop", SR_FLAG, FIELD(loop), .preset = "false", .help = "the clip repeats with no seam"},
    {"prewarm", SR_REAL, FIELD(prewarm), .unit = "s", .preset = "0", .max = SR_MAX_SECONDS,
     .help = "what the scene's clock reads at the first frame"},
    {"time_scale", SR_NUMBER, FIELD(time_scale.value), SR_OVER_TIME, .preset = "1", .max = 1000,
     .help = "how fast the scene's clock runs; 0 freezes it. Here alone, t is the clip's time"},
    {"breaks_at", SR_REAL, FIELD(breaks_at), .unit = "s", .max = SR_MAX_SECONDS,
     .help = "marks the scene as a firework shell that breaks then: `burst_at` aligns to it and `info` lists it"},
    {"seed", SR_INTEGER, FIELD(seed), .preset = "0", .help = "another seed gives another take of the same scene"},
    {"tick_rate", SR_INTEGER, FIELD(tick_rate), .unit = "1/s", .preset = "60", .min = 1, .max = SR_MAX_TICK_RATE,
     .help = "simulation steps a second, whatever the fps"},
    {"params", SR_RAW, FIELD(params), .help = "named values for expressions, `$name` and --set"},
    {"locals", SR_RAW, FIELD(locals), .help = "named values like params, but not listed, and not set from outside"},
    {"background", SR_RAW, FIELD(background), .preset = "black",
     .help = "a colour, `transparent`, or the file of an image or a movie, or a sequence such as plate.####.exr"},
    {"background_fill", SR_FLAG, FIELD(background_fill), .preset = "false", .presence_counts = true,
     .help = "crop an image or a movie of another shape, and leave no bars. It is on for a size such as 9:16"},
    {"mattes", SR_NAMED, FIELD(mattes), .keys = sr_matte_keys, .item_size = sizeof(sr_matte),
     .help = "pictures of things in the shot, which hide what is behind them. A cued scene's are not used"},
    {"color_space", SR_CHOICE, FIELD(color_space), .choices = color_spaces, .preset = "linear",
     .help = "`linear` blends light, with headroom; `display` blends sRGB values and clamps, as game engines do"},
    {"units", SR_CHOICE, FIELD(units), .choices = units, .preset = "metres", .pixel_preset = "pixels",
     .help = "what its lengths are in. Where a cue joins the two, 100 pixels make a metre"},
    {"camera", SR_GROUP, FIELD(camera), .keys = sr_camera_keys, .help = "the view; with none, the effect is framed"},
    {"post", SR_GROUP, FIELD(post), .keys = sr_post_keys, .help = "what is done to the finished picture"},
    {"adjust", SR_GROUP, FIELD(adjust), .keys = sr_adjust_keys,
     .help =
         "moves, scales, tints and retimes the whole effect. Here t is the clip's time. A cued scene's is not used"},
    {"objects", SR_NAMED, FIELD(objects), .keys = sr_object_keys, .more = sr_prop_keys,
     .help = "solid things, which are drawn and which particles can hit"},
    {"music", SR_GROUP, FIELD(music), .keys = sr_music_keys,
     .help = "a sound file that plays under the clip. A cued scene's music is not played"},
    {"sky", SR_GROUP, FIELD(sky), .keys = sr_sky_keys,
     .help = "a gradient behind everything, in place of the background"},
    {"fog", SR_GROUP, FIELD(fog), .keys = sr_fog_keys, .help = "fades objects and particles with distance"},
    {"lights", SR_NAMED, FIELD(lights), .keys = sr_light_keys, .item_size = sizeof(sr_light),
     .help = "what shines on objects and lit particles; with none, a headlight does"},
    {"emitters", SR_NAMED, FIELD(emitters), .keys = sr_emitter_keys, .more = sr_drawn_emitter_keys,
     .help = "the sources of particles, drawn in file order"},
    {"gases", SR_NAMED, FIELD(gases), .keys = sr_gas_keys, .more = sr_drawn_gas_keys,
     .help = "fire and smoke that flow. Particles feed them, and can be carried by them"},
    {"sound_delay", SR_FLAG, FIELD(sound_delay), .preset = "true",
     .help = "sounds reach the camera late, by their distance at 343 m/s"},
    {"cues", SR_ITEMS, FIELD(cue_list), .keys = sr_cue_keys, .help = "other scenes, placed in time and space"},
    {"positions", SR_TEXT, FIELD(positions),
     .help = "a table of a site's firing positions, which cue sheets and a cue's `position` can name"},
    {"expect", SR_KINDS, FIELD(expect), .kinds = sr_expectation_kinds, .keys = sr_expectation_keys,
     .item_size = sizeof(sr_expectation),
     .help = "what `check` asserts, beside its baseline. A cued scene's list is not tried"},
    {"$schema", SR_TEXT, FIELD(schema), .help = "tells a JSON editor where the schema is; sparkreel does not read it"},
    {0},
};
