"""Ribbons, against the formulas of the paths that they follow. A unit is a pixel, and y runs down."""

import numpy as np
from support import Case, decibels, one, to_linear

SIZE = (256, 128)
COLUMNS, ROWS = np.arange(SIZE[0]) + 0.5, np.arange(SIZE[1]) + 0.5
THIN, BETWEEN, WIDE = 1.5, 3.4, 12
MEAN = 8 / 15  # of (1 - y^2)^2, the light across a ribbon


def emitter(width=THIN, ribbon=None, **keys):
    settings = {"length": 1, "taper": 0, "fade": 0, **(ribbon or {})}
    return one(size=width, draw={"as": {"ribbon": settings}, "intensity": 0.5}, **keys)


def scene(*arguments, **keys):
    return {"size": "%dx%d" % SIZE, "camera": "pixels", "emitters": {"a": emitter(*arguments, **keys)}}


def heights(light):
    return ROWS[:len(light)] @ light / light.sum(0)


class Ribbon(Case):
    def light(self, scene, at, *options, channel=0):
        return to_linear(self.still(scene, *options, at=at, size=SIZE)[..., channel] / 255) / 0.5

    def test_lies_on_the_parabola(self):
        for width in THIN, WIDE:
            thrown = scene(width, position=[10, 100], velocity=[150, -160], forces=[{"gravity": [0, 200]}])
            light, t = self.light(thrown, 1.41), (COLUMNS[90:205] - 10) / 150
            self.assertNear(heights(light[:, 90:205]), 100 - 160 * t + 100 * t * t, 0.2)

    def test_holds_even_light_across_its_joints(self):
        for width in 0.4, THIN, BETWEEN, WIDE:
            for quality in "normal", "reference":
                with self.subTest(width=width, quality=quality):
                    light = self.light(scene(width, position=[10, 20], velocity=[200, 70]), 1.1, "--quality", quality)
                    self.assertNear(light[:, 45:215].sum(0) / (width * MEAN * np.hypot(1, 0.35)), 1, 0.04)

    def test_starts_at_birth_and_slides_between_ticks(self):
        moving = scene(position=[20, 64], velocity=[120, 0], bursts=[{"at": 0.107, "count": 1}])
        for at in 0.5, 1.3, 1.305, 1.31, 1.32, 1.335, 1.35:
            along, age = self.light(moving, at).sum(0), at - 0.107
            self.assertNear(along @ COLUMNS / along.sum(), 20 + 120 * (age + max(age - 1, 0)) / 2, 0.15)

    def test_tapers_and_fades_by_a_power(self):
        for width in 2, WIDE:
            fading = scene(width, {"taper": 0.5, "fade": 2}, position=[20, 64], velocity=[200, 0])
            behind = (220 - COLUMNS[30:210]) / 200
            self.assertNear(self.light(fading, 1)[:, 30:210].sum(0) / (width * MEAN),
                            (1 - behind / 2) * (1 - behind) ** 2, 0.02)

    def test_ends_in_the_tail_colour(self):
        picture = self.still(scene(WIDE, {"tail": "blue"}, color="red", position=[20, 64], velocity=[200, 0]), at=1,
                             size=SIZE)
        self.assertNear(to_linear(picture[64, [30, 200], :3] / 255), [[0, 0, 0.5], [0.5 * 0.9**3, 0, 0.5 * (1 - 0.9**3)]], 0.02)

    def test_is_evenly_opaque_when_blended_by_alpha(self):
        painted = scene(WIDE, position=[20, 64.5], velocity=[200, 0], alpha=0.8)
        painted["emitters"]["a"]["draw"].update(blend="alpha", intensity=1)
        self.assertNear(self.light(painted, 1)[64, 30:210] * 0.5, 0.8, 0.02)

    def test_follows_a_bounce(self):
        bouncing = scene(position=[10, 20], velocity=[200, 150], collide=[{"with": "floor", "bounce": 1}])
        bouncing["objects"] = {"floor": {"polygon": [[0, 100], [300, 100], [300, 140], [0, 140]]}}
        head = self.dump(bouncing, 1)
        x, light = COLUMNS[15:205], self.light(bouncing, 1)[:99, 15:205]
        path = np.minimum(20 + 0.75 * (x - 10), head.y[0] + 0.75 * (head.x[0] - x))
        self.assertNear(heights(light)[path < 96], path[path < 96], 0.2)

    def test_follows_offsets_and_a_moving_emitter(self):
        waving = scene(space="local", position=["20 + 200 * t", 64], offset=[0, "20 * sin(age * 9)"])
        self.assertNear(heights(self.light(waving, 1.1)[:, 50:230]), 64 + 20 * np.sin((COLUMNS[50:230] - 20) * 0.045),
                        0.3)

    def test_is_placed_by_its_cue_and_crosses_the_seam_of_a_loop(self):
        self.write("dart.yaml", scene(velocity=[50, 10], life=1.8))
        show = {"size": "%dx%d" % SIZE, "camera": "pixels", "duration": 2, "loop": True,
                "cues": [{"at": 1, "effect": "dart.yaml", "position": [30, 20], "scale": 2}]}
        light = self.light(show, 0.5)
        along = light.sum(0)
        self.assertNear(along @ COLUMNS / along.sum(), 30 + 100 * (0.5 + 1.5) / 2, 0.2)
        self.assertNear(heights(light[:, 85:175]), 20 + (COLUMNS[85:175] - 30) / 5, 0.2)

    def test_is_cut_where_it_passes_the_camera(self):
        passing = {"camera": {"position": [0, 0, 0], "look_at": [0, 0, -1], "fov": 90},
                   "emitters": {"a": emitter(0.05, position=[1, 0, 4], velocity=[0, 0, -8])}}
        along = self.light(passing, 1).sum(0)
        # At column x it is 64 / x ahead, so it is 0.05 x wide.
        self.assertNear(along[150:250] / (0.05 * (COLUMNS[150:250] - 128) * MEAN), 1, 0.05)
        self.assertNear(along[:140], 0, 1e-3)

    def crowd(self):
        return scene("0.5..8", {"length": "0.2..1", "taper": 1, "fade": 1}, position=[128, 90], rate=300, life="0.5..1.5",
                     speed="40..160", spread=70, alpha=0.2, forces=[{"gravity": [0, 150]}, {"drag": 1}])

    def test_seeking_equals_playing_on_any_threads(self):
        played = self.raw(self.crowd(), "--fps", 7, "--frames", "0-20", "-j", 1)
        sought = self.raw(self.crowd(), "--fps", 7, "--frames", 20, "-j", 3)
        self.assertTrue(any(sought[::4]))
        self.assertSameBytes(sought, played[-len(sought):])

    def test_is_near_the_reference(self):
        truth = self.still(self.crowd(), "--quality", "reference", "--supersample", 3, at=2, size=SIZE)
        normal, plain = (decibels(self.still(self.crowd(), "--quality", quality, at=2, size=SIZE), truth)
                         for quality in ("normal", "reference"))
        self.assertGreater(normal, min(plain, 45))

    def test_refuses_trails_that_would_not_fit(self):
        self.refused("info", self.scene(scene(THIN, {"length": 60}, bursts=[{"count": 1e7}])), saying="shorten its trails")
