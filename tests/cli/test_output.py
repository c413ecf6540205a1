"""What render writes, and what it leaves when it cannot finish."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import sys

import numpy as np
from support import BUSY_SCENE, PATIENCE, Case, one

FRAME_BYTES = 160 * 90 * 4
# A file size limit stands in for a full disk. Python ignores SIGXFSZ, which the program must not inherit.
FULL_DISK = [sys.executable, "-c", "import os, resource, signal, sys; signal.signal(signal.SIGXFSZ, signal.SIG_DFL);"
             "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)); os.execvp('env', sys.argv[1:])",
             "env", "MESA_SHADER_CACHE_DISABLE=true"]


class OutputCase(Case):
    def setUp(self):
        super().setUp()
        self.write("busy.yaml", BUSY_SCENE)

    def render(self, *options, **process_options):
        return self.sparkreel("render", "busy.yaml", *options, **process_options)

    def made(self):
        return [name for name in self.files() if name != "busy.yaml"]


class Files(OutputCase):
    def test_default_outputs(self):
        self.render("-d", 0.2)
        self.render("--at", 1)
        self.assertEqual(self.made(), ["output/busy.mp4", "output/busy.png"])

    def test_one_pass_feeds_every_output(self):
        raw = self.render("-f", "30-32", "-o", "a/b/%04d.png", "-o", "c/##.png", "-o", "-", "-o", "m.mp4").stdout
        self.assertEqual(self.made(), ["a/b/0030.png", "a/b/0031.png", "a/b/0032.png", "c/30.png", "c/31.png",
                                       "c/32.png", "m.mp4"])
        self.assertEqual(len(raw), 3 * FRAME_BYTES)
        self.assertSameBytes(self.decode("a/b/0031.png"), raw[FRAME_BYTES : 2 * FRAME_BYTES])
        self.assertSameBytes(self.read("c/31.png"), self.read("a/b/0031.png"))
        self.assertEqual(self.probe("m.mp4")["nb_read_frames"], "3")

    def test_frame_lists_are_sorted_and_hold_each_frame_once(self):
        raw = self.render("-f", "119,4-9x2,6,0", "-o", "%03d.png", "-o", "-").stdout
        self.assertEqual(self.made(), ["000.png", "004.png", "006.png", "008.png", "119.png"])
        self.assertSameBytes(raw, self.raw("busy.yaml", "-f", "0,4,6,8,119"))

    def test_a_still_may_lie_past_the_end(self):
        self.assertSameBytes(self.raw("busy.yaml", "--at", 6), self.raw("busy.yaml", "-d", 10, "-f", 180))

    def test_what_cannot_work_is_refused_before_rendering(self):
        for line, words in {
            "-f 120": "0-119",
            "-f 3 --at 1": "--at and --frames",
            "-o a.mp4 -o a.mp4": "twice",
            "-o new/a.mp4 -o ./new//a.mp4": "twice",
            "-o - -o -": "twice",
            "-o a.mp4 --stats a.mp4": "twice",
            "-o a.xyz": ".mp4",
            "-o a.png": "%04d",
            "-o f/%04d.png -o a.mp4 -s 161x90": "160x90",
            "-o a.wav -o a.mp4 --background transparent": ".png",
            "-o a.mp4 --codec nonsense": "h264",
            "-o a.mp4 --preset nonsense": "veryfast",
        }.items():
            with self.subTest(line):
                self.refused("render", "busy.yaml", *line.split(), saying=words)

    def test_stats(self):
        self.render("-f", "0-4", "-j", 3, "-o", "-", "--stats", "new/stats.json")
        stats = json.loads(self.read("new/stats.json"))
        self.assertEqual([stats[key] for key in ("frames", "threads", "width", "outputs")], [5, 3, 160, ["-"]])
        self.assertEqual(list(stats["stages"]), ["load", "simulate", "project", "rasterise", "compose", "encode"])
        self.assertEqual(self.made(), ["new/stats.json"])
        self.assertEqual(json.loads(self.render("--at", 0, "--stats", "-").stdout)["frames"], 1)


class Movies(OutputCase):
    def test_red_is_bt709_and_tagged(self):
        scene = {"size": "32x32", "camera": "pixels", "duration": 0.1,
                 "emitters": {"a": one(position=[16, 16], size=100, color="red", draw="square")}}
        self.sparkreel("render", self.scene(scene), "-o", "red.mp4")
        yuv = np.frombuffer(self.decode("red.mp4", "yuv420p"), np.uint8)
        self.assertEqual([set(yuv[:1024]), set(yuv[1024:1280]), set(yuv[1280:1536])], [{63}, {102}, {240}])
        stream = self.probe("red.mp4")
        tags = ("codec_name", "pix_fmt", "color_range", "color_space", "color_primaries")
        self.assertEqual([stream[tag] for tag in tags], ["h264", "yuv420p", "tv", "bt709", "bt709"])

    def test_ntsc_timing_and_faststart(self):
        self.render("-r", "29.97", "-d", 2, "-s", "64x36", "-o", "a.mp4")
        stream = self.probe("a.mp4")
        self.assertEqual([stream[key] for key in ("nb_read_frames", "avg_frame_rate", "duration")],
                         ["60", "30000/1001", "2.002000"])
        self.assertLess(self.read("a.mp4").index(b"moov"), self.read("a.mp4").index(b"mdat"))

    def test_encoder_options_reach_x264(self):
        """x264 writes its settings into the stream; subme is 2 for veryfast and 0 for ultrafast."""
        self.render("-f", "30-31", "-o", "usual.mp4")
        self.render("-f", "30-31", "-o", "rough.mp4", "--codec", "h264", "--crf", 35, "--preset", "ultrafast")
        self.assertRegex(self.read("usual.mp4"), b"subme=2 .*crf=18.0")
        self.assertRegex(self.read("rough.mp4"), b"subme=0 .*crf=35.0")

    def test_the_same_bytes_on_any_number_of_cores(self):
        self.render("-f", "30-59", "-o", "one.mp4", "-j", 1)
        self.render("-f", "30-59", "-o", "five.mp4", "-j", 5)
        self.render("-f", "30-59", "-o", "pinned.mp4", under=["taskset", "-c", min(os.sched_getaffinity(0))])
        self.assertSameBytes(self.read("five.mp4"), self.read("one.mp4"))
        self.assertSameBytes(self.read("pinned.mp4"), self.read("one.mp4"))


class Messages(OutputCase):
    def on_a_terminal(self, *options):
        screen, terminal = pty.openpty()
        process = self.start("render", "busy.yaml", *options, stderr=terminal)
        os.close(terminal)
        shown = b""
        # Linux reports the end of a terminal's output as an error.
        with open(screen, "rb", buffering=0) as reader, contextlib.suppress(OSError):
            while chunk := reader.read(4096):
                shown += chunk
        self.assertEqual(process.wait(PATIENCE), 0)
        return shown.decode()

    def test_a_log_gets_one_line(self):
        done = self.render("-f", "0-4", "-o", "a.mp4")
        self.assertRegex(done.stderr, r"\Abusy: 5 frames of 160x90 in .* to a\.mp4\n\Z")
        self.assertEqual(done.stdout, b"")

    def test_a_terminal_gets_a_progress_bar(self):
        self.assertRegex(self.on_a_terminal("-f", "0-9"), r"\r\[#+\] 10/10  [\d.]+ fps  0:00 left")

    def test_quiet(self):
        self.assertEqual(self.on_a_terminal("-f", "0-4", "-q"), "")


class Failures(OutputCase):
    def setUp(self):
        super().setUp()
        self.write("old.mp4", b"the old movie")

    def assertUntouched(self):
        self.assertEqual(self.made(), ["old.mp4"])
        self.assertEqual(self.read("old.mp4"), b"the old movie")

    def under_way(self, *options, seconds=3600, signals="--default-signal"):
        """A render that has written some frames, and cannot go on until more are read."""
        process = self.start("render", "busy.yaml", "-d", seconds, "-o", "-", *options, under=["env", signals])
        self.assertEqual(len(process.stdout.read(5 * FRAME_BYTES)), 5 * FRAME_BYTES)
        return process

    def test_a_signal_keeps_the_old_movie(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(number):
                process = self.under_way("-o", "old.mp4", "--stats", "stats.json")
                process.send_signal(number)
                process.communicate(timeout=PATIENCE)
                self.assertEqual(process.returncode, -number)
                self.assertUntouched()

    def test_an_interrupted_sequence_has_only_whole_frames(self):
        process = self.under_way("-o", "%04d.png")
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=PATIENCE)
        for name in set(self.made()) - {"old.mp4"}:
            self.assertRegex(name, r"^\d{4}\.png$")
            self.assertTrue(self.read(name).endswith(b"IEND\xaeB`\x82"))

    def test_an_ignored_hangup_stays_ignored(self):
        process = self.under_way(seconds=1, signals="--ignore-signal=HUP")
        process.send_signal(signal.SIGHUP)
        process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, 0)

    def test_asking_again_ends_a_render_that_is_stuck_on_a_pipe(self):
        process = self.under_way()
        for _ in range(PATIENCE):
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.6)
                break
        self.assertEqual(process.returncode, -signal.SIGTERM)

    def test_a_closed_pipe_keeps_the_old_movie(self):
        process = self.under_way("-o", "old.mp4")
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE), 3)
        self.assertIn(b"Broken pipe", process.stderr.read())
        self.assertUntouched()

    def test_a_full_disk_keeps_the_old_files(self):
        self.write("old.png", b"the old still")
        for options in (["-f", "30-59", "-o", "old.mp4"], ["--at", 2, "-o", "old.png"], ["-f", "30-35", "-o", "%d.png"]):
            with self.subTest(options):
                self.refused("render", "busy.yaml", *options, under=FULL_DISK, status=3, saying="File too large")
        self.assertEqual([self.read("old.mp4"), self.read("old.png")], [b"the old movie", b"the old still"])

    def test_one_impossible_output_stops_them_all(self):
        for option, path in [("-o", "busy.yaml/a.mp4"), ("--stats", "busy.yaml/a.json")]:
            with self.subTest(option):
                self.refused("render", "busy.yaml", "-d", 0.2, "-o", "old.mp4", option, path, status=3, saying=path[:9])
                self.assertUntouched()
