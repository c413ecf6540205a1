"""A master with its preview, 10-bit movies, timecodes, and sequences that start at any number."""

import json

import numpy as np
from support import Case, one

WIDE, HIGH = 96, 64
SCENE = {"size": f"{WIDE}x{HIGH}", "fps": 10, "duration": 0.6, "camera": {"position": [0, 0, 4]}, "emitters": {
    "smoke": one(size=1.5, position=[-0.5, 0, 0], speed=1, color="#606060", alpha=0.6, draw={"as": "glow", "blend": "alpha"}),
    "glow": one(size=2, color="orange", draw={"as": "glow", "blend": "add"})}}


def luma(rgb):
    """BT.709, in the limited range of 8 bits."""
    return 16 + 219 / 255 * (rgb @ [0.2126, 0.7152, 0.0722])


class Delivery(Case):
    def render(self, *options):
        return self.sparkreel("render", self.scene(SCENE), *options)

    def pictures(self, name):
        return np.frombuffer(self.decode(name), np.uint8).reshape(-1, HIGH, WIDE, 4).astype(float)

    def planes(self, name, pixels="yuv420p", kind=np.uint8):
        frames = np.frombuffer(self.decode(name, pixels), kind).reshape(-1, WIDE * HIGH * 3 // 2).astype(float)
        return frames[:, :WIDE * HIGH].reshape(-1, HIGH, WIDE), frames[:, WIDE * HIGH:].reshape(-1, 2, HIGH // 2, WIDE // 2)

    def report(self, name):
        return json.loads(self.tool("ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", name))


class Previews(Delivery):
    def shot(self):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", f"testsrc=s={WIDE}x{HIGH}:r=2:d=3", "-f", "lavfi", "-i",
                  "sine=d=3", "-c:v", "ffv1", "-pix_fmt", "bgr0", "-c:a", "pcm_s16le", "shot.mkv")
        return self.pictures("shot.mkv")[..., :3]

    def assertLaidOver(self, preview, master, under, premultiplied=False):
        master = self.pictures(master)
        alpha = master[..., 3:] / 255
        self.assertTrue(alpha.min() == 0 and alpha.max() > 0.8)
        self.assertNear(self.planes(preview)[0], luma(master[..., :3] * (1 if premultiplied else alpha) + under * (1 - alpha)), 1)

    def test_it_lies_over_black_and_leaves_the_master_alone(self):
        self.render("--background", "transparent", "-o", "a.mkv", "-o", "a.mp4", "--crf", 0)
        self.assertLaidOver("a.mp4", "a.mkv", 0)
        self.assertSameBytes(self.decode("a.mkv"), self.raw(SCENE, "--background", "transparent"))

    def test_it_lies_over_a_colour(self):
        self.render("--over", "#2060c0", "--alpha", "premultiplied", "-o", "a.mp4", "-o", "a.mkv", "--crf", 0)
        self.assertLaidOver("a.mp4", "a.mkv", np.array([0x20, 0x60, 0xc0]), premultiplied=True)

    def test_it_lies_over_footage_and_alone_has_its_sound(self):
        shot = self.shot()
        for options in ("--over", "shot.mkv", "-j", 8), ("-D", "background=shot.mkv", "--background", "transparent"):
            self.render(*options, "-o", "a.mkv", "-o", "a.mp4", "--crf", 0)
            self.assertLaidOver("a.mp4", "a.mkv", shot)
        self.assertEqual([each["codec_type"] for each in self.report("a.mkv")["streams"]], ["video"])
        sound = np.frombuffer(self.tool("ffmpeg", "-v", "error", "-i", "a.mp4", "-ac", "1", "-f", "s16le", "-"), "<i2")
        self.assertNear(np.argmax(abs(np.fft.rfft(sound[48000:96000]))), 440, 0)

    def test_resuming_and_shards_make_the_same_preview(self):
        shot = self.shot()
        options = "--over", "shot.mkv", "--crf", 0, "-o", "f/%d.png"
        self.render(*options, "-o", "a.mp4", "--resume")
        (self.folder / "a.mp4").unlink()
        self.render(*options, "-o", "a.mp4", "--resume")
        self.assertLaidOver("a.mp4", "f/%d.png", shot)
        for shard in 1, 2:
            self.render(*options, "-o", f"{shard}.mp4", "--shard", f"{shard}/2")
        self.sparkreel("join", "1.mp4", "2.mp4", "-o", "b.mp4")
        self.assertLaidOver("b.mp4", "f/%d.png", shot)

    def test_another_colour_is_another_render(self):
        for colour in "black", "white":
            self.render("--over", colour, "-o", "a.mp4", "--resume")
        self.assertNear(self.planes("a.mp4")[0][:, 0, 0], 235, 2)

    def test_refusals(self):
        self.shot()
        for line, words in {"--over shot.mkv -o shot.mkv": "would replace", "--over gone.mov -o a.mov": "gone.mov",
                            "--over white --background red -o a.mov": "leave out --background",
                            "--over whit -o a.mov": "--over",
                            "--background transparent -o a.mp4 --pass depth=%d.exr": "MP4 cannot hold"}.items():
            self.refused("render", self.scene(SCENE), *line.split(), saying=words)


class TenBits(Delivery):
    def test_h265_has_the_formulas_codes(self):
        self.render("--depth", 10, "--crf", 0, "-o", "a.mp4", "-o", "%d.png")
        stream = self.probe("a.mp4")
        self.assertEqual((stream["codec_name"], stream["profile"], stream["pix_fmt"]), ("hevc", "Main 10", "yuv420p10le"))
        rgb = np.frombuffer(self.decode("%d.png", "rgb48le"), "<u2").reshape(-1, HIGH, WIDE, 3) / 257
        y, chroma = self.planes("a.mp4", "yuv420p10le", "<u2")
        # Rounding to 8 bits would leave a mean error of 1 where there is light.
        self.assertLess(abs(y - 4 * luma(rgb))[y > 70].mean(), 0.8)
        red = (rgb[..., 0] - rgb @ [0.2126, 0.7152, 0.0722]).reshape(-1, HIGH // 2, 2, WIDE).mean(2)
        sited_left = (red[..., 1:-2:2] + 2 * red[..., 2::2] + red[..., 3::2]) / 4
        self.assertLess(abs(chroma[:, 1, :, 1:] - 512 - 896 / 255 / 1.5748 * sited_left)[sited_left > 5].mean(), 1.5)

    def test_a_preview_can_have_ten_bits(self):
        self.render("--depth", 10, "--crf", 0, "--over", "white", "-o", "a.mp4", "-o", "a.apng")
        master = self.pictures("a.apng")
        laid = 255 + (master[..., :3] - 255) * master[..., 3:] / 255
        error = abs(self.planes("a.mp4", "yuv420p10le", "<u2")[0] / 4 - luma(laid))
        self.assertLess(error[master[..., 3] > 0].mean(), 0.5)

    def test_refusals(self):
        for line, words in {"--codec h264 -o a.mp4": "--codec h265", "--codec vp9 -o a.webm": "--codec av1",
                            "-s 48x32 -o a.mp4": "at least 64", "--matte --background transparent -o a.mp4": "8 bits"}.items():
            self.refused("render", self.scene(SCENE), "--depth", 10, *line.split(), saying=words)


class Timecodes(Delivery):
    def timecode(self, name):
        report = self.report(name)
        if name.endswith((".mkv", ".webm")):
            return report["format"]["tags"]["TIMECODE"]
        return next(each["tags"]["timecode"] for each in report["streams"] if each["codec_tag_string"] == "tmcd")

    def test_a_movie_starts_at_its_first_frames_timecode(self):
        names = "a.mov", "a.mp4", "a.mkv", "a.webm"
        self.render("-r", 25, "--timecode", "09:59:59:23", "-f", "3-4", *(f"-o{name}" for name in names))
        self.assertEqual({self.timecode(name) for name in names}, {"10:00:00:01"})

    def test_drop_frame_skips_two_numbers_a_minute(self):
        self.render("-r", 29.97, "--timecode", "01:00:59;29", "-f", 1, "-o", "a.mov")
        self.assertEqual(self.timecode("a.mov"), "01:01:00;02")

    def test_joining_keeps_it(self):
        for shard in 1, 2:
            self.render("-r", 25, "--timecode", "01:00:00:00", "--shard", f"{shard}/2", "--resume", "-o", f"{shard}.mov")
        self.sparkreel("join", "2.mov", "1.mov", "-o", "a.mov")
        self.assertEqual((self.timecode("a.mov"), self.timecode("2.mov")), ("01:00:00:00", "01:00:00:07"))

    def test_refusals(self):
        for line, words in {"1:00:00": "not a timecode", "24:00:00:00": "not a timecode", "00:00:00:10": "00 to 09",
                            "00:00:00;00 -r 25": "29.97", "00:01:00;01 -r 29.97": "skips"}.items():
            self.refused("render", self.scene(SCENE), "-o", "a.mov", "--timecode", *line.split(), saying=words)
        self.refused("render", self.scene(SCENE), "-o", "%d.png", "--timecode", "01:00:00:00", saying="no output is one")


class FirstFrame(Delivery):
    PLATE = "--first-frame", 1001, "-o", "f/%04d.png"

    def frames(self):
        return [name[2:-4] for name in self.files() if name.startswith("f/") and name.endswith(".png")]

    def test_only_the_names_change(self):
        self.render("-o", "g/%d.png")
        self.render(*self.PLATE, "-f", "1002,1006")
        self.assertEqual(self.frames(), ["1002", "1006"])
        self.assertSameBytes(self.read("f/1006.png"), self.read("g/5.png"))

    def test_resuming_makes_only_what_is_missing(self):
        self.render(*self.PLATE, "--resume")
        (self.folder / "f/1003.png").unlink()
        self.assertIn("kept 5 of 6", self.render(*self.PLATE, "--resume").stderr)
        self.assertEqual(self.frames(), [str(number) for number in range(1001, 1007)])

    def test_the_last_shard_moves_older_frames_past_the_end(self):
        self.render(*self.PLATE)
        for shard in "2/2", "1/2":
            self.render(*self.PLATE, "-d", 0.4, "--shard", shard)
        self.assertEqual(self.frames(), ["1001", "1002", "1003", "1004", "stale-frames/1005", "stale-frames/1006"])

    def test_refusals(self):
        for line, words in {"-o %d.png -f 5": "begins at 1001", "-o %d.png -f 1007": "1001-1006",
                            "-o a.mov": "no output is one", "-o %d.png -o 1003.json": "twice",
                            "-o %d.png -o 1%03d.png": "twice"}.items():
            self.refused("render", self.scene(SCENE), "--first-frame", 1001, *line.split(), saying=words)
