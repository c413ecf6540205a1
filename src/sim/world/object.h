/* The solid things of a scene: what particles collide with, and what is drawn behind them. */
#pragma once

#include "scene/keys.h"

extern const sr_key sr_object_keys[];

typedef struct {
    const char *name;
} sr_object;

/* Finishes an object that was bound from `from`. */
bool sr_object_prepare(sr_object *object, sr_bound from, sr_error *error);
