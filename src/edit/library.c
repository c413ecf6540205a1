/* What there is to start from: the built-in effects, and the files in the folder. */
#include "edit/routes.h"
#include "import/import.h"
#include "load/builtin.h"
#include "scene/yaml.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* The folder may be a home folder, or hold sequences of frames. The walk is breadth first, so the nearest are kept. */
enum { MOST_FILES = 2000, MOST_FOLDERS = 200, MOST_MEDIA_IN_FOLDER = 200, PEEK_BYTES = 8192 };

static bool is_sheet(sr_bytes start)
{
    return sr_format_show.recognises(start);
}

static bool is_json_scene(sr_bytes start)
{
    const char *text = (const char *)start.data;
    return strstr(text, "\"emitters\"") || strstr(text, "\"extends\"") || strstr(text, "\"cues\"");
}

typedef struct {
    const char *name, *extensions;
    bool opens;                       /* as a document */
    bool (*confirms)(sr_bytes start); /* where other files have the same extension */
} library_kind;

static const library_kind kinds[] = {
    {"scene", ".yaml .yml", true},
    {"scene", ".json", true, is_json_scene},
    {"sheet", ".csv .tsv .txt", true, is_sheet},
    {"imported", ".pex .plist .psi .p", true},
    {"image", ".png .jpg .jpeg .webp .tif .tiff .tga .bmp .exr .svg .svgz"},
    {"movie", ".mp4 .m4v .mov .mkv .webm .avi .mxf .gif"},
    {"sound", ".wav .mp3 .flac .ogg .opus .m4a .aac .aif .aiff"},
    {"model", ".obj .gltf .glb .ply .stl"},
};

typedef struct {
    sr_request *request;
    SR_ARRAY(const char *) folders; /* each is empty or ends in a slash */
    json_t *files;
} folder_walk;

static bool starts_as(const library_kind *kind, const char *path)
{
    uint8_t start[PEEK_BYTES + 1] = {0};
    sr_error unreadable = {0};
    FILE *file = sr_file_open(path, SR_NOWHERE, &unreadable);
    if (!file)
        return false;
    const size_t size = fread(start, 1, PEEK_BYTES, file);
    fclose(file);
    return kind->confirms((sr_bytes){start, size});
}

static const library_kind *kind_of(const char *path)
{
    static const library_kind other = {"other"};
    for (const library_kind *kind = kinds; kind < kinds + SR_COUNT(kinds); kind++)
        if (sr_path_has_extension(path, kind->extensions) && (!kind->confirms || starts_as(kind, path)))
            return kind;
    return &other;
}

/* A link counts if it leads to a file within the folder. One to a folder could lead round in a circle. */
static bool is_listed_file(const sr_request *request, const char *path, struct stat facts)
{
    if (S_ISLNK(facts.st_mode) &&
        !(sr_folder_holds(request->arena, request->session->folder, path) && stat(path, &facts) == 0))
        return false;
    return S_ISREG(facts.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "node_modules") != 0;
}

static void list_folder(folder_walk *walk, const char *folder)
{
    sr_arena *arena = walk->request->arena;
    struct dirent **entries = NULL;
    const int count = scandir(*folder ? folder : ".", &entries, is_visible, versionsort);
    for (int i = 0, media = 0; i < count; i++) {
        const char *path = sr_arena_printf(arena, "%s%s", folder, entries[i]->d_name);
        free(entries[i]);
        struct stat facts;
        if (json_array_size(walk->files) == MOST_FILES || lstat(path, &facts) != 0)
            continue;
        if (S_ISDIR(facts.st_mode) && walk->folders.count < MOST_FOLDERS)
            SR_PUSH(walk->folders, sr_arena_printf(arena, "%s/", path));
        const library_kind *kind = is_listed_file(walk->request, path, facts) ? kind_of(path) : NULL;
        /* A name that is not UTF-8 could not be asked for, and json_pack refuses it. */
        if (kind && (kind->opens || media++ < MOST_MEDIA_IN_FOLDER))
            json_array_append_new(walk->files, json_pack("{ss ss}", "path", path, "kind", kind->name));
    }
    free((void *)entries);
}

static json_t *list_files(sr_request *request)
{
    folder_walk walk = {request, .files = sr_json_pack("[]")};
    SR_PUSH(walk.folders, "");
    for (size_t i = 0; i < walk.folders.count && json_array_size(walk.files) < MOST_FILES; i++)
        list_folder(&walk, walk.folders.items[i]);
    free((void *)walk.folders.items);
    return walk.files;
}

static bool answer_library(sr_request *request, sr_error *error)
{
    json_t *effects = sr_json_pack("[]");
    request->json = sr_json_pack("{so so}", "effects", effects, "files", list_files(request));
    for (const sr_builtin *builtin = sr_builtins; builtin->name; builtin++) {
        const sr_node *root = sr_yaml_read(request->arena, builtin->text, builtin->name, error);
        if (!root)
            return false;
        const sr_node *description = sr_node_get(root, "description");
        sr_json_add(effects, NULL,
                    sr_json_pack("{ss ss sb}", "name", builtin->name, "description",
                                 description ? description->text : "", "shell", builtin->shell));
    }
    return true;
}

static const sr_route routes[] = {{"library", answer_library}, {0}};

const sr_route_group sr_library_routes = {routes};
