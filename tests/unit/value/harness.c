#include "harness.h"

#include "base/hash.h"
#include "base/maths.h"
#include "scene/yaml.h"

#include <string.h>

value_bench bench;

void bench_open(void)
{
    bench.scope.arena = sr_arena_new();
    bench.key = (sr_key){.name = "size", .type = SR_NUMBER, .when = SR_WHEN_DRAWN};
    bench.path = "size";
    bench.block = (sr_block){.lanes = SR_BLOCK, .seed = 7};
    for (int input = 0; input < SR_INPUT_COUNT; input++)
        bench.block.input[input] = bench.input[input];
    for (uint32_t lane = 0; lane < SR_BLOCK; lane++) {
        bench.input[SR_IN_T][lane] = bench.input[SR_IN_AGE][lane] = (float)lane / 128;
        bench.input[SR_IN_LIFE][lane] = 1;
        bench.input[SR_IN_KEY][lane] = sr_from_bits(sr_hash(1, lane));
    }
}

void bench_close(void)
{
    sr_arena_free(&bench.scope.arena);
}

sr_scoped bench_text(const char *text)
{
    bench.error = (sr_error){0};
    const sr_node *node = sr_yaml_value(bench.scope.arena, text, (sr_where){"scene", 1, 1}, &bench.error);
    cr_assert(node, "%s", bench.error.message);
    return (sr_scoped){node, &bench.scope};
}

void bench_params(const char *map)
{
    const sr_node *node = bench_text(map).node;
    sr_param *params = sr_arena_alloc(bench.scope.arena, node->count, sizeof *params);
    for (size_t i = 0; i < node->count; i++)
        params[i] = (sr_param){node->items[i]->key, {node->items[i], &bench.scope}};
    bench.scope.params = params;
    bench.scope.param_count = node->count;
}

bool bench_try(const char *text, sr_value *value)
{
    if (!sr_compile(&bench.key, bench_text(text), bench.path, value, &bench.error))
        return false;
    sr_eval(value, &bench.block, bench.out);
    for (int part = 0; part < value->width; part++)
        for (int lane = 0; lane < bench.block.lanes; lane++) {
            const float x = bench.out[part][lane], low = value->low[part], high = value->high[part];
            if (!(x >= low && x <= high))
                cr_assert_fail("%.400s gives %.9g, outside %.9g..%.9g", text, x, low, high);
        }
    return true;
}

sr_value bench_run(const char *text)
{
    sr_value value;
    cr_assert(bench_try(text, &value), "%.400s: %s", text, bench.error.message);
    return value;
}

float bench_number(const char *text)
{
    bench_run(text);
    return bench.out[0][0];
}

void bench_refuses(const char *text, const char *message)
{
    sr_value value;
    cr_expect_not(bench_try(text, &value), "%.400s was accepted", text);
    cr_expect(strstr(bench.error.message, message), "%.400s: %s", text, bench.error.message);
}
