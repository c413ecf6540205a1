/* What every format that writes files promises. */
#include "clips.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

TestSuite(output, .init = enter_scratch, .fini = leave_scratch);

static const char *const names[] = {"a.mp4", "a.png"};

static void expect_only_the_old_file(const char *name)
{
    cr_assert_str_eq(list_files(), sr_arena_printf(scratch.arena, "%s\n", name));
    cr_assert_str_eq((const char *)read_file(name).data, "old");
}

Test(output, an_unknown_extension_lists_the_known)
{
    expect_refusal("a.avi", clip_of(8, 8, 1), ".png");
    expect_refusal("a.png/frames", clip_of(8, 8, 1), ".mp4");
    expect_refusal("", clip_of(8, 8, 1), "unknown output format");
}

Test(output, odd_names_are_plain_text)
{
    const char *const stems[] = {
        "two words", "-dash", "a:b", "50%s", "c:d/100%d/\xc3\xa9", sr_arena_printf(scratch.arena, "%0*d", 251, 0)};
    for (size_t i = 0; i < 2 * SR_COUNT(stems); i++) {
        const char *path = sr_arena_printf(scratch.arena, "%s%s", stems[i / 2], names[i % 2] + 1);
        must_render(path, clip_of(8, 8, 1), 1);
        must_render(names[i % 2], clip_of(8, 8, 1), 1);
        RUN("cmp './%s' %s && rm './%s' %s", path, names[i % 2], path, names[i % 2]);
    }
    cr_assert_str_eq(list_files(), "");
}

Test(output, nothing_changes_without_a_commit)
{
    const sr_clip clip = clip_of(64, 64, 1);
    for (size_t i = 0; i < 2 * SR_COUNT(names); i++) {
        write_file(names[i / 2], "old", 3);
        sr_sink *sink = sr_sink_open(names[i / 2], &clip, NULL, &scratch.error);
        cr_assert(sink && sr_sink_write(sink, &(sr_frame){0, picture(&clip, 0)}, &scratch.error));
        cr_assert(i % 2 || sr_sink_finish(sink, &scratch.error));
        sr_sink_close(&sink);
        cr_assert_null(sink);
        expect_only_the_old_file(names[i / 2]);
        unlink(names[i / 2]);
    }
}

Test(output, running_out_of_room_at_any_point_keeps_the_old_file)
{
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    for (size_t i = 0; i < SR_COUNT(names); i++) {
        must_render(names[i], clip_of(64, 64, 1), 1);
        const size_t whole = read_file(names[i]).size, rooms[] = {0, 100, whole / 2, whole - 1};
        write_file(names[i], "old", 3);
        for (size_t r = 0; r < SR_COUNT(rooms); r++) {
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){rooms[r], usual.rlim_max});
            const bool done = render(names[i], clip_of(64, 64, 1), 1);
            setrlimit(RLIMIT_FSIZE, &usual);
            cr_assert_not(done, "%s in %zu of %zu bytes", names[i], rooms[r], whole);
            expect_failure(SR_SYSTEM_FAILURE, names[i]);
            expect_only_the_old_file(names[i]);
        }
        unlink(names[i]);
    }
}

Test(output, a_link_is_kept_and_its_target_written)
{
    RUN("mkdir here there && ln -s ../there/new.png here/link.png");
    for (int side = 8; side <= 9; side++) {
        must_render("here/link.png", clip_of(side, side, 1), 1);
        must_render("plain.png", clip_of(side, side, 1), 1);
        RUN("test -L here/link.png && cmp there/new.png plain.png");
    }
}

Test(output, a_fifo_is_written_in_place)
{
    cr_assert_eq(mkfifo("pipe.png", 0600), 0);
    const int reader = open("pipe.png", O_RDONLY | O_NONBLOCK);
    must_render("pipe.png", clip_of(4, 4, 1), 1);
    char start[4];
    cr_assert(read(reader, start, 4) == 4 && memcmp(start, "\x89PNG", 4) == 0);
    close(reader);
    RUN("test -p pipe.png");
}

Test(output, permissions_follow_the_umask_or_the_old_file)
{
    umask(027);
    must_render("a.png", clip_of(4, 4, 1), 1);
    cr_assert_str_eq(RUN_TEXT("stat -c %%a a.png && chmod 604 a.png"), "640\n");
    must_render("a.png", clip_of(4, 4, 1), 1);
    cr_assert_str_eq(RUN_TEXT("stat -c %%a a.png"), "604\n");
}

Test(output, a_path_that_cannot_be_a_file_fails_on_opening)
{
    RUN("mkdir folder.mp4 && touch file && ln -s loop.png loop.png");
    const char *const cases[][2] = {
        {"folder.mp4", "Is a directory"},
        {"file/a.png", "Not a directory"},
        {"file/%d.png", "Not a directory"},
        {"loop.png", "symbolic links"},
    };
    const sr_clip clip = clip_of(8, 8, 1);
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        cr_assert_null(sr_sink_open(cases[i][0], &clip, NULL, &scratch.error), "%s", cases[i][0]);
        expect_failure(SR_SYSTEM_FAILURE, cases[i][1]);
    }
}
