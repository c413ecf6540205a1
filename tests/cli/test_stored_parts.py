"""Shards and resume records as each format version wrote them. tests/formats keeps the samples, which never change."""

import shutil

import numpy as np
from support import BLUE, GREEN, RATE, RED, ROOT, Case

COLOURS = [RED, RED, GREEN, GREEN, BLUE, BLUE]


class Stored(Case):
    def copy(self, sample, folder="."):
        shutil.copytree(ROOT / "tests/formats" / sample, self.folder / folder, dirs_exist_ok=True)

    def colours(self, movie):
        pixels = self.tool("ffmpeg", "-v", "error", "-i", movie, "-fps_mode", "passthrough", "-f", "rawvideo",
                           "-pix_fmt", "rgb24", "-")
        return np.frombuffer(pixels, np.uint8).reshape(-1, 16, 16, 3)[:, 8, 8]

    def contents(self, folder):
        return {name.removeprefix(folder): self.read(name) for name in self.files() if name.startswith(folder)}


class ShardsOfFormat1(Stored):
    def test_a_full_set_joins_with_its_pictures_and_sound(self):
        self.copy("shard-1")
        for kind, within in ("mkv", 0), ("mp4", 4):
            self.sparkreel("join", f"2.{kind}", f"1.{kind}", "-o", f"joined.{kind}")
            self.assertNear(self.colours(f"joined.{kind}"), COLOURS, within)
        sound = np.frombuffer(self.tool("ffmpeg", "-v", "error", "-i", "joined.mkv", "-f", "s16le", "-"), "<i2")
        self.assertNear(sound.reshape(-1, 2).T, 8000 * np.sin(2 * np.pi * 1000 * np.arange(576) / RATE), 1)

    def test_they_do_not_join_those_of_another_version(self):
        self.copy("shard-1")
        self.sparkreel("render", "scene.yaml", "--shard", "2/2", "-o", "new.mkv")
        self.refused("join", "1.mkv", "new.mkv", "-o", "joined.mkv", saying="version differ")


class ResumeRecordsOfFormat1(Stored):
    def resume(self, folder):
        return [self.sparkreel("render", f"{folder}scene.yaml", "--resume", *outputs).stderr for outputs in
                (["-o", f"{folder}whole.mkv"], ["-o", f"{folder}cut.mkv", "-o", f"{folder}%d.png"])]

    def render_afresh(self):
        self.write("new/scene.yaml", (ROOT / "tests/formats/resume-1/scene.yaml").read_bytes())
        self.resume("new/")

    def test_another_versions_frames_and_segments_are_all_made_again(self):
        self.render_afresh()
        self.copy("resume-1", "old")
        self.assertNotIn("kept", "".join(self.resume("old/")))
        self.assertEqual(self.contents("old/"), self.contents("new/"))
        self.assertNear(self.colours("old/cut.mkv"), COLOURS, 0)

    def test_every_line_is_read(self):
        """Under this version's fingerprint, which is all that tells it from a record of this version."""
        self.render_afresh()
        self.copy("resume-1", "old")
        for name in ".whole.mkv.resume", ".%d.png.resume":
            old, new = (self.read(folder + name).split(b"\n")[0].split()[2] for folder in ("old/", "new/"))
            self.write("old/" + name, self.read("old/" + name).replace(old, new))
        before = self.contents("old/")
        for output, kept in ("whole.mkv", 6), ("%d.png", 4):
            done = self.sparkreel("render", "old/scene.yaml", "--resume", "-o", "old/" + output)
            self.assertIn(f"kept {kept} of 6 frames", done.stderr)
        for name in "whole.mkv", "0.png", "1.png", "2.png", "3.png":
            self.assertSameBytes(self.read("old/" + name), before[name])

    def test_its_segments_are_parts_that_join_only_their_own_kind(self):
        self.copy("resume-1")
        self.refused("join", ".cut.mkv.segments/0.mkv", ".cut.mkv.segments/1.mkv", "-o", "a.mkv",
                     saying="frames 4-5 of 6 are missing")
        self.sparkreel("render", "scene.yaml", "--shard", "3/3", "-o", "new.mkv")
        self.refused("join", ".cut.mkv.segments/0.mkv", ".cut.mkv.segments/1.mkv", "new.mkv", "-o", "a.mkv",
                     saying="version differ")
