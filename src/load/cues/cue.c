#include "load/cues/cue.h"

#include "sim/clock.h"

#define FIELD(name) offsetof(sr_cue, name)

static const char *const moments[] = {
    [SR_CUE_ON_BEAT] = "beat", [SR_CUE_ON_BAR] = "bar", [SR_CUE_ON_ONSET] = "onset", [SR_CUE_ON_PULSE] = "pulse", NULL};

const sr_key sr_cue_keys[] = {
    {"effect", SR_RAW, FIELD(effect), .help = "a scene file, an imported file or a built-in effect"},
    {"shell", SR_RAW, FIELD(shell), .help = "in place of `effect`: a firework in the trade's words, as 3\" Red Peony"},
    {"at", SR_NUMBER, FIELD(at.value), SR_AT_BIRTH, .unit = "s", .preset = "0", .presence_counts = true,
     .min = -SR_MAX_SECONDS, .max = SR_MAX_SECONDS,
     .help = "when it starts. Drawn anew for each repeat, which `index` counts"},
    {"burst_at", SR_NUMBER, FIELD(at.value), SR_AT_BIRTH, .unit = "s", .min = -SR_MAX_SECONDS, .max = SR_MAX_SECONDS,
     .help = "in place of `at`: when a shell breaks, or the first shell of a cake. It lifts that much earlier"},
    {"position", SR_VECTOR, FIELD(position), SR_AT_BIRTH, .unit = "m", .preset = "[0, 0, 0]",
     .help = "where the effect's origin goes"},
    {"rotation", SR_VECTOR, FIELD(rotation), SR_AT_BIRTH, .unit = "degrees", .preset = "[0, 0, 0]",
     .help = "aims its emitters, about x, then y, then z; gravity still pulls down"},
    {"scale", SR_NUMBER, FIELD(scale), SR_AT_BIRTH, .preset = "1", .min = 1e-6, .max = 1e6,
     .help = "enlarges the whole effect: places, speeds and sizes"},
    {"time_scale", SR_NUMBER, FIELD(time_scale.value), SR_AT_BIRTH, .preset = "1", .min = 1e-3, .max = 1e3,
     .help = "how fast it plays"},
    {"duration", SR_REAL, FIELD(duration), .unit = "s", .min = 1e-6, .max = SR_MAX_SECONDS,
     .help = "how long after its start its births stop"},
    {"repeat", SR_INTEGER, FIELD(repeat), .max = SR_MAX_INSTANCES,
     .help = "how many instances in all; with `every` alone they never end"},
    {"every", SR_REAL, FIELD(every), .unit = "s", .min = 0.001, .max = SR_MAX_SECONDS,
     .help = "the time from one instance to the next"},
    {"on", SR_RAW, FIELD(on), .choices = moments,
     .help = "it fires at each of these in the music, and `at` or `burst_at` counts from there"},
    {"band", SR_RAW, FIELD(band), .unit = "Hz", .help = "with `on: onset`: the frequencies to listen to, as [60, 250]"},
    {"chance", SR_RAW, FIELD(chance), .max = 1,
     .help = "with `on`: how likely it is to fire each time, or a test such as `beat % 4 == 1`"},
    {"set", SR_RAW, FIELD(set), .help = "values for the effect's params; they may use this scene's own"},
    {"seed", SR_INTEGER, FIELD(seed), .help = "pins the take to the one that --seed gives the effect alone"},
    {"texture", SR_RAW, FIELD(texture), .help = "the sprite of an imported effect, or a shape such as `glow`"},
    {"layer", SR_INTEGER, FIELD(layer), .min = -1000, .max = 1000, .help = "is added to each `draw.layer` in it"},
    {"csv", SR_RAW, FIELD(csv), .help = "a cue sheet, in place of an effect"},
    {"name", SR_TEXT, FIELD(name), .help = "what `dump` and `info` call it; by default the effect's name"},
    {0},
};
