#include "media/parts/part.h"

#include "base/file.h"
#include "base/number.h"

#include <inttypes.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

enum { FORMAT_VERSION = 1, LABEL_BYTES = 256, DIGEST_BYTES = sizeof(sr_digest), LARGEST_RATE = INT32_MAX };
static const char magic[] = "\nsparkreel-part ";

/* An EBML Void in Matroska and WebM, and a `free` box with a 64-bit size in MP4 and MOV. */
static bool write_skipped_header(FILE *file, const char *extension, uint64_t content_bytes)
{
    uint8_t header[16] = {0, 0, 0, 1, 'f', 'r', 'e', 'e'};
    size_t size = sizeof header;
    if (strcmp(extension, ".mkv") == 0 || strcmp(extension, ".webm") == 0) {
        header[0] = 0xec;
        AV_WB64(header + 1, content_bytes | 1ULL << 56);
        size = 9;
    } else {
        AV_WB64(header + 8, content_bytes + sizeof header);
    }
    return fwrite(header, size, 1, file) == 1;
}

static bool append_file(FILE *file, const char *path)
{
    FILE *source = fopen(path, "rbe");
    if (!source)
        return false;
    uint8_t buffer[1 << 16];
    bool copied = true;
    while (copied && !feof(source)) {
        const size_t count = fread(buffer, 1, sizeof buffer, source);
        copied = !ferror(source) && fwrite(buffer, 1, count, file) == count;
    }
    fclose(source);
    return copied;
}

static bool write_label(FILE *file, const sr_part *part)
{
    char text[LABEL_BYTES];
    snprintf(text, sizeof text,
             "%s%d render=%s format=%s first=%" PRId64 " frames=%" PRId64 " total=%" PRId64
             " rate=%d per=%d transparent=%d matte=%d samples=%" PRId64,
             magic, FORMAT_VERSION, part->place.render.hex, part->extension, part->place.first, part->frames,
             part->place.total, part->fps_numerator, part->fps_denominator, part->transparent, part->place.matte,
             part->samples);
    sr_digest digest;
    return fprintf(file, "%-*s", LABEL_BYTES - DIGEST_BYTES, text) > 0 && fflush(file) == 0 &&
           sr_digest_stream(file, ftello(file), &digest) && fseeko(file, 0, SEEK_END) == 0 &&
           fprintf(file, "%s\n", digest.hex) > 0;
}

bool sr_part_seal(const char *path, const sr_part *part, const char *sound)
{
    FILE *file = fopen(path, "r+be");
    if (!file)
        return false;
    const bool written =
        fseeko(file, 0, SEEK_END) == 0 &&
        write_skipped_header(file, part->extension, (uint64_t)part->samples * SR_PART_SAMPLE_BYTES + LABEL_BYTES) &&
        (!sound || append_file(file, sound)) && write_label(file, part);
    return fclose(file) == 0 && written;
}

/* -1 if the label lacks the key. */
static int64_t number_after(const char *label, const char *key)
{
    const char *found = strstr(label, key);
    int64_t number = -1;
    if (found)
        sr_scan_whole(found + strlen(key), &number);
    return number;
}

static bool parse_label(const char *label, int64_t label_start, sr_part *part)
{
    const int64_t rate = number_after(label, " rate="), per = number_after(label, " per=");
    *part = (sr_part){
        .place = {.first = number_after(label, " first="),
                  .total = number_after(label, " total="),
                  .matte = number_after(label, " matte=") == 1},
        .frames = number_after(label, " frames="),
        .fps_numerator = (int)rate,
        .fps_denominator = (int)per,
        .transparent = number_after(label, " transparent=") == 1,
        .samples = number_after(label, " samples="),
    };
    if (sscanf(label + strlen(magic), "%*s render=%32s format=%7s", part->place.render.hex, part->extension) != 2 ||
        part->samples < 0 || part->samples > label_start / SR_PART_SAMPLE_BYTES)
        return false;
    part->sound_start = label_start - part->samples * SR_PART_SAMPLE_BYTES;
    return rate > 0 && rate <= LARGEST_RATE && per > 0 && per <= LARGEST_RATE && part->place.first >= 0 &&
           part->frames > 0 && part->place.total > 0 && part->place.total <= INT32_MAX &&
           part->frames <= part->place.total - part->place.first;
}

static bool refuse_damaged(const char *path, sr_error *error)
{
    return sr_fail(error, SR_BAD_INPUT, (sr_where){path}, "this shard is damaged; render it again");
}

bool sr_part_read(const char *path, sr_part *part, sr_error *error)
{
    FILE *file = sr_file_open(path, SR_NOWHERE, error);
    if (!file)
        return false;
    char label[LABEL_BYTES + 1] = "";
    const bool found = fseeko(file, -LABEL_BYTES, SEEK_END) == 0 && fread(label, LABEL_BYTES, 1, file) == 1 &&
                       strncmp(label, magic, strlen(magic)) == 0;
    const int64_t size = ftello(file);
    fclose(file);
    if (!found)
        return sr_fail(error, SR_BAD_INPUT, (sr_where){path},
                       "this is not a shard, or it was cut short; shards come from render --shard I/N");
    if (number_after(label, magic) != FORMAT_VERSION)
        return sr_fail(error, SR_BAD_INPUT, (sr_where){path},
                       "this shard has format %" PRId64 ", not %d; join it with the sparkreel that rendered it",
                       number_after(label, magic), FORMAT_VERSION);
    return parse_label(label, size - LABEL_BYTES, part) || refuse_damaged(path, error);
}

bool sr_part_verify(const char *path, sr_error *error)
{
    FILE *file = sr_file_open(path, SR_NOWHERE, error);
    if (!file)
        return false;
    sr_digest actual, recorded = {0};
    const bool whole = fseeko(file, -DIGEST_BYTES, SEEK_END) == 0 && sr_digest_stream(file, ftello(file), &actual) &&
                       fread(recorded.hex, DIGEST_BYTES - 1, 1, file) == 1 && sr_digest_equal(actual, recorded);
    fclose(file);
    return whole || refuse_damaged(path, error);
}
