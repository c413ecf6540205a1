"""What a command may replace, move or share: inputs, reports, older frames, standard streams and another run's output."""

import fcntl
import json
import os
import signal
import struct

import numpy as np
from support import PATIENCE, QUARTERS, Case, png_bytes

CARD = {"size": "16x16", "fps": 10, "duration": 0.3, "params": {"tint": "red"}, "background": "$tint",
        "emitters": {"a": {"rate": 0}}}


class Files(Case):
    def setUp(self):
        super().setUp()
        self.write("s.yaml", CARD)

    def render(self, *options, **process_options):
        return self.sparkreel("render", "s.yaml", *options, **process_options)

    def contents(self):
        return {name: self.read(name) for name in self.files() if (self.folder / name).exists()}

    def harmless(self, *arguments, saying="would replace", **options):
        before = self.contents()
        self.refused(*arguments, saying=saying, **options)
        self.assertEqual(self.contents(), before)


class Inputs(Files):
    def footage(self, *names):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=s=16x16:r=10:d=0.4", "-pix_fmt", "yuv420p", "t.mp4")
        for name in names:
            self.write(name, self.read("t.mp4"))

    def test_no_spelling_hides_an_input(self):
        self.footage("in/shot.mp4", "shot#.mp4")
        (self.folder / "link").symlink_to("in")
        (self.folder / "ahead.mp4").symlink_to("new/../in/shot.mp4")
        os.link(self.folder / "in/shot.mp4", self.folder / "hard.mp4")
        for output in "new/../in/shot.mp4", "a/b/../../link/./shot.mp4", "hard.mp4", "ahead.mp4", f"{self.folder}//in/shot.mp4":
            self.harmless("render", "s.yaml", "--background", "in/shot.mp4", "-o", output)
        self.harmless("render", "s.yaml", "--background", "shot#.mp4", "-o", "shot#.mp4")
        self.harmless("render", "s.yaml", "--background", self.write("f/07.png", png_bytes(QUARTERS)), "-o", "new/../f/##.png")
        self.assertFalse((self.folder / "new").exists())

    def test_no_variant_replaces_what_another_reads(self):
        self.footage("a.mp4", "b.mp4", "b.2-of-2.mp4")
        self.write("over.yaml", {**CARD, "params": {"shot": "a", "rate": 1}, "emitters": {"a": {"rate": "rate"}},
                                 "background": {"case": "$shot", "of": {"a": "a.mp4", "b": "b.mp4"}}})
        for rows in ["clip,background\nb,a.mp4\nc,b.mp4\n", "clip,background\nc,b.mp4\nb,a.mp4\n", "clip,shot\nb,a\nc,b\n",
                     "clip,background,seed\nb,a.mp4,1\nc,b.mp4,bad\n"]:
            with self.subTest(rows):
                self.harmless("render", "over.yaml", "--variants", self.write("rows.csv", rows), "-o", "{clip}.mp4")
        self.write("rows.csv", "clip,background\nb,a.mp4\nc,b.2-of-2.mp4\n")
        (self.folder / "b.mp4").unlink()
        self.render("--variants", "rows.csv", "--shard", "2/2", "-o", "{clip}.mp4", status=2)
        self.assertSameBytes(self.read("b.2-of-2.mp4"), self.read("t.mp4"))

    def test_a_batch_still_replaces_its_own_outputs(self):
        self.write("rows.csv", "file,tint\na.png,lime\nb.png,nonsense\n")
        for name in "a.png", "b.png":
            self.write(name, "old")
        self.render("--variants", "rows.csv", "--at", 0, "-o", "{file}", status=2)
        self.assertEqual([self.decode("a.png")[:3], self.read("b.png")], [b"\0\xff\0", b"old"])

    def test_a_shards_numbered_name_and_the_parts_of_a_join(self):
        self.footage("x.2-of-2.mp4", "output/s.1-of-2.mp4")
        self.harmless("render", "s.yaml", "--background", "x.2-of-2.mp4", "--shard", "2/2", "-o", "x.mp4")
        self.harmless("render", "s.yaml", "--background", "output/s.1-of-2.mp4", "--shard", "1/2")
        for shard in 1, 2:
            self.render("--shard", f"{shard}/2", "-o", f"{shard}.mkv")
        self.harmless("join", "1.mkv", "2.mkv", "-o", "new/../2.mkv")

    def test_a_scene_on_standard_input(self):
        with open(self.folder / self.write("s.json", CARD), "rb") as scene:
            process = self.start("render", "-", "-o", "s.json", stdin=scene)
            self.assertIn(b"would replace", process.communicate(timeout=PATIENCE)[1])
        self.assertEqual((process.returncode, json.loads(self.read("s.json"))), (2, CARD))

    def test_a_difference_and_a_report(self):
        self.render("-o", "a/%d.png")
        self.render("-o", "b/%d.png", "-D", "tint=blue")
        for diff in "new/../a/1.png", "new/../b/#.png":
            self.harmless("compare", "a", "b/%d.png", "--diff", diff)
        self.write("r/index.html", CARD)
        self.harmless("check", "s.yaml", "r/index.html", "--update", "--report", "r")

    def test_a_baseline_neither_replaces_nor_removes_a_scenes_picture(self):
        picture = png_bytes(QUARTERS)
        self.write("s.yaml", {**CARD, "background": self.write("baselines/s.yaml/0001.png", picture)})
        self.sparkreel("check", "s.yaml", "--update", "-f", 1, status=2)
        self.sparkreel("check", "s.yaml", "--update", "-f", 0)
        self.assertSameBytes(self.read("baselines/s.yaml/0001.png"), picture)


class Reports(Files):
    def test_a_report_replaces_only_its_own_kind(self):
        self.write("other.yaml", CARD)
        self.write("flame.pex", '<?xml version="1.0"?>\n<particleEmitterConfig><!-- <testsuite> --></particleEmitterConfig>')
        self.sparkreel("check", "s.yaml", "--update", "--junit", "junit.xml")
        self.render("-o", "a.wav", "--stats", "stats.json")
        for name in "other.yaml", "new/../other.yaml", "flame.pex", "a.wav", "s.yaml":
            self.harmless("check", "--junit", name, "s.yaml")
            self.harmless("render", "--stats", name, "s.yaml")
        self.harmless("check", "--junit", "stats.json", "s.yaml")
        self.harmless("render", "--stats", "junit.xml", "s.yaml")
        self.harmless("check", "s.yaml", "--junit", "r/index.html", "--report", "r", saying="twice")

        self.write("foreign.xml", '\ufeff<?xml version="1.0"?>\r\n<!-- pytest -->\r\n<testsuite name="a"/>')
        for name in "junit.xml", "foreign.xml", self.write("empty", ""):
            self.sparkreel("check", "s.yaml", "--junit", name)
            self.assertIn(b"sparkreel check", self.read(name))
        for name in "stats.json", self.write("empty", ""):
            self.render("-o", "a.wav", "-d", 0.5, "--stats", name)
            self.assertEqual(json.loads(self.read(name))["frames"], 5)


class Names(Files):
    def test_patterns_that_give_one_name_are_refused(self):
        for first, second in [("f/####.png", "f/%04d.png"), ("f/#.png", "new/../f/##.png"), ("f/#.png", "f/2.json"),
                              ("1-#.png", "#-1.png"), ("a#.png", "a1#.png")]:
            with self.subTest(first=first, second=second):
                self.refused("render", "s.yaml", "-d", 1.2, "-o", first, "-o", second, saying="twice")
        for pattern, seeds in ("{seed}#.png", "1,11"), ("##{seed}.png", "1,11"):
            self.refused("render", "s.yaml", "-d", 12, "--vary", f"seed={seeds}", "-o", pattern, saying="mixed up")
        self.refused("render", "s.yaml", "--vary", "duration=0.1,1.2", "--vary", "seed=1,11", "-o", "{duration}/{seed}#.png",
                     saying="mixed up")

    def test_patterns_that_only_look_alike_are_not(self):
        self.render("-d", 0.2, "--vary", "seed=1,11", "-o", "f/{seed}###.png", "-o", "f/{seed}#.wav", "-o", "f/{seed}0.wav")
        self.assertEqual(self.files(), ["f/1#.wav", "f/10.wav", "f/1000.png", "f/1001.png", "f/11#.wav", "f/110.wav",
                                        "f/11000.png", "f/11001.png", "s.yaml"])

    def test_a_default_name_is_never_a_pattern(self):
        for name in "take #", "50%d", "take#2":
            self.sparkreel("render", self.write(f"{name}.yaml", CARD), "--at", 0.2)
        self.sparkreel("render", "take #.yaml", "--sheet")
        self.assertEqual(sorted(os.listdir(self.folder / "output")), ["50_d.png", "take _-sheet.png", "take _.png", "take#2.png"])


class StaleFrames(Files):
    def numbers(self, folder):
        return sorted(int(path.stem) for path in (self.folder / folder).glob("[0-9]*"))

    def test_the_old_tail_moves_and_nothing_else_does(self):
        for kind, options in ("png", ()), ("exr", ("--resume",)):
            with self.subTest(kind):
                self.render("-d", 1.2, "-o", f"{kind}/%02d.{kind}", *options)
                self.write(f"{kind}/05.{kind}", png_bytes(QUARTERS))
                self.write(f"{kind}/007.{kind}", self.read(f"{kind}/07.{kind}"))
                before = self.contents()
                done = self.render("-q", "-o", f"{kind}/%02d.{kind}", *options)
                self.assertIn(f'moved 8 older frames past the clip\'s end, from "{kind}/03.{kind}" on', done.stderr)
                self.assertEqual(self.numbers(kind), [0, 1, 2, 5, 7])
                for number in 3, 4, *range(6, 12):
                    self.assertSameBytes(self.read(f"{kind}/stale-frames/{number:02}.{kind}"), before[f"{kind}/{number:02}.{kind}"])

    def test_frames_that_were_moved_earlier_are_kept_too(self):
        for tint in "lime", "blue":
            self.render("-d", 1.1, "-D", f"tint={tint}", "-o", "f/%d.png")
            self.render("-o", "f/%d.png")
        self.assertEqual(self.numbers("f"), [0, 1, 2])
        self.assertEqual([self.decode(f"f/{folder}/10.png")[:3] for folder in ("stale-frames", "stale-frames-2")],
                         [b"\0\xff\0", b"\0\0\xff"])

    def test_only_a_whole_clip_moves_any(self):
        self.render("-d", 0.6, "-o", "f/%d.png")
        self.render("-o", "f/2%d.png")
        for options in ("-f", "0-2"), ("--at", 0), ("-D", "tint=blue", "--shard", "3/3"), ("-D", "tint=blue", "--shard", "1/3"):
            self.assertNotIn("moved", self.render("-o", "f/%d.png", *options).stderr)
        self.render("-o", "f/%d.png", "-D", "tint=blue", "--shard", "2/3")
        self.assertEqual([self.numbers("f"), self.numbers("f/stale-frames")], [[0, 1, 2, 20, 21, 22], [3, 4, 5]])


class ClosedStreams(Files):
    def closed(self, redirections, *options, status=0):
        self.render(*options, under=["sh", "-c", f'exec "$@" {redirections}', "sh"], status=status)

    def test_messages_stay_out_of_the_outputs(self):
        self.write("s.yaml", {**CARD, "camera": "pixels", "emitters": {"a": {"rate": 99, "size": "sqrt(0.1 - t)"}}})
        kinds = "mp4", "gif", "wav"
        self.assertIn("warning", self.render(*(word for kind in kinds for word in ("-o", f"good.{kind}"))).stderr)
        for redirections, status in ("2>&-", 0), (">&-", 3), ("<&- >&- 2>&-", 3):
            self.closed(redirections, "--progress", "json", *(word for kind in kinds for word in ("-o", f"a.{kind}")),
                        status=status)
            for kind in kinds:
                self.assertSameBytes(self.read(f"a.{kind}"), self.read(f"good.{kind}"))

    def test_raw_frames_to_a_closed_stream_are_a_failure(self):
        self.closed(">&-", "-o", "a.gif", "-o", "-", status=3)
        self.assertEqual(self.files(), ["s.yaml"])


class Turns(Files):
    def test_runs_at_once_each_leave_a_whole_render(self):
        outputs = ["-o", "a.mkv"], ["-o", "f/%d.png"]
        runs = [self.start("render", "s.yaml", "--resume", "-r", 1, "-d", 12, "-D", f"tint={tint}", *outputs[first],
                           *outputs[1 - first]) for tint, first in (("lime", 0), ("blue", 1), ("lime", 1), ("blue", 0))]
        for run in runs:
            stderr = run.communicate(timeout=PATIENCE)[1]
            self.assertEqual(run.returncode, 0, stderr)
        pixels = np.frombuffer(self.decode("a.mkv") + self.decode("f/%d.png"), np.uint8).reshape(24, -1, 4)
        self.assertNear(pixels, pixels[0, 0], 0)
        self.assertEqual([name for name in self.files() if not name.endswith(".png")],
                         [".a.mkv.resume", "a.mkv", "f/.%d.png.resume", "s.yaml"])

    def test_a_run_waits_for_the_lock_and_a_signal_ends_the_wait(self):
        with open(self.folder / ".a.mkv.resume-lock", "wb") as lock:
            fcntl.fcntl(lock, fcntl.F_OFD_SETLK, struct.pack("hhqqi", fcntl.F_WRLCK, 0, 0, 0, 0))
            patient, stopped = (self.start("render", "s.yaml", "--resume", "-o", "a.mkv") for _ in range(2))
            for run in patient, stopped:
                self.assertIn(b"waiting for another run that is writing a.mkv", run.stderr.readline())
            stopped.terminate()
            self.assertEqual(stopped.wait(PATIENCE), -signal.SIGTERM)
            self.assertEqual(self.files(), [".a.mkv.resume-lock", "s.yaml"])
        self.assertEqual(patient.wait(PATIENCE), 0)
        self.assertEqual(self.files(), [".a.mkv.resume", "a.mkv", "s.yaml"])
