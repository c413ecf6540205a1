#include "sim/event/event_sound.h"

#include "base/text.h"

#include <string.h>

static const char *const words[] = {"none", "lift", "whistle", "boom", "crackle", "hiss", NULL};

#define FIELD(name) offsetof(sr_event_sound, name)

const sr_key sr_event_sound_keys[] = {
    {"play", SR_RAW, FIELD(play), .required = true,
     .help = "lift, whistle, boom, crackle, hiss, none, or a sound file"},
    {"gain", SR_NUMBER, FIELD(gain), SR_EACH_TICK, .preset = "1", .max = 100,
     .help = "scales its amplitude; at 0 it is skipped"},
    {"size", SR_NUMBER, FIELD(size), SR_EACH_TICK, .unit = "inches", .preset = "3", .max = 100,
     .help = "the calibre: a larger one is louder, deeper and longer. A file ignores it"},
    {"pitch", SR_NUMBER, FIELD(pitch), SR_EACH_TICK, .preset = "1", .min = 0.125, .max = 8,
     .help = "2 is an octave higher, and plays a file twice as fast"},
    {"duration", SR_NUMBER, FIELD(duration), SR_EACH_TICK, .unit = "s", .preset = "0", .max = SR_LONGEST_SOUND,
     .help = "how long it lasts; 0 gives it its own length"},
    {0},
};

static bool find_timbre(sr_event_sound *sound, sr_error *error)
{
    const sr_node *name = sound->play.node;
    sr_suggestion suggestion = {.typed = name->text};
    for (int i = 0; words[i]; i++) {
        sound->timbre = (sr_timbre)i;
        if (strcasecmp(words[i], name->text) == 0)
            return true;
        sr_suggest(&suggestion, words[i]);
    }
    if (!strpbrk(name->text, "./"))
        return sr_fail(error, SR_BAD_INPUT, name->where, "there is no sound \"%s\"%s", name->text,
                       suggestion.best ? sr_suggestion_hint(&suggestion)
                                       : "; write lift, whistle, boom, crackle, hiss or a sound file's name");
    sound->timbre = SR_RECORDING;
    const sr_scope *scope = sound->play.scope;
    sound->recording = sr_store_sound(scope->store, sr_node_path(scope->arena, name), name->where, error);
    return sound->recording != NULL;
}

bool sr_event_sound_prepare(sr_event_sound *sound, sr_error *error)
{
    if (sound->play.node && !find_timbre(sound, error))
        return false;
    if (sound->gain.high[0] <= 0)
        sound->timbre = SR_SILENCE;
    return true;
}
