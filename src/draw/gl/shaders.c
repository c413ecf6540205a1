#include "draw/gl/shaders.h"

#include <stdio.h>
#include <stdlib.h>

/* Row 0 of the target is the top of the picture, so nothing is ever flipped. The linker drops what is not read.
 * A point whose middle left the target would vanish, so it stops at the border, and still covers what shows of it.
 * `corner` is not noperspective, since Mesa misplaces that where it clips a huge quad at a corner of the target. */
static const char vertex_stage[] =
    "layout(location = 0) in vec4 inputs[10];\n"
    "uniform vec4 to_clip, windows[16];\n"
    "out vec2 corner;\n"
    "flat out vec2 middle;\n"
    "flat out vec4 axes, window;\n"
    "flat out vec4 color, details, lens, range, slant, frame, attributes0, attributes1;\n"
    "void main() {\n"
    "    gl_Position = vec4(inputs[0].xy * to_clip.xy + to_clip.zw, 0, 1);\n"
    "#if POINTS\n"
    "    gl_Position.xy = clamp(gl_Position.xy, -0.99999, 0.99999), gl_PointSize = inputs[0].z;\n"
    "#endif\n"
    "    corner = inputs[0].zw, middle = inputs[0].xy + (to_clip.zw + 1) / to_clip.xy, axes = inputs[9];\n"
    "    color = inputs[1], details = inputs[2], lens = inputs[3], range = inputs[4];\n"
    "    slant = inputs[5], frame = inputs[6], attributes0 = inputs[7], attributes1 = inputs[8];\n"
    "    int level = int(details.z / 32);\n"
    "    window = windows[level], details.z -= 32 * level;\n"
    "}\n";

_Static_assert(SR_VERTEX_INPUTS == 10 && SR_NEAREST_MIPS == 16 && SR_MIP_STEP == 32, "the vertex stage lists them");

static const char before_figure[] =
    "in vec2 corner;\n"
    "flat in vec2 middle;\n"
    "flat in vec4 axes, window;\n"
    "vec2 spot;\n"
    "flat in vec4 color, details, lens, range, slant, frame, attributes0, attributes1;\n"
    "uniform vec4 uniforms, usual_mean;\n"
    "vec2 at, bulge;\n"
    "bool shaded = false;\n"
    "vec4 mean;\n"
    "vec2 pixels;\n"
    "float mip;\n"
    "mat2 slopes;\n"
    "float in_a_pixel(vec2 way) { return length(WARPED ? slopes * way : way / pixels); }\n"
    "float edge(float inside) { return DEFOCUSED ? smoothstep(-0.5, 0.5, inside) : clamp(inside + 0.5, 0, 1); }\n"
    "float within_square() {\n"
    "    vec2 inside = (1 - abs(at)) * pixels;\n"
    "    return edge(inside.x) * edge(inside.y);\n"
    "}\n";

/* Finds `at` from a place in the sprite, as sr_warp has it. The columns of `slopes` are what at.x and at.y gain in a
 * pixel. Outside the figure they are those of its border, or its edges would show again at the horizon. */
static const char through_warp[] =
    "\nmat2 sprite_slopes;\n"
    "void measure_sprite() {\n"
    "    vec2 x = dFdx(spot), y = dFdy(spot), per_pixel = frame.zw / details.xy;\n"
    "    sprite_slopes = mat2(normalize(vec2(x.x, y.x)) * per_pixel.x, normalize(vec2(x.y, y.y)) * per_pixel.y);\n"
    "}\n"
    "float locate(vec2 place) {\n"
    "    at = place, pixels = details.xy, mip = details.z;\n"
    "    if (!WARPED) return 1.0;\n"
    "    vec2 q = frame.xy + frame.zw * place;\n"
    "    float inverse_depth = 1 - dot(slant.xy, q), far = 1 / max(inverse_depth, 1e-4);\n"
    "    at = q * far;\n"
    "    vec2 held = at / max(max(abs(at.x), abs(at.y)), 1), receding = sprite_slopes * slant.xy;\n"
    "    slopes = (sprite_slopes + outerProduct(receding, held)) * far;\n"
    "    pixels = inversesqrt(vec2(dot(slopes[0], slopes[0]), dot(slopes[1], slopes[1])) + 1e-20);\n"
    "    mip += log2(min(details.x, details.y) / min(pixels.x, pixels.y));\n"
    "    return step(1e-4, inverse_depth) * (HARD_EDGED ? 1.0 : step(max(abs(at.x), abs(at.y)), 1.0));\n"
    "}\n";

/* As sr_look_flattened. The columns of `to_screen` are the ways in which a sprite's axes point. */
static const char as_data[] = "mat2 to_screen;\n"
                              "vec4 flattened(vec4 own, vec2 place) {\n"
                              "    if (!DATA) return own;\n"
                              "    float cover = own.a > 0 ? own.a : max(max(own.r, own.g), own.b);\n"
                              "    if (!NORMALS) return vec4(cover);\n"
                              "    vec2 side = to_screen * place / max(length(place), 1);\n"
                              "    vec3 normal = vec3(side.x, -side.y, sqrt(max(1 - dot(side, side), 0)));\n"
                              "    return cover * vec4(0.5 + 0.5 * normal, 1);\n"
                              "}\n";

/* The disc holds as much light as the figure that it replaces. */
static const char through_lens[] =
    "vec4 focused(vec2 place) {\n"
    "    mean = usual_mean;\n"
    "    float within = locate(place);\n"
    "    bulge = at;\n"
    "    vec4 sharp = figure() * within;\n"
    "    if (!shaded) sharp = flattened(sharp, bulge);\n"
    "    mean = flattened(mean, vec2(0));\n"
    "    if (!DEFOCUSED) return sharp;\n"
    "    float rim = lens.w, disc = 1 - smoothstep(1 - 2 * rim, 1, length(place));\n"
    "    return mix(sharp, mean * (disc / (0.785398 * ((1 - rim) * (1 - rim) + rim * rim / 5))), lens.z);\n"
    "}\n"
    "vec4 exposed() {\n"
    "    if (!SWEPT) return focused(spot);\n"
    "    vec2 reach = HARD_EDGED ? 1 + 0.5 / details.xy : vec2(1), pace = 1 / max(abs(lens.xy), 1e-9);\n"
    "    vec2 passing = spot * (2 * step(0, lens.xy) - 1), enters = (passing - reach) * pace, leaves = (passing + "
    "reach) * pace;\n"
    "    float from = max(max(enters.x, enters.y), -0.5);\n"
    "    float slice = max(min(min(leaves.x, leaves.y), 0.5) - from, 0) / details.w;\n"
    "    vec4 sum = vec4(0);\n"
    "    for (float tap = 0.5; tap < details.w; tap++)\n"
    "        sum += focused(spot - (from + tap * slice) * lens.xy);\n"
    "    return sum * slice;\n"
    "}\n";

/* On an object's edge a pixel's inverse depth is a mean, which tells how much of it each neighbour's surface covers.
 * Factors such as one_minus_src_color make no sense past 1. */
static const char among_objects[] =
    "uniform sampler2D objects;\n"
    "uniform vec4 setback;\n"
    "float farther = 0;\n"
    "vec2 clear_of(vec2 inverse_depth) { return clamp((1 / max(inverse_depth, 1e-20) - setback.x - range.x - farther) "
    "* range.y, "
    "0, 1); }\n"
    "float beside(int x, int y) { return textureLod(objects, (gl_FragCoord.xy + vec2(x, y)) * setback.yz, 0).x; }\n"
    "layout(location = 0) out vec4 outputs[1 + HALVED + HIDING / 2 * 2];\n"
    "void main() {\n"
    "    spot = POINTS == 1 ? mat2(axes) * (gl_FragCoord.xy - middle) : corner;\n"
    "    if (WARPED) measure_sprite();\n"
    "    vec2 right = dFdx(spot), down = dFdy(spot);\n"
    "    if (NORMALS) to_screen = mat2(normalize(vec2(right.x, down.x)), normalize(vec2(right.y, down.y)));\n"
    "    vec4 fragment = exposed() * color;\n"
    "    if (POINTS == 1 && !SWEPT && !HARD_EDGED) fragment *= step(max(abs(spot.x), abs(spot.y)), 1);\n"
    "    if (CLAMPED) fragment = min(fragment, 1);\n"
    "#if TILTED\n"
    "    farther = dot(range.zw, spot);\n"
    "    if (setback.w > 0) farther /= max(1 - farther / range.x, 0.01);\n"
    "#endif\n"
    "#if HIDING == 1\n"
    "    float here = beside(0, 0);\n"
    "    vec4 around = vec4(beside(-1, 0), beside(1, 0), beside(0, -1), beside(0, 1));\n"
    "    vec2 most = max(around.xy, around.zw), least = min(around.xy, around.zw);\n"
    "    vec2 span = vec2(max(max(most.x, most.y), here), min(min(least.x, least.y), here)), clear = clear_of(span);\n"
    "    fragment *= mix(clear.y, clear.x, (here - span.y) / max(span.x - span.y, 1e-20));\n"
    "#elif HIDING == 2\n"
    "    vec2 clear = clear_of(texelFetch(objects, ivec2(gl_FragCoord.xy), 0).xy);\n"
    "    outputs[2] = fragment * clear.x, outputs[3] = fragment.baaa * clear.x;\n"
    "    fragment *= clear.y;\n"
    "#endif\n"
    "    outputs[0] = fragment;\n"
    "#if HALVED\n"
    "    outputs[1] = fragment.baaa;\n"
    "#endif\n"
    "}\n";

enum {
    HARD_EDGED = 1,
    CLAMPED = 2,
    SWEPT = 4,
    DEFOCUSED = 8,
    POINTS = 16,
    HALVED = 32,
    NEAREST_MIPS = 64,
    TILTED = 128,
    WARPED = 256,
    DATA = 512,
    NORMALS = 1024,
    SIX_WAY = 2048,
    ADDED = 4096,
    HIDING = 8192
};

void sr_shaders_release(sr_shaders *shaders)
{
    free(shaders->programs.items);
    free(shaders->textures.items);
}

void sr_shaders_forget_textures(sr_shaders *shaders, const sr_gl *gl)
{
    for (size_t i = 0; i < shaders->textures.count; i++)
        gl->DeleteTextures(1, &shaders->textures.items[i].name);
    shaders->textures.count = 0;
}

/* Its name is 0 until it has been made. */
static sr_gl_object *find(sr_gl_objects *made, const void *key, unsigned variant)
{
    for (size_t i = 0; i < made->count; i++)
        if (made->items[i].key == key && made->items[i].variant == variant)
            return &made->items[i];
    SR_PUSH(*made, (sr_gl_object){key, variant});
    return &made->items[made->count - 1];
}

static GLuint make_program(const sr_gl *gl, const sr_figure *figure, unsigned variant, sr_error *error)
{
    char head[512];
    snprintf(head, sizeof head,
             "#version 330 core\n#define HARD_EDGED bool(%u)\n#define CLAMPED bool(%u)\n#define SWEPT bool(%u)\n"
             "#define DEFOCUSED bool(%u)\n#define POINTS %d\n#define HALVED %d\n#define NEAREST_MIPS bool(%u)\n#define "
             "HIDING %u\n#define TILTED %d\n#define WARPED bool(%u)\n"
             "#define DATA bool(%u)\n#define NORMALS bool(%u)\n#define SIX_WAY bool(%u)\n#define ADDED bool(%u)\n",
             variant & HARD_EDGED, variant & CLAMPED, variant & SWEPT, variant & DEFOCUSED, (variant & POINTS) != 0,
             (variant & HALVED) != 0, variant & NEAREST_MIPS, variant / HIDING, (variant & TILTED) != 0,
             variant & WARPED, variant & DATA, variant & NORMALS, variant & SIX_WAY, variant & ADDED);
    const char *const vertex[] = {head, vertex_stage, NULL};
    const char *const fragment[] = {head,    before_figure, figure->shader, through_warp,
                                    as_data, through_lens,  among_objects,  NULL};
    return sr_gl_program(gl, vertex, fragment, error);
}

/* Into the bound texture, at a row of a mip level. */
static void send_texels(const sr_gl *gl, const sr_mip *mip, bool grey, int level, int row)
{
    const size_t count = (size_t)mip->width * mip->height;
    float *pairs = grey ? sr_alloc(count, 2 * sizeof *pairs) : NULL;
    for (size_t i = 0; pairs && i < count; i++) {
        pairs[2 * i] = mip->rgba[4 * i];
        pairs[2 * i + 1] = mip->rgba[4 * i + 3];
    }
    gl->TexSubImage2D(GL_TEXTURE_2D, level, 0, row, mip->width, mip->height, grey ? GL_RG : GL_RGBA,
                      mip->bytes ? GL_UNSIGNED_BYTE : GL_FLOAT,
                      mip->bytes ? (const void *)mip->bytes
                      : grey     ? pairs
                                 : mip->rgba);
    free(pairs);
}

/* A texel of 32 bits is fetched faster than one of 64. But llvmpipe filters eight bits in integers, which round down on
 * some CPUs, and linear light needs more than eight in the dark. */
static GLint format_for(const sr_texture *texture, sr_sampling way)
{
    return texture->grey ? GL_RG16 : way >= SR_NEAREST_MIP && !texture->linear ? GL_RGBA8 : GL_RGBA16;
}

/* Nearest mips are left empty. */
static GLuint make_texture(const sr_gl *gl, const sr_texture *texture, sr_sampling way, GLint wrap)
{
    GLuint name = 0;
    gl->GenTextures(1, &name);
    gl->BindTexture(GL_TEXTURE_2D, name);
    const int levels = way == SR_ALL_MIPS ? texture->mip_count : 1;
    const GLint filter = way >= SR_NEAREST_MIP ? GL_NEAREST : GL_LINEAR;
    sr_rect places[SR_NEAREST_MIPS];
    for (int level = 0; level < levels; level++) {
        const sr_mip mip = way == SR_NEAREST_MIP    ? sr_nearest_mips_pack(texture, places)
                           : way == SR_NEAREST_FINE ? texture->fine
                                                    : texture->mips[level];
        gl->TexImage2D(GL_TEXTURE_2D, level, format_for(texture, way), mip.width, mip.height, 0, GL_RGBA, GL_FLOAT,
                       NULL);
        if (way != SR_NEAREST_MIP)
            send_texels(gl, &mip, texture->grey, level, 0);
    }
    if (texture->grey) {
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_RED);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, GL_RED);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_A, GL_GREEN);
    }
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_NEAREST : filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    return name;
}

/* Makes those that are `wanted`, and tells the program where each is: half its width and height, then its middle. */
static void send_nearest_mips(const sr_gl *gl, GLuint program, const sr_texture *texture, unsigned wanted)
{
    sr_rect places[SR_NEAREST_MIPS];
    sr_rgba windows[SR_NEAREST_MIPS];
    const sr_mip all = sr_nearest_mips_pack(texture, places);
    for (int level = 0; level < SR_NEAREST_MIPS; level++) {
        const sr_rect place = places[level];
        const float across = (float)place.x1 / 2, down = (float)(place.y1 - place.y0) / 2;
        windows[level] = (sr_rgba){across - 0.01f, down - 0.01f, across, (float)place.y0 + down} /
                         (sr_rgba){(float)all.width, (float)all.height, (float)all.width, (float)all.height};
        if (!(wanted >> level & 1))
            continue;
        const sr_mip texels = sr_nearest_mip_make(texture, level, place);
        send_texels(gl, &texels, texture->grey, 0, place.y0);
        free((void *)texels.rgba);
    }
    gl->Uniform4fv(gl->GetUniformLocation(program, "windows"), SR_NEAREST_MIPS, (const float *)windows);
}

bool sr_shaders_use(sr_shaders *shaders, const sr_gl *gl, const sr_draw_call *call, sr_error *error)
{
    const sr_look *look = call->look;
    const sr_rect all = call->all;
    const sr_texture *picture = look->pattern ? look->pattern : look->texture;
    const sr_sampling way = sr_quads_sampling(call->quads, look);
    const unsigned variant = (way == SR_NEAREST_MIP ? NEAREST_MIPS : 0) | (look->sharp_rim ? HARD_EDGED : 0) |
                             (look->blend.class == SR_BLEND_DIRECT ? CLAMPED : 0) | (call->quads->swept ? SWEPT : 0) |
                             (call->quads->defocused ? DEFOCUSED : 0) | (call->points ? POINTS : 0) |
                             (call->halved ? HALVED : 0) | call->hiding * HIDING | (call->quads->warped ? WARPED : 0) |
                             (call->hiding && call->quads->tilted ? TILTED : 0) | (look->aov ? DATA : 0) |
                             (look->aov == SR_AOV_NORMAL ? NORMALS : 0) | (sr_aov_is_six_way(look->aov) ? SIX_WAY : 0) |
                             (look->blend.class == SR_BLEND_ADD ? ADDED : 0);
    GLuint *program = &find(&shaders->programs, look->figure->shader, variant)->name;
    if (!*program)
        *program = make_program(gl, look->figure, variant, error);
    if (!*program)
        return false;
    const float across = 2 / (float)(all.x1 - all.x0), down = 2 / (float)(all.y1 - all.y0);
    const float to_clip[4] = {across, down, -1 - (float)all.x0 * across, -1 - (float)all.y0 * down};
    gl->UseProgram(*program);
    gl->Uniform4fv(gl->GetUniformLocation(*program, "to_clip"), 1, to_clip);
    gl->Uniform4fv(gl->GetUniformLocation(*program, "usual_mean"), 1, look->profile.mean);
    gl->Uniform4fv(gl->GetUniformLocation(*program, "uniforms"), 1, look->uniforms);
    gl->Uniform4fv(gl->GetUniformLocation(*program, "setback"), 1,
                   (const float[4]){call->setback, across / 2, down / 2, call->quads->perspective});
    gl->Uniform1i(gl->GetUniformLocation(*program, "objects"), SR_DEPTH_UNIT);

    if (!picture)
        return true;
    sr_gl_object *texture = find(&shaders->textures, picture, way);
    if (!texture->name)
        texture->name = make_texture(gl, picture, way, look->pattern ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    gl->BindTexture(GL_TEXTURE_2D, texture->name);
    if (way == SR_NEAREST_MIP) {
        send_nearest_mips(gl, *program, picture, call->quads->nearest & ~texture->levels);
        texture->levels |= call->quads->nearest;
    }
    return true;
}
