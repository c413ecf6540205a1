#include "asset/store.h"
#include "scratch.h"

#include <sys/stat.h>

TestSuite(store, .init = enter_scratch, .fini = leave_scratch);

static const void *copy_text(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error)
{
    (void)path, (void)where, (void)error;
    return sr_arena_copy(arena, bytes.data, bytes.size);
}

Test(store, a_file_is_decoded_once_by_each_decoder)
{
    write_file("a.pgm", "P5 1 1 255 a", 12);
    write_file("b.pgm", "P5 1 1 255 b", 12);
    sr_store *store = sr_store_new(scratch.arena);
    const sr_image *first = sr_store_image(store, "a.pgm", SR_NOWHERE, &scratch.error);
    cr_assert(first, "%s", scratch.error.message);
    cr_assert_eq(first->rgba[0], 'a' * 257);
    cr_assert_eq(sr_store_image(store, "b.pgm", SR_NOWHERE, &scratch.error)->rgba[0], 'b' * 257);
    cr_assert_eq(sr_store_image(store, "./a.pgm", SR_NOWHERE, &scratch.error), first);
    cr_assert_str_eq(sr_store_load(store, copy_text, "a.pgm", SR_NOWHERE, &scratch.error), "P5 1 1 255 a");
}

Test(store, only_regular_files_within_the_limit_are_read)
{
    write_file("huge", "", 0);
    cr_assert(mkfifo("pipe", 0600) == 0 && truncate("huge", 1 << 30) == 0);
    const char *const cases[][2] = {
        {"missing.png", "s.yaml:2:5: cannot read \"missing.png\": No such file"},
        {".", "a folder"},
        {"pipe", "not a regular file"},
        {"huge", "larger than the limit"},
    };
    sr_store *store = sr_store_new(scratch.arena);
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        cr_assert_null(sr_store_image(store, cases[i][0], (sr_where){"s.yaml", 2, 5}, &scratch.error));
        expect_failure(SR_BAD_INPUT, cases[i][1]);
    }
}
