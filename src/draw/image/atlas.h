/* Many pictures in one texture. Each has its own mip levels beside it, and is read only between the centres of its own
 * texels, so none can bleed into another, whatever their sizes. */
#pragma once

#include "draw/image/texture.h"

enum { SR_MAX_CELLS = 4096 };

typedef struct {
    int x, y, width, height;
} sr_atlas_cell;

/* Images, each cut into a grid that is read in rows, of which the first `count` pictures are wanted. */
typedef struct {
    const sr_image **images;
    int image_count, columns, rows, count;
} sr_pictures;

bool sr_pictures_equal(sr_pictures a, sr_pictures b);

typedef struct {
    sr_texture texture; /* with one mip level, and a profile that serves every picture */
    const sr_atlas_cell *cells;
    int count;
} sr_atlas;

/* The options are those of sr_texture_make. NULL if the pictures do not fit. */
const sr_atlas *sr_atlas_make(sr_arena *arena, sr_pictures pictures, bool linear, int alpha_power, bool covers);

/* The first texel of one of a cell's mip levels. */
sr_rgba *sr_atlas_level(const sr_atlas *atlas, sr_atlas_cell cell, int level);
sr_rgba sr_atlas_mean(const sr_atlas *atlas, sr_atlas_cell cell);

/* For `vec4 picture_in(vec4 cell)`, which reads at `at`, and `vec4 mean_in(vec4 cell)`. The figure's `mip` is for the
 * whole texture, so a cell's is less. */
#define SR_ATLAS_GLSL                                                                                           \
    "uniform sampler2D picture;\n"                                                                              \
    "vec4 read_cell(vec4 cell, vec2 place, int level) {\n"                                                      \
    "    ivec2 full = ivec2(cell.zw);\n"                                                                        \
    "    vec2 size = vec2(max(full >> level, 1));\n"                                                            \
    "    vec2 corner = level > 0 ? vec2(full.x, full.y - (full.y * 2 >> level) + level) : vec2(0);\n"           \
    "    vec2 reach = max(size / 2 - 0.51, 0), within = size / 2 + clamp(place * size / 2, -reach, reach);\n"   \
    "    return textureLod(picture, (floor(cell.xy) + corner + within) * uniforms.zw, 0);\n"                    \
    "}\n"                                                                                                       \
    "int octave(float x) { return (floatBitsToInt(x) >> 23) - 127; }\n"                                         \
    "vec4 mean_in(vec4 cell) { return read_cell(cell, vec2(0), octave(max(cell.z, cell.w))); }\n"               \
    "vec4 picture_in(vec4 cell) {\n"                                                                            \
    "    vec2 own_texels = cell.zw / pixels, all_texels = uniforms.xy / pixels;\n"                              \
    "    float texels = exp2(mip + 0.5) * max(own_texels.x, own_texels.y) / max(all_texels.x, all_texels.y);\n" \
    "    return read_cell(cell, at, octave(clamp(texels, 1, max(cell.z, cell.w))));\n"                          \
    "}\n"

/* What that reads. */
void sr_atlas_set_uniforms(const sr_atlas *atlas, float uniforms[4]);
