#include "cli/command.h"
#include "cli/commands/scene_files.h"
#include "cli/sheet_text.h"
#include "cli/signals.h"
#include "load/cues/sheet_rows.h"
#include "load/minimal_tree.h"
#include "media/output.h"
#include "media/protect.h"
#include "scene/yaml.h"
#include "scene/yaml_writer.h"

#include <stdlib.h>
#include <string.h>

static bool check_usage(const sr_arguments *arguments, sr_error *error)
{
    if (arguments->outputs.count != 1)
        return sr_usage_error(error, "convert needs one -o SCENE.yaml or -o SHEET.csv, or -o - for standard output");
    const char *output = arguments->outputs.items[0];
    if (strcmp(output, "-") != 0 && !sr_path_has_extension(output, ".yaml .yml .csv"))
        return sr_usage_error(error, "convert writes a scene or a cue sheet, so \"%s\" must end in .yaml, .yml or .csv",
                              output);
    if (arguments->scene.size)
        return sr_usage_error(error, "--size is not kept in a scene; give it to render, or use --set size=1280x720");
    return !arguments->scene.zoom || sr_usage_error(error, "--zoom is not kept in a scene; give it to render");
}

static bool print(sr_arena *arena, const sr_node *root, sr_bytes *text, sr_error *error)
{
    return sr_yaml_write(arena, root, text, error) &&
           (text->size <= SR_MAX_SCENE_BYTES ||
            sr_usage_error(error, "as YAML, with any inline images, this is past a scene's limit of %d MiB",
                           SR_MAX_SCENE_BYTES >> 20));
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    const sr_scene *scene = check_usage(arguments, error) ? sr_command_scene(arena, arguments, error) : NULL;
    if (!scene)
        return false;
    const sr_scene_facts *facts = sr_scene_describe(scene);
    const bool as_sheet = sr_path_has_extension(arguments->outputs.items[0], ".csv");
    if (!facts->imported && !as_sheet)
        return sr_usage_error(error, "\"%s\" is a sparkreel scene already; %s, and -o SHEET.csv writes its cues",
                              arguments->operand,
                              facts->builtin ? "\"sparkreel new\" prints it" : "convert takes other tools' files");
    const char *output = strcmp(arguments->outputs.items[0], "-") == 0 ? NULL : arguments->outputs.items[0];
    if (output && (!sr_check_not_input(output, error) || !sr_make_folders(output, error)))
        return false;

    const char *warning = NULL;
    sr_node *root = as_sheet ? sr_scene_sheet(scene, arena, &warning, error) : sr_scene_minimal_tree(scene, arena);
    if (!root)
        return false;
    if (warning && !arguments->quiet)
        fprintf(stderr, "sparkreel: warning: %s\n", warning);
    sr_new_files files = {0};
    sr_scene_files_move(arena, facts, root, output, &files);
    sr_bytes text = as_sheet ? sr_sheet_text(arena, root) : (sr_bytes){0};
    bool ok = as_sheet || print(arena, root, &text, error);
    if (ok && output) {
        SR_PUSH(files, (sr_new_file){output, text}); /* last, so that it never names a texture that is not there */
        sr_signals_catch_stops();
        ok = sr_output_save(files.items, files.count, error);
    } else if (ok) {
        fwrite(text.data, 1, text.size, stdout);
    }
    for (size_t i = 0; ok && !arguments->quiet && i < files.count; i++)
        fprintf(stderr, "wrote %s\n", files.items[i].path);
    free(files.items);
    return ok;
}

const sr_command sr_command_convert = {
    .name = "convert",
    .operand = "FILE",
    .needs = "-o SCENE.yaml",
    .help = "write another tool's effect or a cue sheet as a scene to edit, or a show as a cue sheet",
    .options = SR_OPTIONS_SCENE | SR_OPTIONS_CONVERT,
    .run = run,
};
