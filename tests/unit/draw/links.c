/* Links against a search of every pair. */
#include "draw/links/nearest.h"
#include "drawn.h"

TestSuite(links, .init = enter_scratch, .fini = leave_scratch);

enum { COUNT = 1500 };

typedef struct {
    float position[3][COUNT], scale[COUNT], bias[COUNT];
} cloud;

static float uniform(uint32_t *state)
{
    *state = sr_hash(*state, 1);
    return (float)(*state >> 8) / (1 << 24);
}

static int rising(const void *a, const void *b)
{
    return SR_COMPARE(*(const float *)a, *(const float *)b);
}

static float squared_between(const cloud *points, size_t a, size_t b)
{
    const sr_vec gap = sr_sub(SR_LANE(points->position, a), SR_LANE(points->position, b));
    return sr_dot(gap, gap) * (points->scale[a] * points->scale[b]) + (points->bias[a] + points->bias[b]);
}

static void expect_every_pair_agrees(const cloud *points, int wanted, sr_pool *pool)
{
    const sr_scaled_points given = {
        COUNT, {points->position[0], points->position[1], points->position[2]}, points->scale, points->bias};
    sr_neighbour *found = sr_nearest_find(&given, wanted, pool);
    size_t wrong = 0;
    for (size_t a = 0; a < COUNT; a++) {
        const sr_neighbour *own = found + a * (size_t)wanted;
        /* The list is right if all that it holds is true, and it holds all that are nearer than its last. */
        int listed = 0, nearer = 0;
        for (int k = 0; k < wanted; k++) {
            const uint32_t b = own[k].index;
            wrong += b == a || own[k].squared != (b == SR_NO_NEIGHBOUR ? 1 : squared_between(points, a, b));
            wrong += k && (own[k].squared < own[k - 1].squared || (b == own[k - 1].index && b != SR_NO_NEIGHBOUR));
            listed += own[k].squared < own[wanted - 1].squared;
        }
        for (size_t b = 0; b < COUNT; b++)
            nearer += b != a && squared_between(points, a, b) < own[wanted - 1].squared;
        wrong += nearer != listed;
    }
    cr_expect_eq(wrong, 0, "%zu faults with %d wanted", wrong, wanted);
    free(found);
}

Test(links, the_nearest_are_those_of_every_pair_however_the_points_crowd)
{
    static cloud points;
    sr_pool *pool = sr_pool_new(2);
    for (uint32_t round = 0, state = 1; round < 12; round++) {
        const float range = (const float[]){0.15f, 1, 1000}[round % 3];
        const bool clumped = round & 1, uneven = round >= 6;
        for (int i = 0; i < COUNT; i++) {
            const float spread = clumped ? powf(0.003f, uniform(&state)) : 1;
            for (int axis = 0; axis < 3; axis++)
                points.position[axis][i] = round == 4 && axis == 2 ? 0 : 5 + (uniform(&state) * 2 - 1) * spread;
            points.scale[i] = (uneven ? 1 + 2 * uniform(&state) : 1) / range;
            points.bias[i] = uneven && i % 5 == 0 ? 1e-4f * uniform(&state) : 0;
        }
        expect_every_pair_agrees(&points, (const int[]){2, 5, 7, SR_MOST_LINKS + 1}[round % 4],
                                 round & 2 ? pool : NULL);
    }
    sr_pool_free(&pool);
}

/* Every pair of them would take minutes. */
Test(links, a_crowd_on_one_spot_is_passed_over_and_those_beside_it_are_exact, .timeout = 60)
{
    enum { CROWD = 300000 };
    float *x = sr_alloc(CROWD, sizeof *x), *zero = sr_alloc(CROWD, sizeof *x), *one = sr_alloc(CROWD, sizeof *x);
    for (int i = 0; i < CROWD; i++)
        one[i] = 1;
    x[0] = 0.5f, x[1] = 0.625f;
    sr_neighbour *found = sr_nearest_find(&(sr_scaled_points){CROWD, {x, zero, zero}, one, zero}, 2, NULL);
    cr_expect(found[0].index == 1 && found[0].squared == 0.125f * 0.125f && found[1].squared == 0.25f);
    int apart = 0;
    for (int i = 4; i < 2 * CROWD; i++)
        apart += found[i].squared != 0;
    cr_expect_eq(apart, 0);
    free(found);
    free(x);
    free(zero);
    free(one);
}

enum { NODES = 300, MOST = 5 };
#define DISTANCE 0.45

static float gap_between(const sr_network *network, int a, int b)
{
    return a == b ? INFINITY : sr_length(sr_sub(network->nodes.items[a].position, network->nodes.items[b].position));
}

Test(links, lines_join_those_that_are_among_each_others_nearest_and_faces_fill_their_triangles)
{
    drawn *shown = draw_scene("size: 64x64\nemitters: {a: {bursts: [{at: 0, count: 300}], shape: {box: [2, 2, 2]}, "
                              "speed: 0, links: {distance: 0.45, most: 5, faces: 0.1}}}",
                              SR_NORMAL, 1);
    const sr_network *network = shown->frame.networks.all.items;
    cr_assert(shown->frame.networks.count == 1 && network->nodes.count == NODES);
    static bool chosen[NODES][NODES], joined[NODES][NODES];
    for (int a = 0; a < NODES; a++) {
        float gaps[NODES];
        for (int b = 0; b < NODES; b++)
            gaps[b] = gap_between(network, a, b);
        qsort(gaps, NODES, sizeof *gaps, rising);
        for (int b = 0; b < NODES; b++)
            chosen[a][b] = gap_between(network, a, b) < fmin(gaps[MOST], DISTANCE);
    }
    size_t lines = 0, faces = 0;
    for (int a = 0; a < NODES; a++)
        for (int b = a + 1; b < NODES; b++)
            lines += joined[a][b] = chosen[a][b] && chosen[b][a];
    for (int a = 0; a < NODES; a++)
        for (int b = a + 1; b < NODES; b++)
            for (int c = b + 1; joined[a][b] && c < NODES; c++)
                faces += joined[a][c] && joined[b][c];
    cr_assert(lines > NODES && faces > 50);
    cr_assert_eq(network->parts[SR_LINK_LINES].count, lines);
    cr_assert_eq(network->parts[SR_LINK_FACES].count, faces);
    for (size_t i = 0; i < faces; i++) {
        const uint32_t *at = network->parts[SR_LINK_FACES].items[i].nodes;
        cr_assert(joined[at[0]][at[1]] && joined[at[0]][at[2]] && joined[at[1]][at[2]]);
    }
    for (size_t i = 0; i < lines; i++) {
        const uint32_t *at = network->parts[SR_LINK_LINES].items[i].nodes;
        cr_assert(joined[at[0]][at[1]]);
        joined[at[0]][at[1]] = false;
    }
    free_drawn(shown);
}
