/* What a picture of a frame holds. Renderers call all but the first arbitrary output variables, and users `--pass`. */
#pragma once

#include <stdbool.h>

typedef enum {
    SR_BEAUTY,
    SR_AOV_EMISSION,
    SR_AOV_DEPTH,
    SR_AOV_MOTION,
    SR_AOV_NORMAL,
    SR_AOV_POSITIVE, /* of the six-way light maps: lit from the right, the top and the back */
    SR_AOV_NEGATIVE, /* from the left, the bottom and the front */
    SR_AOV_COUNT
} sr_aov;

/* Its channels are numbers about what is seen, and not its colour. */
static inline bool sr_aov_is_data(sr_aov aov)
{
    return aov > SR_AOV_EMISSION;
}

static inline bool sr_aov_is_six_way(sr_aov aov)
{
    return aov >= SR_AOV_POSITIVE;
}
