#include "base/text.h"
#include "cli/command.h"
#include "cli/reference.h"
#include "cli/topics.h"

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

static bool print_matches(sr_arena *arena, const char *query, sr_error *error)
{
    const char *dot = strrchr(query, '.');
    sr_suggestion suggestion = {.typed = dot ? dot + 1 : query};
    int matches = 0;
    for (const sr_topic *topic = sr_topics_list(arena); topic; topic = topic->next) {
        sr_suggest(&suggestion, topic->name);
        if (!sr_topic_matches(topic, query))
            continue;
        if (matches++)
            putchar('\n');
        print_topic(arena, topic);
    }
    if (matches)
        return true;
    for (const sr_command *const *command = sr_commands; *command; command++)
        sr_suggest(&suggestion, (*command)->name);
    return sr_usage_error(error, "no key or command is named \"%s\"%s", query,
                          suggestion.best ? sr_suggestion_hint(&suggestion) : "; see sparkreel help");
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    const char *query = arguments->operand;
    if (arguments->markdown && query)
        return sr_usage_error(error, "--markdown prints every key; leave out \"%s\"", query);
    if (arguments->markdown) {
        sr_print_reference(arena);
    } else if (!query) {
        sr_print_usage(NULL);
        puts("\nA scene's keys:");
        print_siblings(sr_topics_list(arena));
    } else if (sr_command_find(query)) {
        sr_print_usage(sr_command_find(query));
    } else {
        return print_matches(arena, query, error);
    }
    return true;
}

const sr_command sr_command_help = {
    .name = "help",
    .operand = "[TOPIC]",
    .help = "explain a command, a scene key (rate, draw.blend), or functions",
    .options = SR_OPTIONS_MARKDOWN,
    .run = run,
};
