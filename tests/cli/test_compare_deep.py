"""compare on EXR, 16 bits and sound, and what it says of all that it does not compare."""

import struct

import numpy as np
from support import RATE, one, png_bytes, to_srgb
from test_compare import Comparing, flat


def exr_bytes(channels, kind="<f4"):
    """An uncompressed OpenEXR file, from a dict of arrays shaped (height, width)."""
    def attribute(name, of_type, value):
        return f"{name}\0{of_type}\0".encode() + struct.pack("<i", len(value)) + value

    names = sorted(channels)
    height, width = np.shape(channels[names[0]])
    fields = struct.pack("<4i", 2 if kind == "<f4" else 1, 0, 1, 1)
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    header = b"".join([
        struct.pack("<2i", 20000630, 2),
        attribute("channels", "chlist", b"".join(name.encode() + b"\0" + fields for name in names) + b"\0"),
        attribute("compression", "compression", b"\0"), attribute("dataWindow", "box2i", window),
        attribute("displayWindow", "box2i", window), attribute("lineOrder", "lineOrder", b"\0"),
        attribute("pixelAspectRatio", "float", struct.pack("<f", 1)), b"\0"])
    rows = [b"".join(np.asarray(channels[name][y], kind).tobytes() for name in names) for y in range(height)]
    start = len(header) + 8 * height
    offsets = [start + y * (8 + len(rows[0])) for y in range(height)]
    return header + struct.pack(f"<{height}Q", *offsets) + b"".join(
        struct.pack("<2i", y, len(row)) + row for y, row in enumerate(rows))


def light(value, **others):
    return {name: np.full((24, 40), level, float) for name, level in {"R": value, "G": value, "B": value, **others}.items()}


def tone(hertz=440, seconds=1.0, level=0.5):
    return np.round(32767 * level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE))


class Deep(Comparing):
    def exr(self, a, b, *options, **keys):
        return self.compare(self.write("a.exr", exr_bytes(a)), self.write("b.exr", exr_bytes(b)), *options, **keys)

    def test_an_exr_is_measured_on_the_srgb_curve(self):
        step = 255 * (to_srgb(0.21) - to_srgb(0.2))
        self.assertNear(self.exr(light(0.2), light(0.21))["psnr"], 20 * np.log10(255 / step), 0.02)
        self.write("half.exr", exr_bytes(light(0.25), "<f2"))
        self.assertTrue(self.compare("half.exr", self.write("a.exr", exr_bytes(light(0.25))), status=0)["identical"])
        self.compare("a.exr", flat(round(255 * float(to_srgb(0.25))), 24, 40), status=0)

    def test_highlights_negatives_and_light_that_covers_nothing_count(self):
        for before, after in (40, 80), (0, -0.1), (1, np.nan), (1, np.inf):
            a, b = light(before, A=0), light(before, A=0)
            b["G"][20, 30] = after
            self.assertHolds(self.exr(a, b, "--diff", "d.png")["worst_region"], 30, 20)
        self.exr(light(1000), light(1050))

    def test_the_least_change_is_not_identical(self):
        result = self.exr(light(0.5), light(0.50001), status=0)
        self.assertFalse(result["identical"])
        self.compare("a.exr", "b.exr", "--tolerance", 0)
        for name, value in ("a.png", 30000), ("b.png", 30001):
            self.write("raw", np.full((8, 8, 3), value, "<u2").tobytes())
            self.ffmpeg("-f", "rawvideo", "-s", "8x8", "-pix_fmt", "rgb48le", "-i", "raw", name)
        self.assertIn("same: within the tolerance", self.text("compare", "a.png", "b.png"))
        self.assertNear(self.compare("a.png", "b.png", "--tolerance", 0)["psnr"], 20 * np.log10(65535), 0.05)

    def test_rendered_sequences_of_exr(self):
        scene = self.scene({"size": "32x18", "duration": 0.1, "emitters": {"a": one(draw={"intensity": 50})}})
        for folder, intensity in ("a", 50), ("b", "50 + 20 * (t > 0.05)"):
            self.sparkreel("render", scene, "-o", f"{folder}/%d.exr", "-D", f"emitters.a.draw.intensity={intensity}")
        self.assertEqual(self.compare("a", "b/%d.exr")["first_frame"], 2)
        self.assertIn("same: identical", self.text("compare", "a", "a/%d.exr"))

    def test_a_damaged_exr_is_refused(self):
        whole = exr_bytes(light(0.5))
        for size in 9, 60, len(whole) - 700:
            self.refused("compare", self.write("cut.exr", whole[:size]), "cut.exr", saying=["cut.exr", "damaged"])


class Sound(Comparing):
    def sounds(self, a, b, *options, **keys):
        self.write_wav("a.wav", a)
        self.write_wav("b.wav", b)
        return self.compare("a.wav", "b.wav", *options, **keys)

    def movie(self, name, *sound):
        self.ffmpeg("-f", "lavfi", "-i", "testsrc=s=32x18:r=10:d=1", *sound, "-c:v", "ffv1", "-c:a", "flac", name)
        return name

    def test_the_score_follows_its_formula(self):
        self.assertTrue(self.sounds(tone(), tone(), status=0)["identical"])
        result = self.sounds(tone(level=0.5), tone(level=0.45))
        level = 0.5 / np.sqrt(2)
        self.assertEqual(result["verdict"], "sound")
        self.assertNear(result["sound"]["score"], 0.1 * level / (0.0002 + 0.03 * level), 0.02)
        self.assertFalse(self.sounds(tone(), tone() + 1, status=0)["identical"])
        self.compare("a.wav", "b.wav", "--tolerance", 0)

    def test_one_click_a_late_start_and_another_length(self):
        clicked = tone()
        clicked[round(0.73 * RATE)] += 5000
        self.assertEqual(self.sounds(tone(), clicked)["sound"]["first_at"], 0.7)
        self.sounds(tone(), np.roll(tone(), 20))
        self.assertEqual(self.sounds(tone(), np.append(tone(), np.zeros(RATE)))["sound"]["seconds"], [1, 2])

    def test_movies_differ_by_their_sound_alone(self):
        self.sounds(tone(440), tone(441))
        a, b, mute = self.movie("a.mkv", "-i", "a.wav"), self.movie("b.mkv", "-i", "b.wav"), self.movie("mute.mkv")
        self.assertTrue(self.compare(a, self.movie("again.mkv", "-i", "a.wav"), status=0)["identical"])
        self.assertEqual([self.compare(a, other)["verdict"] for other in (b, mute)], ["sound", "sound"])
        self.assertEqual(self.compare(a, b, "--ignore-sound", status=0)["skipped"],
                         ["the sound of a.mkv", "the sound of b.mkv"])
        self.assertEqual(self.compare(a, "a.wav", status=0)["skipped"], ["the pictures of a.mkv"])
        self.refused("compare", self.write("a.png", png_bytes(flat(0))), "a.wav", saying="only sound")

    def test_nothing_that_was_skipped_is_called_identical(self):
        self.write_wav("a.wav", tone())
        self.movie("a.mkv", "-i", "a.wav")
        self.movie("two.mkv", "-i", "a.wav", "-i", "a.wav", "-map", "0", "-map", "1", "-map", "2", "-ac", "2")
        self.movie("both.mkv", "-map", "0", "-map", "0")
        self.ffmpeg("-itsscale", "2", "-i", self.movie("mute.mkv"), "-c", "copy", "slow.mkv")
        self.write("f/notes.txt", "not a frame")
        self.ffmpeg("-i", "a.mkv", "f/%02d.png")
        self.write("z.exr", exr_bytes(light(1, Z=5)))
        for a, b, words in [("a.mkv", "f/%02d.png", "the sound of a.mkv"), ("f", "f/%02d.png", "f/notes.txt"),
                            ("two.mkv", "two.mkv", "stereo mix"), ("both.mkv", "mute.mkv", "1 more stream"),
                            ("mute.mkv", "slow.mkv", "times of the frames"), ("z.exr", "z.exr", "in z.exr, channel Z")]:
            self.assertRegex(self.text("compare", a, b), f"^same: as far as compared\nnot compared: .*{words}")
        self.assertFalse(self.compare(flat(9) * [1, 1, 1, 0], flat(0) * 0, status=0)["identical"])
