"""Sprite sheets on a grid: their timing, cells, trimming, formats and descriptions."""

import json
import re

import numpy as np
from support import Case, one

DISC = {"as": "disc", "blend": "alpha"}
# A unit is a pixel, from the top left. The disc sweeps x from 20 to 36, and y from 40 to 48, on the grid's four frames.
SWEEP = {"size": "64x64", "duration": 1, "camera": "pixels", "emitters": {
    "a": one(position=[24, 44], direction=[1, 0], spread=0, speed=32 / 3, size=8, color="#40c080", draw=DISC)}}
WALL = {"size": "16x16", "duration": 1, "camera": "pixels",
        "emitters": {"a": one(position=[8, 8], size=400, color="#40c080", draw=DISC)}}
FOUR = "--grid", "2x2"


class Flipbook(Case):
    def render(self, scene, *options):
        return self.sparkreel("render", self.scene(scene), *options)

    def picture(self, name, pixels="rgba", kind=np.uint8):
        stream = self.probe(name)
        return np.frombuffer(self.decode(name, pixels), kind).reshape(stream["height"], stream["width"], 4).astype(float)

    def sheet(self, scene, *options):
        """The description, the picture, and the frames as the description cuts them."""
        self.render(scene, *options, "-o", "a.json")
        atlas = json.loads(self.read("a.json"))
        picture = self.picture(atlas["meta"]["image"])
        boxes = [atlas["frames"][name]["frame"] for name in atlas["animations"]["a"]]
        return atlas, picture, np.array([picture[box["y"]:, box["x"]:][:box["h"], :box["w"]] for box in boxes])


class Timing(Flipbook):
    def test_the_cells_are_the_clips_frames_at_the_rate_that_fills_the_grid(self):
        frames = self.sheet(SWEEP, *FOUR)[2]
        clip = np.frombuffer(self.raw(SWEEP, "-r", 4, "--background", "transparent"), np.uint8).reshape(frames.shape)
        self.assertNear(frames * (frames[..., 3:] > 0), clip, 0)

    def test_options_decide_the_rate_and_the_count(self):
        brief = {**SWEEP, "emitters": {"a": {**SWEEP["emitters"]["a"], "life": 0.5}}}
        for scene, line, fps, count in [(SWEEP, "-d 0.25", 16, 4), (SWEEP, "-r 29.97", 30000 / 1001, 4),
                                        (SWEEP, "-d 0.3 -r 10", 10, 3), (SWEEP, "-f 0,9", 30, 2), (brief, "", 8, 4),
                                        (SWEEP, "--speed 2", 8, 4)]:
            with self.subTest(line):
                self.render(scene, *FOUR, *line.split(), "-o", "a.json")
                atlas = json.loads(self.read("a.json"))
                self.assertNear(atlas["meta"]["fps"], fps, 1e-6)
                self.assertEqual((len(atlas["frames"]), atlas["meta"]["size"]), (count, {"w": 128, "h": 128}))

    def test_trimming_ends_when_nothing_shows(self):
        hidden = {**SWEEP, "emitters": {"a": {**SWEEP["emitters"]["a"], "alpha": "t < 0.45"}}}
        self.assertEqual(self.sheet(hidden, *FOUR, "--trim")[0]["meta"]["fps"], 8)
        self.assertEqual(self.sheet(hidden, *FOUR, "--trim", "-d", 1)[0]["meta"]["fps"], 4)


class Cells(Flipbook):
    def test_with_no_size_the_sheet_is_a_power_of_two(self):
        self.render({"emitters": {"a": one()}}, "--grid", "8x2", "--padding", 2, "-f", 0, "-o", "a.json")
        atlas = json.loads(self.read("a.json"))
        self.assertEqual(atlas["meta"]["size"], {"w": 2048, "h": 512})
        self.assertEqual(atlas["frames"]["a_0000"]["frame"], {"x": 2, "y": 2, "w": 252, "h": 252})

    def test_padding_is_clear_and_has_the_edges_colour(self):
        _, picture, frames = self.sheet(WALL, *FOUR, "--padding", 3)
        self.assertNear(picture[..., 3], np.tile(np.pad(np.full((16, 16), 255), 3), (2, 2)), 0)
        self.assertNear(picture[..., :3], [0x40, 0xc0, 0x80], 1)
        self.assertNear(frames[..., 3], 255, 0)

    def test_premultiplied_padding_is_black_and_opaque_padding_repeats_the_edge(self):
        self.assertNear(self.sheet(WALL, *FOUR, "--padding", 1, "--alpha", "premultiplied")[1][17:19], 0, 0)
        self.assertNear(self.sheet(WALL, *FOUR, "--padding", 1, "--background", "red")[1], [0x40, 0xc0, 0x80, 255], 1)

    def test_frames_lie_in_the_middle_of_even_cells(self):
        atlas, picture, _ = self.sheet(WALL, "--grid", "3x1", "-s", "12x12", "--power-of-two")
        self.assertEqual(picture.shape, (16, 64, 4))
        self.assertNear([each["frame"]["x"] + 6 for each in atlas["frames"].values()], (np.arange(3) + 0.5) * 64 / 3, 1)


class Trimming(Flipbook):
    def test_the_sweep_fills_the_frame_and_the_pivot_follows(self):
        atlas, _, frames = self.sheet(SWEEP, *FOUR, "--trim", "-s", "140x140")
        rows, columns = np.nonzero(frames[..., 3].max(0) > 127)
        self.assertNear([columns.min(), 139 - columns.max()], 10, 3)
        self.assertNear((rows.min() + rows.max()) / 2, 69.5, 2)
        scale = (columns.max() + 1 - columns.min()) / 16
        pivot = atlas["meta"]["pivot"]
        self.assertNear([pivot["x"] * 140, pivot["y"] * 140], [70 - 28 * scale, 70 - 44 * scale], 5)
        self.assertEqual([atlas["frames"]["a_0003"][key] for key in ("pivot", "anchor")], [pivot, pivot])

    def test_a_speck_and_what_the_camera_cuts_off_are_found(self):
        for position, size in ([30, 20], 1), ([70, 32], 20):
            scene = {**SWEEP, "emitters": {"a": one(position=position, size=size, draw=DISC)}}
            share = self.sheet(scene, *FOUR, "--trim")[2][..., 3].mean() / 255
            self.assertNear(share, np.pi / 4 * (6 / 7) ** 2, 0.08)

    def test_a_range_has_the_whole_clips_framing(self):
        whole = self.sheet(SWEEP, "-r", 4, "--trim")[2]
        self.assertNear(self.sheet(SWEEP, "-r", 4, "--trim", "-f", 3, "-j", 1)[2][0], whole[3], 0)

    def test_every_format_fades_to_nothing_at_the_edge(self):
        wall = WALL | {"size": "56x56"}
        self.render(wall, *FOUR, "--trim", "--depth", 16, "-o", "a.png", "-o", "a.tga", "-o", "a.exr")
        smoothstep = np.array([0, 0.15625, 0.5, 0.84375, 1])
        straight = self.picture("a.tga")[28, :5]
        self.assertNear(straight[:, 3], 255 * smoothstep, 0.6)
        self.assertNear(straight[:, :3], [0x40, 0xc0, 0x80], 1)
        self.assertEqual(self.probe("a.png")["pix_fmt"], "rgba64be")
        self.assertNear(self.picture("a.png", "rgba64le", "<u2")[28, :5, 3] / 65535, smoothstep, 1e-4)
        planes = np.frombuffer(self.decode("a.exr", "gbrapf32le"), "<f4").reshape(4, 112, 112)[:, 28, :5]
        self.assertNear(planes / planes[:, -1:], smoothstep, 2e-3)
        self.assertNear(self.sheet(wall, *FOUR, "--trim", "--background", "red")[2][:, 0], [255, 0, 0, 255], 0)

    def test_a_pass_keeps_its_numbers(self):
        scene = {"size": "28x28", "camera": {"position": [0, 0, 5]}, "emitters": {"a": one(size=100, draw=DISC)}}
        self.render(scene, *FOUR, "--trim", "--pass", "depth=a.exr", "--pass", "six-way=b.json")
        planes = np.frombuffer(self.decode("a.exr", "gbrapf32le"), "<f4").reshape(4, 56, 56)
        self.assertNear(planes[:3], 5, 1e-3)
        self.assertNear(planes[3, 14, :3], [0, 0.5, 1], 1e-3)
        self.assertEqual([name for name in self.files() if name.startswith("b")],
                         ["b-negative.json", "b-negative.png", "b-positive.json", "b-positive.png"])


class Files(Flipbook):
    def test_tga_holds_the_pixels_of_png(self):
        for background in "transparent", "navy":
            self.render(SWEEP, "--background", background, "-f", "0-1", "-o", "%d.tga", "-o", "%d.png")
            self.assertSameBytes(self.decode("%d.tga"), self.decode("%d.png"))

    def test_descriptions_share_one_picture_and_agree(self):
        atlas = self.sheet(WALL, *FOUR, "--loop", "--padding", 1, "-o", "a.tres", "-o", "a.tga", "--resume")[0]
        self.assertEqual([name for name in self.files() if name.startswith("a")], ["a.json", "a.tga", "a.tres"])
        resource = self.read("a.tres").decode()
        self.assertEqual([[int(number) for number in box.split(",")] for box in re.findall(r"Rect2\((.*)\)", resource)],
                         [[1, 1, 16, 16], [19, 1, 16, 16], [1, 19, 16, 16], [19, 19, 16, 16]])
        for words in 'path="a.tga"', '"loop": true', '"speed": 4.0', '"offset": Vector2( 8.00, 8.00 )':
            self.assertIn(words, resource)
        self.assertEqual(atlas["anims"], [{"key": "a", "type": "frame", "frameRate": 4, "repeat": -1,
                                           "frames": [{"key": "a", "frame": name} for name in atlas["frames"]]}])
        self.assertTrue(atlas["meta"]["loop"])

    def test_a_name_stays_text_in_a_resource(self):
        self.render(WALL, *FOUR, "-o", 'a"]b.tres', "-o", 'a"]b.json')
        self.assertIn(rb'path="a\"]b.png"', self.read('a"]b.tres'))

    def test_resuming_heeds_the_options(self):
        for padding in 0, 1:
            self.assertEqual(self.sheet(WALL, *FOUR, "--resume", "--padding", padding)[1].shape[0], 32 + 4 * padding)

    def test_refusals(self):
        for line, words in {"--grid 8": "such as 8x8", "--grid 0x4": "such as 8x8", "--grid 300x300": "65536",
                            "--grid 2x2 -d 1 -r 5": "5 frames do not fit", "--grid 8x8 -s 1080p": "8192",
                            "--grid 2x2 -o a.mov": "--grid is for", "--trim -o %d.png": "--trim is for",
                            "--grid 2x2 --sheet": "contact sheet", "--grid 2x2 --shard 1/2": "shards",
                            "--grid 8x8 -d 0.001": "longer --duration", "--grid 8x8 --padding 1000": "no room",
                            "-o a.png": "--grid"}.items():
            with self.subTest(line):
                self.refused("render", self.scene(WALL), *line.split(), saying=words)
