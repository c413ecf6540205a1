#include "sim/batch.h"

#include "base/memory.h"

#include <string.h>

sr_batch *sr_batch_new(const sr_layout *layout)
{
    sr_batch *batch = sr_alloc_aligned(sizeof *batch + (size_t)layout->slot_count * sizeof(sr_lanes));
    *batch = (sr_batch){.layout = layout};
    return batch;
}

void sr_batch_prefetch(const sr_batch *batch, int first)
{
    enum { FLOATS_A_LINE = 16 };
    const sr_layout *layout = batch->layout;
    /* Of a trail's many columns, few are read. */
    const int past = layout->slot[SR_TRAIL_START] < 0 ? layout->slot_count : layout->slot[SR_TRAIL_START];
    for (int slot = layout->slot[first], count = batch->count; slot < past; slot++)
        for (int i = 0; i < count; i += FLOATS_A_LINE)
            (void)*(const volatile float *)&batch->slots[slot][i];
}

void sr_batch_view(const sr_batch *batch, uint32_t seed, float period, const sr_clip_clock *clip, sr_block *block)
{
    block->lanes = sr_lanes_for(batch->count);
    block->seed = seed;
    block->period = period;
    block->clip = clip;
    block->live = NULL;
    block->memos = &batch->layout->memos;
    block->memo_columns = batch->slots + sr_max_int(batch->layout->slot[SR_MEMO], 0);
    for (int input = 0; input < SR_INPUT_COUNT; input++)
        block->input[input] = batch->slots[sr_max_int(batch->layout->slot[input], 0)];
}

SR_PUBLIC_KERNEL(sr_batch_ages,
                 (const sr_batch *batch, int32_t tick, float fraction, float tick_rate, float *restrict ages),
                 (batch, tick, fraction, tick_rate, ages))
{
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(batch);
    const float *birth_fraction = sr_batch_read(batch, SR_BIRTH_FRACTION);
    const int lanes = sr_lanes_for(batch->count);
    /* Dividing makes 6 ticks exactly the float 0.1, as a scene would write it. */
    for (int i = 0; i < lanes; i++)
        ages[i] = sr_ticks_old(tick, fraction, birth_tick[i], birth_fraction[i]) / tick_rate;
}

SR_KERNEL(count_living, (const sr_batch *batch, const float *ages, int *living), (batch, ages, living))
{
    const float *end = sr_batch_read(batch, SR_END);
    int found = 0;
    for (int i = 0, count = batch->count, lanes = sr_lanes_for(count); i < lanes; i++)
        found += (ages[i] < end[i]) & (i < count);
    *living = found;
}

void sr_batch_compact(sr_batch *batch, int32_t tick, float tick_rate)
{
    sr_lanes ages = {0};
    sr_batch_ages(batch, tick, 0, tick_rate, ages);
    const float *end = sr_batch_read(batch, SR_END);
    int living = 0;
    count_living(batch, ages, &living);
    if (living * 4 > batch->count * 3)
        return;

    int kept[SR_BLOCK + 1] = {0};
    for (int i = 0, n = 0; i < batch->count; i++) {
        kept[n] = i;
        n += ages[i] < end[i];
    }
    for (int slot = 0; slot < batch->layout->slot_count; slot++) {
        sr_lane_uint *words = (sr_lane_uint *)batch->slots[slot];
        for (int i = 0; i < living; i++)
            words[i] = words[kept[i]];
    }
    batch->count = living;
}

bool sr_batch_merge(sr_batch *earlier, const sr_batch *later)
{
    const int total = earlier->count + later->count;
    if (total > SR_BLOCK)
        return false;
    for (int slot = 0; slot < earlier->layout->slot_count; slot++) {
        memcpy(earlier->slots[slot] + earlier->count, later->slots[slot], (size_t)later->count * sizeof(float));
        memset(earlier->slots[slot] + total, 0, (size_t)(sr_lanes_for(total) - total) * sizeof(float));
    }
    earlier->count = total;
    return true;
}
