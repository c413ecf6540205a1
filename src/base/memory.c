#include "base/memory.h"

#include "base/out_of_memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { VECTOR_BYTES = 64, PAGE_BYTES = 32 * 1024 };

/* ASan cannot see an overrun inside a page, so for fuzzing every request has a block of its own. */
#ifdef SR_FUZZING
enum { MOST_PAGED_BYTES = 0 };
#else
enum { MOST_PAGED_BYTES = PAGE_BYTES / 4 };
#endif

void *sr_required(void *memory)
{
    if (!memory)
        sr_out_of_memory();
    return memory;
}

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes / unit + 1) * unit;
}

void *sr_alloc(size_t count, size_t size)
{
    return sr_required(calloc(count ? count : 1, size ? size : 1));
}

void *sr_alloc_aligned(size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20 };
    if (bytes < (size_t)2 * HUGE_PAGE)
        return sr_required(aligned_alloc(VECTOR_BYTES, round_up(bytes, VECTOR_BYTES)));
    /* Frames and layers are swept whole, and one fault for each 4 KiB of them costs more than the sweep. */
    void *memory = sr_required(aligned_alloc(HUGE_PAGE, round_up(bytes, HUGE_PAGE)));
    madvise(memory, round_up(bytes, HUGE_PAGE), MADV_HUGEPAGE);
    return memory;
}

void *sr_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    const size_t wanted = needed + needed / 2 + 8;
    items = sr_required(reallocarray(items, wanted, size));
    *capacity = wanted;
    return items;
}

typedef struct {
    void *object;
    void (*release)(void *object);
} owned_object;

struct sr_arena {
    SR_ARRAY(owned_object) owned;
    char *next;
    size_t room;
};

sr_arena *sr_arena_new(void)
{
    return sr_alloc(1, sizeof(sr_arena));
}

void sr_arena_free(sr_arena **arena)
{
    if (!*arena)
        return;
    for (size_t i = (*arena)->owned.count; i-- > 0;)
        (*arena)->owned.items[i].release((*arena)->owned.items[i].object);
    free((*arena)->owned.items);
    free(*arena);
    *arena = NULL;
}

void sr_arena_adopt(sr_arena *arena, void *object, void (*release)(void *object))
{
    SR_PUSH(arena->owned, (owned_object){object, release});
}

void *sr_arena_alloc(sr_arena *arena, size_t count, size_t size)
{
    if (size && count > MOST_PAGED_BYTES / size) {
        void *large = sr_alloc(count, size);
        sr_arena_adopt(arena, large, free);
        return large;
    }
    const size_t bytes = round_up(count * size, _Alignof(max_align_t));
    if (bytes > arena->room) {
        arena->next = sr_alloc(1, PAGE_BYTES);
        arena->room = PAGE_BYTES;
        sr_arena_adopt(arena, arena->next, free);
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memory;
}

void *sr_arena_copy(sr_arena *arena, const void *data, size_t bytes)
{
    void *copy = sr_arena_alloc(arena, bytes + 1, 1);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

char *sr_arena_text(sr_arena *arena, const char *text)
{
    return text ? sr_arena_copy(arena, text, strlen(text)) : NULL;
}

char *sr_arena_printf(sr_arena *arena, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        sr_out_of_memory();
    char *copy = sr_arena_copy(arena, text, (size_t)length);
    free(text);
    return copy;
}
