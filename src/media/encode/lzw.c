#include "media/encode/lzw.h"

enum { CLEAR = 256, END = 257, FIRST_FREE = 258, CODES = 4096, FIRST_WIDTH = 9 };

struct sr_lzw {
    uint16_t longer[256 * CODES]; /* by index, then code: the code of that string with that index after it, or 0 */
    uint32_t places[CODES];       /* where in `longer` each code stands, so that clearing need not sweep it all */
    uint8_t *codes;
};

typedef struct {
    uint8_t *next;
    uint32_t waiting;
    int waiting_bits, width;
} packer;

sr_lzw *sr_lzw_new(sr_arena *arena, size_t pixels)
{
    sr_lzw *self = sr_arena_alloc(arena, 1, sizeof *self);
    self->codes = sr_arena_alloc(arena, pixels + 8, 2);
    return self;
}

static inline void put(packer *out, unsigned code)
{
    out->waiting |= code << out->waiting_bits;
    for (out->waiting_bits += out->width; out->waiting_bits >= 8; out->waiting_bits -= 8, out->waiting >>= 8)
        *out->next++ = (uint8_t)out->waiting;
}

static void forget(sr_lzw *self, unsigned next_free)
{
    for (unsigned code = FIRST_FREE; code < next_free; code++)
        self->longer[self->places[code]] = 0;
}

sr_bytes sr_lzw_compress(sr_lzw *lzw, sr_bytes indices)
{
    packer out = {lzw->codes, .width = FIRST_WIDTH};
    put(&out, CLEAR);
    unsigned string = indices.data[0], next_free = FIRST_FREE;
    for (size_t i = 1; i < indices.size; i++) {
        const uint32_t place = indices.data[i] * CODES + string;
        if (lzw->longer[place]) {
            string = lzw->longer[place];
            continue;
        }
        put(&out, string);
        string = indices.data[i];
        if (next_free == CODES) {
            put(&out, CLEAR);
            forget(lzw, next_free);
            next_free = FIRST_FREE;
            out.width = FIRST_WIDTH;
            continue;
        }
        out.width += next_free == 1u << out.width;
        lzw->places[next_free] = place;
        lzw->longer[place] = (uint16_t)next_free++;
    }
    put(&out, string);
    /* A reader adds a code after the last string too, which may widen the one that ends the picture. */
    out.width += next_free == 1u << out.width && next_free < CODES;
    put(&out, END);
    if (out.waiting_bits)
        *out.next++ = (uint8_t)out.waiting;
    forget(lzw, next_free);
    return (sr_bytes){lzw->codes, (size_t)(out.next - lzw->codes)};
}
