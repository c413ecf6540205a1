/* `{csv: FILE}` among a scene's cues. */
#pragma once

#include "load/loader.h"

/* Puts the cues of each sheet in the place of the item that names it. */
bool sr_sheets_inline(sr_loader *loader, sr_items *list, sr_error *error);
