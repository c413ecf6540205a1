/* What a surface does to the particles that reach it. */
#pragma once

#include "sim/world/sweep.h"

/* A packet of particles partway through a step. Each follows a parabola, but is only ever moved along straight lines
 * that have been swept, so no error in the physics can put one through a surface. */
typedef struct {
    _Alignas(64) sr_packet position[3], velocity[3],
        acceleration[3], seconds; /* the parabola, and the time left on it */
    sr_packet end[3], end_velocity[3];
    sr_packet gentle;      /* the speed that its forces give it in two ticks */
    sr_packet support[3];  /* the normal of what it last rested on, in this step or the one before; or zero */
    sr_packet grip;        /* the friction there */
    sr_packet_int resting; /* it has rested in this step, and has not bounced since */
    sr_packet_int creases; /* how often it has been caught between two surfaces in this step */
} sr_trajectory;

/* The surface that each has reached, as a plane through `point` at the end of the step. */
typedef struct {
    _Alignas(64) sr_packet_int hit;
    sr_packet point[3], normal[3], velocity[3], skin;
    sr_packet bounce, friction, scatter;
    sr_packet random[2];

    /* What came of it. */
    sr_packet speed, incoming[3];
    sr_packet_int impact;  /* as opposed to resting, sliding or settling */
    sr_packet_int arrives; /* it was not already lying on this surface */
} sr_contact;

/* What holds for a whole emitter. */
typedef struct {
    float tick_seconds;
    bool scatters, drags;
} sr_rebound_options;

/* Takes those that hit to the surface, and gives them a new parabola and end. The others are left as they are. */
void sr_rebound(sr_trajectory *path, sr_contact *contact, sr_rebound_options options);
