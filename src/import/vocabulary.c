#include "import/vocabulary.h"

#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SPELLING = 3, SPELLING_BYTES = 64 };

struct sr_vocabulary {
    sr_phrase_word *words; /* sorted by spelling */
    size_t count;
};

static const char *const role_names[] = {
    [SR_WORD_COLOR] = "color",     [SR_WORD_TYPE] = "type",     [SR_WORD_SHAPE] = "shape",
    [SR_WORD_GROUND] = "ground",   [SR_WORD_TRAIT] = "trait",   [SR_WORD_TAIL] = "tail",
    [SR_WORD_REACH] = "reach",     [SR_WORD_PISTIL] = "pistil", [SR_WORD_TO] = "to",
    [SR_WORD_AND] = "and",         [SR_WORD_WITH] = "with",     [SR_WORD_CAKE] = "cake",
    [SR_WORD_PATTERN] = "pattern", [SR_WORD_PLAIN] = "plain",   [SR_WORD_FILLER] = "filler",
    [SR_WORD_CALIBER] = "caliber", [SR_WORD_SHOTS] = "shots",   [SR_WORD_SECONDS] = "seconds",
    [SR_WORD_DEGREES] = "degrees", [SR_WORD_ROWS] = "rows",     [SR_WORD_ASIDE] = "aside",
    [SR_WORD_CHAIN] = "chain",     [SR_WORD_GAP] = "gap",
};

static int by_spelling(const void *a, const void *b)
{
    return strcmp(((const sr_phrase_word *)a)->text, ((const sr_phrase_word *)b)->text);
}

static bool read_row(sr_vocabulary *self, char *row)
{
    const char *role = strsep(&row, " ");
    strsep(&row, "|");
    char *values = strsep(&row, "|"), *rest = NULL;
    sr_phrase_word word = {0};
    for (size_t i = SR_WORD_COLOR; i < SR_COUNT(role_names); i++)
        word.role = strcmp(role, role_names[i]) == 0 ? (sr_role)i : word.role;
    if (!row || !word.role)
        return false;
    for (int i = 0; i < SR_MAX_WORD_VALUES; i++)
        word.values[i] = strtok_r(i ? NULL : values, " ", &rest);
    while (row) {
        word.text = strsep(&row, ",");
        word.text += strspn(word.text, " ");
        self->words[self->count++] = word;
    }
    return true;
}

const sr_vocabulary *sr_vocabulary_read(sr_arena *arena, sr_bytes table, sr_error *error)
{
    char *text = sr_arena_copy(arena, table.data, table.size);
    size_t most = 1;
    for (const char *at = text; *at; at++)
        most += *at == ',' || *at == '\n';
    sr_vocabulary *self = sr_arena_alloc(arena, 1, sizeof *self);
    self->words = sr_arena_alloc(arena, most, sizeof *self->words);
    for (sr_where where = {"vocabulary.txt", 1}; text; where.line++) {
        char *row = strsep(&text, "\n");
        if (*row && *row != '#' && !read_row(self, row))
            return sr_fail_null(error, SR_BAD_INPUT, where, "expected a known role | a value | spellings");
    }
    qsort(self->words, self->count, sizeof *self->words, by_spelling);
    return self;
}

const sr_phrase_word *sr_vocabulary_find(const sr_vocabulary *vocabulary, const char *spelling)
{
    return bsearch(&(sr_phrase_word){.text = spelling}, vocabulary->words, vocabulary->count, sizeof(sr_phrase_word),
                   by_spelling);
}

/* What word processors and other languages make of plain marks and letters. No substitute is longer. */
static const struct {
    const char *typed, *plain;
} substitutes[] = {
    {"''", "\""},    {"’’", "\""}, {"‘’", "\""}, {"′′", "\""}, {"´´", "\""}, {"“", "\""}, {"”", "\""}, {"″", "\""},
    {"’", "'"},      {"‘", "'"},   {"´", "'"},   {"–", "-"},   {"—", "-"},   {"→", ">"},  {"×", "x"},  {"½", ".5"},
    {"\u00a0", " "}, {"á", "a"},   {"Á", "A"},   {"ã", "a"},   {"Ã", "A"},   {"â", "a"},  {"Â", "A"},  {"ç", "c"},
    {"Ç", "C"},      {"é", "e"},   {"É", "E"},   {"ê", "e"},   {"Ê", "E"},   {"í", "i"},  {"Í", "I"},  {"ó", "o"},
    {"Ó", "O"},      {"ô", "o"},   {"Ô", "O"},   {"õ", "o"},   {"Õ", "O"},   {"ú", "u"},  {"Ú", "U"},
};

static const char *plain_text(sr_arena *arena, const char *typed)
{
    char *plain = sr_arena_alloc(arena, strlen(typed) + 1, 1), *out = plain;
    while (*typed) {
        size_t i = isalnum((unsigned char)*typed) ? SR_COUNT(substitutes) : 0;
        while (i < SR_COUNT(substitutes) && strncmp(typed, substitutes[i].typed, strlen(substitutes[i].typed)) != 0)
            i++;
        if (i == SR_COUNT(substitutes)) {
            *out++ = *typed++;
            continue;
        }
        out = stpcpy(out, substitutes[i].plain);
        typed += strlen(substitutes[i].typed);
    }
    return plain;
}

static bool is_letter(char c)
{
    return isalpha((unsigned char)c) || (unsigned char)c >= 0x80;
}

/* Of the word or mark at `at`. A product code such as SV5D is one word. */
static size_t token_length(const char *at)
{
    size_t length = *at == '\'' && tolower((unsigned char)at[1]) == 's' && !is_letter(at[2]) ? 2 : 0;
    while (is_letter(*at) && (is_letter(at[length]) || isdigit((unsigned char)at[length])))
        length++;
    return length ? length : *at != 0;
}

static const char *skip_gaps(const char *at)
{
    return at + strspn(at, " \t-._");
}

static const sr_phrase_word *find_singular_too(const sr_vocabulary *vocabulary, char *spelling, size_t length)
{
    const sr_phrase_word *word = sr_vocabulary_find(vocabulary, spelling);
    if (word || length < 4 || spelling[length - 1] != 's')
        return word;
    spelling[length - 1] = 0;
    word = sr_vocabulary_find(vocabulary, spelling);
    spelling[length - 1] = 's';
    return word;
}

/* The longest spelling that starts at *at, which moves past it. */
static const sr_phrase_word *match(const sr_vocabulary *vocabulary, const char **at)
{
    const sr_phrase_word *best = NULL;
    char spelling[SPELLING_BYTES] = {0};
    size_t used = 0;
    const char *next = *at;
    for (int i = 0; i < LONGEST_SPELLING && *next; i++, next = skip_gaps(next)) {
        size_t length = token_length(next);
        if (used + length + 2 > sizeof spelling)
            break;
        if (i)
            spelling[used++] = ' ';
        while (length--)
            spelling[used++] = (char)tolower((unsigned char)*next++);
        const sr_phrase_word *word = find_singular_too(vocabulary, spelling, used);
        if (word) {
            best = word;
            *at = next;
        }
    }
    return best;
}

static double read_digits(sr_arena *arena, const char **at)
{
    const size_t count = strspn(*at, "0123456789");
    double number = 0;
    sr_scan_decimal(sr_arena_copy(arena, *at, count), &number);
    *at += count;
    return number;
}

/* 3, 2.5, 2,5 or 2 1/2. */
static double read_number(sr_arena *arena, const char **at)
{
    const double whole = read_digits(arena, at);
    const char *next = *at + (**at != 0);
    if ((**at == '.' || **at == ',') && isdigit((unsigned char)*next)) {
        *at = next;
        const double fraction = read_digits(arena, at);
        return whole + fraction / pow(10, (double)(*at - next));
    }
    if ((**at == ' ' || **at == '-') && isdigit((unsigned char)next[0]) && next[1] == '/' && next[2] > next[0] &&
        next[2] <= '9') {
        *at = next + 3;
        return whole + (double)(next[0] - '0') / (next[2] - '0');
    }
    return whole;
}

static sr_phrase_word read_quantity(sr_arena *arena, const sr_vocabulary *vocabulary, const char **at)
{
    const char *start = *at;
    double number = read_number(arena, at);
    if (tolower((unsigned char)**at) == 'x' && isdigit((unsigned char)(*at)[1])) {
        (*at)++;
        number *= read_digits(arena, at);
    }
    const char *after = skip_gaps(*at);
    const sr_phrase_word *unit = match(vocabulary, &after);
    sr_phrase_word word = {SR_WORD_NUMBER, sr_arena_copy(arena, start, (size_t)(*at - start))};
    if (unit && unit->role >= SR_WORD_CALIBER) {
        word = *unit;
        *at = after;
    }
    word.number = number;
    return word;
}

/* Of the bracket at `at` if it lists tubes, as (aaa/CTO) and (-20a0/20a/CAK) do and (Red/Blue) does not; or else 0. */
static size_t tube_list_length(const sr_vocabulary *vocabulary, const char *at)
{
    const size_t length = *at == '(' ? strcspn(at, " )") : 0;
    if (!length || at[length] != ')' || !memchr(at, '/', length))
        return 0;
    const char *first = at + 1;
    const sr_phrase_word *word = match(vocabulary, &first);
    return !word || word->role == SR_WORD_FILLER ? length : 0;
}

static sr_phrase_word read_word(sr_arena *arena, const sr_vocabulary *vocabulary, const char **at)
{
    const char *start = *at;
    const size_t tubes = tube_list_length(vocabulary, start);
    if (tubes) {
        *at += tubes;
        return (sr_phrase_word){SR_WORD_TUBES, sr_arena_copy(arena, start + 1, tubes - 1)};
    }
    if (isdigit((unsigned char)*start))
        return read_quantity(arena, vocabulary, at);
    const sr_phrase_word *known = match(vocabulary, at);
    if (!known) {
        *at += token_length(start);
        return (sr_phrase_word){is_letter(*start) ? SR_WORD_UNKNOWN : SR_WORD_FILLER,
                                sr_arena_copy(arena, start, (size_t)(*at - start))};
    }
    /* The stroke of "w/" and "p/", and the number of "Row 2", belong to the word. */
    if (**at == '/' && (known->role == SR_WORD_WITH || known->role == SR_WORD_TO))
        (*at)++;
    if (known->role == SR_WORD_ROWS)
        *at += strspn(*at, " 0123456789");
    return known->role >= SR_WORD_CALIBER ? (sr_phrase_word){SR_WORD_FILLER} : *known;
}

const sr_phrase_word *sr_vocabulary_split(sr_arena *arena, const sr_vocabulary *vocabulary, const char *phrase)
{
    sr_phrase_word *words = sr_arena_alloc(arena, strlen(phrase) + 1, sizeof *words), *last = words;
    for (const char *at = skip_gaps(plain_text(arena, phrase)); *at; at = skip_gaps(at)) {
        const char *start = at;
        sr_phrase_word word = read_word(arena, vocabulary, &at);
        word.typed = start;
        word.typed_length = (int)(at - start) + (word.role == SR_WORD_TUBES && *at == ')');
        if (word.role != SR_WORD_FILLER && word.role != SR_WORD_ASIDE)
            *last++ = word;
    }
    return words;
}

const sr_phrase_word *sr_find_role(const sr_phrase_word *words, sr_role role)
{
    while (words->text && words->role != role)
        words++;
    return words->text ? words : NULL;
}
