#include "draw/composite/fold.h"

#include "draw/image/resample.h"

/* Outside linear light, the picture is clamped under each pass that covers. */
static bool may_fold(const sr_stack *stack, size_t index)
{
    const sr_pass *pass = &stack->plan->passes.items[index];
    return pass->kind == SR_PASS_LAYER && pass->level > 0 && !stack->images.items[index].near.pixels &&
           (!pass->covers || stack->plan->shot.scene->linear);
}

/* The last pass before `index` that has not been emptied, or `index` if there is none. */
static size_t pass_before(const sr_stack *stack, size_t index)
{
    for (size_t before = index; before-- > 0;)
        if (stack->plan->passes.items[before].kind != SR_PASS_LAYER ||
            !sr_rect_empty(stack->images.items[before].layer.rect))
            return before;
    return index;
}

void sr_stack_fold(sr_stack *stack, size_t index, sr_layer_pool *layers)
{
    const size_t before = pass_before(stack, index);
    const sr_pass *passes = stack->plan->passes.items;
    const bool covers = passes[index].covers;
    if (before == index || !may_fold(stack, before) || !may_fold(stack, index) || passes[before].covers != covers ||
        passes[before].is_light != passes[index].is_light)
        return;
    const size_t fine = passes[before].level <= passes[index].level ? before : index, coarse = before + index - fine;
    const int level = passes[fine].level, enlargement = passes[coarse].level - level;
    sr_pass_image *images = stack->images.items;
    const sr_rect own = images[fine].layer.rect,
                  reach = sr_rect_meet(sr_layer_reach(images[coarse].layer.rect, enlargement),
                                       sr_level_rect(stack->plan->shot.grid, level)),
                  joined = sr_rect_join(reach, own);
    if (sr_rect_area(joined) > 0.7f * sr_rect_area(reach) + sr_rect_area(own))
        return;
    if (memcmp(&joined, &own, sizeof own) == 0 && (fine == before || !covers)) {
        sr_layer_composite(&images[fine].layer, &images[coarse].layer, enlargement, covers);
    } else {
        const sr_layer both = sr_layer_pool_take(layers, joined);
        sr_layer_fill(&both, (sr_rgba){0});
        sr_layer_composite(&both, &images[before].layer, passes[before].level - level, false);
        sr_layer_composite(&both, &images[index].layer, passes[index].level - level, covers);
        images[fine].layer = both;
    }
    images[coarse] = (sr_pass_image){0};
}
