/* The functions of sparkreel.h. Each hands a task to the player's owner thread. */
#include "sparkreel.h"

#include "draw/gl/raster.h"
#include "embed/arrays.h"
#include "embed/load_args.h"
#include "embed/owner_thread.h"
#include "render/renderer.h"
#include "scene/yaml.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sr_player {
    sr_owner_thread *owner_thread;
    sr_render_settings settings;
    sr_pool *pool;
    sr_load_args args;
    sr_scene *scene;
    sr_load_args next_args; /* these two only while a load is under way */
    sr_scene *next_scene;
    sr_player_facts facts;
    double seconds;
    sr_inspector *inspector; /* at `seconds`; NULL until it is needed, and after it has failed */
    sr_arrays *arrays;
    sr_rasteriser *rasteriser; /* these two are NULL until the first frame is drawn */
    sr_renderer *renderer;
};

/* The arguments of a call, for the owner thread. Each task uses only its own. */
typedef struct {
    sr_player *player;
    const char *source, *key, *value;
    const sr_bytes *text; /* NULL if the source is to be read */
    sr_player_options options;
    double seconds;
    int64_t frame;
    uint8_t *top_row;
    ptrdiff_t stride;
    const sr_particles *groups; /* these two are results */
    size_t count;
} player_request;

static void report(const sr_error *error, sr_failure *failure)
{
    if (!failure)
        return;
    *failure = (sr_failure){error->status == SR_BAD_INPUT, .out_of_memory = error->out_of_memory, .line = error->line,
                            .column = error->column};
    snprintf(failure->file, sizeof failure->file, "%.*s", error->file_length, error->message);
    snprintf(failure->cause, sizeof failure->cause, "%s", error->message + error->cause_start);
    snprintf(failure->message, sizeof failure->message, "%s", error->message);
}

/* What was being worked on when memory ran out may be half built. The next call builds it again from the scene. */
static bool clean_up(void *context, sr_error *error)
{
    sr_player *self = context;
    sr_scene_free(&self->next_scene);
    sr_arena_free(&self->next_args.arena);
    if (error->out_of_memory) {
        sr_renderer_free(&self->renderer);
        sr_rasteriser_free(&self->rasteriser);
        sr_inspector_free(&self->inspector);
    }
    return true;
}

static bool run(sr_owner_task *task, player_request *request, sr_failure *failure)
{
    sr_player *self = request->player;
    sr_error error = {0};
    if (sr_owner_thread_run(self->owner_thread, task, request, &error))
        return true;
    sr_owner_thread_run(self->owner_thread, clean_up, self, &error);
    report(&error, failure);
    return false;
}

const char *sr_version(void)
{
    return SR_VERSION;
}

/* ---- Loading ---- */

static const char *const *list_of(sr_arena *arena, const char *const *texts, size_t count)
{
    const char **list = sr_arena_alloc(arena, count + 1, sizeof *list);
    for (size_t i = 0; i < count; i++)
        list[i] = texts[i];
    return list;
}

static sr_player_facts facts_of(sr_arena *arena, const sr_scene_facts *facts)
{
    const char **params = sr_arena_alloc(arena, facts->param_count + 1, sizeof *params);
    for (size_t i = 0; i < facts->param_count; i++)
        params[i] = facts->params[i].name;
    return (sr_player_facts){facts->width,
                             facts->height,
                             facts->fps_numerator,
                             facts->fps_denominator,
                             facts->frames,
                             facts->transparent,
                             facts->loops,
                             params,
                             list_of(arena, facts->variables, facts->variable_count),
                             list_of(arena, facts->warnings, facts->warning_count)};
}

static bool check_time(const sr_scene *scene, double seconds, sr_error *error)
{
    const double horizon = sr_scene_describe(scene)->horizon;
    if (!(seconds >= 0 && seconds <= SR_MAX_SECONDS))
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "the time must be from 0 to %d s, not %g", SR_MAX_SECONDS,
                       seconds);
    return seconds <= horizon ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "%g s is past the %g s for which this scene's endless cues are laid out; set a longer \"duration\"",
                   seconds, horizon);
}

static void unload(sr_player *self)
{
    sr_renderer_forget(self->renderer);
    sr_inspector_free(&self->inspector);
    sr_scene_free(&self->scene);
    sr_arena_free(&self->args.arena);
}

/* The player changes only if this succeeds. */
static bool load(sr_player *self, const sr_load_args *from, const char *assignment, sr_error *error)
{
    self->next_args = sr_load_args_copy(from, assignment);
    sr_scene *scene = self->next_scene = sr_scene_load(self->next_args.source, &self->next_args.options, error);
    if (!scene || !sr_drawing_check(scene, self->settings.supersample, error) ||
        !check_time(scene, self->seconds, error))
        return false;
    self->facts = facts_of(self->next_args.arena, sr_scene_describe(scene));
    unload(self);
    self->args = self->next_args;
    self->scene = scene;
    self->next_args = (sr_load_args){0};
    self->next_scene = NULL;
    return true;
}

static bool check_open(const player_request *request, sr_error *error)
{
    const sr_player_options *options = &request->options;
    const char *fault = !request->source ? "the scene has no name"
                        : !request->text && strcmp(request->source, "-") == 0
                            ? "the library does not read standard input"
                        : request->text && !request->text->data             ? "the scene's bytes are NULL"
                        : (unsigned)options->quality > SR_QUALITY_REFERENCE ? "\"quality\" is out of range"
                        : (unsigned)options->gl > SR_DRAW_ON_GPU            ? "\"gl\" is out of range"
                                                                            : NULL;
    if (fault)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "%s", fault);
    if (request->text && request->text->size > SR_MAX_SCENE_BYTES)
        return sr_fail(error, SR_BAD_INPUT, (sr_where){request->source}, "the scene is past the limit of %d MiB",
                       SR_MAX_SCENE_BYTES >> 20);
    if (options->supersample < 0 || options->supersample > SR_MAX_SUPERSAMPLE)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "\"supersample\" must be from 0 to %d", SR_MAX_SUPERSAMPLE);
    return (options->threads >= 0 && options->threads <= SR_MAX_THREADS) ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "\"threads\" must be from 0 to %d", SR_MAX_THREADS);
}

static bool do_open(void *context, sr_error *error)
{
    static const sr_quality qualities[] = {
        [SR_QUALITY_NORMAL] = SR_NORMAL, [SR_QUALITY_DRAFT] = SR_DRAFT, [SR_QUALITY_REFERENCE] = SR_REFERENCE};
    static const sr_gl_source sources[] = {[SR_DRAW_IN_SOFTWARE] = SR_GL_SOFTWARE,
                                           [SR_DRAW_ON_OSMESA] = SR_GL_OSMESA,
                                           [SR_DRAW_ON_EGL] = SR_GL_EGL,
                                           [SR_DRAW_ON_GPU] = SR_GL_GPU};
    const player_request *request = context;
    const sr_player_options *options = &request->options;
    sr_player *self = request->player;
    if (!check_open(request, error))
        return false;
    self->settings = (sr_render_settings){qualities[options->quality], options->supersample ? options->supersample : 1,
                                          options->premultiplied, sources[options->gl]};
    self->pool = sr_pool_new(options->threads ? options->threads : sr_available_cores());
    self->arrays = sr_arrays_new();
    sr_load_args borrowed = {.source = request->source,
                             .options = {.size = options->size,
                                         .background = options->background,
                                         .zoom = options->zoom,
                                         .texture = options->texture,
                                         .cache = options->cache,
                                         .sets = options->set,
                                         .text = request->text ? *request->text : (sr_bytes){0}}};
    while (options->set && options->set[borrowed.options.set_count])
        borrowed.options.set_count++;
    return load(self, &borrowed, NULL, error);
}

static sr_player *open_player(const char *source, const sr_bytes *text, const sr_player_options *options,
                              sr_failure *failure)
{
    sr_error error = {0};
    sr_player *self = calloc(1, sizeof *self); /* not sr_alloc: this is the host's thread */
    if (self)
        self->owner_thread = sr_owner_thread_new(&error);
    else
        sr_error_set_out_of_memory(&error);
    if (!self || !self->owner_thread) {
        report(&error, failure);
        free(self);
        return NULL;
    }
    if (run(do_open,
            &(player_request){self, source, .text = text, .options = options ? *options : (sr_player_options){0}},
            failure))
        return self;
    sr_player_close(self);
    return NULL;
}

sr_player *sr_player_open(const char *source, const sr_player_options *options, sr_failure *failure)
{
    return open_player(source, NULL, options, failure);
}

sr_player *sr_player_open_memory(const void *bytes, size_t size, const char *name, const sr_player_options *options,
                                 sr_failure *failure)
{
    return open_player(name ? name : "<memory>", &(sr_bytes){bytes, size}, options, failure);
}

static bool do_close(void *context, sr_error *error)
{
    (void)error;
    sr_player *self = ((player_request *)context)->player;
    unload(self);
    sr_renderer_free(&self->renderer);
    sr_rasteriser_free(&self->rasteriser);
    sr_arrays_free(&self->arrays);
    sr_pool_free(&self->pool);
    return true;
}

void sr_player_close(sr_player *player)
{
    if (!player)
        return;
    run(do_close, &(player_request){player}, NULL);
    sr_owner_thread_free(&player->owner_thread);
    free(player);
}

static bool do_set(void *context, sr_error *error)
{
    const player_request *request = context;
    if (!request->key || !request->value || strchr(request->key, '='))
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "expected a key, with no \"=\" in it, and a value");
    sr_arena *arena = sr_arena_new();
    const bool loaded = load(request->player, &request->player->args,
                             sr_arena_printf(arena, "%s=%s", request->key, request->value), error);
    sr_arena_free(&arena);
    return loaded;
}

bool sr_player_set(sr_player *player, const char *key, const char *value, sr_failure *failure)
{
    return run(do_set, &(player_request){player, .key = key, .value = value}, failure);
}

const sr_player_facts *sr_player_describe(const sr_player *player)
{
    return &player->facts;
}

/* ---- Playing ---- */

static bool go_to(sr_player *self, double seconds, sr_error *error)
{
    if (self->inspector && seconds == self->seconds)
        return true;
    if (!self->inspector)
        self->inspector = sr_inspector_new(self->scene, true, self->pool);
    if (!sr_inspector_seek(self->inspector, seconds, error)) {
        sr_inspector_free(&self->inspector);
        return false;
    }
    self->seconds = seconds;
    return true;
}

static bool do_seek(void *context, sr_error *error)
{
    const player_request *request = context;
    return check_time(request->player->scene, request->seconds, error) &&
           go_to(request->player, request->seconds, error);
}

bool sr_player_seek(sr_player *player, double seconds, sr_failure *failure)
{
    return run(do_seek, &(player_request){player, .seconds = seconds}, failure);
}

/* Even the division is the owner thread's, since the caller may round another way. */
static bool do_seek_frame(void *context, sr_error *error)
{
    player_request *request = context;
    const sr_scene_facts *facts = sr_scene_describe(request->player->scene);
    if (request->frame < 0 || request->frame > INT64_MAX / facts->fps_denominator)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "there is no frame %" PRId64, request->frame);
    request->seconds = sr_frame_seconds(facts, request->frame);
    return do_seek(request, error);
}

bool sr_player_seek_frame(sr_player *player, int64_t frame, sr_failure *failure)
{
    return run(do_seek_frame, &(player_request){player, .frame = frame}, failure);
}

static bool do_list(void *context, sr_error *error)
{
    player_request *request = context;
    sr_player *self = request->player;
    if (!go_to(self, self->seconds, error))
        return false;
    request->groups =
        sr_arrays_fill(self->arrays, self->inspector, sr_scene_describe(self->scene)->variable_count, &request->count);
    return true;
}

bool sr_player_particles(sr_player *player, const sr_particles **groups, size_t *count, sr_failure *failure)
{
    player_request request = {player};
    const bool listed = run(do_list, &request, failure);
    *groups = request.groups;
    *count = request.count;
    return listed;
}

static bool do_render(void *context, sr_error *error)
{
    const player_request *request = context;
    sr_player *self = request->player;
    const ptrdiff_t row_bytes = (ptrdiff_t)sr_pixel_bytes(SR_SRGB8) * self->facts.width;
    if (!request->top_row || (request->stride < row_bytes && request->stride > -row_bytes))
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "a frame needs a buffer with a stride of at least %td bytes",
                       row_bytes);
    if (!self->rasteriser)
        self->rasteriser = sr_rasteriser_new(sr_gl_create(self->settings.gl), error);
    if (self->rasteriser && !self->renderer)
        self->renderer = sr_renderer_new(self->settings, self->rasteriser, self->pool);
    const uint8_t *frame = self->renderer && go_to(self, self->seconds, error)
                               ? sr_renderer_draw(self->renderer, self->scene, self->inspector, error)
                               : NULL;
    for (ptrdiff_t y = 0; frame && y < self->facts.height; y++)
        memcpy(request->top_row + y * request->stride, frame + y * row_bytes, (size_t)row_bytes);
    return frame != NULL;
}

bool sr_player_render(sr_player *player, uint8_t *top_row, ptrdiff_t stride, sr_failure *failure)
{
    return run(do_render, &(player_request){player, .top_row = top_row, .stride = stride}, failure);
}
