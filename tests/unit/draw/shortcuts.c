/* Each shortcut of the default quality is taken where it should be, and keeps the picture. */
#include "draw/composite/bloom_prepass.h"
#include "drawn.h"

TestSuite(draw_shortcuts, .init = enter_scratch, .fini = leave_scratch);

static const char *text;

/* The emitter's keys follow those that scatter it over the frame. */
static drawn *draw_crowd(const char *rest, const char *emitter)
{
    text = sr_arena_printf(scratch.arena,
                           "{size: 512x256, camera: pixels, %s emitters: {a: {life: 9, speed: 0, position: [256, 128],"
                           " shape: {box: [400, 200, 0]}, color: orange..skyblue, %s}}}",
                           rest, emitter);
    return draw_scene(text, SR_NORMAL, 1);
}

static void finish(drawn *self)
{
    expect_near_reference(self, text, 0.5);
    free_drawn(self);
}

static const sr_quads *first_quads(const drawn *self)
{
    const sr_pass *pass = self->plan->passes.items;
    return &self->plan->batches.items[pass->first_batch].quads[pass->level];
}

static sr_sampling sampling_of(const drawn *self)
{
    return sr_quads_sampling(first_quads(self), self->plan->batches.items[0].look);
}

Test(draw_shortcuts, soft_sprites_are_gl_points_on_a_reduced_layer)
{
    drawn *self = draw_crowd("", "bursts: 30, size: 100, alpha: 0.2");
    cr_expect_gt(self->plan->passes.items[0].level, 0);
    cr_expect(first_quads(self)->points.count && !first_quads(self)->attributes.count);
    finish(self);
}

static size_t quads_in(const sr_quads *quads)
{
    return quads->attributes.count / (4 * (size_t)__builtin_popcount(quads->layout));
}

Test(draw_shortcuts, a_large_disc_is_an_octagon_and_a_ring_has_a_hole)
{
    drawn *self = draw_crowd("", "bursts: 1, size: 200, draw: disc");
    cr_expect_eq(quads_in(first_quads(self)), 3);
    finish(self);
    self = draw_crowd("", "bursts: 1, size: 200, draw: ring");
    cr_expect_eq(quads_in(first_quads(self)), 8);
    finish(self);
}

Test(draw_shortcuts, a_texture_is_read_at_the_nearest_texel)
{
    write_textures();
    drawn *self = draw_crowd("", "bursts: 20, size: 50..100, angle: 0..360, draw: {texture: cog.png}");
    cr_expect(self->plan->passes.items[0].level == 0 && sampling_of(self) == SR_NEAREST_MIP);
    finish(self);
    self = draw_crowd("", "bursts: 20, size: 200, alpha: 0.3, angle: 0..360, draw: {texture: blob.png}");
    cr_expect(self->plan->passes.items[0].level > 0 && sampling_of(self) == SR_NEAREST_MIP);
    finish(self);
    self = draw_crowd("", "bursts: 10, size: 120, alpha: 0.4, draw: puff");
    cr_expect_geq(sampling_of(self), SR_NEAREST_FINE);
    finish(self);
}

Test(draw_shortcuts, only_dirty_rectangles_of_a_sparse_layer_are_read)
{
    drawn *self =
        draw_crowd("", "bursts: 2, size: 40, offset: ['index * 400 - 200', 'index * 180 - 90'], draw: square");
    const sr_pass *pass = self->plan->passes.items;
    cr_assert(pass->dirty);
    float area = 0;
    for (size_t i = 0; i < pass->dirty->rects.count; i++)
        area += sr_rect_area(pass->dirty->rects.items[i]);
    cr_expect_lt(area, sr_rect_area(pass->bounds) / 2);
    finish(self);
}

Test(draw_shortcuts, a_slanting_bar_dirties_only_a_band_that_holds_all_of_it)
{
    text = "{size: 512x256, camera: pixels, emitters: {a: {life: 9, speed: 0, position: [256, 128], bursts: 1,"
           " size: [330, 8], angle: 40, draw: square}}}";
    drawn *self = draw_scene(text, SR_NORMAL, 1);
    const sr_pass *pass = self->plan->passes.items;
    cr_assert(pass->dirty);
    const sr_layer *layer = &self->stack->images.items[0].layer;
    float area = 0, covered = 0;
    for (size_t i = 0; i < pass->dirty->rects.count; i++) {
        const sr_layer part = sr_dirty_rects_part(pass->dirty, layer, &pass->dirty->rects.items[i]);
        const sr_rect rect = part.rect;
        area += sr_rect_area(rect);
        for (int y = rect.y0; y < rect.y1; y++)
            for (int x = rect.x0; x < rect.x1; x++)
                covered += (*sr_layer_at(&part, x, y))[3];
    }
    cr_expect_lt(area, sr_rect_area(pass->bounds) / 3);
    cr_expect_float_eq(covered, 330 * 8, 3);
    finish(self);
}

Test(draw_shortcuts, a_coarse_layer_of_light_is_added_to_the_next_finer)
{
    drawn *self = draw_crowd("", "bursts: 40, size: 'if(index % 2, 300, 70)', alpha: 0.1");
    const sr_pass *passes = self->plan->passes.items;
    cr_assert(self->plan->passes.count == 2 && passes[0].level > passes[1].level);
    cr_expect(sr_rect_empty(self->stack->images.items[0].layer.rect) && !self->stack->flat.items[0].pass_count);
    finish(self);
}

Test(draw_shortcuts, reduced_layers_that_cover_are_merged_in_their_order)
{
    text = "{size: 512x256, camera: pixels, emitters: {"
           "a: &a {life: 9, speed: 0, position: [256, 128], shape: {box: [200, 100, 0]}, bursts: 9, size: 300,"
           " color: red, draw: {blend: alpha}}, b: {<<: *a, size: 90, color: lime}, c: {<<: *a, color: blue}}}";
    drawn *self = draw_scene(text, SR_NORMAL, 1);
    const sr_pass *passes = self->plan->passes.items;
    const sr_pass_image *images = self->stack->images.items;
    cr_assert(self->plan->passes.count == 3 && passes[0].level > passes[1].level && passes[2].level > passes[1].level);
    cr_expect(sr_rect_empty(images[0].layer.rect) && sr_rect_empty(images[2].layer.rect));
    cr_expect_eq(self->stack->flat.items[0].pass_count, 0);
    finish(self);
}

Test(draw_shortcuts, bloom_is_fed_by_a_prepass_where_little_is_drawn)
{
    text =
        "{size: 1024x576, camera: pixels, post: {bloom: 0.3}, emitters: {a: {bursts: 20, life: 9, speed: 0, size: 12,"
        " position: [512, 288], shape: {box: [100, 50, 0]}}}}";
    drawn *self = draw_scene(text, SR_NORMAL, 1);
    const size_t tile = 4 * 4 + 2;
    cr_expect(sr_stack_has_particles(self->stack, tile) && sr_bloom_prepass_serves(self->stack, tile));
    finish(self);
}

Test(draw_shortcuts, a_reduced_layer_is_drawn_again_where_three_surfaces_meet)
{
    text =
        "{size: 512x256, camera: {position: [0, 0, 10], look_at: [0, 0, 0]}, lights: {sky: {ambient: '#404040'}},"
        " objects: {near: {box: [2, 4, 0.1], position: [-1, 0, 5]}, middle: {box: [8, 2, 0.1], position: [0, -1, 0]}},"
        " emitters: {a: {bursts: 2, life: 9, speed: 0, position: [0, 0, 'index * 6 - 3'], size: 14, alpha: 0.5,"
        " draw: {as: glow, blend: alpha, soft: 0}}}}";
    drawn *self = draw_scene(text, SR_NORMAL, 1);
    cr_expect(self->plan->passes.items[0].level > 0 && self->stack->images.items[0].upsampling);
    finish(self);
}

Test(draw_shortcuts, many_passes_are_flattened_and_few_keep_an_image)
{
    text =
        "{size: 256x128, camera: {position: [0, 0, 10], look_at: [0, 0, 0]}, objects: {ball: {sphere: 2}}, emitters: {";
    for (int i = 0; i < 20; i++)
        text = sr_arena_printf(scratch.arena,
                               "%s e%d: {bursts: 3, life: 9, speed: 0, shape: {box: [12, 6, 6]}, size: 4, alpha: 0.3,"
                               " color: red..blue, draw: {as: disc, blend: %s}},",
                               text, i, i % 2 ? "add" : "alpha");
    text = sr_arena_printf(scratch.arena, "%s}}", text);
    drawn *self = draw_scene(text, SR_NORMAL, 1);
    size_t kept = 0;
    for (size_t i = 0; i < self->stack->images.count; i++)
        kept += !sr_rect_empty(self->stack->images.items[i].layer.rect);
    cr_expect(self->plan->passes.count >= 20 && kept <= 2, "%zu of %zu", kept, self->plan->passes.count);
    finish(self);
}
