"""Picture and sound as cameras, broadcasts and accidents leave them. Each clip flashes and beeps at known times."""

import json
import random

import numpy as np
from support import RATE, Case

IDLE = {"emitters": {"idle": {"rate": 0}}}
WIDTH, HEIGHT = 64, 48
X264 = ("-c:v", "libx264", "-preset", "veryfast", "-g", "12", "-pix_fmt", "yuv420p")


def beeps(*times, hum=0):
    gate = "+".join(f"between(t,{time},{time + 0.199})" for time in times)
    return f"aevalsrc='0.5*({gate})*sin(2*PI*1000*t)+{hum}*sin(2*PI*300*t)'"


def rises(loud, rate, quiet_for):
    """The times at which `loud` turns true after being false for a while."""
    on = np.flatnonzero(loud)
    return on[np.diff(on, prepend=-10**9) > quiet_for * rate] / rate


class Timing(Case):
    def ffmpeg(self, *arguments):
        return self.tool("ffmpeg", "-v", "error", "-y", *map(str, arguments))

    def clip(self, name, *options, at=(1, 2.4), seconds=3, size=f"{WIDTH}x{HEIGHT}", rate=25, sample_rate=RATE, hum=0):
        gate = "+".join(f"between(t,{time - 0.001},{time + 0.19})" for time in at)
        picture = f"testsrc2=s={size}:r={rate}:d={seconds},lutyuv=y=val/3,drawbox=c=white:t=fill:enable='{gate}'"
        self.ffmpeg("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", f"{beeps(*at, hum=hum)}:s={sample_rate}:d={seconds}",
                    *options, name)
        return name

    def track(self, name, *options, at=(0.5, 3.5), seconds=4, rate=RATE):
        self.ffmpeg("-f", "lavfi", "-i", f"{beeps(*at, hum=0.05)}:s={rate}:d={seconds}", *options, name)
        return name

    def frames(self, name, *options):
        pixels = self.raw(IDLE, "--background", name, "-s", f"{WIDTH}x{HEIGHT}", *options)
        return np.frombuffer(pixels, np.uint8).reshape(-1, HEIGHT, WIDTH, 4)

    def heard(self, sound):
        return rises(np.abs(sound[:, 0]) > 0.25, RATE, 0.25)

    def music(self, name, *options):
        return self.sound({**IDLE, "music": name, "duration": "auto"}, *options)

    def assertTimes(self, actual, expected, within):
        self.assertEqual(len(actual), len(expected), actual)
        self.assertNear(actual, expected, within)

    def assertInStep(self, name, times, frames=None, within=0.002, rate=25):
        shown = self.frames(name)
        self.assertTimes(rises(shown[..., :3].min((1, 2, 3)) > 200, rate, 0.1), times, 0.5 / rate)
        self.assertTimes(self.heard(self.sound(IDLE, "--background", name)), times, within)
        if frames:
            self.assertEqual(len(shown), frames)
        return shown

    def assertAnyRange(self, name, whole):
        """Jumps to frames from a fresh start and from earlier ones, and by several workers."""
        picks = sorted(random.Random(1).sample(range(len(whole)), 9))
        for chosen in picks, picks[4:5], list(range(len(whole) * 2 // 3, len(whole))):
            self.assertNear(self.frames(name, "-f", ",".join(map(str, chosen))), whole[chosen], 0)
        self.assertNear(self.frames(name, "-j", 3), whole, 0)

    def packets(self, name, kind):
        report = self.tool("ffprobe", "-v", "quiet", "-select_streams", kind, "-show_packets", "-of", "json", name)
        return json.loads(report)["packets"]


class Gaps(Timing):
    def test_a_gap_in_the_sound_is_silence(self):
        for name, *options in [("a.mp4",), ("a.mkv", "-c:a", "pcm_s16le"), ("a.ts", "-c:a", "mp2"), ("a.flv", "-c:a", "aac")]:
            with self.subTest(name):
                self.clip(name, *X264, "-af", "aselect='not(between(t,1.4,2))'", *options, hum=0.05)
                self.assertInStep(name, [1, 2.4])
                self.assertNear(self.sound(IDLE, "--background", name)[round(1.55 * RATE):round(1.95 * RATE)], 0, 0)

    def test_one_lost_packet_counts(self):
        self.clip("a.mkv", *X264, "-af", "aselect='not(eq(n,30)+eq(n,80))'", "-c:a", "pcm_s16le")
        self.assertInStep("a.mkv", [1, 2.4])

    def test_sound_that_overlaps_is_dropped(self):
        self.clip("a.mkv", *X264, "-af", "asetpts='PTS-gt(T,1.5)*0.3/TB'", "-c:a", "pcm_s16le", "-v", "fatal")
        self.assertTimes(self.heard(self.sound(IDLE, "--background", "a.mkv")), [1, 2.1], 0.002)

    def test_jitter_changes_no_sample(self):
        self.track("steady.mka", "-c:a", "pcm_s16le")
        self.track("shaky.mka", "-af", "asetpts='PTS+0.009*sin(N/400)/TB'", "-c:a", "pcm_s16le")
        self.assertNear(self.music("shaky.mka", "-d", 4), self.music("steady.mka", "-d", 4), 0)

    def test_a_clock_that_drifts_is_followed_without_a_click(self):
        self.track("a.mka", "-af", "asetpts=PTS*1.002", "-c:a", "pcm_s16le", at=[19], seconds=20)
        sound = self.music("a.mka")
        self.assertTimes(self.heard(sound), [19 * 1.002], 0.006)
        self.assertLess(np.abs(np.diff(sound[:18 * RATE, 0])).max(), 1.1 * 0.05 * 2 * np.pi * 300 / RATE)

    def test_either_may_start_late(self):
        for name, codec in [("a.mkv", "pcm_s16le"), ("a.mp4", "aac"), ("a.ts", "ac3")]:
            with self.subTest(name):
                self.assertInStep(self.clip(name, *X264, "-af", "atrim=0.5", "-c:a", codec), [1, 2.4], 75)
                self.assertNear(self.music(name, "-d", 3), self.sound(IDLE, "--background", name), 0)
                self.clip(name, *X264, "-vf", "trim=0.4", "-fps_mode", "passthrough", "-c:a", codec)
                self.assertInStep(name, [0.6, 2], 65)

    def test_dropped_frames_hold(self):
        for name, *options in [("a.mp4", *X264), ("a.avi", *X264), ("b.avi", "-c:v", "mjpeg"), ("a.mpg", "-bf", "2"),
                               ("a.ts", *X264)]:
            with self.subTest(name):
                self.clip(name, "-vf", "select='not(between(n,35,44))'", "-fps_mode", "passthrough", *options,
                          "-c:a", "pcm_s16le" if "avi" in name else "ac3")
                self.assertTimes(np.diff(rises(self.frames(name)[..., :3].min((1, 2, 3)) > 200, 25, 0.1)), [1.4], 0.001)

    def test_a_long_loss_of_picture_is_no_new_clock_if_the_sound_goes_on(self):
        self.clip("a.ts", *X264, "-bf", 0, "-vf", "select='not(between(t,1.5,13))'", "-fps_mode", "passthrough",
                  at=(1, 14), seconds=15)
        self.assertInStep("a.ts", [1, 14], 375)

    def test_frames_without_pts(self):
        for name, *options in [("a.mpg", "-c:v", "mpeg2video", "-bf", "2"), ("a.vob", "-bf", "2", "-c:a", "ac3")]:
            with self.subTest(name):
                self.clip(name, *options)
                self.assertTrue(any("pts" not in packet for packet in self.packets(name, "v")))
                self.assertAnyRange(name, self.assertInStep(name, [1, 2.4], 75))

    def test_frames_stamped_in_the_order_of_their_packets(self):
        self.clip("true.mp4", *X264, "-an")
        self.ffmpeg("-i", "true.mp4", "-c", "copy", "-bsf:v", "setts=pts=DTS+1024:dts=DTS+1024", "false.mp4")
        self.assertNear(self.frames("false.mp4", "-d", 3), self.frames("true.mp4"), 0)


class Joins(Timing):
    def test_files_joined_end_to_end(self):
        """Each has a clock of its own: the same again, far ahead, and far behind."""
        for kind, *options in [("ts", *X264, "-c:a", "aac"), ("m2ts", "-c:v", "mpeg2video", "-bf", "2", "-c:a", "ac3"),
                               ("mpg", "-c:v", "mpeg2video", "-bf", "2")]:
            with self.subTest(kind):
                parts = [self.read(self.clip(f"part.{kind}", *options, "-output_ts_offset", offset, at=[1], seconds=2))
                         for offset in (500, 500, 9000, 0)]
                name = self.write(f"all.{kind}", b"".join(parts))
                self.assertAnyRange(name, self.assertInStep(name, [1, 3, 5, 7], 200))
                self.assertTimes(self.heard(self.music(name)), [1, 3, 5, 7], 0.002)

    def test_parts_may_differ_in_size_and_sound(self):
        parts = [self.read(self.clip("a.ts", *X264, "-af", "apad=whole_dur=3", at=[1], seconds=2)),
                 self.read(self.clip("b.ts", *X264, "-af", "atrim=0:1", at=[0.4], seconds=2, size="128x96", sample_rate=44100)),
                 self.read(self.clip("c.ts", *X264, "-ac", 2, "-af", "volume=1.4", at=[0.4], seconds=0.8)),
                 self.read(self.clip("d.ts", *X264, at=[0.4], seconds=0.8))]
        self.assertAnyRange("all.ts", self.assertInStep(self.write("all.ts", b"".join(parts)), [1, 2.4, 4.4, 5.2], 140, 0.005))

    def test_a_clock_that_wraps(self):
        self.clip("a.ts", *X264, "-output_ts_offset", 2**33 / 90000 - 3)
        self.assertAnyRange("a.ts", self.assertInStep("a.ts", [1, 2.4], 75))

    def test_parts_whose_sound_is_short_joined_by_copying(self):
        self.clip("a.mp4", *X264, "-af", "atrim=0:1.7", at=[1], seconds=2)
        self.write("list.txt", "file a.mp4\n" * 3)
        self.ffmpeg("-f", "concat", "-i", "list.txt", "-c", "copy", "all.mp4")
        self.assertInStep("all.mp4", [1, 3, 5])

    def test_sound_files_joined_end_to_end(self):
        for kind in "ogg", "opus", "mp3", "aac":
            with self.subTest(kind):
                parts = [self.read(self.track(f"part.{kind}", at=[1], seconds=2)) for _ in range(3)]
                sound = self.music(self.write(f"all.{kind}", b"".join(parts)))
                self.assertTimes(np.diff(self.heard(sound)), [2, 2], 0.07)  # the encoder's padding


class Damage(Timing):
    def test_damaged_sound_is_silence_of_its_true_length(self):
        for name in "a.mp3", "a.mp2", "a.ac3", "a.eac3", "a.aac", "a.flac", "a.ogg", "a.opus", "a.m4a":
            self.track(name, *(("-page_duration", 100000) if name in ("a.ogg", "a.opus") else ()))
            whole, times = self.read(name), self.heard(self.music(name))
            for filler in bytes, random.Random(1).randbytes:
                with self.subTest(name, filler=filler.__name__):
                    first, length = len(whole) * 45 // 100, len(whole) // 8
                    self.write(name, whole[:first] + filler(length) + whole[first + length:])
                    sound = self.music(name)
                    # Bare AAC has neither timestamps nor a steady rate, so its loss can only be estimated.
                    self.assertTimes(self.heard(sound)[[0, -1]], times, 0.05 if name == "a.aac" else 0.002)
                    self.assertGreater((sound[RATE:3 * RATE, 0] == 0).sum(), 0.25 * RATE)

    def test_lost_packets(self):
        for video, audio in [("libx264", "ac3"), ("libx265", "aac"), ("mpeg2video", "mp2")]:
            with self.subTest(video):
                self.clip("a.ts", "-c:v", video, "-g", 10, "-x265-params", "log-level=none", "-c:a", audio, hum=0.05,
                          at=(0.4, 5.6), seconds=6, size="192x144")
                whole, chance = self.read("a.ts"), random.Random(2)
                kept = [whole[at:at + 188] for at in range(0, len(whole), 188)
                        if not 0.25 < at / len(whole) < 0.7 or chance.random() > 0.08]
                self.write("a.ts", b"".join(kept))
                shown = self.frames("a.ts")
                self.assertEqual(len(shown), 150)
                self.assertTimes(rises(shown[..., :3].min((1, 2, 3)) > 200, 25, 0.1), [0.4, 5.6], 0.001)
                self.assertTimes(self.heard(self.sound(IDLE, "--background", "a.ts"))[[0, -1]], [0.4, 5.6], 0.015)
                self.assertAnyRange("a.ts", shown)

    def test_a_frame_that_cannot_be_decoded_holds_the_last(self):
        whole = self.frames(self.clip("a.mov", "-c:v", "png", "-an", seconds=0.4))
        data, packet = bytearray(self.read("a.mov")), self.packets("a.mov", "v")[5]
        data[int(packet["pos"]):int(packet["pos"]) + 64] = bytes(64)
        self.write("a.mov", data)
        self.assertNear(self.frames("a.mov"), whole[[0, 1, 2, 3, 4, 4, 6, 7, 8, 9]], 0)
        self.assertNear(self.frames("a.mov", "-f", 5), whole[[4]], 0)

    def test_a_damaged_length_is_not_a_lack_of_memory(self):
        whole = self.frames(self.clip("a.ivf", "-c:v", "libvpx", "-an", seconds=0.4))
        data, place = bytearray(self.read("a.ivf")), int(self.packets("a.ivf", "v")[-1]["pos"])
        data[place:place + 4] = b"\xf0\xff\xff\xff"
        self.assertNear(self.frames(self.write("a.ivf", data), "-f", "0-8"), whole[:9], 0)

    def test_a_recording_that_begins_between_keyframes(self):
        whole = self.read(self.clip("a.ts", *X264, "-bf", 0))
        self.write("a.ts", whole[int(self.packets("a.ts", "v")[5]["pos"]):])
        self.assertAnyRange("a.ts", self.assertInStep("a.ts", [0.8, 2.2], 70))

    def test_a_movie_cut_short_gives_what_it_holds_and_says_so(self):
        for name, *options in [("a.mp4", *X264, "-bf", "0", "-movflags", "faststart"), ("a.mkv", *X264, "-bf", "0"),
                               ("a.avi", "-c:v", "mjpeg", "-c:a", "pcm_s16le"), ("a.flv", *X264, "-bf", "0", "-c:a", "aac")]:
            with self.subTest(name):
                whole = self.frames(self.clip(name, *options))
                self.assertFalse(self.sparkreel("info", "scene.yaml", "--background", name).stderr)
                last = self.packets(name, "v")[40]
                self.write(name, self.read(name)[:int(last["pos"]) + int(last["size"]) - 2])
                self.assertNear(self.frames(name), whole[:40], 0)
                self.assertIn(f'"{name}" is cut short; using the 1.6',
                              self.sparkreel("info", "scene.yaml", "--background", name).stderr)

    def test_sound_cut_short_gives_what_it_holds_and_says_so(self):
        for name, *options in [("a.wav",), ("a.aiff",), ("a.flac",), ("a.mp3",), ("a.m4a", "-movflags", "faststart"), ("a.mka",)]:
            with self.subTest(name):
                whole = self.music(self.track(name, *options))
                self.assertFalse(self.sparkreel("info", "scene.yaml").stderr)
                self.write(name, self.read(name)[:len(self.read(name)) * 6 // 10])
                part = self.music(name)
                self.assertNear(len(part) / RATE, 2.2, 0.7)
                self.assertNear(part[:-RATE // 5], whole[:len(part) - RATE // 5], 0)
                self.assertIn(f'"{name}" is cut short', self.sparkreel("info", "scene.yaml").stderr)
        event = {"emitters": {"a": {"bursts": 1, "events": [{"when": "birth", "sound": "a.wav"}]}}}
        self.assertIn('"a.wav" is cut short', self.sparkreel("info", self.scene(event)).stderr)


class Bits:
    def __init__(self):
        self.bits = ""

    def put(self, *fields):
        """A field is a string of bits, or a number for Exp-Golomb coding."""
        for field in fields:
            self.bits += field if isinstance(field, str) else f"{field + 1:b}".zfill(2 * (field + 1).bit_length() - 1)
        return self

    def align(self):
        return self.put("0" * (-len(self.bits) % 8))

    def unit(self, header):
        self.put("1").align()
        data = int(self.bits, 2).to_bytes(len(self.bits) // 8, "big")
        return b"\0\0\0\1" + bytes([header]) + data.replace(b"\0\0", b"\0\0\3")


def field_pictures(levels):
    """H.264 of 16x32 whose every field is a picture of its own, as one uncompressed macroblock. No encoder at hand
    writes fields."""
    sequence = Bits().put(f"{77:08b}", "0" * 8, f"{30:08b}", 0, 4, 2, 1, "0", 0, 0, "0010", "1", "0000", "1",
                          f"{1001:032b}", f"{60000:032b}", "1", "0000").unit(0x67)
    stream = sequence + Bits().put(0, 0, "00", 0, 0, 0, "000", 0, 0, 0, "000").unit(0x68)
    for number, level in enumerate(levels):
        for bottom in 0, 1:
            first = number == bottom == 0
            bits = Bits().put(0, 7, 0, f"{number:08b}", "1", str(bottom), *((0, "00") if first else "0"), 0, 25).align()
            stream += bits.put(f"{level:08b}" * 256, f"{128:08b}" * 128).unit(0x65 if first else 0x61)
    return stream


class Streams(Timing):
    def test_two_fields_make_one_frame(self):
        levels = 16 + 7 * np.arange(30)
        self.write("a.h264", field_pictures(levels))
        for name in "a.mp4", "a.ts", "a.mkv":
            with self.subTest(name):
                self.ffmpeg("-i", "a.h264" if name == "a.mp4" else "a.mp4", "-c", "copy", "-v", "fatal", name)
                self.assertEqual(len(self.packets(name, "v")), 60)
                facts = self.info(IDLE, "--background", name)
                self.assertEqual((round(facts["fps"], 2), facts["frames"]), (29.97, 30))
                self.assertNear(self.frames(name)[:, HEIGHT // 2, WIDTH // 2, 0], (levels - 16) * 255 / 219, 1)

    def test_alpha_has_keyframes_of_its_own(self):
        """The picture cuts to noise, where the encoder starts afresh, while its alpha only drifts."""
        noise = np.random.default_rng(1).integers(0, 256, (4, HEIGHT, WIDTH, 4), np.uint8).repeat(10, 0)
        noise[..., 3] = (np.arange(WIDTH) * 3 + np.arange(40)[:, None, None]) % 256
        self.write("a.rgba", noise.tobytes())
        for codec in "libvpx", "libvpx-vp9":
            with self.subTest(codec):
                self.ffmpeg("-f", "rawvideo", "-pix_fmt", "rgba", "-s", f"{WIDTH}x{HEIGHT}", "-i", "a.rgba", "-c:v", codec,
                            "-pix_fmt", "yuva420p", "-auto-alt-ref", 0, "-keyint_min", 0, "-g", 25, "a.webm")
                self.assertAnyRange("a.webm", self.frames("a.webm"))

    def tracks(self, name, *options, count=2):
        """Each has a steady level, twice that of the one before."""
        inputs = [word for n in range(count) for word in ("-f", "lavfi", "-i", f"aevalsrc={0.02 * 2**n}:s={RATE}:d=0.4")]
        maps = [word for n in range(count + 1) for word in ("-map", n)]
        self.ffmpeg("-f", "lavfi", "-i", "color=s=64x48:d=0.4", *inputs, *maps, "-c:a", "pcm_s16le", *options, name)
        level = self.sound(IDLE, "--background", name)[RATE // 5]
        self.assertNear(self.music(name)[RATE // 5], level, 0)
        return level

    def test_mono_tracks_are_all_heard(self):
        self.assertNear(self.tracks("a.mov"), [0.02, 0.04], 1e-4)
        self.assertNear(self.tracks("a.mxf", count=4), [0.02 + 0.08, 0.04 + 0.16], 1e-4)
        self.assertNear(self.tracks("a.mkv", count=3), [0.02 + 0.08, 0.04 + 0.08], 1e-4)

    def test_mono_tracks_go_to_the_speakers_that_they_name(self):
        named = [word for n, speaker in enumerate(["FC", "FR", "FL"])
                 for word in (f"-filter:a:{n}", f"channelmap=0:{speaker}")]
        self.assertNear(self.tracks("a.mov", *named, count=3), np.array([0.08, 0.04]) + 0.02 * 0.5**0.5, 1e-4)

    def test_another_language_is_not_mixed_in(self):
        self.assertNear(self.tracks("a.mkv", "-metadata:s:a:0", "language=eng", "-metadata:s:a:1", "language=fra"), 0.02, 1e-4)
