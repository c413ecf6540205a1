/* A draft of a large frame is drawn at half its width and height, which spares three quarters of every stage's work. */
#include "draw/view/scene.h"

enum { LEAST_HALVED_SIDE = 540 };

sr_draw_scene sr_draft_scene(sr_draw_scene scene, sr_render_settings settings)
{
    if (settings.quality == SR_DRAFT && settings.supersample == 1 && scene.width % 2 == 0 && scene.height % 2 == 0 &&
        sr_min_int(scene.width, scene.height) >= LEAST_HALVED_SIDE) {
        scene.width /= 2;
        scene.height /= 2;
    }
    return scene;
}

SR_INLINE void widen_row(uint8_t *restrict wide, const uint8_t *restrict narrow, size_t count, size_t bytes)
{
    for (size_t x = 0; x < count; x++) {
        memcpy(wide + 2 * x * bytes, narrow + x * bytes, bytes);
        memcpy(wide + (2 * x + 1) * bytes, narrow + x * bytes, bytes);
    }
}

/* Blending neighbours would give straight alpha a dark fringe. From the bottom up, no row is lost before it is read. */
void sr_draft_enlarge(uint8_t *frame, int width, int height, size_t pixel_bytes)
{
    const size_t stride = (size_t)width * pixel_bytes, count = (size_t)width / 2;
    for (size_t y = (size_t)height / 2; y-- > 0;) {
        uint8_t *lower = frame + (2 * y + 1) * stride;
        const uint8_t *narrow = frame + y * stride / 2;
        /* A constant size lets the usual case be vectorised. */
        if (pixel_bytes == 4)
            widen_row(lower, narrow, count, 4);
        else
            widen_row(lower, narrow, count, pixel_bytes);
        memcpy(lower - stride, lower, stride);
    }
}
