/* The child's side: picks a reader, and sends what it read. */
#include "asset/mesh/gltf.h"
#include "base/file_log.h"
#include "base/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *in_any_case(sr_arena *arena, const char *path)
{
    if (is_regular(path))
        return path;
    const char *found = NULL;
    DIR *folder = opendir(sr_path_beside(arena, path, "."));
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcasecmp(entry->d_name, sr_path_last_name(path)) == 0 &&
            (!found || strcmp(entry->d_name, sr_path_last_name(found)) < 0))
            found = sr_path_beside(arena, path, entry->d_name);
    if (folder)
        closedir(folder);
    return found && is_regular(found) ? found : NULL;
}

const char *sr_model_find(sr_arena *arena, const char *model, const char *name)
{
    const char *found = sr_path_beside(arena, model, name);
    if (is_regular(found))
        return found;
    char *plain = sr_arena_copy(arena, name, strlen(name));
    for (char *slash = plain; (slash = strchr(slash, '\\'));)
        *slash = '/';
    sr_percent_decode(plain);
    found = in_any_case(arena, sr_path_beside(arena, model, plain));
    /* Exporters often write a path on their own machine. */
    return found ? found : in_any_case(arena, sr_path_beside(arena, model, sr_path_last_name(plain)));
}

/* A byte order mark would cost an OBJ its first line, and is no JSON. */
static sr_bytes without_mark(sr_bytes text)
{
    const size_t mark = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (sr_bytes){text.data + mark, text.size - mark};
}

sr_bytes sr_model_read_file(sr_imported_model *model, const char *name, bool is_text)
{
    const char *path = sr_model_find(model->arena, model->path, name);
    sr_bytes bytes = {0};
    if (!path)
        sr_file_log_note(sr_path_beside(model->arena, model->path, name));
    if (!path || !sr_file_read(model->arena, path, SR_MAX_MODEL_FILE_BYTES, SR_NOWHERE, &bytes, &(sr_error){0}))
        return (sr_bytes){0};
    return is_text ? without_mark(bytes) : bytes;
}

bool sr_model_count_triangles(sr_imported_model *model, size_t more)
{
    return (model->triangles_announced += more) <= SR_MAX_TRIANGLES ||
           SR_MODEL_FAIL(model, "it has more than the limit of %d triangles", SR_MAX_TRIANGLES);
}

static int by_material(const void *a, const void *b)
{
    const sr_placed_mesh *first = a, *second = b;
    if (first->material != second->material)
        return first->material < second->material ? -1 : 1;
    return (first->rank > second->rank) - (first->rank < second->rank);
}

void sr_placed_meshes_sort(sr_placed_meshes *meshes)
{
    for (size_t i = 0; i < meshes->count; i++)
        meshes->items[i].rank = i;
    if (meshes->count)
        qsort(meshes->items, meshes->count, sizeof *meshes->items, by_material);
}

sr_imported_part *sr_model_add_part(sr_imported_model *model)
{
    SR_PUSH(model->parts, (sr_imported_part){SR_WHITE_PART, .opacity_channel = SR_FROM_ALPHA});
    sr_imported_part *added = &model->parts.items[model->parts.count - 1];
    added->part.first = model->corners.count / 3;
    return added;
}

void sr_part_take_alpha_from_color(sr_imported_part *part)
{
    part->images[SR_OPACITY_MAP] = part->images[SR_COLOR_MAP];
    part->part.maps[SR_OPACITY_MAP] = part->part.maps[SR_COLOR_MAP];
}

uint32_t sr_model_add_image(sr_imported_model *model, const char *name, sr_bytes embedded)
{
    for (uint32_t i = 0; i < model->images.count; i++)
        if (model->images.items[i].embedded.data == embedded.data && strcmp(model->images.items[i].name, name) == 0)
            return i + 1;
    SR_PUSH(model->images, (sr_image_source){sr_arena_printf(model->arena, "%s", name), embedded});
    return (uint32_t)model->images.count;
}

static void send_block(const void *data, size_t size, FILE *out)
{
    fwrite(&size, sizeof size, 1, out);
    if (size)
        fwrite(data, 1, size, out);
}

static void send_text(const char *text, FILE *out)
{
    send_block(text, text ? strlen(text) : 0, out);
}

/* The process ends after this, so nothing is freed. */
void sr_model_import(const char *path, sr_bytes bytes, FILE *out)
{
    sr_imported_model model = {sr_arena_new(), path, without_mark(bytes)};
    const sr_file_log *log = sr_file_log_open(model.arena);
    const bool is_gltf = sr_path_has_extension(path, ".gltf .glb");
    sr_gltf gltf = {&model};
    if (!is_gltf || sr_gltf_open(&gltf))
        gltf.root ? sr_gltf_read_meshes(&gltf) : sr_assimp_read(&model, is_gltf);
    if (!model.corners.count)
        sr_error_set(&model.error, SR_BAD_INPUT, SR_NOWHERE, "it has no faces");
    fwrite(&(sr_import_header){model.error, log->files.count, model.images.count}, sizeof(sr_import_header), 1, out);
    for (size_t i = 0; i < log->files.count; i++)
        send_text(log->files.items[i].path, out);
    if (model.error.status != SR_OK)
        return;
    send_text(model.missing, out);
    send_block(model.vertices.items, model.vertices.count * sizeof *model.vertices.items, out);
    send_block(model.corners.items, model.corners.count * sizeof *model.corners.items, out);
    send_block(model.parts.items, model.parts.count * sizeof *model.parts.items, out);
    for (size_t i = 0; i < model.images.count; i++) {
        send_text(model.images.items[i].name, out);
        send_block(model.images.items[i].embedded.data, model.images.items[i].embedded.size, out);
    }
}
