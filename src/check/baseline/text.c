#include "check/baseline/text.h"

#include "base/number.h"
#include "base/printout.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#define HEADING "sparkreel baseline "
#define WRITER_OF_FORMAT_1 "0.1.0"

enum { FRAMES_A_LINE = 60, DIGIT_BITS = 6, HASH_DIGITS = SR_FRAME_HASH_BITS / DIGIT_BITS };

/* A hash has no numerals, so that a count can follow it with nothing between. */
static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz#$&()*,.:;_~";

/* A name ends its line, so only what would break the line is escaped, and `also`. */
static void print_escaped(FILE *file, const char *text, unsigned char also)
{
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++)
        fprintf(file, *letter < ' ' || *letter == '%' || *letter == also ? "%%%02x" : "%c", *letter);
}

static void print_named(FILE *file, const char *kind, uint64_t hash, const char *name)
{
    fprintf(file, "%s %016" PRIx64 " ", kind, hash);
    print_escaped(file, name, '\0');
}

static void print_frame_hash(FILE *file, uint32_t hash)
{
    for (int digit = HASH_DIGITS; digit-- > 0;)
        fputc(digits[hash >> digit * DIGIT_BITS & 63], file);
}

/* Lines break at fixed frames, so that a late change leaves the early lines alone. */
static void print_history(FILE *file, const sr_emitter_history *history)
{
    print_named(file, "emitter", history->hash, history->name);
    for (size_t i = 0; i < history->summaries.count; i++) {
        const sr_frame_summary *summary = &history->summaries.items[i];
        const bool starts = i == 0 || summary->frame != summary[-1].frame + 1 || summary->frame % FRAMES_A_LINE == 0;
        if (starts)
            fprintf(file, "\n %" PRIu32 " ", summary->frame);
        print_frame_hash(file, summary->hash);
        const int64_t growth = (int64_t)summary->count - (starts ? 0 : summary[-1].count);
        if (growth)
            fprintf(file, "%" PRId64, growth);
    }
    fputc('\n', file);
}

static void print_track(FILE *file, const sr_key_track *track)
{
    fprintf(file, "key %016" PRIx64 " ", track->hash);
    print_escaped(file, track->key, '=');
    if (track->value) {
        fputc('=', file);
        print_escaped(file, track->value, '\0');
    }
    for (size_t i = 0; i < track->runs.count; i++) {
        const sr_key_run *run = &track->runs.items[i];
        if (i == 0 || run->first != run[-1].first + run[-1].count ||
            (run->count == 1 && run->first % FRAMES_A_LINE == 0))
            fprintf(file, "\n %" PRIu32 " ", run->first);
        print_frame_hash(file, run->hash);
        if (run->count > 1)
            fprintf(file, "%" PRIu32, run->count);
    }
    fputc('\n', file);
}

static void print_format_2(FILE *file, const sr_fingerprint *fingerprint)
{
    if (fingerprint->sound_sources)
        fprintf(file, "sources %016" PRIx64 "\n", fingerprint->sound_sources);
    for (size_t i = 0; i < fingerprint->decoded.count; i++)
        fprintf(file, "decoded %016" PRIx64 " %016" PRIx64 "\n", fingerprint->decoded.items[i].stored,
                fingerprint->decoded.items[i].decoded);
    const char *owner = "";
    for (size_t i = 0; i < fingerprint->keys.count; i++) {
        const sr_key_track *track = &fingerprint->keys.items[i];
        if (strcmp(owner, track->owner) != 0) {
            fputs("in ", file);
            print_escaped(file, owner = track->owner, '\0');
            fputc('\n', file);
        }
        print_track(file, track);
    }
}

sr_bytes sr_baseline_text(sr_arena *arena, const sr_baseline *baseline)
{
    const sr_fingerprint *fingerprint = &baseline->fingerprint;
    sr_printout text;
    FILE *file = sr_printout_open(&text);
    fprintf(file, HEADING "%d\n", fingerprint->format);
    if (fingerprint->format > 1)
        fprintf(file, "version %s\n", fingerprint->version);
    fprintf(file, "size %dx%d\nframes %" PRId64 "\nfps %s\ncamera %016" PRIx64 " %s\nsound %016" PRIx64 "\nshrink %d\n",
            fingerprint->width, fingerprint->height, fingerprint->frames, fingerprint->fps, fingerprint->views,
            fingerprint->camera, fingerprint->sound, baseline->shrink);
    for (size_t i = 0; i < baseline->snapshots.count; i++) {
        const sr_snapshot *snapshot = &baseline->snapshots.items[i];
        fprintf(file, "picture %" PRId64 " %dx%d\n", snapshot->frame, snapshot->width, snapshot->height);
    }
    for (size_t i = 0; i < fingerprint->assets.count; i++) {
        print_named(file, "asset", fingerprint->assets.items[i].hash, fingerprint->assets.items[i].name);
        fputc('\n', file);
    }
    for (size_t i = 0; i < fingerprint->emitters.count; i++)
        print_history(file, &fingerprint->emitters.items[i]);
    if (fingerprint->format > 1)
        print_format_2(file, fingerprint);
    fflush(file);
    fprintf(file, "end %08lx\n", crc32_z(0, (const Bytef *)text.text, text.size));
    return sr_printout_close(&text, arena);
}

static bool skip(char **text, const char *word)
{
    const bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

/* 0 if there is no number, or it is above `most`; such a line fails when the text is written again. */
static uint32_t read_number(char **text, uint32_t most)
{
    int64_t number = 0;
    *text += sr_scan_whole(*text, &number) - *text;
    return number <= most ? (uint32_t)number : 0;
}

static void read_size(char **text, uint32_t most, int *width, int *height)
{
    *width = (int)read_number(text, most);
    *height = skip(text, "x") ? (int)read_number(text, most) : 0;
}

static uint64_t read_hash(char **text)
{
    uint64_t hash = 0;
    *text += sr_scan_hex(*text, &hash) - *text;
    skip(text, " ");
    return hash;
}

static const char *read_named(char *text, uint64_t *hash)
{
    *hash = read_hash(&text);
    return sr_percent_decode(text);
}

/* False if there is none. */
static bool read_frame_hash(char **text, uint32_t *hash)
{
    int count = 0;
    for (*hash = 0; count < HASH_DIGITS && **text && strchr(digits, **text); count++)
        *hash = *hash << DIGIT_BITS | (uint32_t)(strchr(digits, *(*text)++) - digits);
    return count;
}

static void read_runs(char *text, sr_key_track *track)
{
    sr_key_run run = {read_number(&text, INT32_MAX)};
    for (skip(&text, " "); read_frame_hash(&text, &run.hash); run.first += run.count) {
        run.count = isdigit((unsigned char)*text) ? read_number(&text, INT32_MAX) : 1;
        SR_PUSH(track->runs, run);
    }
}

static void read_track(char *text, const char *owner, sr_key_tracks *tracks)
{
    sr_key_track track = {owner, .hash = read_hash(&text)};
    track.key = sr_percent_decode(strsep(&text, "="));
    track.value = text ? sr_percent_decode(text) : NULL;
    SR_PUSH(*tracks, track);
}

static void read_summaries(char *text, sr_emitter_history *history)
{
    sr_frame_summary summary = {read_number(&text, INT32_MAX)};
    for (skip(&text, " "); read_frame_hash(&text, &summary.hash); summary.frame++) {
        const bool falls = skip(&text, "-");
        const uint32_t change = read_number(&text, UINT32_MAX);
        summary.count = falls ? summary.count - change : summary.count + change;
        SR_PUSH(history->summaries, summary);
    }
}

static void read_picture(char *text, sr_snapshots *snapshots)
{
    sr_snapshot snapshot = {read_number(&text, INT32_MAX)};
    skip(&text, " ");
    read_size(&text, SR_LONGEST_SNAPSHOT_SIDE, &snapshot.width, &snapshot.height);
    const size_t count = snapshots->count;
    if (count < SR_MAX_SNAPSHOTS && (!count || snapshot.frame > snapshots->items[count - 1].frame))
        snapshots->items[snapshots->count++] = snapshot;
}

/* `owner` is that of the latest "in" line. */
static void read_line(char *text, sr_baseline *baseline, const char **owner)
{
    sr_fingerprint *fingerprint = &baseline->fingerprint;
    uint64_t hash = 0;
    if (fingerprint->keys.count && skip(&text, " ")) {
        read_runs(text, &fingerprint->keys.items[fingerprint->keys.count - 1]);
    } else if (fingerprint->emitters.count && skip(&text, " ")) {
        read_summaries(text, &fingerprint->emitters.items[fingerprint->emitters.count - 1]);
    } else if (skip(&text, "key ")) {
        read_track(text, *owner, &fingerprint->keys);
    } else if (skip(&text, "in ")) {
        *owner = sr_percent_decode(text);
    } else if (skip(&text, "decoded ")) {
        hash = read_hash(&text);
        SR_PUSH(fingerprint->decoded, (sr_decoded_hash){hash, read_hash(&text)});
    } else if (skip(&text, "sources ")) {
        fingerprint->sound_sources = read_hash(&text);
    } else if (skip(&text, "version ")) {
        fingerprint->version = text;
    } else if (skip(&text, "emitter ")) {
        const char *name = read_named(text, &hash);
        SR_PUSH(fingerprint->emitters, (sr_emitter_history){name, hash});
    } else if (skip(&text, "asset ")) {
        const char *name = read_named(text, &hash);
        SR_PUSH(fingerprint->assets, (sr_asset_hash){name, hash});
    } else if (skip(&text, "picture ")) {
        read_picture(text, &baseline->snapshots);
    } else if (skip(&text, "size ")) {
        read_size(&text, INT32_MAX, &fingerprint->width, &fingerprint->height);
    } else if (skip(&text, "frames ")) {
        fingerprint->frames = read_number(&text, INT32_MAX);
    } else if (skip(&text, "fps ")) {
        fingerprint->fps = text;
    } else if (skip(&text, "camera ")) {
        fingerprint->camera = read_named(text, &fingerprint->views);
    } else if (skip(&text, "sound ")) {
        fingerprint->sound = read_hash(&text);
    } else if (skip(&text, "shrink ")) {
        const int shrink = (int)read_number(&text, SR_LONGEST_SNAPSHOT_SIDE);
        baseline->shrink = shrink ? shrink : 1;
    }
}

uint32_t sr_baseline_parse(sr_arena *arena, sr_bytes text, sr_baseline *baseline)
{
    char *rest = sr_arena_copy(arena, text.data, text.size);
    const uint32_t format = skip(&rest, HEADING) ? read_number(&rest, UINT32_MAX) : 0;
    if (format > SR_BASELINE_FORMAT)
        return format;
    *baseline = (sr_baseline){{format ? (int)format : 1, WRITER_OF_FORMAT_1, .fps = "", .camera = ""},
                              {sr_arena_alloc(arena, SR_MAX_SNAPSHOTS, sizeof(sr_snapshot))},
                              1};
    const char *owner = "";
    for (char *line; (line = strsep(&rest, "\n"));)
        read_line(line, baseline, &owner);
    return format;
}
