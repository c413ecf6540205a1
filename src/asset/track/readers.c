#include "asset/track/readers.h"

#include <stdarg.h>
#include <stdlib.h>

#define FARTHEST 1e9f

bool sr_track_refuse(sr_track_reader *self, const char *format, ...)
{
    char cause[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return sr_fail(self->error, SR_BAD_INPUT, self->where, "cannot read the camera track \"%s\": %s", self->path,
                   cause);
}

static bool refuse_length(sr_track_reader *self)
{
    return sr_track_refuse(self, "it has more than the limit of %d keys or frames", SR_MAX_TRACK_KEYS);
}

bool sr_track_note(sr_track_reader *self, const sr_keyed *keyed)
{
    enum { MOST_PROPERTIES = 12 };
    if (keyed->count > SR_MAX_TRACK_KEYS || self->moments.count > (size_t)MOST_PROPERTIES * SR_MAX_TRACK_KEYS)
        return refuse_length(self);
    for (size_t i = 0; i < keyed->count; i++) {
        const double at = keyed->times[i];
        if (!(fabs(at) <= FARTHEST) || (i && at < keyed->times[i - 1]))
            return sr_track_refuse(self, "the times of its keys are damaged or out of order");
        /* One key alone is a constant, whenever it falls. */
        if (keyed->count > 1)
            SR_PUSH(self->moments, at);
        for (int lead = 1; i && keyed->way == SR_KEYS_STEP && lead <= 2; lead++)
            SR_PUSH(self->moments, fmax(at - lead * SR_STEP_LEAD, keyed->times[0]));
    }
    return true;
}

sr_basis sr_turn_in_order(const char *order, sr_vec degrees)
{
    sr_basis turn = SR_NO_ROTATION;
    for (const char *axis = order; *axis; axis++) {
        const sr_vec one = {*axis == 'x' ? degrees.x : 0, *axis == 'y' ? degrees.y : 0, *axis == 'z' ? degrees.z : 0};
        turn = sr_basis_mul(sr_basis_from_degrees(one), turn);
    }
    return turn;
}

float sr_lens_of_angle(double degrees)
{
    return degrees > 1e-3 && degrees < 180 ? (float)(0.5 / tan(degrees * M_PI / 360)) : 0;
}

static bool add_key(sr_track_reader *self, sr_poser *pose, const void *rig, double at)
{
    sr_camera_key key = {at, .lens = 1};
    const sr_affine placed = pose(rig, at, &key.lens);
    key.position = placed.origin;
    key.axes = sr_camera_axes(placed.basis);
    const char *fault = !(sr_length(key.position) <= FARTHEST)       ? "position is no number, or is past 1e9"
                        : !(fabsf(sr_length(key.axes.y) - 1) < 0.1f) ? "rotation or scale is damaged"
                        : !(key.lens >= 1e-3f && key.lens <= 1e7f)   ? "focal length or angle of view is impossible"
                                                                     : NULL;
    if (fault)
        return sr_track_refuse(self, "at %s%g%s, the camera's %s", self->track.counts_frames ? "frame " : "", at,
                               self->track.counts_frames ? "" : " s", fault);
    SR_PUSH(self->keys, key);
    return true;
}

static int by_time(const void *first, const void *second)
{
    const double *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

/* Between keys that are frames apart, a parent or a turn may take the camera along a curve. */
static double pieces_of(const sr_camera_track *track, double gap)
{
    return track->counts_frames ? ceil(gap) : gap > 1.0 / 20 ? ceil(gap * 120) : gap > 0;
}

bool sr_track_bake(sr_track_reader *self, sr_poser *pose, const void *rig)
{
    if (!self->moments.count)
        SR_PUSH(self->moments, 0);
    const double *moments = self->moments.items;
    qsort(self->moments.items, self->moments.count, sizeof *moments, by_time);
    double total = 1;
    for (size_t i = 1; i < self->moments.count; i++)
        total += pieces_of(&self->track, moments[i] - moments[i - 1]);
    if (total > SR_MAX_TRACK_KEYS)
        return refuse_length(self);
    bool ok = add_key(self, pose, rig, moments[0]);
    for (size_t i = 1; ok && i < self->moments.count; i++) {
        const double gap = moments[i] - moments[i - 1];
        const int pieces = (int)pieces_of(&self->track, gap);
        for (int left = pieces - 1; ok && left >= 0; left--)
            ok = add_key(self, pose, rig, moments[i] - gap * left / pieces);
    }
    return ok;
}
