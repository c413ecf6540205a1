/* libsparkreel: simulates and renders particle effects inside another program. For C99 and C++; the flags come from
 * `pkg-config --cflags --libs sparkreel`.
 *
 * Players share nothing, so several may work at once. Any thread may call a player, but only one at a time. The
 * library does not print or exit. */
#ifndef SPARKREEL_H
#define SPARKREEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A loaded scene, and the moment that it is at. */
typedef struct sr_player sr_player;

/* Filled in by a call that returns false or NULL, and only then. Pass NULL to do without. */
typedef struct {
    bool bad_input;     /* the scene or an argument is at fault, and not the system */
    char file[1024];    /* or the option at fault, or "" */
    bool out_of_memory; /* the same call may succeed once there is more */
    int line, column;   /* from 1, or 0 if unknown */
    char cause[1024];   /* such as: unknown key "lfie" in emitter "fire" */
    char message[1024]; /* all of the above: "file:line:column: cause" */
} sr_failure;

typedef enum { SR_QUALITY_NORMAL, SR_QUALITY_DRAFT, SR_QUALITY_REFERENCE } sr_player_quality;
typedef enum { SR_DRAW_IN_SOFTWARE, SR_DRAW_ON_OSMESA, SR_DRAW_ON_EGL, SR_DRAW_ON_GPU } sr_player_gl;

/* Each means what the command line's option of that name does, and 0 or NULL gives its default. They are copied. */
typedef struct {
    const char *const *set; /* "KEY=VALUE" texts, up to a NULL: params, or keys such as "seed=7" and "fps=60" */
    const char *size;       /* "1280x720" or "720p" */
    const char *background; /* a colour, "transparent", or the file of an image or a movie */
    const char *zoom;
    const char *texture;
    sr_player_quality quality;
    int supersample;
    bool premultiplied; /* --alpha premultiplied */
    sr_player_gl gl;
    int threads;
    const char *cache; /* a folder for checkpoints; here the default is none */
} sr_player_options;

typedef struct {
    int width, height;
    int fps_numerator, fps_denominator;
    int64_t frames;
    bool transparent, loops;
    /* Each of these lists ends with a NULL. */
    const char *const *params;    /* their names */
    const char *const *variables; /* the names that the scene's `rules` declare */
    const char *const *warnings;
} sr_player_facts;

/* The live particles of one emitter, in birth order: the columns of `sparkreel dump`. */
typedef struct {
    const char *emitter;
    size_t count;
    const uint32_t *id;
    const float *age, *life;          /* seconds */
    const float *position, *velocity; /* x, y and z of each */
    const float *size;
    const float *angle;     /* degrees */
    const float *color;     /* r, g, b and a of each */
    const float *variables; /* for each, one for every name in the facts; NaN where this emitter lacks it */
} sr_particles;

/* Such as "0.1.0". */
const char *sr_version(void);

/* Loads a scene file, an imported effect or a built-in effect by its name. `options` may be NULL. */
sr_player *sr_player_open(const char *source, const sr_player_options *options, sr_failure *failure);
/* The same from bytes, which are copied. `name` stands for their file: in messages, and as what paths are beside. */
sr_player *sr_player_open_memory(const void *bytes, size_t size, const char *name, const sr_player_options *options,
                                 sr_failure *failure);
/* Accepts NULL. */
void sr_player_close(sr_player *player);

/* Loads the scene anew with a param or a key changed, as --set KEY=VALUE does, and stays at the same time. If this
 * fails, the scene is as it was. */
bool sr_player_set(sr_player *player, const char *key, const char *value, sr_failure *failure);

/* Valid until sr_player_set succeeds or the player is closed. */
const sr_player_facts *sr_player_describe(const sr_player *player);

/* Goes to any moment; a player starts at 0. The result does not depend on the way there, and small steps forward cost
 * least. If this fails, the player is where it was. */
bool sr_player_seek(sr_player *player, double seconds, sr_failure *failure);
/* Frame n shows the time n / fps. */
bool sr_player_seek_frame(sr_player *player, int64_t frame, sr_failure *failure);

/* Gives `*count` groups, for the emitters that have live particles, in drawing order. They are valid until the next
 * call of this function or sr_player_close. */
bool sr_player_particles(sr_player *player, const sr_particles **groups, size_t *count, sr_failure *failure);

/* Draws the present moment as 8-bit sRGB RGBA: the bytes of `sparkreel render -o -`. `top_row` receives the top row,
 * and each later row starts `stride` bytes on, which is negative for a picture stored bottom up. Bytes between rows
 * are left alone, and so is any GL context of the caller's. The first call loads Mesa. */
bool sr_player_render(sr_player *player, uint8_t *top_row, ptrdiff_t stride, sr_failure *failure);

#ifdef __cplusplus
}
#endif

#endif
