#include "load/music.h"

#include "asset/music/reader.h"
#include "scene/bind.h"

typedef struct {
    sr_loader *loader;
    const sr_node *root;
    bool builtin; /* so it is meant to be tried without music */
} scene_being_loaded;

static const sr_music_analysis *analyse(const sr_music *music, const sr_footage *footage, sr_arena *arena,
                                        sr_error *error)
{
    const char *path = NULL;
    if (!sr_music_path(music, arena, &path, error))
        return NULL;
    sr_music_timing timing = {music->offset, music->bpm, music->first_beat};
    if (!music->file.node && footage && sr_footage_describe(footage)->has_sound) {
        path = sr_footage_describe(footage)->path;
        timing.offset = 0;
    }
    if (!path)
        return sr_music_stand_in(arena, timing);
    sr_spectrogram spectrogram = {0};
    return sr_spectrogram_of_file(&spectrogram, path, arena, music->file.node ? music->file.node->where : SR_NOWHERE,
                                  error)
               ? sr_music_analyse(arena, spectrogram, timing)
               : NULL;
}

/* The first to ask may be a key of the top document that is bound before its `music` is. */
static const sr_music_analysis *analyse_while_loading(void *context, sr_error *error)
{
    const scene_being_loaded *self = context;
    sr_loader *loader = self->loader;
    const sr_scoped from = {sr_node_get(self->root, "music"), loader->top_scope};
    sr_music music = {0};
    sr_footage *footage = NULL;
    if (!sr_bind(sr_music_keys, &music, from, "\"music\"", "music", error) || !sr_music_check(&music, from, error) ||
        !sr_background_footage(loader, self->root, &footage, error))
        return NULL;
    const sr_music_analysis *analysis = analyse(&music, footage, loader->arena, error);
    if (analysis && analysis->stand_in && !from.node && !self->builtin)
        sr_loader_warn(loader, "the scene follows music but has none, so it hears a silent stand-in at 120 bpm; "
                               "add -D music=FILE, or music: none to keep that");
    return analysis;
}

void sr_music_attach(sr_loader *loader, const sr_node *root, bool builtin)
{
    const scene_being_loaded context = {loader, root, builtin};
    const sr_music_source source = {loader->arena, analyse_while_loading,
                                    sr_arena_copy(loader->arena, &context, sizeof context)};
    loader->scene->music_source = sr_arena_copy(loader->arena, &source, sizeof source);
}

const sr_music_analysis *sr_scene_analyse_music(const sr_scene *scene, sr_arena *arena, sr_error *error)
{
    const sr_music_analysis *known = scene->music_source->analysis;
    return known ? known
                 : analyse(&scene->top->music, scene->footage ? scene->footage : scene->underlay.footage, arena, error);
}
