"""State that must be stepped from its start gives the same bytes however it is reached, and whatever the cache holds."""

import os
import random
import shutil

import numpy as np
from gases import LIVELY, burner, gas
from support import PATIENCE, QUARTERS, Case, png_bytes
from test_check import edited

FRAME_BYTES = 48 * 48 * 4
CLIP = {"size": "48x48", "fps": 10, "duration": 4, "camera": {"position": [0, 0, 6], "look_at": [0, 0, 0], "fov": 40}}
WEDGE = "v 0 0 0\nv 0.4 0 0\nv 0 0.4 0\nv 0 0 0.4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

# Each is just enough work to be worth several checkpoints.
FIRE = {
    **CLIP, "params": {"lift": 6, "shine": 1}, "locals": {"pull": "lift * 1"},
    "lights": {"key": {"sun": [1, 2, 1], "intensity": "shine"}},
    "objects": {"ball": {"sphere": 0.3, "position": ["sin(t * 2)", 0, 0]}, "wedge": {"model": "wedge.obj"}},
    "gases": {"air": gas(LIVELY, cells=24, detail=2, steps=20, buoyancy="pull", collide="all",
                         forces=[{"wind": ["0.3 * sin(t)", 0, 0]}, {"turbulence": 1}])},
    "emitters": {
        "burner": burner(color="red..blue", shape={"image": {"file": "logo.png", "width": 0.6}}),
        "embers": {"position": [0, -1, 0], "rate": "40 + 20 * sin(t)", "life": "0.2..1.5", "size": 0.1,
                   "forces": [{"flow": "air"}], "events": [{"when": "death", "spawn": "ash"}]},
        "ash": {"life": 0.4, "size": 0.15, "draw": {"as": {"ribbon": {"length": 0.2}}}},
        "plain": {"rate": 10, "life": 1, "size": 0.1}},
}
MOTE = {"spread": 180, "speed": "0.1..0.6", "size": 0.02, "alpha": 0.05, "color": "mix(red, lime, sin(rand(\"a\") * 9) * age)"}
CROWD = {**CLIP, "time_scale": 2.5, "emitters": {
    "capped": {**MOTE, "rate": "20000 * (1.2 + sin(t * 3))", "max_alive": 20000, "life": "0.3..2"},
    "lasting": {**MOTE, "bursts": [{"count": 25000}], "rate": 500, "life": "forever", "forces": [{"drag": 0.3}]}}}


class Cached(Case):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache/sparkreel"
        self.write("wedge.obj", WEDGE)
        self.write("logo.png", png_bytes(QUARTERS))
        self.scene(self.SCENE)

    def environment(self, **variables):
        usual = {name: value for name, value in os.environ.items() if name != "SPARKREEL_CACHE_MB"}
        return {**usual, "XDG_CACHE_HOME": str(self.cache.parent), "MESA_SHADER_CACHE_DIR": usual["XDG_CACHE_HOME"], **variables}

    def frames(self, *options, **variables):
        return self.raw("scene.yaml", *options, env=self.environment(**variables))

    def last(self, *options, **variables):
        return self.frames("-f", 39, *options, **variables)

    def saved(self, folder=None):
        """In order of their ticks."""
        return sorted((folder or self.cache).glob("*.checkpoint"), key=lambda path: int(path.stem.split("-")[1]))

    def warm(self):
        frame = self.last()
        self.assertGreater(len(self.saved()), 1)
        return frame

    def touched_by(self, *options):
        """The checkpoints that a render of the last frame loads, or steps its way to."""
        for path in self.saved():
            os.utime(path, (1, 1))
        self.last(*options)
        return [path for path in self.saved() if path.stat().st_mtime > 1]


class SameBytes:
    def test_alone_in_a_range_and_in_the_whole_clip(self):
        whole = self.frames("--cache", "none")
        self.assertFalse(self.cache.exists())
        self.assertGreater(len(set(whole[-FRAME_BYTES:])), 30)
        for _ in ("cold", "warm"):
            for first, last in (39, 39), (16, 16), (32, 35), (27, 27):
                self.assertSameBytes(self.frames("-f", f"{first}-{last}"), whole[first * FRAME_BYTES : (last + 1) * FRAME_BYTES])
        self.assertSameBytes(self.frames(), whole)

    def test_on_the_ticks_around_a_checkpoint(self):
        self.warm()
        tick = int(self.saved()[0].stem.split("-")[1])
        half_ticks = ("-r", 120, "-d", 20, "-D", "time_scale=1")
        truth = self.frames(*half_ticks, "-f", f"{2 * tick - 1}-{2 * tick + 6}", "--cache", "none")
        alone = [self.frames(*half_ticks, "-f", 2 * tick + i) for i in range(-1, 7)]
        self.assertSameBytes(b"".join(alone), truth)

    def test_in_shards_that_start_together(self):
        shards = [self.start("render", "scene.yaml", "--shard", f"{i}/3", "-o", "-", env=self.environment()) for i in (1, 2, 3)]
        self.assertSameBytes(b"".join(shard.communicate(timeout=PATIENCE)[0] for shard in shards), self.frames("--cache", "none"))
        self.assertEqual(set(self.cache.iterdir()) - set(self.saved()), {self.cache / "checkpoints.lock"})

    def test_when_resumed(self):
        def render():
            self.sparkreel("render", "scene.yaml", "--resume", "-o", "%02d.png", "-o", "clip.mkv", env=self.environment())

        render()
        for name in ("30.png", "37.png"):
            (self.folder / name).unlink()
        render()
        truth = self.frames("--cache", "none")
        self.assertSameBytes(self.decode("%02d.png"), truth)
        self.assertSameBytes(self.decode("clip.mkv"), truth)

    def test_on_any_threads_and_in_worker_processes(self):
        truth = self.frames("-f", "30-39", "-j", 1, "--cache", "none")
        for threads, cache in (3, "none"), (8, "none"), (8, self.cache), (8, self.cache):
            self.assertSameBytes(self.frames("-f", "30-39", "-j", threads, "--cache", cache), truth)

    def test_at_any_vector_width_and_from_the_checkpoints_of_another(self):
        def dump(isa, *options):
            return self.sparkreel("dump", "scene.yaml", "--at", 3.9, *options, env=self.environment(SPARKREEL_ISA=isa)).stdout

        particles, frame = dump("base"), self.last("--cache", "none", SPARKREEL_ISA="base")
        self.assertTrue(self.saved())
        for isa in ("avx2", "avx512"):
            self.assertSameBytes(dump(isa, "--cache", "none"), particles)
            self.assertSameBytes(dump(isa), particles)
            self.assertSameBytes(self.last("--cache", "none", SPARKREEL_ISA=isa), frame)

    def test_a_later_run_starts_from_the_latest_checkpoint(self):
        self.warm()
        latest = self.saved()[-1:]
        self.assertEqual(self.touched_by(), latest)

    def test_a_damaged_checkpoint_is_replaced(self):
        truth = self.warm()
        earlier, latest = self.saved()[0].read_bytes(), self.saved()[-1]
        good = latest.read_bytes()
        half = len(good) // 2
        for name, content in {"empty": b"", "cut short": good[:half], "too long": good + b"\0",
                              "a flipped bit": good[:half] + bytes([good[half] ^ 1]) + good[half + 1 :],
                              "garbage": random.Random(1).randbytes(len(good)), "of another tick": earlier}.items():
            with self.subTest(name):
                latest.write_bytes(content)
                self.assertSameBytes(self.last(), truth)
                self.assertFalse(latest.exists() and latest.read_bytes() == content)
        for path in self.saved():
            path.write_bytes(path.read_bytes()[:-1])
        self.assertSameBytes(self.last(), truth)


class Fire(SameBytes, Cached):
    SCENE = FIRE


class Crowd(SameBytes, Cached):
    SCENE = CROWD


class Key(Cached):
    SCENE = FIRE

    def keys(self):
        return {path.name.split("-")[0] for path in self.saved()}

    def test_what_only_changes_the_picture_finds_the_same_checkpoints(self):
        self.warm()
        latest = self.saved()[-1:]
        for setting in ("post.exposure=1", "camera.fov=30", "size=32x20", "shine=2", "lights.key.sun=[0, 1, 0]",
                        "gases.air.draw.density=9", "objects.ball.material.color=red", "emitters.plain.rate=20",
                        "emitters.embers.draw.intensity=3", "background=transparent", "duration=9"):
            with self.subTest(setting):
                self.assertEqual(self.touched_by("-D", setting), latest)

    def assertStartsOver(self, *options):
        before = self.keys()
        self.assertSameBytes(self.last(*options), self.last(*options, "--cache", "none"))
        self.assertEqual(len(self.keys() - before), 1)

    def test_what_shapes_the_state_does_not(self):
        self.warm()
        for setting in ("lift=5", "seed=1", "gases.air.cooling=1", "emitters.burner.feed.fuel=0.5", "emitters.ash.life=0.5",
                        "emitters.burner.color=red..lime", "objects.ball.sphere=0.4", "emitters.ash.draw.as.ribbon.length=0.3"):
            with self.subTest(setting):
                self.assertStartsOver("-D", setting)

    def test_nor_does_a_changed_file_of_the_same_length(self):
        self.warm()
        self.write("wedge.obj", WEDGE.replace("0.4", "0.9"))
        self.assertStartsOver()
        self.write("logo.png", png_bytes(QUARTERS * (np.arange(16) < 8)[:, None]))
        self.assertStartsOver()

    def test_cues_that_differ_do_not_share(self):
        self.write("fire.yaml", FIRE)
        for cue in ({}, {"set": {"lift": 3}}, {"rotation": [0, 0, 40]}, {"duration": 3}):
            with self.subTest(cue):
                self.scene({**CLIP, "cues": [{"effect": "fire.yaml", "seed": 1, **cue}]})
                self.assertStartsOver()

    def test_sound_is_the_same_from_a_checkpoint(self):
        event = [{"when": "death", "sound": "crackle", "chance": 0.1}]
        loud = {**edited(FIRE, ("emitters", "embers", "events"), event), "duration": 26, "fps": 1}
        truth = self.sound(loud, "-f", "24-25", "--cache", "none")
        self.assertGreater(np.abs(truth).max(), 0)
        for _ in ("cold", "warm"):
            self.assertNear(self.sound(loud, "-f", "24-25", env=self.environment()), truth, 0)
            self.assertTrue(self.saved())


class Folder(Cached):
    SCENE = FIRE

    def test_its_place(self):
        self.last("--cache", "deep/down")
        self.assertTrue(self.saved(self.folder / "deep/down"))
        self.last(XDG_CACHE_HOME="relative", HOME=str(self.folder / "home"))
        self.assertTrue(self.saved(self.folder / "home/.cache/sparkreel"))
        self.assertFalse(self.cache.exists() or (self.folder / "relative/sparkreel").exists())

    def test_check_and_plain_particles_leave_it_alone(self):
        for options in (["--update"], [], ["--cache", self.cache]):
            self.sparkreel("check", "scene.yaml", *options, env=self.environment())
        self.raw({**CLIP, "emitters": {"a": {"rate": 50000, "life": 2, "size": 0.01}}}, "-f", 39, env=self.environment())
        self.assertFalse(self.cache.exists())

    def test_one_that_cannot_be_made_is_done_without(self):
        self.assertSameBytes(self.last("--cache", "logo.png/cache"), self.last("--cache", "none"))

    def test_a_read_only_one_is_done_without_or_read(self):
        # Root writes anywhere unless it gives up that right.
        under = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        truth = self.warm()
        for path in self.saved()[1:]:
            path.unlink()
        before = self.files()
        for path in (*self.cache.iterdir(), self.cache):
            path.chmod(0o555)
        self.addCleanup(self.cache.chmod, 0o755)
        for options in ([], ["--cache", self.cache / "inner"]):
            done = self.sparkreel("render", "scene.yaml", "-q", "-f", 39, "-o", "-", *options, under=under,
                                  env=self.environment())
            self.assertSameBytes(done.stdout, truth)
            self.assertEqual((done.stderr, self.files()), ("", before))

    def test_a_write_that_fails_leaves_nothing(self):
        under = ["env", "MESA_SHADER_CACHE_DISABLE=true", "prlimit", "--fsize=100000"]
        self.assertSameBytes(self.raw("scene.yaml", "-f", 39, under=under, env=self.environment()), self.last("--cache", "none"))
        self.assertEqual([path.name for path in self.cache.iterdir()], ["checkpoints.lock"])

    def test_the_oldest_make_way_at_its_limit_and_other_files_stay(self):
        truth = self.warm()
        all_of_them = self.saved()
        room = sum(path.stat().st_size + path.stat().st_blksize for path in all_of_them[-2:]) + 1000
        shutil.rmtree(self.cache)
        stale = self.write("cache/sparkreel/0123456789abcdef-32.checkpoint.unfinished-1-2", bytes(50000))
        others = [self.write(f"cache/sparkreel/{name}", bytes(room)) for name in (
            "notes.txt", "model-32.checkpoint", "0123456789abcdef-32.checkpoint.bak", "inner/0123456789abcdef-32.checkpoint")]
        self.assertSameBytes(self.last(SPARKREEL_CACHE_MB=str(room / 1e6)), truth)
        self.assertEqual({name for name in self.files() if name.startswith("cache/sparkreel/")},
                         {*others, "cache/sparkreel/checkpoints.lock",
                          *(f"cache/sparkreel/{path.name}" for path in all_of_them[-2:])})
        self.assertFalse((self.folder / stale).exists())

    def test_one_too_large_for_the_limit_is_not_kept_and_drives_out_no_other(self):
        small = self.folder / self.write("cache/sparkreel/0123456789abcdef-32.checkpoint", b"small")
        truth = self.last("--cache", "none")
        for limit in ("0", "0.1"):
            self.assertSameBytes(self.last(SPARKREEL_CACHE_MB=limit), truth)
            self.assertEqual(self.saved(), [small])
