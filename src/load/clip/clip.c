/* The clip that a scene makes: its size, rate, length and background. */

#include "base/number.h"
#include "load/cues/expand.h"
#include "load/cues/song.h"
#include "load/music.h"
#include "load/scene.h"
#include "sim/budget.h"

#include <ctype.h>

enum { LONGEST_SIDE = 16384, MOST_PIXELS = 1 << 26, ENDLESS_SECONDS = 5, FRAMING_FPS = 30 };

/* As in 9:16 or 2.39:1. It keeps the shorter side. */
static bool parse_shape(const char *text, double *width, double *height)
{
    double across = 0, down = 0;
    const char *rest = sr_scan_decimal(text, &across);
    if (*rest != ':' || *sr_scan_decimal(rest + 1, &down) || !(across > 0 && down > 0 && across + down < INFINITY))
        return false;
    const double shorter = fmin(*width, *height), stretch = fmax(across, down) / fmin(across, down);
    const double longer = across == down ? shorter : 2 * round(shorter * stretch / 2);
    *width = across >= down ? longer : shorter;
    *height = across >= down ? shorter : longer;
    return true;
}

/* A named size sets the shorter side and keeps the shape that `width` and `height` have. */
static bool parse_size(const char *text, double *width, double *height)
{
    int64_t first = 0, second = 0;
    const char *rest = sr_scan_whole(text, &first);
    if (rest == text)
        return false;
    rest += strspn(rest, " ");
    if (strcasecmp(rest, "p") == 0 || (strcasecmp(rest, "k") == 0 && (first == 4 || first == 8))) {
        const double shorter = (double)(tolower(*rest) == 'k' ? first * 540 : first);
        const double longer = 2 * round(shorter * fmax(*width, *height) / fmin(*width, *height) / 2);
        const bool wide = *width >= *height;
        *width = wide ? longer : shorter;
        *height = wide ? shorter : longer;
        return true;
    }
    if (tolower(*rest) != 'x')
        return false;
    rest = sr_scan_whole(rest + 1 + strspn(rest + 1, " "), &second);
    *width = (double)first;
    *height = (double)second;
    return !*rest;
}

static bool read_size(sr_scoped from, int *width, int *height, sr_error *error)
{
    const sr_node *node = from.node;
    const sr_key side = {"size", SR_INTEGER};
    double size[2] = {*width, *height};
    if (node->kind == SR_LIST && node->count == 2) {
        for (int i = 0; i < 2; i++) {
            int64_t pixels = 0;
            if (!sr_bind_key(&side, &pixels, (sr_scoped){node->items[i], from.scope}, NULL, "", error))
                return false;
            size[i] = (double)pixels;
        }
    } else if (!parse_shape(node->text, &size[0], &size[1]) && !parse_size(node->text, &size[0], &size[1])) {
        return sr_fail(error, SR_BAD_INPUT, node->where,
                       "\"%s\" is not a size; write 1280x720, 720p, 1080p, 4k or 9:16%s", node->text,
                       sr_plain_number(node->text, size) ? ". That is the frame's size: --scale N sets the effect's"
                                                         : "");
    }
    if (fmin(size[0], size[1]) < 1 || fmax(size[0], size[1]) > LONGEST_SIDE || size[0] * size[1] > MOST_PIXELS)
        return sr_fail(error, SR_BAD_INPUT, node->where,
                       "the size %.0fx%.0f is outside the limits: 1 to %d pixels a side, and %d million in all",
                       size[0], size[1], LONGEST_SIDE, MOST_PIXELS / 1000000);
    *width = (int)size[0];
    *height = (int)size[1];
    return true;
}

static bool read_fps(sr_scoped from, sr_scene_facts *facts, sr_error *error)
{
    double numerator = 0, denominator = 1;
    const char *rest = sr_scan_number(from.node->text + strspn(from.node->text, " "), &numerator);
    if (*rest == '/') {
        rest = sr_scan_number(rest + 1 + strspn(rest + 1, " "), &denominator);
    } else if (*rest) { /* a param, or an expression */
        const sr_key key = {"fps", SR_REAL};
        rest += strlen(rest);
        if (!sr_bind_key(&key, &numerator, from, NULL, "", error))
            return false;
    }
    const double fps = numerator / denominator, whole = round(fps * 1.001);
    if (*rest || !(fps >= 0.001 && fps <= SR_MOST_FPS) || !(denominator > 0 && fmax(numerator, denominator) <= 1e9))
        return sr_fail(error, SR_BAD_INPUT, from.node->where,
                       "\"%s\" is not an fps from 0.001 to %d; write 30, 29.97 or 24000/1001", from.node->text,
                       SR_MOST_FPS);
    if (numerator != floor(numerator) || denominator != floor(denominator)) {
        const bool broadcast = fmod(whole, 6) == 0 && whole >= 24 && fabs(fps - whole / 1.001) < 0.005;
        numerator = broadcast ? whole * 1000 : round(fps * 1000);
        denominator = broadcast ? 1001 : 1000;
    }
    double divisor = numerator;
    for (double other = denominator; other != 0;) {
        const double remainder = fmod(divisor, other);
        divisor = other;
        other = remainder;
    }
    facts->fps_numerator = (int)(numerator / divisor);
    facts->fps_denominator = (int)(denominator / divisor);
    return true;
}

/* In the clip's time before `adjust`, or 0 if the clip never gets there. */
static double last_start(const sr_scene *scene)
{
    double latest = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        latest = fmax(latest, scene->instances.items[i].shown_from);
    const double seconds = sr_clock_when(&scene->top->clock, latest);
    return seconds > 0 && seconds + ENDLESS_SECONDS <= SR_MAX_SECONDS ? seconds : 0;
}

/* In the clip's time before `adjust`, or infinity. */
static bool find_end(sr_loader *loader, double *seconds, sr_error *error)
{
    sr_scene *scene = loader->scene;
    if (!sr_cues_expand(loader, 0, 0, error))
        return false;
    double latest = scene->top->endless ? INFINITY : 0;
    for (size_t i = 0; isfinite(latest) && i < scene->instances.count; i++) {
        const sr_emitter *longest_lived = NULL;
        double end = 0;
        if (!sr_instance_last_death(&scene->instances.items[i], &end, &longest_lived, error))
            return false;
        latest = fmax(latest, end);
    }
    *seconds = sr_clock_when(&scene->top->clock, latest);
    return true;
}

/* When the effect has played for so long, under the clock that `adjust` makes. One that it freezes never has. */
static double retimed(const sr_clock *adjusted, double seconds)
{
    const double when = sr_clock_when(adjusted, seconds);
    return isfinite(when) ? fmin(when, SR_MAX_SECONDS) : seconds;
}

/* `seconds` is a duration as it was given or, if it is `automatic`, when the effect ends. */
static int64_t count_frames(const sr_scene *scene, const sr_clock *adjusted, double seconds, bool automatic,
                            double frame)
{
    seconds = seconds <= SR_MAX_SECONDS ? retimed(adjusted, seconds) : seconds;
    if (automatic) {
        const double music = ceil(scene->music.end / frame - 1e-4) * frame;
        const double if_endless = scene->music.end > 0 ? music : retimed(adjusted, last_start(scene) + ENDLESS_SECONDS);
        /* One frame more, so that the clip ends empty. */
        seconds = seconds <= SR_MAX_SECONDS ? fmax((ceil(seconds / frame - 1e-4) + 1) * frame, music) : if_endless;
    }
    return (int64_t)fmax(round(seconds / frame), 1);
}

static bool read_duration(sr_loader *loader, sr_scoped from, sr_error *error)
{
    sr_scene *scene = loader->scene;
    const sr_key key = {"duration", SR_REAL, .min = 1e-6, .max = SR_MAX_SECONDS};
    const bool automatic = !loader->timed_by_sequence && strcasecmp(from.node->text, "auto") == 0;
    const bool musical = strcasecmp(from.node->text, "music") == 0;
    double seconds = 0;
    if (loader->timed_by_sequence)
        seconds = sr_frame_seconds(&scene->facts, loader->shot->frames);
    else if (musical)
        seconds = scene->music.end > 0 ? fmin(scene->music.end, SR_MAX_SECONDS) : SR_STAND_IN_SONG_SECONDS;
    else if (automatic ? !find_end(loader, &seconds, error) : !sr_bind_key(&key, &seconds, from, NULL, "", error))
        return false;
    const bool fixed = !automatic && (loader->timed_by_footage || musical || loader->timed_by_sequence ||
                                      sr_is_from_option(sr_node_get(scene->facts.tree, "duration")));
    const double frame = sr_frame_seconds(&scene->facts, 1), start = fixed ? 0 : scene->top->adjust.start;
    scene->facts.frames = count_frames(scene, fixed ? NULL : scene->clock->outer, seconds, automatic, frame);
    /* A loop that is under way when the clip begins still comes round once in it. */
    const int64_t waiting = llround(start / frame), lap = scene->facts.frames - waiting;
    if (scene->loop && waiting < 0)
        scene->facts.frames =
            count_frames(scene, scene->clock->outer, seconds + sr_clock_read(scene->clock->outer, 0), automatic, frame);
    scene->loop_seconds = sr_frame_seconds(&scene->facts, waiting > 0 && lap > 0 ? lap : scene->facts.frames);
    loader->framed_until = (double)(count_frames(scene, NULL, seconds, automatic, 1.0 / FRAMING_FPS) - 1) / FRAMING_FPS;
    sr_music_cut(&scene->music, sr_frame_seconds(&scene->facts, scene->facts.frames));
    return true;
}

/* The length is counted in milliseconds, since it decides the rate. No cell is spent after the effect has ended. */
static bool fill_grid(sr_loader *loader, sr_scoped duration, sr_error *error)
{
    sr_scene *scene = loader->scene;
    if (!loader->timed_by_sequence) {
        scene->facts.fps_numerator = 1000;
        scene->facts.fps_denominator = 1;
    }
    if (!read_duration(loader, duration, error))
        return false;
    const sr_node *written = sr_node_get(scene->facts.tree, "duration");
    double end = INFINITY;
    scene->facts.ends_with_effect = !scene->loop && !(written && sr_is_from_option(written)) && !loader->shot;
    if (scene->facts.ends_with_effect && !find_end(loader, &end, error))
        return false;
    if (end > 0 && end <= SR_MAX_SECONDS) {
        const int64_t frames = count_frames(scene, scene->clock->outer, end, false, 0.001);
        scene->facts.frames = frames < scene->facts.frames ? frames : scene->facts.frames;
    }
    return sr_grid_fill(loader, error);
}

static bool read_color(sr_scoped from, float rgb[3], sr_error *error)
{
    const sr_key key = {"background", SR_COLOR, .max = 1};
    sr_value color = {0};
    if (!sr_bind_key(&key, &color, from, NULL, "", error))
        return false;
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = sr_round(color.low[channel] * 255) / 255;
    return true;
}

static bool read_background(const sr_loader *loader, sr_scoped from, sr_error *error)
{
    sr_scene *scene = loader->scene;
    scene->draw_scene.transparent = strcasecmp(from.node->text, "transparent") == 0;
    if (!scene->draw_scene.transparent)
        return read_color(from, scene->draw_scene.background, error);
    const sr_node *over = loader->overruled_background;
    const bool given = over && over->where.file && strcmp(over->where.file, "--over") == 0;
    return !given || scene->underlay.footage || read_color((sr_scoped){over, from.scope}, scene->underlay.color, error);
}

static bool make_instances(sr_loader *loader, double latest, sr_error *error)
{
    sr_scene *scene = loader->scene;
    if (scene->loop) {
        scene->music_source->loop_from = fmax(scene->top->adjust.start, 0);
        scene->music_source->loop_seconds = scene->loop_seconds;
    }
    const sr_clock *clock = scene->clock;
    const double length = sr_frame_seconds(&scene->facts, scene->facts.frames);
    const double period =
        scene->loop ? sr_clock_read(clock, scene->top->adjust.start + scene->loop_seconds) - clock->start : 0;
    const double horizon =
        fmax(fmax(length, clock->outer ? 0 : loader->framed_until), latest + sr_frame_seconds(&scene->facts, 1));
    const double until = fmax(fmax(sr_clock_read(clock, horizon), clock->start + period),
                              sr_clock_read(&scene->top->clock, loader->framed_until));
    if (!sr_cues_expand(loader, until, period, error))
        return false;
    scene->facts.horizon = period <= 0 && sr_cues_repeat_for_ever(scene) ? horizon : INFINITY;
    if (period > 0 && !sr_loop_close(loader, period, error))
        return false;
    for (size_t i = 0; period <= 0 && i < scene->instances.count; i++)
        SR_PUSH(scene->simulated, scene->instances.items[i]);
    return sr_budget_precheck(scene->instances.items, scene->instances.count, until, error);
}

bool sr_clip_read_size(sr_document *document, sr_error *error)
{
    sr_camera *camera = &document->camera;
    camera->scene_width = 1920;
    camera->scene_height = 1080;
    return read_size(document->size, &camera->scene_width, &camera->scene_height, error);
}

void sr_size_within(const int within[2], int *width, int *height)
{
    const double scale = fmin(1, fmin((double)within[0] / *width, (double)within[1] / *height));
    *width = (int)fmax(round(*width * scale), 1);
    *height = (int)fmax(round(*height * scale), 1);
}

bool sr_clip_resolve(sr_loader *loader, const char *size, const int within[2], double latest, sr_error *error)
{
    sr_scene *scene = loader->scene;
    const sr_document *document = scene->top;
    sr_draw_scene *draw_scene = &scene->draw_scene;
    draw_scene->width = document->camera.scene_width;
    draw_scene->height = document->camera.scene_height;
    if (loader->sized_by_footage) {
        draw_scene->width = loader->shot->width;
        draw_scene->height = loader->shot->height;
    }
    if (loader->grid.columns && (!size || strchr(size, ':')) && !sr_grid_size(loader, error))
        return false;
    if (size) {
        const sr_scoped option = {sr_node_scalar(loader->arena, size, (sr_where){"--size"}), &document->scope};
        if (!read_size(option, &draw_scene->width, &draw_scene->height, error))
            return false;
    }
    scene->full_width = draw_scene->width;
    scene->full_height = draw_scene->height;
    if (within[0])
        sr_size_within(within, &draw_scene->width, &draw_scene->height);
    /* Whoever asks for a shape wants it filled. */
    draw_scene->background_fills = sr_node_get(scene->facts.tree, "background_fill")
                                       ? document->background_fill
                                       : strchr(size ? size : document->size.node->text, ':') != NULL;
    scene->music = document->music;
    if (!sr_music_check(&scene->music, (sr_scoped){sr_node_get(scene->facts.tree, "music"), &document->scope}, error) ||
        !sr_music_open(&scene->music, loader->arena, error) || !sr_background_open_sound(loader, error))
        return false;
    if (!read_fps(document->fps, &scene->facts, error) ||
        !(loader->grid.filled ? fill_grid : read_duration)(loader, document->duration, error) ||
        (!scene->footage && !read_background(loader, document->background, error)))
        return false;
    scene->facts.width = draw_scene->width;
    scene->facts.height = draw_scene->height;
    scene->facts.transparent = draw_scene->transparent;
    sr_clip_time_camera(loader);
    return make_instances(loader, latest, error);
}
