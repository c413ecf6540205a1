#include "cli/options.h"

#include "base/number.h"
#include "base/text.h"
#include "check/compare/difference.h"
#include "cli/command.h"
#include "draw/view/settings.h"
#include "media/encode/codec.h"
#include "sim/sim.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char *const alpha_words[] = {"straight", "premultiplied", NULL};
static const char *const progress_words[] = {"bar", "json", NULL};
static const char *const depth_words[] = {"8", "16", NULL};
static const char *const gl_words[] = {
    [SR_GL_SOFTWARE] = "auto", [SR_GL_OSMESA] = "osmesa", [SR_GL_EGL] = "egl", [SR_GL_GPU] = "gpu", NULL};
static const char *const quality_words[] = {
    [SR_DRAFT] = "draft", [SR_NORMAL] = "normal", [SR_REFERENCE] = "reference", NULL};

#define FIELD(name) offsetof(sr_arguments, name)

static const sr_option options[] = {
    {"output", 'o', "PATH", SR_OPTION_TEXTS, FIELD(outputs), SR_OPTIONS_JOIN | SR_OPTIONS_RENDER | SR_OPTIONS_CONVERT,
     "a.mp4, a.mov, a.webm, a.gif, a.wav, a.png, f/%04d.png, or - for raw RGBA; repeatable (output/NAME.mp4)",
     .more = "One pass feeds all. With `--at` the default is `output/NAME.png`. See [formats.md](formats.md#outputs)"},
    {"size", 's', "SIZE", SR_OPTION_TEXT, FIELD(scene.size), SR_OPTIONS_SCENE,
     "1280x720, or 720p, 1080p, 4k, which keep the scene's shape", .offers = "720p 1080p 4k"},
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
    {"set", 'D', "KEY=VALUE", SR_OPTION_TEXTS, FIELD(sets), SR_OPTIONS_SCENE,
     "a param, or any key by path: emitters.fire.rate=500; repeatable", .more = "See [scenes.md](scenes.md#--set)"},
    {"background", 0, "WHAT", SR_OPTION_TEXT, FIELD(scene.background), SR_OPTIONS_SCENE,
     "a colour, transparent, an image or a movie", .offers = "transparent black white",
     .more = "See [footage.md](footage.md)"},
    {"alpha", 0, "MODE", SR_OPTION_WORD, FIELD(premultiplied), SR_OPTIONS_RENDER, "straight (default) or premultiplied",
     .words = alpha_words},
    {"matte", 0, NULL, SR_OPTION_SWITCH, FIELD(matte), SR_OPTIONS_RENDER,
     "write the alpha of NAME.mp4 as NAME-matte.mp4"},
    {"depth", 0, "BITS", SR_OPTION_WORD, FIELD(depth_16), SR_OPTIONS_RENDER,
     "8 (default) or 16 a channel, in PNG and MKV", .words = depth_words},
    {"zoom", 0, "fit|N", SR_OPTION_TEXT, FIELD(scene.zoom), SR_OPTIONS_SCENE,
     "for a scene with no camera: fit (default), or N pixels a unit", .offers = "fit",
     .more = "`fit` frames the effect and its objects and holds still; `N` puts the origin in the middle. See "
             "[drawing.md](drawing.md#the-camera)"},
    {"texture", 0, "FILE", SR_OPTION_TEXT, FIELD(scene.texture), SR_OPTIONS_SCENE,
     "the sprite of an imported effect, or a shape such as glow"},
    {"quality", 0, "LEVEL", SR_OPTION_WORD, FIELD(quality), SR_OPTIONS_RENDER,
     "draft, normal (default) or reference, which takes no shortcuts", .words = quality_words,
     .more = "See [drawing.md](drawing.md#quality)"},
    {"supersample", 0, "N", SR_OPTION_WHOLE, FIELD(supersample), SR_OPTIONS_RENDER,
     "draw N times as large, then scale down", .min = 1, .max = SR_MAX_SUPERSAMPLE},
    {"loop", 0, NULL, SR_OPTION_SWITCH, FIELD(scene.loop), SR_OPTIONS_SCENE, "make the clip repeat with no seam",
     .more = "See [scenes.md](scenes.md#loops)"},
    {"threads", 'j', "N", SR_OPTION_WHOLE, FIELD(threads), SR_OPTIONS_SCENE | SR_OPTIONS_COMPARE,
     "never changes the output (default: every core allowed)", .min = 1, .max = SR_MAX_THREADS,
     .more = "Affinity and cgroup say which cores are allowed. From 8 up, [worker "
             "processes](batches.md#one-large-machine) draw a render's frames"},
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
    {"json", 0, NULL, SR_OPTION_SWITCH, FIELD(json), SR_OPTIONS_JSON, "print the result as JSON"},
    {"markdown", 0, NULL, SR_OPTION_SWITCH, FIELD(markdown), SR_OPTIONS_MARKDOWN,
     "print the manual's reference: of every scene key, of commands, or of one command"},
    {"quiet", 'q', NULL, SR_OPTION_SWITCH, FIELD(quiet), SR_OPTIONS_JOIN | SR_OPTIONS_SCENE,
     "no progress bar and no summary", .more = "Warnings and errors still show"},
    {"help", 'h', NULL, SR_OPTION_SWITCH, FIELD(help), 0, "show this text"},
    {"version", 0, NULL, SR_OPTION_SWITCH, FIELD(version), 0, "show the version"},
};

enum { OPTION_COUNT = SR_COUNT(options), OPERAND_CODE = 1, FIRST_LONG_CODE = 256 };

static bool is_taken(const sr_option *option, unsigned groups)
{
    return !option->group || option->group & groups;
}

const sr_option *sr_next_option(const sr_option *previous, unsigned groups)
{
    for (const sr_option *option = previous ? previous + 1 : options; option < options + OPTION_COUNT; option++)
        if (is_taken(option, groups))
            return option;
    return NULL;
}

const char *sr_option_help(const sr_option *option, const sr_command *command)
{
    if (option->letter == 'o' && command == &sr_command_convert)
        return "SCENE.yaml, or - for standard output";
    return option->letter == 'o' && command == &sr_command_join ? "the movie to make" : option->help;
}

void sr_print_options(const sr_command *command)
{
    for (const sr_option *option = NULL; (option = sr_next_option(option, command ? command->options : ~0U));) {
        int used = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        used += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", SR_HELP_COLUMN - used, "", sr_option_help(option, command));
    }
}

static bool read_number(const sr_option *option, const char *text, double *number, sr_error *error)
{
    const bool whole = option->type == SR_OPTION_WHOLE;
    if (sr_plain_number(text, number) && !(whole && text[strspn(text, "0123456789")]) && *number >= option->min &&
        *number <= option->max)
        return true;
    return sr_usage_error(error, "--%s takes %s from %d to %d, not \"%s\"", option->name,
                          whole                              ? "a whole number"
                          : option->type == SR_OPTION_NUMBER ? "a number"
                                                             : "seconds",
                          option->min, option->max, text);
}

static bool read_word(sr_arena *arena, const sr_option *option, const char *text, int *index, sr_error *error)
{
    for (*index = 0; option->words[*index]; ++*index)
        if (strcasecmp(option->words[*index], text) == 0)
            return true;
    return sr_usage_error(error, "--%s takes one of %s, not \"%s\"", option->name,
                          sr_join_words(arena, option->words, ""), text);
}

static bool store(sr_arena *arena, const sr_option *option, const char *text, sr_arguments *arguments, sr_error *error)
{
    void *field = (char *)arguments + option->offset;
    if (option->type != SR_OPTION_SWITCH && !*text)
        return sr_usage_error(error, "--%s was given an empty %s", option->name, option->value);
    switch (option->type) {
    case SR_OPTION_SWITCH:
        *(bool *)field = true;
        break;
    case SR_OPTION_TEXT:
        *(const char **)field = text;
        break;
    case SR_OPTION_TEXTS: {
        sr_texts *texts = field;
        texts->items[texts->count++] = text;
        break;
    }
    case SR_OPTION_WHOLE: {
        double number = 0;
        if (!read_number(option, text, &number, error))
            return false;
        *(int *)field = (int)number;
        break;
    }
    case SR_OPTION_WORD:
        return read_word(arena, option, text, field, error);
    case SR_OPTION_SECONDS:
    case SR_OPTION_NUMBER:
        return read_number(option, text, field, error);
    }
    return true;
}

static bool store_operand(const char *text, sr_arguments *arguments, sr_error *error)
{
    const sr_command *command = arguments->command;
    if (!command) {
        arguments->command = sr_command_find(text);
        if (arguments->command)
            return true;
        sr_suggestion suggestion = {.typed = text};
        for (const sr_command *const *each = sr_commands; *each; each++)
            sr_suggest(&suggestion, (*each)->name);
        return sr_usage_error(error, "unknown command \"%s\"%s", text,
                              suggestion.best ? sr_suggestion_hint(&suggestion) : "; see sparkreel --help");
    }
    if (!command->operand || (arguments->operand && !command->many_operands))
        return sr_usage_error(error, "unexpected argument \"%s\"; see sparkreel %s --help", text, command->name);
    arguments->operands.items[arguments->operands.count++] = text;
    arguments->operand = arguments->operands.items[0];
    return true;
}

static const sr_option *option_of(int code)
{
    for (int i = 0; i < OPTION_COUNT; i++)
        if (code == FIRST_LONG_CODE + i || (code && code == options[i].letter))
            return &options[i];
    return NULL;
}

/* Says why getopt_long refused the argument `typed`. */
static bool refuse(sr_arena *arena, const char *typed, sr_error *error)
{
    const sr_option *option = option_of(optopt);
    if (option && option->value)
        return sr_usage_error(error, "--%s needs a value: --%s %s", option->name, option->name, option->value);
    if (option)
        return sr_usage_error(error, "--%s takes no value", option->name);
    if (optopt)
        return sr_usage_error(error, "unknown option -%c; see sparkreel --help", optopt);
    sr_suggestion suggestion = {.typed = sr_arena_copy(arena, typed, strcspn(typed, "="))};
    for (int i = 0; i < OPTION_COUNT; i++)
        sr_suggest(&suggestion, sr_arena_printf(arena, "--%s", options[i].name));
    return sr_usage_error(error, "unknown option %s%s", suggestion.typed,
                          suggestion.best ? sr_suggestion_hint(&suggestion) : "; see sparkreel --help");
}

static bool read_arguments(sr_arena *arena, int argc, char **argv, sr_arguments *arguments, bool given[OPTION_COUNT],
                           sr_error *error)
{
    /* "-" returns operands where they stand, whatever POSIXLY_CORRECT says; ":" leaves the messages to us. */
    char letters[sizeof "-:" + OPTION_COUNT * sizeof "x"] = "-:";
    char *letter = strchr(letters, '\0');
    struct option names[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++) {
        const sr_option *option = &options[i];
        names[i] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL, FIRST_LONG_CODE + i};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->value)
            *letter++ = ':';
    }

    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        const sr_option *option = option_of(code);
        if (!option && code != OPERAND_CODE)
            return refuse(arena, argv[optind - 1], error);
        if (option)
            given[option - options] = true;
        if (!(option ? store(arena, option, optarg, arguments, error) : store_operand(optarg, arguments, error)))
            return false;
    }
    for (int i = optind; i < argc; i++)
        if (!store_operand(argv[i], arguments, error))
            return false;
    return true;
}

bool sr_arguments_parse(sr_arena *arena, int argc, char **argv, sr_arguments *arguments, sr_error *error)
{
    *arguments = (sr_arguments){
        .outputs.items = sr_arena_alloc(arena, (size_t)argc, sizeof(char *)),
        .sets.items = sr_arena_alloc(arena, (size_t)argc, sizeof(char *)),
        .varies.items = sr_arena_alloc(arena, (size_t)argc, sizeof(char *)),
        .operands.items = sr_arena_alloc(arena, (size_t)argc, sizeof(char *)),
        .tolerance = SR_DEFAULT_TOLERANCE,
        .at = -1,
        .quality = SR_NORMAL,
        .supersample = 1,
        .threads = sr_available_cores(),
        .crf = -1,
    };
    bool given[OPTION_COUNT] = {0};
    if (!read_arguments(arena, argc, argv, arguments, given, error))
        return false;
    arguments->scene.latest = arguments->at;
    arguments->scene.sets = arguments->sets.items;
    arguments->scene.set_count = arguments->sets.count;
    if (arguments->help || arguments->version)
        return true;

    const sr_command *command = arguments->command;
    if (!command)
        return sr_usage_error(error, "no command given; try sparkreel render fire, or see sparkreel --help");
    for (int i = 0; i < OPTION_COUNT; i++)
        if (given[i] && !is_taken(&options[i], command->options))
            return sr_usage_error(error, "%s does not take --%s; see sparkreel %s --help", command->name,
                                  options[i].name, command->name);
    if (command->operand && command->operand[0] != '[' && !arguments->operand)
        return sr_usage_error(error, "%s needs %s%s; see sparkreel %s --help", command->name,
                              strchr(command->operand, ' ') ? "" : "a ", command->operand, command->name);
    return true;
}
