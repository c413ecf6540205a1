/* The names and functions that read the music. They go by the clip's time, whatever t is. */
#pragma once

#include "value/graph.h"

/* As sr_function's `build`. A name takes no arguments, and the rest start with a band's edges. */
sr_term sr_audio(sr_graph *graph, const sr_term *arguments);

sr_term sr_beat_count(sr_graph *graph);
sr_term sr_beat_in_bar(sr_graph *graph);
sr_term sr_beat_strength(sr_graph *graph);
sr_term sr_since_beat(sr_graph *graph);
sr_term sr_since_onset(sr_graph *graph, const sr_term *arguments);
sr_term sr_onset_strength(sr_graph *graph, const sr_term *arguments);

/* SR_OP_MUSIC, whose operands are the clip's time and the edges of a band. A stride of 0 is for a constant. */
void sr_music_read_lanes(sr_immediate immediate, const float *const operands[3], const size_t strides[3], int lanes,
                         float *result);
