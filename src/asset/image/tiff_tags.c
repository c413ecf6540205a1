#include "asset/image/tiff_tags.h"

/* 0 past the end. */
static size_t number_at(sr_bytes tiff, size_t at, size_t length)
{
    size_t number = 0;
    for (size_t i = 0; i < length && at + length <= tiff.size; i++)
        number = number << 8 | tiff.data[at + (tiff.data[0] == 'M' ? i : length - 1 - i)];
    return number;
}

size_t sr_tiff_tag(sr_bytes tiff, size_t tag)
{
    enum { ENTRY_BYTES = 12 };
    const size_t directory = number_at(tiff, 4, 4), entries = number_at(tiff, directory, 2);
    for (size_t i = 0; i < entries; i++) {
        const size_t entry = directory + 2 + i * ENTRY_BYTES;
        if (number_at(tiff, entry, 2) == tag)
            return number_at(tiff, entry + 8, 2);
    }
    return 0;
}
