#include "embed/arrays.h"

#include <stdlib.h>
#include <string.h>

typedef enum { AGE, LIFE, POSITION, VELOCITY, SIZE, ANGLE, COLOR, VARIABLES, COLUMNS } array_column;

struct sr_arrays {
    sr_arena *names;
    const char *last_name; /* the inspector's own copy, which tells most particles' emitter at a glance */
    size_t variable_count;
    SR_ARRAY(sr_particles) groups;
    SR_ARRAY(uint32_t) ids;
    SR_ARRAY(float) columns[COLUMNS];
};

sr_arrays *sr_arrays_new(void)
{
    return sr_alloc(1, sizeof(sr_arrays));
}

void sr_arrays_free(sr_arrays **arrays)
{
    sr_arrays *self = *arrays;
    if (!self)
        return;
    sr_arena_free(&self->names);
    free(self->groups.items);
    free(self->ids.items);
    for (array_column each = 0; each < COLUMNS; each++)
        free(self->columns[each].items);
    free(self);
    *arrays = NULL;
}

static inline size_t width_of(const sr_arrays *self, array_column which)
{
    return which == VARIABLES                       ? self->variable_count
           : which == COLOR                         ? 4
           : which == POSITION || which == VELOCITY ? 3
                                                    : 1;
}

static inline void append(sr_arrays *self, array_column which, const float *numbers)
{
    const size_t width = width_of(self, which), used = self->ids.count * width;
    if (used + width > self->columns[which].capacity)
        SR_RESERVE(self->columns[which], used + width);
    if (width)
        memcpy(self->columns[which].items + used, numbers, width * sizeof *numbers);
}

static void add_particle(void *context, const sr_particle *particle)
{
    sr_arrays *self = context;
    if (particle->emitter != self->last_name && (!self->last_name || strcmp(particle->emitter, self->last_name) != 0))
        SR_PUSH(self->groups, (sr_particles){sr_arena_printf(self->names, "%s", particle->emitter)});
    self->last_name = particle->emitter;
    self->groups.items[self->groups.count - 1].count++;
    append(self, AGE, &particle->age);
    append(self, LIFE, &particle->life);
    append(self, POSITION, particle->position);
    append(self, VELOCITY, particle->velocity);
    append(self, SIZE, &particle->size);
    append(self, ANGLE, &particle->angle);
    append(self, COLOR, particle->color);
    append(self, VARIABLES, particle->variables);
    SR_PUSH(self->ids, particle->id);
}

static const float *column_from(const sr_arrays *self, array_column which, size_t first)
{
    return width_of(self, which) ? self->columns[which].items + first * width_of(self, which) : NULL;
}

const sr_particles *sr_arrays_fill(sr_arrays *arrays, const sr_inspector *inspector, size_t variable_count,
                                   size_t *group_count)
{
    sr_arena_free(&arrays->names);
    arrays->names = sr_arena_new();
    arrays->last_name = NULL;
    arrays->variable_count = variable_count;
    arrays->groups.count = arrays->ids.count = 0;
    sr_inspector_list(inspector, add_particle, arrays, NULL);
    /* Only now have the columns stopped moving. */
    for (size_t i = 0, first = 0; i < arrays->groups.count; i++) {
        sr_particles *group = &arrays->groups.items[i];
        group->id = arrays->ids.items + first;
        group->age = column_from(arrays, AGE, first);
        group->life = column_from(arrays, LIFE, first);
        group->position = column_from(arrays, POSITION, first);
        group->velocity = column_from(arrays, VELOCITY, first);
        group->size = column_from(arrays, SIZE, first);
        group->angle = column_from(arrays, ANGLE, first);
        group->color = column_from(arrays, COLOR, first);
        group->variables = column_from(arrays, VARIABLES, first);
        first += group->count;
    }
    *group_count = arrays->groups.count;
    return arrays->groups.items;
}
