#include "media/encode/dilate.h"

#include "base/maths.h"
#include "base/memory.h"

#include <stdlib.h>

/* Clear pixels are filled a ring at a time, each from the rings before it. */
typedef struct {
    uint8_t *rgba;
    int width, height;
    size_t stride;
    uint16_t *ring; /* of each pixel: 1 for those that show, 0 for those not yet reached */
    SR_ARRAY(uint32_t) queue;
} dilation;

static void dilate_pixel(dilation *self, int x, int y)
{
    const int own = self->ring[y * self->width + x];
    uint32_t sums[3] = {0}, total = 0;
    for (int row = sr_max_int(y - 1, 0); row < sr_min_int(y + 2, self->height); row++)
        for (int column = sr_max_int(x - 1, 0); column < sr_min_int(x + 2, self->width); column++) {
            uint16_t *ring = &self->ring[row * self->width + column];
            const uint8_t *pixel = self->rgba + row * self->stride + 4 * (size_t)column;
            if (!*ring) {
                *ring = (uint16_t)(own + 1);
                SR_PUSH(self->queue, (uint32_t)(row * self->width + column));
            }
            const uint32_t weight = *ring < own ? (uint32_t)sr_max_int(pixel[3], 1) : 0;
            total += weight;
            for (int c = 0; c < 3; c++)
                sums[c] += pixel[c] * weight;
        }
    for (int c = 0; c < 3 && total; c++)
        self->rgba[y * self->stride + 4 * (size_t)x + c] = (uint8_t)((sums[c] + total / 2) / total);
}

void sr_dilate_colors(uint8_t *rgba, int width, int height, size_t stride)
{
    dilation self = {NULL, width, height, stride, sr_alloc((size_t)width * height, sizeof(uint16_t))};
    self.rgba = rgba;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if ((self.ring[y * width + x] = rgba[y * stride + 4 * (size_t)x + 3] > 0))
                SR_PUSH(self.queue, (uint32_t)(y * width + x));
    for (size_t next = 0; next < self.queue.count; next++)
        dilate_pixel(&self, (int)self.queue.items[next] % width, (int)self.queue.items[next] / width);
    free(self.ring);
    free(self.queue.items);
}
