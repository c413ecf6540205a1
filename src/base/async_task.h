/* Slow preparation, such as loading a library, done on another thread while a thread gets on with its own work. */
#pragma once

/* A thread has one task at a time, so this first finishes any earlier one. If no thread can be started, the work is
 * done at once. */
void sr_async_task_start(void *(*work)(void *argument), void *argument);
/* Waits for the calling thread's task, if it has one. Needed before a fork, or the child could inherit a library that
 * is half loaded. */
void sr_async_task_finish(void);
