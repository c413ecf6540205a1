#include "base/text.h"
#include "cli/command.h"
#include "cli/help/reference.h"
#include "cli/help/related.h"
#include "cli/help/topics.h"
#include "cli/help/usage.h"
#include "value/vocabulary.h"

#include <stdio.h>
#include <string.h>

static void print_fact(const char *label, const char *text)
{
    if (*text)
        printf("  %-11s%s\n", label, text);
}

static void print_siblings(const sr_topic *first)
{
    for (const sr_topic *topic = first; topic && topic->parent == first->parent; topic = topic->next)
        printf("    %-15s %s\n", topic->name, topic->help);
}

static void print_topic(sr_arena *arena, const sr_topic *topic)
{
    printf("%s: %s\n", topic->path, topic->help);
    if (topic->key) {
        const sr_topic_facts facts = sr_topic_describe(arena, topic, "");
        print_fact("type", facts.type);
        print_fact("unit", facts.unit);
        print_fact("range", facts.range);
        print_fact("words", facts.words);
        print_fact("default", facts.preset);
        if (*facts.when)
            printf("  evaluated  %s; may read %s\n", facts.when, sr_whens[topic->key->when].reads);
    }
    const sr_topic *child = sr_topic_first_child(topic);
    if (child) {
        puts(child->kind ? "  kinds" : "  keys");
        print_siblings(child);
    }
}

/* Prints the word if `query` is its name or is NULL, and counts it. `parameters` is NULL unless it is a function. */
static int print_word(const char *query, const char *name, const char *parameters, const char *help)
{
    if (query && strcmp(query, name) != 0)
        return 0;
    const int used = parameters ? printf("  %s(%s)", name, parameters) : printf("  %s", name);
    printf("%*s %s\n", used < SR_HELP_COLUMN ? SR_HELP_COLUMN - used : 0, "", help);
    return 1;
}

/* The words of the value language that are named `query`, or all of them under headings. Returns how many. */
static int print_vocabulary(const char *query)
{
    int count = 0;
    fputs(query ? "" : "Functions:\n", stdout);
    for (const sr_function *function = sr_functions; function->name; function++)
        count += print_word(query, function->name, function->parameters, function->help);
    fputs(query ? "" : "\nNames, beside a scene's params and the CSS colours:\n", stdout);
    for (const sr_name *name = sr_builtin_names; name->name; name++)
        count += print_word(query, name->name, NULL, name->help);
    fputs(query ? "" : "\nEases, for over_life and over_time:\n", stdout);
    for (const sr_ease *ease = sr_eases; ease->name; ease++)
        count += print_word(query, ease->name, NULL, ease->help);
    return count;
}

static bool print_matches(sr_arena *arena, const char *query, sr_error *error)
{
    const char *dot = strrchr(query, '.');
    sr_suggestion suggestion = {.typed = dot ? dot + 1 : query};
    const char *plural = sr_arena_printf(arena, "%ss", query);
    int matches = 0;
    for (const sr_topic *topic = sr_topics_list(arena); topic; topic = topic->next) {
        sr_suggest(&suggestion, topic->name);
        if (!sr_topic_matches(topic, query) && (topic->parent || !sr_topic_matches(topic, plural)))
            continue;
        if (matches++)
            putchar('\n');
        print_topic(arena, topic);
    }
    const bool known = matches || print_vocabulary(query);
    const bool named = sr_print_named_option(query, known) || known;
    if (sr_print_mentions(arena, query, named) || named)
        return true;
    sr_suggest(&suggestion, "functions");
    for (const sr_command *const *command = sr_commands; *command; command++)
        sr_suggest(&suggestion, (*command)->name);
    return sr_usage_error(error, "no key, command or function is named \"%s\"%s", query,
                          suggestion.best ? sr_suggestion_hint(&suggestion) : "; see sparkreel help");
}

static bool print_markdown(sr_arena *arena, const char *query, sr_error *error)
{
    if (!query)
        sr_print_reference(arena);
    else if (strcmp(query, "commands") == 0)
        sr_print_commands_reference(arena);
    else if (sr_command_find(query))
        sr_print_command_reference(arena, sr_command_find(query));
    else
        return sr_usage_error(error, "--markdown prints every key, or a command; leave out \"%s\"", query);
    return true;
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    const char *query = arguments->operand;
    if (arguments->markdown)
        return print_markdown(arena, query, error);
    if (!query) {
        sr_print_usage(arena, NULL);
        puts("\nA scene's keys:");
        print_siblings(sr_topics_list(arena));
    } else if (strcmp(query, "functions") == 0) {
        print_vocabulary(NULL);
    } else if (sr_command_find(query)) {
        sr_print_usage(arena, sr_command_find(query));
    } else {
        return print_matches(arena, query, error);
    }
    return true;
}

const sr_command sr_command_help = {
    .name = "help",
    .operand = "[TOPIC]",
    .help = "explain a command, a scene key (rate, draw.blend) or functions, or search for a word",
    .options = SR_OPTIONS_MARKDOWN,
    .run = run,
};
