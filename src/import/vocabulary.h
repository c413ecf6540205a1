/* The words of shell phrases: their table, and a phrase cut up into them. */
#pragma once

#include "base/file.h"

typedef enum {
    SR_WORD_UNKNOWN,
    SR_WORD_NUMBER, /* with no unit */
    SR_WORD_TUBES,  /* a cake's list of tubes: (-20a0/20a4012/CAK) */
    SR_WORD_COLOR,
    SR_WORD_TYPE,
    SR_WORD_SHAPE,
    SR_WORD_GROUND,
    SR_WORD_TRAIT,
    SR_WORD_TAIL,
    SR_WORD_REACH,
    SR_WORD_PISTIL,
    SR_WORD_TO,
    SR_WORD_AND,
    SR_WORD_WITH,
    SR_WORD_CAKE,
    SR_WORD_PATTERN,
    SR_WORD_CHAIN,
    SR_WORD_PLAIN,
    SR_WORD_FILLER,
    /* From here on they are units, and follow a number. */
    SR_WORD_CALIBER,
    SR_WORD_SHOTS,
    SR_WORD_SECONDS,
    SR_WORD_DEGREES,
    SR_WORD_ROWS,
    SR_WORD_GAP,
    SR_WORD_ASIDE,
} sr_role;

enum { SR_MAX_WORD_VALUES = 6 };

typedef struct {
    sr_role role;
    const char *text;                           /* as the table spells it; an unknown word, as it was typed */
    const char *values[SR_MAX_WORD_VALUES + 1]; /* from the table; ends with NULL */
    double number;                              /* the one before a unit */
    const char *typed;                          /* in the phrase, with its number */
    int typed_length;
} sr_phrase_word;

typedef struct sr_vocabulary sr_vocabulary;

/* `table` is in the form of scenes/shells/vocabulary.txt. */
const sr_vocabulary *sr_vocabulary_read(sr_arena *arena, sr_bytes table, sr_error *error);

/* One word by its exact spelling, or NULL. */
const sr_phrase_word *sr_vocabulary_find(const sr_vocabulary *vocabulary, const char *spelling);

/* Fillers are left out. After the last word comes one whose text is NULL. */
const sr_phrase_word *sr_vocabulary_split(sr_arena *arena, const sr_vocabulary *vocabulary, const char *phrase);
/* The first of such words that has the role, or NULL. */
const sr_phrase_word *sr_find_role(const sr_phrase_word *words, sr_role role);
