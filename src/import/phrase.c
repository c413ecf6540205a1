#include "import/phrase.h"

#include "base/number.h"
#include "import/chain.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_COLORS = 12, MOST_TRAITS = 8, MOST_SHOTS = 10 * 1000, SMALLEST_IN_MM = 17 };

#define SMALLEST_CALIBER 0.3
#define LARGEST_CALIBER 48.0
/* So that "Heart w/ Heart" shows two. */
#define INNER_TWIN_REACH "0.65"

static const char *const cake_params[] = {"shell", "shots", "rows", "duration", "interval", "angle", "pattern", "each"};

typedef struct {
    const char *items[MOST_COLORS];
    size_t count;
} palette;

/* What stands between two joiners such as "w/". */
typedef struct {
    const sr_phrase_word *type, *pistil, *reach;
    const sr_phrase_word *lone; /* the trait that names the effect if no type does */
    palette colors[2];          /* before and after "to" */
    const char *lent[2];        /* the same, from types that gave way */
    const char *traits[MOST_TRAITS];
    size_t trait_count;
    bool changed, tail;
} clause;

typedef struct {
    sr_arena *arena;
    const sr_vocabulary *vocabulary;
    sr_where where;
    clause clauses[SR_MAX_PHRASE_PARTS];
    size_t count;
    double caliber; /* 0 if not given */
    sr_node *cake;  /* its params, once any word speaks of one */
} phrase_reader;

static void put(const phrase_reader *self, sr_node *set, const char *key, const char *text)
{
    sr_node_put(self->arena, set, key, sr_node_scalar(self->arena, text, self->where));
}

static void put_number(const phrase_reader *self, sr_node *set, const char *key, double number)
{
    put(self, set, key, sr_arena_printf(self->arena, "%.6g", number));
}

static void add_colors(palette *colors, const char *const *added, size_t count)
{
    for (size_t i = 0; i < count && added[i] && colors->count < MOST_COLORS; i++)
        colors->items[colors->count++] = added[i];
}

static void add_trait(clause *part, const char *param)
{
    if (part->trait_count < MOST_TRAITS)
        part->traits[part->trait_count++] = param;
}

static bool names_effect(const sr_phrase_word *word)
{
    return word->role == SR_WORD_TYPE || word->role == SR_WORD_SHAPE || word->role == SR_WORD_GROUND;
}

static bool same_effect(const sr_phrase_word *a, const sr_phrase_word *b)
{
    return strcmp(a->values[0], b->values[0]) == 0;
}

static bool on_ground(const clause *part)
{
    return part->type && part->type->role == SR_WORD_GROUND;
}

/* The "Brocade" of "Brocade Ring" or of "Red To Brocade". */
static void lend_look(clause *part, const sr_phrase_word *type, bool changed, bool with_trait)
{
    for (const char *const *value = type->values + 1; type->role == SR_WORD_TYPE && *value; value++)
        if (**value == '#')
            part->lent[changed] = *value;
        else if (with_trait)
            add_trait(part, *value);
}

static void add_type(clause *part, const sr_phrase_word *word)
{
    const sr_phrase_word *held = part->type;
    if (!held) {
        part->type = word;
        if (part->changed)
            lend_look(part, word, true, false);
    } else if (word->role > held->role || (word->role == held->role && !part->changed)) {
        part->type = word;
        if (!same_effect(held, word))
            lend_look(part, held, false, true);
    } else if (!same_effect(held, word)) {
        lend_look(part, word, part->changed, true);
    }
}

/* The first word from here that does more than describe another. */
static const sr_phrase_word *noun_from(const sr_phrase_word *word)
{
    while (word->role == SR_WORD_COLOR || word->role == SR_WORD_TRAIT || word->role == SR_WORD_AND)
        word++;
    return word;
}

/* Joiners are often left out: "Red Peony Blue Pistil", "Cometa Dourado Vaso Vermelho". */
static bool opens_clause(const phrase_reader *self, const sr_phrase_word *word, const sr_phrase_word *before)
{
    const clause *part = &self->clauses[self->count - 1];
    const sr_phrase_word *noun = noun_from(word);
    if (!before || before->role == SR_WORD_WITH)
        return false;
    switch (word->role) {
    case SR_WORD_WITH:
        return true;
    case SR_WORD_AND:
        return (names_effect(before) && word[1].role != SR_WORD_TRAIT) || before->role == SR_WORD_PISTIL ||
               (noun->role == SR_WORD_PISTIL && self->count == 1) ||
               (part->type && (names_effect(noun) || noun->role == SR_WORD_TAIL));
    case SR_WORD_COLOR:
        return (names_effect(before) && (part->colors[0].count || noun->role == SR_WORD_PISTIL)) ||
               (before->role == SR_WORD_COLOR && part->changed && word[1].role == SR_WORD_PISTIL);
    case SR_WORD_PISTIL:
        return word[1].role == SR_WORD_COLOR && part->colors[part->changed].count;
    case SR_WORD_GROUND:
        return on_ground(part) && before->role == SR_WORD_COLOR && !same_effect(part->type, word);
    default:
        return false;
    }
}

static void add_to_clause(clause *part, const sr_phrase_word *word)
{
    if (names_effect(word))
        add_type(part, word);
    else if (word->role == SR_WORD_COLOR)
        add_colors(&part->colors[part->changed], word->values, SR_MAX_WORD_VALUES);
    else if (word->role == SR_WORD_TO)
        part->changed = part->type || part->lone || part->colors[0].count;
    else if (word->role == SR_WORD_PISTIL)
        part->pistil = word;
    else if (word->role == SR_WORD_REACH)
        part->reach = word;
    else if (word->role == SR_WORD_TRAIT || word->role == SR_WORD_TAIL)
        add_trait(part, word->values[0]);
    part->tail |= word->role == SR_WORD_TAIL;
    if (word->role == SR_WORD_TRAIT && word->values[1] && !part->changed && !part->lone)
        part->lone = word;
}

static sr_node *cake_of(phrase_reader *self)
{
    if (!self->cake)
        self->cake = sr_node_new(self->arena, SR_MAP, self->where);
    return self->cake;
}

/* Each item is a code, or an angle, a letter and the milliseconds to the next shot. */
static void read_tubes(phrase_reader *self, const char *list)
{
    double widest = 0, milliseconds = 0;
    for (char *rest = sr_arena_printf(self->arena, "%s", list); rest;) {
        char *item = strsep(&rest, "/");
        for (char *at = item; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        const sr_phrase_word *code = sr_vocabulary_find(self->vocabulary, item);
        if (code && code->role == SR_WORD_PATTERN)
            put(self, cake_of(self), "pattern", code->values[0]);
        int64_t angle = 0, delay = 0;
        const char *letter = sr_scan_whole(item + strspn(item, " +-"), &angle);
        if (isalpha((unsigned char)*letter) && !isalpha((unsigned char)letter[1])) {
            widest = fmax(widest, (double)angle);
            sr_scan_whole(letter + 1 + strspn(letter + 1, " "), &delay);
            milliseconds += (double)delay;
        }
    }
    if (widest > 0) {
        put(self, cake_of(self), "pattern", "v");
        put_number(self, cake_of(self), "angle", 2 * widest);
    }
    if (milliseconds > 0)
        put_number(self, cake_of(self), "duration", milliseconds / 1000);
}

/* False if the word is about the shell itself. */
static bool read_cake_word(phrase_reader *self, const sr_phrase_word *word)
{
    static const char *const params[] = {[SR_WORD_SHOTS] = "shots",
                                         [SR_WORD_SECONDS] = "duration",
                                         [SR_WORD_DEGREES] = "angle",
                                         [SR_WORD_ROWS] = "rows"};
    if (word->role == SR_WORD_TUBES)
        read_tubes(self, word->text);
    else if (word->role == SR_WORD_PATTERN)
        put(self, cake_of(self), "pattern", word->values[0]);
    else if (word->role > SR_WORD_CALIBER && word->role != SR_WORD_GAP)
        put_number(self, cake_of(self), params[word->role], word->number);
    else
        return word->role == SR_WORD_CAKE || word->role == SR_WORD_GAP;
    return true;
}

/* A time or an angle alone, as in "Gold Fountain 20s", makes no cake. */
static bool is_cake(const sr_phrase_word *words)
{
    for (; words->text; words++)
        if (words->role == SR_WORD_CAKE || words->role == SR_WORD_TUBES ||
            (words->role == SR_WORD_PATTERN && strcmp(words->values[0], "straight") != 0) ||
            (words->role == SR_WORD_SHOTS && words->number != 1))
            return true;
    return false;
}

static void put_colors(const phrase_reader *self, sr_node *set, const char *key, const palette *colors,
                       const char *lent)
{
    if (colors->count > 1) {
        sr_node *choice = sr_node_put(self->arena, set, key, sr_node_new(self->arena, SR_MAP, self->where));
        sr_node *list = sr_node_add(self->arena, choice, "pick", sr_node_new(self->arena, SR_LIST, self->where));
        for (size_t i = 0; i < colors->count; i++)
            sr_node_add(self->arena, list, NULL, sr_node_scalar(self->arena, colors->items[i], self->where));
    } else if (colors->count || lent) {
        put(self, set, key, colors->count ? colors->items[0] : lent);
    }
}

static sr_phrase_part part_of(const phrase_reader *self, const clause *part)
{
    const sr_phrase_word *lone = part->type ? NULL : part->lone;
    sr_node *set = sr_node_new(self->arena, SR_MAP, self->where);
    if (self->caliber > 0)
        put_number(self, set, "caliber", self->caliber);
    put_colors(self, set, "color", &part->colors[0], part->lent[0]);
    put_colors(self, set, "change_to", &part->colors[1], part->lent[1]);
    for (size_t i = 0; i < part->trait_count; i++)
        if (!lone || strcmp(part->traits[i], lone->values[0]) != 0)
            put(self, set, part->traits[i], "1");
    if (part->reach)
        put(self, set, "reach", part->reach->values[0]);
    return (sr_phrase_part){part->type ? part->type->values[0] : lone ? lone->values[1] : "peony", set};
}

/* Folds a later clause into the shell if its params can say as much. False if it needs stars of its own. */
static bool fold(const phrase_reader *self, sr_node *set, const clause *later)
{
    const clause *first = self->clauses;
    if (later->pistil) {
        if (later->type || later->trait_count || later->changed || sr_node_get(set, "pistil_color"))
            return false;
        put(self, set, "pistil", "1");
        put_colors(self, set, "pistil_color", &later->colors[0], NULL);
        return true;
    }
    /* A comet on a shell rides up with it. */
    if (later->type ? !on_ground(first) && strcmp(later->type->values[0], "comet") == 0 : later->tail) {
        put(self, set, "tail", "1");
        return true;
    }
    if (later->type || later->colors[0].count)
        return false;
    for (size_t i = 0; i < later->trait_count; i++)
        put(self, set, later->traits[i], "1");
    return true;
}

static void make_shell(const phrase_reader *self, sr_phrase *phrase)
{
    const clause *first = self->clauses;
    const sr_phrase_part shell = phrase->parts[phrase->count++] = part_of(self, first);
    if (first->pistil)
        put(self, shell.set, "pistil", "1");
    for (const clause *later = first + 1; later < first + self->count; later++) {
        if (fold(self, shell.set, later))
            continue;
        const sr_phrase_part part = phrase->parts[phrase->count++] = part_of(self, later);
        if (on_ground(later) == on_ground(first))
            put(self, part.set, "part", "1");
        if (later->pistil)
            put(self, part.set, "reach", later->pistil->values[0]);
        else if (!later->reach && strcmp(part.effect, shell.effect) == 0)
            put(self, part.set, "reach", INNER_TWIN_REACH);
    }
}

static bool make_cake(phrase_reader *self, const char *shell, sr_phrase *phrase, sr_error *error)
{
    sr_node *set = cake_of(self);
    const sr_node *shots = sr_node_get(set, "shots"), *angle = sr_node_get(set, "angle");
    double count = 1;
    if (shots)
        sr_scan_number(shots->text, &count);
    if (count < 1 || count > MOST_SHOTS || count != floor(count))
        return sr_fail(error, SR_BAD_INPUT, self->where, "a cake has a whole number of shots from 1 to %d, not %g",
                       MOST_SHOTS, count);
    if (shell)
        put(self, set, "shell", shell);
    if (angle && !sr_node_get(set, "pattern"))
        put(self, set, "pattern", "fan");
    sr_node *each = sr_node_put(self->arena, set, "each", sr_node_new(self->arena, SR_MAP, self->where));
    if (self->caliber > 0)
        put_number(self, each, "caliber", self->caliber);
    phrase->parts[phrase->count++] = (sr_phrase_part){"cake", set};
    return true;
}

static bool read_caliber(phrase_reader *self, const sr_phrase_word *words, sr_error *error)
{
    const sr_phrase_word *word = sr_find_role(words, SR_WORD_CALIBER);
    double inches_a_unit = 0;
    if (word && sr_plain_number(word->values[0], &inches_a_unit))
        self->caliber = word->number * inches_a_unit;
    else if (words->role == SR_WORD_NUMBER)
        self->caliber = words->number < SMALLEST_IN_MM ? words->number : words->number / 25.4;
    else
        return true;
    return (self->caliber >= SMALLEST_CALIBER && self->caliber <= LARGEST_CALIBER) ||
           sr_fail(error, SR_BAD_INPUT, self->where, "a shell's calibre is from %g to %g inches, not %g",
                   SMALLEST_CALIBER, LARGEST_CALIBER, self->caliber);
}

double sr_phrase_caliber(const sr_vocabulary *vocabulary, const char *text)
{
    phrase_reader self = {0};
    sr_error ignored = {0};
    sr_arena *scratch = sr_arena_new();
    const bool ok = strlen(text) <= SR_MAX_PHRASE_BYTES &&
                    read_caliber(&self, sr_vocabulary_split(scratch, vocabulary, text), &ignored);
    sr_arena_free(&scratch);
    return ok ? self.caliber : 0;
}

static const char *append(sr_arena *arena, const char *list, const char *between, const char *item)
{
    return list ? sr_arena_printf(arena, "%.1000s%s%s", list, between, item) : item;
}

static bool read_words(phrase_reader *self, const sr_phrase_word *words, const sr_node *text, sr_phrase *phrase,
                       sr_error *error)
{
    const bool cake = is_cake(words);
    const char *one_shot = NULL;
    const sr_phrase_word *before = NULL;
    for (const sr_phrase_word *word = words; word->text; word++) {
        if (word->role == SR_WORD_CALIBER || (word == words && word->role == SR_WORD_NUMBER) ||
            read_cake_word(self, word))
            continue;
        if (word->role <= SR_WORD_NUMBER) {
            phrase->unknown =
                append(self->arena, phrase->unknown, ", ", sr_arena_printf(self->arena, "\"%.40s\"", word->text));
            continue;
        }
        if (!before && word->role >= SR_WORD_TO && word->role <= SR_WORD_WITH)
            continue;
        if (opens_clause(self, word, before) && ++self->count > SR_MAX_PHRASE_PARTS)
            return sr_fail(error, SR_BAD_INPUT, self->where, "a shell has at most %d parts", SR_MAX_PHRASE_PARTS);
        add_to_clause(&self->clauses[self->count - 1], word);
        if (cake)
            one_shot = append(self->arena, one_shot, " ",
                              word->role == SR_WORD_GROUND && word->values[1] ? word->values[1] : word->text);
        before = word;
    }
    if (cake)
        return make_cake(self, one_shot, phrase, error);
    if (!before && (phrase->unknown || self->caliber == 0))
        return sr_fail(error, SR_BAD_INPUT, self->where,
                       "no word of the shell \"%.200s\" is known; name a colour or a type, as in 3\" Red Peony",
                       text->text);
    make_shell(self, phrase);
    return true;
}

bool sr_phrase_names_type(const sr_vocabulary *vocabulary, const char *text)
{
    sr_arena *scratch = sr_arena_new();
    const sr_phrase_word *word =
        sr_vocabulary_split(scratch, vocabulary, strlen(text) <= SR_MAX_PHRASE_BYTES ? text : "");
    while (word->text && !names_effect(word) && !(word->role == SR_WORD_TRAIT && word->values[1]))
        word++;
    const bool found = word->text != NULL;
    sr_arena_free(&scratch);
    return found;
}

/* Like shells on one fuse play as a cake that fires straight up. */
static bool make_chain(phrase_reader *self, const sr_chain *chain, sr_phrase *phrase, sr_error *error)
{
    if (chain->link_count > 1)
        return sr_fail(error, SR_BAD_INPUT, self->where,
                       "a chain of different shells needs a cue for each, or a row of a cue sheet");
    put_number(self, cake_of(self), "shots", (double)chain->shell_count);
    put_number(self, cake_of(self), "duration", sr_chain_delay(chain, chain->shell_count - 1));
    return make_cake(self, chain->links->phrase, phrase, error);
}

bool sr_phrase_read(sr_arena *arena, const sr_vocabulary *vocabulary, const sr_node *text, sr_phrase *phrase,
                    sr_error *error)
{
    *phrase = (sr_phrase){0};
    if (strlen(text->text) > SR_MAX_PHRASE_BYTES)
        return sr_fail(error, SR_BAD_INPUT, text->where, "a shell's phrase is past the limit of %d bytes",
                       SR_MAX_PHRASE_BYTES);
    phrase_reader self = {arena, vocabulary, text->where, .count = 1};
    sr_chain chain;
    if (!sr_chain_read(arena, vocabulary, text->text, text->where, &chain, error))
        return false;
    if (chain.shell_count)
        return make_chain(&self, &chain, phrase, error);
    sr_arena *scratch = sr_arena_new();
    const sr_phrase_word *words = sr_vocabulary_split(scratch, vocabulary, text->text);
    const bool ok = read_caliber(&self, words, error) && read_words(&self, words, text, phrase, error);
    sr_arena_free(&scratch);
    return ok;
}

static bool is_cake_param(const char *key)
{
    for (size_t i = 0; i < SR_COUNT(cake_params); i++)
        if (strcmp(key, cake_params[i]) == 0)
            return true;
    return false;
}

sr_node *sr_phrase_set(sr_arena *arena, const sr_phrase *phrase, size_t part, const sr_node *own)
{
    sr_node *set = sr_node_copy(arena, phrase->parts[part].set), *each = sr_node_get(set, "each");
    for (size_t i = 0; i < own->count; i++) {
        const char *key = own->items[i]->key;
        if (part == 0 || strcmp(key, "caliber") == 0 || strcmp(key, "rise") == 0 || strcmp(key, "wind") == 0 ||
            (strcmp(key, "delay") == 0 && sr_node_get(set, "part")))
            sr_node_put(arena, each && !is_cake_param(key) ? each : set, key,
                        sr_arena_copy(arena, own->items[i], sizeof(sr_node)));
    }
    return set;
}
