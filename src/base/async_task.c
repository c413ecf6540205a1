#include "base/async_task.h"

#include <pthread.h>
#include <stdbool.h>

static _Thread_local pthread_t runner;
static _Thread_local bool running;

void sr_errand_start(void *(*work)(void *argument), void *argument)
{
    sr_errand_finish();
    running = pthread_create(&runner, NULL, work, argument) == 0;
    if (!running)
        work(argument);
}

void sr_errand_finish(void)
{
    if (running)
        pthread_join(runner, NULL);
    running = false;
}
