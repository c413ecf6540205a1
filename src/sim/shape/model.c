#include "sim/shape/surface.h"

typedef struct {
    sr_scoped file;
    sr_value scale;
    double size;
    bool filled;

    const sr_mesh *mesh;
    sr_vec middle, shift, stretch; /* a place is (its coordinates - shift) * stretch */
    sr_surface surface;
    sr_interior volume;
} model_shape;

static const sr_key keys[] = {
    {"file", SR_RAW, offsetof(model_shape, file), .required = true, .help = "an OBJ, glTF, GLB, PLY or STL file"},
    {"size", SR_REAL, offsetof(model_shape, size), .unit = "m", .min = 1e-6, .max = 1e9,
     .help = "centres it and makes its longest side this long; by default it keeps its own coordinates"},
    {"scale", SR_EXTENT, offsetof(model_shape, scale), .preset = "1", .help = "stretches it"},
    {"volume", SR_FLAG, offsetof(model_shape, filled), .preset = "false",
     .help = "fill it, instead of using its surface"},
    {0},
};

static bool prepare(void *settings, sr_scoped from, sr_where where, sr_error *error)
{
    model_shape *self = settings;
    sr_arena *arena = from.scope->arena;
    const sr_node *file = self->file.node;
    if (!file->text[0])
        return sr_fail(error, SR_BAD_INPUT, file->where, "\"file\" of a model takes a file's name");
    const sr_mesh *mesh = self->mesh = sr_store_mesh(from.scope->store, sr_node_path(arena, file), file->where, error);
    if (!mesh)
        return false;
    const sr_vec extent = sr_sub(sr_vec_of(mesh->high), sr_vec_of(mesh->low));
    self->middle = sr_madd(sr_vec_of(mesh->low), extent, 0.5f);
    self->stretch = sr_vec_of(self->scale.low);
    if (self->size > 0) {
        self->shift = self->middle;
        self->stretch = sr_scale(self->stretch, (float)self->size / sr_max(sr_max(extent.x, extent.y), extent.z));
    }
    if (self->filled)
        return sr_interior_measure(&self->volume, mesh, arena, where, error);
    return sr_surface_measure(&self->surface, mesh, self->stretch, arena) ||
           sr_fail(error, SR_BAD_INPUT, where, "the model has no area");
}

static const sr_mesh_part *part_of(const sr_mesh *mesh, uint32_t triangle)
{
    const sr_mesh_part *part = mesh->parts;
    for (size_t left = mesh->part_count; left > 1; left -= left / 2)
        part += part[left / 2].first <= triangle ? left / 2 : 0;
    return part;
}

/* Sets the lane's vertex colour, and gathers the two colours that tint it. */
static void gather_colors(const sr_mesh *mesh, sr_mesh_point hit, int lane, sr_lanes *color, sr_lanes (*tints)[3])
{
    const sr_mesh_part *part = part_of(mesh, hit.triangle);
    float own[4], uv[2];
    sr_interpolate_attribute(mesh, hit, offsetof(sr_vertex, color), 4, own);
    sr_interpolate_attribute(mesh, hit, offsetof(sr_vertex, uv), 2, uv);
    const uint16_t *texel = sr_map_texel(&part->maps[SR_COLOR_MAP], uv);
    for (int channel = 0; channel < 3; channel++) {
        color[channel][lane] = own[channel];
        tints[0][channel][lane] = part->color[channel];
        tints[1][channel][lane] = (float)texel[channel] / 65535;
    }
    color[3][lane] = sr_part_alpha(part, own[3], uv);
}

SR_KERNEL(tint, (sr_lanes *restrict color, sr_lanes (*restrict tints)[3], int lanes), (color, tints, lanes))
{
    for (int channel = 0; channel < 3; channel++)
        for (int i = 0; i < lanes; i++)
            color[channel][i] =
                sr_linear_to_srgb(sr_srgb_to_linear(color[channel][i]) * sr_srgb_to_linear(tints[0][channel][i]) *
                                  sr_srgb_to_linear(tints[1][channel][i]));
}

static void place(const void *settings, const sr_block *block, sr_shape_points *points)
{
    const model_shape *self = settings;
    const sr_vec by = self->stretch;
    /* A normal shrinks along the axis that its surface is stretched along. */
    const sr_vec normal_by = {copysignf(by.y * by.z, by.x), copysignf(by.x * by.z, by.y), copysignf(by.x * by.y, by.z)};
    sr_mesh_point hits[SR_BLOCK];
    sr_lanes tints[2][3];
    if (self->filled)
        sr_interior_sample(&self->volume, block, points, hits);
    else
        sr_surface_sample(&self->surface, block, points, hits);
    for (int i = 0; i < block->lanes; i++) {
        const sr_vec own = self->filled ? SR_LANE(points->position, i) : sr_interpolate_position(self->mesh, hits[i]);
        float normal[3];
        sr_interpolate_attribute(self->mesh, hits[i], offsetof(sr_vertex, normal), 3, normal);
        SR_SET_LANE(points->position, i, sr_mul(sr_sub(own, self->shift), by));
        SR_SET_LANE(points->outward, i,
                    self->filled ? sr_mul(sr_sub(own, self->middle), by) : sr_mul(sr_vec_of(normal), normal_by));
        gather_colors(self->mesh, hits[i], i, points->color, tints);
    }
    tint(points->color, tints, block->lanes);
}

const sr_shape_kind sr_shape_model = {
    {"model", "the surface or the inside of a model, whose colours are `source`", keys, sizeof(model_shape)},
    place,
    prepare,
    .colored = true};
