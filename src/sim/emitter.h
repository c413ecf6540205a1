/* An emitter as its scene describes it. Immutable once prepared, and shared by every cue of its effect, and by
 * other effects that have its like. */
#pragma once

#include "sim/clip.h"
#include "sim/columns.h"
#include "sim/rules.h"
#include "sim/target/target.h"

enum { SR_MAX_PARTICLES = 30 * 1000 * 1000 };

typedef struct {
    sr_value count, at;
    double every;
    int64_t repeat; /* 0 for no end */
    int on;         /* an sr_moment_kind */
    sr_value band;
    const struct sr_music_moments *moments; /* worked out from those two; NULL if it does not follow the music */
} sr_burst;

/* What its particles give to a gas. */
typedef struct {
    const char *name;
    sr_value fuel, heat, smoke, push;
    const struct sr_gas *gas; /* from sr_gases_link; NULL if they feed none */
} sr_feed;

enum { SR_WORLD_SPACE, SR_LOCAL_SPACE };

typedef struct {
    sr_value rate, rate_per_distance, start, stop;
    sr_items bursts;
    int64_t max_alive, min_alive; /* 0 for none */

    sr_value position, rotation;
    int space;
    sr_chosen shape;
    sr_items targets;
    bool even, flat;
    sr_value life, direction, heading, spread, speed, outward, velocity, inherit_velocity;
    sr_items forces, colliders, events;
    sr_rules rules;
    sr_clipping clip;
    sr_feed feed;
    sr_value size, angle, spin, color, alpha, offset;
    struct {
        float seconds;       /* not a key: how far back whoever shows its particles wants their way remembered */
        int stride, records; /* worked out: the ticks between records, and how many are kept; 0 for none */
    } trail;

    /* Worked out by sr_emitter_prepare. */
    const char *name;
    sr_where where;
    size_t index; /* in its effect */
    sr_layout layout;
    sr_inputs tick_reads;
    const sr_chosen *flocks[SR_MAX_FLOCKS], *separate; /* among its forces; the last may be NULL */
    int flock_count;
    bool interacts; /* its particles see others, or are seen */
    bool drags;
    bool aimed;         /* it says which way its particles leave */
    bool inherits_look; /* it reads its parents' colour or size */
    bool audible;       /* it, or something that it leads to, makes a sound */
    bool spawned;       /* by an event, which may be `become` */
    bool carried;       /* by a gas */
    bool stepped;       /* as playback.h has it */
    double family_life; /* seconds from a birth until all that it leads to is gone, at most */
    double lookback;    /* how far back a seek must look: as far, or all the way if births depend on earlier ones */
} sr_emitter;

/* Bounds that hold for any seed. */
double sr_emitter_last_birth(const sr_emitter *emitter);
/* The same, but also knowing of a rate that falls to nothing and stays there. */
double sr_emitter_births_end(const sr_emitter *emitter);
double sr_emitter_most_alive(const sr_emitter *emitter);

static inline bool sr_emitter_has_rate(const sr_emitter *emitter)
{
    return emitter->rate.high[0] > 0 || emitter->rate_per_distance.high[0] > 0;
}

/* The first tick whose births can leave anything behind at `goal`. */
static inline int32_t sr_emitter_first_needed(const sr_emitter *emitter, int32_t goal, float tick_rate)
{
    return (int32_t)fmax(goal - ceil(emitter->lookback * tick_rate) - 2, 0);
}
