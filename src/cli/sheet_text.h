/* Prints a cue sheet. */
#pragma once

#include "scene/node.h"

/* The CSV of what sr_scene_sheet made, without the columns that no row uses. The arena owns it. */
sr_bytes sr_sheet_text(sr_arena *arena, const sr_node *sheet);
