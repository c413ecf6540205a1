#include "load/cues/cue.h"

#include "scene/compile.h"

void sr_exact_resolve(sr_exact *exact, sr_scoped map, const char *key)
{
    const sr_scoped from = {sr_node_get(map.node, key), map.scope};
    /* This fails for what is constant only once folded, such as 0 * t. */
    sr_error ignored = {0};
    if (exact->value.program || !from.node || !sr_compile_real(&(sr_key){key}, from, &exact->constant, &ignored))
        exact->constant = exact->value.low[0];
}

double sr_exact_eval(const sr_exact *exact, sr_instant instant)
{
    return exact->value.program ? sr_eval_at(&exact->value, instant).x : exact->constant;
}
