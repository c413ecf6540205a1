#include "draw/shaders.h"

#include <stdlib.h>

static const char version[] = "#version 330 core\n";

/* Row 0 of the target is the top of the picture, so nothing is ever flipped. */
static const char vertex_stage[] = "layout(location = 0) in vec4 corner;\n"
                                   "layout(location = 1) in vec4 corner_color;\n"
                                   "layout(location = 2) in vec4 corner_details;\n"
                                   "uniform vec4 to_clip;\n"
                                   "out vec2 at;\n"
                                   "flat out vec4 color, details;\n"
                                   "void main() {\n"
                                   "    gl_Position = vec4(corner.xy * to_clip.xy + to_clip.zw, 0, 1);\n"
                                   "    at = corner.zw;\n"
                                   "    color = corner_color;\n"
                                   "    details = corner_details;\n"
                                   "}\n";

static const char before_figure[] = "in vec2 at;\n"
                                    "flat in vec4 color, details;\n"
                                    "#define pixels details.xy\n"
                                    "#define mip details.z\n"
                                    "float edge(float inside) { return clamp(inside + 0.5, 0, 1); }\n"
                                    "float within_square() {\n"
                                    "    vec2 inside = (1 - abs(at)) * pixels;\n"
                                    "    return edge(inside.x) * edge(inside.y);\n"
                                    "}\n";

/* Factors such as one_minus_src_color make no sense past 1. */
static const char after_figure[] = "\nout vec4 fragment;\n"
                                   "void main() {\n"
                                   "    fragment = figure() * color;\n"
                                   "    if (CLAMPED) fragment = min(fragment, 1);\n"
                                   "}\n";

enum { HARD_EDGED = 1, CLAMPED = 2 };

void sr_shaders_release(sr_shaders *shaders)
{
    free(shaders->made.items);
}

/* Its name is 0 until it has been made. */
static GLuint *find(sr_shaders *shaders, const void *key, unsigned variant)
{
    for (size_t i = 0; i < shaders->made.count; i++)
        if (shaders->made.items[i].key == key && shaders->made.items[i].variant == variant)
            return &shaders->made.items[i].name;
    SR_PUSH(shaders->made, (sr_gl_object){key, variant});
    return &shaders->made.items[shaders->made.count - 1].name;
}

static GLuint make_program(const sr_gl *gl, const sr_figure *figure, unsigned variant, sr_error *error)
{
    const char *const vertex[] = {version, vertex_stage, NULL};
    const char *const fragment[] = {version,
                                    variant & HARD_EDGED ? "#define HARD_EDGED true\n" : "#define HARD_EDGED false\n",
                                    variant & CLAMPED ? "#define CLAMPED true\n" : "#define CLAMPED false\n",
                                    before_figure,
                                    figure->shader,
                                    after_figure,
                                    NULL};
    return sr_gl_program(gl, vertex, fragment, error);
}

static GLuint make_texture(const sr_gl *gl, const sr_texture *texture)
{
    GLuint name = 0;
    gl->GenTextures(1, &name);
    gl->BindTexture(GL_TEXTURE_2D, name);
    /* Eight bits sample fastest, and are what a game has; in linear light they would band. */
    for (int level = 0; level < texture->mip_count; level++) {
        const sr_mip *mip = &texture->mips[level];
        gl->TexImage2D(GL_TEXTURE_2D, level, texture->linear ? GL_RGBA16 : GL_RGBA8, mip->width, mip->height, 0,
                       GL_RGBA, GL_FLOAT, mip->rgba);
    }
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return name;
}

bool sr_shaders_use(sr_shaders *shaders, const sr_gl *gl, const sr_look *look, sr_rect all, sr_error *error)
{
    const unsigned variant = (look->sharp_rim ? HARD_EDGED : 0) | (look->blend.class == SR_BLEND_DIRECT ? CLAMPED : 0);
    GLuint *program = find(shaders, look->figure->shader, variant);
    if (!*program)
        *program = make_program(gl, look->figure, variant, error);
    if (!*program)
        return false;
    const float across = 2 / (float)(all.x1 - all.x0), down = 2 / (float)(all.y1 - all.y0);
    const float to_clip[4] = {across, down, -1 - (float)all.x0 * across, -1 - (float)all.y0 * down};
    gl->UseProgram(*program);
    gl->Uniform4fv(gl->GetUniformLocation(*program, "to_clip"), 1, to_clip);

    if (look->texture) {
        GLuint *texture = find(shaders, look->texture, 0);
        if (!*texture)
            *texture = make_texture(gl, look->texture);
        gl->BindTexture(GL_TEXTURE_2D, *texture);
    }
    return true;
}
