"""What a baseline records beside particles: each key that shapes the picture, at every frame, and decoded assets."""

import copy
import re
import shutil
import subprocess
import zlib

import numpy as np
from support import PATIENCE, QUARTERS, ROOT, Case, one, png_bytes
from test_check import Checking, edited

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4 3\n"

# The only kept picture is of frame 0. Every emitter but "back" shows in frames 10 to 19 alone.
LATE = {"bursts": [{"at": 0.95, "count": 3}], "life": 1, "size": 0.5}
SCENE = {
    "size": "48x27", "fps": 10, "duration": 3, "camera": {"position": [0, 0, 6], "look_at": [0, 0, 0]},
    "params": {"gain": 2},
    "lights": {"lamp": {"point": [0, 2, 2]}},
    "objects": {"ball": {"sphere": 0.3, "position": [2, 0, 0]}, "stone": {"rock": {"detail": 2}, "position": [90, 0, 0]},
                "ship": {"model": "m.obj", "position": [90, 0, 0]},
                "sign": {"polygon": [[0, 0], [1, 0], [0, 1]], "position": [90, 0, 0]}},
    "emitters": {
        "back": one(),
        "sprite": {**LATE, "draw": {"texture": "t.png"}},
        "puff": {**LATE, "size": [0.5, 0.4], "draw": {"as": "puff", "intensity": "gain"}},
        "solid": {**LATE, "draw": {"as": {"model": {"of": {"box": 1, "material": {"color": "red"}}}}}},
    },
    "cues": [{"effect": "inner.yaml", "at": 1.95, "duration": 0.5}],
}
INNER = {"params": {"power": 1}, "lights": {"flash": {"point": [0, 0, 1], "intensity": "power"}},
         "emitters": {"dot": {"rate": 20, "life": 0.5, "draw": {"intensity": "power"}}}}


def during(first, last):
    return f"(t > {first / 10 - 0.05} and t < {last / 10 + 0.05})"


def signed(text):
    """A baseline's text with its checksum made anew."""
    body = text[: text.rindex("end ")]
    return f"{body}end {zlib.crc32(body.encode()):08x}\n"


class Recorded(Checking):
    def setUp(self):
        super().setUp()
        self.write("t.png", png_bytes(QUARTERS))
        self.write("m.obj", TRIANGLE)
        self.write("inner.yaml", INNER)
        self.baseline = self.record(SCENE, "-f", 0)

    def after(self, *settings, status=1):
        return self.check("s.yaml", *(word for setting in settings for word in ("-D", setting)), status=status)[0]

    def ffmpeg(self, *arguments):
        self.tool("ffmpeg", "-v", "error", "-y", *arguments)


class Keys(Recorded):
    def test_a_single_frame_is_found_in_any_key(self):
        for key, usual, frame in [
            ("camera.roll", 0, 7), ("camera.shutter", 0, 29), ("post.exposure", 0, 1), ("fog.density", 0, 12),
            ("lights.lamp.intensity", 1, 5), ("objects.ball.scale", 1, 21), ("objects.ball.material.metal", 0, 22),
            ("emitters.puff.draw.intensity", 2, 13), ("emitters.back.draw.intensity", 1, 3),
            ("emitters.solid.draw.as.model.tumble", 0, 19), ("emitters.solid.draw.as.model.of.material.specular", 0, 11),
        ]:
            result = self.after(f"{key}={usual} + 0.001 * {during(frame, frame)}")
            self.assertHas(result, verdict="picture", key=key, first_frame=frame)
            self.assertIn(f'"{key}" differs from frame {frame}', result["message"])

    def test_one_particle_is_enough(self):
        self.assertHas(self.after(f"gain=2 + (index == 2) * {during(15, 15)}"), key="emitters.puff.draw.intensity",
                       first_frame=15)

    def test_a_constant_is_blamed_from_the_first_frame_that_has_its_owner(self):
        for setting, key, frame in [
            ("emitters.sprite.draw=none", "emitters.sprite.draw.as", 10),
            ("emitters.sprite.draw.blend=add", None, 10), ("emitters.sprite.draw.premultiply=color", None, 10),
            ("emitters.puff.draw.lit=false", None, 10), ("emitters.puff.draw.soft=0", None, 10),
            ("emitters.puff.size=[0.5, 0.41]", None, 10), ("emitters.puff.light.reach=1", None, 10),
            ("emitters.solid.draw.as.model.of.box=2", "emitters.solid.draw.as.model.of.box.size", 10),
            ("objects.stone.rock.seed=1", None, 0), ("objects.sign.polygon.2.1=2", "objects.sign.polygon.points", 0),
            ("objects.stone.visible=false", "objects.stone", 0), ("lights.lamp.on=false", "lights.lamp", 0),
            ("post.dither=false", None, 0), ("background=[0, 0, 0.004]", None, 0),
            ("cues.0.set.power=2", "inner/emitters.dot.draw.intensity", 20),
        ]:
            self.assertHas(self.after(setting), verdict="picture", key=key or setting.split("=")[0], first_frame=frame)

    def test_the_message_gives_both_values(self):
        self.assertIn("it was 2, and is 2.5", self.after("gain=2.5")["message"])
        self.assertIn("it had its default, and is 41", self.after("camera.fov=41")["message"])

    def test_what_no_one_key_holds(self):
        emitters = SCENE["emitters"]
        swapped = {name: emitters[name] for name in ("back", "puff", "sprite", "solid")}
        self.assertHas(self.verdict({**SCENE, "emitters": swapped}), key="emitters", first_frame=10)
        renamed = {name.replace("stone", "pebble"): each for name, each in SCENE["objects"].items()}
        self.assertHas(self.verdict({**SCENE, "objects": renamed}), key="objects.pebble")
        # A fov makes the camera meet its frame by moving, even if it is the default one.
        self.record(edited(SCENE, ("camera", "frame"), [3, 3]))
        self.assertHas(self.after("camera.fov=40"), key="camera")

    def test_how_a_value_is_written_does_not_count(self):
        self.after("camera.roll=0", "camera.fov=80 / 2", "camera.view=perspective", f"post.exposure=4 * {during(40, 50)}",
                   "emitters.back.draw={as: GLOW, blend: [one, one], soft: 0.5, lit: no, premultiply: both}",
                   "emitters.sprite.draw.as=sprite", f"gain=2 + {during(0, 9)}", "objects.ball.sphere={radius: 0.3}",
                   "objects.sign.polygon.1=[2 / 2, 0]", "background=[0, 0, 0]",
                   "emitters.solid.draw.as.model.of.material.color=[1, 0, 0]", "lights.off={sun: [0, 1, 0], on: no}",
                   "objects.wall={box: 1, visible: no}", "emitters.idle={draw: disc}", status=0)
        scene = copy.deepcopy(SCENE)
        scene["lights"]["key"] = scene["lights"].pop("lamp")
        scene["objects"]["globe"] = scene["objects"].pop("ball")
        self.verdict(scene, status=0)

    def test_a_wide_tolerance_leaves_to_pixels_only_what_every_frame_shows(self):
        self.check("s.yaml", "--tolerance", 5, "-D", "post.exposure=0.01")
        for setting in f"post.exposure=0.01 * {during(0, 5)}", "gain=2.01":
            self.check("s.yaml", "--tolerance", 1000, "-D", setting, status=1)

    def test_the_text_is_the_same_for_any_threads_and_vector_width(self):
        for threads, width in (1, "base"), (3, "avx2"):
            self.check("s.yaml", "--update", "-f", 0, "-j", threads, "--baseline", width,
                       under=("env", f"SPARKREEL_ISA={width}"))
            self.assertSameBytes(self.read(f"{width}/s.yaml/baseline.txt"), self.baseline.read_bytes())


class Assets(Recorded):
    def test_one_texel_is_a_change_and_another_encoding_is_none(self):
        touched = QUARTERS.copy()
        touched[3, 3, 1] += 1
        self.write("t.png", png_bytes(touched))
        self.assertHas(self.after(), key="emitters.sprite.draw.texture", first_frame=10, asset="t.png")
        self.write("source.png", png_bytes(QUARTERS))
        for name, layout in ("t.png", "rgb24"), ("t.tif", "rgba"), ("t.tga", "bgra"):
            self.ffmpeg("-i", "source.png", "-pix_fmt", layout, name)
            self.after(f"emitters.sprite.draw.texture={name}", status=0)

    def test_the_colour_of_a_clear_texel_counts_only_where_it_shows(self):
        clear = QUARTERS * [1, 1, 1, 0]
        for premultiply, status in ("both", 0), ("color", 1):
            self.write("t.png", png_bytes(clear))
            self.record(edited(SCENE, ("emitters", "sprite", "draw", "premultiply"), premultiply), "-f", 0)
            self.write("t.png", png_bytes(clear * 0))
            self.after(status=status)

    def test_a_model_counts_by_its_triangles_and_materials(self):
        self.write("m.obj", "# saved again\nv 1.0 1.0 0\nv 0 1 0\nv 1 0 0\nv 0 0 0\nf 1 2 3\nf 3 2 4\n")
        self.after(status=0)
        self.write("m.obj", TRIANGLE.replace("v 1 1 0", "v 1 1.001 0"))
        self.assertHas(self.after(), key="objects.ship.model.file", asset="m.obj")
        self.write("m.obj", f"mtllib m.mtl\nusemtl a\n{TRIANGLE}")
        self.write("m.mtl", "newmtl a\nKd 1 0 0\n")
        self.record(SCENE, "-f", 0)
        self.write("m.mtl", "newmtl a\nKd 1 0.1 0\n")
        self.assertHas(self.after(), key="objects.ship.model.file", asset="m.mtl")

    def test_footage_counts_frame_by_frame(self):
        def shoot(name, flash):
            self.ffmpeg("-f", "lavfi", "-i", f"color=gray:s=48x28:r=10:d=3,drawbox=c=red:w=2:h=2:enable='eq(n,{flash})'",
                        "-c:v", "ffv1", name)

        shoot("a.mkv", -1)
        self.record({**SCENE, "background": "a.mkv"}, "-f", 0)
        self.ffmpeg("-i", "a.mkv", "-c", "copy", "a.nut")
        self.verdict({**SCENE, "background": "a.nut"}, status=0)
        shoot("a.mkv", 17)
        self.assertHas(self.verdict({**SCENE, "background": "a.mkv"}), key="background", first_frame=17, asset="a.mkv")

    def test_files_with_the_same_bytes_pass_whatever_they_decoded_to(self):
        """As if another FFmpeg had decoded the footage and its sound when the baseline was recorded."""
        self.ffmpeg("-f", "lavfi", "-i", "testsrc=s=48x28:r=10:d=3", "-f", "lavfi", "-i", "sine=d=3", "a.mp4")
        self.record({**SCENE, "background": "a.mp4"}, "-f", 0)
        text = self.baseline.read_text()
        for line in r"sound (\w+)", r"key (\w+) background":
            text = text.replace(re.search(line, text)[1], "0123456789abcdef")
        self.baseline.write_text(signed(text))
        self.assertHas(self.check("s.yaml", "--update")[0], verdict="same", updated=False)
        self.assertHas(self.after("music={file: a.mp4, gain: 0.99}"), verdict="sound")
        self.assertHas(self.after("emitters.puff.events={when: death, sound: boom}"), verdict="sound")


class Versions(Recorded):
    def as_older(self, without):
        """The baseline as a version would have written it that lacked some keys."""
        text = re.sub(r"(?m)^version .*", "version 0.1.5", self.baseline.read_text())
        text, count = re.subn(rf"(?m)^key \w+ {without}\b.*\n( .*\n)*", "", text)
        self.assertGreater(count, 0)
        self.baseline.write_text(signed(text))

    def test_a_later_key_disturbs_nothing_until_the_scene_gives_it(self):
        self.as_older(r"draw\.(soft|as\.puff\.erosion)")
        self.assertHas(self.after(status=0), recorded_by="0.1.5")
        result = self.after("emitters.puff.draw.soft=0.3")
        self.assertHas(result, key="emitters.puff.draw.soft")
        self.assertIn(f"from sparkreel 0.1.5, and this is {self.text('--version').split()[1]}", result["message"])

    def test_a_key_that_goes_back_to_its_default_is_seen_across_versions(self):
        self.record(edited(SCENE, ("emitters", "puff", "draw", "lit"), False), "-f", 0)
        self.as_older(r"draw\.soft")
        self.assertHas(self.verdict(SCENE), key="emitters.puff.draw.lit")


LENIENT = "--tolerance", 2.5


class Samples(Checking):
    """tests/formats keeps what each format version wrote. The samples never change."""

    def copy(self, sample):
        shutil.copytree(ROOT / "tests/formats" / sample, self.folder, dirs_exist_ok=True)

    def test_a_baseline_of_format_1_is_judged_on_all_that_it_holds(self):
        self.copy("baseline-1")
        # Small sprites are filtered better than when it was recorded.
        result = self.check("scene.yaml", status=1)[0]
        self.assertHas(result, verdict="picture", recorded_by="0.1.0")
        self.assertRegex(result["message"], r"the particles are the same, .*\(4\d\.\d dB")
        self.assertHas(self.check("scene.yaml", *LENIENT)[0], verdict="same")
        for setting, verdict, words in [
            ("emitters.early.speed=1.01", "simulation", '"early" differs from frame 0'),
            ("duration=2.9", "simulation", "was 30 frames"), ("size=96x54", "picture", "was 48x27"),
            ("post.exposure=1", "picture", "frame 20 differs"),
            (f"camera.roll=9 * {during(3, 3)}", "picture", "the camera changed"),
            ("emitters.late.events.sound=boom", "sound", "the sound differs"),
        ]:
            result = self.check("scene.yaml", "-D", setting, *LENIENT, status=1)[0]
            self.assertHas(result, verdict=verdict)
            self.assertRegex(result["message"], f"{words}.*from sparkreel 0.1.0")
        self.write("dot.png", png_bytes(np.roll(QUARTERS, 1, 0)))
        self.assertHas(self.check("scene.yaml", *LENIENT, status=1)[0], verdict="picture", asset="dot.png")

    def test_update_makes_it_format_2_and_keeps_its_picture(self):
        self.copy("baseline-1")
        picture = self.read("baselines/scene.yaml/0020.png")
        self.assertHas(self.check("scene.yaml", "--update", *LENIENT)[0], verdict="same", updated=True)
        self.assertTrue(self.read("baselines/scene.yaml/baseline.txt").startswith(b"sparkreel baseline 2\n"))
        self.assertSameBytes(self.read("baselines/scene.yaml/0020.png"), picture)

    def test_a_baseline_of_format_2_passes_with_its_files_decoded_again(self):
        self.copy("baseline-2")
        baseline = self.folder / "baselines/scene.yaml/baseline.txt"
        self.check("scene.yaml")
        baseline.write_text(signed(re.sub(r"(?m)^version .*", "version 0.1.5", baseline.read_text())))
        self.assertHas(self.check("scene.yaml")[0], verdict="same", recorded_by="0.1.5")

    def test_a_scene_of_format_1_has_the_particles_that_it_had(self):
        self.copy("scene-1")
        self.assertEqual(self.text("dump", "scene.yaml", "--at", 1.25), self.read("dump.csv").decode())


class BuiltInEffects(Case):
    def test_a_sample_of_mutations_is_caught_and_harmless_edits_pass(self):
        done = subprocess.run([ROOT / "tools/check-mutations", "--count", "8", "splash", "shockwave"],
                              capture_output=True, text=True, timeout=PATIENCE, check=False)
        self.assertRegex(done.stdout + done.stderr, r"\Acaught 8 of 8 mutations, 4 of them brief; passed (\d\d) of \1 ")
