"""Tracked cameras and points: where a marker lands, against a pinhole's formula and against Blender."""

import os

import cameras
import numpy as np
from cameras import FPS, MOVE, WRITERS, Key, project
from support import CORPUS, Case, needs_corpus, one, png_bytes, to_linear
from test_camera import POINT, WIDE, CameraCase, dot_scene, pinhole
from test_lens import moments

EXPECTED = np.array([project(key, POINT, WIDE) for key in MOVE])


def tracked(track, **scene):
    return dot_scene({"track": track}, POINT, **{"fps": FPS, "duration": len(MOVE) / FPS, **scene})


class Cameras(CameraCase):
    @needs_corpus
    def test_markers_land_where_blender_puts_them(self):
        rows = np.loadtxt(CORPUS / "cameras/orbit-pixels.csv", delimiter=",", skiprows=1)
        emitters = {color: one(position=list(row[1:4]), size=0.15, color=color) for color, row in zip(("red", "#00ff00", "blue"), rows)}
        for name in ("orbit.chan", "orbit.glb"):
            scene = {"fps": 24, "duration": 2, "camera": {"track": str(CORPUS / "cameras" / name)}, "emitters": emitters}
            frames = np.frombuffer(self.raw(scene, "-s", "640x360"), np.uint8).reshape(-1, 360, 640, 4)
            for index, row in enumerate(rows):
                self.assertNear(moments(to_linear(frames[int(row[0]) - 1, ..., index % 3] / 255))[1], row[4:], 0.1)

    def test_every_format_moves_turns_and_zooms(self):
        for name, write in WRITERS.items():
            with self.subTest(name):
                self.assertNear(self.track(tracked(self.write(name, write(MOVE)))), EXPECTED, 0.1)

    def test_text_as_people_save_it(self):
        for text in (cameras.chan(MOVE), cameras.after_effects(MOVE)):
            for saved in (text.replace("\t", "  "), text.replace("\n", "\r\n").encode("utf-16"), text.replace(".", ",").replace("8,0 K", "8.0 K")):
                self.assertNear(self.track(tracked(self.write("a.txt", saved))), EXPECTED, 0.1)

    def test_it_runs_on_the_clips_clock_and_overrules_other_keys(self):
        self.write("a.chan", cameras.chan(MOVE))
        for keys in ({"prewarm": 2, "time_scale": 3}, {"prewarm": 1, "time_scale": 0}, {"adjust": {"speed": 2}, "duration": 0.5}):
            self.assertNear(self.track({**tracked("a.chan"), **keys}), EXPECTED, 0.1)
        scene = tracked("a.chan")
        scene["camera"].update(position=[9, 9, 9], fov=9, frame=[1, 1], shake=5, orbit=90, roll=30)
        self.assertNear(self.track(scene), EXPECTED, 0.1)

    def test_options(self):
        self.write("a.chan", cameras.chan(MOVE))
        self.write("a.gltf", cameras.gltf(MOVE))
        self.write("mm.chan", cameras.chan(MOVE, lambda key: [cameras.focal(key, 36 * 9 / 16)]))
        self.write("bare.chan", cameras.chan(MOVE, lambda key: []))
        later = EXPECTED[[2, 3, 4, 5, 5, 5]]
        fixed = [project(key._replace(fov=40), POINT, WIDE) for key in MOVE]
        for track, expected in (
                ({"file": "a.chan", "first_frame": 1003}, later), ({"file": "a.gltf", "first_frame": 3}, later),
                ({"file": "a.chan", "fps": 48}, EXPECTED[[0, 2, 4, 5, 5, 5]]), ({"file": "mm.chan", "lens": "focal_length"}, EXPECTED),
                ("bare.chan", fixed), ({"file": "a.gltf", "lens": "none"}, fixed),
                ({"file": "a.chan", "order": "xyz"}, [project(key, POINT, WIDE, "xyz") for key in MOVE]),
                ({"file": "a.chan", "scale": 2, "origin": [0.2, 0, 0]},
                 [project(key._replace(eye=(key.eye - [0.2, 0, 0]) * 2), POINT, WIDE) for key in MOVE])):
            with self.subTest(track):
                self.assertNear(self.track(tracked(track)), expected, 0.1)

    def test_its_lens_fits_the_footage_in_a_frame_of_another_shape(self):
        self.write("black.png", png_bytes(np.full((90, 160, 4), [0, 0, 0, 255])))
        scene = tracked(self.write("a.chan", cameras.chan(MOVE)), background="black.png")
        self.assertNear(self.track(scene, size=(160, 160)), EXPECTED + [0, 35], 0.1)

    def test_a_cued_effect_stands_on_the_ground(self):
        self.write("dot.yaml", dot_scene({"position": [5, 5, 5]}, [0, 0, 0], prewarm=1))
        scene = {**tracked(self.write("a.chan", cameras.chan(MOVE))), "emitters": {}, "cues": [{"effect": "dot.yaml", "position": [1, 0, -1]}]}
        self.assertNear(self.track(scene), [project(key, [1, 0, -1], WIDE) for key in MOVE], 0.1)

    def test_a_gltf_parent_swings_the_camera_between_two_keys(self):
        nodes = [{"camera": 0, "translation": [0, 0, 6]}, {"children": [0]}]
        swing = ({"node": 1, "path": "rotation"}, [0, 2], [[0, 0, 0, 1], [0, 0.5 ** 0.5, 0, 0.5 ** 0.5]], "LINEAR")
        camera = {"track": self.write("a.gltf", cameras.gltf_of(nodes, [swing]))}
        self.assertNear(self.spot(camera, at=2 / 3), pinhole(POINT, [3, 0, 27 ** 0.5]), 0.1)
        # x = t ^ 3 / 4, by its values and slopes.
        slide = ({"node": 1, "path": "translation"}, [0, 2], [[x, 0, 0] for x in (0, 0, 0, 3, 2, 3)], "CUBICSPLINE")
        self.write("a.gltf", cameras.gltf_of(nodes, [slide]))
        self.assertNear(self.spot(camera, at=1), pinhole(POINT, [0.25, 0, 6], [0.25, 0, 0]), 0.1)

    def test_a_two_node_camera(self):
        self.write("a.txt", cameras.paste([("Transform\tPoint of Interest", "X\tY\tZ", [["", 100, -50, 0]]),
                                           ("Transform\tPosition", "X\tY\tZ", [[0, 0, -200, -600], [48, 400, -200, -600]])]))
        self.assertNear(self.spot({"track": "a.txt"}), pinhole(POINT, [2, 2, 6], [1, 0.5, 0]), 0.1)

    def test_motion_blur_even_when_frozen_and_on_the_last_key(self):
        move = [Key(np.array([i, 0, 6]), np.zeros(3), 40) for i in range(2)]
        scene = tracked(self.write("a.chan", cameras.chan(move)), prewarm=1)
        sweep = np.linalg.norm(project(move[1], POINT, WIDE) - project(move[0], POINT, WIDE))
        scene["camera"]["shutter"] = 360
        for time_scale, at in ((1, 0), (0, 0), (1, 1 / FPS)):
            variance = moments(to_linear(self.still({**scene, "time_scale": time_scale}, at=at, size=WIDE)[..., 1] / 255))[2]
            self.assertNear(np.sqrt(12 * (variance[0] - variance[1])) / sweep, 1, 0.08)

    def test_rotation_and_focal_length(self):
        key = Key(np.array([1, 2, 6]), np.array([-12, 7, 20]), np.degrees(2 * np.arctan(36 * 9 / 16 / 2 / 35)))
        camera = {"position": [1, 2, 6], "rotation": [-12, 7, 20]}
        for lens in ({"focal_length": 35}, {"focal_length": 17.5, "sensor": 18, "fov": 9}):
            self.assertNear(self.spot({**camera, **lens}), project(key, POINT, WIDE, "xyz"), 0.1)

    def test_refusals(self):
        line = "1 0 0 6 0 0 0 40\n"
        cut = [(name, write(MOVE)[:len(write(MOVE)) * 3 // 4], name) for name, write in WRITERS.items() if name != "a.chan"]
        for name, content, words in cut + [
                ("a.chan", "", "no keys"), ("a.chan", line + "2 0 0 6\n", "a.chan:2"), ("a.chan", line + line, "frames must rise"),
                ("a.chan", line + "2 0 nan 6 0 0 0 40\n", "a.chan:2"), ("a.chan", "1 0 0 6 0 0 0 200\n", "lens: focal_length"),
                ("a.chan", line + "9999999" + line[1:], "limit of 1048576"), ("a.txt", cameras.paste([("Opacity", "%", [[0, 1]])]), "no Position"),
                ("a.gltf", cameras.gltf_of([{}], []), "no camera"), ("a.gltf", cameras.gltf_of([{"camera": 0, "children": [0]}], []), "circle")]:
            with self.subTest(words):
                self.refused("info", self.scene(tracked(self.write(name, content))), saying=[name, words])
        with open(self.folder / "a.chan", "wb") as file:
            file.truncate(257 << 20)
        self.refused("info", self.scene(tracked("a.chan")), saying="limit of 256 MiB")
        self.refused("info", self.scene(tracked({"scale": 2})), saying='needs "file"')


class Points(Case):
    def place(self, position, at=1, **scene):
        emitter = one(bursts=[{"at": at, "count": 1}], position=position)
        return self.dump({"emitters": {"a": emitter}, **scene}, 4).position[0]

    def test_one_property_of_a_paste(self):
        self.write("a.txt", cameras.POINTS)
        for keys, expected in (({}, [20, 40, 0]), ({"property": "anchor point"}, [50, 40, 0]), ({"property": "upper left"}, [3, 3, 0]),
                               ({"columns": ["Y pixels", 2], "fps": 50}, [60, 30, 0])):
            self.assertNear(self.place({"csv": "a.txt", **keys}), expected, 1e-3)
        self.assertNear(self.place([{"csv": "a.txt", "property": "Rotation"}, 0, 0]), [45, 0, 0], 1e-3)
        self.refused("info", self.scene({"emitters": {"a": {"position": {"csv": "a.txt", "property": "Scale"}}}}), saying="Transform Position")

    def test_any_track_on_the_clips_clock(self):
        self.write("a.csv", "t,x,y\n0,0,0\n4,4,0\n")
        for form in ({"csv": "a.csv"}, {"over_time": {0: [0, 0], 4: [4, 0]}}, {"path": [[0, 0], [4, 0]], "duration": 4}):
            self.assertNear(self.place(form, at=3, prewarm=2, time_scale=2)[0], 3, 1e-3)
            self.assertNear(self.place({**form, "clock": "clip"}, at=3, prewarm=2, time_scale=2)[0], 0.5, 1e-3)
        clip = {"csv": "a.csv", "clock": "clip"}
        self.assertNear(self.place(clip, at=2.25, time_scale="2 * t")[0], 1.5, 1e-3)
        self.write("inner.yaml", {"emitters": {"a": one(bursts=[{"at": 1, "count": 1}], position=clip)}})
        cued = self.dump({"prewarm": 1, "cues": [{"effect": "inner.yaml", "at": 2, "time_scale": 2}]}, 4)
        self.assertNear(cued.position[0, 0], 1.5, 1e-3)

    def test_checkpoints_know_the_clips_clock(self):
        """The same tick of the scene is another moment of the track, once the prewarm changes."""
        emitter = {"rate": 20000, "life": "forever", "speed": 0, "position": {"over_time": {0: [0, 0], 9: [9, 0]}, "clock": "clip"}}
        cached = {"env": {**os.environ, "SPARKREEL_CACHE_MB": "99"}}
        for prewarm in (0, 1):
            scene = self.scene({"prewarm": prewarm, "camera": {"position": [2, 0, 9]}, "emitters": {"a": emitter}})
            still = ("--at", 4 - prewarm, "-s", "64x36")
            self.assertSameBytes(self.raw(scene, *still, "--cache", "cache", **cached), self.raw(scene, *still, "--cache", "none"))
        self.assertTrue(list((self.folder / "cache").rglob("*")))
