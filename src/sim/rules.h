/* An emitter's `rules`: each particle's own variables, and the differential equations that change them. */
#pragma once

#include "scene/keys.h"

typedef struct {
    int slot;             /* among the particle's variables */
    bool late;            /* its start needs the life or the launch, so those cannot read it */
    sr_value start, rate; /* either may be left out */
} sr_rule;

typedef struct {
    sr_scoped start, per_second;
    int64_t substeps;

    /* Worked out by sr_rules_declare and sr_rules_prepare. */
    sr_scope scope; /* the emitter's, with the variables in it */
    sr_rule *each;  /* one for each of scope.variables */
    int slots;
    sr_value position, velocity;
    sr_inputs reads, late;
    bool changes; /* there is an equation to integrate */
    bool moves;   /* motion is part of that system of equations */
    bool flows;   /* the rule for position is all that moves a particle, and its result is the velocity */
} sr_rules;

extern const sr_key sr_rules_keys[];

/* Names the variables of the emitter that `emitter` describes, and compiles their starting values. */
bool sr_rules_declare(sr_rules *rules, sr_scoped emitter, sr_error *error);

/* Once the emitter is bound. `pushed` is whether a launch or a force acts on it. */
bool sr_rules_prepare(sr_rules *rules, bool pushed, sr_inputs force_reads, sr_error *error);

/* The slot of the variable with that name and width, or -1. */
int sr_rules_find(const sr_rules *rules, const sr_variable *wanted);
