/* What the page must know to change a cue sheet's cells. */
#pragma once

#include "base/json.h"
#include "import/cue_sheet.h"

/* A `Sheet`, as composer/src/api.ts describes it. */
json_t *sr_sheet_facts(sr_arena *arena, const sr_sheet *sheet, const sr_cue_sheet_layout *layout);
