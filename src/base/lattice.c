#include "base/lattice.h"

#include <string.h>
#include <sys/mman.h>

sr_box sr_box_join(sr_box a, sr_box b)
{
    if (sr_box_empty(a) || sr_box_empty(b))
        return sr_box_empty(a) ? b : a;
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = sr_min_int(a.low[axis], b.low[axis]);
        a.high[axis] = sr_max_int(a.high[axis], b.high[axis]);
    }
    return a;
}

sr_box sr_box_meet(sr_box a, sr_box b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = sr_max_int(a.low[axis], b.low[axis]);
        a.high[axis] = sr_min_int(a.high[axis], b.high[axis]);
    }
    return sr_box_empty(a) ? (sr_box){0} : a;
}

sr_box sr_box_grown(sr_box box, int cells)
{
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= cells;
        box.high[axis] += cells;
    }
    return box;
}

sr_lattice sr_lattice_of(int x, int y, int z)
{
    const int row = (x + 2 * SR_LATTICE_RIM + 7) / 8 * 8;
    return (sr_lattice){{{0}, {x, y, z}}, {1, row * (z + 2 * SR_LATTICE_RIM), row}};
}

typedef struct {
    void *start;
    size_t bytes;
} mapping;

static void unmap(void *object)
{
    const mapping *self = object;
    munmap(self->start, self->bytes);
}

void *sr_field_new(sr_arena *arena, const sr_lattice *lattice, size_t cell_bytes)
{
    enum { PAGE = 4096, STAGGER = 5 * 64 };
    /* Fields that started alike within their pages would fight over the same few lines of the cache. */
    static _Thread_local size_t made;
    const size_t before = (size_t)sr_lattice_index(lattice, 8, SR_LATTICE_RIM, SR_LATTICE_RIM) * cell_bytes +
                          made++ * STAGGER % PAGE,
                 after = (size_t)sr_lattice_index(lattice, 0, lattice->all.high[1] + SR_LATTICE_RIM, 0) * cell_bytes;
    mapping *self = sr_arena_alloc(arena, 1, sizeof *self);
    self->bytes = before + after;
    self->start = mmap(NULL, self->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    sr_required(self->start == MAP_FAILED ? NULL : self->start);
    madvise(self->start, self->bytes, MADV_HUGEPAGE);
    sr_arena_adopt(arena, self, unmap);
    return (char *)self->start + before;
}

static ptrdiff_t row_offset(const sr_lattice *lattice, size_t cell_bytes, sr_box box, int y, int z)
{
    return (ptrdiff_t)cell_bytes * sr_lattice_index(lattice, box.low[0], y, z);
}

void sr_field_clear(void *field, const sr_lattice *lattice, size_t cell_bytes, sr_box box)
{
    if (!field)
        return;
    SR_EACH_ROW (box, y, z)
        memset((char *)field + row_offset(lattice, cell_bytes, box, y, z), 0, (size_t)sr_box_width(box) * cell_bytes);
}

void sr_field_copy(void *field, const void *from, const sr_lattice *lattice, size_t cell_bytes, sr_box box)
{
    if (!field || !from)
        return;
    SR_EACH_ROW (box, y, z) {
        const ptrdiff_t offset = row_offset(lattice, cell_bytes, box, y, z);
        memcpy((char *)field + offset, (const char *)from + offset, (size_t)sr_box_width(box) * cell_bytes);
    }
}
