#include "cli/help/topics.h"

#include "base/text.h"
#include "load/document.h"

#include <float.h>
#include <string.h>

static const char *const type_names[] = {
    [SR_NUMBER] = "number",
    [SR_PAIR] = "number or pair",
    [SR_VECTOR] = "vector",
    [SR_EXTENT] = "number or vector",
    [SR_COLOR] = "colour",
    [SR_REAL] = "number",
    [SR_INTEGER] = "whole number",
    [SR_FLAG] = "true or false",
    [SR_CHOICE] = "word",
    [SR_TEXT] = "text",
    [SR_IMAGE] = "image file",
    [SR_GROUP] = "map",
    [SR_ITEMS] = "list of maps",
    [SR_NAMED] = "maps by name",
    [SR_KIND] = "one kind",
    [SR_KINDS] = "list of kinds",
    [SR_RAW] = "",
};

static bool has_type(const sr_topic *topic, sr_type type)
{
    return topic && topic->key && topic->key->type == type;
}

static sr_topic *append(sr_arena *arena, sr_topic *last, sr_topic topic)
{
    const sr_topic *parent = topic.parent;
    topic.path =
        parent ? sr_arena_printf(arena, "%s.%s%s", parent->path, has_type(parent, SR_NAMED) ? "NAME." : "", topic.name)
               : topic.name;
    sr_topic *added = sr_arena_alloc(arena, 1, sizeof *added);
    *added = topic;
    added->help = topic.help ? topic.help : "";
    last->next = added;
    return added;
}

static sr_topic *append_keys(sr_arena *arena, sr_topic *last, const sr_topic *parent, const sr_key *keys)
{
    for (const sr_key *key = keys; key && key->name; key++)
        last = append(arena, last, (sr_topic){.parent = parent, .name = key->name, .help = key->help, .key = key});
    return last;
}

const sr_topic *sr_topics_list(sr_arena *arena)
{
    sr_topic head = {0};
    sr_topic *last = append_keys(arena, &head, NULL, sr_scene_keys);
    for (const sr_topic *topic = head.next; topic; topic = topic->next) {
        for (const sr_kind *const *kind = topic->key ? topic->key->kinds : NULL; kind && *kind; kind++)
            last = append(arena, last,
                          (sr_topic){.parent = topic, .name = (*kind)->name, .help = (*kind)->help, .kind = *kind});
        last = append_keys(arena, last, topic, topic->key ? topic->key->keys : topic->kind->keys);
        last = append_keys(arena, last, topic, topic->key ? topic->key->more : NULL);
    }
    return head.next;
}

const sr_topic *sr_topic_first_child(const sr_topic *topic)
{
    const sr_topic *child = topic->next;
    while (child && child->parent != topic)
        child = child->next;
    return child;
}

static const char *last_word(const char *query, const char *end)
{
    while (end > query && end[-1] != '.')
        end--;
    return end;
}

static bool matches_up_to(const sr_topic *topic, const char *query, const char *end)
{
    const char *word = last_word(query, end);
    const size_t length = (size_t)(end - word);
    if (!topic || strlen(topic->name) != length || strncasecmp(topic->name, word, length) != 0)
        return false;
    const sr_topic *parent = topic->parent;
    if (word == query || matches_up_to(parent, query, word - 1))
        return true;
    const char *item = last_word(query, word - 1);
    const bool has_items = has_type(parent, SR_NAMED) || has_type(parent, SR_ITEMS) || has_type(parent, SR_KINDS);
    return has_items && item > query && matches_up_to(parent, query, item - 1);
}

bool sr_topic_matches(const sr_topic *topic, const char *query)
{
    return matches_up_to(topic, query, strchr(query, '\0'));
}

static const char *describe_range(sr_arena *arena, const sr_key *key)
{
    if (key->min == 0 && key->max == 0)
        return "";
    if (key->max >= FLT_MAX)
        return sr_arena_printf(arena, "%.10g or more", key->min);
    return sr_arena_printf(arena, "%.10g to %.10g", key->min, key->max);
}

static const char *describe_preset(sr_arena *arena, const sr_key *key, const char *quote)
{
    if (key->required)
        return "required";
    const char *preset = key->preset && *key->preset ? sr_arena_printf(arena, "%s%s%s", quote, key->preset, quote) : "";
    if (!key->pixel_preset)
        return preset;
    return sr_arena_printf(arena, "%s%s%s%s%s in pixels", preset, *preset ? "; " : "", quote, key->pixel_preset, quote);
}

sr_topic_facts sr_topic_describe(sr_arena *arena, const sr_topic *topic, const char *quote)
{
    const sr_key *key = topic->key;
    if (!key)
        return (sr_topic_facts){"kind", "", "", "", "", ""};
    const bool is_value = key->type <= SR_IMAGE;
    return (sr_topic_facts){
        .type = type_names[key->type],
        .unit = key->unit ? key->unit : "",
        .range = describe_range(arena, key),
        .preset = describe_preset(arena, key, quote),
        .when = is_value || key->when != SR_AT_LOAD ? sr_whens[key->when].name : "",
        .words = key->choices ? sr_join_words(arena, key->choices, quote) : "",
    };
}
