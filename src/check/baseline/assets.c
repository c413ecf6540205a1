#include "check/baseline/assets.h"

#include "base/sequence.h"
#include "base/text.h"
#include "check/baseline/name.h"
#include "load/compiled.h"

#include <errno.h>
#include <stdlib.h>

enum { READ_BYTES = 8192 };

/* ---- As stored ---- */

static bool hash_file(const char *path, uint64_t *hash, sr_error *error)
{
    FILE *file = sr_file_open(path, SR_NOWHERE, error);
    if (!file)
        return false;
    while (!feof(file) && !ferror(file)) {
        uint8_t bytes[READ_BYTES];
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        *hash = sr_fold_bytes(*hash, bytes, size);
    }
    const bool ok =
        !ferror(file) || sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "cannot read \"%s\": %s", path, strerror(errno));
    fclose(file);
    return ok;
}

bool sr_assets_record_files(const sr_assets *self, const sr_scene_facts *facts, sr_error *error)
{
    sr_fingerprint *fingerprint = self->fingerprint;
    for (size_t i = 0; i < facts->input_count; i++) {
        /* Scenes count by what they do, so that a comment in one changes no baseline. */
        if (sr_path_has_extension(facts->inputs[i], ".yaml .yml .json .pex .plist .psi"))
            continue;
        sr_asset_hash asset = {sr_baseline_name_of(self->arena, facts->inputs[i])};
        if (!hash_file(facts->inputs[i], &asset.hash, error))
            return false;
        SR_PUSH(fingerprint->assets, asset);
    }
    if (fingerprint->assets.count)
        qsort(fingerprint->assets.items, fingerprint->assets.count, sizeof(sr_asset_hash), sr_by_leading_text);
    return true;
}

static uint64_t hash_stored(const sr_assets *self, sr_asset asset)
{
    if (!asset.path)
        return sr_fold_bytes(0, asset.bytes.data, asset.bytes.size);
    const sr_fingerprint *fingerprint = self->fingerprint;
    sr_asset_hash own = {sr_baseline_name_of(self->arena, asset.path)};
    const sr_asset_hash *known =
        fingerprint->assets.count
            ? bsearch(&own, fingerprint->assets.items, fingerprint->assets.count, sizeof own, sr_by_leading_text)
            : NULL;
    if (known)
        own.hash = known->hash;
    else
        hash_file(asset.path, &own.hash, &(sr_error){0});
    /* A model may have read any of the others: its materials, buffers and textures. A sequence is some of them. */
    const bool is_many = asset.mesh || (!known && sr_is_sequence(asset.path));
    for (size_t i = 0; is_many && i < fingerprint->assets.count; i++)
        own.hash += sr_fold(1, fingerprint->assets.items[i].hash);
    return own.hash;
}

/* ---- As decoded ---- */

/* Channels count at 16 bits, so that the depth at which a picture is stored does not. */
static uint64_t hash_pixels(const void *rgba, bool deep, int width, int height, bool premultiplied)
{
    uint64_t hash = sr_fold((uint64_t)width << 32, (uint64_t)height);
    for (size_t i = 0; i < (size_t)width * (size_t)height * 4; i += 4) {
        uint64_t pixel = 0;
        for (size_t channel = 0; channel < 4; channel++)
            pixel = pixel << 16 |
                    (deep ? ((const uint16_t *)rgba)[i + channel] : ((const uint8_t *)rgba)[i + channel] * 257U);
        hash = sr_fold(hash, premultiplied && !(pixel & UINT16_MAX) ? 0 : pixel);
    }
    return hash;
}

static uint64_t hash_image(const sr_image *image, bool premultiplied)
{
    return hash_pixels(image->rgba, true, image->width, image->height, premultiplied);
}

/* A member that is added later should change the hash only where it differs from its default. */
_Static_assert(sizeof(sr_vertex) == sizeof(float[14]), "hash_vertex reads every member");

static uint64_t hash_vertex(const sr_vertex *vertex)
{
    const uint64_t hash = sr_fold_floats(sr_fold_floats(1, vertex->position, 3), vertex->normal, 3);
    return sr_fold_floats(sr_fold_floats(sr_fold_floats(hash, vertex->uv, 2), vertex->color, 4), vertex->emissive_uv,
                          2);
}

/* Many parts of a model may share one large image. */
typedef struct {
    const sr_image *image;
    uint64_t hash;
} hashed_image;
typedef SR_ARRAY(hashed_image) hashed_images;

static uint64_t hash_map(const sr_texture_map *map, hashed_images *known)
{
    size_t i = 0;
    while (i < known->count && known->items[i].image != map->image)
        i++;
    if (i == known->count)
        SR_PUSH(*known, (hashed_image){map->image, hash_image(map->image, false)});
    const uint64_t hash =
        sr_fold_floats(sr_fold_floats(known->items[i].hash, map->transform[0], 3), map->transform[1], 3);
    return sr_fold(sr_fold(sr_fold(hash, map->wrap[0]), map->wrap[1]), map->nearest);
}

static uint64_t hash_material(const sr_mesh_part *part, hashed_images *known)
{
    uint64_t hash =
        sr_fold_floats(sr_fold_floats(sr_fold_floats(1, part->color, 4), part->emissive, 3), &part->cutoff, 1);
    for (int i = 0; i < SR_MAP_COUNT; i++)
        hash = part->maps[i].image ? sr_fold(hash + (uint64_t)i, hash_map(&part->maps[i], known)) : hash;
    return sr_fold(sr_fold(sr_fold(hash, part->two_sided), part->blends), part->unlit);
}

/* Sums, so that it matters neither how the triangles are ordered nor at which corner one starts. */
static uint64_t hash_mesh(const sr_mesh *mesh)
{
    hashed_images images = {0};
    uint64_t hash = 0;
    for (const sr_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const uint64_t material = hash_material(part, &images);
        for (size_t i = part->first; i < part->first + part->count; i++) {
            uint64_t corners[3], edges = 0;
            for (int corner = 0; corner < 3; corner++)
                corners[corner] = hash_vertex(&mesh->vertices[mesh->triangles[i][corner]]);
            for (int corner = 0; corner < 3; corner++)
                edges += sr_fold(sr_fold(1, corners[corner]), corners[(corner + 1) % 3]);
            hash += sr_fold(material, edges);
        }
    }
    free(images.items);
    return hash;
}

static const sr_decoded_hash *find_decoded(const sr_fingerprint *fingerprint, uint64_t stored)
{
    for (size_t i = 0; fingerprint && i < fingerprint->decoded.count; i++)
        if (fingerprint->decoded.items[i].stored == stored)
            return &fingerprint->decoded.items[i];
    return NULL;
}

uint64_t sr_assets_hash(void *assets, sr_asset asset)
{
    const sr_assets *self = assets;
    const uint64_t stored = sr_fold(hash_stored(self, asset), asset.premultiplied);
    if (!asset.image && !asset.mesh)
        return stored;
    const sr_decoded_hash *known = find_decoded(self->fingerprint, stored);
    if (known)
        return known->decoded;
    known = find_decoded(self->earlier, stored);
    const uint64_t decoded = known        ? known->decoded
                             : asset.mesh ? hash_mesh(asset.mesh)
                                          : hash_image(asset.image, asset.premultiplied);
    SR_PUSH(self->fingerprint->decoded, (sr_decoded_hash){stored, decoded});
    return decoded;
}

static bool decode_footage(const sr_scene *scene, sr_key_track *track, sr_error *error)
{
    const sr_scene_facts *clip = sr_scene_describe(scene);
    sr_footage *footage = scene->footage;
    sr_picture picture = {sr_footage_describe(footage)->width, sr_footage_describe(footage)->height};
    uint64_t hash = 0;
    bool ok = true;
    for (int64_t frame = 0; ok && frame < clip->frames; frame++) {
        const int64_t number = sr_scene_footage_frame(scene, sr_frame_seconds(clip, frame));
        if ((frame == 0 || number != picture.number) && (ok = sr_footage_read(footage, number, &picture, error)))
            hash = hash_pixels(picture.rgba, picture.deep, picture.width, picture.height, true);
        sr_key_track_add(track, (uint32_t)frame, hash);
    }
    free(picture.rgba);
    return ok;
}

bool sr_assets_record_footage(const sr_assets *self, const sr_scene *scene, sr_error *error)
{
    if (!scene->footage)
        return true;
    sr_fingerprint *fingerprint = self->fingerprint;
    const uint64_t bytes = hash_stored(self, (sr_asset){sr_footage_describe(scene->footage)->path});
    const uint64_t stored = sr_fold_text(sr_fold(bytes, (uint64_t)fingerprint->frames), fingerprint->fps);
    sr_key_track track = {"", "background"};
    const sr_key_track *known =
        find_decoded(self->earlier, stored) && self->earlier->keys.count
            ? bsearch(&track, self->earlier->keys.items, self->earlier->keys.count, sizeof track, sr_key_track_order)
            : NULL;
    track.hash = known ? known->hash : 0;
    for (size_t i = 0; known && i < known->runs.count; i++)
        SR_PUSH(track.runs, known->runs.items[i]);
    const bool ok = known || decode_footage(scene, &track, error);
    SR_PUSH(fingerprint->keys, track);
    SR_PUSH(fingerprint->decoded, (sr_decoded_hash){stored, track.hash});
    return ok;
}
