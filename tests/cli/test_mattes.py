"""Mattes and depth maps. What they hide is compared with a mix of two renders that have none."""

import numpy as np
from support import Case, one, png_bytes, to_linear, to_srgb

WIDTH, HEIGHT = 320, 96
SIZE = (WIDTH, HEIGHT)
CAMERA = {"position": [0, 0, 10], "look_at": [0, 0, 0], "fov": 20}
# Clear on the left, solid on the right, and soft between.
RAMP = np.broadcast_to(np.clip((np.arange(WIDTH) - 130) * 4, 0, 255), (HEIGHT, WIDTH))


def grey(values):
    return png_bytes(np.dstack([values, values, values, np.full_like(values, 255)]))


def row(z, y, size, draw, color="orange", count=9):
    return one(bursts=[{"at": 0, "count": count}], position=[f"(index - {count // 2}) * 1.1", y, z], size=size,
               color=color, alpha=0.8, draw=draw)


def scene(emitters, **keys):
    return {"camera": CAMERA, "post": {"dither": False}, "emitters": {"idle": {"rate": 0}, **emitters}, **keys}


class Mattes(Case):
    def setUp(self):
        super().setUp()
        self.write("ramp.png", grey(RAMP))
        plate = np.random.default_rng(1).integers(0, 160, (HEIGHT, WIDTH, 4))
        plate[..., 3] = 255
        self.write("plate.png", png_bytes(plate))
        self.plate = plate

    def over(self, scene, *options, at=0.5):
        return self.still(scene, "--background", "plate.png", *options, size=SIZE, at=at)

    def assertMix(self, picture, whole, front, matte=RAMP, within=1.5):
        share = matte[..., None] / 255
        self.assertGreater(np.abs(whole - front)[matte == 255].max(), 30)
        light = to_linear(whole[..., :3] / 255) * (1 - share) + to_linear(front[..., :3] / 255) * share
        self.assertNear(picture[..., :3], to_srgb(light) * 255, within)

    def test_it_hides_what_is_farther_however_that_is_drawn(self):
        near = {"near": row(3, 0.2, 0.3, "disc", "skyblue")}
        for size, draw, options in [(0.05, "point", ()), (0.5, "disc", ()), (1.6, "square", ()),
                                    (3, {"as": "glow", "intensity": 0.2}, ()),
                                    (0.8, "disc", ("--quality", "reference")), (0.5, "disc", ("--supersample", 2))]:
            with self.subTest(draw=draw, options=options):
                both = {"far": row(-2, 0, size, draw), **near}
                matted = self.over(scene(both, mattes={"m": {"file": "ramp.png", "distance": 9}}), *options)
                self.assertMix(matted, self.over(scene(both), *options), self.over(scene(near), *options))

    def test_it_hides_objects_and_cuts_one_that_reaches_through(self):
        def wall(z):
            return {"box": [20, 1, 0.1], "position": [0, 0.4 * z, z], "material": {"color": "tomato"}}

        both, matte = {"far": wall(-1), "near": wall(2)}, {"m": {"file": "ramp.png", "distance": 9}}
        self.assertMix(self.over(scene({}, objects=both, mattes=matte)), self.over(scene({}, objects=both)),
                       self.over(scene({}, objects={"near": both["near"]})), within=2)
        # A floor 1 m below the eye is 9 m away at 1 / 9 of the focal length below the middle.
        floor = scene({}, objects={"floor": {"box": [40, 0.002, 18], "position": [0, -1, 0]}}, mattes=matte)
        covered = self.still(floor, "--background", "transparent", size=SIZE)[:, -1, 3] > 127
        self.assertNear(np.argmax(covered), HEIGHT / 2 * (1 + 1 / 9 / np.tan(np.radians(10))), 1)

    def test_a_transparent_render_loses_that_share_of_its_alpha(self):
        sheet = {"sheet": one(size=30, color="#4080c0", alpha=0.8, draw="square")}
        picture = self.still(scene(sheet), "--background", "transparent", "--behind", "ramp.png", size=SIZE)
        self.assertNear(picture[..., 3], 0.8 * (255 - RAMP), 1)
        self.assertNear(picture[RAMP < 200][:, :3], [64, 128, 192], 1)

    def test_gas_is_cut_at_its_distance(self):
        def alpha(*options):
            smoke = {"box": [3, 3, 3], "cells": 24, "detail": 1, "buoyancy": 0, "draw": {"density": 0.3}}
            feed = {"shape": {"sphere": 1}, "rate": 20000, "life": 0.1, "size": 0.3, "speed": 0, "draw": "none",
                    "feed": {"gas": "air", "fuel": 0, "heat": 0, "smoke": 1}}
            given = scene({"feed": feed}, gases={"air": smoke})
            return self.still(given, "--background", "transparent", *options, size=SIZE, at=0.3)[..., 3] / 255

        self.write("white.png", grey(np.full((HEIGHT, WIDTH), 255)))
        whole, middle = alpha(), np.s_[42:54, 154:166]
        self.assertGreater(whole[middle].mean(), 0.2)
        self.assertNear(alpha("--behind", "ramp.png", "-D", "mattes.behind.distance=5"), whole * (1 - RAMP / 255), 0.01)
        half = alpha("--behind", "white.png", "-D", "mattes.behind.distance=10")
        self.assertNear(np.log(1 - half[middle]).mean() / np.log(1 - whole[middle]).mean(), 0.5, 0.06)

    def test_mattes_at_two_distances_each_hide_their_own(self):
        self.write("down.png", grey(np.broadcast_to(np.linspace(0, 255, HEIGHT).round()[:, None], RAMP.shape)))
        mattes = {"near": {"file": "ramp.png", "distance": 4}, "far": {"file": "down.png", "distance": 8}}
        across, down = 1 - RAMP / 255, 1 - np.linspace(0, 1, HEIGHT)[:, None]
        for z, shown in [(8, 1), (4, across), (0, across * down)]:
            sheet = {"sheet": one(position=[0, 0, z], size=[0.5, 30], color="white", draw="square")}
            whole = self.still(scene(sheet), "--background", "transparent", size=SIZE)[..., 3]
            self.assertEqual(whole[:, WIDTH // 2].min(), 255)
            matted = self.still(scene(sheet, mattes=mattes), "--background", "transparent", size=SIZE)[..., 3]
            self.assertNear(matted, whole * shown, 2)

    def shown(self, matte, *options, size=SIZE, at=0.5, **keys):
        given = scene({"sheet": one(size=60, color="white", draw="square")}, mattes={"m": matte}, **keys)
        return self.still(given, "--background", "transparent", *options, size=size, at=at)[..., 3]

    def test_luma_alpha_invert_and_feather(self):
        self.write("cutout.png", png_bytes(np.dstack([np.full(RAMP.shape + (3,), 51), RAMP])))
        self.assertNear(self.shown("cutout.png"), 255 - RAMP, 1)
        self.assertNear(self.shown({"file": "cutout.png", "by": "luma"}), 255 - RAMP / 5, 1)
        self.assertNear(self.shown({"file": "ramp.png", "invert": True}), RAMP, 1)
        step = np.where(RAMP > 127, 255, 0)
        self.write("step.png", grey(step))
        box = np.ones(11) / 11
        soft = np.convolve(np.convolve(np.pad(step[0], 10, "edge"), box, "valid"), box, "valid")
        self.assertNear(self.shown({"file": "step.png", "feather": 20}), 255 - soft, 1)

    def test_it_lies_over_the_frame_as_footage_does(self):
        for size in [(160, 48), (160, 100)]:
            plate = self.still(scene({}), "--background", "ramp.png", size=size)[..., 0]
            self.assertNear(self.shown("ramp.png", size=size), 255 - plate, 1)

    def test_a_movie_runs_on_the_clips_clock_and_holds_its_last_frame(self):
        for frame in range(4):
            self.write(f"m{frame}.png", grey(np.full_like(RAMP, 60 * frame)))
        self.tool("ffmpeg", "-v", "error", "-r", "4", "-i", "m%d.png", "-c:v", "ffv1", "-pix_fmt", "gray", "roto.mkv")
        for at, frame in [(0, 0), (0.5, 2), (3, 3)]:
            self.assertNear(self.shown("roto.mkv", at=at, prewarm=2, time_scale=0.1), 255 - 60 * frame, 1)
        snow = scene({"snow": {"shape": {"box": [9, 3, 6]}, "rate": 900, "size": 0.2}}, size="320x96", fps=4, duration=1,
                     mattes={"m": {"file": "roto.mkv", "distance": 10}})
        whole = self.raw(snow, "-j", 1)
        self.assertSameBytes(self.raw(snow, "-j", 8), whole)
        self.assertSameBytes(self.raw(snow, "-f", 3), whole[-WIDTH * HEIGHT * 4:])

    def test_a_sequence_of_exrs_holds_shares_as_they_are(self):
        fading = scene({"sheet": one(size=60, color="white", alpha="0.2 + 0.4 * t", draw="square")}, duration=1, fps=2)
        self.sparkreel("render", self.scene(fading), "-s", "320x96", "-o", "m.%04d.exr")
        for at, share in [(0, 0.2), (0.5, 0.4)]:
            self.assertNear(self.shown("m.####.exr", at=at, fps=2), 255 * (1 - share), 1)

    def test_passes_are_hidden_too(self):
        given = scene({"far": one(size=60, color="white", draw="square"),
                       "near": one(position=[0, 1, 5], size=[30, 2], color="white", draw="square")},
                      mattes={"m": {"file": "ramp.png", "distance": 8}})
        self.sparkreel("render", self.scene(given), "-s", "320x96", "--at", 0.5, "-o", "a.png", "--pass", "normal=n.png")
        alpha = np.frombuffer(self.decode("n.png"), np.uint8).reshape(HEIGHT, WIDTH, 4)[..., 3]
        self.assertNear(alpha[10], 255, 1)
        self.assertNear(alpha[-10], 255 - RAMP[0], 1)

    def test_a_depth_map_hides_by_each_pixels_distance(self):
        share = RAMP[0] / 255
        sheets = [{"emitters": {"sheet": one(size=60, color="white", draw="square")}},
                  {"emitters": {"dots": one(bursts=[{"at": 0, "count": 81}], position=["(index - 40) * 0.15", 0, 0],
                                            size=0.4, color="white", draw="square")}},
                  {"objects": {"wall": {"box": [40, 40, 0.01]}}}]
        for keys, distance in [({}, 20 - 16 * share), ({"disparity": True}, 1 / (1 / 20 + share * (1 / 4 - 1 / 20)))]:
            for sheet in sheets:
                given = {**scene({}), **sheet, "mattes": {"m": {"file": "ramp.png", "depth": [4, 20], **keys}}}
                alpha = self.still(given, "--background", "transparent", size=SIZE)[HEIGHT // 2, :, 3]
                self.assertNear(alpha.sum() / 255, (distance > 10).sum(), 1.5)

    def test_it_takes_a_caught_shadow_off_what_stands_before_the_ground(self):
        objects = {"wall": {"box": [40, 40, 0.1], "catch_shadow": True},
                   "roof": {"box": [40, 0.1, 8], "position": [0, 3, 4]}}
        given = scene({}, objects=objects, lights={"sun": {"sun": [0, 1, 0.5], "shadow": True}})
        matted = {**given, "mattes": {"m": {"file": "ramp.png", "distance": 5}}}
        self.assertMix(self.over(matted), self.over(given), self.plate)
        alpha = self.still(matted, "--background", "transparent", size=SIZE)[..., 3]
        self.assertGreater(alpha[RAMP == 0].min(), 100)
        self.assertEqual(alpha[RAMP == 255].max(), 0)

    def test_bad_mattes_are_refused(self):
        self.write("cut.png", self.read("ramp.png")[:60])
        self.write("text.mov", "not a movie")
        self.write("wide.png", grey(np.zeros((1, 16385))))
        self.tool("ffmpeg", "-v", "error", "-i", "ramp.png", "-pix_fmt", "gray", "grey.png")
        for matte, saying in [("absent.mov", ["absent.mov"]), ("cut.png", ["cut.png"]), ("text.mov", ["damaged"]),
                              ("wide.png", ["wide.png", "16384"]), ({"distance": 3}, ["file"]),
                              ({"file": "grey.png", "by": "alpha"}, ["has no alpha"]),
                              ({"file": "ramp.png", "depth": 3}, ["white and of black"]),
                              ({"file": "ramp.png", "depth": [1, 2], "distance": 3}, ["not both"]),
                              ({"file": "ramp.png", "depth": [0, 2], "disparity": True}, ["above 0"])]:
            with self.subTest(matte=matte):
                self.refused("render", self.scene(scene({}, mattes={"m": matte})), "-o", "a.png", "--at", 0,
                             saying=["scene.yaml:1:", *saying])
        nine = scene({}, mattes={f"m{i}": "ramp.png" for i in range(9)})
        self.refused("info", self.scene(nine), saying=["limit of 8 mattes"])
        self.refused("render", "sparks", "--behind", "ramp.png", "--at", 0, "-o", "ramp.png", saying=["ramp.png"])

    def test_a_matte_of_another_shape_gets_a_warning(self):
        self.write("square.png", grey(np.zeros((8, 8))))
        done = self.sparkreel("info", self.scene(scene({})), "--background", "plate.png", "--behind", "square.png")
        self.assertIn("does not line up", done.stderr)
