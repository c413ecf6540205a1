#include "render/trim.h"

#include "load/compiled.h"
#include "render/pipeline.h"

#include <libavutil/rational.h>
#include <stdlib.h>

enum { SURVEY_SIDE = 256, MOST_FRAMES = 256, MOST_SURVEYS = 3 };
/* An effect that is smaller than this in a survey gets a closer one. */
enum { LEAST_SPAN = 32 };
/* Alpha under this share of its frame's highest is the veil of a bloom, which has no end. */
#define VEIL 0.06f
/* A frame looks empty with no alpha over the first, or none over the second and only dregs of what there has been. */
enum { FAINTEST = 3, FAINT = 64 };
#define DREGS 0.003f
/* A line of pixels with less than this share of the fullest one's alpha holds only strays. */
#define STRAYS 0.05f

typedef struct {
    int size[2];
    uint32_t *fullest[2]; /* the most alpha that each column, and each row, holds in any one frame */
    float most;           /* the most alpha that a frame has held so far */
    size_t shown;         /* how many frames there are before all look empty */
} trim_survey;

typedef struct {
    float low[2], high[2]; /* in shares of the frame */
} extent;

static void take_frame(void *context, size_t item, const uint8_t *rgba)
{
    trim_survey *self = context;
    int highest = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < (size_t)self->size[0] * self->size[1]; i++) {
        highest = sr_max_int(highest, rgba[4 * i + 3]);
        total += rgba[4 * i + 3];
    }
    self->most = sr_max(self->most, (float)total);
    if (highest > FAINT || (highest > FAINTEST && (float)total > self->most * DREGS))
        self->shown = item + 1;
    const int veil = (int)((float)highest * VEIL);
    uint32_t *columns = sr_alloc((size_t)self->size[0], sizeof *columns);
    for (int y = 0; y < self->size[1]; y++) {
        uint32_t row = 0;
        for (int x = 0; x < self->size[0]; x++, rgba += 4) {
            const uint32_t alpha = (uint32_t)sr_max_int(rgba[3] - veil, 0);
            row += alpha;
            columns[x] += alpha;
        }
        self->fullest[1][y] = row > self->fullest[1][y] ? row : self->fullest[1][y];
    }
    for (int x = 0; x < self->size[0]; x++)
        self->fullest[0][x] = columns[x] > self->fullest[0][x] ? columns[x] : self->fullest[0][x];
    free(columns);
}

/* False if nothing showed. */
static bool find_extent(const trim_survey *self, extent *found)
{
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t *lines = self->fullest[axis];
        int low = 0, high = self->size[axis];
        float peak = 0;
        for (int i = 0; i < high; i++)
            peak = sr_max(peak, (float)lines[i]);
        if (peak == 0)
            return false;
        while ((float)lines[low] < peak * STRAYS)
            low++;
        while ((float)lines[high - 1] < peak * STRAYS)
            high--;
        found->low[axis] = (float)low / (float)self->size[axis];
        found->high[axis] = (float)high / (float)self->size[axis];
    }
    return true;
}

/* Brings what lay in `seen` to the middle, as large as fits that share of the frame's width and height. */
static sr_vec closed_in(sr_vec lens, extent seen, float across, float down)
{
    const float scale = sr_min(across / (seen.high[0] - seen.low[0]), down / (seen.high[1] - seen.low[1]));
    return (sr_vec){0.5f + (lens.x - (seen.low[0] + seen.high[0]) / 2) * scale,
                    0.5f + (lens.y - (seen.low[1] + seen.high[1]) / 2) * scale, lens.z * scale};
}

/* The effect alone, in a frame of the same shape. */
static sr_scene for_survey(const sr_scene *scene)
{
    sr_scene copy = *scene;
    const int times = (SURVEY_SIDE - 1) / sr_max_int(scene->facts.width, scene->facts.height) + 1;
    copy.facts.width = copy.draw_scene.width *= times;
    copy.facts.height = copy.draw_scene.height *= times;
    copy.facts.transparent = copy.draw_scene.transparent = true;
    copy.footage = NULL;
    copy.draw_scene.matte_count = 0;
    return copy;
}

static sr_job survey_job(sr_arena *arena, const sr_job *job, int64_t clip_frames)
{
    const int64_t count = clip_frames < MOST_FRAMES ? clip_frames : MOST_FRAMES;
    int64_t *frames = sr_arena_alloc(arena, (size_t)count, sizeof *frames);
    for (int64_t i = 0; i < count; i++)
        frames[i] = i * clip_frames / count;
    return (sr_job){.frames = frames,
                    .frame_count = (size_t)count,
                    .settings = {SR_NORMAL, 1, .gl = job->settings.gl},
                    .threads = job->threads,
                    .progress = job->progress,
                    .take_frame = take_frame,
                    .render_context = job->render_context};
}

/* Spreads the same number of frames over the time of the first few. */
static void end_sooner(sr_scene_facts *facts, int64_t frames)
{
    av_reduce(&facts->fps_numerator, &facts->fps_denominator, facts->fps_numerator * facts->frames,
              facts->fps_denominator * frames, 1000 * 1000);
}

const sr_scene *sr_scene_trimmed(sr_arena *arena, const sr_scene *scene, const sr_job *job, float margin,
                                 sr_error *error)
{
    sr_scene surveyed = for_survey(scene), *trimmed = sr_arena_copy(arena, scene, sizeof *scene);
    sr_job small = survey_job(arena, job, scene->facts.frames);
    const float across = sr_max(1 - 2 * margin / (float)scene->facts.width, 0.5f),
                down = sr_max(1 - 2 * margin / (float)scene->facts.height, 0.5f);
    /* The first takes in what the camera would cut off. */
    sr_vec lens = {0.5f, 0.5f, 0.5f};
    size_t shown = 0;
    for (int tries = 0; tries < MOST_SURVEYS; tries++) {
        trim_survey self = {{surveyed.facts.width, surveyed.facts.height}};
        for (int axis = 0; axis < 2; axis++)
            self.fullest[axis] = sr_arena_alloc(arena, (size_t)self.size[axis], sizeof(uint32_t));
        surveyed.draw_scene.adjust.trim = lens;
        small.context = &self;
        if (!sr_render(&surveyed, &small, (double[SR_STAGE_COUNT]){0}, error))
            return NULL;
        extent seen;
        if (!find_extent(&self, &seen))
            break;
        shown = self.shown;
        trimmed->draw_scene.adjust.trim = closed_in(lens, seen, across, down);
        if (sr_max((seen.high[0] - seen.low[0]) * (float)self.size[0],
                   (seen.high[1] - seen.low[1]) * (float)self.size[1]) >= LEAST_SPAN)
            break;
        lens = closed_in(lens, seen, 0.5f, 0.5f);
    }
    if (scene->facts.ends_with_effect && shown && shown < small.frame_count)
        end_sooner(&trimmed->facts, small.frames[shown]);
    return trimmed;
}
