/* Allocation. None returns NULL: base/out_of_memory.h says what happens instead. */
#pragma once

#include <stddef.h>

#define SR_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* For what another allocator returned. */
void *sr_required(void *memory) __attribute__((returns_nonnull));
/* Zeroed. Release with free. */
void *sr_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
/* Aligned for the widest vector, and not zeroed. Release with free. */
void *sr_alloc_aligned(size_t bytes) __attribute__((returns_nonnull));

/* A growing array. It starts as {0} and is released with free(array.items). */
#define SR_ARRAY(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }
void *sr_grow(void *items, size_t *capacity, size_t needed, size_t size) __attribute__((returns_nonnull));
static inline void *sr_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    return items && needed <= *capacity ? items : sr_grow(items, capacity, needed, size);
}
#define SR_RESERVE(array, needed) \
    ((array).items = sr_reserve((array).items, &(array).capacity, (needed), sizeof(__typeof__(*(array).items))))
/* The count rises last, in case making the item runs out of memory. */
#define SR_PUSH(array, ...) \
    (SR_RESERVE(array, (array).count + 1), (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

/* Memory that is released all at once: everything a loaded scene is made of. */
typedef struct sr_arena sr_arena;
sr_arena *sr_arena_new(void);
void sr_arena_free(sr_arena **arena);
/* Zeroed. */
void *sr_arena_alloc(sr_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
/* The copy has a NUL after it. */
void *sr_arena_copy(sr_arena *arena, const void *data, size_t bytes) __attribute__((returns_nonnull));
/* A copy of the text, or NULL for NULL. */
char *sr_arena_text(sr_arena *arena, const char *text);
char *sr_arena_printf(sr_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3), returns_nonnull));
/* Calls release(object) when the arena is freed, latest first. */
void sr_arena_adopt(sr_arena *arena, void *object, void (*release)(void *object));

/* For tdestroy, when an arena owns the tree's items. */
static inline void sr_leave_to_arena(void *item)
{
    (void)item;
}
