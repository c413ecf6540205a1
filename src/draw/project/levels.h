/* Chooses for each sprite a layer no finer than its detail needs. */
#pragma once

#include "draw/figure/look.h"
#include "draw/view/settings.h"

enum { SR_STRENGTH_STEPS = 24 };

/* The pixels across that a look needs, by how strongly a sprite is drawn. */
typedef struct {
    float pixels[SR_STRENGTH_STEPS];
    float tolerance;
    const sr_look *look;
    bool cut; /* by objects, so that only blur lets it be reduced */
} sr_lod;

void sr_lod_start(sr_lod *lod, const sr_look *look, sr_quality quality, bool among_objects);
/* The coarsest level that does the sprite justice. */
int sr_sprite_level(const sr_sprite *sprite, const sr_lod *lod);
/* One level for sprites that must be drawn in order. */
int sr_sprites_level(const sr_sprites *sprites, const sr_lod *lod);
