/* When the lights and objects of each instance are there. */
#pragma once

#include "load/compiled.h"

/* Visits each such interval of scene time, until the visitor returns false. */
typedef bool sr_interval_visitor(void *context, const sr_effect_instance *instance, double begin, double end);
void sr_each_interval(const sr_scene *scene, sr_interval_visitor *visit, void *context);
