"""WebM, GIF, APNG, sprite sheets, H.265, AV1 and matte pairs, as the ffmpeg command line reads them."""

import json
import os

import numpy as np

import alpha
from support import BUSY_SCENE, Case, decibels, one
from test_music import MusicCase, show

MODES = {"straight": False, "premultiplied": True}
LOSSY = {"a.webm": "vp9", "b.webm": "av1", "c.mp4": "hevc", "d.mp4": "av1"}


class WebCase(Case):
    def pictures(self, name, *decoder):
        """Frames as they are stored, none repeated to fill a steady rate."""
        return self.tool("ffmpeg", "-v", "error", "-err_detect", "crccheck+explode", *decoder, "-i", name, "-fps_mode", "passthrough",
                         "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-")

    def report(self, name, entries):
        return json.loads(self.tool("ffprobe", "-v", "error", "-show_entries", entries, "-of", "json", name))

    def busy(self, *options):
        """Six frames of a busy scene, which also go to the outputs among the options."""
        return np.frombuffer(self.raw(self.write("busy.yaml", BUSY_SCENE), "-f", "60-65", *options), np.uint8)

    def assertLike(self, pixels, truth, least):
        self.assertEqual(len(pixels), len(truth))
        self.assertGreater(decibels(np.frombuffer(pixels, np.uint8).reshape(-1, 4).astype(int), truth.reshape(-1, 4)), least)

    def check_lossy_alpha(self, clip, premultiplied):
        """In 4:2:0 the pixels on both sides of a hard edge share a colour, so one may err by half of the step. Only
        premultiplied colour has such a step at the edge of the clear."""
        alpha.check(self, clip, 128 if premultiplied else 48, premultiplied)
        error = alpha.over(clip, 0, premultiplied) - alpha.over_black(self)
        self.assertLess(np.abs(error[1:-1]).mean(), 2)
        if not premultiplied:
            self.assertGreater(alpha.over(clip, 255).max(axis=-1).min(), 255 - 16, "a dark fringe over white")


class Movies(WebCase, MusicCase):
    def test_each_codec_keeps_pictures_rate_and_tags(self):
        for name, codec in LOSSY.items():
            with self.subTest(name):
                truth = self.busy("-r", "29.97", "-o", name, "--codec", codec)
                self.assertLike(self.pictures(name), truth, 29)
                stream = self.probe(name)
                keys = ("codec_name", "r_frame_rate", "pix_fmt", "color_range", "color_space", "color_primaries")
                self.assertEqual([stream[key] for key in keys], [codec, "30000/1001", "yuv420p", "tv", "bt709", "bt709"])
                tags = {key.lower(): value for key, value in self.report(name, "format_tags")["format"]["tags"].items()}
                self.assertEqual(tags["sparkreel_seed"], "3")
        self.assertEqual(self.probe("c.mp4")["codec_tag_string"], "hvc1")

    def test_crf_and_preset_reach_the_encoder_and_it_prints_nothing(self):
        scene = self.write("busy.yaml", BUSY_SCENE)
        for name, codec in (("a.webm", "vp9"), ("a.mp4", "h265")):
            files = []
            for options in ((), ("--crf", 45), ("--preset", "UltraFast")):
                done = self.sparkreel("render", scene, "-q", "-f", "60-61", "-o", name, "--codec", codec, *options)
                self.assertEqual(done.stderr, "")
                files.append(self.read(name))
            self.assertLess(len(files[1]), 0.7 * len(files[0]), codec)
            self.assertTrue(files[2] != files[0], codec)

    def test_opus_is_in_step_to_the_sample(self):
        track = self.samples(self.track("a.wav"))
        self.sparkreel("render", self.scene(show("a.wav")), "-f", "15-29", "-o", "a.webm")
        streams = self.streams("a.webm")
        self.assertEqual([stream["codec_name"] for stream in streams], ["vp9", "opus"])
        heard = self.samples("a.webm")
        self.assertEqual(len(heard), 24000)
        errors = [np.std(heard - track[24000 + lag:][:24000]) for lag in (-1, 0, 1)]
        self.assertEqual(np.argmin(errors), 1)
        starts = {}
        for frame in self.report("a.webm", "frame=media_type,pts_time")["frames"]:
            starts.setdefault(frame["media_type"], float(frame["pts_time"]))
        self.assertNear(starts["audio"], starts["video"], 0.0011)

    def test_webm_alpha(self):
        for mode, premultiplied in MODES.items():
            with self.subTest(mode):
                alpha.render(self, "a.webm", "--alpha", mode)
                self.check_lossy_alpha(alpha.frames(self.pictures("a.webm", "-c:v", "libvpx-vp9")), premultiplied)

    def test_a_matte_pair_makes_the_transparent_clip(self):
        for mode, premultiplied in MODES.items():
            with self.subTest(mode):
                alpha.render(self, "a.mp4", "--matte", "--alpha", mode)
                clip = alpha.frames(self.pictures("a.mp4"))
                clip[..., 3] = alpha.frames(self.pictures("a-matte.mp4"))[..., 1]
                self.check_lossy_alpha(clip, premultiplied)

    def test_a_burst_leaves_no_ghost(self):
        burst = one(bursts=[{"at": 0.05, "count": 200}], life=0.4, position=[160, 90, 0], spread=180, speed="50..300", size=20)
        scene = {"size": "320x180", "fps": 10, "duration": 1, "camera": "pixels", "emitters": {"a": burst}}
        self.sparkreel("render", self.scene(scene), "--background", "transparent", "--matte", "-o", "a.mp4", "-o", "a.webm")
        for pixels, channel in ((self.pictures("a-matte.mp4"), 1), (self.pictures("a.webm", "-c:v", "libvpx-vp9"), 3)):
            peaks = np.frombuffer(pixels, np.uint8)[channel::4].reshape(10, -1).max(axis=1)
            self.assertNear(peaks[[0, 5, 6, 7, 8, 9]], 0, 0)
            self.assertGreater(peaks[1:5].min(), 200)

    def test_only_the_colour_of_a_pair_has_sound(self):
        self.sparkreel("render", self.scene(show(self.track("a.wav"))), "--background", "transparent", "--matte", "-o", "a.mp4")
        self.assertEqual([len(self.streams(name)) for name in ("a.mp4", "a-matte.mp4")], [2, 1])


class Gif(WebCase):
    def test_colours_timing_and_looping(self):
        truth = self.busy("-o", "a.gif")
        self.assertLike(self.pictures("a.gif"), truth, 33)
        starts = [packet["pts"] for packet in self.report("a.gif", "packet=pts")["packets"]]
        self.assertEqual(starts, [round(100 * frame / 30) for frame in range(6)])
        self.assertIn(b"\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0", self.read("a.gif"))
        self.assertIn(b"sparkreel_seed=3", self.read("a.gif"))

    def test_a_plain_colour_is_exact_and_noise_survives_many_resets_of_the_code_table(self):
        specks = one(bursts=[{"at": 0.15, "count": 30000}], shape={"box": {"size": [400, 300, 0]}}, position=[200, 150, 0],
                     size=1, color={"pick": ["#e8175d", "#12a4d9", "#fbd500"]}, draw={"as": "square", "blend": "alpha"})
        scene = {"size": "401x301", "fps": 10, "duration": 0.4, "camera": "pixels", "background": "#123457",
                 "emitters": {"a": specks}}
        truth = np.frombuffer(self.raw(scene, "-o", "a.gif"), np.uint8)
        pixels = self.pictures("a.gif")
        self.assertLike(pixels, truth, 30)
        self.assertSameBytes(pixels[:len(truth) // 2], truth[:len(truth) // 2].tobytes())
        self.assertGreater(len(self.read("a.gif")), 10 * 4096 * 12 // 8)

    def test_straight_alpha_is_cut_between_a_quarter_and_a_half(self):
        alpha.render(self, "a.gif")
        clip = alpha.frames(self.pictures("a.gif"))
        truth = alpha.frames(self.raw(alpha.SCENE, "--background", "transparent"))
        self.assertNear(clip[truth[..., 3] < 64, 3], 0, 0)
        solid = truth[..., 3] >= 128
        self.assertNear(clip[solid], np.maximum(truth[solid], [0, 0, 0, 255]), 8)
        self.assertGreater(alpha.over(clip, 255).max(axis=-1).min(), 240)
        self.assertNear(clip[[0, -1], ..., 3], 0, 0)

    def test_premultiplied_shows_the_clip_as_it_is_over_black(self):
        alpha.render(self, "a.gif", "--alpha", "premultiplied")
        clip = alpha.frames(self.pictures("a.gif"))
        self.assertGreater(decibels(alpha.over(clip, 0), alpha.over_black(self)), 42)
        self.assertNear(clip[[0, -1], ..., 3], 0, 0)


class Lossless(WebCase):
    def test_apng_is_exact_and_loops(self):
        truth = self.busy("-r", "29.97", "-s", "401x225", "-o", "a.apng")
        self.assertSameBytes(self.pictures("a.apng"), truth.tobytes())
        self.assertEqual(self.probe("a.apng")["r_frame_rate"], "30000/1001")
        self.assertIn(b"acTL\0\0\0\6\0\0\0\0", self.read("a.apng"))
        self.assertIn(b"tEXtsparkreel_seed\0003", self.read("a.apng"))

    def test_alpha_of_apng_and_of_a_sheet_cut_up_as_its_json_says(self):
        for mode, premultiplied in MODES.items():
            with self.subTest(mode):
                alpha.render(self, "a.apng", "-o", 'new/"é".json', "--alpha", mode)
                alpha.check(self, alpha.frames(self.pictures("a.apng")), 2, premultiplied)
                atlas = json.loads(self.read('new/"é".json'))
                meta = atlas["meta"]
                sheet = np.frombuffer(self.decode("new/" + meta["image"]), np.uint8)
                sheet = sheet.reshape(meta["size"]["h"], meta["size"]["w"], 4)
                boxes = [atlas["frames"][name]["frame"] for name in atlas["animations"]['"é"']]
                cut = np.array([sheet[box["y"]:, box["x"]:][:box["h"], :box["w"]] for box in boxes])
                self.assertSameBytes((cut * (cut[..., 3:] > 0)).tobytes(), self.pictures("a.apng"))
                self.assertEqual([frame["duration"] for frame in atlas["frames"].values()], [100] * alpha.FRAMES)
                self.assertEqual([meta[key] for key in ("columns", "rows", "premultipliedAlpha", "sparkreel_seed")],
                                 [2, 3, premultiplied, "0"])


class Everything(WebCase):
    def test_the_same_bytes_on_one_core_as_on_all(self):
        scene = self.write("busy.yaml", BUSY_SCENE)
        one_core = ("taskset", "-c", min(os.sched_getaffinity(0)))
        for names, options in {("a.webm", "a.gif", "a.apng", "a.json"): ("--background", "transparent"),
                               ("b.mp4", "b.gif"): ("--codec", "h265"), ("c.mp4",): ("--codec", "av1")}.items():
            for folder, threads, under in (("one", 1, one_core), ("all", 5, ())):
                self.sparkreel("render", scene, "-s", "512x288", "-f", "60-62", "-j", threads, *options,
                               *(f"-o{folder}/{name}" for name in names), under=under)
            for path in (self.folder / "one").iterdir():
                with self.subTest(path.name):
                    self.assertSameBytes(path.read_bytes(), self.read("all/" + path.name))

    def test_what_cannot_work_is_refused(self):
        scene = self.write("busy.yaml", BUSY_SCENE)
        for line, words in {
            "-o a.webm --codec h264": "vp9",
            "-o a.mp4 --codec vp9": "h265",
            "-o a.mp4 --codec h265 --crf 52": "51",
            "-o a.mp4 --codec h265 -s 8x8": "16x16",
            "-o a.webm --preset quick": "veryfast",
            "-o a.webm -s 161x90": "160x90",
            "-o a.webm --codec av1 --background transparent": "vp9",
            "-o a.gif --crf 10": ".webm",
            "-o a.gif -r 60": "--fps 50",
            "-o a.json -s 1080p": "8192",
            "-o %04d.json": "one file",
            "-o a.json -o a.png --at 1": "twice",
            "-o a.mp4 --matte": "--background transparent",
            "-o a.webm --matte": ".mp4",
            "-o a.mp4 -o a-matte.mp4 --matte --background transparent": "twice",
        }.items():
            with self.subTest(line):
                self.refused("render", scene, *line.split(), saying=words)
