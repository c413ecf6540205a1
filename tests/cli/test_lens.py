"""Motion blur, depth of field, streaks, bloom, and particles among objects."""

import numpy as np
from support import Case, decibels, one, to_linear

SIZE = (192, 96)


def moments(light):
    """The total, the middle (x, y) and the variance (x, y) of a picture's light."""
    y, x = np.indices(light.shape) + 0.5
    middle = np.array([np.sum(light * x), np.sum(light * y)]) / light.sum()
    return light.sum(), middle, np.array([np.sum(light * (x - middle[0]) ** 2), np.sum(light * (y - middle[1]) ** 2)]) / light.sum()


class LensCase(Case):
    def light(self, emitter, *options, at=1, camera=None, size=SIZE, **scene):
        scene = {"size": "%dx%d" % SIZE, "camera": {"view": "pixels", **(camera or {})}, "post": {"dither": False},
                 "emitters": {"a": emitter}, **scene}
        return to_linear(self.still(scene, *options, at=at, size=size)[..., 1] / 255)


def crossing(vx, vy=0, **keys):
    """Passes the middle of the frame at 1 s."""
    return one(position=[96.3 - vx, 48.2 - vy], velocity=[vx, vy], **keys)


class MotionBlur(LensCase):
    def test_light_is_kept_and_spread_along_the_way(self):
        looks = [("glow", 3), ("glow", 20), ("glow", 60), ("disc", 1.5), ("disc", 12), ("square", 9)]
        for (figure, size), (vx, vy) in zip(looks * 2, [(1800, 0)] * 6 + [(-600, 1200)] * 6):
            for quality in ("normal", "reference"):
                with self.subTest(figure=figure, size=size, vx=vx, quality=quality):
                    emitter = crossing(vx, vy, size=size, draw=figure)
                    closed, opened = (moments(self.light(emitter, "--quality", quality, camera={"shutter": angle})) for angle in (0, 180))
                    self.assertNear(opened[0] / closed[0], 1, 0.05)
                    self.assertNear(opened[1], closed[1], 0.2)
                    self.assertNear(opened[2] - closed[2], (np.array([vx, vy]) / 60) ** 2 / 12, 2 + size / 15)

    def test_the_cameras_motion_counts(self):
        def spread(camera_speed, particle_speed):
            camera = {"view": "perspective", "position": [f"{camera_speed} * (t - 1)", 0, 10], "look_at": [f"{camera_speed} * (t - 1)", 0, 0], "shutter": 360}
            return moments(self.light(one(position=[-particle_speed, 0, 0], velocity=[particle_speed, 0, 0], size=0.4), camera=camera))[2][0]

        pixels = 60 / 30 * 48 / (10 * np.tan(np.radians(20)))
        self.assertNear(spread(60, 0) - spread(0, 0), pixels**2 / 12, 2)
        self.assertNear(spread(60, 60), spread(0, 0), 0.05)

    def test_slow_motion_blurs_less(self):
        slow = self.light(crossing(1800, size=8), at=4, camera={"shutter": 360}, time_scale=0.25)
        self.assertNear(slow, self.light(crossing(1800, size=8), camera={"shutter": 90}), 0.01)

    def test_a_dash_crosses_tiles_without_a_seam(self):
        emitter = one(position=[300 - 9000, 100 - 4500], velocity=[9000, 4500], size=3, draw={"intensity": 60})
        scene = {"size": "600x200", "camera": {"view": "pixels", "shutter": 360}, "emitters": {"a": emitter}}
        light = to_linear(self.still(scene, at=1, size=(600, 200))[..., 1] / 255)
        self.assertNear(light.sum(0)[155:445], 60 * 9 * np.pi / 20 / 300, 0.012)


class Streaks(LensCase):
    def test_a_streak_trails_its_particle_thin_or_wide(self):
        for width in (1.5, 10):
            total, middle, _ = moments(self.light(crossing(1200, size=width, draw={"as": {"streak": 0.05}})))
            self.assertNear(total / ((60 + width) * width), 256 / 27 / 20 * 8 / 15, 0.008)
            self.assertNear(middle, [96.3 - 30 + (60 + width) / 6, 48.2], 0.5)


class DepthOfField(LensCase):
    def lens(self, z, size, aperture, **keys):
        camera = {"view": "perspective", "position": [0, 0, 10], "fov": 30, "aperture": aperture}
        return self.light(one(position=[0, 0, z], size=size, **keys), camera=camera)

    def test_a_point_becomes_the_disc_of_a_thin_lens(self):
        focal = 48 / np.tan(np.radians(15))
        for z in (5, -30):
            radius = 2 / 2 * focal * abs(1 / 10 - 1 / (10 - z))
            light = self.lens(z, 0.003 * (10 - z), 2, draw={"intensity": 3000})
            self.assertNear(light[40:56, 88:104] / light[48, 96], 1, 0.03)
            self.assertNear(np.sqrt(np.sum(light > light[48, 96] / 2) / np.pi), radius, 0.5)

    def test_light_is_kept_at_any_blur_and_the_focal_plane_is_sharp(self):
        for figure in ("glow", "disc", "triangle"):
            sharp = self.lens(3, 0.4, 0, draw=figure).sum()
            self.assertNear([self.lens(3, 0.4, aperture, draw=figure).sum() / sharp for aperture in (0.2, 0.7, 1.2, 3)], 1, 0.08)
        self.assertNear(self.lens(0, 0.4, 3, draw="disc"), self.lens(0, 0.4, 0, draw="disc"), 0.005)


class Bloom(Case):
    def test_it_looks_the_same_at_720p_and_4k(self):
        scene = {"size": "320x180", "camera": "pixels", "post": {"bloom": 0.6},
                 "emitters": {"a": one(position=[120, 80], size=12, draw={"as": "disc", "intensity": 6})}}
        small, large = (to_linear(self.still(scene, size=(1280 * n, 720 * n))[..., 1] / 255).reshape(720, n, 1280, n).mean((1, 3))
                        for n in (1, 3))
        distances = np.array([40, 60, 100, 160])
        self.assertNear(large[320, 480 + distances] / small[320, 480 + distances], 1, 0.15)

    def test_each_shortcut_makes_the_halo_that_plain_gl_does(self):
        # On the corner of four tiles, in a frame whose size no reduced level divides.
        place, size = {"position": [512.3, 319.6]}, (1090, 1086)
        smoke = one(position=[500, 320], size=90, color="gray", alpha=0.7, draw={"as": "disc", "blend": "alpha"})
        kinds = {"point": {"a": one(**place, size=2, draw={"intensity": 900})},
                 "line": {"a": one(position=[412, 279], velocity=[200, 80], size=2, draw={"as": {"streak": 0.3}, "intensity": 60})},
                 "sharp": {"a": one(**place, size=30, draw={"as": "square", "intensity": 3})},
                 "soft": {"a": one(**place, size=160)},
                 "covered": {"a": one(**place, size=160), "b": smoke}}
        y, x = np.indices(size[::-1])
        ring = abs(np.hypot(x - 512, y - 320) - 120) < 20
        for name, emitters in kinds.items():
            scene = {"size": "%dx%d" % size, "camera": "pixels", "background": "#101010", "emitters": emitters,
                     "post": {"bloom": 2, "exposure": 0.5}}
            usual, plain = (to_linear(self.still(scene, "--quality", quality, size=size)[..., 1] / 255)[ring].mean() - to_linear(16 / 255)
                            for quality in ("normal", "reference"))
            with self.subTest(name):
                self.assertGreater(plain, 0.001)
                self.assertNear(usual / plain, 1, 0.05)

    def test_a_halo_over_the_plain_background_is_within_a_step_of_the_16_bit_picture(self):
        # At 8 bits a smooth halo is interpolated and a faint one is left out. At 16 every pixel is worked out.
        size = (1411, 1086)
        for background in ("black", "#203050"):
            scene = {"size": "%dx%d" % size, "camera": "pixels", "background": background,
                     "post": {"bloom": 1, "dither": False},
                     "emitters": {"a": one(position=[250, 130], size=14, color="orange", draw={"as": "disc", "intensity": 90})}}
            self.sparkreel("render", self.scene(scene), "--at", 0.5, "--depth", 16, "-o", "deep.png")
            exact = np.frombuffer(self.tool("ffmpeg", "-v", "error", "-i", "deep.png", "-f", "rawvideo", "-pix_fmt", "rgb48le", "-"),
                                  "<u2").reshape(size[1], size[0], 3) / 257
            picture = self.still(scene, size=size)
            self.assertGreater(exact[130, 450, 0] - exact[-1, -1, 0], 1)
            self.assertLess(abs(picture[..., :3] - exact).max(), 0.85)
            self.assertSameBytes(self.raw(scene, "--at", 0.5, "-o", "beside.exr"), picture.astype(np.uint8).tobytes())

    def test_a_glow_that_drifts_in_from_beyond_the_frame_gives_the_frames_of_stills(self):
        scene = {"size": "321x180", "fps": 10, "duration": 4, "camera": "pixels", "post": {"bloom": 1},
                 "emitters": {"a": one(position=[1400, 90], velocity=[-80, 0], size=2000, alpha=0.1)}}
        last = self.raw(scene, "-f", 39)
        self.assertSameBytes(self.raw(scene)[-len(last):], last)


class AmongObjects(Case):
    def scene_with(self, emitter):
        wall = {"box": [2, 9, 0.1], "position": [-1, 0, 0], "rotation": [0, 0, 20], "material": {"color": "black", "specular": 0}}
        return {"camera": {"position": [0, 0, 8]}, "objects": {"wall": wall}, "emitters": {"a": emitter}}

    def test_what_is_behind_an_object_is_hidden_and_what_is_in_front_is_not(self):
        for keys in ({"size": 0.03}, {"size": 0.5}, {"size": 1.2}, {"size": 0.5, "draw": "disc"},
                     {"size": 0.02, "velocity": [0, 9, 0], "draw": "streak"}):
            for quality in ("normal", "reference"):
                front, behind = (self.still(self.scene_with(one(position=[-1, 0, z], **keys)), "--quality", quality, at=0.02, size=(256, 256))[..., :3].max() for z in (1, -1))
                self.assertGreater(front, 60)
                self.assertEqual(behind, 0)

    def test_a_reduced_layer_has_no_halo_at_an_edge(self):
        for blend in ("add", "alpha"):
            scene = self.scene_with(one(position=[0, 0, -6], size=14, draw={"blend": blend}))
            fast, true = (self.still(scene, *options, size=(320, 240)) for options in ((), ("--quality", "reference", "--supersample", 4)))
            flat = np.all([np.abs(np.roll(true, step, axis) - true)[..., 0] < 12 for step in (-1, 1) for axis in (0, 1)], 0)
            self.assertNear((fast - true)[flat], 0, 4)
            self.assertGreater(decibels(fast, true), 40)

    def test_a_soft_particle_fades_with_its_distance_from_a_surface(self):
        def peak(z, soft):
            scene = self.scene_with(one(position=[-1, 0, z], size=1, draw={"as": "square", "soft": soft}))
            return to_linear(self.still(scene)[..., 0].max() / 255)

        self.assertNear([peak(0.05 + gap, 0.5) for gap in (0.1, 0.25, 0.6)], [0.2, 0.5, 1], 0.02)
        self.assertNear(peak(0.15, 0), 1, 0.01)
