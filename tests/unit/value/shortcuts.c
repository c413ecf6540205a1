/* The evaluator's shortcuts give the very bits of the long way. */
#include "harness.h"

#include "base/number.h"
#include "value/expression.h"
#include "value/memo.h"

#include <stdlib.h>

BENCH_SUITE(shortcuts);

static const char lasting_noise[] = "age + noise(rand(\"a\") * 9) * t";

Test(shortcuts, a_memo_stands_in_for_the_part_that_lasts)
{
    const sr_value value = bench_run(lasting_noise);
    sr_memos memos = {0};
    sr_memos_add(&memos, &value);
    cr_assert_eq(memos.count, 1);
    float columns[1][SR_BLOCK], out[3][SR_BLOCK];
    sr_memos_compute(&memos, &bench.block, columns);
    sr_block block = bench.block;
    block.memos = &memos;
    block.memo_columns = (const float(*)[SR_BLOCK])columns;
    /* With other keys, only the memo can give the first answer again. */
    block.input[SR_IN_KEY] = bench.input[SR_IN_ID];
    sr_eval(&value, &block, out);
    cr_assert_arr_eq(out[0], bench.out[0], sizeof out[0]);
}

Test(shortcuts, values_share_a_memo_only_for_the_same_formula)
{
    const struct {
        const char *text;
        int count;
    } steps[] = {{lasting_noise, 1},
                 {"max(t, noise(rand(\"a\") * 9))", 1},
                 {"max(t, noise(rand(\"a\") * 8))", 2},
                 {"max(t, noise(rand(\"b\") * 9))", 3},
                 {"noise(position.x) + noise(age) + rand()", 3}};
    sr_memos memos = {0};
    for (size_t i = 0; i < SR_COUNT(steps); i++) {
        const sr_value value = bench_run(steps[i].text);
        sr_memos_add(&memos, &value);
        cr_expect_eq(memos.count, steps[i].count, "%s", steps[i].text);
    }
}

Test(shortcuts, lanes_that_share_a_time_get_what_each_would_alone)
{
    for (int i = 0; i < SR_BLOCK; i++)
        bench.input[SR_IN_T][i] = i == 70 ? 0.25f : i < 200 ? 1.5f : (float)i / 100;
    const sr_value value = bench_run("smoothstep(0, 3, t) * sin(t * 5) + noise(t * 7) * cos(t) + t ^ 3");
    for (int i = 0; i < SR_BLOCK; i++) {
        const float alone = sr_eval_at(&value, (sr_instant){bench.input[SR_IN_T][i], bench.block.seed}).x;
        cr_assert_eq(bench.out[0][i], alone, "lane %d", i);
    }
}

Test(shortcuts, decimals_read_as_strtod_reads_them)
{
    static const char *const texts[] = {"0.1",
                                        ".3",
                                        "7.",
                                        "123456.78901234",
                                        "0.0000000000001",
                                        "999999999999999",
                                        "9007199254740993",
                                        "0.30000000000000004",
                                        "1.5e3",
                                        "2E-2"};
    for (size_t i = 0; i < SR_COUNT(texts); i++) {
        double number = 0;
        cr_assert(sr_plain_number(texts[i], &number));
        cr_expect_eq(number, strtod(texts[i], NULL), "%s", texts[i]);
    }
}
