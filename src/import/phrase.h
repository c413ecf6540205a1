/* The firework trade's descriptions, such as 5" Brocade Crown To Blue w/ White Strobe Pistil, as effects and params. */
#pragma once

#include "import/vocabulary.h"
#include "scene/node.h"

enum { SR_MAX_PHRASE_PARTS = 8, SR_MAX_PHRASE_BYTES = 16 * 1024 };

typedef struct {
    const char *effect;
    sr_node *set; /* holds no names, so it reads the same in any scope */
} sr_phrase_part;

typedef struct {
    sr_phrase_part parts[SR_MAX_PHRASE_PARTS]; /* the shell, then what it carries or is fired with */
    size_t count;
    const char *unknown; /* the words that meant nothing, quoted; or NULL */
} sr_phrase;

bool sr_phrase_read(sr_arena *arena, const sr_vocabulary *vocabulary, const sr_node *text, sr_phrase *phrase,
                    sr_error *error);

/* The calibre in inches that a phrase states, or 0 if it states none that is in range. */
double sr_phrase_caliber(const sr_vocabulary *vocabulary, const char *text);

/* Whether it has a word such as Peony or Salute, which colours alone are not. */
bool sr_phrase_names_type(const sr_vocabulary *vocabulary, const char *text);

/* A part's `set` with the map `own` laid over it. Later parts take only what keeps them with the first. */
sr_node *sr_phrase_set(sr_arena *arena, const sr_phrase *phrase, size_t part, const sr_node *own);
