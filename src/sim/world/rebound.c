#include "sim/world/rebound.h"

/* A surface within 18 degrees of the one that a particle slides on is more of the same. */
#define SAME_SURFACE 0.95f
/* In m/s: slower than this is rounding. */
#define STILL 1e-3f
enum { MOST_CREASES = 2 };

/* The state at the moment of touching, relative to the surface. */
typedef struct {
    _Alignas(64) sr_packet position[3], velocity[3], acceleration[3], seconds;
    sr_packet pressed; /* the speed into the surface that has yet to be turned into friction */
    sr_packet_int settles;
} touch_state;

SR_INLINE sr_vec flattened(sr_vec a, sr_vec normal)
{
    return sr_madd(a, normal, -sr_dot(a, normal));
}

SR_INLINE void resolve_impact(const sr_trajectory *path, sr_contact *contact, sr_rebound_options options,
                              touch_state *touch)
{
    const float tick_seconds = options.tick_seconds, dragged = options.drags ? 1 : 0;
    SR_EACH_LANE
    {
        const sr_vec normal = SR_LANE(contact->normal, i), carried = SR_LANE(contact->velocity, i);
        const sr_vec support = SR_LANE(path->support, i), pull = SR_LANE(path->acceleration, i);
        const float seconds = path->seconds[i], gentle = path->gentle[i];
        const sr_vec start = sr_madd(SR_LANE(path->position, i), carried, seconds);
        const sr_vec velocity = sr_sub(SR_LANE(path->velocity, i), carried), point = SR_LANE(contact->point, i);
        const float gap = sr_dot(normal, sr_sub(start, point)), rising = sr_dot(normal, velocity);
        const float falling = -sr_dot(normal, pull);
        const int supported = sr_dot(support, support) > 0, same = sr_dot(support, normal) > SAME_SURFACE;
        /* Left exactly where it is: correcting it by the rounding of its place would make it creep. */
        const int lies = supported & (fabsf(gap) < contact->skin[i] / 2) & (same | (fabsf(rising) <= gentle));

        const float height = sr_max(gap, 0), arrival = sqrtf(sr_max(rising * rising + 2 * falling * height, 0));
        const float root = sr_select(rising < 0, 2 * height, rising + arrival) /
                           sr_max(sr_select(rising < 0, arrival - rising, falling), 1e-20f);
        const float wait = sr_select(lies, 0, sr_clamp(root, 0, seconds));
        const sr_vec reached = sr_madd(start, sr_madd(velocity, pull, wait / 2), wait);
        const sr_vec incoming = sr_madd(velocity, pull, wait), sideways = flattened(incoming, normal);
        const float into = -sr_dot(normal, incoming), speed = sr_max(into, 0);

        const float soft = sr_select(supported, gentle, 2 * sr_max(falling, 0) * tick_seconds);
        const int impact = !same & !lies & (speed > soft + STILL);
        /* A hop of under two ticks could not be seen, and there are endlessly many of them. */
        const int settles = same | lies | (contact->bounce[i] * speed <= sr_max(falling, 0) * tick_seconds);
        const float leaving = sr_select(settles, 0, contact->bounce[i] * speed);
        const float rubbed = sr_select(lies, 0, contact->friction[i] * (speed + leaving));
        /* A curved surface turns what slides on it without slowing it. */
        const float per_sideways = 1 / sr_max(sr_length(sideways), 1e-20f);
        const float turned = sr_select(same & !lies, sr_min(sr_length(incoming) * per_sideways, 1 / SAME_SURFACE), 1);
        const float kept = sr_max(turned - rubbed * per_sideways, 0);

        SR_SET_LANE(touch->position, i,
                    sr_madd(reached, normal, sr_select(lies, 0, -sr_dot(normal, sr_sub(reached, point)))));
        SR_SET_LANE(touch->velocity, i, sr_madd(sr_scale(sideways, kept), normal, leaving));
        /* Drag that slowed its approach would not now speed it away. */
        SR_SET_LANE(touch->acceleration, i, sr_madd(pull, normal, dragged * sr_min(falling, 0)));
        touch->seconds[i] = seconds - wait;
        touch->pressed[i] = sr_select(lies, into, 0);
        touch->settles[i] = settles;
        contact->speed[i] = speed;
        SR_SET_LANE(contact->incoming, i, sr_add(incoming, carried));
        contact->impact[i] = contact->hit[i] & impact;
        contact->arrives[i] = impact | !supported;
    }
}

/* Turns each bounce toward a direction drawn as a matt surface scatters light, and keeps its speed. */
SR_INLINE void scatter(const sr_contact *contact, touch_state *touch)
{
    SR_EACH_LANE
    {
        const sr_vec velocity = SR_LANE(touch->velocity, i);
        const sr_vec anywhere = sr_on_sphere(2 * contact->random[0][i] - 1, contact->random[1][i]);
        const sr_vec matt = sr_normalize(sr_madd(SR_LANE(contact->normal, i), anywhere, 0.999f));
        const float speed = sr_length(velocity), share = contact->scatter[i];
        const sr_vec turned =
            sr_scale(sr_normalize(sr_madd(sr_scale(velocity, 1 - share), matt, share * speed)), speed);
        SR_SET_LANE(touch->velocity, i,
                    sr_select_vec(touch->settles[i] | !contact->impact[i] | (share <= 0), velocity, turned));
    }
}

SR_INLINE void slide(sr_trajectory *path, const sr_contact *contact, const touch_state *touch)
{
    SR_EACH_LANE
    {
        const sr_vec normal = SR_LANE(contact->normal, i), carried = SR_LANE(contact->velocity, i);
        const sr_vec velocity = SR_LANE(touch->velocity, i), pull = SR_LANE(touch->acceleration, i);
        const sr_vec support = SR_LANE(path->support, i), position = SR_LANE(touch->position, i);
        const float seconds = touch->seconds[i], friction = contact->friction[i], grip = path->grip[i];
        const int settles = touch->settles[i], hit = contact->hit[i];

        /* Coulomb's friction: it takes speed in proportion to the push into the surface, and may stop the particle. */
        const sr_vec unhindered = sr_madd(velocity, pull, seconds), sliding = flattened(unhindered, normal);
        const float rubbed = friction * sr_max(touch->pressed[i] - sr_dot(normal, pull) * seconds, 0);
        const float speed = sr_length(sliding), before = sr_length(velocity);
        const int stops = settles & (speed <= rubbed);
        sr_vec last =
            sr_select_vec(settles, sr_scale(sliding, sr_max(1 - rubbed / sr_max(speed, 1e-20f), 0)), unhindered);
        /* A moving surface changes speed in steps, and what it carries must not slip at each of them. */
        const float moving =
            sr_select(sr_dot(carried, carried) > 0, 0, before / sr_max(rubbed - speed + before, 1e-20f));
        sr_vec travel = sr_scale(sr_add(velocity, last), sr_select(stops, moving, 1) * seconds / 2);

        /* Sliding on this surface into the one that it just left, it runs along the line where they meet. */
        const sr_vec crease = sr_cross(support, normal);
        const float sharpness = sr_dot(crease, crease);
        const int caught = settles & path->resting[i] & (sharpness > 1e-6f) & (sr_dot(travel, support) < 0);
        const float freedom = sr_select(path->creases[i] < MOST_CREASES, 1 / sr_max(sharpness, 1e-6f), 0);
        travel = sr_select_vec(caught, sr_scale(crease, sr_dot(crease, travel) * freedom), travel);
        last = sr_select_vec(caught, sr_scale(crease, sr_dot(crease, last) * freedom), last);

        const sr_vec steady = sr_scale(sr_sub(last, velocity), 1 / sr_max(seconds, 1e-9f));
        SR_SET_LANE(path->position, i,
                    sr_select_vec(hit, sr_madd(position, carried, -seconds), SR_LANE(path->position, i)));
        SR_SET_LANE(path->velocity, i, sr_select_vec(hit, sr_add(velocity, carried), SR_LANE(path->velocity, i)));
        SR_SET_LANE(path->acceleration, i,
                    sr_select_vec(hit, sr_select_vec(settles, steady, pull), SR_LANE(path->acceleration, i)));
        SR_SET_LANE(path->end, i, sr_select_vec(hit, sr_add(position, travel), SR_LANE(path->end, i)));
        SR_SET_LANE(path->end_velocity, i, sr_select_vec(hit, sr_add(last, carried), SR_LANE(path->end_velocity, i)));
        SR_SET_LANE(path->support, i, sr_select_vec(hit, sr_select_vec(settles, normal, (sr_vec){0}), support));
        path->seconds[i] = sr_select(hit, seconds, path->seconds[i]);
        path->grip[i] = sr_select(hit, friction, grip);
        path->resting[i] = sr_select_int(hit, settles, path->resting[i]);
        path->creases[i] += hit & caught;
    }
}

SR_PUBLIC_KERNEL(sr_rebound, (sr_trajectory *restrict path, sr_contact *restrict contact, sr_rebound_options options),
                 (path, contact, options))
{
    touch_state touch;
    resolve_impact(path, contact, options, &touch);
    if (options.scatters && sr_any(contact->impact))
        scatter(contact, &touch);
    slide(path, contact, &touch);
}
