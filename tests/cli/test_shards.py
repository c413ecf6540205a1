"""--shard, join and --resume. The answers come from one plain render, as FFmpeg reads it."""

import functools
import random
import shutil
import signal
import subprocess

import time

import numpy as np
from support import PATIENCE, Case, png_bytes

SCENE = """
size: 32x32
fps: 29.97
duration: 1.5
camera: {position: [0, 0, 5]}
params: {tint: orange}
music: music.wav
emitters: {a: {rate: 60, life: 0.5, speed: 2, spread: 180, size: 0.6, color: tint, draw: {as: sprite, texture: t.png}}}
"""
FRAMES = 45
LONG = ("-r", 5, "-d", 9)  # as many frames, in five segments


@functools.cache
def same_time_base():
    """How this ffmpeg says "that of the input"."""
    trial = "ffmpeg -v quiet -f lavfi -i nullsrc=s=2x2:d=0.1 -enc_time_base demux -f null -"
    return "-1" if subprocess.run(trial.split(), stdin=subprocess.DEVNULL).returncode else "demux"


class Parts(Case):
    def setUp(self):
        super().setUp()
        self.write("s.yaml", SCENE)
        self.write("t.png", png_bytes(np.full((4, 4, 4), 255)))
        self.write_wav("music.wav", np.sin(np.arange(2 * 16000 * 9) ** 1.2 / 99) * 9000, channels=2, rate=16000)

    def render(self, *options, **process_options):
        return self.sparkreel("render", "s.yaml", *options, **process_options)

    def shards(self, count, *options):
        """Renders them all at once."""
        started = [self.start("render", "s.yaml", "--shard", f"{i + 1}/{count}", *options) for i in range(count)]
        for process in started:
            stderr = process.communicate(timeout=PATIENCE)[1]
            self.assertEqual(process.returncode, 0, stderr)

    def named(self, pattern):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.glob(pattern))

    def contents(self, folder):
        return {name.removeprefix(folder): self.read(name) for name in self.files() if name.startswith(folder + "/")}

    def frames(self, movie, *decoder):
        """The time, length and checksum of each decoded picture, and of each stretch of sound."""
        lines = self.tool("ffmpeg", "-v", "error", "-copyts", *decoder, "-i", movie, "-fps_mode", "passthrough",
                          "-enc_time_base", same_time_base(), "-f", "framecrc", "-").decode().splitlines()
        return [[line.split(",")[2:] for line in lines if line.startswith(stream)] for stream in ("0,", "1,")]


class Shards(Parts):
    def test_seven_shards_joined_are_one_render(self):
        kinds = ("mp4", "mov", "mkv", "webm")

        def outputs(folder):
            return [word for kind in (*kinds, "%02d.png") for word in ("-o", f"{folder}/a.{kind}")]

        self.render(*outputs("one"))
        self.shards(7, *outputs("parts"))
        self.assertEqual(len(self.contents("parts")), 7 * len(kinds) + FRAMES)
        for frame in range(FRAMES):
            self.assertSameBytes(self.read(f"parts/a.{frame:02}.png"), self.read(f"one/a.{frame:02}.png"))
        for kind in kinds:
            with self.subTest(kind):
                self.sparkreel("join", *reversed(self.named(f"parts/*.{kind}")), "-o", f"a.{kind}")
                (pictures, sound), (one_pictures, one_sound) = self.frames(f"a.{kind}"), self.frames(f"one/a.{kind}")
                self.assertEqual(len(pictures), FRAMES)
                self.assertTrue(sound)
                self.assertEqual(sound, one_sound)
                compared = None if kind in ("mov", "mkv") else 2  # pictures that stand alone are the same too
                self.assertEqual([each[:compared] for each in pictures], [each[:compared] for each in one_pictures])

    def test_pictures_are_copied_even_from_the_shortest_shards(self):
        for kind, options, decoder in (("mp4", (), ()), ("mp4", ("--codec", "h265"), ()),
                                       ("webm", ("--background", "transparent"), ("-c:v", "libvpx-vp9"))):
            with self.subTest(kind=kind, options=options):
                names = [f"z.{kind}", f"y.{kind}"]
                self.render("-f", "8-12", "--shard", "1/2", "-o", names[0], *options)
                self.render("-f", "8-12", "--shard", "2/2", "-o", names[1], *options)
                self.sparkreel("join", *sorted(names), "-o", f"a.{kind}")
                self.assertEqual([each[2:] for each in self.frames(f"a.{kind}", *decoder)[0]],
                                 [each[2:] for name in names for each in self.frames(name, *decoder)[0]])

    def test_shards_that_would_share_a_name_are_numbered(self):
        for _ in range(2):
            self.render("--shard", "2/2", "-o", "p/a.mp4")
            self.render("--shard", "1/2", "-o", "p/a.mp4")
            self.assertEqual(list(self.contents("p")), ["/a.1-of-2.mp4", "/a.mp4"])
        self.render("--shard", "3/12")
        self.assertEqual(self.named("output/*"), ["output/s.03-of-12.mp4"])

    def test_join_refuses_what_is_not_one_whole_render(self):
        for name, *options in (("1", "1/3"), ("2", "2/3"), ("3", "3/3"), ("half", "1/2"), ("crf", "2/3", "--crf", 30)):
            self.render("-o", f"{name}.mp4", "--shard", *options)
        self.write("t.png", png_bytes(np.full((4, 4, 4), 200)))
        self.render("-o", "asset.mp4", "--shard", "2/3")
        whole = self.read("2.mp4")
        self.write("cut.mp4", whole[:-1])
        self.write("flipped.mp4", whole[:2000] + bytes([whole[2000] ^ 1]) + whole[2001:])
        self.write("newer.mp4", whole.replace(b"sparkreel-part 1", b"sparkreel-part 2"))
        for names, words in (("1 3", "frames 15-29 of 45 are missing"), ("2 3", "0-14"), ("1 2", "30-44"),
                             ("half 2 3", "both hold frames 15-21"), ("1 1 2 3", "overlap"),
                             ("1 crf 3", "different renders"), ("1 asset 3", "different renders"),
                             ("1 cut 3", "cut.mp4: this is not a shard"), ("1 flipped 3", "damaged"),
                             ("1 newer 3", "format 2")):
            self.refused("join", *(f"{name}.mp4" for name in names.split()), "-o", "a.mp4", saying=words)
        self.refused("join", "1.mp4", "2.mp4", "3.mp4", "-o", "a.mov", saying="is a .mp4")
        self.refused("join", "1.mp4", saying="-o")

    def test_what_cannot_be_divided_or_kept_is_refused(self):
        for shard in ("0/3", "4/3", "1", "1/3x", "-1/3"):
            self.refused("render", "s.yaml", f"--shard={shard}", saying="I/N")
        self.refused("render", "s.yaml", "--shard", "1/46", saying="45 frames")
        self.refused("render", "s.yaml", "--shard", "1/2", "-o", "a.gif", saying="cannot be made in shards")
        self.refused("render", "s.yaml", "--shard", "1/2", "--at", 1, saying="one still")
        self.refused("render", "s.yaml", "--resume", "-o", "-", saying="ordinary files")


class Resume(Parts):
    def stamps(self):
        return {name: ((path := self.folder / name).stat().st_ino, path.stat().st_mtime_ns) for name in self.files()}

    def redone(self, *options):
        before = self.stamps()
        self.render("--resume", *options)
        return [name for name, stamp in self.stamps().items() if before.get(name) != stamp and ".resume" not in name]

    def kill_after(self, name, *options, delay):
        """Kills a render a little after that file appears. Returns whether it was still running."""
        process = self.start("render", "s.yaml", "--resume", *options)
        while process.poll() is None and not (self.folder / name).exists():
            time.sleep(0.001)
        time.sleep(delay)
        process.kill()
        stderr = process.communicate(timeout=PATIENCE)[1]
        self.assertIn(process.returncode, (0, -signal.SIGKILL), stderr)
        return process.returncode != 0

    def test_fifty_kills_end_in_the_bytes_of_an_undisturbed_run(self):
        options = (*LONG, "-o", "out/a.mp4", "-o", "out/%d.png")
        self.render("--resume", *options)
        expected, chance, kills = self.contents("out"), random.Random(9), 0
        while kills < 50:
            shutil.rmtree(self.folder / "out")
            # Each run resumes the last one, and is killed further on: the last as the movie is being joined.
            for frame in [*sorted(chance.sample(range(FRAMES - 1), 16)), FRAMES - 1]:
                kills += self.kill_after(f"out/{frame}.png", *options, delay=chance.uniform(0, 0.004))
            self.render("--resume", *options)
            self.assertEqual(list(self.contents("out")), list(expected))
            self.assertTrue(self.contents("out") == expected)

    def test_only_what_is_missing_damaged_or_stale_is_redone(self):
        options = ("-f", "10-13", "-o", "%d.png", "-o", "a.gif", "-o", "a.mkv")
        everything = self.redone(*options)
        self.assertEqual(everything, ["10.png", "11.png", "12.png", "13.png", "a.gif", "a.mkv"])
        self.assertEqual(self.redone(*options, "-j", 1), [])
        self.write("11.png", self.read("11.png")[:-1] + b"?")
        (self.folder / "13.png").unlink()
        self.assertEqual(self.redone(*options), ["11.png", "13.png"])
        self.write("a.mkv", self.read("a.mkv")[:-1])
        self.assertEqual(self.redone(*options), ["a.mkv"])
        self.write(".a.gif.resume", self.read(".a.gif.resume").replace(b"resume 1", b"resume 2"))
        self.assertEqual(self.redone(*options), ["a.gif"])
        self.write("t.png", png_bytes(np.full((4, 4, 4), 200)))
        self.assertEqual(self.redone(*options), everything)
        self.assertEqual(self.redone(*options, "-D", "tint=red"), everything)

    def test_whole_segments_are_kept_and_a_damaged_one_is_not(self):
        options = (*LONG, "-o", "a.mkv")
        (self.folder / ".a.mkv.segments/3.mkv").mkdir(parents=True)  # the fourth segment cannot be written
        self.render("--resume", *options, status=3)
        (self.folder / ".a.mkv.segments/3.mkv").rmdir()
        self.write(".a.mkv.segments/1.mkv", b"?" + self.read(".a.mkv.segments/1.mkv")[1:])
        self.assertIn("kept 20 of 45 frames", self.render("--resume", *options).stderr)
        self.render(*LONG, "-o", "plain.mkv")
        self.assertEqual(self.frames("a.mkv"), self.frames("plain.mkv"))
        self.assertEqual(self.named(".a*"), [".a.mkv.resume"])

    def test_resumed_shards_and_their_mattes_join(self):
        options = (*LONG, "--background", "transparent", "--matte", "--crf", 0)
        self.render(*options, "-o", "one.mp4")
        self.shards(2, "--resume", *options)
        for suffix in ("", "-matte"):
            self.sparkreel("join", *self.named(f"output/*of-2{suffix}.mp4"), "-o", "a.mp4")
            self.assertEqual(self.frames("a.mp4"), self.frames(f"one{suffix}.mp4"))
        self.refused("join", "output/s.1-of-2.mp4", "output/s.2-of-2-matte.mp4", "-o", "b.mp4", saying="matte")
