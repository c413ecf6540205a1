/* How a gas is drawn: its `draw` key, and what a cell of it emits and absorbs. */
#pragma once

#include "sim/sim.h"

typedef struct {
    sr_value density, edge, color, soot, fire, flame, glow, film, opacity, light, haze;
} sr_gas_look;

/* A gas as both the simulation and the drawing see it. */
typedef struct {
    sr_gas gas;
    sr_gas_look look;
} sr_drawn_gas;

/* The keys that go beside sr_gas_keys. */
extern const sr_key sr_drawn_gas_keys[];

/* A look at one moment. Lengths are in fine cells, and colours as they are blended. */
typedef struct {
    float density, edge, flame, glow, film, opacity, light;
    sr_vec smoke, soot;
    sr_vec reddening; /* the logarithm to base 2 of the fire's colour at a heat of 1 */
    float haze;
} sr_gas_optics;

sr_gas_optics sr_gas_optics_of(const sr_gas_moment *moment, double seconds, bool linear);

/* How bright something so hot is. Planck's law is steeper still, but a camera's curve flattens it. */
SR_INLINE float sr_heat_brightness(float heat)
{
    return (heat * heat) * (heat * heat) / (0.3f + 0.7f * heat);
}

/* By Wien's law, the logarithm of each channel goes with 1 / kelvin. Heats of 0 and 1 stand for 900 and 2000. */
SR_INLINE sr_vec sr_heat_color(const sr_gas_optics *optics, float heat)
{
    const float power = (1 / (900 + 1100 * sr_min(heat, 4)) - 1 / 6500.0f) / (1 / 2000.0f - 1 / 6500.0f);
    return (sr_vec){sr_exp2(optics->reddening.x * power), sr_exp2(optics->reddening.y * power),
                    sr_exp2(optics->reddening.z * power)};
}

/* A flame is a thin sheet where its fuel runs out. This is about its mean along a step from one amount of fuel to
 * another, so that no step can miss it. */
SR_INLINE float sr_flame_between(float a, float b)
{
    const float surface = 0.12f, depth = 0.14f, first = sr_max(a - surface, 0), last = sr_max(b - surface, 0);
    const float inside = (first + last) / (fabsf(a - surface) + fabsf(b - surface) + 1e-9f);
    const float u = first / (first + depth), v = last / (last + depth), sum = u + v;
    return inside * sum * (sum * 2.5f * (1 - u) * (1 - u) * (1 - v) * (1 - v) + 0.005f);
}

/* The extinction of each unit of soot and smoke, where there is so much. */
SR_INLINE float sr_gas_density(const sr_gas_optics *optics, float amount)
{
    return optics->density * (amount * amount + 1e-20f) / (amount * amount + optics->edge * optics->edge + 1e-20f);
}

typedef struct {
    float soot, smoke; /* their extinction */
    float extinction, emission;
    float heat; /* of what emits */
} sr_gas_sample;

/* Soot emits as it absorbs (Kirchhoff), so a thick cloud shows the heat of its surface. A flame is hotter than the mean
 * of its cell. */
SR_INLINE sr_gas_sample sr_gas_sample_of(const sr_gas_optics *optics, float flame, float heat, float soot, float smoke)
{
    const float density = sr_gas_density(optics, soot + smoke), square = heat * heat;
    const float sheet = optics->flame * flame * square * heat / (0.35f * square + 0.5f * heat + 0.15f),
                glow = optics->glow * density * soot * sr_heat_brightness(heat);
    return (sr_gas_sample){density * soot, density * smoke, density * (soot + smoke), glow + sheet,
                           heat + (0.6f + 0.2f * heat + 0.6f * flame - heat) * sheet / (glow + sheet + 1e-20f)};
}

/* Each channel takes an S-curve of its own, so an orange fire brightens from red through yellow to white. `all` is the
 * sum of the three. */
SR_INLINE float sr_fire_on_film(float fire, float all)
{
    const float crosstalk = 0.012f, toe = 0.2f, shoulder = 1.15f, highlight = 0.012f;
    const float light = sr_min(fire + crosstalk * all, 1e9f), exposed = light * (light + toe);
    return exposed / (1 + exposed / shoulder) + highlight * fire;
}

/* A flame hardly absorbs, but it is so bright that nothing behind it can be made out. */
SR_INLINE float sr_fire_opacity(const sr_gas_optics *optics, float brightness)
{
    return optics->opacity * sr_min(2 * brightness, 1);
}
