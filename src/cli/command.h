/* A command is one file with its descriptor, and one row in sr_commands. */
#pragma once

#include "base/pool.h"
#include "cli/options.h"

struct sr_command {
    const char *name;
    const char *operand; /* as the usage line shows it, in brackets if it may be left out; NULL if it takes none */
    bool many_operands;  /* it counts them itself */
    const char *needs;   /* an option that it cannot do without, for the usage line; or NULL */
    const char *help;
    unsigned options; /* the sr_option_groups that it takes */
    /* The arena outlives the call. Failed writes to stdout are found by the caller. To exit with 1, set
     * error->status to SR_DIFFERENT and return true. */
    bool (*run)(sr_arena *arena, const sr_arguments *arguments, sr_error *error);
};

extern const sr_command sr_command_render, sr_command_info, sr_command_dump, sr_command_list, sr_command_new,
    sr_command_help, sr_command_check, sr_command_compare, sr_command_join, sr_command_convert, sr_command_schema,
    sr_command_completion, sr_command_edit;

/* Ends with NULL. */
extern const sr_command *const sr_commands[];

/* NULL if there is none of that name. */
const sr_command *sr_command_find(const char *name);

/* From now on no output may replace the scene that the operand names. */
void sr_command_protect_source(const char *operand);
/* Prints a loaded scene's warnings, and protects the files that it has read likewise. */
void sr_command_accept(const sr_scene_facts *facts);

/* Loads the scene that the operand names, prints its warnings and protects its files. The arena owns the result. */
const sr_scene *sr_command_scene(sr_arena *arena, const sr_arguments *arguments, sr_error *error);

/* "output/", the scene's name and the ending. It is never a sequence's pattern, whatever the name holds. */
const char *sr_command_default_output(sr_arena *arena, const sr_scene_facts *facts, const char *ending);

/* As many threads as -j asks for. The arena owns the result. */
sr_pool *sr_command_pool(sr_arena *arena, const sr_arguments *arguments);
