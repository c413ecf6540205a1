#include "base/sequence.h"

#include <criterion/criterion.h>
#include <string.h>

Test(sequence, only_the_last_placeholder_of_the_file_name_is_filled)
{
    const char *const cases[][2] = {
        {"f/%04d.png", "f/0042.png"},
        {"f/%4d.png", "f/0042.png"},
        {"%d.png", "42.png"},
        {"f/####.png", "f/0042.png"},
        {"#.png", "42.png"},
        {"%s%n-%03dL.png", "%s%n-042L.png"},
        {"%d/#/a_##_###.png", "%d/#/a_##_042.png"},
        {"%04d/still.png", "%04d/still.png"},
        {"take#2.png", "take#2.png"},
        {"100%done.png", "100%done.png"},
        {"%99999999d.png", "%99999999d.png"},
        {"50%", "50%"},
    };
    sr_arena *arena = sr_arena_new();
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        cr_expect_str_eq(sr_sequence_path(arena, cases[i][0], 42), cases[i][1]);
        cr_expect_eq(sr_is_sequence(cases[i][0]), strcmp(cases[i][0], cases[i][1]) != 0);
    }
    cr_expect_str_eq(sr_sequence_path(arena, "##.png", 12345), "12345.png");
    sr_arena_free(&arena);
}
