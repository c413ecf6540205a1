#include "asset/track/camera_track.h"

#include "asset/track/fbx_tree.h"
#include "asset/track/keyframe_text.h"
#include "asset/track/readers.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

static bool read_any(sr_track_reader *self, sr_bytes bytes)
{
    const char *start = (const char *)sr_without_bom(bytes).data;
    if (strncmp(start, "glTF", 4) == 0 || start[strspn(start, " \t\r\n")] == '{')
        return sr_read_gltf_camera(self, sr_without_bom(bytes));
    if (sr_fbx_recognised(bytes))
        return sr_read_fbx_camera(self, sr_without_bom(bytes));
    if (sr_path_has_extension(self->path, ".glb .gltf .fbx") || !sr_as_utf8(self->arena, bytes))
        return sr_track_refuse(self, "it is damaged, or is none of Nuke .chan, glTF, FBX and After Effects keyframes");
    const sr_sheet *sheet = sr_sheet_read(self->arena, bytes, self->path, self->where, self->error);
    return sheet && (sr_is_keyframe_text(sheet) ? sr_read_after_effects(self, sheet) : sr_read_chan(self, sheet));
}

const sr_camera_track *sr_camera_track_read(sr_arena *arena, sr_bytes bytes, const char *path, sr_track_hints hints,
                                            sr_where where, sr_error *error)
{
    sr_track_reader self = {sr_arena_new(), path, hints, where, error, {.unit = 1}};
    const bool ok = read_any(&self, bytes);
    sr_arena_free(&self.arena);
    free(self.moments.items);
    sr_arena_adopt(arena, self.keys.items, free);
    self.track.keys = self.keys.items;
    self.track.count = self.keys.count;
    return ok ? sr_arena_copy(arena, &self.track, sizeof self.track) : NULL;
}

static sr_vec between(sr_vec from, sr_vec to, float share)
{
    return sr_madd(from, sr_sub(to, from), share);
}

sr_camera_key sr_camera_track_at(const sr_camera_track *track, double at, bool runs_on)
{
    const sr_camera_key *from = track->keys, *to = from + track->count - 1;
    while (to - from > 1) {
        const sr_camera_key *middle = from + (to - from) / 2;
        *(middle->at <= at ? &from : &to) = middle;
    }
    if (at <= from->at || to->at <= from->at)
        return *from;
    if (at >= to->at && !runs_on)
        return *to;
    const float share = (float)fmin((at - from->at) / (to->at - from->at), 8);
    const sr_basis axes = {.y = between(from->axes.y, to->axes.y, share),
                           .z = between(from->axes.z, to->axes.z, share)};
    const sr_basis square = sr_camera_axes(axes);
    /* Halfway through a cut to the opposite direction, there is no direction. */
    return (sr_camera_key){at, between(from->position, to->position, share),
                           sr_length(square.y) > 0.5f ? square : from->axes,
                           sr_max(from->lens + (to->lens - from->lens) * share, sr_min(from->lens, to->lens) / 2)};
}
