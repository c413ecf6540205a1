/* What happens when an allocation fails. Callers never see NULL: the program ends with a message, and the library
 * unwinds to the call that its host made.
 *
 * Unwinding skips the frames between, so what only they knew of is leaked, and the rest is then freed. So a pointer is
 * cleared before it is allocated anew, and code that allocates under a lock goes through sr_with_lock. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Calls the handler if there is one, and otherwise unwinds to this thread's innermost sr_try_memory. */
_Noreturn void sr_out_of_memory(void);
/* For a program, before it starts any thread. The handler does not return. */
void sr_on_out_of_memory(void (*handler)(void));

/* False if the work ran out of memory. */
bool sr_try_memory(void (*work)(void *context), void *context);
/* Holds the lock during the work, and releases it even when memory runs out. */
void sr_with_lock(pthread_mutex_t *lock, void (*work)(void *context), void *context);

/* As pthread_once, but work that runs out of memory is tried again by the next call. */
typedef struct {
    pthread_mutex_t lock; /* starts as PTHREAD_MUTEX_INITIALIZER */
    atomic_bool done;
} sr_once_flag;
void sr_once(sr_once_flag *flag, void (*work)(void));

/* Whether the process may map so many more bytes. For libraries that do not survive a failure, or do not name it. */
bool sr_memory_available(size_t bytes);
/* With less than these to spare, a failure is put down to memory: any failure, and one to load Mesa or FFmpeg. */
enum { SR_LITTLE_MEMORY = 32 << 20, SR_LARGE_LIBRARY_BYTES = 256 << 20 };
