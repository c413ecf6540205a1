/* After Effects' keyframes as it puts them on the clipboard, which trackers write too. */
#pragma once

#include "asset/table.h"

typedef struct {
    const char *name; /* such as "Transform Position" */
    sr_sheet sheet;   /* a row of headings; then for each key its frame and its values */
} sr_pasted_property;

typedef struct {
    double fps, height; /* the height of the layer's source, or 0 */
    sr_pasted_property *properties;
    size_t count; /* at least 1 */
} sr_keyframe_text;

bool sr_is_keyframe_text(const sr_sheet *sheet);
const sr_keyframe_text *sr_keyframe_text_read(sr_arena *arena, const sr_sheet *sheet, sr_error *error);

/* A layer's or a camera's own property of just that name, in any letter case; or NULL. */
const sr_pasted_property *sr_pasted_own(const sr_keyframe_text *text, const char *name);
/* That, or else the first whose name holds the words. For NULL, the one that is most like a point. */
const sr_pasted_property *sr_pasted_find(sr_arena *arena, const sr_keyframe_text *text, const char *words,
                                         sr_where where, sr_error *error);
