/* A draft's file holds the real path, a NUL, and the JSON that the page sent. A path need not be valid in JSON. */
#include "edit/drafts.h"

#include "base/hash64.h"
#include "edit/routes.h"
#include "media/output.h"
#include "scene/yaml.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_DRAFT_BYTES = 4 * SR_MAX_SCENE_BYTES };

typedef struct {
    struct timespec kept;
    json_t *draft;
} dated_draft;

/* NULL if there is no state folder. */
static const char *draft_file(const sr_request *request, const char *path)
{
    const char *folder = request->session->drafts, *real = sr_path_resolve(request->arena, path);
    return folder ? sr_arena_printf(request->arena, "%s/%016" PRIx64 ".draft", folder, sr_fold_text(0, real)) : NULL;
}

void sr_draft_drop(const sr_request *request, const char *path)
{
    const char *file = draft_file(request, path);
    if (file)
        unlink(file);
}

static bool answer_drop(sr_request *request, sr_error *error)
{
    const char *path = NULL;
    if (!sr_request_unpack(request, error, "{ss}", "path", &path) || !sr_request_confine(request, path, error))
        return false;
    sr_draft_drop(request, path);
    return true;
}

static bool answer_keep(sr_request *request, sr_error *error)
{
    sr_arena *arena = request->arena;
    const char *path = NULL, *text = NULL, *folder = request->session->drafts;
    if (!sr_request_unpack(request, error, "{ss ss}", "path", &path, "text", &text) ||
        !sr_request_confine(request, path, error))
        return false;
    if (!folder)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "unsaved work needs HOME or XDG_STATE_HOME to be kept");
    if (!sr_make_folders(folder, error))
        return false;
    if (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot make \"%s\": %s", folder, strerror(errno));
    const char *real = sr_path_resolve(arena, path);
    const char *draft = sr_json_dump(arena, json_incref((json_t *)request->body), SR_JSON_ONE_LINE);
    const sr_bytes bytes = {(const uint8_t *)sr_arena_printf(arena, "%s%c%s", real, '\0', draft),
                            strlen(real) + 1 + strlen(draft)};
    return sr_output_save(&(sr_new_file){draft_file(request, path), bytes}, 1, error);
}

/* NULL if it is damaged, or is of a file elsewhere. */
static json_t *read_draft(sr_arena *arena, const sr_edit_session *session, const char *file)
{
    sr_bytes bytes;
    sr_error unreadable = {0};
    if (!sr_file_read(arena, file, MOST_DRAFT_BYTES, SR_NOWHERE, &bytes, &unreadable))
        return NULL;
    const char *real = (const char *)bytes.data;
    const bool named = session->real_path && strcmp(real, session->real_path) == 0;
    const size_t start = strlen(real) + 1, inside = strlen(session->folder) + (session->folder[1] != '\0');
    if (start > bytes.size || !(named || (strncmp(real, session->folder, inside - 1) == 0 && real[inside - 1] == '/')))
        return NULL;
    json_t *draft = json_loadb(real + start, bytes.size - start, 0, NULL);
    const char *path = json_string_value(json_object_get(draft, "path"));
    if (!path) {
        json_decref(draft);
        return NULL;
    }
    /* It may have been kept while another folder was the scene's. */
    if (named || strcmp(sr_path_resolve(arena, path), real) != 0)
        sr_json_add(draft, "path", sr_json_text(named ? session->path : real + inside));
    return draft;
}

static int latest_first(const void *first, const void *second)
{
    const struct timespec a = ((const dated_draft *)first)->kept, b = ((const dated_draft *)second)->kept;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec ? 1 : -1) : (int)(b.tv_nsec - a.tv_nsec);
}

static bool answer_drafts(sr_request *request, sr_error *error)
{
    (void)error;
    const char *folder = request->session->drafts;
    request->json = sr_json_pack("[]");
    DIR *listing = folder ? opendir(folder) : NULL;
    if (!listing)
        return true;
    SR_ARRAY(dated_draft) found = {0};
    for (const struct dirent *entry; (entry = readdir(listing));) {
        sr_arena *scratch = sr_arena_new();
        const char *file = sr_arena_printf(scratch, "%s/%s", folder, entry->d_name);
        struct stat facts;
        const bool whole = entry->d_name[0] != '.' && stat(file, &facts) == 0 && S_ISREG(facts.st_mode);
        json_t *draft = whole ? read_draft(scratch, request->session, file) : NULL;
        if (draft)
            SR_PUSH(found, (dated_draft){facts.st_mtim, draft});
        sr_arena_free(&scratch);
    }
    closedir(listing);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, latest_first);
    for (size_t i = 0; i < found.count; i++)
        sr_json_add(request->json, NULL, found.items[i].draft);
    free(found.items);
    return true;
}

static const sr_route routes[] = {
    {"drafts", answer_drafts}, {"keep-draft", answer_keep}, {"drop-draft", answer_drop}, {0}};

const sr_route_group sr_draft_routes = {routes};
