/* What a surface does to the particles that reach it. */
#pragma once

#include "sim/world/sweep.h"

/* A group of particles partway through a step. Each follows a parabola, but is only ever moved along straight lines
 * that have been swept, so no error in the physics can put one through a surface. */
typedef struct {
    _Alignas(64) sr_row position[3], velocity[3], acceleration[3], seconds; /* the parabola, and the time left on it */
    sr_row end[3], end_velocity[3];
    sr_row gentle;     /* the speed that its forces give it in two ticks */
    sr_row support[3]; /* the normal of what it last rested on, in this step or the one before; or zero */
    sr_row grip;       /* the friction there */
    sr_flags leaning;  /* it has rested in this step, and has not bounced since */
    sr_flags creases;  /* how often it has been caught between two surfaces in this step */
} sr_flight;

/* The surface that each has reached, as a plane through `point` at the end of the step. */
typedef struct {
    _Alignas(64) sr_flags hit;
    sr_row point[3], normal[3], velocity[3], skin;
    sr_row bounce, friction, scatter;
    sr_row random[2];

    /* What came of it. */
    sr_row speed, incoming[3];
    sr_flags impact;  /* as opposed to resting, sliding or settling */
    sr_flags arrives; /* it was not already lying on this surface */
} sr_contact;

/* What holds for a whole emitter. */
typedef struct {
    float tick_seconds;
    bool scatters, drags;
} sr_medium;

/* Takes those that hit to the surface, and gives them a new parabola and end. The others are left as they are. */
void sr_rebound(sr_flight *flight, sr_contact *contact, sr_medium medium);
