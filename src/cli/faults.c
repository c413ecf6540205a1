#include "cli/faults.h"

#include "base/hash.h"
#include "value/fault.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>

enum { MOST_WARNINGS = 100 };

/* By place, since each cue of an effect may compile the same key anew. */
static bool is_news(sr_where where, const char *key)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static uint32_t told[MOST_WARNINGS];
    static size_t count;
    const uint32_t place = sr_hash((uint32_t)where.line, (uint32_t)where.column);
    const uint32_t identity = sr_hash_text(sr_hash_text(place, key), where.file ? where.file : "");
    pthread_mutex_lock(&mutex);
    bool news = count < MOST_WARNINGS;
    for (size_t i = 0; i < count; i++)
        news = news && told[i] != identity;
    if (news)
        told[count++] = identity;
    pthread_mutex_unlock(&mutex);
    return news;
}

static void warn(sr_where where, const char *key, float number)
{
    if (!is_news(where, key))
        return;
    sr_error warning = {0};
    sr_error_set(&warning, SR_BAD_INPUT, where, "\"%s\" comes to %s", key,
                 isnan(number) ? "no number (NaN) while running, as 0 / 0 and sqrt(-1) do"
                               : "infinity while running; look for a division by 0 or a number that keeps growing");
    fprintf(stderr, "sparkreel: warning: %s\n", warning.message);
}

void sr_faults_warn(void)
{
    sr_fault_listen(warn);
}
