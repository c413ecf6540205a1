#include "load/cues/shells.h"

#include "load/compiled.h"
#include "load/document.h"

#include <stdlib.h>

static int by_time(const void *first, const void *second)
{
    const sr_shell *a = first, *b = second;
    return a->lifts != b->lifts ? SR_COMPARE(a->lifts, b->lifts) : strcmp(a->name, b->name);
}

const sr_shell *sr_scene_shells(const sr_scene *scene, sr_arena *arena, size_t *count)
{
    SR_ARRAY(sr_shell) shells = {0};
    const sr_clock *clock = scene->clock;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const sr_effect_instance *instance = &scene->instances.items[i];
        const sr_document *document = sr_document_of(instance);
        const sr_cue *cue = instance->cue;
        if (document->breaks_at < 0 || (cue && cue->later_part))
            continue;
        const char *name = cue ? sr_arena_copy(arena, instance->name, strlen(instance->name) - 1) : scene->facts.name;
        const char *phrase = cue && cue->phrase ? cue->shell.node->text : NULL;
        const double lifts = sr_clock_when(clock, sr_instance_when(instance, 0));
        const double breaks = sr_clock_when(clock, sr_instance_when(instance, document->breaks_at));
        const sr_vec at = instance->position;
        if (isfinite(lifts + breaks)) /* a frozen clock never gets there */
            SR_PUSH(shells, (sr_shell){name, phrase, lifts, breaks, {at.x, at.y, at.z}});
    }
    if (shells.count)
        qsort(shells.items, shells.count, sizeof *shells.items, by_time);
    sr_arena_adopt(arena, shells.items, free);
    *count = shells.count;
    return shells.items;
}
