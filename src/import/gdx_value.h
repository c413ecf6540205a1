/* libGDX's ranges and timelines, in the value language. */
#pragma once

#include "import/gdx_file.h"
#include "scene/node.h"

/* One emitter being written. Values are handled as the text of expressions, and curves among them as locals. */
typedef struct {
    sr_arena *arena;
    const sr_gdx_emitter *from;
    const char *name;
    sr_node *emitter, *locals;
    sr_gdx_range delay, duration; /* seconds */
    const char *cycle;            /* counts a continuous emitter's cycles */
    const char *cycle_share;      /* how far it is through its duration */
    const char *life_share;       /* how far a particle is through its life; NULL for age / life */
} sr_gdx_writer;

/* What a value's timeline runs over, and so how often its ranges are drawn. */
typedef enum { SR_GDX_LIFE, SR_GDX_CYCLE } sr_gdx_span;

sr_node *sr_gdx_scalar(const sr_gdx_writer *self, const char *text);
sr_node *sr_gdx_add_text(const sr_gdx_writer *self, sr_node *parent, const char *key, const char *text);
sr_node *sr_gdx_map_in(const sr_gdx_writer *self, sr_node *parent, const char *key);

/* Six digits drop the noise of the editor's floats. Adding 0 turns -0 into 0. */
const char *sr_gdx_number(const sr_gdx_writer *self, double value);

bool sr_gdx_is_fixed(sr_gdx_range range);
bool sr_gdx_is_zero(sr_gdx_range range);
const char *sr_gdx_range_text(const sr_gdx_writer *self, sr_gdx_range range);

/* Names a value, so that expressions can hold it and share its draws. A plain number stands for itself. So does
 * what follows `life_share`, in brackets, since a local cannot read a particle's variables. */
const char *sr_gdx_local(const sr_gdx_writer *self, const char *role, sr_node *value);

const char *sr_gdx_sum(const sr_gdx_writer *self, const char *a, const char *b);
const char *sr_gdx_product(const sr_gdx_writer *self, const char *a, const char *b);

/* One draw for all of an emitter's particles, or with `cycle` for those of one cycle. */
const char *sr_gdx_shared_draw(const sr_gdx_writer *self, sr_gdx_range range, const char *role, const char *cycle);

bool sr_gdx_is_flat(const sr_gdx_value *value, size_t per_stop);
bool sr_gdx_is_steady(const sr_gdx_value *value);

/* A curve through `stops`, a list with an item for each of the value's times. */
sr_node *sr_gdx_curve(const sr_gdx_writer *self, const sr_gdx_value *value, sr_gdx_span over, const sr_node *stops);

/* low + (relative ? high : high - low) * level, in the plainest form that says it. */
sr_node *sr_gdx_value_of(const sr_gdx_writer *self, const sr_gdx_value *value, sr_gdx_span over, const char *role);

/* The same, for use once inside an expression. */
const char *sr_gdx_text_of(const sr_gdx_writer *self, const sr_gdx_value *value, sr_gdx_span over, const char *role);
