/* The texts that tell game engines how to cut and play a sprite sheet. */
#pragma once

#include "media/clip.h"

typedef struct {
    const sr_clip *clip;
    const sr_sheet_layout *layout;
    const char *name, *picture; /* the animation's, and the file's without its folder */
} sr_sheet_facts;

typedef const char *sr_sheet_describer(sr_arena *arena, const sr_sheet_facts *facts);

/* The "hash" layout of TexturePacker and Aseprite, with the animation as PixiJS and Phaser each read it. */
const char *sr_sheet_json(sr_arena *arena, const sr_sheet_facts *facts);
/* A SpriteFrames resource. */
const char *sr_sheet_godot(sr_arena *arena, const sr_sheet_facts *facts);
