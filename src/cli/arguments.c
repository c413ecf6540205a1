#include "cli/arguments.h"

#include "base/number.h"
#include "base/text.h"
#include "check/compare/difference.h"
#include "cli/command.h"
#include "cli/flipbook.h"
#include "cli/passes.h"
#include "draw/view/settings.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND_CODE = 1, FIRST_LONG_CODE = 256 };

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
    for (int i = 0; i < (int)sr_option_count; i++)
        if (code == FIRST_LONG_CODE + i || (code && code == sr_options[i].letter))
            return &sr_options[i];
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
    for (int i = 0; i < (int)sr_option_count; i++)
        sr_suggest(&suggestion, sr_arena_printf(arena, "--%s", sr_options[i].name));
    return sr_usage_error(error, "unknown option %s%s", suggestion.typed,
                          suggestion.best ? sr_suggestion_hint(&suggestion) : "; see sparkreel --help");
}

static bool read_arguments(sr_arena *arena, int argc, char **argv, sr_arguments *arguments, bool given[SR_MAX_OPTIONS],
                           sr_error *error)
{
    /* "-" returns operands where they stand, whatever POSIXLY_CORRECT says; ":" leaves the messages to us. */
    char letters[sizeof "-:" + SR_MAX_OPTIONS * sizeof "x"] = "-:";
    char *letter = strchr(letters, '\0');
    struct option names[SR_MAX_OPTIONS + 1] = {0};
    for (int i = 0; i < (int)sr_option_count; i++) {
        const sr_option *option = &sr_options[i];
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
            given[option - sr_options] = true;
        if (!(option ? store(arena, option, optarg, arguments, error) : store_operand(optarg, arguments, error)))
            return false;
    }
    for (int i = optind; i < argc; i++)
        if (!store_operand(argv[i], arguments, error))
            return false;
    return true;
}

/* The specification ignores a relative path. */
const char *sr_user_folder(sr_arena *arena, const char *variable, const char *in_home, const char *name)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    if (base && *base == '/')
        return sr_arena_printf(arena, "%s/%s", base, name);
    return home && *home == '/' ? sr_arena_printf(arena, "%s/%s/%s", home, in_home, name) : NULL;
}

static const char *cache_folder(sr_arena *arena, const char *given)
{
    if (given)
        return *given && strcasecmp(given, "none") != 0 ? given : NULL;
    return sr_user_folder(arena, "XDG_CACHE_HOME", ".cache", "sparkreel");
}

bool sr_arguments_parse(sr_arena *arena, int argc, char **argv, sr_arguments *arguments, sr_error *error)
{
    *arguments = (sr_arguments){
        .outputs.items = sr_arena_alloc(arena, (size_t)argc, sizeof(char *)),
        .sets.items = sr_arena_alloc(arena, (size_t)argc, sizeof(char *)),
        .passes.items = sr_arena_alloc(arena, (size_t)argc, sizeof(char *)),
        .varies.items = sr_arena_alloc(arena, (size_t)argc, sizeof(char *)),
        .operands.items = sr_arena_alloc(arena, (size_t)argc, sizeof(char *)),
        .tolerance = SR_DEFAULT_TOLERANCE,
        .at = -1,
        .quality = SR_NORMAL,
        .supersample = 1,
        .threads = sr_available_cores(),
        .crf = -1,
        .port = -1,
    };
    bool given[SR_MAX_OPTIONS] = {0};
    if (!read_arguments(arena, argc, argv, arguments, given, error))
        return false;
    arguments->scene.cache = cache_folder(arena, arguments->scene.cache);
    arguments->scene.latest = arguments->at;
    arguments->scene.sets = arguments->sets.items;
    arguments->scene.set_count = arguments->sets.count;
    if (arguments->help || arguments->version)
        return true;

    const sr_command *command = arguments->command;
    if (!command)
        return sr_usage_error(error, "no command given; try sparkreel render fire, or see sparkreel --help");
    for (int i = 0; i < (int)sr_option_count; i++)
        if (given[i] && !sr_option_is_in(&sr_options[i], command->options))
            return sr_usage_error(error, "%s does not take --%s; see sparkreel %s --help", command->name,
                                  sr_options[i].name, command->name);
    if (command->operand && command->operand[0] != '[' && !arguments->operand)
        return sr_usage_error(error, "%s needs %s%s; see sparkreel %s --help", command->name,
                              strchr(command->operand, ' ') ? "" : "a ", command->operand, command->name);
    return sr_flipbook_parse(arguments, error) && sr_passes_add(arena, arguments, error);
}
