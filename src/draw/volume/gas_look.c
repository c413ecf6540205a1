#include "draw/volume/gas_look.h"

#include "draw/light/lamp.h"

#define FIELD(name) offsetof(sr_gas_look, name)

static const sr_key look_keys[] = {
    {"density", SR_NUMBER, FIELD(density), SR_OVER_TIME, .unit = "1/m", .preset = "12", .pixel_preset = "0.04",
     .max = 1e9, .help = "light falls to 37% in 1 / density of smoke or soot of 1"},
    {"edge", SR_NUMBER, FIELD(edge), SR_OVER_TIME, .preset = "0", .max = SR_MOST_MATTER,
     .help = "smoke and soot thinner than this are nearly clear, which gives billows a crisp outline"},
    {"color", SR_COLOR, FIELD(color), SR_OVER_TIME, .preset = "white", .help = "multiplies the colour of its smoke"},
    {"soot", SR_COLOR, FIELD(soot), SR_OVER_TIME, .preset = "\"#383634\"", .help = "the colour of its soot"},
    {"fire", SR_COLOR, FIELD(fire), SR_OVER_TIME, .preset = "blackbody(2400)",
     .help = "the colour of a heat of 1. What is cooler is deeper, and what is hotter is paler"},
    {"flame", SR_NUMBER, FIELD(flame), SR_OVER_TIME, .unit = "1/m", .preset = "240", .pixel_preset = "0.8", .max = 1e9,
     .help = "the brightness of burning fuel"},
    {"glow", SR_NUMBER, FIELD(glow), SR_OVER_TIME, .preset = "6", .max = 1e6,
     .help = "the brightness of thick soot at a heat of 1"},
    {"film", SR_NUMBER, FIELD(film), SR_OVER_TIME, .preset = "1", .max = 1,
     .help = "how far fire takes a film's curve, from deep red through yellow to white. 0 keeps it linear, for EXR"},
    {"opacity", SR_NUMBER, FIELD(opacity), SR_OVER_TIME, .preset = "0.97", .max = 1,
     .help = "how far flames hide what is behind them, which keeps their colour over a bright picture"},
    {"light", SR_NUMBER, FIELD(light), SR_OVER_TIME, .preset = "1", .max = 1e6,
     .help = "multiplies the light that its fire casts on smoke, objects and lit particles"},
    {"haze", SR_NUMBER, FIELD(haze), SR_OVER_TIME, .preset = "0", .max = 100,
     .help = "how strongly its heat bends footage; 1 suits a fire"},
    {0},
};

const sr_key sr_drawn_gas_keys[] = {
    {"draw", SR_GROUP, offsetof(sr_drawn_gas, look), .keys = look_keys, .help = "how it is drawn"},
    {0},
};

static sr_vec albedo(sr_vec light)
{
    return (sr_vec){sr_min(light.x, 1), sr_min(light.y, 1), sr_min(light.z, 1)};
}

sr_gas_optics sr_gas_optics_of(const sr_gas_moment *moment, double seconds, bool linear)
{
    const sr_gas_state *state = moment->state;
    const sr_gas_look *look = &((const sr_drawn_gas *)state->gas)->look;
    const sr_instant now =
        sr_instance_instant(state->instance, sr_instance_time(state->instance, seconds), state->grid.shape.seed);
    const float voxel = state->grid.cell / (float)state->grid.shape.detail;
    const sr_vec fire = sr_color_light(sr_eval_at(&look->fire, now), linear),
                 smoke = sr_color_light(sr_eval_at(&look->color, now), linear);
    const float peak = sr_max(sr_vec_extent(fire), 1e-9f), floor = 1e-3f * peak;
    return (sr_gas_optics){sr_eval_at(&look->density, now).x * voxel,
                           sr_eval_at(&look->edge, now).x,
                           sr_eval_at(&look->flame, now).x * voxel * peak,
                           sr_eval_at(&look->glow, now).x * peak,
                           sr_eval_at(&look->film, now).x,
                           sr_eval_at(&look->opacity, now).x,
                           sr_eval_at(&look->light, now).x,
                           albedo(state->gas->tinted ? smoke : sr_mul(smoke, state->gas->tint)),
                           albedo(sr_color_light(sr_eval_at(&look->soot, now), linear)),
                           {sr_log2(sr_max(fire.x, floor) / peak), sr_log2(sr_max(fire.y, floor) / peak),
                            sr_log2(sr_max(fire.z, floor) / peak)},
                           sr_eval_at(&look->haze, now).x};
}
