#include "scene/when_words.h"

const sr_when_words sr_whens[] = {
    [SR_AT_LOAD] = {"at load", "params only"},
    [SR_ONCE] = {"once", "params, and random numbers drawn once"},
    [SR_OVER_TIME] = {"over time", "params, t, and random numbers drawn once"},
    [SR_AT_BIRTH] = {"at birth", "params, t, random numbers, id, index and count"},
    [SR_AFTER_PLACED] = {"once placed", "what is known at birth, and position, origin and emitter"},
    [SR_EACH_TICK] = {"each tick", "everything"},
    [SR_WHEN_DRAWN] = {"when drawn", "everything"},
};
