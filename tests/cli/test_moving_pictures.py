"""Particles that are born from a movie or a sequence."""

import numpy as np
from support import Case, png_bytes

# Each frame has one square, 10 pixels further right than the last. The third has none.
COLOURS = [(255, 0, 0), (0, 255, 0), None, (0, 0, 255)]


def dust(image, **keys):
    return {"camera": "pixels", "size": "40x20", "fps": 4, "duration": 1,
            "emitters": {"dust": {"shape": {"image": image}, "position": [20, 10], "rate": 2000, "life": 9, "speed": 0,
                                  "color": "source", **keys}}}


class MovingPictures(Case):
    def setUp(self):
        super().setUp()
        for frame, colour in enumerate(COLOURS):
            picture = np.zeros((20, 40, 4))
            picture[5:15, 10 * frame : 10 * frame + 10] = (*colour, 255) if colour else 0
            self.write(f"f{frame}.png", png_bytes(picture))
        self.tool("ffmpeg", "-v", "error", "-r", "4", "-i", "f%d.png", "-c:v", "qtrle", "roto.mov")

    def assertFollows(self, particles, colours=COLOURS, at=1):
        born = at - particles.age
        frame = np.minimum(np.floor(born * 4 + 0.49), 3)
        sure = np.abs((born * 4 + 0.49 + 0.5) % 1 - 0.5) > 0.01
        self.assertEqual(set(frame[sure]), {0, 1, 3})
        self.assertNear(np.floor(particles.x / 10)[sure], frame[sure], 0)
        self.assertUniform(particles.y, 5, 15)
        expected = [colours[int(each)] for each in frame[sure]]
        self.assertNear(np.column_stack([particles.r, particles.g, particles.b])[sure] * 255, expected, 1)

    def test_each_is_born_from_the_nearest_frame_and_none_from_an_empty_one(self):
        for image in ["roto.mov", {"file": "f%d.png", "fps": 4}]:
            particles = self.dump(dust(image), 1)
            self.assertFollows(particles)
            self.assertNear(len(particles), 1500, 5)

    def test_a_matte_takes_its_colours_from_the_shot(self):
        self.tool("ffmpeg", "-v", "error", "-i", "roto.mov", "-vf", "alphaextract", "-c:v", "ffv1", "matte.mkv")
        self.write("teal.png", png_bytes(np.full((10, 20, 4), (0, 128, 128, 255))))
        self.assertFollows(self.dump(dust({"file": "matte.mkv", "colors": "roto.mov"}), 1))
        self.assertFollows(self.dump(dust({"file": "matte.mkv", "colors": "teal.png"}), 1), [(0, 128, 128)] * 4)

    def test_a_movie_runs_on_the_clips_clock(self):
        particles = self.dump({**dust("roto.mov", start=5), "prewarm": 5}, 1)
        self.assertFollows(particles)

    def test_time_picks_the_frame(self):
        self.assertUniform(self.dump(dust({"file": "roto.mov", "time": 0.75}), 1).x, 30, 40)

    def test_a_frame_is_the_same_alone_and_in_a_range(self):
        scene = dust("roto.mov", life=0.3, size=1)
        self.assertSameBytes(self.raw(scene, "-f", 3, "-j", 1), self.raw(scene, "-j", 8)[-40 * 20 * 4:])

    def test_bad_movies_are_refused(self):
        self.write("cut.mov", self.read("roto.mov")[:200])
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=white:s=2x2:r=100:d=41", "-c:v", "qtrle", "long.mov")
        for image, saying in [("cut.mov", "damaged"), ("absent.mov", "absent.mov"), ("long.mov", "limit of 4000"),
                              ({"file": "roto.mov", "time": 0.5}, "emits nothing"),
                              ({"file": "roto.mov", "colors": "absent.png"}, "absent.png")]:
            with self.subTest(image=image):
                self.refused("info", self.scene(dust(image)), saying=["scene.yaml:1:", saying])
        self.assertNear(len(self.dump(dust({"file": "long.mov", "time": "clamp(t, 2, 3)"}), 0.5)), 1000, 1)
