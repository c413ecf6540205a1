"""A transparent clip composites as other renderers' clips do."""

import numpy as np
from support import Case, one, to_linear

CLEAR = ("--background", "transparent")
WAYS = ([], ["--quality", "reference"], ["--supersample", 2], ["-D", "color_space=display"], ["-D", "post.bloom=0.000001"])


def scene(**emitters):
    return {"size": "64x64", "camera": "pixels", "post": {"dither": False}, "emitters": emitters}


def disc(color, alpha, size=40, x=32, **draw):
    return one(position=[x, 32], size=size, color=color, alpha=alpha, draw={"as": "disc", "blend": "alpha", **draw})


def over(picture, level):
    cover = picture[..., 3:] / 255
    return picture[..., :3] * cover + level * (1 - cover)


class Alpha(Case):
    def test_what_covers_keeps_its_own_colour_and_alpha(self):
        for options in WAYS:
            for color, alpha, expected in (("#606060", 0.2, (96, 96, 96, 51)), ("white", 0.6, (255, 255, 255, 153)),
                                           ("#c02008", 0.04, (192, 32, 8, 10)), ("#2060a0", 1, (32, 96, 160, 255))):
                picture = self.still(scene(a=disc(color, alpha)), *CLEAR, *options)
                self.assertNear(picture[32, 32], expected, 1)
                with self.subTest(options):
                    self.assertNear(picture[picture[..., 3] > 4][:, :3], expected[:3], 2)

    def test_an_objects_edge_keeps_its_colour(self):
        ball = {"sphere": 20, "position": [32, 32], "material": {"color": "black", "emissive": "#604020", "specular": 0}}
        picture = self.still({**scene(), "objects": {"ball": ball}}, *CLEAR)
        edge = picture[(picture[..., 3] > 20) & (picture[..., 3] < 235)]
        self.assertGreater(len(edge), 30)
        self.assertNear(edge[:, :3], picture[32, 32, :3], 3)

    def test_premultiplied_is_straight_times_alpha(self):
        picture = self.still(scene(a=disc("#606060", 0.2)), *CLEAR, "--alpha", "premultiplied")
        self.assertNear(picture[32, 32], (19, 19, 19, 51), 1)

    def test_light_over_black_is_the_opaque_render(self):
        glow = scene(a=one(position=[32, 32], size=60, color="orange", draw={"intensity": 3}))
        for options in WAYS:
            picture = self.still(glow, *CLEAR, *options)
            self.assertNear(over(picture, 0), self.still(glow, *options)[..., :3], 1.5)
            self.assertNear(picture[picture[..., 3] > 0][:, :3].max(axis=1), 255, 1)

    def test_thin_smoke_across_a_halo_leaves_no_dark_patch_and_no_pale_rim(self):
        halo = one(position=[32, 32], size=200, color="#804010")
        smoke = disc("#303030", 0.1, size=30, x=20)
        for options in WAYS:
            for emitters in ({"halo": halo, "smoke": smoke}, {"smoke": smoke, "halo": halo}):
                both = self.still(scene(**emitters), *CLEAR, *options)
                bare = self.still(scene(halo=halo), *CLEAR, *options)
                self.assertNear(over(both, 0), self.still(scene(**emitters), *options)[..., :3], 8)
                # Over white it takes away about a tenth of what showed through, and never adds.
                darkening = (over(bare, 255) - over(both, 255))[..., 1]
                self.assertGreater(darkening[32, 20], 5)
                self.assertNear(darkening, 12, 14)

    def test_what_is_brighter_than_white_glows_through_its_alpha(self):
        flame = scene(a=disc("orange", 0.25, intensity=12))
        self.assertNear(over(self.still(flame, *CLEAR), 0)[32, 32], self.still(flame)[32, 32, :3], 12)

    def test_exposure_changes_colour_and_not_coverage(self):
        picture = self.still(scene(a=disc("#606060", 0.2)), *CLEAR, "-D", "post.exposure=1")
        self.assertNear(picture[32, 32], (133, 133, 133, 51), 1)

    def test_exr_holds_linear_colour_times_coverage(self):
        for space in ("linear", "display"):
            self.sparkreel("render", self.scene(scene(a=disc("#606060", 0.2))), *CLEAR, "--at", 0.5, "-o", "a.exr",
                           "-D", f"color_space={space}")
            green, blue, red, alpha = np.frombuffer(self.decode("a.exr", "gbrapf32le"), "<f4").reshape(4, 64, 64)[:, 32, 32]
            self.assertNear([red, green, blue], to_linear(96 / 255) * 0.2, 2e-4)
            self.assertNear(alpha, 0.2, 1e-3)

    def test_a_sheets_clear_texels_take_the_colour_of_their_nearest_neighbours(self):
        pair = scene(a=disc("red", 1, size=12, x=24), b=disc("#0000ff", 1, size=12, x=40))
        self.sparkreel("render", self.scene(pair), *CLEAR, "-f", 15, "-o", "sheet.json")
        sheet = np.frombuffer(self.decode("sheet.png"), np.uint8).reshape(64, 64, 4).astype(int)
        self.assertNear(sheet[24:40, :31, :3], (255, 0, 0), 1)
        self.assertNear(sheet[24:40, 33:, :3], (0, 0, 255), 1)
        self.assertNear(sheet[..., :3].sum(axis=-1), 255, 8)
        self.assertNear(sheet[..., 3], self.still(pair, *CLEAR)[..., 3], 0)
