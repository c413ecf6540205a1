#include "draw/light/cluster.h"

#include <stdlib.h>

/* In the middle of a Gaussian ball of lights, the mean of 1 / distance^2 is 3 over its variance. */
#define SCATTER_SHARE (1.f / 3)

uint64_t sr_cluster_key(sr_vec place, uint32_t name)
{
    /* Sixteenths of a unit. The offset keeps the origin, where effects gather, well inside a cell at every level. */
    const float parts[3] = {place.x, place.y, place.z};
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t bits = ((uint32_t)sr_to_int(parts[axis] * 16) + 0x5555) & 0xffff;
        bits = (bits | bits << 16) & 0xff0000ff;
        bits = (bits | bits << 8) & 0xf00f00f00f;
        bits = (bits | bits << 4) & 0xc30c30c30c3;
        key = key << 1 | ((bits | bits << 2) & 0x249249249249);
    }
    return key << 16 | name >> 16;
}

static int compare_keys(const void *first, const void *second)
{
    const sr_cluster *a = first, *b = second;
    return a->key != b->key ? SR_COMPARE(a->key, b->key) : SR_COMPARE(a->order, b->order);
}

static sr_cluster unite(const sr_cluster *a, const sr_cluster *b, float least, const sr_view *view)
{
    const sr_vec light = sr_add(a->light, b->light), gap = sr_sub(b->place, a->place);
    const float share = sr_min(sr_light_weight(b->light) / sr_light_weight(light), 1), mixed = share * (1 - share);
    sr_cluster both = {.place = sr_madd(a->place, gap, share),
                       .light = light,
                       .spread = sr_lerp(a->spread, b->spread, share) + mixed * sr_dot(gap, gap) * SCATTER_SHARE,
                       .halves = {a, b}};
    /* Two lamps that overlap and are alike in size are as good as one. */
    const float unlike = sqrtf(a->spread) - sqrtf(b->spread);
    const float apart =
        sr_smoothstep((sr_dot(gap, gap) + unlike * unlike) / sr_max(a->spread + b->spread, 1e-12f) - 0.25f);
    const float gain = sr_light_weight(light) * mixed * apart,
                parted = least > 0 ? sr_smoothstep(gain / least - 1) : apart;
    const sr_vec away = sr_sub(both.place, view->eye);
    const float urgency = gain * parted / (view->perspective ? sr_max(sr_dot(away, away) + both.spread, 1e-12f) : 1);
    both.parted = sr_max(parted, sr_max(a->parted, b->parted));
    both.urgency = sr_max(urgency, sr_max(a->urgency, b->urgency));
    return both;
}

/* Forks at the highest bit in which the keys of [first, past) differ. The array has room for every fork. */
static const sr_cluster *grow(sr_clusters *all, size_t first, size_t past, float least, const sr_view *view)
{
    sr_cluster *items = all->items;
    if (past - first == 1)
        return &items[first];
    const uint64_t differing = items[first].key ^ items[past - 1].key;
    size_t middle = differing ? first : (first + past) / 2;
    while (differing && !(items[middle].key >> (63 - __builtin_clzll(differing)) & 1))
        middle++;
    const sr_cluster *low = grow(all, first, middle, least, view), *high = grow(all, middle, past, least, view);
    items[all->count] = unite(low, high, least, view);
    return &items[all->count++];
}

sr_cluster sr_clusters_join(sr_clusters *clusters, float least, const sr_view *view)
{
    const size_t count = clusters->count;
    SR_RESERVE(*clusters, 2 * count);
    for (size_t i = 0; i < count; i++)
        clusters->items[i].order = (uint32_t)i;
    qsort(clusters->items, count, sizeof(sr_cluster), compare_keys);
    return *grow(clusters, 0, count, least, view);
}

/* The urgency of the first fork that there is no room to open, or 0. */
static float find_bar(const sr_cluster *root, int most)
{
    const sr_cluster *cut[SR_MAX_FINE_LAMPS] = {root};
    for (int count = 1;; count++) {
        int best = 0;
        for (int i = 1; i < count; i++)
            best = cut[i]->urgency > cut[best]->urgency ? i : best;
        if (count == most || !(cut[best]->urgency > 0))
            return cut[best]->urgency;
        cut[count] = cut[best]->halves[1];
        cut[best] = cut[best]->halves[0];
    }
}

/* `place` and `spread` are as far toward the cluster's own as the forks above it have opened. */
static sr_lamp *unfold(const sr_cluster *cluster, sr_vec place, float spread, float bar, sr_lamp *lamps)
{
    if (!(cluster->urgency > bar)) {
        *lamps = (sr_lamp){false, place, cluster->light, sqrtf(sr_max(spread, 1e-12f))};
        return lamps + 1;
    }
    const float open = cluster->parted * (bar > 0 ? sr_smoothstep(cluster->urgency / bar - 1) : 1);
    for (int side = 0; side < 2; side++) {
        const sr_cluster *half = cluster->halves[side];
        /* Far-flung spreads would cancel to rounding noise, so a fork that is wide open starts afresh. */
        lamps = open >= 1 ? unfold(half, half->place, half->spread, bar, lamps)
                          : unfold(half, sr_madd(place, sr_sub(half->place, cluster->place), open),
                                   spread + (half->spread - cluster->spread) * open, bar, lamps);
    }
    return lamps;
}

int sr_cluster_lamps(const sr_cluster *root, int most, sr_lamp *lamps)
{
    return (int)(unfold(root, root->place, root->spread, find_bar(root, most), lamps) - lamps);
}
