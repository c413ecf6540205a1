#include "base/async_task.h"

#include <pthread.h>
#include <stdbool.h>

static _Thread_local pthread_t thread;
static _Thread_local bool running;

void sr_async_task_start(void *(*work)(void *argument), void *argument)
{
    sr_async_task_finish();
    running = pthread_create(&thread, NULL, work, argument) == 0;
    if (!running)
        work(argument);
}

void sr_async_task_finish(void)
{
    if (running)
        pthread_join(thread, NULL);
    running = false;
}
