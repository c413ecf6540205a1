#include "render/soundtrack.h"

#include "render/loaded.h"

#include <stdlib.h>
#include <string.h>

struct sr_soundtrack {
    const sr_scene *scene;
};

bool sr_scene_has_sound(const sr_scene *scene)
{
    return scene->music.stream != NULL;
}

sr_soundtrack *sr_soundtrack_new(const sr_scene *scene, sr_pool *pool)
{
    (void)pool;
    sr_soundtrack *self = sr_alloc(1, sizeof *self);
    self->scene = scene;
    return self;
}

void sr_soundtrack_free(sr_soundtrack **soundtrack)
{
    free(*soundtrack);
    *soundtrack = NULL;
}

bool sr_soundtrack_mix(sr_soundtrack *soundtrack, int64_t first_sample, size_t count, float *stereo, sr_error *error)
{
    memset(stereo, 0, 2 * count * sizeof *stereo);
    if (!sr_music_add(&soundtrack->scene->music, first_sample, count, stereo, error))
        return false;
    for (size_t i = 0; i < 2 * count; i++)
        stereo[i] = sr_max(sr_min(stereo[i], 1), -1);
    return true;
}
