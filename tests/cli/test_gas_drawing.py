"""Smoke against the Beer-Lambert law, alone and with what stands in it, behind it and below it."""

import numpy as np
from gases import gas, puff
from support import Case, one, to_linear
from test_world import AHEAD, FLAT_LIGHT, glowing, light, middle, square, world

ORANGE = [255, 128, 64]


def slab(density, color="black", **keys):
    """The ball is so much wider than the box that it fills it evenly, from z = -0.5 to 0.5."""
    return world(**{"camera": {**AHEAD, "view": "orthographic"}, "lights": FLAT_LIGHT,
                    "gases": {"air": gas(box=[3, 3, 1], cells=48, draw={"density": density})},
                    "emitters": {"smoke": puff(40, color=color), **keys.pop("emitters", {})}, **keys})


class Slab(Case):
    def centre(self, scene, *options):
        return self.still(scene, *options)[28:36, 28:36].mean((0, 1))

    def test_alpha_is_what_the_smoke_stops(self):
        for quality in ("draft", "normal", "reference"):
            for density in (0.1, 1, 3):
                alpha = self.centre(slab(density), "--background", "transparent", "--quality", quality)[3]
                self.assertNear(alpha, 255 * (1 - np.exp(-density)), 1.5)

    def test_a_background_shows_through_by_the_rest(self):
        for density in (0.1, 1, 3):
            seen = self.centre(slab(density), "--background", "#ff8040")[:3]
            self.assertNear(to_linear(seen / 255), to_linear(np.divide(ORANGE, 255)) * np.exp(-density), 0.008)

    def test_a_slanting_ray_crosses_more(self):
        aslant = slab(1, camera={**AHEAD, "position": [2.4, 0, 3.2], "view": "orthographic"})
        self.assertNear(self.centre(aslant, "--background", "transparent")[3], 255 * (1 - np.exp(-1 / 0.8)), 1.5)

    def test_thin_smoke_in_even_light_has_its_own_colour(self):
        pixel = self.centre(slab(0.1, "#ff8040"), "--background", "transparent")
        self.assertNear(pixel[:3], ORANGE, 6)
        self.assertNear(pixel[3], 255 * (1 - np.exp(-0.1)), 1)

    def test_smokes_of_two_colours_keep_them(self):
        two = slab(0.3, emitters={"smoke": puff(position=[-0.7, 0, 0], color="red"),
                                  "other": puff(position=[0.7, 0, 0], color="blue")})
        picture = self.still(two, "--background", "transparent")
        self.assertNear(picture[32, [21, 43], :3], [[255, 0, 0], [0, 0, 255]], 12)

    def test_an_object_hides_what_is_behind_it(self):
        for z, before in (1, 0), (0.25, 0.25), (-0.25, 0.75), (-1, 1):
            card = slab(2, objects={"card": square(0.5, position=[0, 0, z], material=glowing())})
            self.assertNear(light(self.still(card))[28:36, 28:36].mean(), np.exp(-2 * before), 0.015)

    def test_a_spark_is_dimmed_by_what_is_before_it(self):
        for draw in ({"size": 0.1}, {"size": 0.5, "alpha": 0.5}, {"size": 2.2, "draw": "disc"}):
            def brightness(density, z):
                return light(self.still(slab(density, emitters={"spark": one(position=[0, 0, z], **draw)}))).sum()

            with self.subTest(draw):
                self.assertNear([brightness(1.5, z) / brightness(0, z) for z in (1, 0.25, -0.25, -1)],
                                np.exp(-1.5 * np.array([0, 0.25, 0.75, 1])), 0.04)


class Water(Case):
    def test_smoke_is_mirrored_as_far_below_as_it_is_above(self):
        """The mirror is at y = -0.75, which in the plane z = 0 is row 88 of 128."""
        water = {"plane": {}, "position": [0, -0.75, 0], "material": {"color": "black", "reflect": 1}}
        scene = world(objects={"water": water}, lights=FLAT_LIGHT, gases={"air": gas(cells=64, draw={"density": 1})},
                      emitters={"a": puff(0.6, position=[0.5, -0.25, 0], color="white")})
        picture = light(self.still(scene, size=(128, 128)))
        above, below = picture[:88], picture[88:]
        self.assertNear([middle(above), middle(below)], [[80, 72], [80, 16]], 0.7)
        self.assertNear(below.sum() / above.sum(), 1, 0.1)
