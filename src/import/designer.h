/* The Particle Designer model, which .pex and cocos2d .plist files share and HGE's fits: its numbers, and the scene
 * they mean. Units are pixels, seconds and degrees. */
#pragma once

#include "import/texture.h"

#define SR_DESIGNER_LARGEST 1e9 /* of any number in a file */

/* A particle draws base + variance * R, with R uniform in [-1, 1]. */
typedef struct {
    double base, variance;
    sr_where where;
} sr_varied;

typedef struct {
    sr_varied mode; /* 0 for gravity, 1 for radius */
    sr_varied max_particles, duration, life;
    sr_varied position[2], speed, angle, gravity[2], radial, tangential;
    sr_varied radius[2], orbit;                  /* start and end; degrees a second */
    sr_varied size[2], rotation[2], color[2][4]; /* start and end */
    sr_varied blend[2];                          /* OpenGL's numbers, source and destination */
    sr_varied y_flipped;                         /* each player reads it in its own way */
    sr_named_texture texture;

    /* Where the players differ. */
    bool y_down;                   /* which also turns every angle the other way */
    bool square;                   /* whatever the texture's shape */
    double least_size[2];          /* for the start and end that a particle draws */
    bool keeps_size, keeps_radius; /* the end is whatever start the particle drew */
    bool clamps_colors;            /* at birth, and not only when drawn */
    bool attached;                 /* particles move with the emitter */
    bool faces_launch;             /* the direction of launch replaces the start rotation */
    double launch_turn;            /* added to that direction */
    double rate;                   /* 0 for max_particles over life */
    sr_varied spin[2];             /* start and end; the angle is the spin of the moment times the age */
} sr_designer_effect;

/* What .pex and .plist files call one sr_varied of the effect. */
typedef struct {
    const char *base, *variance; /* either may be NULL */
    size_t offset;
    const char *attribute, *suffix; /* for part of a vector or colour: in a .pex's element, and after a .plist's key */
} sr_designer_field;

enum { SR_DESIGNER_FIELDS = 30 };
extern const sr_designer_field sr_designer_fields[SR_DESIGNER_FIELDS];

/* OpenGL's number for a blend factor's name, such as ONE_MINUS_SRC_ALPHA, or -1. */
int sr_designer_blend_number(const char *name);

/* The `draw` map of a scene made here, for what one player alone does. */
sr_node *sr_designer_draw(const sr_node *scene);

/* Every `where` in the effect must be set. `where` itself is that of the whole. */
sr_node *sr_designer_scene(sr_arena *arena, const sr_designer_effect *effect, sr_where where,
                           const sr_import_options *options, sr_error *error);
