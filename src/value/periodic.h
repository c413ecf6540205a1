/* Makes what is random over time repeat with a loop. The period is known only when a value is evaluated; with none, the
 * results are the plain ones. */
#pragma once

#include "value/graph.h"

/* The same term, reading the time within the period. */
sr_term sr_periodic_time(sr_graph *graph, sr_term term);
/* Noise at x, y and z. */
sr_term sr_periodic_noise(sr_graph *graph, const sr_term place[3]);
