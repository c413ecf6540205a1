#include "sim/target/pairing.h"

#include <stdlib.h>

sr_pairing sr_pairing_new(int32_t first, int32_t end, size_t particles, size_t targets)
{
    const size_t stride = sizeof(sr_assignment) / sizeof(uint32_t) + targets, capacity = particles + particles / 2 + 1;
    return (sr_pairing){first, end, stride, capacity, sr_alloc(capacity, stride * sizeof(uint32_t))};
}

/* The key's row, or the empty one where it would go. Keys are hashes already. */
static sr_assignment *probe(const sr_pairing *pairing, uint32_t key)
{
    for (size_t row = (size_t)((uint64_t)key * pairing->capacity >> 32);; row = (row + 1) % pairing->capacity) {
        sr_assignment *entry = (sr_assignment *)(pairing->words + row * pairing->stride);
        if (!entry->count || entry->key == key)
            return entry;
    }
}

sr_assignment *sr_pairing_add(const sr_pairing *pairing, uint32_t key, uint32_t count)
{
    sr_assignment *entry = probe(pairing, key);
    entry->key = key;
    entry->count = count;
    return entry;
}

const sr_assignment *sr_pairings_find(const sr_pairings *pairings, int32_t birth_tick, uint32_t key)
{
    for (size_t i = 0; i < pairings->epochs.count; i++) {
        const sr_pairing *pairing = &pairings->epochs.items[i];
        if (birth_tick >= pairing->first && birth_tick < pairing->end) {
            const sr_assignment *entry = probe(pairing, key);
            return entry->count ? entry : NULL;
        }
    }
    return NULL;
}

void sr_pairings_drop(sr_pairings *pairings, int32_t tick)
{
    size_t kept = 0;
    for (size_t i = 0; i < pairings->epochs.count; i++) {
        if (pairings->epochs.items[i].end > tick)
            pairings->epochs.items[kept++] = pairings->epochs.items[i];
        else
            free(pairings->epochs.items[i].words);
    }
    pairings->epochs.count = kept;
}

void sr_pairings_release(sr_pairings *pairings)
{
    sr_pairings_drop(pairings, INT32_MAX);
    free(pairings->epochs.items);
    *pairings = (sr_pairings){0};
}
