"""Music, and sound in outputs. ffmpeg makes the files, decodes them for comparison and reads what is written."""

import json
import os

import numpy as np

from support import RATE, STEP, Case

NTSC = 30000 / 1001
CHIRPS = "aevalsrc=0.4*sin(1500*t+900*t*t)|0.3*sin(4000*t-300*t*t)"


def show(music, **keys):
    return {"size": "32x32", "duration": 1, "emitters": {"a": {"rate": 10}}, "music": music, **keys}


class MusicCase(Case):
    def track(self, name, *options, seconds=2, rate=RATE, source=CHIRPS):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", f"{source}:s={rate}:d={seconds}", *options, name)
        return name

    def samples(self, name):
        data = self.tool("ffmpeg", "-v", "error", "-i", name, "-ar", str(RATE), "-ac", "2", "-f", "f32le", "-")
        return np.frombuffer(data, "<f4").reshape(-1, 2)

    def streams(self, name):
        return json.loads(self.tool("ffprobe", "-v", "error", "-show_streams", "-of", "json", name))["streams"]


class Music(MusicCase):
    def test_common_formats_sound_as_ffmpeg_decodes_them(self):
        names = ["a.wav", "a.aiff", "a.flac", "a.mp3", "a.m4a", "a.ogg"]
        self.track("a.opus", *names, seconds=1, rate=44100)
        for name in [*names, "a.opus"]:
            with self.subTest(name):
                self.assertNear(self.sound(show(name))[:47000], self.samples(name)[:47000], 3 * STEP)

    def test_mono_plays_at_its_own_level_on_both_sides_and_silence_follows(self):
        sound = self.sound(show(self.track("a.wav", source="aevalsrc=0.5*sin(2000*t)", seconds=0.5)))
        self.assertNear(sound[:24000], 0.5 * np.sin(2000 * np.arange(24000) / RATE)[:, None], STEP)
        self.assertNear(sound[24000:], 0, 0)

    def test_gain_offset_and_fades(self):
        track, t = self.samples(self.track("a.wav")), np.arange(3 * RATE)[:, None] / RATE
        music = {"file": "a.wav", "gain": 0.5, "offset": 0.25, "fade_in": 0.2, "fade_out": 0.4}
        cut_short = track[12000:60000] * 0.5 * (np.minimum(t / 0.2, 1) * np.minimum((1 - t) / 0.4, 1))[:RATE]
        self.assertNear(self.sound(show(music)), cut_short, STEP)
        late = np.pad(track, [(24000, 24000), (0, 0)]) * 0.5 * np.minimum((t - 0.5) / 0.2, 1)
        late *= np.minimum((2.5 - t) / 0.4, 1)
        self.assertNear(self.sound(show({**music, "offset": -0.5}, duration=3)), late, STEP)

    def test_auto_duration_covers_the_music(self):
        self.track("a.wav", seconds=2.01)
        self.assertEqual(self.info(show("a.wav", duration="auto"))["frames"], 61)
        self.assertEqual(self.info(show({"file": "a.wav", "offset": -1}, duration="auto"))["frames"], 91)
        for life, frames in (0.5, 61), (4, 121):
            burst = {"a": {"bursts": [{"at": 0, "count": 1}], "life": life}}
            self.assertNear(self.info(show("a.wav", duration="auto", emitters=burst))["frames"], frames, 1)

    def test_a_length_that_the_file_does_not_state_is_measured(self):
        self.track("a.mp3", "-q:a", "2", "-write_xing", "0", source="aevalsrc=gt(t\\,1)*random(0)/2", seconds=3)
        seconds = len(self.samples("a.mp3")) / RATE
        self.assertNear(self.info(show("a.mp3", duration="auto"))["frames"], seconds * 30, 1)

    def test_the_file_lies_beside_the_scene_and_its_name_is_plain_text(self):
        track = self.samples(self.track("a.wav"))
        self.write("show/concat:a%d.mp3", self.read("a.wav"))
        self.assertNear(self.sound(self.write("show/s.yaml", show("concat:a%d.mp3"))), track[:RATE], 0)

    def test_bad_music_is_refused(self):
        self.track("a.wav")
        self.write("empty.wav", b"")
        self.write("header.wav", self.read("a.wav")[:self.read("a.wav").index(b"data") + 8])
        self.write("list.wav", "ffconcat version 1.0\nfile a.wav\n")
        self.write("list.mp3", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\na.wav\n#EXT-X-ENDLIST\n")
        os.mkfifo(self.folder / "pipe.wav")
        self.sparkreel("render", self.scene(show("none")), "-o", "mute.mp4")
        for music, words in [("gone.wav", "No such file"), ("empty.wav", "not a sound file"),
                             ("list.wav", "not a sound file"), ("list.mp3", "not a sound file"),
                             ("pipe.wav", "not a regular file"), ("mute.mp4", "holds no sound"),
                             ("header.wav", "holds no sound"), ({"gain": 1}, 'needs the key "file"'),
                             ({"file": "a.wav", "offset": 3}, "lasts only 2 s")]:
            with self.subTest(music):
                self.refused("render", self.scene(show(music)), "-o", "out.wav", saying=["scene.yaml:1:", words])


class SoundInOutputs(MusicCase):
    def test_frames_carry_exactly_their_slices(self):
        scene = show(self.track("a.mp3", seconds=8, rate=44100), fps=29.97, duration=8)
        whole = self.sound(scene)
        edge = [round(frame * RATE / NTSC) for frame in range(241)]
        self.assertEqual(len(whole), edge[240])
        self.assertNear(self.sound(scene, "-f", "201-237"), whole[edge[201]:edge[238]], 0)
        scattered = np.concatenate([whole[edge[frame]:edge[frame + 1]] for frame in (3, 4, 9, 222)])
        self.assertNear(self.sound(scene, "-f", "3,4,9,222"), scattered, 0)
        self.assertNear(self.sound(scene, "--at", 0.5), whole[24000:24000 + edge[1]], 0)

    def test_an_mp4_is_in_sync_to_the_sample(self):
        track = self.samples(self.track("a.wav", seconds=3))
        scene = self.scene(show("a.wav", fps=29.97, duration=3))
        self.sparkreel("render", scene, "-f", "7-66", "-o", "a.mp4")
        facts = [(s["codec_name"], s["start_time"], s["duration"]) for s in self.streams("a.mp4")]
        self.assertEqual(facts, [("h264", "0.000000", "2.002000"), ("aac", "0.000000", "2.002000")])
        heard, first = self.samples("a.mp4")[:96096], round(7 * RATE / NTSC)
        errors = [np.std(heard - track[first + lag:][:96096]) for lag in (-1, 0, 1)]
        self.assertLess(errors[1], min(errors[0], errors[2]) / 2)

    def test_the_bytes_do_not_depend_on_cores_or_other_outputs(self):
        scene = self.scene(show(self.track("a.flac", rate=44100)))
        one_core = ("taskset", "-c", min(os.sched_getaffinity(0)))
        self.sparkreel("render", scene, "-j", 4, "-o", "1.mp4", "-o", "1.wav")
        for kind in "mp4", "wav":
            self.sparkreel("render", scene, "-o", f"2.{kind}", under=one_core)
            self.assertSameBytes(self.read(f"2.{kind}"), self.read(f"1.{kind}"))

    def test_a_silent_scene_gives_a_movie_with_no_track_and_a_silent_wav(self):
        self.assertNear(self.sound(show("none"), "-o", "a.mp4"), np.zeros((RATE, 2)), 0)
        self.assertEqual([stream["codec_type"] for stream in self.streams("a.mp4")], ["video"])

    def test_sound_alone_draws_nothing(self):
        self.sound(show("none"), "--stats", "stats.json")
        self.assertRegex(self.read("stats.json").decode(), r'"rasterise\w*": 0(\.0+)?\b(?!\.)')

    def test_a_full_disk_is_reported(self):
        os.symlink("/dev/full", self.folder / "full.wav")
        self.refused("render", self.scene(show("none")), "-o", "full.wav", status=3, saying="No space left")
