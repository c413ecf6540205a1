#include "check/baseline/fingerprint.h"

#include <stdlib.h>

void sr_fingerprint_release(sr_fingerprint *fingerprint)
{
    for (size_t i = 0; i < fingerprint->emitters.count; i++)
        free(fingerprint->emitters.items[i].summaries.items);
    for (size_t i = 0; i < fingerprint->keys.count; i++)
        free(fingerprint->keys.items[i].runs.items);
    free(fingerprint->emitters.items);
    free(fingerprint->keys.items);
    free(fingerprint->assets.items);
    free(fingerprint->decoded.items);
    *fingerprint = (sr_fingerprint){0};
}
