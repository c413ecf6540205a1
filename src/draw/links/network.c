/* A particle's limit is the distance of its nearest neighbour that `most` leaves out, and a line fades to nothing at
 * the limit of either end. So two neighbours are both unseen when they change places. A particle that is being born
 * or dying counts as farther than it is, and so comes and goes in the same way. */
#include "draw/links/network.h"

#include "draw/links/nearest.h"

#include <stdlib.h>

/* The share of a limit over which lines fade. */
#define HANDOVER 0.25f
/* Stretching its distances would not part a newborn from a particle at the very same place. */
#define NEWBORN_BIAS 1e-4f
#define LEAST_JOINED 1e-4f

typedef SR_ARRAY(float) floats;

/* What is needed of each node only while its network is found. */
enum { SCALE = 3, BIAS, PRESENCE, COLUMNS };

static void evaluate_or_copy(const sr_value *value, const sr_sample *sample, const sr_lanes *own, int width,
                             float factor, sr_lanes *out)
{
    if (value->width)
        sr_eval(value, &sample->block, out);
    for (int part = 0; !value->width && part < width; part++)
        for (int i = 0; i < sample->block.lanes; i++)
            out[part][i] = own[part][i] * factor;
}

static void add_nodes(sr_network *network, floats columns[COLUMNS], const sr_slice *slice)
{
    const sr_links *links = network->links;
    sr_sample sample;
    if (!sr_slice_sample(slice, &sample))
        return;
    const sr_sample *own = &sample;
    sr_lanes distance, width, color[3], alpha, intensity, faces;
    sr_eval(&links->distance, &sample.block, &distance);
    sr_eval(&links->intensity, &sample.block, &intensity);
    sr_eval(&links->faces, &sample.block, &faces);
    evaluate_or_copy(&links->width, own, own->size, 1, 0.25f, &width);
    evaluate_or_copy(&links->color, own, own->color, 3, 1, color);
    evaluate_or_copy(&links->alpha, own, &own->alpha, 1, 1, &alpha);
    /* The sample has had these already. */
    const float scale = slice->source->instance->scale, width_scale = links->width.width ? scale : 1,
                unfaded = links->alpha.width ? 1 - slice->faded : 1;
    const float *end = sr_batch_read(slice->batch, SR_END);
    for (int i = 0; i < slice->batch->count; i++) {
        const sr_vec place = SR_LANE(sample.position, i);
        const float ease = sr_min((float)links->ease, end[i] / 3), age = sample.age[i];
        const float joined = ease > 0 ? sr_min(sr_min(age, end[i] - age) / ease, 1) : 1,
                    range = joined * distance[i] * scale;
        if (!(sample.shown[i] > 0 && joined > LEAST_JOINED && range > 1e-12f && sr_dot(place, place) < 1e30f))
            continue;
        const float values[COLUMNS] = {
            place.x, place.y, place.z, 1 / range, NEWBORN_BIAS * (1 / joined - 1), sr_smoothstep(joined)};
        for (int column = 0; column < COLUMNS; column++)
            SR_PUSH(columns[column], values[column]);
        SR_PUSH(network->nodes, (sr_network_node){place, SR_LANE(sample.velocity, i), SR_LANE(color, i),
                                                  width[i] * width_scale, alpha[i] * unfaded, intensity[i], faces[i]});
    }
}

/* Those of each node to later ones come together, and `starts` receives where. */
static void add_lines(sr_network *network, const sr_neighbour *nearest, const float *presence, size_t *starts)
{
    const size_t most = (size_t)network->links->most, count = network->nodes.count;
    const float fade = (float)network->links->fade;
    float *limits = sr_alloc(count + 1, sizeof *limits);
    for (size_t a = 0; a < count; a++)
        limits[a] = nearest[a * (most + 1) + most].squared;
    for (uint32_t a = 0; a < count; a++) {
        const sr_neighbour *own = nearest + a * (most + 1);
        for (; own->squared < limits[a]; own++) {
            const uint32_t b = own->index;
            const float limit = b > a ? sr_min(limits[a], limits[b]) : 0;
            if (own->squared >= limit)
                continue;
            const float strength = presence[a] * presence[b] * sr_pow(1 - sqrtf(own->squared), fade) *
                                   sr_smoothstep((1 - sqrtf(own->squared / limit)) / HANDOVER);
            if (strength > 0)
                SR_PUSH(network->parts[SR_LINK_LINES], (sr_network_element){{a, b}, strength});
        }
        starts[a + 1] = network->parts[SR_LINK_LINES].count;
    }
    free(limits);
}

/* Each is as strong as its weakest side. */
static void add_faces(sr_network *network, const size_t *starts)
{
    const sr_network_element *lines = network->parts[SR_LINK_LINES].items;
    const sr_network_node *nodes = network->nodes.items;
    float *from_first = sr_alloc(network->nodes.count + 1, sizeof *from_first);
    for (uint32_t a = 0; a < network->nodes.count; a++) {
        for (size_t ac = starts[a]; ac < starts[a + 1]; ac++)
            from_first[lines[ac].nodes[1]] = nodes[lines[ac].nodes[1]].faces > 0 ? lines[ac].strength : 0;
        for (size_t ab = starts[a]; nodes[a].faces > 0 && ab < starts[a + 1]; ab++) {
            const uint32_t b = lines[ab].nodes[1];
            for (size_t bc = starts[b]; bc < starts[b + 1]; bc++) {
                const uint32_t c = lines[bc].nodes[1];
                const float strength = sr_min(sr_min(from_first[b], from_first[c]), lines[bc].strength);
                if (strength > 0)
                    SR_PUSH(network->parts[SR_LINK_FACES], (sr_network_element){{a, b, c}, strength});
            }
        }
        for (size_t ac = starts[a]; ac < starts[a + 1]; ac++)
            from_first[lines[ac].nodes[1]] = 0;
    }
    free(from_first);
}

static void find_network(sr_network *network, const sr_slice *slices, size_t slice_count, sr_pool *pool)
{
    floats columns[COLUMNS] = {0};
    network->nodes.count = network->parts[SR_LINK_LINES].count = network->parts[SR_LINK_FACES].count = 0;
    for (size_t i = 0; i < slice_count; i++)
        add_nodes(network, columns, &slices[i]);
    const sr_scaled_points points = {network->nodes.count,
                                     {columns[0].items, columns[1].items, columns[2].items},
                                     columns[SCALE].items,
                                     columns[BIAS].items};
    if (columns[PRESENCE].items) {
        sr_neighbour *nearest = sr_nearest_find(&points, (int)network->links->most + 1, pool);
        size_t *starts = sr_alloc(points.count + 1, sizeof *starts);
        add_lines(network, nearest, columns[PRESENCE].items, starts);
        if (!sr_value_is(&network->links->faces, 0))
            add_faces(network, starts);
        free(starts);
        free(nearest);
    }
    for (int column = 0; column < COLUMNS; column++)
        free(columns[column].items);
}

/* The copies that make a loop are one crowd, unless one dissolves into the other. */
static bool same_network(const sr_source *a, const sr_source *b)
{
    return a->rank == b->rank &&
           (a->instance == b->instance || (a->instance->dissolve.seconds == 0 && b->instance->dissolve.seconds == 0));
}

void sr_networks_find(sr_networks *networks, const sr_draw_scene *scene, const sr_slice *slices, size_t slice_count,
                      sr_pool *pool)
{
    networks->count = 0;
    for (size_t first = 0, past = 0; first < slice_count; first = past) {
        while (past < slice_count && same_network(slices[first].source, slices[past].source))
            past++;
        const size_t rank = slices[first].source->rank;
        const sr_items *sets = &scene->looks[rank]->links;
        for (size_t i = 0; i < sets->count; i++) {
            if (networks->count == networks->all.count)
                SR_PUSH(networks->all, (sr_network){0});
            sr_network *network = &networks->all.items[networks->count++];
            network->links = (const sr_links *)sets->items + i;
            network->rank = rank;
            find_network(network, slices + first, past - first, pool);
        }
    }
}

void sr_networks_release(sr_networks *networks)
{
    for (size_t i = 0; i < networks->all.count; i++) {
        free(networks->all.items[i].nodes.items);
        for (int part = 0; part < SR_LINK_PARTS; part++)
            free(networks->all.items[i].parts[part].items);
    }
    free(networks->all.items);
}
