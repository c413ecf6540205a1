#include "clips.h"

#include <fcntl.h>
#include <signal.h>

TestSuite(raw_sink, .init = enter_scratch, .fini = leave_scratch);

static void become_standard_output(int descriptor)
{
    cr_assert_eq(dup2(descriptor, STDOUT_FILENO), STDOUT_FILENO);
    close(descriptor);
}

Test(raw_sink, frames_follow_one_another_untouched)
{
    become_standard_output(creat("frames", 0600));
    const sr_clip clip = clip_of(5, 3, 2);
    must_render("-", clip, 1);
    const sr_bytes bytes = read_file("frames");
    cr_assert_eq(bytes.size, 120);
    cr_assert_arr_eq(bytes.data, picture(&clip, 7), 60);
    cr_assert_arr_eq(bytes.data + 60, picture(&clip, 8), 60);
}

Test(raw_sink, a_closed_pipe_is_a_system_failure)
{
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    close(ends[0]);
    become_standard_output(ends[1]);
    signal(SIGPIPE, SIG_IGN);
    cr_assert_not(render("-", clip_of(8, 8, 1), 1));
    expect_failure(SR_SYSTEM_FAILURE, "Broken pipe");
}

Test(raw_sink, a_terminal_is_refused)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0)
        cr_skip_test("no pseudo-terminal");
    become_standard_output(terminal);
    expect_refusal("-", clip_of(8, 6, 1), "-video_size 8x6");
}
