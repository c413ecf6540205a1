/* The child's side: picks a reader, and sends what it read. */
#include "asset/mesh/import.h"

#include "asset/mesh/gltf.h"
#include "base/file_log.h"
#include "base/utf8.h"

#include <string.h>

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
    /* A byte order mark would cost an OBJ its first line, and is no JSON. */
    sr_imported_model model = {sr_arena_new(), path, sr_without_bom(bytes)};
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
