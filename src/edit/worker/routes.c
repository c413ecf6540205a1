#include "edit/worker/routes.h"

#include "edit/worker/confinement.h"
#include "edit/worker/lane.h"
#include "edit/worker/thumbnail.h"

#include <stdlib.h>
#include <string.h>

enum { VIEW, PREVIEW, SOUND, MUSIC, THUMBNAILS, LANES };

static const struct {
    sr_lane_policy policy;
    int niceness, patience;
} lane_kinds[LANES] = {[VIEW] = {SR_DROP_ALL},
                       [PREVIEW] = {SR_DROP_ALL, 5},
                       [SOUND] = {SR_DROP_OTHER_SCENES},
                       [MUSIC] = {SR_DROP_OTHER_SCENES, 5},
                       [THUMBNAILS] = {SR_DROP_NONE, 15, 120}};

static void *start(const sr_edit_session *session)
{
    sr_confinement_prepare(session);
    sr_lane **lanes = sr_alloc(LANES, sizeof(sr_lane *));
    for (int i = 0; i < LANES; i++)
        lanes[i] = sr_lane_new((sr_worker_setup){session, sr_confinement_option(), lane_kinds[i].niceness},
                               lane_kinds[i].policy, lane_kinds[i].patience);
    sr_lane_warm_up(lanes[VIEW]);
    return (void *)lanes;
}

static void interrupt(void *state)
{
    for (int i = 0; i < LANES; i++)
        sr_lane_interrupt(((sr_lane **)state)[i]);
}

static void stop(void *state)
{
    for (int i = 0; i < LANES; i++)
        sr_lane_free((sr_lane **)state + i);
    free(state);
}

static bool run_scene(sr_request *request, int lane, sr_job_kind job, const char *type, sr_error *error)
{
    const char *path = NULL;
    request->type = type;
    return sr_request_unpack(request, error, "{ss}", "path", &path) && sr_request_confine(request, path, error) &&
           sr_lane_run(((sr_lane **)request->state)[lane], job, request, error);
}

static bool answer_frame(sr_request *request, sr_error *error)
{
    const char *lane = NULL;
    return sr_request_unpack(request, error, "{ss}", "lane", &lane) &&
           run_scene(request, strcmp(lane, "preview") == 0 ? PREVIEW : VIEW, SR_JOB_FRAME, "application/octet-stream",
                     error);
}

static bool answer_music(sr_request *request, sr_error *error)
{
    return run_scene(request, MUSIC, SR_JOB_MUSIC, "application/json", error);
}

static bool answer_sound(sr_request *request, sr_error *error)
{
    return run_scene(request, SOUND, SR_JOB_SOUND, "application/octet-stream", error);
}

static bool answer_thumbnail(sr_request *request, sr_error *error)
{
    const char *builtin = json_string_value(json_object_get(request->body, "builtin"));
    if (!builtin)
        return run_scene(request, THUMBNAILS, SR_JOB_THUMBNAIL, "image/jpeg", error);
    request->type = "image/jpeg";
    return sr_thumbnail_find(request, builtin) ||
           sr_lane_run(((sr_lane **)request->state)[THUMBNAILS], SR_JOB_THUMBNAIL, request, error);
}

static const sr_route routes[] = {
    {"frame", answer_frame},
    {"music", answer_music},
    {"sound", answer_sound},
    {"thumbnail", answer_thumbnail, true},
    {0},
};

const sr_route_group sr_worker_routes = {routes, start, interrupt, stop};
