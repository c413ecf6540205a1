#include "cli/options.h"

#include "check/compare/difference.h"
#include "draw/view/settings.h"
#include "media/encode/codec.h"
#include "sim/sim.h"

static const char *const alpha_words[] = {"straight", "premultiplied", NULL};
static const char *const progress_words[] = {"bar", "json", NULL};
static const char *const depth_words[] = {[SR_DEPTH_8] = "8", [SR_DEPTH_10] = "10", [SR_DEPTH_16] = "16", NULL};
static const char *const gl_words[] = {
    [SR_GL_SOFTWARE] = "auto", [SR_GL_OSMESA] = "osmesa", [SR_GL_EGL] = "egl", [SR_GL_GPU] = "gpu", NULL};
static const char *const quality_words[] = {
    [SR_DRAFT] = "draft", [SR_NORMAL] = "normal", [SR_REFERENCE] = "reference", NULL};

#define FIELD(name) offsetof(sr_arguments, name)

const sr_option sr_options[] = {
    {"output", 'o', "PATH", SR_OPTION_TEXTS, FIELD(outputs), SR_OPTIONS_JOIN | SR_OPTIONS_RENDER | SR_OPTIONS_CONVERT,
     "a.mp4, a.mov, a.webm, a.gif, a.wav, a.png, a.json, f/%04d.png, or - for raw RGBA; repeatable (output/NAME.mp4)",
     .more = "One pass feeds all. With `--at` the default is `output/NAME.png`. See [formats.md](formats.md#outputs)"},
    {"size", 's', "SIZE", SR_OPTION_TEXT, FIELD(scene.size), SR_OPTIONS_SCENE,
     "1280x720; 720p, 1080p, 4k, which keep the scene's shape; or a shape: 9:16, 1:1", .offers = "720p 1080p 4k",
     .more = "A shape keeps the shorter side, and footage fills it"},
    {"fps", 'r', "RATE", SR_OPTION_TEXT, FIELD(scene.fps), SR_OPTIONS_SCENE, "frames a second: 30, 29.97, 24000/1001",
     .offers = "24 25 29.97 30 50 60", .more = "`29.97` means 30000/1001. It does not change the simulation"},
    {"duration", 'd', "SECONDS", SR_OPTION_TEXT, FIELD(scene.duration), SR_OPTIONS_SCENE,
     "the clip's length, rounded to whole frames"},
    {"frames", 'f', "LIST", SR_OPTION_TEXT, FIELD(frames), SR_OPTIONS_FRAMES,
     "only these frames: 60-89, 0,30,60, 0-299x2",
     .more = "Frame n, counted from 0, shows time n/fps. Frames come in rising order, each once, and must lie within "
             "the clip"},
    {"at", 0, "SECONDS", SR_OPTION_SECONDS, FIELD(at), SR_OPTIONS_AT, "one moment, which may lie past the clip's end",
     .max = SR_MAX_SECONDS},
    {"seed", 0, "N", SR_OPTION_TEXT, FIELD(scene.seed), SR_OPTIONS_SCENE, "another take of the same effect"},
    {"set", 'D', "KEY=VALUE", SR_OPTION_TEXTS, FIELD(sets), SR_OPTIONS_SCENE | SR_OPTIONS_EDIT,
     "a param, or any key by path: emitters.fire.rate=500; repeatable", .more = "See [scenes.md](scenes.md#--set)"},
    {"background", 0, "WHAT", SR_OPTION_TEXT, FIELD(scene.background), SR_OPTIONS_SCENE,
     "a colour, transparent, an image, a sequence or a movie", .offers = "transparent black white",
     .more = "See [footage.md](footage.md)"},
    {"behind", 0, "MATTE", SR_OPTION_TEXT, FIELD(scene.behind), SR_OPTIONS_SCENE,
     "an image or a movie that hides the effect where it is white or solid",
     .more = "It is `mattes.behind`. See [footage.md](footage.md#mattes)"},
    {"over", 0, "WHAT", SR_OPTION_TEXT, FIELD(scene.over), SR_OPTIONS_RENDER,
     "a transparent clip for this shot or colour, which an MP4 shows behind it", .offers = "black white",
     .more = "See [formats.md](formats.md#a-master-and-a-preview)"},
    {"fill", 0, NULL, SR_OPTION_SWITCH, FIELD(scene.fill), SR_OPTIONS_SCENE,
     "crop a background of another shape, and leave no bars"},
    {"place", 0, "X,Y", SR_OPTION_TEXT, FIELD(scene.adjust.place), SR_OPTIONS_SCENE,
     "move the effect's middle to that share of the frame, from the top left (0.5,0.5)",
     .more = "Or the file of a 2D track, in pixels. For this and the next four, see [adjusting.md](adjusting.md)"},
    {"scale", 0, "N", SR_OPTION_TEXT, FIELD(scene.adjust.scale), SR_OPTIONS_SCENE, "draw the effect N times as large"},
    {"hue", 0, "DEGREES", SR_OPTION_TEXT, FIELD(scene.adjust.hue), SR_OPTIONS_SCENE,
     "turn the effect's colours round the wheel; 180 makes fire blue"},
    {"speed", 0, "N", SR_OPTION_TEXT, FIELD(scene.adjust.speed), SR_OPTIONS_SCENE,
     "play the effect N times as fast; the clip's length follows"},
    {"start", 0, "SECONDS", SR_OPTION_TEXT, FIELD(scene.adjust.start), SR_OPTIONS_SCENE,
     "when in the clip the effect begins"},
    {"alpha", 0, "MODE", SR_OPTION_WORD, FIELD(premultiplied), SR_OPTIONS_RENDER, "straight (default) or premultiplied",
     .words = alpha_words},
    {"matte", 0, NULL, SR_OPTION_SWITCH, FIELD(matte), SR_OPTIONS_RENDER,
     "write the alpha of NAME.mp4 as NAME-matte.mp4"},
    {"depth", 0, "BITS", SR_OPTION_WORD, FIELD(depth), SR_OPTIONS_RENDER,
     "8 (default) or 16 a channel, in PNG and MKV; 10 for H.265 and AV1 too", .words = depth_words},
    {"timecode", 0, "TIME", SR_OPTION_TEXT, FIELD(timecode), SR_OPTIONS_RENDER,
     "the timecode that a movie starts at, as HH:MM:SS:FF", .offers = "01:00:00:00",
     .more = "See [formats.md](formats.md#timecode)"},
    {"first-frame", 0, "N", SR_OPTION_WHOLE, FIELD(first_frame), SR_OPTIONS_RENDER,
     "number a sequence's files, and --frames, from N, such as 1001 (0)", .max = 999999999},
    {"pass", 0, "NAME=PATH", SR_OPTION_TEXTS, FIELD(passes), SR_OPTIONS_RENDER,
     "also write depth, motion, normal, emission or six-way; repeatable", .more = "See [passes.md](passes.md)"},
    {"zoom", 0, "fit|N", SR_OPTION_TEXT, FIELD(scene.zoom), SR_OPTIONS_SCENE,
     "for a scene with no camera: fit (default), or N pixels a unit", .offers = "fit",
     .more = "`fit` frames the effect and its objects and holds still; `N` puts the origin in the middle. See "
             "[drawing.md](drawing.md#the-camera)"},
    {"texture", 0, "FILE", SR_OPTION_TEXT, FIELD(scene.texture), SR_OPTIONS_SCENE,
     "the sprite of an imported effect, or a shape such as glow"},
    {"positions", 0, "FILE", SR_OPTION_TEXT, FIELD(scene.positions), SR_OPTIONS_SCENE,
     "a table of the firing positions that a cue sheet names: name,x,y,z",
     .more = "See [fireworks.md](fireworks.md#firing-positions)"},
    {"quality", 0, "LEVEL", SR_OPTION_WORD, FIELD(quality), SR_OPTIONS_RENDER,
     "draft, normal (default) or reference, which takes no shortcuts", .words = quality_words,
     .more = "See [drawing.md](drawing.md#quality)"},
    {"supersample", 0, "N", SR_OPTION_WHOLE, FIELD(supersample), SR_OPTIONS_RENDER,
     "draw N times as large, then scale down", .min = 1, .max = SR_MAX_SUPERSAMPLE},
    {"loop", 0, NULL, SR_OPTION_SWITCH, FIELD(scene.loop), SR_OPTIONS_SCENE, "make the clip repeat with no seam",
     .more = "See [scenes.md](scenes.md#loops)"},
    {"threads", 'j', "N", SR_OPTION_WHOLE, FIELD(threads), SR_OPTIONS_SCENE | SR_OPTIONS_EDIT | SR_OPTIONS_COMPARE,
     "never changes the output (default: every core allowed)", .min = 1, .max = SR_MAX_THREADS,
     .more = "Affinity and cgroup say which cores are allowed. From 8 up, [worker "
             "processes](batches.md#one-large-machine) draw a render's frames"},
    {"cache", 0, "DIR", SR_OPTION_TEXT, FIELD(scene.cache), SR_OPTIONS_SCENE | SR_OPTIONS_EDIT,
     "where checkpoints of gases are kept, or none (~/.cache/sparkreel)", .offers = "none",
     .more = "It never changes the output. See [batches.md](batches.md#checkpoints)"},
    {"gl", 0, "SOURCE", SR_OPTION_WORD, FIELD(gl), SR_OPTIONS_RENDER | SR_OPTIONS_CHECK,
     "osmesa, egl or gpu; auto (default) is osmesa, or egl where that is absent", .words = gl_words,
     .more = "See [installing.md](installing.md#opengl)"},
    {"codec", 0, "NAME", SR_OPTION_TEXT, FIELD(codec), SR_OPTIONS_RENDER,
     "a movie's codec (MP4: h264, h265, av1; WebM: vp9, av1)", .offer = sr_codec_name,
     .more = "The first of each is the default"},
    {"crf", 0, "N", SR_OPTION_WHOLE, FIELD(crf), SR_OPTIONS_RENDER, "a movie's quality; lower is better (MP4: 18)",
     .max = SR_MAX_CRF},
    {"preset", 0, "NAME", SR_OPTION_TEXT, FIELD(preset), SR_OPTIONS_RENDER,
     "the encoder's effort, ultrafast to placebo (veryfast)", .offer = sr_preset_name},
    {"grid", 0, "CxR", SR_OPTION_TEXT, FIELD(grid), SR_OPTIONS_RENDER,
     "a flipbook of so many columns and rows, spread over the clip", .offers = "4x4 8x8 16x16",
     .more = "See [flipbooks.md](flipbooks.md)"},
    {"trim", 0, NULL, SR_OPTION_SWITCH, FIELD(trim), SR_OPTIONS_RENDER,
     "frame a flipbook's effect tightly, and fade it at each cell's edge"},
    {"padding", 0, "N", SR_OPTION_WHOLE, FIELD(padding), SR_OPTIONS_RENDER,
     "pixels on each side of a flipbook's frames (0)", .max = 1024},
    {"power-of-two", 0, NULL, SR_OPTION_SWITCH, FIELD(power_of_two), SR_OPTIONS_RENDER,
     "round a flipbook's sides up to powers of two"},
    {"sheet", 0, NULL, SR_OPTION_SWITCH, FIELD(sheet), SR_OPTIONS_RENDER,
     "a labelled contact sheet in one PNG; --size is each picture's",
     .more = "See [batches.md](batches.md#contact-sheets)"},
    {"vary", 0, "KEY=VALUES", SR_OPTION_TEXTS, FIELD(varies), SR_OPTIONS_RENDER,
     "a clip, or a sheet's picture, for each: seed=1-8, color=red,gold; repeatable", .more = "Several make a grid"},
    {"variants", 0, "FILE", SR_OPTION_TEXT, FIELD(variants), SR_OPTIONS_RENDER,
     "a clip for each row of a CSV; name them as in -o 'out/{color}-{seed}.mp4'",
     .more = "See [batches.md](batches.md#variants)"},
    {"progress", 0, "FORM", SR_OPTION_WORD, FIELD(progress_json), SR_OPTIONS_RENDER,
     "bar (default), or json: a line for each event", .words = progress_words,
     .more = "See [batches.md](batches.md#progress-for-scripts)"},
    {"shard", 0, "I/N", SR_OPTION_TEXT, FIELD(shard), SR_OPTIONS_RENDER,
     "only the I-th of N contiguous parts, from 1; see join", .more = "See [batches.md](batches.md#shards)"},
    {"resume", 0, NULL, SR_OPTION_SWITCH, FIELD(resume), SR_OPTIONS_RENDER,
     "keep what the same render already finished", .more = "See [batches.md](batches.md#resuming)"},
    {"watch", 0, NULL, SR_OPTION_SWITCH, FIELD(watch), SR_OPTIONS_RENDER,
     "render again whenever the scene or one of its files is saved"},
    {"stats", 0, "FILE", SR_OPTION_TEXT, FIELD(stats), SR_OPTIONS_RENDER, "write each stage's timings as JSON",
     .more = "`-` is standard output"},
    {"baseline", 0, "DIR", SR_OPTION_TEXT, FIELD(baseline), SR_OPTIONS_CHECK, "the folder of baselines (baselines)"},
    {"update", 0, NULL, SR_OPTION_SWITCH, FIELD(update), SR_OPTIONS_CHECK,
     "record the baselines that are missing or have changed"},
    {"expect-only", 0, NULL, SR_OPTION_SWITCH, FIELD(expect_only), SR_OPTIONS_CHECK,
     "judge a scene that has no baseline on its expectations alone"},
    {"report", 0, "DIR", SR_OPTION_TEXT, FIELD(report), SR_OPTIONS_CHECK,
     "write DIR/index.html, with before, after and difference"},
    {"junit", 0, "FILE", SR_OPTION_TEXT, FIELD(junit), SR_OPTIONS_CHECK, "write the results as JUnit XML"},
    {"diff", 0, "FILE", SR_OPTION_TEXT, FIELD(diff), SR_OPTIONS_COMPARE,
     "draw the worst frame's difference in a.png, or each one's in d/%04d.png"},
    {"ignore-sound", 0, NULL, SR_OPTION_SWITCH, FIELD(ignore_sound), SR_OPTIONS_COMPARE, "compare the pictures alone"},
    {"tolerance", 0, "N", SR_OPTION_NUMBER, FIELD(tolerance), SR_OPTIONS_TOLERANCE,
     "how far pixels may differ: 0 not at all, 1 (default) as on another CPU", .max = SR_MAX_TOLERANCE},
    {"port", 0, "N", SR_OPTION_WHOLE, FIELD(port), SR_OPTIONS_EDIT,
     "listen on this port of 127.0.0.1 (7375, or any other if that is taken)", .max = 65535},
    {"no-open", 0, NULL, SR_OPTION_SWITCH, FIELD(no_open), SR_OPTIONS_EDIT, "print the address, and start no browser"},
    {"json", 0, NULL, SR_OPTION_SWITCH, FIELD(json), SR_OPTIONS_JSON, "print the result as JSON"},
    {"markdown", 0, NULL, SR_OPTION_SWITCH, FIELD(markdown), SR_OPTIONS_MARKDOWN,
     "print the manual's reference: of every scene key, of commands, or of one command"},
    {"quiet", 'q', NULL, SR_OPTION_SWITCH, FIELD(quiet), SR_OPTIONS_JOIN | SR_OPTIONS_SCENE,
     "no progress bar and no summary", .more = "Warnings and errors still show"},
    {"help", 'h', NULL, SR_OPTION_SWITCH, FIELD(help), 0, "show this text"},
    {"version", 0, NULL, SR_OPTION_SWITCH, FIELD(version), 0, "show the version"},
};

const size_t sr_option_count = SR_COUNT(sr_options);
_Static_assert(SR_COUNT(sr_options) <= SR_MAX_OPTIONS, "the parser has room for them");

bool sr_option_is_in(const sr_option *option, unsigned groups)
{
    return !option->group || option->group & groups;
}

const sr_option *sr_next_option(const sr_option *previous, unsigned groups)
{
    for (const sr_option *option = previous ? previous + 1 : sr_options; option < sr_options + sr_option_count;
         option++)
        if (sr_option_is_in(option, groups))
            return option;
    return NULL;
}
