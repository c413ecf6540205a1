/* A thread that does all of one player's work while the caller waits. A current GL context, a locale, a rounding mode
 * and a stack's size all belong to a thread, so the caller's neither change nor matter. */
#pragma once

#include "base/error.h"

typedef struct sr_owner_thread sr_owner_thread;
typedef bool sr_owner_task(void *context, sr_error *error);

sr_owner_thread *sr_owner_thread_new(sr_error *error);
void sr_owner_thread_free(sr_owner_thread **owner);
/* A task that runs out of memory is cut short, and fails. */
bool sr_owner_thread_run(sr_owner_thread *owner, sr_owner_task *task, void *context, sr_error *error);
