#include "render/pipeline.h"

#include "asset/av/sound.h"
#include "draw/gl/raster.h"
#include "load/compiled.h"
#include "media/sink.h"
#include "render/aov_drawing.h"
#include "render/preview.h"
#include "render/scheduler.h"
#include "render/soundtrack.h"
#include "render/workers.h"
#include "sim/sim.h"

#include <stdlib.h>

enum { PLANS = 3, STACKS = 2, FRAMES = 2 };
/* A preview has the sound of its footage, which the other outputs leave out. */
enum { OWN_MIX, PREVIEW_MIX, MIXES };

typedef struct {
    const sr_scene *scene;
    const sr_job *job;
    sr_render_context *render_context;
    const sr_clip *clip;
    sr_pool *pool;
    sr_inspector *inspector;
    sr_rasteriser *rasteriser;
    sr_drawing drawing;
    sr_aov_drawing *aovs; /* NULL if no output is a pass */
    sr_frame_plan plans[PLANS];
    sr_frame_stacks stacks[STACKS];
    size_t turn_of[PLANS]; /* of each item in hand, which picks its plan and stacks */
    size_t turn;
    atomic_size_t last_particles;
    sr_frame_forms frames[FRAMES];
    sr_sink **sinks;
    sr_preview *preview;               /* NULL if no output is one */
    sr_soundtrack *soundtracks[MIXES]; /* NULL if no output takes it */
    float *stereo;                     /* room for a second */
    size_t items_sounded;
    sr_workers *workers; /* if other processes draw the frames */
    sr_worker *worker;   /* if this is one of them */
} pipeline;

static bool is_preview(const sr_job *job, const sr_clip *clip, size_t output)
{
    return job->previews && !sr_job_aov(job, output) && clip->transparent &&
           sr_sink_drops_alpha(job->outputs[output], clip);
}

/* The clip as one output sees it. */
static sr_clip clip_for(const sr_scene *scene, const sr_job *job, const sr_clip *whole, size_t output)
{
    sr_clip clip = *whole;
    if (is_preview(job, whole, output)) {
        clip.transparent = clip.premultiplied = false;
        clip.has_sound |= scene->underlay.sound != NULL;
    }
    const sr_aov aov = sr_job_aov(job, output);
    if (aov) {
        clip.data = sr_aov_is_data(aov);
        clip.matte = clip.has_sound = false;
        memset(clip.sheet.background, 0, sizeof clip.sheet.background);
        /* The alpha of this map is no coverage, so no sink may change its colours by it. */
        clip.premultiplied = aov == SR_AOV_NEGATIVE;
        clip.transparent = clip.premultiplied || (clip.data && !sr_sink_drops_alpha(job->outputs[output], &clip));
    }
    return clip;
}

static int mix_for(const pipeline *self, size_t output)
{
    return self->scene->underlay.sound && is_preview(self->job, self->clip, output) ? PREVIEW_MIX : OWN_MIX;
}

static double seconds_of(const pipeline *self, size_t item)
{
    const sr_job *job = self->job;
    return job->frames ? sr_frame_seconds(&self->scene->facts, job->frames[item]) : job->still_seconds;
}

/* A plan holds every particle. A great many keep all the cores busy within each stage, so frames then go one at a time
 * through one plan, which saves the memory of the others. So it is with a gas. */
static bool crowded(void *context)
{
    enum { CROWD = 1 << 18 };
    const pipeline *self = context;
    return self->last_particles > CROWD || self->scene->gas_count;
}

static bool simulate(void *context, size_t item, sr_error *error)
{
    pipeline *self = context;
    return sr_inspector_seek(self->inspector, seconds_of(self, item), error);
}

static bool plan_frame(pipeline *self, size_t item, sr_rasteriser *rasteriser, sr_error *error)
{
    size_t count = 0;
    const sr_slice *slices = sr_sim_slices(self->inspector->sim, &count);
    self->turn += !crowded(self);
    self->turn_of[item % PLANS] = self->turn;
    size_t particles = 0;
    for (size_t i = 0; i < count; i++)
        particles += (size_t)slices[i].batch->count;
    self->last_particles = particles;
    sr_frame_plan *plan = &self->plans[self->turn % PLANS];
    return sr_drawing_prepare(&self->drawing, self->inspector, plan, error) &&
           (!self->aovs || sr_aov_drawing_draw(self->aovs, self->inspector, item, rasteriser, plan,
                                               &self->stacks[self->turn % STACKS], error)) &&
           sr_drawing_project(&self->drawing, self->inspector, rasteriser, plan, error);
}

static int projecting_stage(const sr_scene *scene, const sr_job *job)
{
    return job->aovs || sr_frame_projects_with_gl(&scene->draw_scene) ? SR_STAGE_RASTERISE : SR_STAGE_PROJECT;
}

static bool project(void *context, size_t item, sr_error *error)
{
    pipeline *self = context;
    return projecting_stage(self->scene, self->job) != SR_STAGE_PROJECT || plan_frame(self, item, NULL, error);
}

static bool rasterise(void *context, size_t item, sr_error *error)
{
    pipeline *self = context;
    if (!self->rasteriser)
        self->rasteriser = sr_render_context_fresh_rasteriser(self->render_context, error);
    if (!self->rasteriser || (projecting_stage(self->scene, self->job) == SR_STAGE_RASTERISE &&
                              !plan_frame(self, item, self->rasteriser, error)))
        return false;
    if (self->job->renderer)
        *self->job->renderer = sr_rasteriser_renderer(self->rasteriser);
    const size_t turn = self->turn_of[item % PLANS];
    return sr_frame_rasterise(&self->stacks[turn % STACKS], &self->plans[turn % PLANS], self->rasteriser, self->pool,
                              error);
}

static bool compose(void *context, size_t item, sr_error *error)
{
    (void)error;
    pipeline *self = context;
    const sr_frame_forms frame = self->worker ? sr_worker_room(self->worker) : self->frames[item % FRAMES];
    sr_drawing_compose(&self->drawing, &self->stacks[self->turn_of[item % PLANS] % STACKS], frame);
    if (self->worker)
        sr_worker_deliver(self->worker);
    return true;
}

/* The sample nearest to the start of a frame. */
static int64_t frame_sample(const sr_scene_facts *facts, int64_t frame)
{
    return (frame * facts->fps_denominator * SR_SAMPLE_RATE + facts->fps_numerator / 2) / facts->fps_numerator;
}

static bool write_samples(const pipeline *self, int64_t first, int64_t end, sr_error *error)
{
    for (; first < end; first += SR_SAMPLE_RATE) {
        const size_t count = end - first < SR_SAMPLE_RATE ? (size_t)(end - first) : SR_SAMPLE_RATE;
        for (int mix = 0; mix < MIXES; mix++) {
            if (self->soundtracks[mix] && !sr_soundtrack_mix(self->soundtracks[mix], first, count, self->stereo, error))
                return false;
            for (size_t i = 0; i < self->job->output_count; i++)
                if (mix_for(self, i) == mix && !sr_sink_write_sound(self->sinks[i], self->stereo, count, error))
                    return false;
        }
    }
    return true;
}

/* Each frame brings the sound of its own span. Frames that follow on are mixed together, which costs less. */
static bool encode_sound(void *context, size_t item, sr_error *error)
{
    pipeline *self = context;
    const sr_job *job = self->job;
    const sr_scene_facts *facts = &self->scene->facts;
    if (!self->stereo || item < self->items_sounded)
        return true;
    if (!job->frames) {
        const int64_t first = llround(job->still_seconds * SR_SAMPLE_RATE);
        return write_samples(self, first, first + frame_sample(facts, 1), error);
    }
    const int64_t first = frame_sample(facts, job->frames[item]);
    size_t next = item + 1;
    while (next < job->frame_count && job->frames[next] == job->frames[next - 1] + 1 &&
           frame_sample(facts, job->frames[next] + 1) - first <= SR_SAMPLE_RATE)
        next++;
    self->items_sounded = next;
    return write_samples(self, first, frame_sample(facts, job->frames[next - 1] + 1), error);
}

static bool encode(void *context, size_t item, sr_error *error)
{
    const pipeline *self = context;
    const sr_job *job = self->job;
    const int64_t number =
        job->frames ? job->frames[item] : llround(job->still_seconds / sr_frame_seconds(&self->scene->facts, 1));
    sr_frame_forms forms = self->frames[item % FRAMES];
    if (self->workers && !sr_workers_take(self->workers, &forms, error))
        return false;
    for (size_t i = 0; i < job->output_count; i++) {
        const sr_pixels form = sr_sink_pixels(self->sinks[i]);
        const sr_aov aov = sr_job_aov(job, i);
        sr_frame frame = {number, (aov ? sr_aov_drawing_frame(self->aovs, item, aov) : forms).as[form]};
        if (is_preview(job, self->clip, i) &&
            !(frame.rgba = sr_preview_lay(self->preview, frame.rgba, form, seconds_of(self, item), error)))
            return false;
        if (!sr_sink_write(self->sinks[i], &frame, error))
            return false;
    }
    if (job->take_frame)
        job->take_frame(job->context, item, forms.as[SR_SRGB8]);
    return encode_sound(context, item, error);
}

static bool check_job(const sr_scene *scene, const sr_job *job, const sr_clip *clip, sr_error *error)
{
    if (!sr_drawing_check(scene, job->settings.supersample, error))
        return false;
    for (size_t i = 0; i < job->output_count; i++) {
        const sr_clip own = clip_for(scene, job, clip, i);
        if (!sr_sink_check(job->outputs[i], &own, error))
            return false;
    }
    return true;
}

static void open_drawing(pipeline *self)
{
    sr_render_context_expect_drawing(self->render_context);
    self->pool = sr_render_context_pool(self->render_context);
    self->inspector = sr_inspector_new(self->scene, true, self->pool);
    sr_render_settings settings = self->job->settings;
    settings.gl = sr_render_context_source(self->render_context);
    sr_drawing_start(&self->drawing, self->scene, settings, self->pool);
}

/* Frames are made only in the forms that have room here. */
static void make_room(pipeline *self, const sr_clip *clip, sr_pixels pixels)
{
    for (int i = 0; i < FRAMES && !self->frames[i].as[pixels]; i++)
        self->frames[i].as[pixels] = sr_alloc_aligned(sr_pixel_bytes(pixels) * clip->width * clip->height);
}

/* The process ends soon after, so nothing is released. */
static bool draw_share(sr_worker *worker, const sr_scene *scene, const sr_job *share,
                       double busy_seconds[SR_STAGE_COUNT], sr_error *error)
{
    pipeline self = {scene, share, sr_render_context_new(share->settings.gl, share->threads), .worker = worker};
    sr_scheduled_stage stages[] = {
        [SR_STAGE_SIMULATE] = {simulate, 1, projecting_stage(scene, share)},
        [SR_STAGE_PROJECT] = {project, PLANS, SR_STAGE_COMPOSE, crowded},
        [SR_STAGE_RASTERISE] = {rasterise, STACKS, SR_STAGE_COMPOSE},
        [SR_STAGE_COMPOSE] = {compose},
    };
    const sr_scheduler scheduler = {stages, SR_COUNT(stages), SR_STAGE_RASTERISE, true, share->frame_count, &self};
    open_drawing(&self);
    const bool ok = sr_scene_detach(scene, error) && sr_scheduler_run(&scheduler, error);
    for (size_t stage = 0; stage < SR_COUNT(stages); stage++)
        busy_seconds[stage] = stages[stage].busy_seconds;
    return ok;
}

static void open_pipeline(pipeline *self, bool draws)
{
    const sr_job *job = self->job;
    const sr_clip *clip = self->clip;
    self->render_context =
        job->render_context ? job->render_context : sr_render_context_new(job->settings.gl, job->threads);
    self->sinks = sr_alloc(job->output_count, sizeof(sr_sink *));
    self->workers = draws ? sr_workers_start(self->scene, job, self->render_context, draw_share) : NULL;
    if (!draws || self->workers)
        self->pool = sr_render_context_pool(self->render_context);
    else
        open_drawing(self);
    if (job->take_frame)
        make_room(self, clip, SR_SRGB8);
    unsigned wanted[SR_AOV_COUNT] = {0};
    for (size_t i = 0; i < job->output_count; i++) {
        const sr_clip own = clip_for(self->scene, job, clip, i);
        if (sr_job_aov(job, i))
            wanted[job->aovs[i]] |= 1U << sr_sink_pixels_for(job->outputs[i], &own);
        else if (sr_sink_takes_frames(job->outputs[i]))
            make_room(self, clip, sr_sink_pixels_for(job->outputs[i], &own));
    }
    if (draws && job->aovs)
        self->aovs = sr_aov_drawing_new(&self->drawing, wanted, STACKS + FRAMES);
}

/* Loading FFmpeg and starting an encoder take as long as several frames, so the first are drawn meanwhile. */
static bool open_sinks(void *context, sr_error *error)
{
    pipeline *self = context;
    const sr_job *job = self->job;
    for (size_t i = 0; i < job->output_count; i++) {
        const sr_clip clip = clip_for(self->scene, job, self->clip, i);
        if (!self->preview && is_preview(job, self->clip, i))
            self->preview = sr_preview_new(self->scene, job->settings.premultiplied, self->pool);
        const int mix = mix_for(self, i);
        if (!self->soundtracks[mix] && sr_sink_takes_sound(job->outputs[i], &clip)) {
            self->soundtracks[mix] =
                sr_soundtrack_new(mix == OWN_MIX ? self->scene : sr_preview_scene(self->preview), self->pool);
            self->stereo = self->stereo ? self->stereo : sr_alloc(SR_SAMPLE_RATE, 2 * sizeof(float));
        }
        self->sinks[i] = sr_sink_open(job->outputs[i], &clip, self->pool, error);
        if (!self->sinks[i])
            return false;
    }
    return true;
}

static void close_pipeline(pipeline *self)
{
    sr_workers_free(&self->workers);
    for (size_t i = self->job->output_count; i-- > 0;)
        sr_sink_close(&self->sinks[i]);
    free(self->sinks);
    free(self->stereo);
    for (int mix = 0; mix < MIXES; mix++)
        sr_soundtrack_free(&self->soundtracks[mix]);
    sr_preview_free(&self->preview);
    for (int i = 0; i < FRAMES; i++)
        for (int form = 0; form < SR_PIXEL_FORMS; form++)
            free(self->frames[i].as[form]);
    for (int i = 0; i < PLANS; i++)
        sr_frame_plan_release(&self->plans[i]);
    for (int i = 0; i < STACKS; i++)
        sr_frame_stacks_release(&self->stacks[i]);
    sr_aov_drawing_free(&self->aovs);
    sr_drawing_release(&self->drawing);
    sr_inspector_free(&self->inspector);
    if (!self->job->render_context)
        sr_render_context_free(&self->render_context);
}

static bool for_each_sink(const pipeline *self, bool (*act)(sr_sink *sink, sr_error *error), sr_error *error)
{
    for (size_t i = 0; i < self->job->output_count; i++)
        if (!act(self->sinks[i], error))
            return false;
    return true;
}

bool sr_job_draws(const sr_job *job)
{
    for (size_t i = 0; i < job->output_count; i++)
        if (sr_sink_takes_frames(job->outputs[i]))
            return true;
    return job->take_frame != NULL;
}

static sr_clip clip_of(const sr_scene *scene, const sr_job *job)
{
    const sr_scene_facts *facts = &scene->facts;
    const size_t frame_count = job->frames ? job->frame_count : 1;
    return (sr_clip){facts->width,
                     facts->height,
                     facts->fps_numerator,
                     facts->fps_denominator,
                     (int64_t)frame_count,
                     facts->transparent,
                     job->codec,
                     job->preset,
                     job->crf,
                     sr_scene_has_sound(scene),
                     .provenance = job->provenance,
                     .premultiplied = job->settings.premultiplied,
                     .matte = job->matte,
                     .part = job->part,
                     .depth_16 = job->depth_16,
                     .depth_10 = job->depth_10,
                     .sheet = job->sheet,
                     .timecode = job->timecode,
                     .first_frame =
                         job->frames ? job->frames[0] : llround(job->still_seconds / sr_frame_seconds(facts, 1)),
                     .first_number = job->first_number};
}

bool sr_render_check(const sr_scene *scene, const sr_job *job, sr_error *error)
{
    const sr_clip clip = clip_of(scene, job);
    return check_job(scene, job, &clip, error);
}

bool sr_render(const sr_scene *scene, const sr_job *job, double busy_seconds[SR_STAGE_COUNT], sr_error *error)
{
    const sr_clip clip = clip_of(scene, job);
    if (!check_job(scene, job, &clip, error))
        return false;
    pipeline self = {scene, job, .clip = &clip};
    sr_scheduled_stage stages[SR_STAGE_COUNT] = {
        [SR_STAGE_SIMULATE] = {simulate, 1, projecting_stage(scene, job)},
        [SR_STAGE_PROJECT] = {project, PLANS, SR_STAGE_COMPOSE, crowded},
        [SR_STAGE_RASTERISE] = {rasterise, STACKS, SR_STAGE_COMPOSE},
        [SR_STAGE_COMPOSE] = {compose, FRAMES, SR_STAGE_ENCODE},
        [SR_STAGE_ENCODE] = {encode, .begin = open_sinks},
    };
    sr_scheduler scheduler = {
        stages, SR_STAGE_COUNT, SR_STAGE_RASTERISE, job->threads > 1 && clip.frame_count > 1, (size_t)clip.frame_count,
        &self,  job->progress,  job->context};
    const bool draws = sr_job_draws(job);
    open_pipeline(&self, draws);
    if (!draws || self.workers) {
        stages[SR_STAGE_ENCODE].work = draws ? encode : encode_sound;
        scheduler.stages = &stages[SR_STAGE_ENCODE];
        scheduler.stage_count = 1;
        scheduler.home_stage = 0;
    }
    bool ok = sr_scheduler_run(&scheduler, error);
    const double began = sr_clock_seconds();
    ok = ok && for_each_sink(&self, sr_sink_finish, error) && for_each_sink(&self, sr_sink_commit, error);
    stages[SR_STAGE_ENCODE].busy_seconds += sr_clock_seconds() - began;
    for (int stage = 0; stage < SR_STAGE_COUNT; stage++)
        busy_seconds[stage] = stages[stage].busy_seconds;
    if (ok && self.workers)
        sr_workers_add_busy(self.workers, busy_seconds);
    close_pipeline(&self);
    return ok;
}
