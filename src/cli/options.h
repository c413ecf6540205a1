/* The command line. One table drives parsing, the help text and which command takes which option. */
#pragma once

#include "render/scene.h"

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
} sr_option_group;

enum { SR_HELP_COLUMN = 28 };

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
    const char *frames, *codec, *preset, *stats, *baseline, *report, *junit;
    const char *shard;
    bool resume;
    double at;
    int premultiplied, depth_16, quality, supersample, threads, crf, gl;
    bool update, matte, sheet, watch, quiet, json, markdown, help, version;
} sr_arguments;

bool sr_arguments_parse(sr_arena *arena, int argc, char **argv, sr_arguments *arguments, sr_error *error);

/* A line for each option of those groups, and for those that every command takes. */
void sr_print_options(unsigned groups);

#define sr_usage_error(error, ...) sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, __VA_ARGS__)
