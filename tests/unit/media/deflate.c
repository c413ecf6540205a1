#include "media/encode/deflate.h"
#include "base/hash.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Has zlib inflate it. Returns the compressed size. */
static size_t round_trip(const uint8_t *data, size_t size, int pixel_bytes)
{
    uint8_t *packed = sr_alloc(sr_deflate_bound(size), 1), *unpacked = sr_alloc(size + 1, 1);
    const size_t packed_size = sr_deflate((sr_bytes){data, size}, pixel_bytes, packed);
    z_stream stream = {.next_in = packed, .avail_in = packed_size, .next_out = unpacked, .avail_out = size + 1};
    cr_assert_eq(inflateInit2(&stream, -MAX_WBITS), Z_OK);
    cr_assert_eq(inflate(&stream, Z_SYNC_FLUSH), Z_OK, "%s", stream.msg);
    cr_assert_eq(stream.data_type, 128, "it must stop between blocks, with no bit left over");
    cr_assert(stream.total_out == size && stream.avail_in == 0 && memcmp(unpacked, data, size) == 0);
    inflateEnd(&stream);
    free(packed);
    free(unpacked);
    return packed_size;
}

Test(deflate, zlib_reads_any_mix_of_runs_and_noise)
{
    uint8_t data[3000];
    for (uint32_t seed = 0; seed < 600; seed++) {
        const uint32_t size = seed < 40 ? seed + 1 : 1 + sr_hash(seed, 0) % sizeof data, pixel_bytes = 3 + seed % 2;
        const uint32_t stretch = 1 + sr_hash(seed, 1) % 400, values = 1 + sr_hash(seed, 2) % 256;
        for (uint32_t i = 0; i < size; i++)
            data[i] = i / stretch % 2 && i >= pixel_bytes ? data[i - pixel_bytes] : sr_hash(seed, i) % values;
        round_trip(data, size, (int)pixel_bytes);
    }
}

Test(deflate, counts_that_would_need_very_long_codes_fit)
{
    /* Each value is half as common as the last, so a plain Huffman tree is 18 deep. The rarest come together. */
    static uint8_t data[1 << 18];
    for (uint32_t i = 0; i < sizeof data; i++)
        data[i] = (uint8_t)(i < 32 ? 100 + i : (uint32_t)__builtin_ctz(i));
    cr_assert_lt(round_trip(data, sizeof data, 3), sizeof data * 2.1 / 8, "the entropy is two bits a byte");
}

Test(deflate, a_repeated_pixel_takes_almost_no_room)
{
    static uint8_t data[1 << 18];
    for (int pixel_bytes = 3; pixel_bytes <= 4; pixel_bytes++) {
        for (size_t i = 0; i < sizeof data; i++)
            data[i] = (uint8_t)(i % pixel_bytes);
        cr_assert_lt(round_trip(data, sizeof data, pixel_bytes), sizeof data / 200);
    }
}
