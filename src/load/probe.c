#include "load/probe.h"

#include <string.h>

sr_vec sr_probe_value(const sr_value *value, sr_probe probe)
{
    float result[3] = {0};
    if (!value->program) {
        memcpy(result, value->low, (size_t)value->width * sizeof(float));
        return sr_vec_of(result);
    }
    static const float zeros[SR_LANE_STEP];
    const float t[SR_LANE_STEP] = {(float)probe.seconds}, index[SR_LANE_STEP] = {probe.index},
                count[SR_LANE_STEP] = {probe.count}, live[SR_LANE_STEP] = {1};
    float key[SR_LANE_STEP] = {0}, lanes[3][SR_BLOCK];
    memcpy(key, &probe.key, sizeof probe.key);
    sr_block block = {
        SR_LANE_STEP,
        probe.seed,
        {[SR_IN_T] = t, [SR_IN_ID] = index, [SR_IN_INDEX] = index, [SR_IN_COUNT] = count, [SR_IN_KEY] = key},
        live,
        .period = probe.period};
    for (int input = 0; input < SR_INPUT_COUNT; input++)
        if (!block.input[input])
            block.input[input] = zeros;
    sr_eval(value, &block, lanes);
    for (int part = 0; part < value->width; part++)
        result[part] = lanes[part][0];
    return sr_vec_of(result);
}
