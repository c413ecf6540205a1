/* A scene as loading leaves it: all that running needs, and none of it changes. */
#pragma once

#include "asset/av/footage.h"
#include "draw/view/scene.h"
#include "load/facts.h"
#include "sound/music.h"

enum { SR_PIXELS_A_METRE = 100 };

struct sr_scene {
    sr_arena *arena;
    sr_scene_facts facts;
    const sr_clock *clock; /* from the clip's time to the scene's */
    double loop_seconds;   /* the clip's time that a loop takes to come round, counted from `adjust.start` */
    bool loop, sound_delay, in_pixels;
    const sr_emitter **emitters; /* of every document, by rank */
    size_t emitter_count;
    size_t gas_count;                       /* of every document */
    const char *cache;                      /* the folder of checkpoints, or NULL */
    SR_ARRAY(sr_effect_instance) instances; /* the scene itself, then each repeat of each cue */
    SR_ARRAY(sr_effect_instance) simulated; /* the same or, in a loop, their copies for each period */
    sr_draw_scene draw_scene;
    sr_music music;
    struct sr_music_source *music_source; /* what values, bursts and cues hear: see load/music.h */
    sr_footage *footage;                  /* NULL unless the background is an image or a movie */
    /* What a preview of a transparent clip shows behind it. */
    struct {
        sr_footage *footage;    /* NULL for the colour */
        sr_sound_stream *sound; /* the footage's, unless the scene has music */
        float color[3];
    } underlay;

    /* What it was made from, for the commands that examine that. */
    const struct sr_document *top;
    const sr_node *inherited;             /* the tree that it extends, or NULL */
    const struct sr_positions *positions; /* the site's, or NULL */
    int full_width, full_height;          /* its size before the option `within` */
    const struct sr_expectation *expectations;
    size_t expectation_count;
};

/* From the clip's time to the scene's, through `loop`, `time_scale` and `prewarm`, and how fast that runs. */
double sr_scene_time(const sr_scene *scene, double clip_seconds);
double sr_scene_pace(const sr_scene *scene, double clip_seconds);
/* The time to simulate: the same, but long ago while the effect has yet to start. */
double sr_scene_sim_time(const sr_scene *scene, double clip_seconds);
/* Whether `adjust.start` is still to come. */
bool sr_scene_waits(const sr_scene *scene, double clip_seconds);
/* The camera, and the frame of the footage, at a time of the clip. */
sr_view sr_scene_view(const sr_scene *scene, double clip_seconds);
int64_t sr_scene_footage_frame(const sr_scene *scene, double clip_seconds);
/* The same for any footage, such as a matte. */
int64_t sr_scene_frame_of(const sr_scene *scene, const sr_footage *footage, double clip_seconds);

/* As sr_footage_detach, for the footage and the mattes. */
bool sr_scene_detach(const sr_scene *scene, sr_error *error);
