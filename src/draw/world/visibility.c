#include "draw/world/visibility.h"

#include <stdlib.h>

enum { FACETS_A_DRAW = 16384 };

typedef struct {
    const sr_image *image;
    GLuint texture;
} cutout;

typedef struct {
    GLuint framebuffer, facets, depth;
} target;

typedef struct {
    sr_grid grid;
    target each[3]; /* for the opaque surfaces, and for even and odd layers */
} sized_targets;

typedef enum { PLAIN, ALPHA_TESTED, PEELED, PROGRAM_COUNT } program_kind;

struct sr_visibility_pass {
    GLuint layout, buffer, programs[PROGRAM_COUNT];
    SR_ARRAY(sized_targets) targets;
    SR_ARRAY(cutout) cutouts;
    SR_ARRAY(GLuint) textures;
    SR_ARRAY(uint32_t) seen, peeled;
    sr_rect rect; /* of `seen` */
    float solid_from;
};

enum { OPAQUE = -1 }; /* in place of a layer's number */

static const char vertex_stage[] = "layout(location = 0) in vec4 clip;\n"
                                   "layout(location = 1) in vec4 details;\n"
                                   "layout(location = 2) in uint number;\n"
                                   "out vec3 uv_alpha;\n"
                                   "flat out uint facet;\n"
                                   "void main() {\n"
                                   "    gl_Position = clip, gl_ClipDistance[0] = details.z;\n"
                                   "    uv_alpha = details.xyw, facet = number;\n"
                                   "}\n";

/* `limits` has the least alpha, the alpha that is too much for a layer, and 1 if there is a layer before. Nearer is
 * greater, and of two facets at one depth the later is in front. */
static const char fragment_stage[] =
    "in vec3 uv_alpha;\n"
    "flat in uint facet;\n"
    "uniform sampler2D cutout, opaque_depth, last_depth;\n"
    "uniform usampler2D last_facets;\n"
    "uniform vec4 limits;\n"
    "out uint fragment;\n"
    "void main() {\n"
    "#if KIND > 0\n"
    "    float alpha = textureLod(cutout, uv_alpha.xy, 0).a * uv_alpha.z + 1e-5;\n"
    "    if (alpha < limits.x) discard;\n"
    "#endif\n"
    "#if KIND > 1\n"
    "    ivec2 pixel = ivec2(gl_FragCoord.xy);\n"
    "    float depth = gl_FragCoord.z, last = texelFetch(last_depth, pixel, 0).r;\n"
    "    bool peeled = depth > last || (depth == last && facet >= texelFetch(last_facets, pixel, 0).r);\n"
    "    if (alpha >= limits.y || depth < texelFetch(opaque_depth, pixel, 0).r || (limits.z > 0 && peeled)) discard;\n"
    "    gl_FragDepth = depth;\n"
    "#endif\n"
    "    fragment = facet;\n"
    "}\n";

void sr_visibility_pass_free(sr_visibility_pass **visibility)
{
    if (*visibility) {
        free((*visibility)->cutouts.items);
        free((*visibility)->textures.items);
        free((*visibility)->seen.items);
        free((*visibility)->peeled.items);
        free((*visibility)->targets.items);
    }
    free(*visibility);
    *visibility = NULL;
}

void sr_visibility_pass_forget(sr_visibility_pass *visibility, const sr_gl *gl)
{
    if (!visibility)
        return;
    for (size_t i = 0; i < 3 * visibility->targets.count; i++)
        gl->DeleteFramebuffers(1, &visibility->targets.items[i / 3].each[i % 3].framebuffer);
    gl->DeleteTextures((GLsizei)visibility->textures.count, visibility->textures.items);
    visibility->targets.count = visibility->textures.count = visibility->cutouts.count = 0;
}

static sr_visibility_pass *new_pass(const sr_gl *gl)
{
    sr_visibility_pass *self = sr_alloc(1, sizeof *self);
    gl->GenVertexArrays(1, &self->layout);
    gl->BindVertexArray(self->layout);
    gl->GenBuffers(1, &self->buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->buffer);
    for (GLuint attribute = 0; attribute < 3; attribute++)
        gl->EnableVertexAttribArray(attribute);
    // NOLINTBEGIN(performance-no-int-to-ptr): GL takes offsets as pointers.
    gl->VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(sr_corner), NULL);
    gl->VertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(sr_corner), (const void *)offsetof(sr_corner, uv));
    gl->VertexAttribIPointer(2, 1, GL_UNSIGNED_INT, sizeof(sr_corner), (const void *)offsetof(sr_corner, facet));
    // NOLINTEND(performance-no-int-to-ptr)
    return self;
}

static GLuint new_texture(sr_visibility_pass *self, const sr_gl *gl)
{
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    SR_PUSH(self->textures, texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static target *target_of(sr_visibility_pass *self, const sr_shot *shot, int layer)
{
    size_t i = 0;
    while (i < self->targets.count && memcmp(&self->targets.items[i].grid, &shot->grid, sizeof shot->grid) != 0)
        i++;
    if (i == self->targets.count)
        SR_PUSH(self->targets, (sized_targets){shot->grid});
    return &self->targets.items[i].each[layer == OPAQUE ? 0 : 1 + layer % 2];
}

static bool aim(sr_visibility_pass *self, const sr_gl *gl, target *at, sr_grid grid, sr_error *error)
{
    const bool fresh = !at->framebuffer;
    if (fresh)
        gl->GenFramebuffers(1, &at->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, at->framebuffer);
    gl->Viewport(0, 0, grid.width, grid.height);
    if (!fresh)
        return true;
    at->facets = new_texture(self, gl);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, grid.width, grid.height, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, at->facets, 0);
    at->depth = new_texture(self, gl);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, grid.width, grid.height, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                   NULL);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, at->depth, 0);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL has no room for objects at %dx%d", grid.width,
                   grid.height);
}

static void bind_cutout(sr_visibility_pass *self, const sr_gl *gl, const sr_evaluated_material *evaluated)
{
    static const uint16_t texel[4] = {65535, 65535, 65535, 65535};
    static const sr_image white = {1, 1, .rgba = texel};
    static const GLint wraps[] = {
        [SR_WRAP_REPEAT] = GL_REPEAT, [SR_WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [SR_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    const sr_image *image = evaluated->cutout ? evaluated->cutout : &white;
    const sr_texture_map *map = evaluated->maps[SR_OPACITY_MAP];
    size_t i = 0;
    while (i < self->cutouts.count && self->cutouts.items[i].image != image)
        i++;
    if (i == self->cutouts.count) {
        SR_PUSH(self->cutouts, (cutout){image, new_texture(self, gl)});
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_SHORT,
                       image->rgba);
    }
    gl->BindTexture(GL_TEXTURE_2D, self->cutouts.items[i].texture);
    for (int axis = 0; axis < 2; axis++) {
        gl->TexParameteri(GL_TEXTURE_2D, axis ? GL_TEXTURE_WRAP_T : GL_TEXTURE_WRAP_S,
                          evaluated->material->clamped ? GL_CLAMP_TO_EDGE : wraps[map->wrap[axis]]);
        gl->TexParameteri(GL_TEXTURE_2D, axis ? GL_TEXTURE_MAG_FILTER : GL_TEXTURE_MIN_FILTER,
                          map->nearest ? GL_NEAREST : GL_LINEAR);
    }
}

static bool use_material(sr_visibility_pass *self, const sr_gl *gl, const sr_evaluated_material *evaluated, int layer,
                         sr_error *error)
{
    static const char *const heads[PROGRAM_COUNT] = {"#version 330 core\n#define KIND 0\n",
                                                     "#version 330 core\n#define KIND 1\n",
                                                     "#version 330 core\n#define KIND 2\n"};
    static const char *const samplers[] = {"cutout", "opaque_depth", "last_depth", "last_facets"};
    const program_kind kind = layer != OPAQUE ? PEELED : evaluated->cutoff > 0 ? ALPHA_TESTED : PLAIN;
    GLuint *program = &self->programs[kind];
    const bool fresh = !*program;
    if (fresh)
        *program = sr_gl_program(gl, (const char *[]){heads[kind], vertex_stage, NULL},
                                 (const char *[]){heads[kind], fragment_stage, NULL}, error);
    if (!*program)
        return false;
    gl->UseProgram(*program);
    for (GLint unit = 0; fresh && unit < (GLint)SR_COUNT(samplers); unit++)
        gl->Uniform1i(gl->GetUniformLocation(*program, samplers[unit]), unit);
    if (kind == PLAIN)
        return true;
    const float least = kind == PEELED ? 0.5f / 255 : evaluated->translucent ? self->solid_from : evaluated->cutoff;
    bind_cutout(self, gl, evaluated);
    gl->Uniform4fv(gl->GetUniformLocation(*program, "limits"), 1, (const float[4]){least, self->solid_from, layer > 0});
    return true;
}

static bool draw(sr_visibility_pass *self, const sr_gl *gl, const sr_facets *facets, int layer, sr_error *error)
{
    const sr_evaluated_material *materials = facets->draw_list.materials.items;
    const sr_facet *items = facets->items.items;
    for (size_t first = 1, past = 1; first < facets->items.count; first = past) {
        const sr_evaluated_material *evaluated = &materials[items[first].evaluated];
        while (past < facets->items.count && past - first < FACETS_A_DRAW &&
               (items[past].evaluated == items[first].evaluated ||
                (!(evaluated->cutoff > 0) && !(materials[items[past].evaluated].cutoff > 0))))
            past++;
        /* Even glass that is nowhere solid would be rasterised whole to find that out. */
        if (layer == OPAQUE ? evaluated->translucent && evaluated->alpha + 1e-5f < self->solid_from
                            : !evaluated->translucent)
            continue;
        if (!use_material(self, gl, evaluated, layer, error))
            return false;
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)((past - first) * 3 * sizeof(sr_corner)),
                       facets->corners.items + (first - 1) * 3, GL_STREAM_DRAW);
        gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)(past - first) * 3);
    }
    return true;
}

static bool paint(sr_visibility_pass *self, const sr_gl *gl, const sr_shot *shot, const sr_facets *facets, sr_rect rect,
                  int layer, uint32_t *seen, sr_error *error)
{
    if (!aim(self, gl, target_of(self, shot, layer), shot->grid, error))
        return false;
    const int width = rect.x1 - rect.x0, height = rect.y1 - rect.y0;
    gl->BindVertexArray(self->layout);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->buffer);
    gl->Disable(GL_BLEND);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(rect.x0, rect.y0, width, height);
    gl->ClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){0});
    gl->ClearDepth(0);
    gl->Clear(GL_DEPTH_BUFFER_BIT);
    gl->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_GEQUAL);
    if (sr_shot_clips(shot))
        gl->Enable(GL_CLIP_DISTANCE0);
    const bool drawn = draw(self, gl, facets, layer, error);
    gl->Disable(GL_CLIP_DISTANCE0);
    gl->Disable(GL_DEPTH_TEST);
    gl->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    gl->ReadPixels(rect.x0, rect.y0, width, height, GL_RED_INTEGER, GL_UNSIGNED_INT, seen);
    return drawn;
}

const uint32_t *sr_visibility_draw(sr_visibility_pass **visibility, const sr_gl *gl, const sr_shot *shot,
                                   const sr_facets *facets, sr_rect rect, float solid_from, sr_error *error)
{
    if (!*visibility)
        *visibility = new_pass(gl);
    sr_visibility_pass *self = *visibility;
    self->rect = rect;
    self->solid_from = solid_from;
    uint32_t *seen = SR_RESERVE(self->seen, sr_rect_index(rect, rect.x0, rect.y1));
    return paint(self, gl, shot, facets, rect, OPAQUE, seen, error) ? seen : NULL;
}

static void bind_inputs(const sr_gl *gl, const GLuint textures[3])
{
    for (GLenum i = 0; i < 3; i++) {
        gl->ActiveTexture(GL_TEXTURE1 + i);
        gl->BindTexture(GL_TEXTURE_2D, textures[i]);
    }
    gl->ActiveTexture(GL_TEXTURE0);
}

const uint32_t *sr_visibility_peel(sr_visibility_pass *visibility, const sr_gl *gl, const sr_shot *shot,
                                   const sr_facets *facets, sr_rect rect, int layer, sr_rect *filled, sr_error *error)
{
    const target *last = target_of(visibility, shot, layer - 1);
    uint32_t *seen = SR_RESERVE(visibility->peeled, sr_rect_index(rect, rect.x0, rect.y1)), *pixel = seen;
    bind_inputs(gl, (GLuint[]){target_of(visibility, shot, OPAQUE)->depth, last->depth, last->facets});
    const bool drawn = paint(visibility, gl, shot, facets, rect, layer, seen, error);
    bind_inputs(gl, (GLuint[3]){0});
    *filled = (sr_rect){0};
    for (int y = rect.y0; drawn && y < rect.y1; y++) {
        const uint32_t *opaque = visibility->seen.items + sr_rect_index(visibility->rect, rect.x0, y);
        sr_rect row = {rect.x1, y, rect.x0, y + 1};
        for (int x = rect.x0; x < rect.x1; x++, pixel++, opaque++)
            if (*pixel)
                row = (sr_rect){sr_min_int(row.x0, x), y, x + 1, y + 1};
            else if (*opaque && !facets->draw_list.materials.items[facets->items.items[*opaque].evaluated].translucent)
                *pixel = *opaque;
        *filled = sr_rect_join(*filled, row);
    }
    return drawn ? seen : NULL;
}
