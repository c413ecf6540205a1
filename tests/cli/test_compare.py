"""compare, against numpy and ffmpeg, and on real effects drawn as other CPUs draw them."""

import json
import os
import re

import numpy as np
from support import Case, one, png_bytes


def noise(seed, height=37, width=301):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4))


def flat(value, height=90, width=160):
    return np.broadcast_to([value, value, value, 255], (height, width, 4)).copy()


def older_cpu(name):
    return {**os.environ, "SPARKREEL_KEEP_MESA_ENV": "1", "GALLIUM_OVERRIDE_CPU_CAPS": name,
            "LP_NATIVE_VECTOR_WIDTH": "128"}


class Comparing(Case):
    def compare(self, a, b, *options, status=1, **process_options):
        a, b = (side if isinstance(side, str) else self.write(name, png_bytes(side))
                for name, side in (("a.png", a), ("b.png", b)))
        return json.loads(self.text("compare", a, b, "--json", *options, status=status, **process_options))

    def ffmpeg(self, *arguments):
        self.tool("ffmpeg", "-v", "error", "-y", *arguments)

    def sequence(self, pattern, pictures, start=0):
        for number, picture in enumerate(pictures, start):
            self.write(pattern % number, png_bytes(picture))

    def assertHolds(self, region, x, y):
        self.assertTrue(0 <= x - region["x"] < region["width"] <= 16, region)
        self.assertTrue(0 <= y - region["y"] < region["height"] <= 16, region)


class Pictures(Comparing):
    def test_psnr_is_of_premultiplied_colour_and_alpha_at_every_vector_width(self):
        a, b = noise(1), noise(2)
        first, second = (np.dstack([np.round(p[..., :3] * p[..., 3:] / 255), p[..., 3]]) for p in (a, b))
        results = [self.compare(a, b, env={**os.environ, "SPARKREEL_ISA": isa}) for isa in ("base", "avx2", "avx512")]
        self.assertNear(results[0]["psnr"], 10 * np.log10(255**2 / np.mean((first - second) ** 2)), 1e-3)
        self.assertEqual(results, results[:1] * 3)

    def test_one_missing_spark_is_found_though_the_psnr_is_high(self):
        for x, y in (0, 0), (703, 256), (1279, 719):
            lit = flat(10, 720, 1280)
            lit[y, x, :3] = 120
            result = self.compare(lit, flat(10, 720, 1280))
            self.assertGreater(result["psnr"], 65)
            self.assertHolds(result["worst_region"], x, y)

    def test_light_that_only_moves_to_the_next_pixel_passes(self):
        a, b = flat(0), flat(0)
        a[3::7, 3:-1:7, :3], a[3::7, 4::7, :3] = 200, 60
        b[3::7, 3:-1:7, :3], b[3::7, 4::7, :3] = 200 - 37, 60 + 37
        self.assertEqual(self.compare(a, b, status=0)["verdict"], "same")
        self.assertEqual(self.compare(a, b, "--tolerance", 0)["verdict"], "picture")

    def test_the_score_is_the_least_tolerance_that_passes(self):
        score = self.compare(flat(100), flat(102))["score"]
        self.compare("a.png", "b.png", "--tolerance", score * 0.99)
        self.compare("a.png", "b.png", "--tolerance", score * 1.01, status=0)

    def test_alpha_counts_and_hidden_colour_does_not(self):
        a, b = noise(1), noise(2)
        a[..., 3] = b[..., 3] = 0
        self.assertIsNone(self.compare(a, b, "--tolerance", 0, status=0)["psnr"])
        shadow = flat(0)
        shadow[40:44, 20:24, 3] = 128
        self.assertHolds(self.compare(flat(0), shadow)["worst_region"], 21, 41)

    def test_every_filter_and_kind_of_png_reads_as_ffmpeg_reads_it(self):
        self.write("noise.png", png_bytes(noise(3) // 32 * 32))
        kinds = [(layout, name) for layout in ("rgb24", "rgba") for name in ("sub", "up", "avg", "paeth", "mixed")]
        kinds += [("pal8", "none"), ("gray", "up"), ("ya8", "up")]
        self.ffmpeg("-i", "noise.png", *(word for i, (layout, name) in enumerate(kinds)
                                         for word in ("-pix_fmt", layout, "-pred", name, f"{i}.png")))
        (self.folder / "noise.png").unlink()
        (self.folder / "plain").mkdir()
        self.ffmpeg(*(word for i in range(len(kinds)) for word in ("-i", f"{i}.png")),
                    *(word for i in range(len(kinds))
                      for word in ("-map", str(i), "-pix_fmt", "rgba", "-pred", "none", f"plain/{i}.png")))
        for isa in "base", "avx512":
            result = self.compare("%d.png", "plain", "--tolerance", 0, status=0, env={**os.environ, "SPARKREEL_ISA": isa})
            self.assertEqual(result["frames"], len(kinds))

    def test_the_diff_is_orange_for_more_light_and_blue_for_less(self):
        b = flat(100)
        b[20, 20, :3], b[60, 100, :3] = 250, 0
        self.compare(flat(100), b, "--diff", "d.png")
        diff = np.frombuffer(self.decode("d.png"), np.uint8).reshape(90, 160, 4).astype(int)
        self.assertEqual([np.sign(diff[y, x, 0] - diff[y, x, 2]) for y, x in ((20, 20), (60, 100), (5, 5))], [1, -1, 0])

    def test_another_size_is_a_difference(self):
        result = self.compare(flat(0), flat(0, 160, 90))
        self.assertEqual((result["verdict"], result["a"]["width"], result["b"]["width"]), ("size", 160, 90))
        self.assertIn("a.png is 160x90, b.png is 90x160", self.text("compare", "a.png", "b.png", status=1))

    def test_bad_input_is_refused(self):
        whole = png_bytes(noise(1))
        self.write("a.png", whole)
        self.write("cut/0.png", whole[:2000])
        self.refused("compare", "a.png", saying="two")
        self.refused("compare", "a.png", "gone.png", saying="gone.png")
        self.refused("compare", "cut", "cut", saying="cut/0.png")
        self.refused("compare", "a.png", "cut/f####.png", saying="no file matches")
        self.refused("compare", "a.png", "a.png", "--tolerance", "-1", saying="--tolerance")
        self.refused("compare", "a.png", "a.png", "--diff", "d.jpg", saying="PNG")
        self.refused("compare", "a.png", "a.png", "--diff", "./a.png", saying="would replace")


class Reels(Comparing):
    def test_a_sequence_by_any_name_gives_the_first_and_worst_frames(self):
        frames = [flat(20 + i) for i in range(12)]
        self.sequence("a/f%04d.png", frames)
        frames[4][10, 10, :3], frames[10][70, 30, :3] = 120, 255
        self.sequence("b/%d.png", frames, start=1)
        self.write("a/notes.txt", "not a frame")
        for a, b, threads in ("a/f%04d.png", "b/%d.png", 1), ("a/f####.png", "b", 3), ("a/", "b", 8):
            result = self.compare(a, b, "-j", threads, "--diff", "d/%02d.png")
            self.assertEqual([result[key] for key in ("frames", "differing_frames", "first_frame", "worst_frame")],
                             [12, 2, 4, 10])
            self.assertEqual(result["b"]["worst_file"], "b/11.png")
            self.assertHolds(result["worst_region"], 30, 70)
        self.assertEqual([name for name in self.files() if name.startswith("d/")], ["d/04.png", "d/10.png"])

    def test_movies_have_the_psnr_that_ffmpeg_finds_and_a_length(self):
        self.sequence("a/%d.png", [flat(0, 36, 64) | noise(i, 36, 64) for i in range(4)])
        self.ffmpeg("-i", "a/%d.png", "-c:v", "ffv1", "-pix_fmt", "bgr0", "a.mkv", "-vf", "gblur", "-c:v", "ffv1",
                    "-pix_fmt", "bgr0", "soft.mkv", "-frames:v", "3", "-c:v", "ffv1", "-pix_fmt", "bgr0", "short.mkv")
        self.compare("a", "a.mkv", "--tolerance", 0, status=0)
        log = self.tool("ffmpeg", "-v", "error", "-i", "a.mkv", "-i", "soft.mkv", "-lavfi", "psnr=f=-", "-f", "null", "-")
        errors = [float(text) for text in re.findall(rb"mse_avg:(\S+)", log)]
        self.assertNear(self.compare("a.mkv", "soft.mkv")["psnr"], 10 * np.log10(255**2 / np.mean(errors)), 0.01)
        result = self.compare("a.mkv", "short.mkv")
        self.assertEqual((result["verdict"], result["b"]["frames"], result["differing_frames"]), ("length", 3, 0))


class Effects(Comparing):
    def shoot(self, scene, name, *options, **process_options):
        self.sparkreel("render", self.scene(scene), "-s", "320x180", "--at", 1.3, "-j", 1, "-o", name, *options,
                       **process_options)
        return name

    def test_older_cpus_pass_with_room_to_spare(self):
        for effect, background, cpu in ("fire", "black", "sse4.1"), ("smoke", "transparent", "sse2"):
            self.shoot(effect, "a.png", "--background", background)
            self.shoot(effect, "b.png", "--background", background, env=older_cpu(cpu))
            self.compare("a.png", "b.png", "--tolerance", 0.25, status=0)

    def test_five_percent_of_brightness_bloom_or_camera_fails(self):
        scene = {"camera": {"position": [0, 0, 8], "look_at": [0, 0, 0], "fov": 40}}
        scene |= {"post": {"bloom": 0.3}, "emitters": {"a": {"rate": 200, "life": 2, "spread": 180, "size": 0.2}}}
        self.shoot(scene, "a.png")
        for edit in f"post.exposure={np.log2(1.05)}", "post.bloom=0.315", "camera.fov=42":
            self.compare("a.png", self.shoot(scene, "b.png", "--set", edit))

    def test_one_spark_more_in_a_shower_fails(self):
        shower = {"rate": 400, "life": 2, "spread": 180, "speed": "20..90", "size": 2, "position": [160, 90, 0]}
        scene = {"size": "320x180", "camera": "pixels", "emitters": {"shower": shower}}
        self.shoot(scene, "a.png")
        scene["emitters"]["spark"] = one(size=2, position=[130.5, 60.5, 0])
        self.assertHolds(self.compare("a.png", self.shoot(scene, "b.png"))["worst_region"], 130, 60)

    def test_check_passes_on_an_older_cpu_and_fails_on_a_little_more_bloom(self):
        fire = self.text("new", "fire")
        self.sparkreel("check", self.write("fire.yaml", fire), "--update")
        self.sparkreel("check", "fire.yaml", env=older_cpu("sse2"))
        self.write("fire.yaml", re.sub(r"bloom: ([\d.]+)", lambda bloom: f"bloom: {float(bloom[1]) * 1.05}", fire))
        result = json.loads(self.text("check", "fire.yaml", "--json", status=1))
        self.assertEqual(result["scenes"][0]["verdict"], "picture")
