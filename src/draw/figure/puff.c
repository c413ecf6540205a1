/* A ball of smoke. Each is a window of its own onto one tile of noise, read twice; as the window moves, the two
 * readings slide over each other, and so the puff boils. */
#include "draw/aov/aov_values.h"
#include "draw/project/projection.h"

enum { STEPS = 16, SAMPLES = 1024 };
enum { WINDOW_SIZE, FIRMNESS, THICKNESS, FULLNESS };
enum { WINDOW_X, WINDOW_Y, EROSION, KEPT, LIGHT_X, LIGHT_Y, THIN_SHADE, THICK_SHADE };

typedef struct {
    sr_value erosion, shading, churn;
    double detail, softness;
    float kept[STEPS + 1]; /* the mean of its cover, by erosion */
} puff;

static const sr_key keys[] = {
    {"erosion", SR_NUMBER, offsetof(puff, erosion), SR_WHEN_DRAWN, .preset = "age / life", .max = 1,
     .help = "eats it away into wisps: 0 is whole, and 1 is gone"},
    {"detail", SR_REAL, offsetof(puff, detail), .preset = "1", .min = 0.1, .max = 4,
     .help = "how many lumps it has across: under 1 suits mist, and draws faster"},
    {"softness", SR_REAL, offsetof(puff, softness), .preset = "0.7", .max = 1,
     .help = "0 has the firm outline of a cumulus, and 1 fades all the way from its middle"},
    {"shading", SR_NUMBER, offsetof(puff, shading), SR_WHEN_DRAWN, .preset = "0.8", .max = 1,
     .help = "how dark its far side is, if it is lit: 0 is flat"},
    {"churn", SR_NUMBER, offsetof(puff, churn), SR_WHEN_DRAWN, .unit = "1/s", .preset = "0.4", .max = 1000,
     .help = "how fast it boils: at 1, its lumps are new every second"},
    {0},
};

/* The window bulges like a ball, so lumps roll over the rim. Neither reading waits for the other, which saves a
 * quarter. */
#define FIND_COVER                                                                                                     \
    "uniform sampler2D picture;\n"                                                                                     \
    "vec4 figure() {\n"                                                                                                \
    "    float out2 = min(dot(at, at), 1), erosion = attributes0.z;\n"                                                 \
    "    vec2 place = at * (uniforms.x + uniforms.x * 0.3 * out2);\n"                                                  \
    "    vec4 large = textureLod(picture, attributes0.xy + place, 0) - 0.5;\n"                                         \
    "    vec4 small = textureLod(picture, place.yx * 1.7 - 2 * attributes0.xy , 0) - 0.5;\n"                           \
    "    float lumps = large.x + 0.4 * small.x, wisps = 0.6 * small.w + large.w;\n"                                    \
    "    float mass = (1 - out2) * (1 + 0.5 * lumps + erosion * (1.15 * wisps - 0.8)) - out2 * 0.45 * (0.7 - lumps)\n" \
    "                 - 0.2 * erosion;\n"                                                                              \
    "    bulge = at - (large.yz + 0.5 * small.zy) * 1.0667;\n"                                                         \
    "    float firm = smoothstep(0, 1, mass * mix(uniforms.y, 1, erosion));\n"                                         \
    "    float cover = firm * mix(firm, 1, uniforms.w) * (1 - erosion * erosion * erosion);\n"

static const char flat_shader[] = FIND_COVER "    mean = vec4(attributes0.w);\n"
                                             "    return vec4(cover);\n"
                                             "}";

/* In a six-way map the light's way is that of the first channel, and the thin and thick shades are the third's. */
static const char shader[] = FIND_COVER
    "    vec3 side = 1.5 * dot(bulge, vec2(attributes1.y, -attributes1.x)) * vec3(0, 1, -0.35);\n"
    "    side.x = 1.5 * dot(bulge, attributes1.xy), side.z *= step(attributes1.z, attributes1.w);\n"
    "    vec3 turned = 1 + side * inversesqrt(1 + side * side);\n"
    "    float shade = mix(attributes1.z, attributes1.w, clamp(mass, 0, 1));\n"
    "    mean = attributes0.w * vec4(vec3(mix(attributes1.z, attributes1.w, uniforms.z)), 1);\n"
    "    shaded = SIX_WAY;\n"
    "    if (SIX_WAY) return cover * vec4(turned * vec3(vec2(1 - 0.4 / 1.3 * length(attributes1.xy)), shade), 1);\n"
    "    return cover * vec4(vec3(shade * turned.x), 1);\n"
    "}";

/* These two follow the shader. */
static float mass_of(float out2, sr_rgba large, sr_rgba small, float erosion)
{
    const float lumps = large[0] + 0.4f * small[0], wisps = 0.6f * small[3] + large[3];
    return (1 - out2) * (1 + 0.5f * lumps + erosion * (1.15f * wisps - 0.8f)) - out2 * 0.45f * (0.7f - lumps) -
           0.2f * erosion;
}

static float cover_of(float mass, float erosion, const float *uniforms)
{
    const float firm = sr_smoothstep(mass * sr_lerp(uniforms[FIRMNESS], 1, erosion));
    return firm * sr_lerp(firm, 1, uniforms[FULLNESS]) * (1 - erosion * erosion * erosion);
}

/* Finds what erosion keeps, and the mean thickness of what covers. Gives the variance. */
static float weigh(puff *self, const sr_texture *tile, float *uniforms)
{
    const sr_rgba *texels = (const sr_rgba *)tile->mips[0].rgba;
    float all = 0, thickness = 0, moment = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const sr_rgba large = texels[sr_hash(i, 1) % (SR_PUFF_NOISE_SIDE * SR_PUFF_NOISE_SIDE)] - 0.5f,
                      small = texels[sr_hash(i, 2) % (SR_PUFF_NOISE_SIDE * SR_PUFF_NOISE_SIDE)] - 0.5f;
        const float out2 = ((float)i + 0.5f) / SAMPLES;
        for (int step = 0; step < STEPS; step++) {
            const float erosion = (float)step / STEPS;
            const float mass = mass_of(out2, large, small, erosion), cover = cover_of(mass, erosion, uniforms);
            self->kept[step] += cover * (SR_PI / 4 / SAMPLES);
            all += cover;
            thickness += cover * sr_clamp(mass, 0, 1);
            moment += cover * out2;
        }
    }
    uniforms[THICKNESS] = thickness / all;
    return moment / all / 8;
}

/* A show loads the same smoke once for each kind of shell, and what is weighed depends on softness alone. */
static float weigh_once(puff *self, const sr_texture *tile, float *uniforms)
{
    static _Thread_local struct {
        double softness;
        float kept[STEPS + 1], thickness, variance;
    } last = {.softness = -1};
    if (self->softness != last.softness) {
        last.softness = self->softness;
        last.variance = weigh(self, tile, uniforms);
        last.thickness = uniforms[THICKNESS];
        memcpy(last.kept, self->kept, sizeof last.kept);
    }
    memcpy(self->kept, last.kept, sizeof last.kept);
    uniforms[THICKNESS] = last.thickness;
    return last.variance;
}

static sr_rgba flat_mean_of(const sr_look *look, const float attributes[SR_INSTANCE_ATTRIBUTES])
{
    (void)look;
    return (sr_rgba){1, 1, 1, 1} * attributes[KEPT];
}

static bool prepare(sr_look *look, sr_scoped from, sr_error *error)
{
    (void)error;
    puff *self = look->as.settings;
    const float detail = (float)self->detail, firmness = sr_lerp(5, 0.9f, sqrtf((float)self->softness));
    if (look->blend.class == SR_BLEND_ADD && !sr_node_get(from.node, "lit"))
        look->lit = false;
    if (!look->lit) {
        sr_figure *flat = sr_look_own_figure(look, from.scope->arena);
        flat->shader = flat_shader;
        flat->attribute_count = KEPT + 1;
        flat->mean_of = flat_mean_of;
    }
    look->pattern = sr_puff_noise();
    look->uniforms[WINDOW_SIZE] = 0.15f * detail;
    /* A texel may be two pixels wide before it shows as a block, and less along a firm outline. */
    look->nearest_up_to = look->uniforms[WINDOW_SIZE] * (float)look->pattern->fine.width * sr_min(2, 4 / firmness);
    look->uniforms[FIRMNESS] = firmness;
    look->uniforms[FULLNESS] = 0.3f * (1 - (float)self->softness);
    const float variance = weigh_once(self, look->pattern, look->uniforms);
    const float fineness = (0.35f + detail) * (0.6f + 0.3f * firmness);
    look->slack_in_the_open = sr_max(2.7f * (1.5f - firmness), 0); /* measured on the softest */
    sr_profile_describe(&look->profile, self->kept[0], variance, 0.15f * fineness * fineness * fineness);
    return true;
}

/* Light that comes from all round is taken to be the sky's, and so a little stronger from above. From the side, light
 * leaves half of the puff dark; from the front, the rim; and from behind, all but the rim. */
SR_KERNEL(light, (const puff *self, sr_aov aov, const sr_sample *sample, sr_projection *restrict out),
          (self, aov, sample, out))
{
    sr_lanes shading;
    sr_eval(&self->shading, &sample->block, &shading);
    const int six_way = sr_aov_is_six_way(aov);
    const sr_vec signs = sr_six_way_signs(aov);
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++) {
        const sr_vec from = sr_select_vec(six_way, (sr_vec){0, 0, signs.z}, SR_LANE(out->light_from, i));
        const float direct = sr_min(sr_length(from), 1), front = sr_max(-from.z, 0), back = sr_max(from.z, 0);
        const sr_vec2 way = {sr_select(six_way, signs.x, from.x),
                             sr_select(six_way, 0, from.y - 0.35f * (1 - direct + front))};
        const sr_vec2 across = {out->across[0][i], out->across[1][i]}, down = {out->down[0][i], out->down[1][i]};
        const float amount = shading[i], level = 1 - 0.4f * amount * (direct - 0.5f * front);
        out->attributes[LIGHT_X][i] = 1.3f * amount * sr_vec2_dot(way, across) / sr_max(sr_vec2_length(across), 1e-18f);
        out->attributes[LIGHT_Y][i] = 1.3f * amount * sr_vec2_dot(way, down) / sr_max(sr_vec2_length(down), 1e-18f);
        out->attributes[THIN_SHADE][i] = level * (1 + amount * (1.2f * back - 0.35f * front));
        out->attributes[THICK_SHADE][i] = level * (1 - amount * back);
    }
}

SR_KERNEL(arrange,
          (const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *restrict out),
          (job, slice, sample, out))
{
    (void)slice;
    const puff *self = job->look->as.settings;
    const sr_lane_uint *key = (const sr_lane_uint *)sample->block.input[SR_IN_KEY];
    const int lanes = sample->block.lanes;
    sr_lanes churn;
    sr_eval(&self->churn, &sample->block, &churn);
    sr_eval(&self->erosion, &sample->block, &out->attributes[EROSION]);
    for (int i = 0; i < lanes; i++) {
        const float heading = sr_random(key[i], 0x6b43a9b5U), moved = 0.06f * churn[i] * sample->age[i];
        const float x = sr_random(key[i], 0x1f83d9abU) + moved * sr_cos_turns(heading);
        const float y = sr_random(key[i], 0x5be0cd19U) + moved * sr_sin_turns(heading);
        out->attributes[WINDOW_X][i] = x - sr_floor(x);
        out->attributes[WINDOW_Y][i] = y - sr_floor(y);
    }
    for (int i = 0; i < lanes; i++) {
        const float place = sr_clamp(out->attributes[EROSION][i], 0, 1) * STEPS;
        const int step = sr_min_int((int)place, STEPS - 1);
        out->attributes[KEPT][i] = sr_lerp(self->kept[step], self->kept[step + 1], place - (float)step);
    }
    if (job->look->lit)
        light(self, job->look->aov, sample, out);
}

static sr_rgba mean_of(const sr_look *look, const float attributes[SR_INSTANCE_ATTRIBUTES])
{
    const float shade = sr_lerp(attributes[THIN_SHADE], attributes[THICK_SHADE], look->uniforms[THICKNESS]);
    return (sr_rgba){shade, shade, shade, 1} * attributes[KEPT];
}

const sr_figure sr_figure_puff = {
    {"puff", "a billow of smoke, cloud or flame, unlike any other, which boils and erodes", keys, sizeof(puff)},
    .blend = "alpha",
    .shader = shader,
    .error_at_8 = 1,
    .round = true,
    .lit = true,
    .soft = true,
    .attribute_count = 8,
    .prepare = prepare,
    .arrange = arrange,
    .mean_of = mean_of,
};
