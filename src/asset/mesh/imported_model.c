#include "asset/mesh/imported_model.h"

#include "base/file_log.h"
#include "base/text.h"
#include "base/utf8.h"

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

sr_bytes sr_model_read_file(sr_imported_model *model, const char *name, bool is_text)
{
    const char *path = sr_model_find(model->arena, model->path, name);
    sr_bytes bytes = {0};
    if (!path)
        sr_file_log_note(sr_path_beside(model->arena, model->path, name));
    if (!path || !sr_file_read(model->arena, path, SR_MAX_MODEL_FILE_BYTES, SR_NOWHERE, &bytes, &(sr_error){0}))
        return (sr_bytes){0};
    return is_text ? sr_without_bom(bytes) : bytes;
}

bool sr_model_count_triangles(sr_imported_model *model, size_t more)
{
    return (model->triangles_announced += more) <= SR_MAX_TRIANGLES ||
           SR_MODEL_FAIL(model, "it has more than the limit of %d triangles", SR_MAX_TRIANGLES);
}

static int by_material(const void *a, const void *b)
{
    const sr_placed_mesh *first = a, *second = b;
    const int order = SR_COMPARE(first->material, second->material);
    return order ? order : SR_COMPARE(first->rank, second->rank);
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
