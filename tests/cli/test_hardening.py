"""Batches that are killed or run out of room, scenes from strangers, and scenes that ask for too much."""

import os
import socket
import subprocess

import numpy as np
from support import PATIENCE, QUARTERS, Case, one, png_bytes
from test_output import FULL_DISK

SMALL = {"size": "64x36", "duration": 0.2, "camera": "pixels"}
SPARKS = {"position": [32, 18], "bursts": [{"count": 300}], "life": 9000, "spread": 180, "speed": "0..90", "size": 3,
          "color": "red..cyan", "events": [{"when": "birth", "sound": "crackle", "chance": 0.02}]}
SCENE = {**SMALL, "emitters": {"a": SPARKS}}
FILES = ["a.mp4", "a.mov", "a.mkv", "a.webm", "a.gif", "a.apng", "a.wav"]
SEQUENCES = ["%d.png", "%d.exr"]
TRIANGLE = "v 0 0 0\nv 9 0 0\nv 0 9 0\nvt 0 0\nf 1/1 2/1 3/1\n"


def outputs(names):
    return [word for name in names for word in ("-o", name)]


def textured(name):
    return {**SMALL, "emitters": {"a": one(position=[32, 18], size=30, draw={"as": "sprite", "texture": name})}}


class Interruptions(Case):
    def litter(self):
        return [name for name in self.files() if name.endswith(".part")]

    def under_way(self, *names):
        """A render that has written some frames, and cannot go on until more are read."""
        process = self.start("render", self.scene(SCENE), "-d", 60, "-o", "-", *outputs(names))
        self.assertTrue(process.stdout.read(5 * 64 * 36 * 4))
        return process

    def test_a_kill_keeps_old_files_and_the_next_run_clears_its_litter(self):
        for name in FILES:
            self.write(name, "old")
        process = self.under_way(*FILES, *SEQUENCES)
        process.kill()
        process.wait(PATIENCE)
        self.assertEqual({self.read(name) for name in FILES}, {b"old"})
        self.assertTrue(self.read("3.png").endswith(b"IEND\xaeB`\x82"))
        self.assertGreaterEqual(len(self.litter()), len(FILES))
        self.sparkreel("render", "scene.yaml", "--at", 0, "-o", "other.png")
        self.assertEqual(self.litter(), [])

    def test_the_file_of_a_live_render_is_not_litter(self):
        self.under_way("a.mp4")
        unfinished = self.litter()
        self.sparkreel("render", "scene.yaml", "--at", 0, "-o", "other.png")
        self.assertEqual([len(unfinished), self.litter()], [1, unfinished])

    def test_the_litter_of_another_machine_must_be_a_day_old(self):
        fresh, stale = (self.write(f".sparkreel-00000000-{pid}-0.part", "half") for pid in (1, 2))
        os.utime(self.folder / stale, (0, 0))
        self.sparkreel("render", self.scene(SCENE), "--at", 0, "-o", "a.png")
        self.assertEqual(self.litter(), [fresh])

    def test_a_full_disk_keeps_the_old_file_of_every_format(self):
        for name in [*FILES, "6.exr"]:
            with self.subTest(name):
                self.write(name, "old")
                self.refused("render", self.scene(SCENE), "-d", 0.4, "-f", "6-11", "-o", name.replace("6", "%d"),
                             under=FULL_DISK, status=3, saying="File too large")
                self.assertEqual(self.read(name), b"old")

    def test_a_read_only_folder(self):
        # Root needs no permission until it gives up that power.
        under = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        if under and subprocess.run([*under, "true"], check=False).returncode:
            self.skipTest("root cannot give up its powers here")
        self.write("kept/a.mp4", "old")
        (self.folder / "kept").chmod(0o555)
        for name in ("kept/a.mp4", "kept/%d.png"):
            self.refused("render", self.scene(SCENE), "-o", name, under=under, status=3, saying="Permission denied")
        self.assertEqual(self.read("kept/a.mp4"), b"old")


class Inputs(Case):
    def test_no_output_replaces_an_input(self):
        self.write("f/0003.png", png_bytes(QUARTERS))
        self.write("scene.json", textured("f/0003.png"))
        for line in ("-o f/%04d.png", "-o ./f/../f/####.png", "-o a.gif --stats scene.json", "--at 0 -o f/0003.png"):
            with self.subTest(line):
                self.refused("render", "scene.json", *line.split(), saying="would replace")
        self.sparkreel("render", "scene.json", "-f", 3, "-o", "f/%03d.png")

    def test_odd_names(self):
        self.sparkreel("render", self.scene(SCENE), "-o", "plain.mkv", "-o", "plain.wav")
        name = "-http:100% 火花 ż"
        self.write(name + ".png", png_bytes(QUARTERS))
        self.write(name + ".obj", TRIANGLE)
        for extension in (".mkv", ".wav"):
            self.write(name + extension, self.read("plain" + extension))
        self.write(name + ".yaml", {**textured(name + ".png"), "background": name + ".mkv", "music": name + ".wav",
                                    "objects": {"b": {"model": name + ".obj"}}})
        names = [*FILES, *SEQUENCES]
        self.sparkreel("render", "-f", 0, *outputs(f"{name} {each}" for each in names), "--", name + ".yaml")
        self.sparkreel("render", "-f", 0, *outputs(names), "--", name + ".yaml")
        for each in names:
            self.assertSameBytes(self.read(f"{name} {each}".replace("%d", "0")), self.read(each.replace("%d", "0")))


class Strangers(Case):
    def test_addresses_and_playlists_are_not_followed(self):
        server = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(server.close)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        self.write_wav("real.wav", np.zeros(4800))
        self.write("list.mp4", f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}.ts\n#EXT-X-ENDLIST\n")
        self.write("list.wav", "ffconcat version 1.0\nfile real.wav\n")
        for keys in ({"music": address + ".wav"}, {"music": "list.wav"}, {"music": "concat:real.wav"},
                     {"background": address + ".mp4"}, {"background": "list.mp4"}, textured(address + ".png")):
            with self.subTest(keys):
                self.refused("render", self.scene({**SCENE, **keys}), "-o", "a.mp4")
        self.write("a.obj", f"mtllib {address}.mtl\n{TRIANGLE}")
        self.info({**SCENE, "objects": {"b": {"model": "a.obj"}}})
        server.setblocking(False)
        self.assertRaises(BlockingIOError, server.accept)

    def test_a_scene_cannot_name_a_pipe(self):
        os.mkfifo(self.folder / "pipe.yaml")
        for keys in ({"extends": "pipe.yaml"}, {"cues": [{"effect": "pipe.yaml"}]}, {"music": "pipe.yaml"}):
            with self.subTest(keys):
                self.refused("info", self.scene({**SCENE, **keys}), saying="regular file")


class Limits(Case):
    def test_too_many_particles(self):
        burst = {"bursts": [{"count": 1e4}], "life": 9}
        for name, emitters in {
            "flood": {"a": {"rate": 1e8}},
            "slow flood": {"a": {"rate": 5e6, "life": 100}},
            "together": {f"a{i}": {"rate": 1e6, "life": 5} for i in range(9)},
            "varying": {"a": {"rate": "1e12 * t"}},
            "spawned": {"a": {**burst, "events": [{"when": "birth", "spawn": "b", "count": 1e7}]}, "b": {}},
            "ribbons": {"a": {**burst, "events": [{"when": "birth", "spawn": "b", "count": 500}]},
                        "b": {"life": 60, "draw": {"as": {"ribbon": {"length": 60}}}}},
        }.items():
            with self.subTest(name):
                self.refused("render", self.scene({**SMALL, "duration": 5, "emitters": emitters}), "-o", "a.mp4",
                             saying=["scene.yaml:1:", "limit of 1.5 GB"])

    def test_too_many_triangles(self):
        models = one(position=[32, 18], bursts=[{"count": 2e5}], size=9, draw={"as": {"model": {"of": "sphere"}}})
        self.refused("render", self.scene({**SMALL, "emitters": {"a": models}}), "--at", 0, saying="triangles")


class Faults(Case):
    def warnings(self, keys):
        self.write("a.yaml", f"size: 64x36\nduration: 0.5\nemitters:\n  a:\n    bursts: [{{count: 21}}]\n    {keys}\n")
        return self.sparkreel("render", "a.yaml", "-q", "-o", "-").stderr

    def test_each_is_reported_once_with_its_key(self):
        for keys, words in {
            "size: sqrt(0.2 - age)": '6:11: "size" comes to no number',
            "rate: sqrt(0.2 - t)": '6:11: "rate" comes to no number',
            "life: 1 / id - 1 / id": '6:11: "life" comes to no number',
            "angle: 1 / id": '6:12: "angle" comes to infinity',
            "forces: [{drag: sqrt(0.2 - age)}]": "6:21: .* comes to no number",
            "rules: {start: {heat: 9}, per_second: {heat: heat * heat}}": "6:50: .* comes to infinity",
            "forces: [{gravity: [0, 3e38, 0]}, {gravity: [0, 3e38, 0]}]": '4:3: "position" comes to infinity',
        }.items():
            with self.subTest(keys):
                self.assertRegex(self.warnings(keys), rf"\Asparkreel: warning: a.yaml:{words}.*\n\Z")

    def test_the_dead_and_the_unborn_do_not_count(self):
        keys = "rate: 500\n    life: 0.1..0.2\n    size: sqrt(age) / life\n    forces: [{drag: sqrt(1 - age / life)}]"
        self.assertEqual(self.warnings(keys), "")
