"""Shadows on a white wall at z = 0, seen face on, compared with where rays go and with the Beer-Lambert law."""

import numpy as np
from support import Case, one, png_bytes, to_linear

SIDE, WIDTH = 128, 8
PIXEL = WIDTH / SIDE
X, Y = np.meshgrid((np.arange(SIDE) + 0.5) * PIXEL - WIDTH / 2, WIDTH / 2 - (np.arange(SIDE) + 0.5) * PIXEL)
WALL = {"plane": {}, "rotation": [90, 0, 0]}
AMBIENT, SUN = 0.2, 0.6  # on the wall
# It moves a shadow left by its caster's height, so what is at CASTER is out of the picture and its shadow is in the middle.
SLANT = {"sun": [1, 0, 1], "intensity": SUN * 2**0.5, "shadow": True}
CASTER = [6, 1, 6]
TILE = {"box": [2, 1, 0.01], "position": CASTER}
GREY = 128


def staged(light=SLANT, objects=None, wall=WALL, **scene):
    return {"size": f"{SIDE}x{SIDE}", "camera": {"view": "orthographic", "position": [0, 0, 20], "frame": [WIDTH, WIDTH]},
            "post": {"dither": False}, "lights": {"sky": {"ambient": "white", "intensity": AMBIENT}, "key": light},
            "objects": {"wall": wall, **(objects or {})}, **scene}


def middle_and_area(shade):
    return [np.average(X, weights=shade), np.average(Y, weights=shade), shade.sum() * PIXEL**2]


class ShadowCase(Case):
    def picture(self, scene, *options):
        return self.still(scene, "--cache", "none", *options, size=(SIDE, SIDE))

    def light(self, scene, *options):
        return to_linear(self.picture(scene, *options)[..., 1] / 255)

    def shade(self, scene, *options):
        """The share of the key light that each pixel of the wall has lost."""
        lit = self.light(scene, "-D", "lights.key.shadow=false", *options)
        return (lit - self.light(scene, *options)) / (lit - AMBIENT)


class Solids(ShadowCase):
    def test_a_sun_casts_an_objects_outline_and_leaves_the_ambient_light(self):
        for wall in (WALL, {**WALL, "plane": 10}):
            scene = staged(objects={"tile": TILE}, wall=wall)
            self.assertNear(middle_and_area(self.shade(scene)), [0, 1, 2], 0.06)
            light = self.light(scene)
            self.assertNear(light[(abs(X) < 0.8) & (abs(Y - 1) < 0.3)], AMBIENT, 0.005)
            self.assertNear(light[(abs(X) > 1.2) | (abs(Y - 1) > 0.7)], AMBIENT + SUN, 0.01)

    def test_a_point_magnifies_it_across_the_faces_of_its_cube(self):
        # The shadow's middle is on the seam between two faces, and the caster is halfway there.
        lamp = {"point": [12, 0, 12], "reach": 15, "shadow": True}
        shade = self.shade(staged(lamp, {"tile": {**TILE, "position": [6, 0.5, 6]}}))
        self.assertNear(middle_and_area(shade), [0, 1, 8], 0.2)
        self.assertNear(shade[(abs(X) < 1.5) & (abs(Y - 1) < 0.7)], 1, 0.02)

    def test_a_model_particle_casts_as_an_object_does(self):
        ball = one(position=CASTER, size=2, draw={"as": {"model": {"of": "sphere"}}})
        self.assertNear(middle_and_area(self.shade(staged(emitters={"ball": ball}))), [0, 1, np.pi * 2**0.5], 0.1)

    def test_a_curved_surface_does_not_shade_itself(self):
        for light in (SLANT, {"point": [5, 0, 6], "reach": 3.5, "shadow": True}):
            scene = staged(light, {"ball": {"sphere": 3}}, {**WALL, "position": [0, 0, -9]})
            change = self.light(scene) - self.light(scene, "-D", "lights.key.shadow=false")
            self.assertNear(change[np.hypot(X, Y) < 2.9], 0, 0.02)

    def test_no_light_leaks_where_one_shadow_lies_on_another(self):
        shade = self.shade(staged(objects={"near": {"box": [3, 3, 0.01], "position": [6, 0, 6]},
                                           "far": {"box": [1, 1, 0.01], "position": [8, 0, 8]}}))
        self.assertNear(shade[(abs(X) < 1.2) & (abs(Y) < 1.2)], 1, 0.02)

    def test_softness_widens_an_edge_and_keeps_its_place(self):
        widths = []
        for softness in (3, 6):
            ball = {"sphere": 0.1, "position": [0, 9, 0]}  # widens the map, and with it every edge
            shade = self.shade(staged({**SLANT, "softness": softness}, {"tile": {**TILE, "box": [4, 4, 0.01]}, "ball": ball}))
            edge = shade[48, SIDE // 2:]
            self.assertNear(edge.sum() * PIXEL, 2, 0.08)
            widths.append(np.sum(edge * (1 - edge)))
        self.assertNear(widths[1] / widths[0], 2, 0.3)

    def test_a_shadow_follows_its_caster_within_a_quarter_of_a_pixel(self):
        scene = staged(objects={"tile": {**TILE, "position": ["6 + 0.3 * t", 1, 6]}})
        film = np.frombuffer(self.raw(scene, "--frames", "0-7"), np.uint8).reshape(-1, SIDE, SIDE, 4)
        light = to_linear(film[..., 1] / 255)
        places = [middle_and_area(frame[0, 0] - frame)[0] for frame in light]
        self.assertNear(places, 0.3 * np.arange(8) / 30, PIXEL / 4)

    def test_a_shadow_holds_still_while_the_camera_moves(self):
        # A pixel a frame, past a wall that is too large for one map.
        scene = staged(objects={"tile": TILE}, wall={**WALL, "plane": 100})
        scene["camera"].update(position=[f"{30 * PIXEL} * t", 0, 20], look_at=[f"{30 * PIXEL} * t", 0, 0])
        film = np.frombuffer(self.raw(scene, "--frames", "0-3"), np.uint8).reshape(-1, SIDE, SIDE, 4).astype(int)
        self.assertGreater(np.ptp(film[0, ..., 1]), 100)
        self.assertNear(film[1:, :, :-1], film[:-1, :, 1:], 2)

    def test_a_cue_places_and_scales_a_shadow(self):
        self.write("part.yaml", {"lights": {"key": SLANT}, "objects": {"tile": {"box": [1, 0.5, 0.01], "position": [3, 0, 3]}}})
        scene = staged({"ambient": "black"}, cues=[{"effect": "part.yaml", "position": [0, 1, 0], "scale": 2}])
        light = self.light(scene)
        self.assertNear(middle_and_area((light[0, 0] - light) / SUN), [0, 1, 2], 0.06)

    def test_under_a_camera_in_pixels(self):
        tile = {"box": [32, 16, 0.1], "position": [64 + 96, 48, 96]}
        scene = staged(objects={"tile": tile}, wall={"box": [400, 400, 1], "position": [64, 64, -0.5]}, camera="pixels")
        self.assertNear(middle_and_area(self.shade(scene)), [0, 1, 2], 0.06)

    def test_water_reflects_a_shadow(self):
        water = {"plane": {}, "position": [0, -0.01, 0], "material": {"reflect": 1}}
        scene = staged(objects={"tile": TILE, "water": water}, wall={"box": [20, 20, 0.01]},
                       camera={"position": [0, 0.5, 40], "look_at": [0, 0, 0], "frame": [WIDTH, WIDTH]})
        self.assertNear(self.light(scene)[[48, 80, 110], 64], [AMBIENT, AMBIENT, AMBIENT + SUN], 0.02)

    def test_ambient_light_casts_none(self):
        self.refused("info", self.scene({"lights": {"a": {"ambient": "white", "shadow": True}}}),
                     saying=["scene.yaml:1:", "casts no shadow"])


def slab(depth, position):
    """Faint discs, 3 m by 3 m, of that optical depth face on."""
    count, size = 4000, 0.4
    return one(bursts=count, even=True, position=position, shape={"box": [3, 3, 0.5]}, size=size,
               alpha=depth * 9 / (count * np.pi * size**2 / 4), draw="disc")


class Smoke(ShadowCase):
    def test_thin_puffs_take_as_much_light_as_they_cover(self):
        puff = one(bursts=16, size=3, alpha=0.01, color="black", draw={"as": {"puff": {"erosion": 0}}})
        alone = self.picture(staged(wall={**WALL, "visible": False}, emitters={"puff": puff}), "--background", "transparent")
        covered = alone[..., 3].sum() / 255 * PIXEL**2
        lamp = {"point": [120, 0, 120], "reach": 150, "shadow": True}
        for light, magnified in ((SLANT, 1), (lamp, 120 / 114)):
            x, y, area = middle_and_area(self.shade(staged(light, emitters={"puff": {**puff, "position": CASTER}})))
            self.assertNear([x, y], [0, magnified], 0.1)
            self.assertNear(area / (covered * 2**0.5 * magnified**2), 1, 0.2)

    def test_a_slab_follows_beer_and_lambert(self):
        for depth in (0.3, 1):
            shade = self.shade(staged(emitters={"slab": slab(depth, CASTER)}))
            # A tenth of the light is scattered on, and goes four times as deep.
            through = 0.9 * np.exp(-depth * 2**0.5) + 0.1 * np.exp(-depth * 2**0.5 / 4)
            self.assertNear(1 - shade[(abs(X) < 0.5) & (abs(Y - 1) < 0.5)].mean(), through, 0.04)

    def test_particles_are_shaded_by_smoke_and_by_objects(self):
        probe = one(position=[0, 1, 0], size=0.2, draw={"as": "square", "lit": True})
        light = {**SLANT, "intensity": SUN}
        for casters, through in (({"emitters": {"probe": probe}}, 1), ({"emitters": {"probe": probe}, "objects": {"tile": TILE}}, 0),
                                 ({"emitters": {"probe": probe, "slab": slab(1, CASTER)}},
                                  0.75 * np.exp(-(2**0.5)) + 0.25 * np.exp(-(2**0.5) / 4))):
            self.assertNear(self.light(staged(light, wall={**WALL, "visible": False}, **casters))[48, 64], AMBIENT + SUN * through, 0.03)

    def test_covering_emitters_of_one_layer_sort_together(self):
        for size in (0.5, 6):  # splats and quads
            def card(color, z, **draw):
                return one(position=[0, 0, z], size=size, color=color, alpha=0.5, draw={"as": "square", **draw})

            def colour(shadow, **draw):
                emitters = {"near": card("red", 3), "light": one(alpha=0), "far": card("blue", 1, **draw), "between": card("lime", 2)}
                scene = staged({**SLANT, "shadow": shadow}, wall={**WALL, "visible": False}, emitters=emitters)
                return to_linear(self.picture(scene)[64, 64, :3] / 255)

            self.assertNear(colour(True), [1 / 2, 1 / 4, 1 / 8], 0.01)
            self.assertNear(colour(True, layer=1), [1 / 4, 1 / 8, 1 / 2], 0.01)
            self.assertNear(colour(False), [1 / 8, 1 / 2, 1 / 4], 0.01)

    def test_copies_of_an_effect_share_its_daylight(self):
        self.write("part.yaml", {"lights": {"key": SLANT, "sky": {"ambient": "white", "intensity": 0.1}}})
        scene = staged({"ambient": "black"}, cues=[{"effect": "part.yaml", "repeat": 3}])
        self.assertNear(self.light(scene), AMBIENT + 0.1 + SUN, 0.01)

    def test_a_frame_is_the_same_alone_and_on_any_threads(self):
        thrown = {"position": [1, 0, 1], "rate": 300, "life": "0.1..0.6", "spread": 180, "speed": 3}
        scene = staged(objects={"tile": {**TILE, "position": ["6 + step(0.3, t)", 1, 6]}},
                       emitters={"smoke": {**thrown, "size": 1, "draw": "puff"}, "dust": {**thrown, "size": 0.3, "draw": "puff"},
                                 "chips": {**thrown, "rate": 20, "size": 0.3, "draw": "model"}})
        scene["lights"]["lamp"] = {"point": [-2, 0, 3], "reach": 1, "shadow": True, "softness": 3}
        alone = self.raw(scene, "--frames", 20, "-j", 1)
        self.assertSameBytes(self.raw(scene, "--frames", "0-20", "-j", 3)[-len(alone):], alone)


class Catching(ShadowCase):
    CATCHER = {**WALL, "catch_shadow": True}
    LOST = SUN / (SUN + AMBIENT)

    def plate(self):
        return self.write("plate.png", png_bytes(np.full((SIDE, SIDE, 4), [GREY, GREY, GREY, 255])))

    def test_footage_loses_the_suns_share_of_its_light(self):
        picture = self.picture(staged(objects={"tile": TILE}, wall=self.CATCHER), "--background", self.plate())
        self.assertNear(picture[(abs(X) > 1.2) | (abs(Y - 1) > 0.7), :3], GREY, 0)
        shade = 1 - to_linear(picture[..., 1] / 255) / to_linear(GREY / 255)
        self.assertNear(middle_and_area(shade / self.LOST), [0, 1, 2], 0.06)

    def test_its_alpha_gives_the_same_picture_in_ffmpeg(self):
        scene = staged(objects={"tile": TILE, "ball": {"sphere": 0.4, "position": [-1, 1, 0.5]}}, wall=self.CATCHER)
        self.sparkreel("render", self.scene(scene), "--at", 0.5, "--background", "transparent", "-o", "over.png")
        laid = self.tool("ffmpeg", "-v", "error", "-i", self.plate(), "-i", "over.png", "-filter_complex", "overlay=format=rgb",
                         "-f", "rawvideo", "-pix_fmt", "rgba", "-")
        error = np.frombuffer(laid, np.uint8).reshape(SIDE, SIDE, 4) - self.picture(scene, "--background", "plate.png")
        self.assertNear(error[abs(np.hypot(X + 1, Y - 1) - 0.4) > 1.5 * PIXEL], 0, 2)

    def test_an_exr_holds_the_linear_share(self):
        scene = self.scene(staged(objects={"tile": TILE}, wall=self.CATCHER))
        self.sparkreel("render", scene, "--at", 0, "--background", "transparent", "-o", "over.exr")
        planes = np.frombuffer(self.decode("over.exr", "gbrapf32le"), "<f4").reshape(4, SIDE, SIDE)
        self.assertNear(planes[:, 48, 64], [0, 0, 0, self.LOST], 0.005)

    def test_a_points_light_is_added_and_covers_nothing(self):
        scene = staged({"point": [0, 0, 2], "reach": 1, "radius": 0}, wall=self.CATCHER)
        expected = 2 / (X**2 + Y**2 + 4) ** 1.5
        self.assertNear(self.light(scene, "--background", self.plate()), to_linear(GREY / 255) + expected, 0.006)
        clip = self.picture(scene, "--background", "transparent")
        self.assertNear(to_linear(clip[..., 1] * clip[..., 3] / 255**2), expected, 0.005)

    def test_scenery_catches_only_once_it_is_held_out(self):
        scene = staged(objects={"tile": TILE}, wall={**self.CATCHER, "scenery": True})
        self.assertNear(self.light(scene)[[48, 100], 64], [AMBIENT, AMBIENT + SUN], 0.01)
        self.assertNear(self.light(scene, "--background", "white")[[48, 100], 64], [1 - self.LOST, 1], 0.01)

    def test_a_gas_casts_a_shadow_under_itself(self):
        feeder = {"shape": {"sphere": 0.3}, "position": [0, 1, 0], "rate": 2000, "life": 0.1, "size": 0.2, "speed": 0, "draw": "none",
                  "feed": {"gas": "air", "fuel": 0, "heat": 0, "smoke": 1}}
        self.write("cloud.yaml", {"gases": {"air": {"cells": 24}}, "emitters": {"feeder": feeder}})
        scene = staged(wall=self.CATCHER, cues=[{"effect": "cloud.yaml", "position": [6, 0, 6]}])
        alpha = self.picture(scene, "--background", "transparent")[..., 3]
        self.assertNear(middle_and_area(alpha)[:2], [0, 1], 0.15)
