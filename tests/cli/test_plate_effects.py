"""What an effect does to footage: its light spills on it, and its heat bends it."""

import numpy as np
from support import Case, one, png_bytes, to_linear, to_srgb

WIDTH, HEIGHT = 320, 288
SIZE = (WIDTH, HEIGHT)
Y, X = np.mgrid[:HEIGHT, :WIDTH] + 0.5


def opaque(rgb):
    return png_bytes(np.dstack([np.broadcast_to(rgb, (HEIGHT, WIDTH, 3)), np.full((HEIGHT, WIDTH), 255)]))


def scene(emitter, **post):
    return {"camera": "pixels", "size": "%dx%d" % SIZE, "post": {"dither": False, **post}, "emitters": {"a": emitter}}


class Spill(Case):
    def over(self, scene, *options):
        return self.still(scene, "--background", "wall.png", *options, size=SIZE)[..., :3]

    def setUp(self):
        super().setUp()
        self.write("wall.png", opaque(80))
        self.lamp = one(position=[100, 90], size=20, color="red", draw={"as": "square", "blend": "add", "intensity": 40})

    def test_a_bright_thing_lights_footage_as_a_lamp_lights_a_wall(self):
        wall, away = to_linear(80 / 255), 0.3 * HEIGHT
        falling = 0.5 * 40 * 20**2 * away / (2 * np.pi) / ((X - 100) ** 2 + (Y - 90) ** 2 + away**2) ** 1.5
        beside = np.maximum(abs(X - 100), abs(Y - 90)) > 20
        for options in [(), ("--supersample", 2)]:
            picture = self.over(scene(self.lamp, spill=0.5, spill_reach=0.3), *options)
            self.assertNear(picture[..., 0][beside], to_srgb(wall + falling)[beside] * 255, 2)
            self.assertNear(picture[..., 1:][beside], 80, 0)

    def test_what_a_matte_hides_still_shines_and_dull_matter_never_does(self):
        self.write("white.png", opaque(255))
        self.assertGreater(self.over(scene(self.lamp, spill=1), "--behind", "white.png")[90, 100, 0], 120)
        smoke = one(position=[100, 90], size=60, color="gray", draw="square")
        self.assertNear(self.over(scene(smoke, spill=5))[150:], 80, 0)

    def test_it_changes_nothing_without_footage(self):
        self.assertSameBytes(self.raw(scene(self.lamp, spill=1), "--at", 0), self.raw(scene(self.lamp), "--at", 0))


class Haze(Case):
    def setUp(self):
        super().setUp()
        self.write("ramps.png", opaque(np.dstack([np.clip(2 * (X - 96.5), 0, 255), np.clip(2 * (Y - 80.5), 0, 255), 0 * X])))

    def shifts(self, scene, *options):
        """Where each pixel's colour came from, in the middle of the frame, to half a pixel."""
        picture = self.still(scene, "--background", "ramps.png", *options, size=SIZE)
        return np.dstack([picture[..., 0] / 2 + 96.5 - X, picture[..., 1] / 2 + 80.5 - Y])[90:200, 106:216]

    def test_a_particle_is_a_lens(self):
        lens = one(position=[160, 144], size=90, alpha=0.5, draw={"as": "none", "haze": 0.3})
        place = np.dstack([X - 160, Y - 144])[90:200, 106:216] / 45
        bump = place * np.maximum(1 - (place**2).sum(2, keepdims=True), 0) ** 2
        self.assertNear(self.shifts(scene(lens)), 0.3 * 0.5 * 45 * bump / np.abs(bump).max(), 0.5)

    def test_what_stands_before_the_haze_is_not_bent(self):
        lens = one(position=[160, 144], size=90, draw={"as": "none", "haze": 0.15})
        self.write("left.png", opaque(np.where(X < 160, 255, 0)[..., None]))
        shifts = self.shifts(scene(lens), "--behind", "left.png")
        self.assertNear(shifts[:, :50], 0, 0)
        self.assertGreater(shifts[:, 58:].max(), 5)

    def test_a_ball_of_hot_gas_shifts_footage_outward_in_step_with_its_haze(self):
        def ball(haze, heat=1):
            feed = {"shape": {"sphere": 0.3}, "rate": 20000, "life": 0.1, "size": 0.3, "speed": 0, "draw": "none",
                    "feed": {"gas": "air", "fuel": 0, "heat": heat, "smoke": 0}}
            air = {"box": [3, 3, 3], "position": [0, 0, 0], "cells": 32, "detail": 1, "buoyancy": 0, "draw": {"haze": haze}}
            return {"camera": {"position": [0, 0, 10], "look_at": [0, 0, 0], "fov": 20}, "post": {"dither": False},
                    "emitters": {"feed": feed}, "gases": {"air": air}}

        outward = np.dstack([X - 160, Y - 144])[90:200, 106:216]
        once, twice = (np.sum(self.shifts(ball(haze)) * outward) for haze in (0.5, 1))
        self.assertGreater(once, 20000)
        self.assertNear(twice / once, 2, 0.15)
        self.assertNear(self.shifts(ball(1, heat=0)), 0, 0)
        self.assertSameBytes(self.raw(ball(1), "--at", 0.1, "-s", "64x64"), self.raw(ball(0), "--at", 0.1, "-s", "64x64"))

    def test_a_frame_is_the_same_alone_and_in_a_range(self):
        plume = {"position": [160, 250], "velocity": [0, -300], "spread": 20, "rate": 300, "life": 0.3, "size": 40,
                 "draw": {"haze": 0.1}}
        given = (scene(plume, spill=1), "--background", "ramps.png", "-d", 1, "-r", 6)
        self.assertSameBytes(self.raw(*given, "-f", 5, "-j", 1), self.raw(*given)[-WIDTH * HEIGHT * 4:])
