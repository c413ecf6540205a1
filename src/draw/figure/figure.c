#include "draw/figure/figure.h"

const sr_figure sr_figure_none = {{"none", "nothing: for particles that only carry others"}, "add"};

// clang-format off
const sr_kind *const sr_figures[] = {
    &sr_figure_glow.kind,
    &sr_figure_disc.kind,
    &sr_figure_point.kind,
    &sr_figure_triangle.kind,
    &sr_figure_square.kind,
    &sr_figure_ring.kind,
    &sr_figure_star.kind,
    &sr_figure_glint.kind,
    &sr_figure_puff.kind,
    &sr_figure_sprite.kind,
    &sr_figure_card.kind,
    &sr_figure_streak.kind,
    &sr_figure_ribbon.kind,
    &sr_figure_model.kind,
    &sr_figure_none.kind,
    NULL,
};
// clang-format on
