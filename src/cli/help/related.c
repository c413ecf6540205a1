#include "cli/help/related.h"

#include "cli/help/topics.h"
#include "cli/help/usage.h"
#include "value/vocabulary.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { SHORTEST_STEM = 3, MOST_MENTIONS = 25, MOST_AFTER_SHOWN = 8 };

bool sr_print_named_option(const char *word, bool follows)
{
    for (const sr_option *option = sr_options; option < sr_options + sr_option_count; option++)
        if (strcasecmp(option->name, word + strspn(word, "-")) == 0) {
            printf("%s--%s%s%s: %s\n", follows ? "\n" : "", option->name, option->value ? " " : "",
                   option->value ? option->value : "", option->help);
            return true;
        }
    return false;
}

/* So that "tracking" and "tracks" find "track". */
static const char *stem_of(sr_arena *arena, const char *word)
{
    static const char *const endings[] = {"ing", "ed", "s"};
    const size_t length = strlen(word);
    for (size_t i = 0; i < SR_COUNT(endings); i++) {
        const size_t ending = strlen(endings[i]);
        if (length > SHORTEST_STEM + ending && strcasecmp(word + length - ending, endings[i]) == 0)
            return sr_arena_copy(arena, word, length - ending);
    }
    return word;
}

static bool starts_a_word(const char *text, const char *stem)
{
    for (const char *at = text; (at = strcasestr(at, stem)); at++)
        if (at == text || !isalpha((unsigned char)at[-1]))
            return true;
    return false;
}

typedef struct {
    const char *word, *stem;
    bool shown;
    int most;
    bool by_name; /* those come first, and then the rest */
    int count;
} mention_search;

static void offer(mention_search *self, const char *label, const char *name, const char *help)
{
    const bool named = starts_a_word(name, self->stem);
    if (self->shown && strcasecmp(name, self->word) == 0)
        return;
    if (self->by_name ? !named : named || !starts_a_word(help, self->stem))
        return;
    if (!self->count)
        puts(self->shown ? "\nRelated:" : "Related:");
    if (self->count++ < self->most)
        printf("  %-*s %s\n", SR_HELP_COLUMN, label, help);
}

bool sr_print_mentions(sr_arena *arena, const char *word, bool shown)
{
    mention_search self = {word, stem_of(arena, word), shown, shown ? MOST_AFTER_SHOWN : MOST_MENTIONS};
    const sr_topic *topics = sr_topics_list(arena);
    for (int turn = 0; turn < 2 && strlen(self.stem) >= SHORTEST_STEM; turn++) {
        self.by_name = turn == 0;
        for (const sr_option *option = sr_options; option < sr_options + sr_option_count; option++)
            offer(&self, sr_arena_printf(arena, "--%s", option->name), option->name, option->help);
        for (const sr_topic *topic = topics; topic; topic = topic->next)
            offer(&self, topic->path, topic->name, topic->help);
        for (const sr_function *function = sr_functions; function->name; function++)
            offer(&self, sr_arena_printf(arena, "%s(%s)", function->name, function->parameters), function->name,
                  function->help);
    }
    if (self.count > self.most)
        printf("  and %d more\n", self.count - self.most);
    return self.count > 0;
}
