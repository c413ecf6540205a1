#include "draw/light/rig.h"

const sr_key sr_light_keys[] = {
    {"point", SR_VECTOR, offsetof(sr_light, point), SR_OVER_TIME, .unit = "m",
     .help = "a lamp at this place, whose light falls with the square of the distance"},
    {"sun", SR_VECTOR, offsetof(sr_light, sun), SR_OVER_TIME,
     .help = "parallel light, from this direction; of any length"},
    {"ambient", SR_COLOR, offsetof(sr_light, ambient), SR_OVER_TIME, .help = "light of this colour from every side"},
    {"color", SR_COLOR, offsetof(sr_light, emission.color), SR_OVER_TIME, .preset = "white",
     .help = "the light's colour"},
    {"intensity", SR_NUMBER, offsetof(sr_light, emission.intensity), SR_OVER_TIME, .preset = "1", .max = 1e9,
     .help = "at 1, a white surface that faces the light shows the light's colour"},
    {"reach", SR_NUMBER, offsetof(sr_light, emission.reach), SR_OVER_TIME, .unit = "m", .preset = "5",
     .pixel_preset = "500", .max = 1e6, .help = "the distance at which a point has that intensity"},
    {"radius", SR_NUMBER, offsetof(sr_light, emission.radius), SR_OVER_TIME, .unit = "m", .preset = "0.1",
     .pixel_preset = "10", .max = 1e6, .help = "a point's size: nearer than this, its light grows little brighter"},
    {"shadow", SR_FLAG, offsetof(sr_light, shadow), .preset = "false",
     .help = "objects, gases and particles that cover cast its shadow; for a `sun` or a `point`"},
    {"softness", SR_INTEGER, offsetof(sr_light, softness), .preset = "1", .min = 1, .max = 6,
     .help = "makes the edges of the shadows of objects and models so many times as wide"},
    {"on", SR_FLAG, offsetof(sr_light, on), .preset = "true", .help = "a switch, for a param to work"},
    {0},
};

const sr_key sr_emission_keys[] = {
    {"intensity", SR_NUMBER, offsetof(sr_emission, intensity), SR_WHEN_DRAWN, .max = 1e9,
     .help = "each particle is a point light of this intensity, times its alpha; 1 if only other keys are given"},
    {"color", SR_COLOR, offsetof(sr_emission, color), SR_WHEN_DRAWN, .help = "by default the particle's own"},
    {"reach", SR_NUMBER, offsetof(sr_emission, reach), SR_WHEN_DRAWN, .unit = "m", .max = 1e6,
     .help = "the distance at which it has that intensity; by default the particle's size"},
    {"radius", SR_NUMBER, offsetof(sr_emission, radius), SR_WHEN_DRAWN, .unit = "m", .max = 1e6,
     .help = "nearer than this, its light grows little brighter; by default half the particle's size"},
    {0},
};

bool sr_light_check(const sr_light *light, const sr_node *node, sr_error *error)
{
    const int kinds = (light->point.width > 0) + (light->sun.width > 0) + (light->ambient.width > 0);
    if (kinds != 1)
        return sr_fail(error, SR_BAD_INPUT, node->key_where, "light \"%s\" %s one of: point, sun, ambient", node->key,
                       kinds ? "can be only" : "needs");
    if (light->shadow && light->ambient.width)
        return sr_fail(error, SR_BAD_INPUT, node->key_where,
                       "light \"%s\" comes from every side, so it casts no shadow; give that to a sun or a point",
                       node->key);
    if (light->sun.width && sr_value_is(&light->sun, 0))
        return sr_fail(error, SR_BAD_INPUT, light->sun.where,
                       "\"sun\" is the direction toward the light, so it cannot be zero; [0, 1, 0] is overhead");
    return true;
}
