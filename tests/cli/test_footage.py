"""An image or a movie as the background. The ffmpeg command line makes the clips, and says what they hold."""

import numpy as np
from support import QUARTERS, Case, one, png_bytes, to_linear, to_srgb

WIDTH, HEIGHT = 96, 64
IDLE = {"emitters": {"idle": {"rate": 0}}}
DOT = one(position=[20, 20], size=12, color="white", draw={"as": "disc", "blend": "alpha"})


class Footage(Case):
    def ffmpeg(self, *arguments):
        return self.tool("ffmpeg", "-v", "error", "-y", *arguments)

    def clip(self, name, *options, rate=10, seconds=1):
        self.ffmpeg("-f", "lavfi", "-i", f"testsrc=s={WIDTH}x{HEIGHT}:r={rate}:d={seconds}", *options, name)
        return name

    def stored(self, name, width=WIDTH, height=HEIGHT):
        """Each frame once, whatever its time."""
        scale = "scale=flags=bilinear+accurate_rnd+full_chroma_int+bitexact:in_h_chr_pos=0,format=gbrp"
        pixels = self.ffmpeg("-i", name, "-fps_mode", "passthrough", "-vf", scale, "-f", "rawvideo", "-pix_fmt", "rgba", "-")
        return np.frombuffer(pixels, np.uint8).reshape(-1, height, width, 4).astype(int)

    def over(self, name, *options, scene=IDLE, width=WIDTH, height=HEIGHT):
        pixels = self.raw(scene, "--background", name, *options)
        return np.frombuffer(pixels, np.uint8).reshape(-1, height, width, 4).astype(int)

    def shape(self, scene, *options):
        facts = self.info(scene, *options)
        return facts["width"], facts["height"], round(facts["fps"], 3), facts["frames"]

    def noise(self):
        pixels = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, 4))
        pixels[..., 3] = 255
        self.write("noise.png", png_bytes(pixels))
        return pixels

    def test_options_then_footage_then_scene_decide_the_clip(self):
        self.clip("shot.mkv", "-c:v", "ffv1", rate="30000/1001", seconds=1.001)
        scene = {**IDLE, "size": "640x360", "fps": 60, "duration": 9}
        given = ("--background", "shot.mkv")
        self.assertEqual(self.shape(scene, *given), (WIDTH, HEIGHT, 29.97, 30))
        self.assertEqual(self.shape(scene, *given, "-s", "720p", "-r", 10, "-D", "duration=2"), (1080, 720, 10, 20))
        self.write("in/scene.yaml", {**IDLE, "params": {"shot": "../shot.mkv"}, "background": "$shot", "fps": 50})
        self.assertEqual(self.shape("in/scene.yaml"), (WIDTH, HEIGHT, 50, 50))

    def test_an_overlay_fits_the_footage_that_its_scene_names(self):
        self.clip("shot.mkv", "-f", "lavfi", "-i", "sine=d=1.001", "-c:v", "ffv1", rate="30000/1001", seconds=1.001)
        scene = {"params": {"shot": "shot.mkv"}, "background": "$shot", "camera": "pixels", "emitters": {"dot": DOT}}
        for options in [("--background", "transparent"), ("--background", "lime"), ("-D", "background=transparent")]:
            self.assertEqual(self.shape(scene, *options), (WIDTH, HEIGHT, 29.97, 30))
        self.assertEqual(self.shape({**scene, "fps": 10}, "--background", "lime", "-d", 2), (WIDTH, HEIGHT, 10, 20))
        self.assertEqual(self.shape(IDLE, "-D", "background=shot.mkv", "--background", "lime"), (WIDTH, HEIGHT, 29.97, 30))
        alpha = self.still(scene, "--background", "transparent", size=(2 * WIDTH, 2 * HEIGHT))[..., 3]
        self.assertNear([np.mean(places) + 0.5 for places in np.nonzero(alpha > 128)], [40, 40], 0.1)
        self.assertNear(self.sound(scene, "--background", "transparent"), 0, 0)
        self.refused("render", "scene.yaml", "--background", "lime", "-o", "shot.mkv", saying="shot.mkv")

    def test_an_overlay_needs_its_footage_only_for_what_the_scene_leaves_out(self):
        scene = {**IDLE, "background": "absent.mov", "size": "32x16", "fps": 10}
        self.refused("info", self.scene(scene), "--background", "lime", saying=["absent.mov", "No such file"])
        self.assertEqual(self.shape(scene, "--background", "lime", "-d", 2), (32, 16, 10, 20))

    def test_untouched_pixels_are_exact_and_do_not_bloom(self):
        plate = self.noise()
        scene = {**IDLE, "post": {"bloom": 2, "exposure": 1}, "sky": {"top": "blue"}}
        for options in [(), ("--supersample", 2), ("-D", "color_space=display")]:
            self.assertNear(self.over("noise.png", "--at", 0, *options, scene=scene), plate, 0)

    def test_particles_blend_in_linear_light(self):
        plate = self.noise()
        scene = {"camera": "pixels", "emitters": {"dot": {**DOT, "alpha": 0.5}}}
        for quality in ("normal", "reference"):
            (frame,) = self.over("noise.png", "--at", 0, "--quality", quality, scene=scene)
            expected = 255 * to_srgb(0.5 + 0.5 * to_linear(plate[18:22, 18:22, :3] / 255))
            self.assertNear(frame[18:22, 18:22, :3], expected, 1.5)
            self.assertNear(frame[:, 32:], plate[:, 32:], 0)

    def test_holdouts_and_scenery_show_the_footage(self):
        plate = self.noise()
        for flag in ("holdout", "scenery"):
            scene = {"background": "noise.png", "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0]},
                     "objects": {"wall": {"box": {"size": [2, 2, 0.2]}, flag: True}},
                     "emitters": {"dot": {**DOT, "position": [0, 0, -2], "size": 1}}}
            self.assertNear(self.still(scene, size=(WIDTH, HEIGHT)), plate, 0)

    def test_matrix_and_range(self):
        colour = np.array([0.8, 0.3, 0.15])
        for matrix, red, blue, full, bits in [("bt709", 0.2126, 0.0722, False, 8), ("smpte170m", 0.299, 0.114, False, 8),
                                              ("bt709", 0.2126, 0.0722, True, 8), ("bt709", 0.2126, 0.0722, False, 10)]:
            luma = colour @ [red, 1 - red - blue, blue]
            signal = np.array([luma, (colour[2] - luma) / (2 - 2 * blue), (colour[0] - luma) / (2 - 2 * red)])
            codes = signal * 255 + [0, 128, 128] if full else signal * [219, 224, 224] + [16, 128, 128]
            codes = np.round(codes * 2 ** (bits - 8)).astype("u1" if bits == 8 else "<u2")
            span = "pc" if full else "tv"
            self.write("flat.yuv", codes.repeat(WIDTH * HEIGHT).tobytes())
            self.ffmpeg("-s", f"{WIDTH}x{HEIGHT}", "-pix_fmt", "yuv444p" if bits == 8 else "yuv444p10le", "-i", "flat.yuv",
                        "-vf", f"setparams=colorspace={matrix}:range={span}", "-color_range", span, "-c:v", "ffv1", "flat.mkv")
            mean = self.over("flat.mkv")[..., :3].mean((0, 1, 2))
            self.assertNear(mean, colour * 255, 1.5 if bits == 8 else 0.5)

    def test_any_frames_are_those_of_the_whole(self):
        for name, *options in [("open.mp4", "-x264-params", "keyint=7:open-gop=1:bframes=3:b-adapt=0"),
                               ("refresh.mkv", "-x264-params", "keyint=7:intra-refresh=1"),
                               ("stream.ts", "-g", "7", "-bf", "2"), ("unstamped.avi", "-c:v", "libx264", "-g", "7")]:
            with self.subTest(name):
                self.clip(name, "-pix_fmt", "yuv420p", *options, rate=25, seconds=1.6)
                whole = self.over(name)
                self.assertNear(whole, self.stored(name), 2 if name == "stream.ts" else 0)
                self.assertNear(self.over(name, "-f", "6,13,14,27,39"), whole[[6, 13, 14, 27, 39]], 0)

    def test_a_trimmed_movie_starts_at_its_cut(self):
        self.ffmpeg("-ss", "0.4", "-i", self.clip("long.mp4"), "-c", "copy", "cut.mp4")
        self.assertNear(self.over("cut.mp4"), self.stored("long.mp4")[4:], 0)

    def test_uneven_frames_keep_their_times_and_the_last_is_held(self):
        self.clip("uneven.mkv", "-vf", "select='not(between(n,3,5))'", "-fps_mode", "passthrough", "-c:v", "ffv1")
        self.assertNear(self.over("uneven.mkv", "-d", 1.2), self.stored("uneven.mkv")[[0, 1, 2, 2, 2, 2, 3, 4, 5, 6, 6, 6]], 0)

    def test_rotation_and_pixel_aspect(self):
        self.clip("flat.mov", "-pix_fmt", "yuv444p", seconds=0.1)
        for degrees, width, height in [(90, HEIGHT, WIDTH), (180, WIDTH, HEIGHT), (270, HEIGHT, WIDTH)]:
            self.ffmpeg("-i", "flat.mov", "-c", "copy", "-metadata:s:v", f"rotate={degrees}", "turned.mov")
            self.assertNear(self.over("turned.mov", width=width, height=height), self.stored("turned.mov", width, height), 0)
        self.clip("wide.mp4", "-vf", "setsar=4/3", seconds=0.1)
        self.assertEqual(self.shape(IDLE, "--background", "wide.mp4")[:2], (128, HEIGHT))

    def test_another_shape_gets_bars_and_alpha_shows_black(self):
        self.write("quarters.png", png_bytes(QUARTERS * [1, 1, 1, 0.2]))
        frame = self.still(IDLE, "--background", "quarters.png", size=(64, 32))
        self.assertQuarters(frame, [(51, 0, 0), (0, 51, 0), (0, 0, 51), (51, 51, 51)])
        self.assertNear(frame[:, np.r_[:16, 48:64]], [0, 0, 0, 255], 0)

    def test_sound_stays_with_its_picture(self):
        click = "aevalsrc='0.5*eq(n,12000)':s=48000:d=0.7"
        self.clip("shot.mkv", "-itsoffset", "0.25", "-f", "lavfi", "-i", click, "-c:v", "ffv1", "-c:a", "pcm_s16le")
        self.sparkreel("render", self.scene(IDLE), "--background", "shot.mkv", "-o", "heard.wav")
        left = np.frombuffer(self.ffmpeg("-i", "heard.wav", "-f", "f32le", "-"), "<f4")[::2]
        self.assertEqual((len(left), left.argmax()), (48000, 24000))
        self.assertNear(left.max(), 0.5, 0.001)
        self.sparkreel("render", "scene.yaml", "--background", "shot.mkv", "-D", "music=none", "-o", "mute.mp4")
        self.assertNotIn(b"audio", self.tool("ffprobe", "-v", "error", "-show_entries", "stream=codec_type", "mute.mp4"))

    def test_a_trail_follows_a_tracked_point(self):
        points = [(12 + 8 * n, 14 + 4 * n) for n in range(10)]
        frames = np.zeros((10, HEIGHT, WIDTH, 3), np.uint8)
        for frame, (x, y) in zip(frames, points):
            frame[y - 2 : y + 2, x - 2 : x + 2, 2] = 255
        self.write("shot.rgb", frames.tobytes())
        self.ffmpeg("-s", f"{WIDTH}x{HEIGHT}", "-r", "10", "-pix_fmt", "rgb24", "-i", "shot.rgb", "-c:v", "png", "shot.mov")
        self.write("track.csv", "frame,x,y\n" + "".join(f"{n},{x},{y}\n" for n, (x, y) in enumerate(points)))
        position = {"csv": "track.csv", "fps": 10}
        scene = {"camera": "pixels", "emitters": {
            "trail": {"position": position, "rate": 400, "life": 0.2, "speed": 0, "size": 4, "color": "red", "alpha": 0.05}}}
        for scale in (1, 2):
            width, height = WIDTH * scale, HEIGHT * scale
            shown = self.over("shot.mov", "-s", f"{width}x{height}", scene=scene, width=width, height=height)
            places = np.dstack(np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)) / scale
            for n in (3, 8):
                light = to_linear(shown[n] / 255)
                self.assertNear((places * light[..., 2, None]).sum((0, 1)) / light[..., 2].sum(), points[n], 0.2)
                # The trail reaches back two frames, so its middle is where the point was one frame ago.
                self.assertNear((places * light[..., 0, None]).sum((0, 1)) / light[..., 0].sum(), points[n - 1], 0.5)

    def test_refusals(self):
        scene = self.scene(IDLE)
        self.clip("shot.mp4")
        self.write("cut.mp4", self.read("shot.mp4")[:900])
        self.write("list.mov", "ffconcat version 1.0\nfile shot.mp4\n")
        self.ffmpeg("-f", "lavfi", "-i", "sine=d=0.1", "tone.wav")
        for name, cause in [("absent.mov", "No such file"), ("concat:shot.mp4|shot.mp4", "No such file"),
                            ("cut.mp4", "damaged"), ("list.mov", "neither a movie"), ("tone.wav", "no pictures")]:
            self.refused("render", scene, "--background", name, "-o", "out.mp4", saying=["--background", name, cause])
        self.refused("render", scene, "--background", "shot.mp4", "-o", "./shot.mp4", saying="a file that the scene reads")
