/* A thread that does all of one player's work while the caller waits. A current GL context, a locale, a rounding mode
 * and a stack's size all belong to a thread, so the caller's neither change nor matter. */
#pragma once

#include "base/error.h"

typedef struct sr_valet sr_valet;
typedef bool sr_chore(void *context, sr_error *error);

sr_valet *sr_valet_new(sr_error *error);
void sr_valet_free(sr_valet **valet);
/* A chore that runs out of memory is cut short, and fails. */
bool sr_valet_run(sr_valet *valet, sr_chore *chore, void *context, sr_error *error);
