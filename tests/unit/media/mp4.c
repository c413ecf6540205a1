#include "clips.h"

#include <sched.h>
#include <sys/stat.h>

TestSuite(mp4_sink, .init = enter_scratch, .fini = leave_scratch);

Test(mp4_sink, ffprobe_sees_the_timing_and_the_tags)
{
    must_render("a.mp4", clip_of(64, 36, 60), 2);
    const char *report = RUN_TEXT("ffprobe -v error -count_frames -show_streams a.mp4");
    const char *const lines[] = {
        "codec_name=h264",     "pix_fmt=yuv420p",   "avg_frame_rate=30000/1001", "nb_read_frames=60",
        "start_time=0.000000", "duration=2.002000", "color_primaries=bt709",     "color_transfer=bt709",
        "color_space=bt709",   "color_range=tv",    "chroma_location=left",
    };
    for (size_t i = 0; i < SR_COUNT(lines); i++)
        cr_expect(strstr(report, lines[i]), "no %s in %s", lines[i], report);

    const sr_bytes file = read_file("a.mp4");
    const char *index = memmem(file.data, file.size, "moov", 4), *frames = memmem(file.data, file.size, "mdat", 4);
    cr_assert(index && index < frames);
    cr_assert(memmem(file.data, file.size, "crf=18.0", 8));
}

Test(mp4_sink, pure_red_is_63_102_240)
{
    enum { SIDE = 32, PIXELS = SIDE * SIDE };
    uint8_t rgba[4 * PIXELS];
    for (size_t i = 0; i < sizeof rgba; i++)
        rgba[i] = i % 4 == 0 || i % 4 == 3 ? 255 : 0;
    const sr_clip clip = clip_of(SIDE, SIDE, 1);
    sr_sink *sink = sr_sink_open("red.mp4", &clip, NULL, &scratch.error);
    cr_assert(sink && sr_sink_write(sink, &(sr_frame){0, rgba}, &scratch.error) &&
              sr_sink_finish(sink, &scratch.error) && sr_sink_commit(sink, &scratch.error));
    sr_sink_close(&sink);
    const sr_bytes yuv = RUN("ffmpeg -v error -i red.mp4 -f rawvideo -");
    cr_assert_eq(yuv.size, PIXELS * 3 / 2);
    for (size_t i = 0; i < yuv.size; i++)
        cr_assert_eq(yuv.data[i], i < PIXELS ? 63 : i < PIXELS * 5 / 4 ? 102 : 240);
}

Test(mp4_sink, cores_change_no_byte)
{
    must_render("many.mp4", clip_of(320, 180, 40), 4);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    must_render("one.mp4", clip_of(320, 180, 40), 1);
    RUN("cmp many.mp4 one.mp4");
}

Test(mp4_sink, the_options_reach_the_encoder)
{
    sr_clip clip = clip_of(2, 2, 3);
    clip.codec = "H264";
    clip.preset = "UltraFast";
    clip.crf = 30;
    must_render("a.mp4", clip, 1);
    RUN("grep -q 'cabac=0.*crf=30.0' a.mp4");
}

Test(mp4_sink, a_refusal_names_what_would_work)
{
    expect_refusal("a.mp4", clip_of(641, 361, 1), "--size 640x360");
    expect_refusal("a.mp4", clip_of(1, 4, 1), "--size 2x4");
    expect_refusal("a.mp4", (sr_clip){8, 8, .transparent = true}, "frames/%04d.png");
    expect_refusal("a.mp4", (sr_clip){8, 8, .codec = "vp9"}, "h264");
    expect_refusal("a.mp4", (sr_clip){8, 8, .preset = "veryfats"}, "did you mean \"veryfast\"?");
    expect_refusal("a.mp4", (sr_clip){8, 8, .crf = 52}, "to 51");
    cr_assert_eq(mkfifo("pipe.mp4", 0600), 0);
    expect_refusal("pipe.mp4", clip_of(8, 8, 1), "-o -");
}
