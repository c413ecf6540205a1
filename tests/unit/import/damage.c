/* A damaged .plist or .psi gives an error or an effect. Each try has a block of its own, so that a sanitiser sees a
 * read past its end. */
#include "import/import.h"
#include "scene/tree_text.h"

#include <stdlib.h>

static const char XML[] = "\xef\xbb\xbf<?xml version='1.0'?>\r\n<plist><dict><key>maxParticles</key><real>9</real>"
                          "<key>particleLifespan</key><integer>2</integer><key>rotationIsDir</key><true/>"
                          "<key>x</key><array><string>a</string></array></dict></plist>";

/* From Python's plistlib: an integer, a real, a boolean, a UTF-16 string and data. */
static const char BINARY[] =
    "bplist\060\060\325\001\002\003\004\005\006\007\010\011\012Zconfig"
    "Name\134maxParticles\137\020\020partic"
    "leLifespan\135rotationIsDirQx"
    "a\000\351\020\011\043\077\370\000\000\000\000\000\000\011Bab\010\023\036\053\076LNQ"
    "S\134\135\000\000\000\000\000\000\001\001\000\000\000\000\000\000\000\013\000\000\000\000\000\000\000"
    "\000\000\000\000\000\000\000\000\140";

/* 50 particles a second, for ever, that live 1 to 2 s. */
static const char PSI[128] = "\0\0\4\0\62\0\0\0\0\0\x80\xbf\0\0\x80\x3f\0\0\0\x40";

static const struct {
    const char *data;
    size_t size;
} samples[] = {{XML, sizeof XML - 1}, {BINARY, sizeof BINARY - 1}, {PSI, sizeof PSI}};

static bool imports(const char *data, size_t size, size_t changed_at, uint8_t change)
{
    static const char *const shapes[] = {"glow", NULL};
    uint8_t *copy = sr_alloc(size + 1, 1); /* a file that was read has a NUL after it */
    memcpy(copy, data, size);
    copy[changed_at] ^= change;
    sr_arena *arena = sr_arena_new();
    sr_error error = {0};
    const sr_node *root = sr_import(arena, (sr_bytes){copy, size}, "effect",
                                    &(sr_import_options){.texture = "glow", .shapes = shapes}, &error);
    const bool is_effect = sr_node_get(root, "emitters");
    if (!root)
        expect_refusal(&error, "effect", "");
    sr_arena_free(&arena);
    free(copy);
    return is_effect;
}

Test(damage, a_file_cut_short_anywhere_is_refused)
{
    for (size_t i = 0; i < SR_COUNT(samples); i++)
        for (size_t length = 0; length <= samples[i].size; length++)
            cr_assert_eq(imports(samples[i].data, length, 0, 0), length == samples[i].size, "sample %zu, %zu bytes", i,
                         length);
}

Test(damage, any_flipped_bit_gives_an_error_or_an_effect)
{
    for (size_t i = 0; i < SR_COUNT(samples); i++) {
        size_t effects = 0;
        for (size_t bit = 0; bit < 8 * samples[i].size; bit++)
            effects += imports(samples[i].data, samples[i].size, bit / 8, (uint8_t)(1 << bit % 8));
        cr_expect(effects > 0 && effects < 8 * samples[i].size);
    }
}
