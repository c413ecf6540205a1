/* A loaded scene as one request wants it shown: at another size, through another camera, or with parts left out. The
 * simulation is the scene's own, so nothing else moves. */
#pragma once

#include "base/json.h"
#include "load/compiled.h"
#include "render/inspector.h"

typedef struct {
    int width, height;
    struct {
        bool given;
        double position[3], look_at[3];
        double fov, height; /* with no `fov` it is orthographic */
    } camera;
    json_t *hidden; /* an array of [section, member], or NULL */
    sr_vec lens;    /* as the `trim` of sr_adjust */
} sr_scene_staging;

/* The lens that brings a point, in shares of the frame, to its middle. */
static inline sr_vec sr_lens_toward(double x, double y, double zoom)
{
    return (sr_vec){(float)(0.5 + (0.5 - x) * zoom), (float)(0.5 + (0.5 - y) * zoom), (float)zoom};
}

/* Start as {0}. */
typedef struct {
    sr_scene scene; /* shares all else with the loaded one */
    sr_scene_staging staging;
    sr_arena *arena;
    const bool *hidden_instances;               /* for each of `scene.simulated`; NULL if nothing is hidden */
    const bool *hidden_emitters, *hidden_gases; /* of the top document */
    sr_sim_subset subset;
} sr_staged_scene;

void sr_staged_scene_make(sr_staged_scene *staged, const sr_scene *scene, const sr_scene_staging *staging);
void sr_staged_scene_release(sr_staged_scene *staged);
bool sr_staged_scene_matches(const sr_staged_scene *staged, const sr_scene_staging *staging);
/* What is to be drawn of the simulation's present moment, or NULL for all of it. */
const sr_sim_subset *sr_staged_scene_select(sr_staged_scene *staged, const sr_sim *sim);
