/* Joins the lights and objects of every instance, and the scene's sky and fog, into what is drawn. */
#pragma once

#include "load/loader.h"

/* Once emitters are ranked and cues are expanded. If it is `bare`, the sky and the scenery are left out. */
bool sr_world_build(const sr_loader *loader, bool bare, sr_error *error);
