#include "base/utf8.h"

#include <iconv.h>
#include <string.h>

size_t sr_utf8_length(const unsigned char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc0 || text[0] > 0xf4)
        return 0;
    const size_t length = 2U + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

sr_bytes sr_without_bom(sr_bytes text)
{
    const size_t mark = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (sr_bytes){text.data + mark, text.size - mark};
}

const char *sr_as_utf8(sr_arena *arena, sr_bytes bytes)
{
    char *text = (char *)bytes.data;
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        size_t room = 2 * bytes.size;
        char *in = text, *out = text = sr_arena_alloc(arena, room + 1, 1);
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1)
            return NULL;
        const bool converted = iconv(converter, &in, &bytes.size, &out, &room) != (size_t)-1;
        iconv_close(converter);
        return converted ? text : NULL;
    }
    if (strlen(text) != bytes.size)
        return NULL;
    return (const char *)sr_without_bom(bytes).data;
}
