/* Two stars: the one that is cut from paper, and the one that a lens makes of a bright point. */
#include "draw/figure/look.h"

typedef struct {
    int64_t points;
    double inner;
} star;

static const sr_key star_keys[] = {
    {"points", SR_INTEGER, offsetof(star, points), .preset = "5", .min = 2, .max = 64, .help = "how many it has"},
    {"inner", SR_REAL, offsetof(star, inner), .preset = "0.45", .min = 0.02, .max = 1,
     .help = "the radius between its points, as a share of theirs"},
    {0},
};

/* A point is where its two sides both cover, which keeps the tip as thin as it is. */
static const char star_shader[] =
    "float side(vec2 normal, float reach) { return edge((reach - dot(at, normal)) / in_a_pixel(normal)); }\n"
    "vec4 figure() {\n"
    "    float angle = uniforms.x * floor(atan(at.x, 1e-9 - at.y) / uniforms.x + 0.5);\n"
    "    vec2 tip = vec2(sin(angle), -cos(angle)), beside = vec2(-tip.y, tip.x) * uniforms.z;\n"
    "    float both = side(tip * uniforms.y + beside, uniforms.y) + side(tip * uniforms.y - beside, uniforms.y) - 1;\n"
    "    return vec4(max(both, 0) * within_square());\n"
    "}";

static bool prepare_star(sr_look *look, sr_scoped from, sr_error *error)
{
    (void)from, (void)error;
    const star *self = look->as.settings;
    const float points = (float)self->points, inner = (float)self->inner;
    const sr_vec2 valley = {inner * sr_cos_turns(0.5f / points), inner * sr_sin_turns(0.5f / points)};
    look->uniforms[0] = 2 * SR_PI / points;
    look->uniforms[1] = valley.y; /* this and the next are the normal of a side */
    look->uniforms[2] = 1 - valley.x;
    sr_profile_describe(&look->profile, points * valley.y / 4, (1 + inner * inner + valley.x) / 48, 0);
    return true;
}

const sr_figure sr_figure_star = {
    {"star", "a solid star, point up", star_keys, sizeof(star)},
    .blend = "alpha",
    .shader = star_shader,
    .round = true,
    .prepare = prepare_star,
};

typedef struct {
    int64_t rays;
    double width, core;
} glint;

static const sr_key glint_keys[] = {
    {"rays", SR_INTEGER, offsetof(glint, rays), .preset = "4", .min = 2, .max = 16, .help = "how many it has"},
    {"width", SR_REAL, offsetof(glint, width), .preset = "0.035", .min = 0.001, .max = 0.3,
     .help = "of a ray, as a share of the size"},
    {"core", SR_REAL, offsetof(glint, core), .preset = "0.3", .max = 1,
     .help = "the diameter of the glow in its middle, as a share of the size"},
    {0},
};

/* Rays and core are widened to a pixel or more, and dimmed as much. */
static const char glint_shader[] =
    "vec4 figure() {\n"
    "    float pixel = 1 / min(pixels.x, pixels.y), light = 0;\n"
    "    float core = min(length(vec2(uniforms.w, 2 * pixel)), 1), fall = max(1 - dot(at, at) / (core * core), 0);\n"
    "    vec2 way = vec2(0, -1), turn = vec2(cos(uniforms.y), sin(uniforms.y));\n"
    "    for (float ray = 0; ray < uniforms.x; ray++) {\n"
    "        vec2 beside = vec2(-way.y, way.x), slope = 1.2 * beside / pixels;\n"
    "        float thin = inversesqrt(min(uniforms.z * uniforms.z + dot(slope, slope), 0.5)), along = dot(at, way);\n"
    "        float off = dot(at, beside) * thin, side = max(1 - off * off, 0), left = clamp(1 - along, 0, 1);\n"
    "        light += side * side * thin * left * left * left * clamp(along * thin + 0.5, 0, 1);\n"
    "        way = way * turn.x + beside * turn.y;\n"
    "    }\n"
    "    fall *= fall;\n"
    "    light = light * uniforms.z + fall * fall * uniforms.w * uniforms.w / (core * core);\n"
    "    return vec4(vec3(light), min(light, 1));\n"
    "}";

static bool prepare_glint(sr_look *look, sr_scoped from, sr_error *error)
{
    (void)from, (void)error;
    const glint *self = look->as.settings;
    const float rays = (float)self->rays, width = (float)self->width, core = (float)self->core;
    look->uniforms[0] = rays;
    look->uniforms[1] = 2 * SR_PI / rays;
    look->uniforms[2] = width;
    look->uniforms[3] = core;
    const float in_rays = rays * width / 15, in_core = SR_PI / 20 * core * core, mean = in_rays + in_core;
    const float variance = (in_rays * (1.0f / 15 + width * width / 7) / 8 + in_core * core * core / 48) / mean;
    sr_profile_describe(&look->profile, mean, variance, 0.002f * sqrtf(rays * width) / (width * width * width));
    return true;
}

const sr_figure sr_figure_glint = {
    {"glint", "a sparkle: thin rays of light from a soft core", glint_keys, sizeof(glint)},
    .blend = "add",
    .shader = glint_shader,
    .error_at_8 = 1,
    .round = true,
    .prepare = prepare_glint,
};
