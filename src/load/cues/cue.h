/* One of a scene's `cues`. cue_list.c reads them, effect_cache.c loads what they name, and expand.c makes instances. */
#pragma once

#include "import/phrase.h"
#include "scene/keys.h"

/* A number that keeps double precision if it is constant: ten minutes in, a float can miss its frame. */
typedef struct {
    sr_value value;
    double constant; /* or else its lower bound */
} sr_exact;

/* Fills `constant`, once `value` is bound from this key of `map`. */
void sr_exact_resolve(sr_exact *exact, sr_scoped map, const char *key);
double sr_exact_eval(const sr_exact *exact, sr_instant instant);

typedef struct sr_document sr_document;

enum { SR_MAX_CUE_DEPTH = 16, SR_MAX_INSTANCES = 200 * 1000 };

enum { SR_CUE_ON_BEAT, SR_CUE_ON_BAR, SR_CUE_ON_ONSET, SR_CUE_ON_PULSE };

typedef struct sr_cue {
    sr_scoped effect, shell, texture, set;
    sr_scoped given_set; /* `set` before a phrase added to it */
    sr_scoped csv, on, band,
        chance; /* only for the key table: sheets.c and triggers.c replace them before a cue is read */
    const char *name;
    sr_exact at, time_scale; /* `at` also receives `burst_at` */
    sr_value position, rotation, scale;
    double every, duration; /* 0 if not given */
    int64_t repeat;         /* negative for no end */
    int64_t seed, layer;
    bool seeded, timed_by_burst;
    sr_where where;
    const sr_phrase *phrase; /* of `shell`; the cue becomes one for each of its parts */
    bool later_part;

    /* Worked out once the whole list is read. */
    const sr_document *document;
    double lead;       /* how long before `at` it starts, at a time_scale of 1 */
    uint32_t identity; /* its effect, time, position and rank among identical cues */
} sr_cue;

extern const sr_key sr_cue_keys[];
