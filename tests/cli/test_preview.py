"""Contact sheets, --vary, drafts and --watch."""

import os
import queue
import signal
import threading

import numpy as np
from support import BLUE, BUSY_SCENE, GREEN, PATIENCE, QUARTERS, RED, Case, decibels, one, png_bytes

WIDTH, HEIGHT = 160, 90
GAP, LABEL = 8, 28  # as man/batches.md gives them
SIZE = ("-s", f"{WIDTH}x{HEIGHT}")


def square(color="red", **draw):
    return {"size": "32x32", "camera": "pixels", "params": {"color": color, "side": 20},
            "emitters": {"a": one(position=[16, 16, 0], size="side", color="color",
                                  draw={"as": "square", "blend": "alpha", **draw})}}


def flat_png(color):
    return png_bytes(np.full((4, 4, 4), (*color, 255)))


class Sheets(Case):
    def test_options_for_clips_are_refused(self):
        for option in [("--codec", "h265"), ("--crf", 0), ("--preset", "slow"), ("--depth", 16), ("--alpha", "premultiplied")]:
            self.refused("render", self.scene(square()), "--sheet", *option, saying=[option[0], "--sheet"])

    def test_it_records_what_made_it(self):
        self.sheet(square(), "--seed", 41, "--vary", "side=4,8", columns=2, rows=1)
        for tag in [rb"sparkreel_seed\W+41", rb"sparkreel_vary\W+side=4,8"]:
            self.assertRegex(self.read("sheet.png"), tag)

    def sheet(self, scene, *options, columns, rows):
        """The pictures and their labels, row by row."""
        self.sparkreel("render", self.scene(scene), "--sheet", "-o", "sheet.png", *SIZE, *options)
        shape = (GAP + rows * (HEIGHT + LABEL), GAP + columns * (WIDTH + GAP), 4)
        self.assertEqual(self.read("sheet.png")[16:24], shape[1].to_bytes(4, "big") + shape[0].to_bytes(4, "big"))
        pixels = np.frombuffer(self.decode("sheet.png"), np.uint8).reshape(shape)
        corners = [(GAP + row * (HEIGHT + LABEL), GAP + column * (WIDTH + GAP))
                   for row in range(rows) for column in range(columns)]
        return ([pixels[y : y + HEIGHT, x : x + WIDTH] for y, x in corners],
                [pixels[y + HEIGHT : y + HEIGHT + LABEL, x : x + WIDTH] for y, x in corners])

    def test_the_usual_sheet_holds_a_dozen_frames_each_with_its_own_label(self):
        scene = self.write("busy.yaml", BUSY_SCENE)
        pictures, labels = self.sheet(scene, columns=4, rows=3)
        self.assertSameBytes(np.array(pictures).tobytes(), self.raw(scene, "-f", "5-115x10"))
        self.assertEqual(len({label.tobytes() for label in labels}), 12)
        self.assertGreater(min(label[..., 0].max() for label in labels), 180)

    def test_each_seed_has_a_row_of_frames(self):
        scene = self.write("busy.yaml", BUSY_SCENE)
        pictures, _ = self.sheet(scene, "--seed", 9, "--vary", "seed=1-3x2", "-f", "10,20,30", columns=3, rows=2)
        alone = b"".join(self.raw(scene, "--seed", seed, "-f", "10,20,30") for seed in (1, 3))
        self.assertSameBytes(np.array(pictures).tobytes(), alone)

    def test_two_params_make_a_grid(self):
        pictures, _ = self.sheet(square(), "--vary", "side=8,16", "--vary", "color=red, [0, 1, 0],#0000ff",
                                 columns=3, rows=2)
        self.assertNear([picture[45, 80, :3] for picture in pictures], [RED, GREEN, BLUE] * 2, 1)
        areas = [np.sum(picture[..., :3] > 187) for picture in pictures]
        self.assertNear(np.divide(areas[3:], areas[:3]), 4, 0.4)

    def test_nothing_of_one_scene_shows_in_the_next(self):
        for name, pixels in [("a.png", QUARTERS), ("b.png", QUARTERS[::-1]), ("c.png", QUARTERS[:, ::-1])]:
            self.write(name, png_bytes(pixels))
        scene = {"params": {"image": "a.png"}, "camera": {"position": [0, 1, 4], "look_at": [0, 0.5, 0]},
                 "objects": {"lake": {"plane": {"size": [9, 9]}, "material": {"reflect": 0.8}}},
                 "emitters": {"a": one(position=[0, 0.7, 0], size=1, draw={"as": "sprite", "texture": "$image"})}}
        pictures, _ = self.sheet(scene, "--vary", "image=a.png,b.png,c.png", "--at", 1, columns=3, rows=1)
        for picture, name in zip(pictures, ["a.png", "b.png", "c.png"]):
            self.assertSameBytes(picture.tobytes(), self.raw(scene, *SIZE, "--at", 1, "-D", f"image={name}"))

    def test_what_is_transparent_shows_a_chequerboard(self):
        (picture,), _ = self.sheet(square(), "--background", "transparent", "--at", 1, columns=1, rows=1)
        self.assertNear(picture[45, 80, :3], RED, 1)
        self.assertNear(picture[0, 0], picture[8, 8], 0)
        self.assertNotEqual(picture[0, 0, 0], picture[0, 8, 0])

    def test_mistakes_are_refused(self):
        scene = self.scene(square())
        for options, words in [
            (["--vary", "seed"], "KEY=VALUES"), (["--vary", "seed=8-1"], "does not rise"),
            (["--vary", "seed=1,,2"], "empty"), (["--vary", "seed=1-999999999999"], "limit of 400"),
            (["--vary", "seed=1-30", "--vary", "side=1-30"], "limit of 400"),
            (["--vary", "seed=1", "--vary", "seed=2"], "twice"), (["--vary", "colour=red"], "colour"),
            (["--vary", "seed=1-9", "-f", "0-99"], "up to 400"), (["-s", "8000x8000"], "past the limits"),
            (["-o", "a.mp4"], "one PNG"),
        ]:
            with self.subTest(options):
                self.refused("render", scene, "--sheet", *options, saying=words)
        self.refused("render", "-", "--sheet", "--vary", "seed=1,2", saying="standard input")

    def test_an_input_is_not_overwritten(self):
        texture = self.write("a.png", flat_png(RED))
        scene = self.scene(square(**{"as": "sprite", "texture": texture}))
        for options in (["--sheet"], ["--at", 1]):
            self.refused("render", scene, *options, "-o", "./a.png", saying="the scene reads")
        self.assertEqual(self.read(texture), flat_png(RED))


class Drafts(Case):
    def test_a_draft_is_the_same_picture(self):
        scene = self.write("busy.yaml", BUSY_SCENE)
        draft, normal = (self.still(scene, "--quality", level, size=(960, 540)) for level in ("draft", "normal"))
        self.assertGreater(decibels(draft, normal), 28)

    def test_a_large_draft_is_a_small_one_doubled(self):
        options = self.write("busy.yaml", BUSY_SCENE), "--quality", "draft", "--background", "transparent"
        large, small = (self.still(*options, size=size) for size in [(960, 540), (480, 270)])
        self.assertTrue(small.any())
        self.assertNear(large, small.repeat(2, 0).repeat(2, 1), 0)


class Watching(Case):
    def watch(self, scene, *options):
        self.process = self.start("render", scene, "--watch", *options)
        self.lines = queue.Queue()

        def listen():
            for line in self.process.stderr:
                self.lines.put(line.decode())
            self.lines.put(None)

        threading.Thread(target=listen, daemon=True).start()

    def round(self):
        """What it says until it next waits."""
        said = ""
        while "watching" not in said:
            line = self.lines.get(timeout=PATIENCE)
            self.assertIsNotNone(line, said)
            said += line
        return said

    def middle(self):
        self.assertIn("to out.png", self.round())
        return np.frombuffer(self.decode("out.png"), np.uint8).reshape(32, 32, 4)[16, 16, :3]

    def save(self, name, content):
        """As editors do that rename over the file."""
        os.replace(self.folder / self.write("saving", content), self.folder / name)

    def test_it_follows_every_file_and_outlives_errors(self):
        self.write("art/a.png", flat_png(RED))
        self.write("art/base.yaml", square("white", **{"as": "sprite", "texture": "a.png"}))
        self.write("cued.yaml", {"extends": "art/base.yaml"})
        top = {"size": "32x32", "camera": "pixels", "cues": [{"effect": "cued.yaml"}]}
        self.watch(self.scene(top), "--at", 1, "-o", "out.png")
        self.assertNear(self.middle(), RED, 1)
        self.save("art/a.png", flat_png(GREEN))
        self.assertNear(self.middle(), GREEN, 1)

        self.save("art/base.yaml", square("white", **{"as": "sprite", "texture": "later.png"}))
        self.assertIn("later.png", self.round())
        self.save("art/later.png", flat_png(BLUE))
        self.assertNear(self.middle(), BLUE, 1)

        last = self.read("out.png")
        self.save("scene.yaml", "emitters: {a: {lfie: 1}}")
        self.assertIn("scene.yaml:1:", self.round())
        self.assertEqual(self.read("out.png"), last)
        with open(self.folder / "scene.yaml", "r+") as in_place:
            in_place.write("{size: 32x32, background: red}")
        self.assertNear(self.middle(), RED, 0)

        self.process.send_signal(signal.SIGTERM)
        self.assertEqual(self.process.wait(PATIENCE), -signal.SIGTERM)
        self.assertEqual([name for name in self.files() if ".part" in name], [])

    def test_a_new_size_and_a_models_material_are_followed(self):
        self.write("a.obj", "mtllib a.mtl\nusemtl m\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n")
        self.write("a.mtl", "newmtl m\nKd 1 0 0\n")
        scene = {"size": "8x8", "camera": {"position": [0, 0, 4], "look_at": [0, 0, 0]}, "objects": {"a": {"model": "a.obj"}}}
        self.watch(self.scene(scene), "--at", 0, "-o", "out.png")
        self.round()
        self.save("scene.yaml", {**scene, "size": "32x32"})
        self.assertEqual(self.middle().argmax(), 0)
        self.save("a.mtl", "newmtl m\nKd 0 0 1\n")
        self.assertEqual(self.middle().argmax(), 2)
        self.assertSameBytes(self.decode("out.png"), self.raw("scene.yaml", "--at", 0))

    def test_it_needs_a_file(self):
        self.refused("render", "-", "--watch", saying="standard input")
        self.refused("render", "absent.yaml", "--watch", saying="absent.yaml")
