/* Finds the costly parts of a value that are invariant over a particle's life, to be hoisted into memos. */
#pragma once

#include "value/graph.h"

typedef struct {
    int count;
    uint32_t node[SR_MAX_MEMOS];
    uint64_t identity[SR_MAX_MEMOS];
} sr_invariants;

/* If the term is `checked` for faults, its last operations have to run each time, and are never among them. */
sr_invariants sr_find_invariants(const sr_graph *graph, sr_term term, bool checked);
