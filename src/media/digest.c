#include "media/digest.h"

#include "base/out_of_memory.h"

#include <libavutil/common.h>
#include <libavutil/hash.h>
#include <string.h>
#include <sys/stat.h>

static struct AVHashContext *start(void)
{
    struct AVHashContext *hash = NULL;
    if (av_hash_alloc(&hash, "murmur3") < 0)
        sr_out_of_memory();
    av_hash_init(hash);
    return hash;
}

static sr_digest finish(struct AVHashContext *hash)
{
    sr_digest digest = {0};
    av_hash_final_hex(hash, (uint8_t *)digest.hex, sizeof digest.hex);
    av_hash_freep(&hash);
    return digest;
}

sr_digest sr_digest_text(sr_digest earlier, const char *text)
{
    struct AVHashContext *hash = start();
    av_hash_update(hash, (const uint8_t *)earlier.hex, sizeof earlier.hex);
    av_hash_update(hash, (const uint8_t *)text, strlen(text));
    return finish(hash);
}

bool sr_digest_stream(FILE *file, int64_t size, sr_digest *digest)
{
    struct AVHashContext *hash = start();
    uint8_t buffer[1 << 16];
    bool whole = fseeko(file, 0, SEEK_SET) == 0;
    for (int64_t left = size; whole && left > 0; left -= (int64_t)sizeof buffer) {
        const size_t count = (size_t)FFMIN(left, (int64_t)sizeof buffer);
        whole = fread(buffer, 1, count, file) == count;
        if (whole)
            av_hash_update(hash, buffer, count);
    }
    *digest = finish(hash);
    return whole;
}

bool sr_digest_file(const char *path, sr_digest *digest)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    const bool whole = sr_digest_stream(file, status.st_size, digest);
    fclose(file);
    return whole;
}

bool sr_digest_equal(sr_digest a, sr_digest b)
{
    return strcmp(a.hex, b.hex) == 0;
}
