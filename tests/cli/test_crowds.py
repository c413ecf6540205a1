"""A frame of a great many particles is the same however it is reached, on every way of drawing."""

import numpy as np
from support import Case, png_bytes

# About 100,000 are alive, and short uneven lives leave dead lanes among them, which a seek never makes.
CROWD = {"shape": {"box": {"size": [8, 4.5, 2]}}, "rate": 500000, "life": "0.05..0.35", "speed": "0..2", "spread": 180,
         "color": "orange..cyan", "alpha": 0.1}
# One in a thousand differs from the rest, and so would change the way that its batch is drawn.
RARE = "rand() < 0.001"
LOOKS = {
    "points": {"size": 0.01},
    "points_and_quads": {"size": "0.01 + 0.3 * rand() ^ 9"},
    "textured": {"size": f"if({RARE}, 1.5, 0.15)", "draw": {"texture": "noise.png", "blend": "add"}},
    "textured_in_order": {"size": f"if({RARE}, 1.5, 0.15)", "draw": {"texture": "noise.png"}},
    "discs_in_order": {"size": f"if({RARE}, 0.4, 0.02)", "draw": "disc"},
    "streaks": {"size": "0.005..0.05", "draw": {"as": {"streak": 0.05}}},
    "ribbons": {"size": f"if({RARE}, 0.2, 0.01)", "draw": {"as": {"ribbon": {"length": 0.05}}}},
    "puffs": {"size": f"if({RARE}, 2, 0.1)", "draw": {"as": "puff", "blend": "add"}},
    "cards": {"size": "0.02..0.1", "draw": "card"},
    "laid": {"size": f"if({RARE}, 2, 0.05)", "draw": {"as": "ring", "facing": [0, 1, 0.3], "blend": "add"}},
    "screened": {"size": 0.05, "draw": {"blend": "screen"}},
    "models": {"size": 0.03, "rate": 100000, "draw": {"as": {"model": {"box": 1}}}},
}
WORLD = {"objects": {"ball": {"sphere": 1}, "lake": {"plane": 30, "position": [0, -1.5, 0], "material": {"reflect": 0.8, "ripple": 0.2}}},
         "fog": {"density": 0.05}, "post": {"bloom": 0.3}}
LENS = {"shutter": 180, "aperture": 0.1, "focus": 6}


class Crowds(Case):
    def check(self, look, *options, lens=None, **keys):
        self.write("noise.png", png_bytes(np.random.default_rng(1).integers(0, 256, (32, 32, 4))))
        camera = {"position": [0, 0, 6], "look_at": [0, 0, 0], "fov": 45, **(lens or {})}
        scene = self.scene({"size": "256x144", "fps": 15, "camera": camera, "emitters": {"a": {**CROWD, **look}}, **keys})
        self.sparkreel("render", scene, "--depth", 16, "-f", "12-14", "-j", 3, "-o", "range/#.png", *options)
        self.sparkreel("render", scene, "--depth", 16, "-f", 14, "-j", 1, "-o", "alone/#.png", *options)
        self.assertGreater(len(self.read("alone/14.png")), 50000)
        self.assertSameBytes(self.read("range/14.png"), self.read("alone/14.png"))

    def test_through_a_lens(self):
        self.check(LOOKS["points_and_quads"], lens=LENS)
        self.check(LOOKS["discs_in_order"], lens=LENS)

    def test_lighting_a_world_that_mirrors_them(self):
        self.check({**LOOKS["points_and_quads"], "light": 0.01}, **WORLD)

    def test_at_the_other_qualities(self):
        for quality in ("draft", "reference"):
            self.check(LOOKS["textured"], "--quality", quality)


for name, each in LOOKS.items():
    setattr(Crowds, f"test_{name}", lambda self, look=each: self.check(look))
