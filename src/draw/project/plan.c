#include "draw/project/plan.h"

#include "draw/image/sort_keys.h"
#include "draw/matte/mask.h"
#include "draw/project/classify.h"
#include "draw/project/levels.h"
#include "draw/project/project.h"
#include "draw/splat/mip_chain.h"
#include "draw/volume/march.h"

#include <stdlib.h>
#include <string.h>

enum { PARTICLES_A_BATCH = 8192, LINKS_A_BATCH = 4096, FEWEST_TO_SPLIT = 8192, GL_TILE = 64 };

/* Emitters that are sorted together take turns within each of so many slices of the depth, which bounds GL's calls. */
enum { DEPTH_SLICES = 128 };

typedef struct {
    const sr_sprite *sprite;
    size_t batch; /* its emitter's first */
} ordered_sprite;

typedef struct {
    sr_plan *plan;
    sr_pool *pool;
    sr_splat_array *records; /* for each worker */
    sr_sort_keys order;
    SR_ARRAY(ordered_sprite) sprites;
    size_t used; /* of the batches */

    /* The batches that are being projected, and how; as in sr_projecting. */
    size_t first;
    bool splats, any_size;
    const sr_coarse_depth *behind;
} planning;

static void release_one(sr_plan *plan)
{
    for (sr_draw_batch *batch = plan->batches.items; batch < plan->batches.items + plan->batches.count; batch++) {
        free(batch->sprites.items);
        for (int level = 0; level < SR_LEVELS; level++)
            sr_quads_release(&batch->quads[level]);
        sr_dirty_rects_release(&batch->dirty);
        sr_splats_release(&batch->splats);
        free(batch->models.items);
    }
    free(plan->batches.items);
    free(plan->passes.items);
    free(plan->models.items);
}

void sr_plan_release(sr_plan *plan)
{
    for (int i = 0; plan->fronts && i < SR_MAX_MATTES; i++)
        release_one(&plan->fronts[i]);
    free(plan->fronts);
    release_one(plan);
}

static sr_blend_class class_of(const sr_plan *plan, const sr_look *look)
{
    return plan->shot.settings.quality == SR_REFERENCE ? SR_BLEND_DIRECT : look->blend.class;
}

static sr_draw_batch *add_batch(planning *work, const sr_look *look, size_t rank)
{
    if (work->used++ == work->plan->batches.count)
        SR_PUSH(work->plan->batches, (sr_draw_batch){0});
    sr_draw_batch *batch = &work->plan->batches.items[work->used - 1];
    batch->look = look;
    batch->rank = rank;
    batch->slice_count = 0;
    batch->links.network = NULL;
    return batch;
}

static void share_out_network(planning *work, const sr_network *network)
{
    for (sr_link_part part = 0; part < SR_LINK_PARTS; part++) {
        const sr_look *look = &network->links->looks[part];
        const size_t count = sr_figure_shows(look->figure) ? network->parts[part].count : 0;
        for (size_t first = 0; first < count; first += LINKS_A_BATCH)
            add_batch(work, look, network->rank)->links =
                (sr_network_slice){network, part, first, count - first < LINKS_A_BATCH ? count : first + LINKS_A_BATCH};
    }
}

/* Where one batch ends and the next begins depends on the dead lanes among the living, and so on the frames that came
 * before. Nothing that shows may be decided for a batch: only for a particle, or for a whole emitter. */
static void share_out(planning *work, const sr_slice *slices, size_t slice_count)
{
    const sr_shot *shot = &work->plan->shot;
    const sr_networks *networks = shot->networks;
    sr_draw_batch *batch = NULL;
    for (size_t i = 0, load = 0, linked = 0; i < slice_count; i++) {
        const size_t rank = slices[i].source->rank;
        for (; networks && linked < networks->count && networks->all.items[linked].rank <= rank; batch = NULL)
            share_out_network(work, &networks->all.items[linked++]);
        const sr_look *look = shot->scene->looks[rank];
        if (!sr_figure_shows(look->figure))
            continue;
        if (!batch || batch->rank != rank || load >= PARTICLES_A_BATCH) {
            batch = add_batch(work, look, rank);
            batch->slices = &slices[i];
            load = 0;
        }
        batch->slice_count++;
        load += (size_t)slices[i].batch->count;
    }
}

static void project_batch(void *context, size_t item, int worker)
{
    const planning *work = context;
    const sr_plan *plan = work->plan;
    sr_draw_batch *batch = &plan->batches.items[work->first + item];
    const bool splats = work->splats && class_of(plan, batch->look) != SR_BLEND_DIRECT;
    /* On the stack, since the workers' own lie side by side and are written all the time. */
    sr_splat_array records = work->records[worker];
    records.count = batch->sprites.count = batch->models.count = batch->splats.shapes.count = 0;
    const sr_projecting job = {
        &plan->shot, batch->look,    &batch->sprites, &batch->models, splats ? &batch->splats : NULL,
        &records,    work->any_size, work->behind};
    for (size_t i = 0; i < batch->slice_count; i++)
        sr_project_slice(&job, &batch->slices[i]);
    if (batch->links.network)
        sr_project_network(&job, batch->links);
    work->records[worker] = records;
    sr_splats_bin(&batch->splats, &records, plan->shot.grid);
    for (int level = 0; level < SR_LEVELS; level++)
        sr_quads_clear(&batch->quads[level], &plan->shot, batch->look);
}

/* Neighbours of one kind share a pass, except for splats that must be sorted. */
static void add_pass(sr_plan *plan, sr_pass pass)
{
    size_t splats = 0;
    for (size_t i = pass.first_batch; i < pass.past_batch; i++) {
        pass.bounds = sr_rect_join(pass.bounds, plan->batches.items[i].quads[pass.level].bounds);
        splats += plan->batches.items[i].splats.count;
    }
    pass.bounds = sr_rect_meet(pass.bounds, sr_level_rect(plan->shot.grid, pass.level));
    if (plan->shot.front_of)
        pass.bounds = sr_rect_meet(pass.bounds, sr_rect_grown(sr_rect_shrunk(plan->shot.front_of->bounds, pass.level),
                                                              SR_LAYER_MARGIN, SR_LAYER_MARGIN));
    if (pass.kind == SR_PASS_SPLATS ? !splats : sr_rect_empty(pass.bounds))
        return;
    sr_pass *last = plan->passes.count ? &plan->passes.items[plan->passes.count - 1] : NULL;
    if (last && last->kind == pass.kind && pass.kind != SR_PASS_SPLATS && last->level == pass.level &&
        last->covers == pass.covers && last->is_light == pass.is_light && last->past_batch == pass.first_batch) {
        last->past_batch = pass.past_batch;
        last->bounds = sr_rect_join(last->bounds, pass.bounds);
    } else {
        SR_PUSH(plan->passes, pass);
    }
}

/* Gives an emitter's first batch the sprites of all, and returns what their levels are chosen by. */
static sr_lod gather_sprites(sr_plan *plan, size_t first, size_t past)
{
    sr_draw_batch *batches = plan->batches.items;
    sr_sprites *all = &batches[first].sprites;
    for (size_t i = first + 1; i < past; i++) {
        const sr_sprites *more = &batches[i].sprites;
        if (more->count)
            memcpy(SR_RESERVE(*all, all->count + more->count) + all->count, more->items,
                   more->count * sizeof(sr_sprite));
        all->count += more->count;
    }
    sr_lod lod = {0};
    if (all->count)
        sr_lod_start(&lod, batches[first].look, plan->shot.blurred ? SR_DRAFT : plan->shot.settings.quality,
                     sr_draw_scene_has_depth(plan->shot.scene));
    return lod;
}

/* Light adds up in any order, so each sprite takes a level of its own. llvmpipe draws a tile at a time, and finds its
 * primitives sooner if they came together. */
static void add_additive_quads(planning *work, size_t first, size_t past)
{
    const sr_lod lod = gather_sprites(work->plan, first, past);
    const sr_grid grid = work->plan->shot.grid;
    sr_draw_batch *batch = &work->plan->batches.items[first];
    const sr_sprite *sprites = batch->sprites.items;
    uint64_t *keys = sr_sort_keys_start(&work->order, batch->sprites.count);
    for (size_t i = 0; i < work->order.count; i++) {
        const uint32_t column = (uint32_t)sr_clamp(sprites[i].x, 0, (float)grid.width) / GL_TILE,
                       row = (uint32_t)sr_clamp(sprites[i].y, 0, (float)grid.height) / GL_TILE;
        keys[i] = sr_sort_key(row << 16 | column, i);
    }
    sr_sort_by_keys(&work->order);
    for (size_t i = 0; i < work->order.count; i++) {
        const sr_sprite *sprite = &sprites[sr_sorted_index(&work->order, i)];
        const int level = sr_sprite_level(sprite, &lod);
        sr_quads_add(&batch->quads[level], sprite, batch->look, level);
    }
}

/* Splats are drawn apart from quads, so an emitter whose order matters and which has both is projected again. If it is
 * mostly small, the splatter takes its few large particles too. Otherwise GL takes all of it or, of a great crowd, the
 * large ones and whatever lies over them. */
static void keep_in_order(planning work, size_t first, size_t past)
{
    const sr_draw_batch *batches = work.plan->batches.items;
    size_t large = 0, small = 0;
    float area = 0;
    bool splattable = true;
    for (const sr_draw_batch *batch = batches + first; batch < batches + past; batch++) {
        const sr_look *look = batch->look;
        large += batch->sprites.count;
        small += batch->splats.count;
        for (const sr_sprite *sprite = batch->sprites.items; sprite < batch->sprites.items + batch->sprites.count;
             sprite++) {
            area += 4 * (fabsf(sr_vec2_cross(sprite->across, sprite->down)) + sprite->defocus * sprite->defocus);
            const float longest = 2 * sr_max(sr_vec2_length(sprite->across), sr_vec2_length(sprite->down));
            splattable = splattable && look->picture_count > 0 && !(look->sharp_rim && sprite->defocus > 0.5f) &&
                         (longest <= SR_LARGEST_PICTURE || (look->radial && !look->sharp_rim));
        }
    }
    if (!large || !small)
        return;
    sr_coarse_depth behind = {0};
    work.first = first;
    work.any_size = splattable && area <= (float)(large + small) * SR_LARGEST_SPLAT * SR_LARGEST_SPLAT;
    work.splats = work.any_size || (large <= small && large + small >= FEWEST_TO_SPLIT);
    work.behind = work.splats && !work.any_size ? &behind : NULL;
    for (size_t i = first; work.behind && i < past; i++)
        sr_coarse_depth_add(&behind, work.plan->shot.grid, &batches[i].sprites);
    sr_pool_for(work.pool, past - first, project_batch, &work);
    free(behind.items);
}

static size_t end_of_emitter(const sr_plan *plan, size_t first, size_t limit)
{
    size_t past = first;
    while (past < limit && plan->batches.items[past].look == plan->batches.items[first].look &&
           plan->batches.items[past].rank == plan->batches.items[first].rank)
        past++;
    return past;
}

/* Lists the sprites of some emitters, and returns the coarsest level that suits them all. */
static int list_sprites(planning *work, size_t first, size_t past)
{
    int level = SR_LEVELS - 1;
    work->sprites.count = 0;
    for (size_t next = 0; first < past; first = next) {
        next = end_of_emitter(work->plan, first, past);
        const sr_lod lod = gather_sprites(work->plan, first, next);
        const sr_draw_batch *batch = &work->plan->batches.items[first];
        for (size_t i = 0; i < batch->sprites.count; i++)
            SR_PUSH(work->sprites, (ordered_sprite){&batch->sprites.items[i], first});
        if (batch->sprites.count)
            level = sr_min_int(level, class_of(work->plan, batch->look) == SR_BLEND_DIRECT
                                          ? 0
                                          : sr_sprites_level(&batch->sprites, &lod));
    }
    return level;
}

/* Gives each run of one look among the sorted sprites from `first` to `past` a batch of its own. */
static void add_slice(planning *work, size_t first, size_t past, int level, size_t runs_from)
{
    for (size_t emitter = 0, next = 0; emitter != SIZE_MAX; emitter = next) {
        next = SIZE_MAX;
        for (size_t i = first; i < past; i++) {
            const ordered_sprite own = work->sprites.items[sr_sorted_index(&work->order, i)];
            next = own.batch > emitter && own.batch < next ? own.batch : next;
            if (own.batch != emitter)
                continue;
            const sr_look *look = work->plan->batches.items[emitter].look;
            if (work->used == runs_from || work->plan->batches.items[work->used - 1].look != look)
                sr_quads_clear(&add_batch(work, look, work->plan->batches.items[emitter].rank)->quads[level],
                               &work->plan->shot, look);
            sr_quads_add(&work->plan->batches.items[work->used - 1].quads[level], own.sprite, look, level);
        }
    }
}

/* Emitters whose order matters: farthest first, and equals in their order of birth. */
static void add_ordered(planning *work, size_t first, size_t past)
{
    sr_plan *plan = work->plan;
    const sr_look *look = plan->batches.items[first].look;
    keep_in_order(*work, first, past);
    add_pass(plan, (sr_pass){SR_PASS_SPLATS, 0, true, first, past});

    const int level = list_sprites(work, first, past);
    const size_t count = work->sprites.count, runs_from = work->used;
    uint64_t *keys = sr_sort_keys_start(&work->order, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = sr_sort_key(
            look->blend.class != SR_BLEND_ADD ? sr_rising_key(-work->sprites.items[i].sprite->depth) : 0, i);
    sr_sort_by_keys(&work->order);
    for (size_t slice = 0; slice < DEPTH_SLICES; slice++)
        add_slice(work, count * slice / DEPTH_SLICES, count * (slice + 1) / DEPTH_SLICES, level, runs_from);
    add_pass(plan, (sr_pass){class_of(plan, look) == SR_BLEND_DIRECT ? SR_PASS_DIRECT : SR_PASS_LAYER, level, true,
                             runs_from, work->used, !look->blend.covers});
}

static bool sort_together(const sr_plan *plan, const sr_look *a, const sr_look *b)
{
    return plan->shot.scene->rig.shadowed && a->layer == b->layer && sr_look_sorts_with_others(a) &&
           sr_look_sorts_with_others(b);
}

static void add_passes(planning *work, size_t used)
{
    sr_plan *plan = work->plan;
    for (size_t first = 0, past = 0, adding_from = 0; first < used; first = past) {
        const sr_draw_batch *batches = plan->batches.items;
        past = end_of_emitter(plan, first, used);
        while (past < used && sort_together(plan, batches[first].look, batches[past].look))
            past++;
        if (class_of(plan, batches[first].look) != SR_BLEND_ADD) {
            add_ordered(work, first, past);
            adding_from = past;
            continue;
        }
        add_additive_quads(work, first, past);
        /* Additive emitters in a row share their passes. */
        if (past < used && class_of(plan, batches[past].look) == SR_BLEND_ADD)
            continue;
        for (int level = SR_LEVELS - 1; level >= 0; level--)
            add_pass(plan, (sr_pass){SR_PASS_LAYER, level, false, adding_from, past, true});
        add_pass(plan, (sr_pass){SR_PASS_SPLATS, 0, false, adding_from, past, true});
    }
}

static const sr_dirty_rects *find_dirty_rects(sr_plan *plan, const sr_pass *pass)
{
    sr_dirty_rects *dirty = &plan->batches.items[pass->first_batch].dirty;
    sr_dirty_rects_start(dirty, pass->bounds);
    for (size_t i = pass->first_batch; i < pass->past_batch; i++)
        sr_dirty_rects_add(dirty, &plan->batches.items[i].quads[0]);
    return sr_dirty_rects_finish(dirty) ? dirty : NULL;
}

static void plan_one(sr_plan *plan, const sr_shot *shot, const sr_slice *slices, size_t slice_count, sr_pool *pool)
{
    const sr_draw_scene *scene = shot->scene;
    plan->shot = *shot;
    plan->passes.count = plan->models.count = 0;
    for (int channel = 0; channel < 3 && !scene->transparent; channel++)
        plan->background[channel] =
            scene->linear ? sr_srgb_to_linear(scene->background[channel]) : scene->background[channel];

    const size_t workers = (size_t)sr_pool_threads(pool);
    planning work = {plan, pool, sr_alloc(workers, sizeof(sr_splat_array)), .splats = true};
    share_out(&work, slices, slice_count);
    const size_t used = work.used;
    sr_pool_for(pool, used, project_batch, &work);
    if (shot->volumes->count) {
        const int level = sr_march_level(shot);
        add_pass(plan, (sr_pass){SR_PASS_VOLUMES, level, true, .bounds = sr_march_bounds(shot, level)});
    }
    add_passes(&work, used);
    for (sr_pass *pass = plan->passes.items; pass < plan->passes.items + plan->passes.count; pass++)
        if (pass->kind == SR_PASS_LAYER && pass->level == 0)
            pass->dirty = find_dirty_rects(plan, pass);
    for (const sr_draw_batch *batch = plan->batches.items; batch < plan->batches.items + used; batch++)
        for (size_t i = 0; i < batch->models.count; i++)
            SR_PUSH(plan->models, batch->models.items[i]);
    for (size_t i = 0; i < workers; i++)
        free(work.records[i].items);
    free(work.records);
    free(work.order.items);
    free(work.sprites.items);
}

void sr_plan_shot(sr_plan *plan, const sr_shot *shot, const sr_slice *slices, size_t slice_count, sr_pool *pool)
{
    static const sr_volumes no_volumes = {0};
    plan_one(plan, shot, slices, slice_count, pool);
    plan->front_count = sr_shot_masks(shot) ? (size_t)shot->masks->cut_count : 0;
    if (plan->front_count && !plan->fronts)
        plan->fronts = sr_alloc(SR_MAX_MATTES, sizeof *plan);
    for (size_t i = 0; i < plan->front_count; i++) {
        sr_shot front = *shot;
        front.front_of = shot->masks->cuts[i];
        const bool empty = front.front_of->distance == -INFINITY;
        front.volumes = empty ? &no_volumes : shot->volumes;
        plan_one(&plan->fronts[i], &front, slices, empty ? 0 : slice_count, pool);
    }
}
