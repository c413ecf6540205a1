/* Makes the files that a tree names reachable from the place where it is about to be saved. */
#pragma once

#include "load/facts.h"
#include "media/output.h"

/* Rewrites the paths in `root`, a copy of the scene's tree, for a scene at `output`, whose folder must exist, and
 * appends the embedded images that must be saved beside it. With no output, paths start from the working folder and
 * images go inline. */
void sr_scene_files_move(sr_arena *arena, const sr_scene_facts *facts, sr_node *root, const char *output,
                         sr_new_files *files);
