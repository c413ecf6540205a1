/* The command line. One table drives parsing, help, the manual, completion and which command takes which option. */
#pragma once

#include "base/aov.h"
#include "load/scene.h"

typedef enum {
    SR_OPTIONS_SCENE = 1 << 0,
    SR_OPTIONS_RENDER = 1 << 1,
    SR_OPTIONS_AT = 1 << 2,
    SR_OPTIONS_JSON = 1 << 3,
    SR_OPTIONS_MARKDOWN = 1 << 4,
    SR_OPTIONS_FRAMES = 1 << 5,
    SR_OPTIONS_CHECK = 1 << 6,
    SR_OPTIONS_COMPARE = 1 << 8,
    SR_OPTIONS_TOLERANCE = 1 << 9,
    SR_OPTIONS_CONVERT = 1 << 12,
    SR_OPTIONS_JOIN = 1 << 14,
    SR_OPTIONS_EDIT = 1 << 15,
} sr_option_group;

enum { SR_MAX_OPTIONS = 96 };

/* The type of the field that receives it: bool, const char *, sr_texts, int, int, double, double. */
typedef enum {
    SR_OPTION_SWITCH,
    SR_OPTION_TEXT,
    SR_OPTION_TEXTS,
    SR_OPTION_WHOLE,
    SR_OPTION_WORD,
    SR_OPTION_SECONDS,
    SR_OPTION_NUMBER,
} sr_option_type;

typedef struct {
    const char *name;
    char letter;
    const char *value; /* what help calls it; shells complete FILE, PATH, WHAT and DIR from the disk */
    sr_option_type type;
    size_t offset;
    unsigned group; /* 0 if every command takes it */
    const char *help;
    int min, max;
    const char *const *words;           /* ends with NULL */
    const char *offers;                 /* some of the texts that it takes, parted by spaces, for completion */
    const char *(*offer)(size_t index); /* more of them, until NULL */
    const char *more;                   /* what the manual adds to `help`, in Markdown */
} sr_option;

enum { SR_DEPTH_8, SR_DEPTH_10, SR_DEPTH_16 };

typedef struct sr_command sr_command;

typedef struct {
    const char **items;
    size_t count;
} sr_texts;

/* Text that was not given is NULL, and a number with no default is negative. */
typedef struct {
    const sr_command *command; /* NULL only beside `help` or `version` */
    const char *operand;       /* the first of the operands */
    sr_texts operands;
    const char *diff;
    double tolerance;
    const char *variants;
    size_t variant; /* which of a batch these arguments render, from 0 */
    int progress_json;
    sr_scene_options scene;
    sr_texts outputs, sets, varies;
    sr_texts passes;
    const sr_aov *aovs; /* as in sr_job. The passes are among the outputs */
    const char *frames, *codec, *preset, *stats, *baseline, *report, *junit;
    const char *shard, *timecode;
    int first_frame;
    const char *grid;
    int padding;
    bool trim, power_of_two;
    bool resume;
    int port;
    bool no_open;
    double at;
    int premultiplied, depth, quality, supersample, threads, crf, gl;
    bool update, expect_only, ignore_sound, matte, sheet, watch, quiet, json, markdown, help, version;
} sr_arguments;

extern const sr_option sr_options[];
extern const size_t sr_option_count;

/* Whether it is of those groups, or one that every command takes. */
bool sr_option_is_in(const sr_option *option, unsigned groups);
/* Goes through those, from NULL to NULL. */
const sr_option *sr_next_option(const sr_option *previous, unsigned groups);

#define sr_usage_error(error, ...) sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, __VA_ARGS__)
