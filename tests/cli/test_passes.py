"""--pass. Depth, motion and normals come from geometry, and six-way maps from a direct render under the same sun."""

import numpy as np
from gases import LIVELY, burner, gas, puff
from support import Case, one, png_bytes, to_linear

SIDE, AWAY = 96, 10
FOCAL = SIDE / 2 / np.tan(np.radians(15))
MIDDLE = SIDE // 2
CAMERA = {"position": [0, 0, AWAY], "look_at": [0, 0, 0], "fov": 30}
COLOURED = np.full((8, 8, 4), (250, 90, 10, 255))


def stage(**keys):
    return {"camera": CAMERA, "duration": 2, "post": {"dither": False}, **keys}


def ball(**keys):
    return {"sphere": {"radius": 1}, **keys}


def cloud(**keys):
    return stage(gases={"air": gas(**keys)}, emitters={"smoke": puff(2.4, color="white")})


class Passes(Case):
    def floats(self, name):
        planes = self.tool("ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-")
        return np.frombuffer(planes, "<f4").reshape(4, SIDE, SIDE)[[2, 0, 1, 3]].transpose(1, 2, 0)

    def picture(self, name):
        return np.frombuffer(self.decode(name), np.uint8).reshape(SIDE, SIDE, 4).astype(int)

    def render(self, scene, *options, at=0.5):
        self.sparkreel("render", self.scene(scene), "-q", "-s", f"{SIDE}x{SIDE}", "--at", at, *options)

    def of(self, name, scene, *options, **keys):
        self.render(scene, "--pass", f"{name}=pass.exr", *options, **keys)
        return self.floats("pass.exr")

    def test_depth_and_normals_of_a_sphere(self):
        scene = stage(objects={"ball": ball(material={"color": "red", "specular": 1})}, sky={"top": "blue"},
                      fog={"density": 0.1})
        y, x = (np.mgrid[:SIDE, :SIDE] + 0.5 - MIDDLE) / FOCAL
        square = 1 + x * x + y * y
        room = AWAY**2 - square * (AWAY**2 - 1)
        inside, outside = room > 0.2, room < -0.3
        depth = (AWAY - np.sqrt(np.maximum(room, 0))) / square
        normal = np.stack([x * depth, -y * depth, AWAY - depth], axis=2)
        for options in (), ("--supersample", 2), ("--quality", "reference"):
            with self.subTest(options):
                found = self.of("depth", scene, *options)
                self.assertNear(found[inside], np.column_stack([depth[inside]] * 3 + [np.ones(inside.sum())]), 0.01)
                self.assertNear(found[outside], 0, 0)
                self.assertNear(self.of("normal", scene, *options)[inside][:, :3], normal[inside], 0.02)

    def test_every_figure_has_its_own_depth_and_motion_whatever_its_colour_and_size(self):
        texture = self.write("orange.png", png_bytes(COLOURED))
        looks = ["glow", "disc", "puff", "star", "ribbon", {"as": {"card": {"outline": "leaf"}}}, {"texture": texture},
                 {"texture": texture, "blend": "add"}, {"as": "disc", "blend": "multiply"}]
        sizes = [0.03, 0.5, 3]
        for look in looks:
            emitters = {f"e{i}": one(position=[-0.3, 0, 2], direction=[1, 0, 0], speed=0.6, size=size, color="#ff8020",
                                     alpha=0.6, draw=look) for i, size in enumerate(sizes)}
            with self.subTest(str(look)):
                self.render(stage(emitters=emitters), "--pass", "depth=d.exr", "--pass", "motion=m.exr")
                depth, motion = self.floats("d.exr"), self.floats("m.exr")
                shown = depth[..., 3] > 0.02
                self.assertGreater(shown.sum(), 20)
                self.assertNear(depth[shown][:, :3], AWAY - 2, 0.01)
                self.assertNear(motion[shown][:, :2], (0.6 / 30 * FOCAL / (AWAY - 2), 0), 0.01)

    def test_things_in_one_pixel_are_weighed_by_what_shows_of_them(self):
        emitters = {name: one(position=[0, 0, z], size=2, alpha=0.5, draw="square") for name, z in (("near", 4), ("far", 0))}
        self.assertNear(self.of("depth", stage(emitters=emitters))[MIDDLE, MIDDLE], [(0.5 * 6 + 0.25 * 10) / 0.75] * 3 + [0.75], 0.01)

    def test_motion_leads_to_the_next_frame(self):
        def centre(picture):
            weights = picture[..., 3] / picture[..., 3].sum()
            return np.array([(weights * axis).sum() for axis in np.mgrid[:SIDE, :SIDE][::-1]])

        moving = {"position": ["3 * t - 1.5", "2 * t - 1", 0]}
        flying = {"position": [-1.5, -1, 0], "direction": [3, 2, 0], "speed": 13**0.5, "size": 1}
        scenes = {
            "object": stage(objects={"tile": {"box": [2, 2, 0.01], **moving}}),
            "model particle": stage(emitters={"a": one(**flying, draw={"as": {"model": {"of": "sphere"}}})}),
            "camera": stage(objects={"ball": ball()}, camera={**CAMERA, "look_at": ["4 * t - 2", "1 - 2 * t", 0]}),
            "gas": cloud(forces=[{"wind": [1.2, 0.6, 0]}], box=[8, 8, 4], cells=48),
        }
        for name, scene in scenes.items():
            with self.subTest(name):
                now, then = (self.of("motion", scene, at=at) for at in (0.5, 0.5 + 1 / 30))
                moved = centre(then) - centre(now)
                self.assertGreater(np.abs(moved).min(), 0.3)
                self.assertNear(np.average(now[..., :2].reshape(-1, 2), 0, now[..., 3].ravel()), moved, 0.08)

    def test_a_turning_object_moves_by_its_angular_speed(self):
        motion = self.of("motion", stage(objects={"ball": ball(rotation=[0, "90 * t", 0])}))
        self.assertNear(motion[MIDDLE, MIDDLE, :2], (np.sin(np.radians(3)) * FOCAL / (AWAY - 1), 0), 0.02)

    def test_a_turned_figure_is_a_ball_and_one_in_a_plane_is_flat(self):
        y, x = (np.mgrid[:SIDE, :SIDE] + 0.5 - MIDDLE) / (FOCAL / AWAY * 1.5)
        inside = x * x + y * y < 0.8
        found = self.of("normal", stage(emitters={"a": one(size=3, angle=70, draw="disc")}))
        self.assertNear(found[inside][:, :3], np.stack([x, -y, np.sqrt(np.maximum(1 - x * x - y * y, 0))], 2)[inside], 0.03)
        found = self.of("normal", stage(emitters={"a": one(position=[1, 0, 0], size=3, draw={"as": "disc", "facing": [2, 1, 2]})}))
        self.assertNear(found[found[..., 3] > 0.5][:, :3], np.array([2, 1, 2]) / 3, 0.01)

    def test_a_ball_of_thick_gas_has_the_depth_and_normals_of_its_surface(self):
        scene = cloud(draw={"density": 40, "edge": 0.3})
        self.assertNear(self.of("depth", scene)[MIDDLE, MIDDLE, 0], AWAY - 1.05, 0.15)
        aside = round(0.6 * FOCAL / (AWAY - 0.9))
        self.assertNear(self.of("normal", scene)[MIDDLE - aside, MIDDLE, :3], (0, 0.56, 0.83), 0.1)

    def test_emission_is_the_picture_with_its_lights_off(self):
        scene = stage(gases={"air": gas(LIVELY, draw={"density": 4, "light": 0})}, lights={"sun": {"sun": [1, 1, 1]}},
                      objects={"ball": ball(position=[1.5, 1, 0], material={"emissive": "#004080"})},
                      post={"dither": False, "exposure": 1},
                      emitters={"fuel": burner(), "spark": one(position=[-1, 1, 0], size=1, color="red"),
                                "smoke": one(position=[-1, 1, 1], size=1, alpha=0.5, draw="puff")})
        self.render(scene, "--pass", "emission=emission.png")
        dark = self.still({**scene, "lights": {"sun": {"sun": [1, 1, 1], "intensity": 0}}}, size=(SIDE, SIDE))
        self.assertGreater(dark[MIDDLE:, :, 0].max(), 100)
        self.assertNear(self.picture("emission.png"), dark, 1)

    def test_six_way_maps_relight_as_a_direct_render(self):
        puffs = {"shape": {"sphere": 1}, "bursts": 60, "life": 9, "speed": 0, "size": 1.3, "angle": "0..360", "alpha": 0.6,
                 "color": "white", "draw": {"as": {"puff": {"erosion": 0.1}}}}
        scenes = {"gas": cloud(), "puffs": stage(emitters={"a": puffs}),
                  "object": stage(objects={"ball": ball(material={"color": "white", "specular": 0})})}
        for name, scene in scenes.items():
            self.render(scene, "--pass", "six-way=maps.exr")
            positive, negative = self.floats("maps-positive.exr"), self.floats("maps-negative.exr")
            for sun in (1, 0, 0), (0, 1, 0), (0, 0, -1), (-1, 0, 0), (0, -1, 0), (0, 0, 1), (0.6, 0.64, 0.48):
                with self.subTest(name, sun=sun):
                    toward = np.array(sun) * (1, 1, -1)
                    relit = (np.where(toward > 0, positive[..., :3], negative[..., :3]) @ toward**2) * positive[..., 3]
                    lit = {**scene, "lights": {"sun": {"sun": sun, "intensity": 0.5, "shadow": True}}}
                    direct = 2 * to_linear(self.still(lit, size=(SIDE, SIDE))[..., 1] / 255)
                    covered = positive[..., 3] > 0.1
                    self.assertLess(np.abs(relit - direct)[covered].mean(), 0.04 if max(np.abs(sun)) == 1 else 0.2)

    def test_the_negative_maps_alpha_is_the_emission(self):
        scene = stage(emitters={"spark": one(size=2, color="#808080")})
        self.render(scene, "--pass", "six-way=maps.png", "-o", "picture.png")
        positive, negative, picture = (self.picture(f"{name}.png").reshape(-1, 4)
                                       for name in ("maps-positive", "maps-negative", "picture"))
        self.assertGreater(picture[:, 0].max(), 100)
        self.assertNear(negative[:, 3], picture[:, 0], 1)
        self.assertNear(positive[:, 3], 0, 0)

    def test_whole_numbers_hold_what_the_manual_says(self):
        scene = stage(emitters={"a": one(position=[-3, 0, 5], direction=[1, 0, 0], speed=6, size=1, draw="square")})
        self.render(scene, "--depth", 16, *(word for name in ("depth", "motion", "normal") for word in ("--pass", f"{name}={name}.png")))
        depth, motion, normal = (self.picture(f"{name}.png")[MIDDLE, MIDDLE] / 255 for name in ("depth", "motion", "normal"))
        self.assertNear(depth, [AWAY / (AWAY + 5)] * 3 + [1], 0.01)
        self.assertNear(motion, (0.5 + 0.5 * (6 / 30 * FOCAL / 5) / (SIDE / 8), 0.5, 0, 1), 0.01)
        self.assertNear(normal, (0.5, 0.5, 1, 1), 0.03)

    def test_passes_leave_the_picture_alone_and_are_the_same_in_any_range(self):
        scene = self.scene(stage(gases={"air": gas(LIVELY)}, emitters={"fuel": burner(), "puffs": {"rate": 30, "draw": "puff", "size": 1}},
                                 objects={"floor": {"plane": {}, "position": [0, -1.5, 0], "material": {"reflect": 0.3}}},
                                 lights={"sun": {"sun": [1, 1, 1], "shadow": True}}))
        passes = [word for name in ("depth", "six-way", "motion") for word in ("--pass", f"{name}={name}/%d.png")]
        common = ("-q", "-s", "48x48", "-f")
        self.assertSameBytes(self.raw(scene, *common, "10-17", *passes), self.raw(scene, *common, "10-17"))
        names = ("depth/15.png", "six-way/15-positive.png", "motion/15.png")
        first = [self.read(name) for name in names]
        for options in ("15", "-j", 1), ("12-16", "--resume", "-j", 8):
            self.sparkreel("render", scene, *common, *options, *passes)
            self.assertEqual([self.read(name) for name in names], first)

    def test_mistakes_are_named(self):
        self.refused("render", "sparks", "--pass", "z=z.exr", saying="emission, depth, motion, normal")
        self.refused("render", "sparks", "--pass", "depth", saying="NAME=PATH")
        self.refused("render", "sparks", "--pass", "depth=a.wav", saying="cannot hold the pass depth")
        self.refused("render", "sparks", "--pass", "depth=a.mov", "-o", "a.mov", saying="written twice")
