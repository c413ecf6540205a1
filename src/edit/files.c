/* Opening and saving. */
#include "edit/drafts.h"
#include "edit/routes.h"
#include "edit/subcommand.h"
#include "edit/text_file.h"
#include "import/import.h"
#include "load/document.h"

#include <stdlib.h>

static bool answer_session(sr_request *request, sr_error *error)
{
    (void)error;
    const sr_edit_session *session = request->session;
    request->json = sr_json_pack("{ss so so so so}", "version", SR_VERSION, "folder", sr_json_text(session->folder),
                                 "path", sr_json_text(session->path), "builtin", sr_json_text(session->builtin), "sets",
                                 sr_json_texts(session->sets, session->set_count));
    return true;
}

/* A scene's name beside `source`, and like it, that no file has. */
static const char *free_name(sr_arena *arena, const char *source)
{
    const char *stem = sr_path_beside(arena, source, sr_source_name(arena, source));
    const char *path = sr_arena_printf(arena, "%s.yaml", stem);
    struct stat taken;
    for (int number = 2; lstat(path, &taken) == 0; number++)
        path = sr_arena_printf(arena, "%s-%d.yaml", stem, number);
    return path;
}

static bool opened(sr_request *request, const char *path, const char *text, const char *format, const char *stamp)
{
    request->json = sr_json_pack("{so so ss ss?}", "path", sr_json_text(path), "text", sr_json_text(text), "format",
                                 format, "stamp", stamp);
    return true;
}

static bool open_builtin(sr_request *request, const char *name, sr_error *error)
{
    const sr_builtin *builtin = sr_builtin_find(name);
    if (!builtin)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "no built-in effect is named \"%s\"", name);
    const char *text = sr_arena_copy(request->arena, builtin->text.data, builtin->text.size);
    return opened(request, free_name(request->arena, name), text, "yaml", NULL);
}

/* Its embedded images go inline, so that the text is whole wherever it is saved or kept as a draft. */
static bool open_imported(sr_request *request, const char *path, sr_error *error)
{
    sr_arena *arena = request->arena;
    const char *name = sr_path_last_name(path), *said = NULL;
    const char *const words[] = {"convert", "-q", "-o", "-", "--", name, NULL};
    sr_subcommand child;
    if (!sr_subcommand_start(words, sr_path_beside(arena, path, "."), &child, error))
        return false;
    char *text = NULL;
    size_t room = 0;
    const bool printed = getdelim(&text, &room, '\0', child.output) > 0;
    sr_arena_adopt(arena, text, free);
    if (!sr_subcommand_finish(arena, &child, &said) || !printed)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "%s", said);
    return opened(request, free_name(arena, path), text, "yaml", NULL);
}

static bool read_named(sr_request *request, const char **path, sr_text_file *file, sr_error *error)
{
    return sr_request_unpack(request, error, "{ss}", "path", path) && sr_request_confine(request, *path, error) &&
           sr_text_file_read(request->arena, *path, file, error);
}

static bool answer_open(sr_request *request, sr_error *error)
{
    const char *builtin = json_string_value(json_object_get(request->body, "builtin")), *path = NULL;
    if (builtin)
        return open_builtin(request, builtin, error);
    sr_text_file file;
    if (!read_named(request, &path, &file, error))
        return false;
    const bool is_sheet = sr_format_show.recognises(file.bytes) || sr_path_has_extension(path, ".csv .tsv");
    if (!is_sheet && sr_import_recognises(file.bytes))
        return open_imported(request, path, error);
    const char *text = sr_text_file_decode(request->arena, &file);
    if (!text)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "\"%s\" is not a scene, a cue sheet or an effect", path);
    return opened(request, path, text, is_sheet ? "csv" : "yaml", file.stamp);
}

static bool answer_stamp(sr_request *request, sr_error *error)
{
    const char *path = NULL;
    sr_text_file file;
    if (!read_named(request, &path, &file, error))
        return false;
    request->json = sr_json_pack("{ss?}", "stamp", file.stamp);
    return true;
}

static bool answer_save(sr_request *request, sr_error *error)
{
    const char *path = NULL, *text = NULL;
    json_t *old = NULL;
    if (!sr_request_unpack(request, error, "{ss ss so}", "path", &path, "text", &text, "stamp", &old) ||
        !sr_request_confine(request, path, error))
        return false;
    bool changed = false;
    const char *stamp = sr_text_file_save(request->arena, path, text, json_string_value(old), &changed, error);
    if (changed)
        request->status = SR_HTTP_CONFLICT;
    if (!stamp)
        return false;
    sr_draft_drop(request, path);
    request->json = sr_json_pack("{ss}", "stamp", stamp);
    return true;
}

static const sr_route routes[] = {
    {"session", answer_session}, {"open", answer_open}, {"stamp", answer_stamp}, {"save", answer_save}, {0},
};

const sr_route_group sr_file_routes = {routes};
