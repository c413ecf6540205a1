/* Chains, as Finale's VDL has them: shells on one fuse, such as 3" 4s Red Peony + Blue Peony Chain Of 5. */
#pragma once

#include "import/vocabulary.h"

enum { SR_MAX_CHAIN_SHELLS = 1000 };

typedef struct {
    const char *phrase;
    double gap; /* seconds after the shell before it, from "1.5 CDS"; negative if not given */
} sr_chain_link;

typedef struct {
    size_t shell_count;         /* 0 if the phrase is no chain */
    const sr_chain_link *links; /* which the shells take in turn */
    size_t link_count;
    double duration; /* from the first lift to the last; negative if not given */
} sr_chain;

bool sr_chain_read(sr_arena *arena, const sr_vocabulary *vocabulary, const char *phrase, sr_where where,
                   sr_chain *chain, sr_error *error);

/* The seconds from the first lift to that of a shell. Gaps that are not given share what is left of the duration. */
double sr_chain_delay(const sr_chain *chain, size_t shell);
