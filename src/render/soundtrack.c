#include "render/soundtrack.h"

#include "render/listener.h"
#include "sound/limiter.h"

#include <stdlib.h>
#include <string.h>

#define NO_BLOCK INT64_MIN

/* Sound is made in numbered blocks that lie where they do whatever is asked for. */
struct sr_soundtrack {
    sr_listener listener;
    sr_noise_bands *bands; /* NULL until there is a voice */
    sr_mix_block mixed[3];
    int64_t mixed_numbers[3];
    float limited[2 * SR_MIX_BLOCK];
    int64_t limited_number;
};

bool sr_scene_has_sound(const sr_scene *scene)
{
    return scene->music.stream || sr_scene_has_audible_events(scene);
}

sr_soundtrack *sr_soundtrack_new(const sr_scene *scene, sr_pool *pool)
{
    sr_soundtrack *self = sr_alloc(1, sizeof *self);
    sr_listener_start(&self->listener, scene, pool);
    self->limited_number = self->mixed_numbers[0] = self->mixed_numbers[1] = self->mixed_numbers[2] = NO_BLOCK;
    return self;
}

void sr_soundtrack_free(sr_soundtrack **soundtrack)
{
    sr_soundtrack *self = *soundtrack;
    if (!self)
        return;
    sr_listener_release(&self->listener);
    free(self->bands);
    free(self);
    *soundtrack = NULL;
}

typedef struct {
    const sr_soundtrack *soundtrack;
    int64_t first;
    float *stereo;
} mixing;

static void mix_chunk(void *context, size_t item, int worker)
{
    (void)worker;
    const mixing *job = context;
    const sr_voices *voices = &job->soundtrack->listener.voices;
    sr_audio_chunk chunk = {job->first + (int64_t)item * SR_CHUNK};
    for (size_t i = 0; i < voices->count && voices->items[i].start < chunk.first + SR_CHUNK; i++)
        sr_voice_add(&voices->items[i], job->soundtrack->bands, &chunk);
    for (size_t i = 0; i < SR_CHUNK; i++)
        for (size_t channel = 0; channel < 2; channel++)
            job->stereo[2 * (item * SR_CHUNK + i) + channel] = chunk.channels[channel][i];
}

static const sr_mix_block *mix_block(sr_soundtrack *self, int64_t number, sr_error *error)
{
    const int64_t slot = (number % 3 + 3) % 3, first = number * SR_MIX_BLOCK;
    sr_mix_block *block = &self->mixed[slot];
    if (self->mixed_numbers[slot] == number)
        return block;
    if (!sr_listener_seek(&self->listener, first, first + SR_MIX_BLOCK, error))
        return NULL;
    if (self->listener.voices.count && !self->bands)
        self->bands = sr_noise_bands_new();
    _Static_assert(SR_MIX_BLOCK % SR_CHUNK == 0, "chunks fill a block");
    sr_pool_for(self->listener.pool, SR_MIX_BLOCK / SR_CHUNK, mix_chunk, &(mixing){self, first, block->stereo});
    self->mixed_numbers[slot] = NO_BLOCK;
    if (!sr_music_add(&self->listener.scene->music, first, SR_MIX_BLOCK, block->stereo, error))
        return NULL;
    sr_limiter_measure(block);
    self->mixed_numbers[slot] = number;
    return block;
}

static bool limit_block(sr_soundtrack *self, int64_t number, sr_error *error)
{
    const sr_mix_block *blocks[3];
    for (int i = 0; i < 3; i++) {
        blocks[i] = mix_block(self, number - 1 + i, error);
        if (!blocks[i])
            return false;
    }
    sr_limiter_apply(blocks, self->limited);
    self->limited_number = number;
    return true;
}

bool sr_soundtrack_mix(sr_soundtrack *soundtrack, int64_t first_sample, size_t count, float *stereo, sr_error *error)
{
    for (size_t done = 0; done < count;) {
        const int64_t sample = first_sample + (int64_t)done, number = sr_floor_divide(sample, SR_MIX_BLOCK);
        if (number != soundtrack->limited_number && !limit_block(soundtrack, number, error))
            return false;
        const size_t offset = (size_t)(sample - number * SR_MIX_BLOCK);
        const size_t taken = count - done < SR_MIX_BLOCK - offset ? count - done : SR_MIX_BLOCK - offset;
        memcpy(&stereo[2 * done], &soundtrack->limited[2 * offset], 2 * taken * sizeof *stereo);
        done += taken;
    }
    return true;
}
