/* Takes a scene through every stage of drawing, and keeps what each one made. */
#pragma once

#include "load/scene.h"
#include "render/drawing.h"
#include "scratch.h"

typedef struct {
    sr_scene *scene;
    sr_pool *pool;
    sr_inspector *inspector;
    sr_rasteriser *rasteriser;
    sr_drawing drawing;
    sr_frame_plan frame;
    sr_frame_stacks stacks;
    const sr_plan *plan;
    const sr_stack *stack;
    uint8_t *pixels;
    size_t pixel_count;
} drawn;

/* At half a second. */
static inline drawn *draw_scene(const char *text, sr_quality quality, int supersample)
{
    drawn *self = sr_alloc(1, sizeof *self);
    sr_error *error = &scratch.error;
    write_file("scene.yaml", text, strlen(text));
    self->scene = sr_scene_load("scene.yaml", &(sr_scene_options){0}, error);
    cr_assert(self->scene, "%s", error->message);
    self->pool = sr_pool_new(1);
    self->inspector = sr_inspector_new(self->scene, true, self->pool);
    self->rasteriser = sr_rasteriser_new(sr_gl_create(SR_GL_SOFTWARE), error);
    sr_drawing_start(&self->drawing, self->scene, (sr_render_settings){quality, supersample}, self->pool);
    cr_assert(self->rasteriser && sr_inspector_seek(self->inspector, 0.5, error) &&
                  sr_drawing_prepare(&self->drawing, self->inspector, &self->frame, error) &&
                  sr_drawing_project(&self->drawing, self->inspector, self->rasteriser, &self->frame, error) &&
                  sr_frame_rasterise(&self->stacks, &self->frame, self->rasteriser, self->pool, error),
              "%s", error->message);
    self->pixel_count = (size_t)self->drawing.draw_scene.width * (size_t)self->drawing.draw_scene.height;
    self->pixels = sr_alloc_aligned(4 * self->pixel_count);
    sr_drawing_compose(&self->drawing, &self->stacks, (sr_frame_forms){{[SR_SRGB8] = self->pixels}});
    self->plan = &self->frame.shots[SR_MAIN_SHOT];
    self->stack = &self->stacks.shots[SR_MAIN_SHOT];
    return self;
}

static inline void free_drawn(drawn *self)
{
    free(self->pixels);
    sr_frame_stacks_release(&self->stacks);
    sr_frame_plan_release(&self->frame);
    sr_drawing_release(&self->drawing);
    sr_rasteriser_free(&self->rasteriser);
    sr_inspector_free(&self->inspector);
    sr_pool_free(&self->pool);
    sr_scene_free(&self->scene);
    free(self);
}

static inline double decibels(const drawn *one, const drawn *other)
{
    double sum = 1e-9;
    for (size_t i = 0; i < 4 * one->pixel_count; i++)
        sum += (one->pixels[i] - other->pixels[i]) * (one->pixels[i] - other->pixels[i]);
    return 10 * log10(255.0 * 255 * 3 * (double)one->pixel_count / sum);
}

/* The default picture is 48 dB from GL's supersampled one, or within `slack` of being as near as plain GL's. */
static inline void expect_near_reference(const drawn *usual, const char *text, double slack)
{
    drawn *truth = draw_scene(text, SR_REFERENCE, 4), *plain = draw_scene(text, SR_REFERENCE, 1);
    const double own = decibels(usual, truth), gl = decibels(plain, truth);
    cr_expect_geq(own, fmin(48, gl - slack), "%.1f dB, and plain GL has %.1f: %s", own, gl, text);
    free_drawn(truth);
    free_drawn(plain);
}

/* Writes cog.png, which is sharp and coloured, and blob.png, which is smooth and not round. */
static inline void write_textures(void)
{
    RUN("ffmpeg -v error -f lavfi -i \"color=s=128x128,format=rgba,geq=r=255:g='128+100*sin(X/5)':b=Y:"
        "a='255*lt(hypot(X-64,Y-64),50+8*sin(9*atan2(Y-64,X-64)))'\" -frames:v 1 cog.png");
    RUN("ffmpeg -v error -f lavfi -i \"color=s=64x64,format=rgba,geq=r=255:g=255:b=255:"
        "a='255*pow(max(1-pow(hypot(X-31.5,Y-31.5)/32,2),0),2)*(0.5+X/128)'\" -frames:v 1 blob.png");
}
