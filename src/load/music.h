/* The music that a scene hears: its `music`, or else its footage's sound, or else a stand-in. A cued scene hears the
 * top one's. */
#pragma once

#include "asset/music/source.h"
#include "load/loader.h"

/* Gives the scene its `music_source`, before the top document is bound. While loading, the analysis is
 * sr_music_source_analysis(loader->scene->music_source, error); every scope has the source too. */
void sr_music_attach(sr_loader *loader, const sr_node *root, bool builtin);

/* For a scene that is loaded, whether or not it hears its music. If loading did not analyse that, this does, into
 * `arena`. The scene is not changed. */
const sr_music_analysis *sr_scene_analyse_music(const sr_scene *scene, sr_arena *arena, sr_error *error);
