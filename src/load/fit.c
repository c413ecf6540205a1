/* Frames a scene that has no camera, from a sample that depends on the scene alone. */

#include "base/number.h"
#include "draw/volume/gas_look.h"
#include "load/cues/expand.h"

#include <stdlib.h>

enum { EVEN_MOMENTS = 24, MOST_MOMENTS = 96, INSTANCES_SAMPLED = 24, PARTICLES_AN_EMITTER = 600, LONGEST_SPAN = 120 };

#define MARGIN 1.12f
#define FAINTEST_CELL 0.005f

/* An object this flat is ground. It is framed up to so many times the particles' size; any other, up to the last. */
#define GROUND_SLOPE 0.25f
#define GROUND_SIZE 2
#define BACKDROP_SIZE 20

/* How far one particle reaches toward one side, and how much it is seen. */
typedef struct {
    float reach, weight;
} side_reach;

typedef SR_ARRAY(side_reach) side_reaches;
enum { LEFT, RIGHT, BOTTOM, TOP, SIDES };

static int compare_doubles(const void *a, const void *b)
{
    return SR_COMPARE(*(const double *)a, *(const double *)b);
}

/* Two moments in the life of each burst, and one of each cued rate, which even steps might straddle. */
static size_t add_key_moments(const sr_effect_instance *instance, double *moments, size_t count, size_t most)
{
    for (size_t e = 0; e < instance->effect->emitter_count; e++) {
        const sr_emitter *emitter = instance->effect->emitters[e];
        const sr_burst *bursts = emitter->bursts.items;
        for (size_t i = 0; i < emitter->bursts.count * 2 && count < most; i++)
            moments[count++] =
                sr_instance_when(instance, bursts[i / 2].at.high[0] + emitter->life.high[0] * (i % 2 ? 0.3 : 0.8));
        if (instance->name[0] && emitter->rate.high[0] > 0 && count < most)
            moments[count++] = sr_instance_when(instance, emitter->start.high[0] + emitter->life.high[0] * 0.8);
    }
    return count;
}

/* In scene time. Instances past the clip's end count for nothing, since how many are expanded depends on --at. */
static size_t choose_moments(const sr_scene *scene, double until, double *moments)
{
    const double first = scene->top->clock.start, last = sr_clock_read(&scene->top->clock, until);
    const double span = fmax(fmin(fmin(scene->loop ? INFINITY : sr_cues_end(scene), last) - first, LONGEST_SPAN), 0);
    size_t count = 0;
    for (; count <= EVEN_MOMENTS; count++)
        moments[count] = first + span * (double)count / EVEN_MOMENTS;
    SR_ARRAY(const sr_effect_instance *) seen = {0};
    for (size_t i = 0; i < scene->simulated.count; i++) {
        const sr_effect_instance *instance = &scene->simulated.items[i];
        if (instance->effect->emitter_count && sr_instance_begin(instance) <= last &&
            sr_instance_end(instance) >= first)
            SR_PUSH(seen, instance);
    }
    const size_t sampled = seen.count < INSTANCES_SAMPLED ? seen.count : INSTANCES_SAMPLED;
    for (size_t i = 0; i < sampled; i++)
        count = add_key_moments(seen.items[i * (seen.count - 1) / (sampled > 1 ? sampled - 1 : 1)], moments, count,
                                count + (MOST_MOMENTS - count) / (sampled - i));
    free(seen.items);
    for (size_t i = 0; i < count; i++)
        moments[i] = fmax(fmin(moments[i], last), first);
    qsort(moments, count, sizeof *moments, compare_doubles);
    return count;
}

/* An orbiting camera circles the y axis, and sees each point on either side of it. */
static void add_ball(const sr_camera *camera, side_reaches *sides, sr_vec place, float radius, float weight)
{
    if (!(weight > 0 && fabsf(place.x) + fabsf(place.y) + fabsf(place.z) + radius < 1e18f))
        return;
    const bool orbits = camera->orbit.speed != 0 || !sr_value_is(&camera->orbit.angle, 0);
    const float around = sqrtf(place.x * place.x + place.z * place.z);
    const float reach[SIDES] = {orbits ? around : -place.x, orbits ? around : place.x, -place.y, place.y};
    for (int side = 0; side < SIDES; side++)
        SR_PUSH(sides[side], (side_reach){reach[side] + radius, weight});
}

static void measure_slice(const sr_scene *scene, const sr_slice *slice, side_reaches *sides)
{
    const sr_look *look = scene->draw_scene.looks[slice->source->rank];
    sr_sample sample;
    if (!(sr_figure_shows(look->figure) || look->links.count) || !sr_slice_sample(slice, &sample))
        return;
    const float visible_share = look->figure->sized_in_pixels ? 0 : sr_min(2.5f * sqrtf(look->profile.variance), 0.5f);
    const float aspect = slice->source->emitter->size.width == 1 ? (float)look->aspect : 1;
    for (int i = 0; i < slice->batch->count; i++) {
        const float radius = sr_max(sample.size[0][i], sample.size[1][i] * aspect) * visible_share;
        if (sample.shown[i] > 0)
            add_ball(&scene->draw_scene.camera, sides, SR_LANE(sample.position, i), radius,
                     look->blend.color_power ? sample.alpha[i] : 1);
    }
}

/* A cell counts by how much it hides or shines, or by its heat, since flames reach further on the real grid. */
static void measure_gas(const sr_scene *scene, const sr_gas_moment *moment, double seconds, side_reaches *sides)
{
    const sr_gas_state *state = moment->state;
    const sr_fluid *fluid = state->fluid;
    const sr_gas_optics optics = sr_gas_optics_of(moment, seconds, true);
    const sr_effect_instance *instance = state->instance;
    const sr_vec scales = {instance->scale, instance->flipped ? -instance->scale : instance->scale, instance->scale};
    SR_EACH_ROW (fluid->filled.bounds, y, z)
        for (int x = fluid->filled.bounds.low[0]; x < fluid->filled.bounds.high[0]; x++) {
            const sr_float4 cell = fluid->matter[1][sr_lattice_index(&fluid->fine, x, y, z)];
            const sr_gas_sample own = sr_gas_sample_of(&optics, sr_flame_between(cell[SR_FUEL], cell[SR_FUEL]),
                                                       cell[SR_HEAT], cell[SR_SOOT], cell[SR_SMOKE]);
            const sr_vec place = sr_madd(state->grid.corner,
                                         (sr_vec){(float)x + 0.5f, (float)y + 0.5f, (float)z + 0.5f}, state->grid.cell);
            const float weight = sr_min(own.extinction + own.emission, 1) + sr_min(cell[SR_HEAT] * cell[SR_HEAT], 1);
            if (weight > FAINTEST_CELL)
                add_ball(&scene->draw_scene.camera, sides, sr_add(instance->position, sr_mul(place, scales)),
                         state->grid.cell * instance->scale, weight);
        }
}

static int farthest_first(const void *first, const void *second)
{
    const side_reach *a = first, *b = second;
    return a->reach != b->reach ? SR_COMPARE(b->reach, a->reach) : SR_COMPARE(a->weight, b->weight);
}

static float reach_of_most(side_reaches *side, double stray_share)
{
    if (!side->count)
        return -INFINITY;
    qsort(side->items, side->count, sizeof(side_reach), farthest_first);
    double spare = 0;
    for (size_t i = 0; i < side->count; i++)
        spare += side->items[i].weight * stray_share;
    size_t kept = 0;
    for (; side->items[kept].weight < spare; kept++)
        spare -= side->items[kept].weight;
    return side->items[kept].reach;
}

/* Also releases the sides. */
static void find_reach(const sr_camera *camera, side_reaches *sides, float *reach)
{
    for (int side = 0; side < SIDES; side++) {
        reach[side] = reach_of_most(&sides[side], camera->strays);
        free(sides[side].items);
    }
}

/* How far the corners of an object's bounds reach. */
static void measure_object(const sr_scene *scene, const sr_effect_instance *instance, const sr_object *object,
                           double seconds, float *reach)
{
    const sr_pose pose = sr_object_pose(object, sr_instance_instant(instance, sr_instance_time(instance, seconds), 0));
    side_reaches sides[SIDES] = {0};
    for (int i = 0; i < 8; i++) {
        const sr_vec corner = {(i & 1 ? object->high : object->low).x, (i & 2 ? object->high : object->low).y,
                               (i & 4 ? object->high : object->low).z};
        add_ball(&scene->draw_scene.camera, sides, sr_instance_point(instance, sr_pose_apply(&pose, corner)), 0, 1);
    }
    find_reach(&scene->draw_scene.camera, sides, reach);
}

static float longest_side(const float *reach)
{
    return sr_max(reach[LEFT] + reach[RIGHT], reach[BOTTOM] + reach[TOP]);
}

/* Ground and backdrops, which would dwarf the `subject`, may run out of the frame. With no subject, all but level
 * sheets count. */
static void frame_objects(const sr_scene *scene, const double *moments, size_t moment_count, float subject,
                          float *reach)
{
    int spare = SR_MAX_OBJECTS;
    for (size_t s = 0; s < scene->instances.count && spare > 0; s++) {
        const sr_effect_instance *instance = &scene->instances.items[s];
        const double begin = s ? sr_instance_begin(instance) : -INFINITY;
        for (size_t i = 0; i < instance->effect->object_count && begin <= moments[moment_count - 1]; i++, spare--) {
            const sr_object *object = instance->effect->objects[i];
            for (size_t m = 0; !object->endless && m < (object->moves ? moment_count : 1); m++) {
                float own[SIDES];
                measure_object(scene, instance, object, fmax(moments[m], begin), own);
                const bool ground = own[BOTTOM] + own[TOP] <= (own[LEFT] + own[RIGHT]) * GROUND_SLOPE;
                if (subject > 0 ? longest_side(own) > subject * (ground ? GROUND_SIZE : BACKDROP_SIZE)
                                : !(own[BOTTOM] + own[TOP] > 0))
                    continue;
                for (int side = 0; side < SIDES; side++)
                    reach[side] = sr_max(reach[side], own[side]);
            }
        }
    }
}

static bool frame_everything(sr_scene *scene, double until, sr_error *error)
{
    double moments[MOST_MOMENTS];
    const size_t moment_count = choose_moments(scene, until, moments);
    sr_sim *sim =
        sr_sim_new(scene->simulated.items, scene->simulated.count, (sr_sim_options){PARTICLES_AN_EMITTER, true}, NULL);
    side_reaches sides[SIDES] = {0};
    bool ok = true;
    for (size_t m = 0; m < moment_count && ok; m++) {
        ok = sr_sim_seek(sim, moments[m], error);
        size_t count = 0;
        const sr_slice *slices = sr_sim_slices(sim, &count);
        const size_t stride = count / 256 + 1;
        for (size_t i = 0; i < count; i += stride)
            measure_slice(scene, &slices[i], sides);
        const sr_gas_moment *gases = sr_sim_gases(sim, &count);
        for (size_t i = 0; i < count; i++)
            measure_gas(scene, &gases[i], moments[m], sides);
    }
    sr_sim_free(&sim);

    float reach[SIDES];
    find_reach(&scene->draw_scene.camera, sides, reach);
    frame_objects(scene, moments, moment_count, longest_side(reach), reach);
    for (int side = 0; side < SIDES; side++)
        reach[side] = isfinite(reach[side]) ? reach[side] : 1;
    sr_draw_scene *draw_scene = &scene->draw_scene;
    const float needed = sr_max(reach[BOTTOM] + reach[TOP],
                                (reach[LEFT] + reach[RIGHT]) * (float)draw_scene->height / (float)draw_scene->width);
    draw_scene->camera.fit_centre = (sr_vec){(reach[RIGHT] - reach[LEFT]) / 2, (reach[TOP] - reach[BOTTOM]) / 2, 0};
    draw_scene->camera.fit_height = needed > 0 ? needed * MARGIN : 2;
    return ok;
}

bool sr_fit_camera(const sr_loader *loader, const char *zoom, sr_error *error)
{
    sr_scene *scene = loader->scene;
    const sr_where option = {"--zoom"};
    sr_camera *camera = &scene->draw_scene.camera;
    if (camera->kind != SR_VIEW_FIT)
        return !zoom || sr_fail(error, SR_BAD_INPUT, option,
                                "this scene has its own camera; change that instead, as in -D camera.fov=30");
    if (!zoom || strcasecmp(zoom, "fit") == 0)
        return frame_everything(scene, loader->framed_until, error);
    double pixels_a_unit = 0;
    if (!sr_plain_number(zoom + strspn(zoom, " "), &pixels_a_unit) || !(pixels_a_unit >= 1e-9 && pixels_a_unit <= 1e9))
        return sr_fail(error, SR_BAD_INPUT, option, "\"%s\" is neither \"fit\" nor a number of pixels above 0", zoom);
    camera->fit_height = (float)(scene->draw_scene.height / pixels_a_unit);
    return true;
}
