/* How a gas is drawn: its `draw` key, and what a cell of it emits and absorbs. */
#pragma once

#include "sim/sim.h"

typedef struct {
    sr_value density, color, soot, fire, flame, glow, opacity, light;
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
    float density, flame, glow, opacity, light;
    sr_vec smoke, soot;
    sr_vec reddening; /* the logarithm to base 2 of the fire's colour at a heat of 1 */
} sr_gas_optics;

sr_gas_optics sr_gas_optics_of(const sr_gas_moment *moment, double seconds, bool linear);

/* How bright something so hot is. Planck's law is steeper still, but a camera's curve flattens it. */
SR_INLINE float sr_heat_brightness(float heat)
{
    return (heat * heat) * (heat * heat) / (0.35f + 0.65f * heat);
}

/* By Wien's law, the logarithm of each channel goes with 1 / kelvin. Heats of 0 and 1 stand for 900 and 2000. */
SR_INLINE sr_vec sr_heat_color(const sr_gas_optics *optics, float heat)
{
    const float power = (1 / (900 + 1100 * sr_min(heat, 4)) - 1 / 6500.0f) / (1 / 2000.0f - 1 / 6500.0f);
    return (sr_vec){sr_exp2(optics->reddening.x * power), sr_exp2(optics->reddening.y * power),
                    sr_exp2(optics->reddening.z * power)};
}

/* A flame is a thin sheet where its fuel runs out. This is its mean along a step from one amount of fuel to another,
 * so that no step can miss it. */
SR_INLINE float sr_flame_between(float a, float b)
{
    const float edge = 0.16f, square = edge * edge;
    return 1.54f * edge * square * (a + b) / ((a * a + square) * (b * b + square)) + 0.06f * sr_min(a + b, 2);
}

typedef struct {
    float soot, smoke; /* their extinction */
    float extinction, emission;
} sr_gas_sample;

/* Soot emits as it absorbs (Kirchhoff), so a thick cloud shows the heat of its surface. */
SR_INLINE sr_gas_sample sr_gas_sample_of(const sr_gas_optics *optics, float flame, float heat, float soot, float smoke)
{
    const float brightness = sr_heat_brightness(heat), sheet = optics->flame * flame;
    soot *= optics->density, smoke *= optics->density;
    return (sr_gas_sample){soot, smoke, soot + smoke + optics->opacity * sheet * sr_min(3 * brightness, 1),
                           brightness * (optics->glow * soot + sheet)};
}
