#include "import/chain.h"

#include <math.h>
#include <string.h>

enum { USUAL_SHELLS = 10 };

static const char *with_word(sr_arena *arena, const char *phrase, const sr_phrase_word *word)
{
    return sr_arena_printf(arena, "%.1000s%s%.*s", phrase, *phrase ? " " : "", word->typed_length, word->typed);
}

static bool read_words(sr_arena *arena, const sr_phrase_word *words, size_t most_links, sr_where where, sr_chain *chain,
                       sr_error *error)
{
    const sr_phrase_word *mark = sr_find_role(words, SR_WORD_CHAIN);
    if (!mark)
        return true;
    /* In a chain of cakes, shots and seconds are the cake's. */
    const bool of_cakes = sr_find_role(words, SR_WORD_CAKE);
    const sr_phrase_word *count = mark[1].role == SR_WORD_NUMBER ? mark + 1
                                  : of_cakes                     ? NULL
                                                                 : sr_find_role(words, SR_WORD_SHOTS);
    const sr_phrase_word *caliber = words->role == SR_WORD_NUMBER ? words : sr_find_role(words, SR_WORD_CALIBER);
    sr_chain_link *links = sr_arena_alloc(arena, most_links, sizeof *links), *link = links;
    bool has_caliber = false;
    *link = (sr_chain_link){"", -1};
    for (const sr_phrase_word *word = words;; word++) {
        if (!word->text || (word->role == SR_WORD_AND && *word->text == '+' && !of_cakes)) {
            if (caliber && !has_caliber)
                link->phrase = sr_arena_printf(arena, "%s %s", with_word(arena, "", caliber), link->phrase);
            if (!word->text)
                break;
            *++link = (sr_chain_link){"", -1};
            has_caliber = false;
        } else if (word->role == SR_WORD_GAP) {
            link->gap = word->number;
        } else if (word->role == SR_WORD_SECONDS && !of_cakes) {
            chain->duration = word->number;
        } else if (word->role != SR_WORD_CHAIN && word != count) {
            has_caliber |= word == caliber || word->role == SR_WORD_CALIBER;
            link->phrase = with_word(arena, link->phrase, word);
        }
    }
    chain->links = links;
    chain->link_count = (size_t)(link - links) + 1;
    const double shells = count ? count->number : chain->link_count > 1 ? (double)chain->link_count : USUAL_SHELLS;
    if (shells < 1 || shells > SR_MAX_CHAIN_SHELLS || shells != floor(shells))
        return sr_fail(error, SR_BAD_INPUT, where, "a chain has a whole number of shells from 1 to %d, not %g",
                       SR_MAX_CHAIN_SHELLS, shells);
    chain->shell_count = (size_t)shells;
    return true;
}

bool sr_chain_read(sr_arena *arena, const sr_vocabulary *vocabulary, const char *phrase, sr_where where,
                   sr_chain *chain, sr_error *error)
{
    *chain = (sr_chain){.duration = -1};
    if (!strcasestr(phrase, "chain"))
        return true;
    sr_arena *scratch = sr_arena_new();
    const bool ok =
        read_words(scratch, sr_vocabulary_split(scratch, vocabulary, phrase), strlen(phrase), where, chain, error);
    sr_chain_link *links = sr_arena_copy(arena, chain->links, chain->link_count * sizeof *links);
    for (size_t i = 0; i < chain->link_count; i++)
        links[i].phrase = sr_arena_printf(arena, "%s", links[i].phrase);
    chain->links = links;
    sr_arena_free(&scratch);
    return ok;
}

double sr_chain_delay(const sr_chain *chain, size_t shell)
{
    double given = 0, open = 0, given_before = 0, open_before = 0;
    for (size_t i = 1; i < chain->shell_count; i++) {
        const double gap = chain->links[i % chain->link_count].gap;
        given += fmax(gap, 0);
        open += gap < 0;
        if (i == shell) {
            given_before = given;
            open_before = open;
        }
    }
    return given_before + (open_before > 0 ? fmax(chain->duration - given, 0) * open_before / open : 0);
}
