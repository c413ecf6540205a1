#include "base/text.h"

#include "base/maths.h"
#include "base/number.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 48 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours each count one; letter case counts nothing. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = sr_min_int(sr_min_int(cost[i - 1][j], cost[i][j - 1]) + 1,
                                    cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                cost[i][j] = sr_min_int(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

void sr_suggest(sr_suggestion *suggestion, const char *name)
{
    const size_t typed_length = strlen(suggestion->typed), name_length = strlen(name);
    if (typed_length > LONGEST_WORD || name_length > LONGEST_WORD)
        return;
    const int tolerated = 1 + (int)typed_length / 4;
    int distance = edit_distance(suggestion->typed, (int)typed_length, name, (int)name_length);
    /* "lifetime" for "life", "grav" for "gravity". */
    const int shorter = sr_min_int((int)typed_length, (int)name_length);
    if (shorter >= 3 && strncasecmp(suggestion->typed, name, (size_t)shorter) == 0)
        distance = sr_min_int(distance, tolerated);
    if (distance <= tolerated && distance < (int)name_length &&
        (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

const char *sr_suggestion_hint(sr_suggestion *suggestion)
{
    if (!suggestion->best)
        return "";
    snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean \"%s\"?", suggestion->best);
    return suggestion->hint;
}

const char *sr_trimmed(sr_arena *arena, const char *text, size_t length)
{
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return sr_arena_copy(arena, text, length);
}

const char *sr_escape(sr_arena *arena, const char *text, const char *special)
{
    char *escaped = sr_arena_alloc(arena, strlen(text) + 1, 2);
    for (char *end = escaped; *text; *end++ = *text++)
        if (strchr(special, *text))
            *end++ = '\\';
    return escaped;
}

int sr_by_leading_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *sr_percent_decode(char *text)
{
    char *end = text;
    for (const char *letter = text; *letter; letter++) {
        uint64_t byte = (unsigned char)*letter;
        if (letter[0] == '%' && isxdigit((unsigned char)letter[1]) && isxdigit((unsigned char)letter[2])) {
            sr_scan_hex((const char[]){letter[1], letter[2], '\0'}, &byte);
            letter += 2;
        }
        *end++ = (char)byte;
    }
    *end = '\0';
    return text;
}

const char *sr_join_words(sr_arena *arena, const char *const *words, const char *quote)
{
    const char *joined = "";
    for (; *words; words++)
        joined = sr_arena_printf(arena, "%s%s%s%s%s", joined, *joined ? ", " : "", quote, *words, quote);
    return joined;
}
