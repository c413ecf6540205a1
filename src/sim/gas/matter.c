/* Carries fuel, heat, soot and smoke along the flow, and burns, cools and fades them. */
#include "sim/gas/eddies.h"
#include "sim/gas/fine_rows.h"
#include "sim/gas/stages.h"

/* Fuel starts to burn at the first heat, and burns fully from the second. */
#define IGNITION 0.05f
#define FULL_BURN 0.25f
/* Fuel burns as if there were this much more of it, so that a flame has an end. */
#define BURN_FLOOR 0.25f
/* Heat is lost in proportion, and by radiation, which goes with its fourth power. */
#define CONDUCTION 0.3f
/* Where smoke this thick lies all around, that share of the heat is not lost. */
#define THICK 0.4f
#define SHELTERED 0.87f
#define FAINTEST 5e-4f
/* In fine cells a step. */
#define FASTEST_EDDY 1.5f
/* How far eddies may make cooling and soot differ from place to place. */
#define MOST_UNEVEN 1.5f
/* Matter that moves outward fades within this share of the box's side, so that no wall is ever seen. */
#define FADING_ZONE 0.16f

/* Where each cell's matter comes from, and how fast it mixes with the air, which is 1 on average. */
SR_INLINE void find_sources(const sr_fluid *self, const sr_fluid_rules *rules, sr_box run, int y, int z,
                            sr_fine_row *restrict source, float *restrict mixing)
{
    const int detail = self->shape.detail, count = sr_box_width(run) * detail, first = run.low[0] * detail;
    for (int axis = 0; axis < 3; axis++)
        sr_upsample_row(self, self->travel[axis], run, y, z, source[axis]);
    for (int i = 0; i < count; i++)
        SR_SET_LANE(source, i,
                    sr_madd((sr_vec){(float)(first + i), (float)y, (float)z}, sr_add(SR_LANE(source, i), self->wind),
                            (float)-detail));
    if (detail == 1 || !(rules->eddies > 0)) {
        for (int i = 0; i < count; i++)
            mixing[i] = 1;
        return;
    }
    _Alignas(64) sr_fine_row strength, eddies[3];
    sr_upsample_row(self, self->stirring, run, y, z, strength);
    sr_eddies_row(self->eddies, self->shape.seed, rules->eddy_phase, first, y, z, count, eddies);
    const float gain = rules->eddies * (float)(detail - 1), uneven = sr_min(3 * rules->eddies, MOST_UNEVEN);
    for (int i = 0; i < count; i++) {
        SR_SET_LANE(source, i,
                    sr_madd(SR_LANE(source, i), SR_LANE(eddies, i), sr_min(strength[i] * gain, FASTEST_EDDY)));
        mixing[i] = sr_clamp(1 + uneven * eddies[0][i], 0, 2);
    }
}

/* In fine cells. */
typedef struct {
    sr_vec middle, half, per_zone;
    float lowest, highest; /* past these, all counts as there */
} walls;

SR_INLINE walls walls_of(const sr_fluid *self, float floor)
{
    const int *size = self->fine.all.high;
    const sr_vec middle = {(float)(size[0] - 1) / 2, (float)(size[1] - 1) / 2, (float)(size[2] - 1) / 2},
                 half = sr_scale(self->shape.size, (float)self->shape.detail / 2);
    return (walls){middle,
                   half,
                   {0.5f / (FADING_ZONE * half.x), 0.5f / (FADING_ZONE * half.y), 0.5f / (FADING_ZONE * half.z)},
                   floor > 0 ? middle.y : -INFINITY,
                   floor < 0 ? middle.y : INFINITY};
}

SR_INLINE float eased(float gap, float per_zone)
{
    const float share =
        sr_from_bits((uint32_t)sr_min_int(sr_max_int((int32_t)sr_bits(gap * per_zone), 0), (int32_t)sr_bits(1)));
    return share * share * (3 - 2 * share);
}

/* 1 well inside the box, and 0 at its walls. */
SR_INLINE float clearance(const walls *box, sr_vec place)
{
    const sr_vec aside = sr_sub((sr_vec){place.x, sr_clamp(place.y, box->lowest, box->highest), place.z}, box->middle);
    return eased(box->half.x - fabsf(aside.x), box->per_zone.x) * eased(box->half.y - fabsf(aside.y), box->per_zone.y) *
           eased(box->half.z - fabsf(aside.z), box->per_zone.z);
}

/* The share of each cell's matter that outlasts its way toward the walls. */
SR_INLINE void find_kept(walls box, sr_vec first, const sr_fine_row *source, int count, float *restrict kept)
{
    const bool inside = clearance(&box, first) * clearance(&box, sr_add(first, (sr_vec){(float)count, 0, 0})) == 1;
    for (int i = 0; i < count; i++)
        kept[i] = 1;
    for (int i = 0, past = inside ? 0 : count; i < past; i++) {
        const float here = clearance(&box, sr_add(first, (sr_vec){(float)i, 0, 0})),
                    share = here / sr_max(clearance(&box, SR_LANE(source, i)), here + 1e-9f);
        kept[i] = (share * share) * (share * share);
    }
}

SR_INLINE float settled(float amount)
{
    return sr_select(amount > FAINTEST, sr_min(amount, SR_MOST_MATTER), 0);
}

/* Sums over the fine rows of one row of cells of motion. */
typedef struct {
    _Alignas(64) sr_fine_row lift, burnt, thickness;
} row_sums;

SR_INLINE void react(const sr_fluid_rules *given, const float *restrict from, const float *restrict kept,
                     const float *restrict mixing, const float *restrict shelter, int count, float *restrict to,
                     row_sums *restrict sums, float *restrict amount)
{
    const sr_fluid_rules rules = *given;
    const float lasting = 1 / (1 + rules.fade), lost = SR_FADE_FLOOR * (1 - lasting);
    for (ptrdiff_t i = 0; i < count; i++) {
        const float fuel = from[4 * i + SR_FUEL] * kept[i], warmth = from[4 * i + SR_HEAT] * kept[i];
        const float lit = sr_clamp((warmth - IGNITION) * (1 / (FULL_BURN - IGNITION)), 0, 1);
        const float burnt = sr_min(fuel, rules.burn * lit * (fuel + BURN_FLOOR)), hot = warmth + burnt;
        const float left = settled((fuel - burnt) * lasting - lost),
                    heat = settled(hot /
                                       (1 + rules.cooling * mixing[i] *
                                                ((CONDUCTION + hot * hot * hot) * (1 - SHELTERED * shelter[i]))) *
                                       lasting -
                                   lost),
                    soot = settled((from[4 * i + SR_SOOT] * kept[i] + burnt * rules.soot * mixing[i]) * lasting - lost),
                    smoke = settled(from[4 * i + SR_SMOKE] * kept[i] * lasting - lost);
        to[4 * i + SR_FUEL] = left, to[4 * i + SR_HEAT] = heat, to[4 * i + SR_SOOT] = soot,
                   to[4 * i + SR_SMOKE] = smoke;
        sums->lift[i] += rules.buoyancy * heat - rules.weight * (soot + smoke);
        sums->burnt[i] += burnt;
        sums->thickness[i] += sr_min((soot + smoke) / THICK, 1);
        amount[i] += (left + heat) + (soot + smoke);
    }
}

SR_INLINE void move_row(const sr_fluid *self, const sr_fluid_rules *rules, const walls *box, sr_box run, int y, int z,
                        row_sums *sums, float *amount)
{
    const int detail = self->shape.detail, count = sr_box_width(run) * detail, first = run.low[0] * detail,
              row = sr_lattice_index(&self->fine, first, y, z);
    _Alignas(64) sr_fine_row source[3], mixing, shelter, kept;
    _Alignas(64) sr_float4 arrived[SR_LATTICE_POINTS];
    sr_lattice_points points;
    sr_cubic_weights3 weights;
    find_sources(self, rules, run, y, z, source, mixing);
    sr_upsample_row(self, self->shelter, run, y, z, shelter);
    find_kept(*box, (sr_vec){(float)first, (float)y, (float)z}, (const sr_fine_row *)source, count, kept);
    const sr_lattice fine = self->fine;
    for (int i = 0; i < count; i++)
        sr_lattice_points_set(&points, i, &fine, SR_LANE(source, i));
    sr_weigh_cubic(&weights, &points, count);
    /* Rows are short and far apart, which defeats the CPU's own prefetching. Four cells fill a line, so they take turns
     * to fetch the rows that the next cell of motion will be the first to read. */
    const ptrdiff_t up = fine.step[1], ahead = (ptrdiff_t)(detail + 2) * fine.step[2];
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(self->matter[0] + points.index[i] + ahead + (i % 4 - 1) * up);
        __builtin_prefetch(self->matter[1] + row + i, 1);
        arrived[i] = sr_tricubic4(self->matter[0], &self->fine, points.index[i], &weights, i);
    }
    react(rules, (const float *)arrived, kept, mixing, shelter, count, (float *)(self->matter[1] + row), sums, amount);
    for (int i = 0; self->tint[0] && i < count; i++)
        self->tint[1][row + i] = self->matter[1][row + i][SR_SMOKE] > 0
                                     ? sr_tricubic4(self->tint[0], &self->fine, points.index[i], &weights, i)
                                     : (sr_float4){0};
}

SR_INLINE void keep_means(const sr_fluid *self, const row_sums *sums, int row, int count, int detail, float expansion)
{
    const float share = 1 / (float)(detail * detail * detail);
    sr_sum_groups(sums->lift, self->lift + row, count, detail, share);
    sr_sum_groups(sums->thickness, self->thickness + row, count, detail, share);
    sr_sum_groups(sums->burnt, self->expansion + row, count, detail, share * expansion);
}

SR_RUN_KERNEL(move_matter)
{
    (void)index;
    const sr_fluid_step_job *job = context;
    const sr_fluid self = *job->fluid;
    const walls box = walls_of(&self, job->rules->floor);
    const int detail = self.shape.detail, width = sr_box_width(run), across = SR_GAS_TILE * detail;
    _Alignas(64) sr_fine_row amount = {0};
    SR_EACH_ROW (run, y, z) {
        row_sums sums;
        for (int i = 0; i < width * detail; i++)
            sums.lift[i] = sums.burnt[i] = sums.thickness[i] = 0;
        for (int part = 0; part < detail * detail; part++)
            move_row(&self, job->rules, &box, run, y * detail + part / detail, z * detail + part % detail, &sums,
                     amount);
        const int row = sr_lattice_index(&self.cells, run.low[0], y, z);
        if (detail == 1)
            keep_means(&self, &sums, row, width, 1, job->rules->expansion);
        else if (detail == 2)
            keep_means(&self, &sums, row, width, 2, job->rules->expansion);
        else
            keep_means(&self, &sums, row, width, detail, job->rules->expansion);
    }
    uint8_t *occupied = self.occupied + sr_lattice_index(&self.moving.lattice, run.low[0] / SR_GAS_TILE,
                                                         run.low[1] / SR_GAS_TILE, run.low[2] / SR_GAS_TILE);
    float sums[SR_LONGEST_RUN / SR_GAS_TILE];
    sr_sum_groups(amount, sums, width / SR_GAS_TILE, across, 1);
    for (int tile = 0; tile < width / SR_GAS_TILE; tile++)
        occupied[tile] = sums[tile] > 0;
}

void sr_fluid_move_matter(const sr_fluid_step_job *job)
{
    sr_tile_set_for(&job->fluid->filled, job->pool, move_matter, job);
}
