/* The question that every kind of object answers: where does each of these straight moves first touch you? */
#pragma once

#include "base/vector.h"
#include "value/block.h"

#include <stdbool.h>

/* Particles collide in small packets, so that the few which hit something cost the others nothing. */
enum { SR_PACKET_SIZE = SR_LANE_STEP };
typedef float sr_packet[SR_PACKET_SIZE];
typedef int32_t sr_packet_int[SR_PACKET_SIZE];

/* Left alone, compilers unroll a loop of 16 before they vectorise, and then fail to. */
#if defined(__clang__)
#define SR_KEEP_LOOP _Pragma("clang loop unroll(disable)")
#else
#define SR_KEEP_LOOP _Pragma("GCC unroll 1")
#endif
#define SR_EACH_LANE SR_INDEPENDENT SR_KEEP_LOOP for (int i = 0; i < SR_PACKET_SIZE; i++)

#define SR_MISS 2.0f

SR_INLINE int sr_cell_at(float place, float last)
{
    return (int)sr_select(place > 0, sr_min(place, last), 0);
}

/* All in the object's frame, which is turned and moved but not scaled. */
typedef struct {
    _Alignas(64) sr_packet from[3], to[3];
    sr_packet skin;  /* a gap that rounding cannot close; particles stay this far off a surface */
    sr_packet reach; /* the skin plus the particle's radius */
    sr_packet grace; /* one that starts no further than this behind a surface counts as in front: it was born on it */
    sr_packet_int near; /* the answers for other lanes are ignored */

    sr_packet share;       /* of the move, or SR_MISS */
    sr_packet normal[3];   /* unit, on the particle's side */
    sr_packet penetration; /* how much nearer than its reach the particle is there */

    sr_vec scale;
    float slack; /* in skins: a move along a surface may near it by this much, or rounding would stop it */
} sr_sweep;

/* Whether a move from one distance to another runs into a surface. */
SR_INLINE int sr_penetrates(const sr_sweep *sweep, int i, float before, float after)
{
    const float skin = sweep->skin[i];
    return after < sr_max(sr_min(sweep->reach[i], before) - sweep->slack * skin, sr_min(before, skin / 2));
}

/* The share of that move at which it comes within reach. */
SR_INLINE float sr_time_of_impact(float reach, float before, float after)
{
    return sr_clamp((before - reach) / sr_max(before - after, 1e-20f), 0, 1);
}

SR_INLINE void sr_sweep_set_hit(sr_sweep *sweep, int i, int hit, float share, sr_vec normal, float penetration)
{
    sweep->share[i] = sr_select(hit, share, SR_MISS);
    SR_SET_LANE(sweep->normal, i, normal);
    sweep->penetration[i] = penetration;
}

SR_INLINE bool sr_any(const int32_t *flags)
{
    int32_t any = 0;
    SR_EACH_LANE
    {
        any |= flags[i];
    }
    return any != 0;
}
