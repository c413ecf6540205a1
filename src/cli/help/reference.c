#include "cli/help/reference.h"

#include "base/text.h"
#include "cli/help/topics.h"
#include "cli/help/usage.h"

#include <ctype.h>
#include <stdio.h>

static void print_row(sr_arena *arena, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        printf("| %s%s", sr_escape(arena, cells[i], "|"), *cells[i] ? " " : "");
    puts("|");
}

static void print_key_row(sr_arena *arena, const sr_topic *topic)
{
    const sr_topic_facts facts = sr_topic_describe(arena, topic, "`");
    const char *const cells[] = {
        sr_arena_printf(arena, "`%s`", topic->name),
        facts.type,
        facts.unit,
        *facts.words ? facts.words : facts.range,
        facts.preset,
        facts.when,
        topic->help,
    };
    print_row(arena, cells, SR_COUNT(cells));
}

/* A table of `first` and its siblings, then a section for each of them that has keys of its own. */
static void print_section(sr_arena *arena, const sr_topic *first)
{
    const sr_topic *parent = first->parent;
    printf("\n## %s\n\n| key | type | unit | range | default | evaluated | meaning |\n|---|---|---|---|---|---|---|\n",
           parent ? parent->path : "The scene");
    for (const sr_topic *topic = first; topic && topic->parent == parent; topic = topic->next)
        print_key_row(arena, topic);
    for (const sr_topic *topic = first; topic && topic->parent == parent; topic = topic->next) {
        const sr_topic *child = sr_topic_first_child(topic);
        if (child)
            print_section(arena, child);
    }
}

void sr_print_reference(sr_arena *arena)
{
    puts("# Scene keys\n\n"
         "`sparkreel help --markdown` writes this page, and `sparkreel help KEY` shows one key.\n\n"
         "A single value in place of a map sets the map's first key, so `drag: 0.2` and `draw: disc` are whole.\n"
         "A kind is written as `name` or `{name: settings}`. A default \"in pixels\" holds under `camera: pixels`.\n"
         "[scenes.md](scenes.md#values) tells what a number, vector or colour may be.\n"
         "When a value is evaluated decides what it may read:\n\n"
         "| evaluated | may read |\n|---|---|");
    for (size_t i = 0; i < SR_COUNT(sr_whens); i++)
        print_row(arena, (const char *const[]){sr_whens[i].name, sr_whens[i].reads}, 2);
    print_section(arena, sr_topics_list(arena));
}

static void print_option_row(sr_arena *arena, const sr_option *option, const sr_command *command)
{
    const char *help = sr_option_help(option, command), *meaning = help;
    if (option->max)
        meaning = sr_arena_printf(arena, "%s. From %d to %d", meaning, option->min, option->max);
    if (option->more && help == option->help)
        meaning = sr_arena_printf(arena, "%s. %s", meaning, option->more);
    const char *letter = option->letter ? sr_arena_printf(arena, "`-%c`, ", option->letter) : "";
    const char *spelling = sr_arena_printf(arena, "%s`--%s%s%s`", letter, option->name, option->value ? " " : "",
                                           option->value ? option->value : "");
    print_row(arena, (const char *const[]){spelling, meaning}, 2);
}

/* Leaves out the options of every command, and of the groups that are told of `elsewhere`. */
static void print_option_table(sr_arena *arena, const sr_command *command, unsigned groups, unsigned elsewhere)
{
    const char *head = "\n| option | meaning |\n|---|---|\n";
    for (const sr_option *option = NULL; (option = sr_next_option(option, groups));)
        if (option->group && !(option->group & elsewhere)) {
            fputs(head, stdout);
            head = "";
            print_option_row(arena, option, command);
        }
}

void sr_print_commands_reference(sr_arena *arena)
{
    puts("## Synopsis\n");
    const char *loaders = "";
    for (const sr_command *const *each = sr_commands; *each; each++) {
        printf("    %s\n", sr_command_synopsis(arena, *each));
        if ((*each)->options & SR_OPTIONS_SCENE)
            loaders = sr_arena_printf(arena, "%s%s`%s`", loaders, *loaders ? ", " : "", (*each)->name);
    }
    printf("\n## Options that shape the scene\n\nThese commands take them: %s.\n", loaders);
    print_option_table(arena, NULL, SR_OPTIONS_SCENE, 0);
}

void sr_print_command_reference(sr_arena *arena, const sr_command *command)
{
    printf("## %s\n\n`%s`\n", command->name, sr_command_synopsis(arena, command));
    printf("\n%c%s.\n", toupper((unsigned char)*command->help), command->help + 1);
    print_option_table(arena, command, command->options, command->options & SR_OPTIONS_SCENE);
}
