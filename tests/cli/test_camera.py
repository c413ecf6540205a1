"""Where the camera puts a point, against a pinhole's formula."""

import numpy as np
from support import Case, one, to_linear
from test_lens import moments

WIDE, SQUARE, TALL = (160, 90), (120, 120), (90, 160)
POINT = [0.9, 0.6, -0.7]


def pinhole(point, eye, target=(0, 0, 0), fov=40, flat=False):
    ahead = np.subtract(target, eye, dtype=float)
    distance = np.linalg.norm(ahead)
    ahead /= distance
    right = np.cross(ahead, [0, 1, 0]) / np.hypot(ahead[0], ahead[2])
    seen = np.array([right, np.cross(ahead, right), ahead]) @ np.subtract(point, eye)
    return np.divide(WIDE, 2) + seen[:2] * WIDE[1] / 2 / np.tan(np.radians(fov / 2)) / (distance if flat else seen[2])


def dot_scene(camera, point, size=0.3, **scene):
    return {"camera": camera, "post": {"dither": False}, "emitters": {"a": one(position=point, size=size)}, **scene}


class CameraCase(Case):
    def measure(self, camera, point=POINT, at=1, size=WIDE):
        return moments(to_linear(self.still(dot_scene(camera, point), at=at, size=size)[..., 1] / 255))

    def spot(self, *arguments, **options):
        return self.measure(*arguments, **options)[1]

    def track(self, scene, size=WIDE):
        frames = np.frombuffer(self.raw(scene, "--size", "%dx%d" % size), np.uint8).reshape(-1, size[1], size[0], 4)
        return np.array([moments(to_linear(frame[..., 1] / 255))[1] for frame in frames])


class Moves(CameraCase):
    def test_keyframes(self):
        camera = {"position": {"over_time": {0: [0, 0, 8], 2: [4, 2, 6]}}, "look_at": {"over_time": {0: [0, 0, 0], 2: [1, 0, 0]}},
                  "fov": {"over_time": {0: 40, 2: 20}}}
        self.assertNear(self.spot(camera, at=0.5), pinhole(POINT, [1, 0.5, 7.5], [0.25, 0, 0], 35), 0.1)
        self.assertNear(self.spot(camera, at=3), pinhole(POINT, [4, 2, 6], [1, 0, 0], 20), 0.1)

    def test_an_orbit_circles_look_at(self):
        for orbit, degrees in ((30, 60), (-100, -200), ({"speed": 10, "angle": "15 * t * t"}, 80)):
            eye = [1 + 6 * np.sin(np.radians(degrees)), 2, -1 + 6 * np.cos(np.radians(degrees))]
            camera = {"position": [1, 2, 5], "look_at": [1, 0.2, -1], "orbit": orbit}
            self.assertNear(self.spot(camera, at=2), pinhole(POINT, eye, [1, 0.2, -1]), 0.1)

    def test_rolling_anticlockwise_turns_the_picture_clockwise(self):
        self.assertNear(self.spot({"position": [0, 0, 6], "roll": 90}, [1, 0, 0]), pinhole([0, -1, 0], [0, 0, 6]), 0.1)

    def test_an_orbit_blurs(self):
        still, moving = (self.measure({"position": [0, 0, 6], "orbit": 360, "shutter": angle}, [0, 0, 2]) for angle in (0, 360))
        pixels = 2 * np.radians(12) * 45 / np.tan(np.radians(20)) / 4
        self.assertNear(moving[2] - still[2], [pixels**2 / 12, 0], 0.7)
        self.assertNear(moving[0] / still[0], 1, 0.05)

    def test_a_cut_does_not_blur(self):
        for cut in (1.01, 1.03):
            closed, opened = (self.measure({"position": [f"if(t < {cut}, 0, 5)", 0, 6], "shutter": angle}) for angle in (0, 360))
            self.assertNear(opened[2], closed[2], 0.05)

    def test_a_loop_warns_of_part_of_a_turn(self):
        def warning(speed):
            scene = {"loop": True, "duration": 4, "camera": {"orbit": speed}, "emitters": {"a": {"rate": 10}}}
            return self.sparkreel("info", self.scene(scene)).stderr

        self.assertIn("90 degrees a second", warning(10))
        self.assertEqual(warning(-180), "")


class Shake(CameraCase):
    def strays(self, shake, view="perspective", **scene):
        """In degrees."""
        scene = dot_scene({"view": view, "position": [0, 0, 6], "shake": shake}, [0, 0, 0], **scene)
        scene["emitters"]["a"]["life"] = scene["duration"]
        return np.degrees(np.arctan((self.track(scene, (60, 60)) - 30) / 30 * np.tan(np.radians(20))))

    def test_it_is_smooth_and_within_its_angle(self):
        for view in ("perspective", "orthographic"):
            strays = self.strays(5, view, duration=4)
            self.assertNear(strays, 0, 5)
            self.assertTrue(np.all(strays.std(0) > 0.7))
            self.assertNear(np.diff(strays, 2, 0), 0, 0.5)

    def test_a_loop_has_no_seam(self):
        strays = self.strays(5, duration=2.3, loop=True, prewarm=0.7)
        self.assertGreater(strays.std(), 0.7)
        self.assertNear(np.diff(np.concatenate([strays, strays]), 2, 0), 0, 0.5)

    def test_it_can_die_away(self):
        strays = self.strays({"angle": {"over_time": {0: 5, 0.5: 0}}, "rate": 12}, duration=1)
        self.assertGreater(np.abs(strays[:10]).max(), 1)
        self.assertNear(strays[15:], 0, 0.05)


class Framing(CameraCase):
    def test_orthographic_size_ignores_distance(self):
        camera = {"view": "orthographic", "position": [3, 2, 5]}
        self.assertNear(self.spot(camera), pinhole(POINT, [3, 2, 5], flat=True), 0.1)
        near, far = (self.measure(camera, point)[0] for point in ([1.5, 1, 2.5], [-30, -20, -50]))
        self.assertNear(near / far, 1, 0.02)

    def test_a_frame_is_contained_or_fills_any_shape(self):
        for size in (WIDE, SQUARE, TALL):
            for fill, pick in ((False, min), (True, max)):
                for more in ({}, {"fov": 70}, {"view": "orthographic"}):
                    with self.subTest(size=size, fill=fill, **more):
                        camera = {"position": [0, 0, 9], "frame": {"size": [4, 3], "fill": fill}, **more}
                        zoom = pick(size[0] / 4, size[1] / 3)
                        self.assertNear(self.spot(camera, [0.5, 0.6, 0], size=size), np.divide(size, 2) + [0.5 * zoom, -0.6 * zoom], 0.1)

    def test_a_frame_zooms_unless_there_is_a_fov_to_keep(self):
        camera = {"position": [0, 0, 9], "frame": 4}
        self.assertNear(self.spot(camera), pinhole(POINT, [0, 0, 9], fov=2 * np.degrees(np.arctan(2 / 9))), 0.1)
        self.assertNear(self.spot({**camera, "fov": 90}), pinhole(POINT, [0, 0, 2], fov=90), 0.1)

    def test_an_empty_frame_is_refused(self):
        self.refused("info", self.scene({"camera": {"frame": [4, 0]}}), saying="scene.yaml:1:")


class Fit(Case):
    def box_around_dots(self, objects, **scene):
        """Of two red dots at (-1, -1) and (1, 1): their middle in pixels, and pixels a unit."""
        dots = {name: one(position=[at, at, 5], color="red", draw={"as": "point", "pixels": 6, "blend": "alpha"}) for name, at in (("a", -1), ("b", 1))}
        picture = self.still({"size": "200x200", "objects": objects, "emitters": dots, **scene}, size=(200, 200))
        y, x = np.nonzero(picture[..., 0] - picture[..., 1] > 150)
        left = x < x.mean()
        low, high = (np.array([x[side].mean(), y[side].mean()]) + 0.5 for side in (left, ~left))
        return (low + high) / 2, (high - low)[0] / 2

    def test_objects_are_framed_wherever_they_go(self):
        for position in ([6, 0, 0], ["min(3 * t, 6)", 0, 0]):
            middle, zoom = self.box_around_dots({"crate": {"box": 2, "position": position}})
            self.assertNear(zoom, 200 / 8 / 1.12, 0.6)
            self.assertNear(middle, [100 - 3 * zoom, 100], 2)

    def test_a_cues_objects_are_framed(self):
        self.write("crate.yaml", {"objects": {"crate": {"box": 1}}})
        _, zoom = self.box_around_dots({}, cues=[{"effect": "crate.yaml", "position": [0, 6, 0], "scale": 2}])
        self.assertNear(zoom, 200 / 8 / 1.12, 0.6)

    def test_wide_ground_and_backdrops_are_not(self):
        for ground in ({"plane": {}}, {"plane": 30}, {"box": [30, 1, 30]}, {"box": [500, 500, 1]}):
            _, zoom = self.box_around_dots({"ground": {**ground, "position": [0, -2, 0]}})
            self.assertNear(zoom, 200 / 2 / 1.12, 1.5)
