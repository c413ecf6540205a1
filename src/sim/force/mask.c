#include "sim/force/force.h"

enum { SMOOTH, LINEAR, INVERSE, INVERSE_SQUARE };
static const char *const curves[] = {"smooth", "linear", "inverse", "inverse_square", NULL};
enum { INSIDE, OUTSIDE };
static const char *const sides[] = {"inside", "outside", NULL};

static const sr_key falloff_keys[] = {
    {"radius", SR_NUMBER, offsetof(sr_falloff, radius), SR_EACH_TICK, .unit = "m", .required = true, .min = 1e-6,
     .max = 1e12, .help = "where a smooth or linear falloff ends, and where an inverse one begins"},
    {"position", SR_VECTOR, offsetof(sr_falloff, position), SR_EACH_TICK, .unit = "m",
     .help = "the centre; by default the force's own position, or else the emitter's"},
    {"curve", SR_CHOICE, offsetof(sr_falloff, curve), .choices = curves, .preset = "smooth",
     .help = "how the force weakens"},
    {0},
};

static const sr_key box_keys[] = {
    {"size", SR_EXTENT, 0, SR_EACH_TICK, .unit = "m", .max = 1e12, .help = "its width, height and depth"},
    {0},
};

static const sr_key sphere_keys[] = {
    {"radius", SR_NUMBER, 0, SR_EACH_TICK, .unit = "m", .max = 1e12, .help = "from its middle to its surface"},
    {0},
};

static const sr_key region_keys[] = {
    {"sphere", SR_GROUP, offsetof(sr_force_region, sphere), .keys = sphere_keys, .help = "the region is a ball"},
    {"box", SR_GROUP, offsetof(sr_force_region, box), .keys = box_keys, .help = "the region is a box"},
    {"position", SR_VECTOR, offsetof(sr_force_region, position), SR_EACH_TICK, .unit = "m", .preset = "[0, 0, 0]",
     .help = "its middle"},
    {"rotation", SR_VECTOR, offsetof(sr_force_region, rotation), SR_AT_LOAD, .unit = "degrees", .preset = "[0, 0, 0]",
     .help = "turns a box about x, then y, then z"},
    {"soft", SR_NUMBER, offsetof(sr_force_region, soft), SR_EACH_TICK, .unit = "m", .preset = "0", .max = 1e12,
     .help = "the width of the fade, outward from its surface"},
    {"side", SR_CHOICE, offsetof(sr_force_region, side), .choices = sides, .preset = "inside",
     .help = "where the force acts"},
    {0},
};

const sr_key sr_force_mask_keys[] = {
    {"falloff", SR_GROUP, offsetof(sr_force_mask, falloff), .keys = falloff_keys,
     .help = "weakens a force with distance from a centre"},
    {"region", SR_GROUP, offsetof(sr_force_mask, region), .keys = region_keys,
     .help = "confines a force to a box or a sphere, or keeps it out"},
    {0},
};

static bool has_shape(const sr_force_region *region)
{
    return region->box.width || region->sphere.width;
}

bool sr_force_mask_prepare(sr_force_mask *mask, const sr_value *centre, sr_where where, sr_inputs *reads,
                           sr_error *error)
{
    const sr_force_region *region = &mask->region;
    const bool described =
        region->side != INSIDE || !sr_value_is(&region->position, 0) || !sr_value_is(&region->soft, 0);
    if ((region->box.width && region->sphere.width) || (described && !has_shape(region)))
        return sr_fail(error, SR_BAD_INPUT, where,
                       "a region needs one shape: {box: [width, height, depth]} or {sphere: radius}");
    sr_falloff *falloff = &mask->falloff;
    if (centre && !falloff->position.width)
        falloff->position = *centre;
    mask->limited = falloff->radius.width || has_shape(region);
    if (mask->limited)
        *reads |= SR_READS_VECTOR(SR_IN_POSITION) | sr_keys_read(sr_force_mask_keys, mask);
    if (falloff->radius.width && !falloff->position.width)
        *reads |= SR_READS_VECTOR(SR_IN_EMITTER);
    return true;
}

SR_KERNEL(fall_off, (const sr_falloff *falloff, const sr_block *from, float *weight), (falloff, from, weight))
{
    const sr_block block = *from;
    sr_lanes radius, position[3];
    sr_eval(&falloff->radius, from, &radius);
    const float *centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = falloff->position.width ? position[axis] : block.input[SR_IN_EMITTER + axis];
    sr_eval(&falloff->position, from, position);
    const int curve = falloff->curve;
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++)
        weight[i] = sr_length(sr_sub(SR_INPUT_LANE(&block, SR_IN_POSITION, i), SR_LANE(centre, i))) / radius[i];
    for (int i = 0; curve == SMOOTH && i < block.lanes; i++)
        weight[i] = sr_smoothstep(1 - weight[i]);
    for (int i = 0; curve == LINEAR && i < block.lanes; i++)
        weight[i] = sr_max(1 - weight[i], 0);
    for (int i = 0; curve == INVERSE && i < block.lanes; i++)
        weight[i] = 1 / sr_max(weight[i], 1);
    for (int i = 0; curve == INVERSE_SQUARE && i < block.lanes; i++)
        weight[i] = 1 / sr_max(weight[i] * weight[i], 1);
}

/* A sphere is a box of no size, rounded. */
SR_KERNEL(confine, (const sr_force_region *region, const sr_block *from, float *weight), (region, from, weight))
{
    static const sr_value none = {.width = 3}, zero = {.width = 1};
    const sr_block block = *from;
    sr_lanes size[3], radius, position[3], soft;
    sr_eval(region->box.width ? &region->box : &none, from, size);
    sr_eval(region->sphere.width ? &region->sphere : &zero, from, &radius);
    sr_eval(&region->position, from, position);
    sr_eval(&region->soft, from, &soft);
    const sr_basis turn = sr_basis_from_degrees(sr_vec_of(region->rotation.low));
    const float within = region->side == INSIDE ? 1 : 0;
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const sr_vec at = sr_unrotate(turn, sr_sub(SR_INPUT_LANE(&block, SR_IN_POSITION, i), SR_LANE(position, i)));
        const sr_vec past = sr_madd((sr_vec){fabsf(at.x), fabsf(at.y), fabsf(at.z)}, SR_LANE(size, i), -0.5f);
        const float distance = sr_length((sr_vec){sr_max(past.x, 0), sr_max(past.y, 0), sr_max(past.z, 0)}) - radius[i];
        weight[i] *= sr_lerp(within, 1 - within, sr_smoothstep(distance / sr_max(soft[i], 1e-12f)));
    }
}

void sr_force_mask_eval(const sr_force_mask *mask, const sr_block *block, float *weight)
{
    if (mask->falloff.radius.width)
        fall_off(&mask->falloff, block, weight);
    else
        for (int i = 0; i < block->lanes; i++)
            weight[i] = 1;
    if (has_shape(&mask->region))
        confine(&mask->region, block, weight);
}
