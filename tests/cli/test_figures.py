"""Rings, stars, cards, laid figures, flipbooks and atlases, against geometry."""

import numpy as np
from support import BLUE, GREEN, QUARTERS, RED, WHITE, Case, one, png_bytes, to_linear

DOWN, RIGHT = np.mgrid[0:64, 0:64] - 31.5
FROM_MIDDLE = np.hypot(DOWN, RIGHT)
COLOURS = [RED, GREEN, BLUE, WHITE]
# Ten pixels a unit at the origin, and nearly the same everywhere.
DISTANT = {"position": [0, 0, 1000], "look_at": [0, 0, 0], "fov": np.degrees(2 * np.arctan(3.2 / 1000))}


def plain(colour, width=8, height=8):
    return png_bytes(np.full((height, width, 4), (*colour, 255)))


class FigureCase(Case):
    def light(self, draw, *options, at=0.5, scene=None, **emitter):
        """Linear RGB of one particle, by default 40 pixels wide in the middle."""
        scene = {"size": "64x64", "camera": DISTANT, "post": {"dither": False},
                 "emitters": {"a": one(**{"size": 4, "draw": draw, **emitter})}, **(scene or {})}
        return to_linear(self.still(scene, *options, at=at)[..., :3] / 255)

    def assertArea(self, light, area, share=0.02):
        self.assertNear(light[..., 1].sum(), area, area * share)


class Rings(FigureCase):
    def test_a_ring_is_an_annulus(self):
        for thickness in (0.02, 0.3, 1):
            with self.subTest(thickness):
                light = self.light({"as": {"ring": {"thickness": thickness}}})
                self.assertArea(light, np.pi * 20**2 * (1 - (1 - thickness) ** 2), 0.03)
                self.assertNear(light[(FROM_MIDDLE < 19 - 20 * thickness) | (FROM_MIDDLE > 21)], 0, 0.001)

    def test_a_shockwave_rises_smoothly_to_its_rim(self):
        light = self.light({"as": {"ring": {"thickness": 0.5, "softness": [1, 0]}}})[..., 1]
        x = np.clip(FROM_MIDDLE / 10 - 1, 0, 1)
        self.assertNear((light - x * x * (3 - 2 * x))[FROM_MIDDLE < 19], 0, 0.02)

    def laid(self, **scene):
        camera = {"position": [0, 3, 4], "look_at": [0, 0, 0], "fov": 60}
        draw = {"as": {"ring": {"thickness": 0.5}}, "facing": [0, 1, 0]}
        return self.light(draw, scene={"camera": camera, **scene})[..., 1]

    def test_a_laid_ring_is_seen_in_perspective(self):
        """Each pixel's ray is followed to the ground."""
        light = self.laid()
        x, y = np.array([RIGHT, -DOWN]) / 32 * np.tan(np.radians(30))
        travel = 3 / (0.6 - 0.8 * y)
        radius = np.hypot(x * travel, 4 - (0.8 + 0.6 * y) * travel)
        self.assertNear(light[abs(radius - 1.5) < 0.3], 1, 0.03)
        self.assertNear(light[abs(radius - 1.5) > 0.75], 0, 0.03)

    def test_a_floor_does_not_hide_a_ring_that_lies_on_it(self):
        floor = {"floor": {"plane": {"size": [20, 20]}, "material": {"color": "black", "specular": 0}}}
        self.assertNear(self.laid(objects=floor), self.laid(), 0.02)

    def test_a_pillar_hides_the_far_side_of_a_ring_about_it(self):
        pillar = {"pillar": {"box": {"size": [0.6, 8, 0.6]}, "material": {"color": "black", "specular": 0}}}
        light = self.light({"as": {"ring": {"thickness": 0.4}}, "facing": [0, 1, 1]}, scene={"objects": pillar})
        self.assertNear([light[20, 32, 1], light[43, 32, 1], light[32, 15, 1]], [0, 1, 1], 0.02)


class Perspective(FigureCase):
    """Each pixel's ray is followed to the ground, from an eye 3 above it and 4 from the figure's middle."""

    EYE = {"camera": {"position": [0, 3, 4], "look_at": [0, 0, 0], "fov": 90}}

    def figure_coordinates(self, size, angle):
        """Those of rays that miss the ground are far outside."""
        x, y = np.array([RIGHT, -DOWN]) / 32
        travel = 3 / np.maximum(0.6 - 0.8 * y, 1e-3)
        at = (x * travel + 1j * (4 - (0.8 + 0.6 * y) * travel)) * np.exp(1j * np.radians(angle)) / (size / 2)
        return at.real, at.imag

    def test_a_glow_is_brightest_at_its_middle_even_when_it_reaches_past_the_eye(self):
        for size in (6, 11, 14, 30):
            for quality in ("normal", "reference"):
                with self.subTest(size=size, quality=quality):
                    light = self.light({"facing": [0, 1, 0]}, "--quality", quality, size=size, scene=self.EYE)
                    u, v = self.figure_coordinates(size, 0)
                    self.assertNear(light[..., 1], np.maximum(1 - u * u - v * v, 0) ** 4, 0.015)

    def test_every_figure_has_its_outline_and_its_picture_in_place(self):
        def quarters(u, v):
            return (np.array(COLOURS) / 255)[(u > 0) + 2 * (v > 0)] * square(u, v)

        def square(u, v):
            return (np.maximum(abs(u), abs(v)) < 1)[..., None]

        self.write("quarters.png", png_bytes(QUARTERS.repeat(8, 0).repeat(8, 1)))
        figures = [({"as": "square"}, square), ({"texture": "quarters.png"}, quarters),
                   ({"as": {"card": {"axis": [1, 0, 0], "tumble": 0}}, "lit": False}, square),
                   ({"as": "disc"}, lambda u, v: (np.hypot(u, v) < 1)[..., None]),
                   ({"as": {"ring": {"thickness": 0.6}}}, lambda u, v: (abs(np.hypot(u, v) - 0.7) < 0.3)[..., None])]
        for draw, formula in figures:
            for size, angle in ((6, 0), (7, 30), (16, 30)):
                with self.subTest(draw=draw, size=size):
                    light = self.light({**draw, "facing": [0, 1, 0]}, size=size, angle=angle, scene=self.EYE)
                    truth = formula(*self.figure_coordinates(size, angle)) * np.ones(3)
                    around = np.lib.stride_tricks.sliding_window_view(np.pad(truth, [(2, 2), (2, 2), (0, 0)], "edge"),
                                                                      (5, 5), (0, 1))
                    plain_there = np.ptp(around, axis=(3, 4)).max(axis=2) == 0
                    self.assertNear(light[plain_there], truth[plain_there], 0.05)
                    self.assertNear(light.sum() / truth.sum(), 1, 0.03)


class Stars(FigureCase):
    def test_a_star_has_the_area_of_its_triangles_and_points_up(self):
        for points, inner in ((5, 0.45), (3, 0.3), (9, 0.7)):
            with self.subTest(points):
                light = self.light({"as": {"star": {"points": points, "inner": inner}}}, size=6)
                self.assertArea(light, points * 30**2 * inner * np.sin(np.pi / points))
                self.assertGreater(light[8, 32, 1], light[55, 32, 1] + 0.5)

    def test_a_glint_keeps_its_light_at_any_size(self):
        """The integrals of its rays and of its core."""
        mean = 4 * 0.035 / 15 + np.pi / 20 * 0.3**2
        for pixels in (3, 20, 60):
            with self.subTest(pixels):
                self.assertArea(self.light({"as": "glint", "intensity": 0.4}, size=pixels / 10), 0.4 * mean * pixels**2, 0.1)


class Turning(FigureCase):
    def test_a_sprite_far_larger_than_the_frame_is_not_torn_at_any_angle(self):
        self.write("quarters.png", png_bytes(QUARTERS.repeat(16, 0).repeat(16, 1)))
        scene = {"size": "64x64", "camera": DISTANT, "fps": 40, "duration": 1, "post": {"dither": False},
                 "emitters": {"a": one(size=33, spin=360, angle=2, draw={"texture": "quarters.png"})}}
        for number, frame in enumerate(np.frombuffer(self.raw(scene), np.uint8).reshape(40, 64, 64, 4)):
            at = (RIGHT + 1j * DOWN) * np.exp(1j * np.radians(2 + 9 * number))
            clear = np.minimum(abs(at.real), abs(at.imag)) > 2
            self.assertNear(frame[clear][:, :3], np.array(COLOURS)[(at.real > 0) + 2 * (at.imag > 0)][clear], 3)

    def test_a_laid_figure_shrinks_by_the_cosine(self):
        for figure, area in (("square", 40**2), ("disc", np.pi * 20**2)):
            self.assertArea(self.light({"as": figure, "facing": [0, np.sqrt(3), 1]}), area / 2)

    def test_a_laid_figure_passes_behind_a_pillar_and_shows_on_the_slope_under_it(self):
        black = {"color": "black", "specular": 0}
        objects = {"pillar": {"box": {"size": [0.6, 8, 0.6]}, "material": black},
                   "slope": {"plane": {"size": [30, 30]}, "rotation": [45, 0, 0], "material": black}}
        # The slope meets the pillar's face 0.3 below the middle.
        hidden, clear = (abs(RIGHT) < 2) & (DOWN < 1), (abs(RIGHT) > 5) | (DOWN > 6)
        card = {"card": {"axis": [1, 0, 0], "turn": -45, "tumble": 0}}
        for camera in (DISTANT, {**DISTANT, "position": [0, 0, 8], "fov": np.degrees(2 * np.arctan(0.4))}):
            for draw in ({"as": "glow", "facing": [0, 1, 1]}, {"as": "square", "facing": [0, 1, 1]},
                         {"as": card, "lit": False}):
                with self.subTest(draw=draw, camera=camera):
                    light, alone = (self.light(draw, size=6, scene={"camera": camera, **more})[..., 1]
                                    for more in ({"objects": objects}, {}))
                    self.assertGreater(alone[hidden].max(), 0.5)
                    self.assertNear(light[hidden], 0, 0.002)
                    self.assertNear(light[clear], alone[clear], 0.02)

    def test_a_sprite_points_along_its_velocity(self):
        self.write("quarters.png", png_bytes(QUARTERS))
        for velocity, corners in (([0, 1], COLOURS), ([1, 0], [BLUE, RED, WHITE, GREEN])):
            light = self.light({"texture": "quarters.png", "along": "velocity"}, velocity=velocity, at=0)
            self.assertQuarters(light * 255, corners)


class Cards(FigureCase):
    def card(self, turn, tumble=0, draw=None, scene=None, **keys):
        settings = {"axis": [0, 1, 0], "turn": turn, "tumble": tumble, **keys}
        return self.light({"as": {"card": settings}, "lit": False, **(draw or {})}, scene=scene)

    def test_it_narrows_as_it_tumbles(self):
        for turn, tumble in ((0, 0), (60, 0), (20, 100), (88, 0)):
            self.assertArea(self.card(turn, tumble), 40**2 * np.cos(np.radians(turn + tumble / 2)), 0.03)

    def test_its_back_is_darker_or_as_given(self):
        self.assertNear(self.card(180)[32, 32], 0.55, 0.01)
        self.assertNear([self.card(turn, back="red")[32, 32] for turn in (30, 150)], [[1, 1, 1], [1, 0, 0]], 0.01)

    def test_its_texture_is_mirrored_on_its_back(self):
        draw = {"texture": self.write("quarters.png", png_bytes(QUARTERS))}
        self.assertQuarters(self.card(0, draw=draw) * 255, COLOURS)
        self.assertQuarters(self.card(180, draw=draw, back="white") * 255, [GREEN, RED, WHITE, BLUE])

    def test_it_follows_lambert_and_glints_halfway_to_the_sun(self):
        sun = {"lights": {"sun": {"sun": [np.sqrt(3), 0, 1], "intensity": 0.2}}}
        for turn in (0, 20, 30, 60):
            with self.subTest(turn):
                light = self.card(turn, draw={"lit": True}, scene=sun, gloss=2, shininess=40)
                lambert, mirror = np.cos(np.radians([60 - turn, 30 - turn]))
                self.assertNear(light[32, 32], 0.2 * (lambert + 2 * mirror**40), 0.015)


class Flipbooks(FigureCase):
    def setUp(self):
        super().setUp()
        self.write("grid.png", png_bytes(QUARTERS))

    def shown(self, at, **book):
        draw = {"texture": "grid.png", "flipbook": {"columns": 2, "rows": 2, **book}}
        return self.light(draw, at=at, life=3)[32, 32] * 255

    def test_frames_play_in_rows_over_a_life(self):
        self.assertNear([self.shown(at, blend=False) for at in (0.7, 0.8, 1.6, 2.9)], COLOURS, 1)

    def test_frames_dissolve_in_linear_light(self):
        self.assertNear(self.shown(1.3), 0.7 * np.array(GREEN) + 0.3 * np.array(BLUE), 3)

    def test_a_rate_loops_or_holds(self):
        self.assertNear(self.shown(2, fps=2, frames=3), GREEN, 1)
        self.assertNear(self.shown(2, fps=2, frames=3, loop=False), BLUE, 1)

    def test_mistakes_are_named(self):
        for draw, words in (({"frame": 1}, 'needs "texture"'), ({"texture": []}, "from 1 to"),
                            ({"texture": ["grid.png", "gone.png"]}, "gone.png"),
                            ({"texture": "grid.png", "flipbook": {"columns": 2, "frames": 3}}, "has only 2"),
                            ({"texture": "grid.png", "flipbook": {"columns": 17}}, "cannot hold 17 columns"),
                            ({"facing": [0, 1, 0], "along": "velocity"}, "keep one")):
            with self.subTest(words):
                self.refused("info", self.scene({"emitters": {"a": one(draw=draw)}}), saying=["scene.yaml:1:", words])


class Atlases(FigureCase):
    def setUp(self):
        super().setUp()
        self.sizes = [(64, 64), (37, 19), (5, 7)]
        self.names = [self.write(f"{i}.png", plain(COLOURS[i], *size)) for i, size in enumerate(self.sizes)]

    def test_each_picture_keeps_its_shape_and_takes_nothing_from_its_neighbours(self):
        for frame, (width, height) in enumerate(self.sizes):
            for pixels in (2, 7, 40):
                with self.subTest(frame=frame, pixels=pixels):
                    total = self.light({"texture": self.names, "frame": frame}, size=pixels / 10).sum((0, 1))
                    self.assertNear(np.delete(total, frame), 0, 0)
                    self.assertNear(total[frame] / (pixels**2 * height / width), 1, 0.05)

    def test_particles_share_a_list_evenly(self):
        for texture in (self.names, {"pick": self.names}):
            total = self.light({"texture": texture, "aspect": 1, "blend": "add"}, size=0.02, bursts=6000,
                               shape={"box": {"size": [5, 5, 0]}}).sum((0, 1))
            self.assertNear(total, 2000 * 0.2**2, 8)
