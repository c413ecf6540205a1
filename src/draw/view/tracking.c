#include "draw/view/tracking.h"

enum { BY_ANGLE, BY_FOCAL_LENGTH, NO_LENS };
static const char *const lenses[] = {"fov", "focal_length", "none", NULL};
static const char *const orders[] = {"zxy", "xyz", "xzy", "yxz", "yzx", "zyx", NULL};

#define FIELD(name) offsetof(sr_tracking, name)

const sr_key sr_tracking_keys[] = {
    {"file", SR_RAW, FIELD(file), .help = "a Nuke .chan, a glTF, an FBX, or After Effects keyframes as text"},
    {"first_frame", SR_REAL, FIELD(first_frame), .min = -1e9, .max = 1e9,
     .help = "the file's frame at which the clip begins; by default its first key"},
    {"fps", SR_REAL, FIELD(fps), .min = 0.001, .max = 10000,
     .help = "the rate of the file's frames; by default its own, or the footage's, or the clip's"},
    {"scale", SR_REAL, FIELD(scale), .preset = "1", .min = 1e-9, .max = 1e9,
     .help = "multiplies its distances, so that they are true metres"},
    {"origin", SR_VECTOR, FIELD(origin), .preset = "[0, 0, 0]",
     .help = "the point of the file that becomes [0, 0, 0], such as a tracked spot of the ground"},
    {"order", SR_CHOICE, FIELD(order), .choices = orders, .preset = "zxy",
     .help = "of a .chan: the axes that its angles turn about, first to last"},
    {"lens", SR_CHOICE, FIELD(lens), .choices = lenses, .preset = "fov",
     .help = "what a .chan's eighth column holds. `none` passes over the lens of any file, and uses the camera's"},
    {"name", SR_TEXT, FIELD(name), .help = "one of the cameras of a glTF or an FBX; by default the first that moves"},
    {0},
};

bool sr_tracking_open(sr_tracking *self, const sr_node *node, sr_error *error)
{
    const sr_node *file = self->file.node;
    if (file ? sr_same_name(file->text, "none") : !node || !node->count)
        return true;
    if (!file || !*file->text)
        return sr_fail(error, SR_BAD_INPUT, (file ? file : node)->where,
                       "\"track\" needs \"file\", the name of a file");
    if (!sr_node_get(node, "first_frame"))
        self->first_frame = NAN;
    sr_arena *arena = self->file.scope->arena;
    const char *path = sr_node_path(arena, file);
    struct stat facts;
    if (!sr_file_examine(path, &facts, file->where, error))
        return false;
    if (facts.st_size > SR_MAX_TRACK_BYTES)
        return sr_fail(error, SR_BAD_INPUT, file->where,
                       "\"%s\" is larger than the limit of %d MiB; export the camera alone", path,
                       SR_MAX_TRACK_BYTES >> 20);
    sr_arena *scratch = sr_arena_new();
    const sr_track_hints hints = {orders[self->order], self->lens != BY_ANGLE, self->name};
    sr_bytes bytes;
    if (sr_file_read(scratch, path, SR_MAX_TRACK_BYTES, file->where, &bytes, error))
        self->track = sr_camera_track_read(arena, bytes, path, hints, file->where, error);
    sr_arena_free(&scratch);
    return self->track != NULL;
}

void sr_tracking_set_rate(sr_tracking *self, double fps)
{
    const sr_camera_track *track = self->track;
    const double rate = self->fps > 0 ? self->fps : track->fps > 0 ? track->fps : fps;
    self->pace = track->counts_frames ? rate : 1;
    self->start = isnan(self->first_frame) ? track->keys->at : self->first_frame * self->pace / rate;
}

double sr_tracking_end(const sr_tracking *self)
{
    return (self->track->keys[self->track->count - 1].at - self->start) / self->pace;
}

sr_camera_key sr_tracking_at(const sr_tracking *self, double clip_seconds)
{
    const sr_camera_track *track = self->track;
    sr_camera_key key = sr_camera_track_at(track, self->start + self->pace * clip_seconds, self->runs_on);
    const float flip = track->y_down ? -1 : 1;
    const sr_vec origin = sr_mul(sr_eval_at(&self->origin, (sr_instant){0}), (sr_vec){1, flip, flip});
    key.position = sr_scale(sr_sub(key.position, origin), (float)self->scale * track->unit);
    return key;
}

sr_lens_measure sr_tracking_measure(const sr_tracking *self)
{
    return self->track && self->lens != NO_LENS ? self->track->measure : SR_LENS_UNKNOWN;
}
