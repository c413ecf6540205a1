/* The key tables as one list of things that help can speak of: every key, shape, force and the like. */
#pragma once

#include "scene/when_words.h"

typedef struct sr_topic sr_topic;
struct sr_topic {
    const sr_topic *parent; /* NULL at the top of a scene */
    const sr_topic *next;   /* in breadth-first order, so the children of one parent follow one another */
    const char *name, *help;
    const char *path;    /* "emitters.NAME.forces.drag" */
    const sr_key *key;   /* either a key, */
    const sr_kind *kind; /* or one of the kinds that the parent takes */
};

/* The first of them. */
const sr_topic *sr_topics_list(sr_arena *arena);

/* Whether `query` is the topic's name or an end of its path. Names and indices of items may be given or left out. */
bool sr_topic_matches(const sr_topic *topic, const char *query);

/* NULL if it has none. */
const sr_topic *sr_topic_first_child(const sr_topic *topic);

/* A topic in words; what does not apply is empty. */
typedef struct {
    const char *type, *unit, *range, *preset, *when, *words;
} sr_topic_facts;

/* `quote` goes around whatever is scene text. */
sr_topic_facts sr_topic_describe(sr_arena *arena, const sr_topic *topic, const char *quote);
