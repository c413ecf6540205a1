/* The fonts behind one piece of lettering: those it asks for, then the installed ones that fill their gaps. */
#pragma once

#include "asset/font/lettering.h"
#include "asset/store.h"

#include <hb-ft.h>

#if !HB_VERSION_ATLEAST(10, 4, 0)
#define hb_ft_font_get_ft_face hb_ft_font_get_face
#endif

/* Positions and outlines count this many units to the em. */
enum { SR_EM = 1 << 16 };
#define SR_GLYPH_FLAGS (FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP)

typedef struct sr_faces sr_faces;

/* The arena owns the result and its fonts. */
sr_faces *sr_faces_open(const sr_lettering *lettering, sr_store *store, sr_arena *arena, sr_error *error);

/* The first font that has the character. Fails if none has. */
hb_font_t *sr_faces_find(sr_faces *faces, uint32_t character, sr_error *error);
