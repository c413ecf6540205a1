/* Finds the parts of a value that are worth keeping as memos. */
#pragma once

#include "value/graph.h"

typedef struct {
    int count;
    uint32_t node[SR_MAX_MEMOS];
    uint64_t identity[SR_MAX_MEMOS];
} sr_lasting;

/* If the term is `watched` for faults, its last operations have to run each time, and are never among them. */
sr_lasting sr_lasting_parts(const sr_graph *graph, sr_term term, bool watched);
