/* Contacts between balls, by position-based dynamics in small steps (Macklin and others, 2014 and 2019). Each substep
 * is one Jacobi sweep, so a ball reads only what the sweep before left, and threads change nothing. */
#pragma once

#include "base/memory.h"
#include "sim/neighbour/grid.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { SR_GRAIN_PLANES = 3 };

/* A surface that a grain's middle stays in front of. */
typedef struct {
    sr_vec point, normal, velocity; /* the point is where it is at the end of the tick */
    float friction;
    bool ahead; /* the grain is not at it yet, but its free path would hit it */
} sr_grain_plane;

/* A particle, over one tick. */
typedef struct {
    sr_vec position, velocity;
    sr_vec acceleration, up; /* of its forces, and the unit vector against that */
    float radius, friction;
    uint32_t key;
    bool flat;     /* it keeps to the xy plane */
    bool asleep;   /* it is not moved, and others meet it as they would a wall */
    bool restless; /* it has moved of late */
    bool grounded; /* a chain of contacts leads down from it to an object or a sleeper */
    int plane_count;
    sr_grain_plane planes[SR_GRAIN_PLANES];

    /* What came of the tick. */
    bool touched;          /* another grain, or lay on a plane */
    bool landed;           /* hard, on a plane that was ahead */
    bool bedded;           /* at its end it lies on planes and sleepers alone, and is not squeezed */
    bool in_contact;       /* at its end, with anything */
    atomic_bool disturbed; /* a sleeper that was struck or squeezed */
} sr_grain;

typedef struct sr_contact_solver sr_contact_solver;
sr_contact_solver *sr_contact_solver_new(void);
void sr_contact_solver_free(sr_contact_solver **solver);

/* Moves the grains that are awake through a tick. Those with no radius take no part. */
void sr_contacts_solve(sr_contact_solver *solver, sr_grain *grains, size_t count, float seconds, int substeps,
                       sr_pool *pool);

/* After a solve: marks as disturbed every sleeper that lies, however indirectly, on a disturbed grain. */
void sr_contacts_spread_disturbance(sr_contact_solver *solver, sr_grain *grains, size_t count);
