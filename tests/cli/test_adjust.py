"""--place, --scale, --hue, --speed and --start, frames of other shapes, and the help that leads to them."""

import colorsys

import numpy as np
from support import QUARTERS, RATE, Case, decibels, one, png_bytes, to_linear

DOT = one(size=0.3, color="#ff8000", draw={"as": "disc", "blend": "alpha"})
PLAIN = {"duration": 2, "post": {"dither": False}, "camera": {"position": [0, 0, 4]}, "emitters": {"dot": DOT}}
STREAM = {"duration": 2, "camera": {"position": [0, 0, 4]},
          "emitters": {"a": {"rate": 60, "life": 1, "speed": 1, "spread": 180, "size": 0.2,
                             "events": {"when": "birth", "sound": "boom", "chance": 0.1}}}}
# Something of everything that is projected by code of its own.
WORLD = {
    "sky": {"top": "#102040", "horizon": "#806040"}, "post": {"dither": False},
    "lights": {"sun": {"sun": [1, 2, 1], "shadow": True}},
    "objects": {"lake": {"plane": {}, "position": [0, -0.6, 0], "material": {"color": "#203040", "reflect": 0.5}},
                "ball": {"sphere": 0.4, "position": [-0.7, 0, 0], "material": {"color": "red"}}},
    "gases": {"air": {"box": [1, 1.5, 1], "position": [0.7, 0.4, 0], "cells": 16, "detail": 1}},
    "emitters": {"dot": DOT, "burner": {"position": [0.7, -0.2, 0], "shape": {"sphere": 0.15}, "rate": 600, "life": 0.1,
                                        "size": 0.2, "color": "orange",
                                        "feed": {"gas": "air", "smoke": 1, "fuel": 0, "heat": 0}, "draw": "none"}},
}


def middle_of(picture):
    weight = picture[..., 0].astype(float)
    y, x = np.indices(weight.shape) + 0.5
    return np.array([(x * weight).sum(), (y * weight).sum()]) / weight.sum()


def turned(colour, degrees):
    hue, saturation, value = colorsys.rgb_to_hsv(*colour)
    return colorsys.hsv_to_rgb((hue + degrees / 360) % 1, saturation, value)


class Placing(Case):
    def test_the_middle_goes_to_its_place_under_every_camera(self):
        pixels = {"camera": "pixels", "size": "128x64", "emitters": {"dot": {**DOT, "position": [64, 32], "size": 8}}}
        for more in ({}, {"camera": "fit"}, {"camera": {"view": "orthographic", "position": [0, 0, 4]}}, pixels):
            picture = self.still({**PLAIN, **more}, "--place", "0.25,0.625", "--scale", 0.5, size=(128, 64))
            self.assertNear(middle_of(picture), [32, 40], 0.1)

    def test_it_is_a_part_of_a_larger_render_and_not_resampled(self):
        for view in ("perspective", "orthographic"):
            scene = {**WORLD, "camera": {"view": view, "position": [0, 1, 4]}}
            large = self.still(scene, "--quality", "reference", size=(256, 128))
            part = self.still(scene, "--quality", "reference", "--scale", 2, "--place", "0.75,0.25", size=(128, 64))
            self.assertGreater(decibels(part, large[48:112, 32:160]), 38, view)

    def test_an_object_outside_the_old_frame_comes_into_view(self):
        scene = {**PLAIN, "emitters": {}, "objects": {"ball": {"sphere": 0.2, "position": [4, 0, 0]}}}
        focal = 32 / np.tan(np.radians(20))
        self.assertNear(middle_of(self.still(scene, "--place", "-1,0.5"))[0], -64 + focal, 1.5)

    def test_the_defaults_change_nothing(self):
        same = ("--place", "0.5,0.5", "--scale", 1, "--hue", 360, "--speed", 1, "--start", 0)
        self.assertNear(self.still(STREAM, *same), self.still(STREAM), 0)

    def test_the_anchor_holds_still(self):
        picture = self.still({**PLAIN, "adjust": {"anchor": [0.25, 1], "scale": 0.5}})
        self.assertNear(middle_of(picture), [24, 48], 0.1)

    def test_keyframes_run_on_the_clips_clock(self):
        scene = {**PLAIN, "prewarm": 5, "adjust": {"place": {"over_time": {0: [0, 0.5], 2: [1, 0.5]}}, "speed": 3}}
        self.assertNear(middle_of(self.still(scene, at=0.5)), [16, 32], 0.1)

    def test_a_track_is_in_the_footages_pixels(self):
        self.write("shot.png", png_bytes(np.full((100, 400, 4), (0, 0, 0, 255))))
        self.write("track.csv", "time,x,y\n0,180,20\n1,240,40\n")
        options = ("--background", "shot.png", "--place", "track.csv")
        self.assertNear(middle_of(self.still(PLAIN, *options)), [210 * 0.16, 24 + 30 * 0.16], 0.1)
        self.assertNear(middle_of(self.still(PLAIN, *options, "--fill")), [32 + 10 * 0.64, 30 * 0.64], 0.1)

    def test_after_effects_keyframes_are_a_track_too(self):
        self.write("point.txt", "Adobe After Effects 8.0 Keyframe Data\n\n\tUnits Per Second\t10\n\tSource Width\t64\n"
                   "\tSource Height\t64\n\nTransform\tPosition\n\tFrame\tX pixels\tY pixels\tZ pixels\n"
                   "\t0\t10\t20\t0\n\t10\t30\t60\t0\n\nEnd of Keyframe Data\n")
        scene = {**PLAIN, "size": "64x64", "prewarm": 3}
        self.assertNear(middle_of(self.still(scene, "--place", "point.txt", "--speed", 2)), [20, 40], 0.1)
        scene["adjust"] = {"place": {"csv": "point.txt", "clock": "clip"}, "units": "pixels", "start": 0.25}
        self.assertNear(middle_of(self.still(scene)), [20, 40], 0.1)

    def test_a_moving_place_is_blurred(self):
        scene = {**PLAIN, "camera": {"position": [0, 0, 4], "shutter": 360}, "adjust": {"place": ["0.5 + 9 * (t - 1)", 0.5]}}
        lit = self.still(scene, at=1)[..., 0] > 20
        self.assertGreater(lit.any(0).sum(), lit.any(1).sum() + 0.6 * 64 * 9 / 30)

    def test_resuming_keeps_no_frame_that_they_would_change(self):
        self.write("shot.png", png_bytes(np.random.default_rng(1).integers(0, 256, (16, 32, 4)) | (0, 0, 0, 255)))
        render = ("render", self.scene(PLAIN), "--background", "shot.png", "-f", 0, "-o", "f/%d.png", "--resume")
        frames = set()
        for options in (("-s", "16x16"), ("-s", "1:1"), ("-s", "1:1", "--hue", 90)):
            self.sparkreel(*render, *options)
            frames.add(self.decode("f/0.png"))
        self.assertEqual(len(frames), 3)

    def test_sound_follows(self):
        left, right = np.abs(self.sound(STREAM, "--place", "0,0.5", "--scale", 0.1)).sum(0)
        self.assertGreater(left, 2 * right)

    def test_mistakes(self):
        self.refused("render", "fire", "--place", "left", saying=["--place", "X,Y"])
        self.refused("render", "fire", "--scale", "-1", saying="--scale")
        self.refused("render", "fire", "--speed", "fast", saying="--speed")
        self.assertIn("adjust.units=pixels", self.sparkreel("info", self.scene(PLAIN), "--place", "960,540").stderr)


class Hue(Case):
    def test_colours_go_round_the_wheel(self):
        ball = {"emitters": {}, "objects": {"ball": {"sphere": 1, "material": {"color": "black", "emissive": "#ff8000", "specular": 0}}}}
        for more in ({}, ball, {"color_space": "display"}, {"background": "transparent"}):
            for degrees in (75, -160):
                self.assertNear(self.still({**PLAIN, **more}, "--hue", degrees)[32, 32],
                                [*turned((255, 128, 0), degrees), 255], 4)

    def test_a_third_of_a_turn_swaps_the_channels_of_everything(self):
        self.write("quarters.png", png_bytes(QUARTERS))
        emitters = {**WORLD["emitters"], "card": one(size=0.5, position=[0, 0.8, 0], draw={"texture": "quarters.png"})}
        scene = {**WORLD, "sky": {"top": "#303030"}, "emitters": emitters, "post": {"dither": False, "bloom": 0.5},
                 "camera": {"position": [0, 1, 4]}}
        self.assertNear(self.still(scene, "--hue", 120), self.still(scene)[..., [2, 0, 1, 3]], 2)

    def test_a_flame_turned_blue_keeps_a_bright_core(self):
        burner = {**WORLD["emitters"]["burner"], "feed": "air"}
        scene = {**PLAIN, "gases": WORLD["gases"], "emitters": {"burner": burner}}
        fire, blue = (self.still(scene, "--hue", degrees)[..., :3] for degrees in (0, 180))
        self.assertGreater(blue[..., 2].sum(), 1.2 * blue[..., 0].sum())
        brightness = [to_linear(picture / 255) @ (0.2126, 0.7152, 0.0722) for picture in (fire, blue)]
        self.assertGreater(brightness[1].flat[brightness[0].argmax()], 0.7 * brightness[0].max())

    def test_the_background_keeps_its_colours(self):
        self.write("shot.png", png_bytes(np.full((64, 64, 4), (200, 120, 30, 255))))
        for blend in ("alpha", "multiply"):
            veil = {**PLAIN, "emitters": {"a": one(size=1, color="gray", alpha=0.5, draw={"as": "disc", "blend": blend})}}
            for more in ({"background": "shot.png"}, {"background": "#c8781e"}, {"sky": {"top": "#c8781e"}}):
                self.assertNear(self.still({**veil, **more}, "--hue", 100), self.still({**veil, **more}), 0)


class Timing(Case):
    def test_the_same_frames_come_at_other_times(self):
        for more in ({}, {"prewarm": 1}, {"loop": True}, {"camera": "fit"}, {"time_scale": "1 + t"}):
            scene = {**STREAM, **more}
            self.assertNear(self.still(scene, "--speed", 2, "--start", 1, at=1.25), self.still(scene, at=0.5), 0)
            self.assertNear(self.still(scene, "--start", 1, at=0.96)[..., :3], 0, 0)
            self.assertNear(self.still(scene, "--start", -0.5, at=0.25), self.still(scene, at=0.75), 0)

    def test_a_ramp_is_integrated(self):
        scene = {**PLAIN, "emitters": {"a": one()}, "adjust": {"speed": "2 * t", "start": 1}}
        self.assertNear(self.dump(scene, 2).age, 2**2 - 1**2, 1e-4)
        self.assertNear(self.info(scene)["duration"], np.sqrt(3), 1 / 60)

    def test_the_length_follows_unless_it_is_fixed(self):
        finite = {"duration": "auto", "emitters": {"a": one(life=1)}}
        for scene, options, frames in ((STREAM, ("--speed", 0.5), 120), (STREAM, ("--speed", 2, "--start", 1), 60),
                                       (STREAM, ("--speed", 2, "-d", 3), 90), (STREAM, ("--speed", 0), 60),
                                       ({**STREAM, "duration": "auto"}, ("--speed", 2), 75),
                                       ({**STREAM, "loop": True}, ("--start", -0.5), 60),
                                       (finite, ("--speed", 0.5, "--start", 1), 91)):
            self.assertEqual(self.info(scene, *options)["frames"], frames, options)

    def test_sound_waits_for_the_start(self):
        late = self.sound(STREAM, "--start", 0.5)
        self.assertNear(late[: RATE // 2], 0, 0)
        self.assertNear(late[RATE // 2 :], self.sound(STREAM), 1e-3)
        looped = self.sound({**STREAM, "loop": True}, "--start", 0.5)
        self.assertNear(looped[: RATE // 2], 0, 0)
        self.assertGreater(np.abs(looped).max(), 0.05)


class Shapes(Case):
    def test_a_shape_keeps_the_shorter_side(self):
        for size, expected in (("9:16", (1080, 1920)), ("1:1", (1080, 1080)), ("2.39:1", (2582, 1080))):
            for info in (self.info(PLAIN, "-s", size), self.info({**PLAIN, "size": size})):
                self.assertEqual((info["width"], info["height"]), expected)
        for size in ("0:1", "9:", "1:9999"):
            self.refused("info", "fire", "-s", size, saying="size")

    def test_footage_is_cropped_about_its_middle(self):
        shot = np.random.default_rng(1).integers(0, 256, (32, 64, 4)) | (0, 0, 0, 255)
        scene = {"background": self.write("shot.png", png_bytes(shot)), "emitters": {"a": {"draw": "none"}}}
        self.assertSameBytes(self.raw(scene, "--at", 0, "-s", "1:1"), shot[:, 16:48].astype(np.uint8).tobytes())
        self.assertNear(self.still(scene, "--fill", size=(32, 32)), shot[:, 16:48], 0)
        self.assertNear(self.still(scene, size=(32, 32))[:8, :, :3], 0, 0)

    def test_a_matte_is_cropped_alike_and_stays_put(self):
        roto = np.full((32, 64, 4), (0, 0, 0, 255))
        roto[:, 24:32] = 255
        scene = {**PLAIN, "mattes": {"post": {"file": self.write("roto.png", png_bytes(roto)), "distance": 1}},
                 "emitters": {"dot": {**DOT, "size": 9}}}
        row = self.still(scene, "--fill", "--place", "0.6,0.5", "--hue", 180, size=(32, 32))[16, :, 2]
        self.assertNear(row, [255] * 8 + [0] * 8 + [255] * 16, 0)

    def test_a_sliver_cannot_fill_a_frame(self):
        self.write("sliver.png", png_bytes(np.zeros((1, 4000, 4))))
        self.refused("render", "fire", "--at", 0, "-o", "a.png", "--background", "sliver.png", "-s", "1080x1080", "--fill", saying="crop it first")


class FirstGuesses(Case):
    def test_an_unknown_name_leads_to_the_option_and_the_params(self):
        scene = self.scene({**PLAIN, "params": {"amount": 1, "glow": 2}})
        for name, option in (("speed", "--speed"), ("color", "--hue"), ("position", "--place"), ("delay", "--start")):
            said = self.sparkreel("info", scene, "-D", f"{name}=2", status=2).stderr
            self.assertIn(option, said)
            self.assertIn("amount, glow", said)
            self.assertNotIn("seed", said)
        self.refused("info", scene, "-D", "sped=2", saying="--speed")
        self.refused("info", scene, "-D", "size=2", saying="--scale")

    def test_help_searches(self):
        for word, found in (("matte", "--matte"), ("track", "adjust.place"), ("motion blur", "camera.shutter"),
                            ("emitter", "emitters: ")):
            self.assertIn(found, self.text("help", word))
        self.refused("help", "xylophone", saying="xylophone")

    def test_a_quoted_colour_in_a_function(self):
        scene = {"emitters": {"a": one(color="mix(\"#ff0000\", '#00f', 0.25)", size='rand("#abc") + 1')}}
        particles = self.dump(scene, 0)
        self.assertNear([particles.r, particles.g, particles.b], [[0.75], [0], [0.25]], 1e-5)
