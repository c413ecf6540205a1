#pragma once

#include "scene/keys.h"

/* What a value may read at each sr_when. */
typedef struct {
    const char *name, *reads;
} sr_when_words;
extern const sr_when_words sr_whens[SR_WHEN_DRAWN + 1];
