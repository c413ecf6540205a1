/* The data of a pass as colours, which particles, objects and gases are drawn in. They are never negative, and near 1
 * as other colours are, so that every shortcut treats them alike. aov_encode.c turns them back. */
#pragma once

#include "base/vector.h"
#include "draw/view/shot.h"

/* All that the values need of a shot, to be copied out of a loop. */
typedef struct {
    sr_aov aov;
    sr_view view, next;
    float frame_seconds;
    float usual_depth, farthest_motion;
} sr_aov_view;

static inline sr_aov_view sr_aov_view_of(const sr_shot *shot)
{
    const sr_view view = shot->view;
    return (sr_aov_view){shot->scene->aov,
                         view,
                         shot->next,
                         shot->frame_seconds,
                         sr_max(view.focus + view.setback, 1e-3f),
                         (float)(shot->grid.width + shot->grid.height)};
}

SR_INLINE sr_vec sr_aov_depth(const sr_aov_view *self, sr_vec place)
{
    const float depth = sr_dot(sr_sub(place, self->view.eye), self->view.axes.z);
    return sr_vec_splat(sr_clamp((depth + self->view.setback) / self->usual_depth, 0, 1e9f));
}

/* `moved` is how far it goes by the next frame. */
SR_INLINE sr_vec sr_aov_motion(const sr_aov_view *self, sr_vec place, sr_vec moved)
{
    float magnify = 0;
    const sr_vec way = sr_scale(
        sr_sub(sr_project(&self->next, sr_add(place, moved), &magnify), sr_project(&self->view, place, &magnify)),
        0.5f / self->farthest_motion);
    return (sr_vec){sr_clamp(0.5f + way.x, 0, 1), sr_clamp(0.5f + way.y, 0, 1), 0.5f};
}

/* From a unit vector that is right, down and ahead. */
SR_INLINE sr_vec sr_aov_normal(sr_vec seen)
{
    return (sr_vec){0.5f + seen.x / 2, 0.5f - seen.y / 2, 0.5f - seen.z / 2};
}

/* The way toward each channel's sun is this times right, down and ahead. */
SR_INLINE sr_vec sr_six_way_signs(sr_aov aov)
{
    return sr_scale((sr_vec){1, -1, 1}, aov == SR_AOV_POSITIVE ? 1 : -1);
}
