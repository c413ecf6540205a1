/* The splatter against GL, which draws each figure from its own shader. */
#include "drawn.h"

TestSuite(splats, .init = enter_scratch, .fini = leave_scratch);

#define FLAT "camera: {position: [0, 0, 10], look_at: [0, 0, 0], frame: [30, 10]"

/* A unit is 10 pixels, and the frame has four tiles. */
static void compare(const char *look, const char *size, const char *camera, const char *rest, sr_splat_kind kind)
{
    const char *text = sr_arena_printf(scratch.arena,
                                       "{size: 300x100, " FLAT "%s}, %s emitters: {a: {bursts: 40, life: 9, speed: 4,"
                                       " spread: 180, shape: {box: [28, 9, 0]}, angle: 0..360, alpha: 0.7,"
                                       " color: orange..skyblue, size: %s, draw: {%s}}}}",
                                       camera, rest, size, look);
    drawn *usual = draw_scene(text, SR_NORMAL, 1);
    const sr_draw_batch *batch = usual->plan->batches.items;
    cr_expect(batch->splats.kinds & 1U << kind && !batch->sprites.count, "kinds %x, and %zu for GL: %s",
              batch->splats.kinds, batch->sprites.count, text);
    /* A mip chain is filtered along the figure's own axes, which a tumbling card's shear leaves askew, and a point has
     * no corners. GL works out such edges exactly. */
    const bool askew = strstr(look, "outline: disc") || (kind == SR_SPLAT_POINT && strstr(look, "square"));
    expect_near_reference(usual, text, askew ? 5.5 : 2);
    free_drawn(usual);
}

Test(splats, round_figures_from_a_radial_profile)
{
    static const char *const looks[] = {"as: glow", "as: glow, blend: alpha", "as: disc", "as: disc, blend: add"};
    for (size_t i = 0; i < SR_COUNT(looks); i++) {
        compare(looks[i], "0.5..1", "", "", SR_SPLAT_ROUND);
        compare(looks[i], "1..3.2", "", "", SR_SPLAT_ROUND);
    }
    compare("as: point, pixels: 9", "1", "", "", SR_SPLAT_ROUND);
    compare("as: {ring: {thickness: 0.3}}", "1..3.2", "", "", SR_SPLAT_ROUND);
}

Test(splats, other_figures_from_a_mip_chain)
{
    static const char *const looks[] = {"as: square",
                                        "as: triangle",
                                        "as: star",
                                        "as: glint",
                                        "as: {ring: {thickness: 0.1..0.6}}",
                                        "as: glow, aspect: 0.4",
                                        "as: card",
                                        "as: {card: {outline: disc}}",
                                        "as: {card: {outline: leaf}}",
                                        "as: {card: {outline: petal}}",
                                        "texture: cog.png",
                                        "texture: blob.png, blend: add",
                                        "texture: [cog.png, blob.png]",
                                        "as: {streak: 0.3}"};
    write_textures();
    for (size_t i = 0; i < SR_COUNT(looks); i++)
        compare(looks[i], "0.6..2.4", "", "", SR_SPLAT_SPRITE);
}

Test(splats, figures_too_small_for_a_shape)
{
    static const char *const looks[] = {"as: glow", "as: disc", "as: square", "as: star", "as: puff", "as: card"};
    for (size_t i = 0; i < SR_COUNT(looks); i++)
        compare(looks[i], "0.1..0.2", "", "", SR_SPLAT_POINT);
    compare("as: {streak: 0.3}", "0.15", "", "", SR_SPLAT_LINE);
    compare("as: {ribbon: 0.3}", "0.1", "", "", SR_SPLAT_LINE);
}

Test(splats, streaks_and_ribbons_up_to_seven_pixels_wide_are_lines)
{
    compare("as: {streak: 0.3}", "0.4..0.7", "", "", SR_SPLAT_LINE);
    compare("as: {streak: 0.3}, blend: alpha", "0.4..0.7", "", "", SR_SPLAT_LINE);
    compare("as: {streak: 0.3}", "0.4..0.7", ", shutter: 360", "fps: 4,", SR_SPLAT_LINE);
    compare("as: {ribbon: {length: 0.3, taper: 0.1}}", "0.35..0.55", "", "", SR_SPLAT_LINE);
}

Test(splats, blurred_by_the_shutter_and_the_lens)
{
    write_textures();
    compare("as: glow", "0.2", ", shutter: 360", "fps: 4,", SR_SPLAT_LINE);
    compare("as: glow", "0.6..2.4", ", shutter: 360", "fps: 4,", SR_SPLAT_SPRITE);
    compare("as: disc", "0.6..2.4", ", shutter: 360", "fps: 4,", SR_SPLAT_SPRITE);
    compare("texture: cog.png", "0.6..2.4", ", shutter: 360", "fps: 4,", SR_SPLAT_SPRITE);
    compare("as: glow", "0.6..1.5", ", aperture: 0.6, focus: 5", "", SR_SPLAT_SPRITE);
    compare("as: square", "0.2..0.3", ", aperture: 1.5, focus: 5", "", SR_SPLAT_SPRITE);
}

Test(splats, hidden_by_objects)
{
    const char *ball = "objects: {ball: {sphere: 4, position: [-4, 0, 0], holdout: true}},";
    write_textures();
    compare("as: glow", "0.2", "", ball, SR_SPLAT_POINT);
    compare("as: glow", "1..3", "", ball, SR_SPLAT_ROUND);
    compare("as: card", "1..2", "", ball, SR_SPLAT_SPRITE);
    compare("texture: cog.png", "1..3", "", ball, SR_SPLAT_SPRITE);
}

Test(splats, each_tile_lists_in_order_all_that_touch_it)
{
    enum { COUNT = 2000 };
    const sr_grid grid = sr_grid_of(700, 300);
    sr_splat_array records = {0};
    sr_splats splats = {0};
    for (uint32_t i = 0; i < COUNT; i++)
        SR_PUSH(records, (sr_splat){740 * sr_random(i, 1) - 20, 340 * sr_random(i, 2) - 20,
                                    sr_bits(2 + 34 * sr_random(i, 3)), (float)i});
    sr_splats_bin(&splats, &records, grid);
    for (size_t tile = 0; tile < sr_grid_tiles(grid); tile++) {
        const sr_rect rect = sr_tile_rect(grid, tile);
        const sr_splat *listed = NULL;
        const size_t count = sr_splats_in(&splats, tile, &listed);
        size_t found = 0;
        for (const sr_splat *each = records.items; each < records.items + COUNT; each++) {
            const float radius = sr_from_bits(each->shape) / 2;
            const bool touches = each->x + radius > (float)rect.x0 && each->x - radius < (float)rect.x1 &&
                                 each->y + radius > (float)rect.y0 && each->y - radius < (float)rect.y1,
                       is_listed = found < count && listed[found].depth == each->depth;
            cr_assert(is_listed || !touches);
            found += is_listed;
        }
        cr_assert_eq(found, count);
    }
    sr_splats_release(&splats);
    free(records.items);
}
