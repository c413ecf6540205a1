#include "sim/event/event.h"

#include "base/hash.h"
#include "sim/birth/music_moments.h"

#define VALUE offsetof(sr_trigger_settings, value)

static const sr_key collision_keys[] = {{"with", SR_TEXT, offsetof(sr_trigger_settings, object), .refers = "objects",
                                         .help = "one object's name; by default any in `collide`"},
                                        {0}};
static const sr_key age_keys[] = {
    {"seconds", SR_NUMBER, VALUE, SR_EACH_TICK, .unit = "s", .required = true, .max = INFINITY, .help = "the age"},
    {0}};
static const sr_key onset_keys[] = {
    {"band", SR_PAIR, VALUE, SR_AT_LOAD, .unit = "Hz", .help = "the frequencies to listen to: [low, high]"}, {0}};
static const sr_key every_keys[] = {{"seconds", SR_NUMBER, VALUE, SR_EACH_TICK, .unit = "s", .required = true,
                                     .min = 1e-5, .max = INFINITY,
                                     .help = "from birth to the first time, and from each to the next"},
                                    {0}};
static const sr_key distance_keys[] = {{"distance", SR_NUMBER, VALUE, SR_EACH_TICK, .unit = "m", .required = true,
                                        .min = 1e-6, .max = INFINITY, .help = "along the particle's path"},
                                       {0}};
static const sr_key test_keys[] = {
    {"condition", SR_NUMBER, VALUE, SR_EACH_TICK, .required = true, .help = "an expression, such as velocity.y < 0"},
    {0}};

#define TRIGGER(name, help, keys) (&(const sr_kind){name, help, keys, sizeof(sr_trigger_settings)})

static const sr_kind *const triggers[] = {
    [SR_ON_BIRTH] = TRIGGER("birth", "as the particle is born", NULL),
    [SR_ON_DEATH] = TRIGGER("death", "as it dies, of age or by being killed", NULL),
    [SR_ON_COLLISION] = TRIGGER("collision", "as it hits an object; resting and sliding do not count", collision_keys),
    [SR_ON_AGE] = TRIGGER("age", "once, at an age", age_keys),
    [SR_ON_BEAT] = TRIGGER("beat", "at each beat of the music", NULL),
    [SR_ON_BAR] = TRIGGER("bar", "at the first beat of each bar", NULL),
    [SR_ON_ONSET] = TRIGGER("onset", "each time a sound begins in the music", onset_keys),
    [SR_ON_EVERY] = TRIGGER("every", "again and again, by time", every_keys),
    [SR_ON_DISTANCE] = TRIGGER("every_distance", "again and again, by distance travelled", distance_keys),
    [SR_ON_TEST] = TRIGGER("test", "each time a condition turns true", test_keys),
    NULL,
};

#define FIELD(name) offsetof(sr_event, name)

const sr_key sr_event_keys[] = {
    {"when", SR_KIND, FIELD(when), .kinds = triggers, .required = true, .help = "what sets the event off"},
    {"spawn", SR_RAW, FIELD(spawn), .refers = "emitters",
     .help = "the name of an emitter that gives birth where the particle is"},
    {"count", SR_NUMBER, FIELD(count), SR_EACH_TICK, .preset = "1", .max = SR_MAX_PARTICLES,
     .help = "how many to spawn; a fraction is the chance of one more"},
    {"become", SR_RAW, FIELD(become), .refers = "emitters",
     .help = "the name of an emitter that takes the particle over, with its place, velocity, id and variables"},
    {"kill", SR_FLAG, FIELD(kill), .preset = "false", .presence_counts = true, .help = "the particle dies"},
    {"sound", SR_GROUP, FIELD(sound), .keys = sr_event_sound_keys, .help = "a sound to make there"},
    {"chance", SR_NUMBER, FIELD(chance), SR_EACH_TICK, .preset = "1", .max = 1,
     .help = "that the event happens, each time"},
    {"min_speed", SR_NUMBER, FIELD(min_speed), SR_EACH_TICK, .unit = "m/s", .preset = "0", .max = INFINITY,
     .help = "nothing happens below this speed; for a collision, that toward the surface"},
    {0},
};

/* An event is known by what it says, so that adding another changes none of its draws. */
static uint32_t salt_of(const sr_event *event, const sr_event *first)
{
    uint32_t salt = sr_hash_text(0, event->when.kind->name);
    const sr_node *const actions[] = {event->spawn.node, event->become.node};
    for (size_t i = 0; i < SR_COUNT(actions); i++)
        salt = sr_hash_text(salt, actions[i] ? actions[i]->text : "");
    for (const sr_event *earlier = first; earlier < event; earlier++)
        salt = earlier->salt == salt ? sr_mix(salt + 1) : salt;
    return salt;
}

static bool follow_music(sr_event *event, sr_scoped from, sr_error *error)
{
    const sr_moment_kind kind = event->trigger == SR_ON_BEAT    ? SR_BEATS
                                : event->trigger == SR_ON_BAR   ? SR_BARS
                                : event->trigger == SR_ON_ONSET ? SR_ONSETS
                                                                : SR_NO_MOMENTS;
    if (kind)
        event->moments = sr_music_moments_new(kind, &event->settings->value, from, error);
    return !kind || event->moments;
}

bool sr_events_prepare(sr_emitter *emitter, sr_error *error)
{
    sr_event *events = emitter->events.items;
    if (emitter->events.count > SR_MAX_EVENTS)
        return sr_fail(error, SR_BAD_INPUT, emitter->where, "emitter \"%s\" has more than the limit of %d events",
                       emitter->name, SR_MAX_EVENTS);
    for (size_t i = 0; i < emitter->events.count; i++) {
        sr_event *event = &events[i];
        const sr_where where = emitter->events.sources[i].node->where;
        if (!event->when.kind)
            return sr_fail(error, SR_BAD_INPUT, where,
                           "\"when\" has no value; write birth, death, collision, {age: 1} or the like");
        while (triggers[event->trigger] != event->when.kind)
            event->trigger++;
        event->settings = event->when.settings;
        event->salt = salt_of(event, events);
        event->ends = event->trigger != SR_ON_DEATH && (event->kill || event->become.node);
        if (!event->spawn.node && !event->become.node && !event->sound.play.node &&
            !sr_node_get(emitter->events.sources[i].node, "kill"))
            return sr_fail(error, SR_BAD_INPUT, where,
                           "this event does nothing; give it \"spawn\", \"become\", \"kill\" or \"sound\"");
        if (!sr_event_sound_prepare(&event->sound, error) || !follow_music(event, emitter->events.sources[i], error))
            return false;
        event->inert =
            event->chance.high[0] <= 0 || (event->count.high[0] <= 0 && !event->ends && !event->sound.play.node);
        if (event->trigger == SR_ON_COLLISION && !emitter->colliders.count)
            return sr_fail(error, SR_BAD_INPUT, event->when.where,
                           "emitter \"%s\" collides with nothing; give it \"collide\"", emitter->name);
    }
    return true;
}
