/* Two short-time Fourier transforms: a short window for the treble, and a long one, of the sound at an eighth of its
 * rate, for the bass. They use FFmpeg's integer FFT, since its float ones round differently from CPU to CPU. */
#include "asset/music/spectrogram.h"

#include "asset/av/libav.h"

#include <libavutil/tx.h>

enum { HOP = SR_SAMPLE_RATE / SR_SPECTRA_A_SECOND, LONGEST = 1024, BASS_LENGTH = 512, DECIMATION = 8, TAPS = 72 };
/* A chunk has an even number of frames, and enough samples on each side for the long window and its filter. */
enum { CHUNK_FRAMES = 256, MARGIN = BASS_LENGTH * DECIMATION / 2 + TAPS, CHUNK = CHUNK_FRAMES * HOP + 2 * MARGIN };

typedef struct {
    AVTXContext *context;
    av_tx_fn run;
    int length, first_band, past_band;
    float window[LONGEST];
    float edges[SR_MUSIC_BANDS + 1]; /* in bins, where bin n lies between n and n + 1 */
} transform;

typedef struct {
    transform bass, treble;
    float low_pass[TAPS];
    float stereo[CHUNK][2], mono[CHUNK], decimated[CHUNK / DECIMATION];
} analyser;

static float blackman(float share)
{
    return 0.42f - 0.5f * sr_cos_turns(share) + 0.08f * sr_cos_turns(2 * share);
}

static bool transform_open(transform *self, int length, int rate, int first_band, int past_band)
{
    *self = (transform){.length = length, .first_band = first_band, .past_band = past_band};
    for (int i = 0; i < length; i++)
        self->window[i] = blackman((float)i / (float)length);
    for (int i = 0; i <= SR_MUSIC_BANDS; i++)
        self->edges[i] = sr_place_hertz((float)i) * (float)length / (float)rate + 0.5f;
    return SR_AVUTIL(av_tx_init)(&self->context, &self->run, AV_TX_INT32_FFT, 0, length, &(float){1}, 0) >= 0;
}

/* Gives the factor that makes the samples as large as they can be with no sum overflowing. */
SR_KERNEL(quantise, (const float *a, const float *b, const transform *self, AVComplexInt32 *out, float *scale),
          (a, b, self, out, scale))
{
    uint32_t peak = sr_bits(1e-12f);
    const int length = self->length;
    for (int i = 0; i < length; i++) {
        const uint32_t larger = sr_bits(sr_max(fabsf(a[i]), fabsf(b[i])));
        peak = larger > peak ? larger : peak;
    }
    const float factor = *scale = 0x1p30f / ((float)length * sr_from_bits(peak));
    SR_INDEPENDENT
    for (int i = 0; i < length; i++)
        out[i] =
            (AVComplexInt32){(int32_t)(a[i] * self->window[i] * factor), (int32_t)(b[i] * self->window[i] * factor)};
}

/* One complex transform serves two frames, which are centred on `first` and `second`. */
static void transform_pair(const transform *self, const float *first, const float *second,
                           float (*power)[SR_MUSIC_BANDS])
{
    _Alignas(64) AVComplexInt32 in[LONGEST], out[LONGEST];
    float scale = 0;
    quantise(first - self->length / 2, second - self->length / 2, self, in, &scale);
    self->run(self->context, out, in, sizeof *in);
    /* So that a band's power is the mean square of its sound: the window keeps 0.3046 of that. */
    const float unit = sqrtf(0.5f / 0.3046f) / (scale * (float)self->length);
    for (int band = self->first_band; band < self->past_band; band++) {
        const float from = self->edges[band], to = self->edges[band + 1];
        power[0][band] = power[1][band] = 0;
        for (int bin = (int)from; bin <= (int)to; bin++) {
            const AVComplexInt32 up = out[bin], down = out[self->length - bin];
            const float re = (float)up.re * unit, im = (float)up.im * unit, share = sr_unit_overlap(bin, from, to);
            const float mirror_re = (float)down.re * unit, mirror_im = (float)down.im * unit;
            power[0][band] += share * ((re + mirror_re) * (re + mirror_re) + (im - mirror_im) * (im - mirror_im));
            power[1][band] += share * ((re - mirror_re) * (re - mirror_re) + (im + mirror_im) * (im + mirror_im));
        }
    }
}

/* A windowed sinc that passes the bass, and stops what would fold down onto it. */
static void design_low_pass(float taps[TAPS])
{
    float sum = 0;
    for (int i = 0; i < TAPS; i++) {
        const float x = (float)i - (TAPS - 1) / 2.0f, window = blackman(((float)i + 0.5f) / TAPS);
        sum += taps[i] = window * sr_sin_turns(x * (2700.0f / SR_SAMPLE_RATE)) / x;
    }
    for (int i = 0; i < TAPS; i++)
        taps[i] /= sum;
}

SR_KERNEL(mix_down, (analyser * self), (self))
{
    for (int i = 0; i < CHUNK; i++)
        self->mono[i] = 0.5f * (self->stereo[i][0] + self->stereo[i][1]);
    for (size_t i = TAPS / DECIMATION; i < (CHUNK - TAPS) / DECIMATION; i++) {
        const float *near = self->mono + i * DECIMATION - TAPS / 2;
        float sums[DECIMATION] = {0};
        for (int tap = 0; tap < TAPS; tap += DECIMATION)
            for (int k = 0; k < DECIMATION; k++)
                sums[k] += near[tap + k] * self->low_pass[tap + k];
        self->decimated[i] = ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
    }
}

static bool read_chunk(analyser *self, sr_sound_stream *stream, int first, int count, float (*power)[SR_MUSIC_BANDS],
                       sr_error *error)
{
    const size_t silent = first ? 0 : MARGIN;
    if (!sr_sound_stream_read(stream, first ? (int64_t)first * HOP - MARGIN : 0, CHUNK - silent, self->stereo[silent],
                              error))
        return false;
    mix_down(self);
    for (int frame = 0; frame < count; frame += 2) {
        const int at = MARGIN + frame * HOP;
        transform_pair(&self->treble, self->mono + at, self->mono + at + HOP, power + first + frame);
        transform_pair(&self->bass, self->decimated + at / DECIMATION, self->decimated + (at + HOP) / DECIMATION,
                       power + first + frame);
    }
    return true;
}

bool sr_spectrogram_read(sr_spectrogram *self, sr_sound_stream *stream, sr_arena *arena, sr_where where,
                         sr_error *error)
{
    const double seconds = sr_sound_stream_seconds(stream);
    if (seconds > SR_MAX_ANALYSED_SECONDS)
        return sr_fail(error, SR_BAD_INPUT, where,
                       "the music lasts %.0f s, and the limit for following its beats and loudness is %d s", seconds,
                       SR_MAX_ANALYSED_SECONDS);
    const int frames = (int)(fmax(seconds, 0) * SR_SPECTRA_A_SECOND) + 1;
    float(*power)[SR_MUSIC_BANDS] = sr_arena_alloc(arena, (size_t)frames + 1, sizeof *power);
    analyser *work = sr_alloc(1, sizeof *work);
    design_low_pass(work->low_pass);
    bool ok = transform_open(&work->bass, BASS_LENGTH, SR_SAMPLE_RATE / DECIMATION, 0, SR_FIRST_QUICK_BAND) &&
              transform_open(&work->treble, LONGEST, SR_SAMPLE_RATE, SR_FIRST_QUICK_BAND, SR_MUSIC_BANDS);
    if (!ok)
        sr_error_set(error, SR_SYSTEM_FAILURE, where, "FFmpeg cannot set up a Fourier transform for the music");
    for (int first = 0; ok && first < frames; first += CHUNK_FRAMES)
        ok = read_chunk(work, stream, first, sr_min_int(CHUNK_FRAMES, frames - first), power, error);
    SR_AVUTIL(av_tx_uninit)(&work->bass.context);
    SR_AVUTIL(av_tx_uninit)(&work->treble.context);
    free(work);
    *self = (sr_spectrogram){(const float(*)[SR_MUSIC_BANDS])power, frames};
    return ok;
}
