#include "import/import.h"

#include "asset/table.h"
#include "scene/yaml.h"

#include <string.h>

static const sr_import_format *const formats[] = {&sr_format_plist, &sr_format_hge, &sr_format_pex, &sr_format_gdx,
                                                  &sr_format_show};

static const sr_import_format *format_of(sr_bytes bytes)
{
    /* The YAML reader refuses whatever is too large, of any format. */
    for (size_t i = 0; bytes.size <= SR_MAX_SCENE_BYTES && i < SR_COUNT(formats); i++)
        if (formats[i]->recognises(bytes))
            return formats[i];
    return NULL;
}

bool sr_import_recognises(sr_bytes bytes)
{
    return format_of(bytes) != NULL;
}

/* Most of its rows have several cells, and none of YAML's marks. */
static bool looks_like_table(sr_arena *arena, sr_bytes bytes)
{
    const sr_sheet start = sr_sheet_peek(arena, bytes);
    size_t plain_rows = 0;
    for (const sr_sheet_row *row = start.rows; start.separator != ' ' && row < start.rows + start.count; row++) {
        const char *first = row->cells[0];
        plain_rows += row->count > 1 && !strpbrk(first, "{[") && !strstr(first, ": ") && strncmp(first, "- ", 2) != 0;
    }
    return plain_rows >= 2 && 2 * plain_rows > start.count;
}

sr_node *sr_import(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options, sr_error *error)
{
    const sr_import_format *format = format_of(bytes);
    sr_error yaml_error = {0};
    sr_node *root = format ? NULL : sr_yaml_read(arena, bytes, file, &yaml_error);
    if (root && root->kind == SR_MAP)
        return root;
    /* What is no scene and was meant as a sheet gets the sheet reader's complaint. */
    if (!format && bytes.size <= SR_MAX_SCENE_BYTES &&
        ((file && sr_path_has_extension(file, ".csv .tsv")) || looks_like_table(arena, bytes)))
        format = &sr_format_show;
    if (format)
        return format->read(arena, bytes, file ? sr_arena_copy(arena, file, strlen(file)) : NULL, options, error);
    if (!root) {
        *error = error->status == SR_OK ? yaml_error : *error;
        return NULL;
    }
    return sr_fail_null(
        error, SR_BAD_INPUT, root->where,
        "this is neither a .pex, .plist, .psi or libGDX effect, a cue sheet with the columns time and shell, nor a "
        "scene, which is a YAML map such as emitters: {a: {rate: 100}}");
}
