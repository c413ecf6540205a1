#include "draw/gl/target.h"

#include "draw/gl/shaders.h"

#include <string.h>

enum { STRIP_PIXELS = 8192 };

/* Binds a texture, and says whether it had to be made. */
static bool bind_texture(const sr_gl *gl, GLuint *texture, GLint format, sr_rect all)
{
    const bool fresh = !*texture;
    if (fresh)
        gl->GenTextures(1, texture);
    gl->BindTexture(GL_TEXTURE_2D, *texture);
    if (fresh) {
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        gl->TexImage2D(GL_TEXTURE_2D, 0, format, all.x1 - all.x0, all.y1 - all.y0, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    return fresh;
}

void sr_target_upload_depth(const sr_gl *gl, sr_target *onto, const void *depths, bool ranges, sr_rect sent)
{
    const sr_rect all = onto->all;
    gl->ActiveTexture(GL_TEXTURE0 + SR_DEPTH_UNIT);
    bind_texture(gl, &onto->depth, ranges ? GL_RG32F : GL_R32F, all);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, all.x1 - all.x0);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, sent.x0 - all.x0, sent.y0 - all.y0, sent.x1 - sent.x0, sent.y1 - sent.y0,
                      ranges ? GL_RG : GL_RED, GL_FLOAT,
                      (const float *)depths + sr_rect_index(all, sent.x0, sent.y0) * (ranges ? 2 : 1));
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl->ActiveTexture(GL_TEXTURE0);
}

void sr_target_scissor(const sr_gl *gl, const sr_target *onto, sr_rect rect)
{
    gl->Scissor(rect.x0 - onto->all.x0, rect.y0 - onto->all.y0, rect.x1 - rect.x0, rect.y1 - rect.y0);
}

bool sr_target_bind(const sr_gl *gl, sr_target *onto, int count, sr_error *error)
{
    const sr_rect all = onto->all;
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2,
                                         GL_COLOR_ATTACHMENT3};
    if (!onto->framebuffer)
        gl->GenFramebuffers(1, &onto->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, onto->framebuffer);
    bool fresh = false;
    for (int i = count - 1; i >= 0; i--) {
        if (!bind_texture(gl, &onto->colors[i], onto->format, all))
            continue;
        fresh = true;
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, onto->colors[i], 0);
        if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL has no room for a picture of %dx%d",
                           all.x1 - all.x0, all.y1 - all.y0);
    }
    gl->DrawBuffers(count, attachments);
    gl->Viewport(0, 0, all.x1 - all.x0, all.y1 - all.y0);
    if (fresh && count > 1) {
        sr_target_scissor(gl, onto, all);
        gl->Clear(GL_COLOR_BUFFER_BIT);
    }
    return true;
}

void sr_target_release(const sr_gl *gl, sr_target *target)
{
    gl->DeleteFramebuffers(1, &target->framebuffer);
    gl->DeleteTextures(SR_COUNT(target->colors), target->colors);
    gl->DeleteTextures(1, &target->depth);
    *target = (sr_target){0};
}

SR_KERNEL(join_halves, (const sr_layer *onto, sr_rect rect, const float *restrict first, const float *restrict second),
          (onto, rect, first, second))
{
    const size_t width = (size_t)(rect.x1 - rect.x0);
    for (int y = rect.y0; y < rect.y1; y++, first += 2 * width, second += 2 * width) {
        float *restrict row = (float *)sr_layer_at(onto, rect.x0, y);
        for (size_t x = 0; x < width; x++) {
            memcpy(row + 4 * x, first + 2 * x, 2 * sizeof *row);
            memcpy(row + 4 * x + 2, second + 2 * x, 2 * sizeof *row);
        }
    }
}

/* A few rows at a time, so that they stay in cache. */
void sr_target_read(const sr_gl *gl, sr_staging *staging, const sr_target *from, int first_color, sr_rect rect,
                    const sr_layer *onto)
{
    const sr_rect all = from->all;
    const int width = rect.x1 - rect.x0, rows = sr_max_int(STRIP_PIXELS / width, 1);
    const size_t floats = 2 * (size_t)width * (size_t)rows;
    float *halves = SR_RESERVE(staging->halves, 2 * floats);
    if (staging->nothing.count < floats) {
        memset(SR_RESERVE(staging->nothing, floats), 0, floats * sizeof(float));
        staging->nothing.count = floats;
    }
    for (int top = rect.y0; top < rect.y1; top += rows) {
        const int x = rect.x0 - all.x0, y = top - all.y0, height = sr_min_int(rows, rect.y1 - top);
        for (int half = 0; half < 2; half++) {
            gl->ReadBuffer((GLenum)(GL_COLOR_ATTACHMENT0 + first_color + half));
            gl->ReadPixels(x, y, width, height, GL_RG, GL_FLOAT, halves + (size_t)half * floats);
            gl->BindTexture(GL_TEXTURE_2D, from->colors[first_color + half]);
            gl->TexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RG, GL_FLOAT, staging->nothing.items);
        }
        join_halves(onto, (sr_rect){rect.x0, top, rect.x1, top + height}, halves, halves + floats);
    }
}
