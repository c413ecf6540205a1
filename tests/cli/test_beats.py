"""Scenes that follow music. The tracks are made here, so their beats and tones are known."""

import json
import os

import numpy as np

import songs
from support import Case

FRAME = 1 / 30


def single(**emitter):
    return {"emitters": {"a": emitter}}


def on_beat(music, burst=None, **keys):
    emitter = {"bursts": {"on": "beat", "count": 1, **(burst or {})}, "life": 1000, "speed": 0}
    return {"music": music, "camera": {"position": [0, 0, 9]}, "emitters": {"a": emitter}, **keys}


def meter(music, *values, count=1, **keys):
    """Particles whose x, y and z are those values."""
    offset = [*values, 0, 0][:3]
    return {"music": music, "camera": {"position": [0, 0, 9]},
            "emitters": {"a": {"bursts": {"count": count}, "life": 1000, "speed": 0, "offset": offset}}, **keys}


class SongCase(Case):
    def song(self, samples, name="song.wav"):
        self.write_wav(name, np.round(np.clip(samples, -1, 1) * 32767), rate=songs.RATE)
        return name

    def births(self, scene, at, *options):
        """On the effect's clock, if that is the clip's."""
        return np.sort(at - self.dump(scene, at, *options).age)

    def assertTimes(self, actual, expected, within=FRAME):
        self.assertEqual(len(actual), len(expected), actual)
        self.assertNear(actual, expected, within)


class Tracking(SongCase):
    def test_bursts_fall_on_the_beats_from_70_to_170_bpm_after_a_late_start_and_through_noise(self):
        for bpm in (70, 87, 104, 128, 150, 170):
            for band in (False, True):
                with self.subTest(bpm=bpm, band=band):
                    beats = songs.beat_times(2.37, (bpm, 16))
                    scene = on_beat(self.song(songs.drums(beats, 0.03, band)))
                    self.assertTimes(self.births(scene, beats[-1] + 1), beats)

    def test_a_beat_on_the_first_sample_is_found_but_a_hiss_is_none(self):
        for start in (0, 0.75):
            beats = songs.beat_times(start, (160, 12))
            self.assertTimes(self.births(on_beat(self.song(songs.drums(beats, 0.1))), 6), beats)

    def test_bursts_follow_a_change_of_tempo(self):
        for before, after in ((100, 140), (165, 120), (75, 90)):
            with self.subTest(before=before, after=after):
                beats = songs.beat_times(1.1, (before, 20), (after, 20))
                scene = on_beat(self.song(songs.drums(beats, 0.03, True)))
                self.assertTimes(self.births(scene, beats[-1] + 1), beats)

    def test_info_tells_what_was_found_even_if_nothing_follows_it(self):
        beats = songs.beat_times(0.8, (126, 17))
        scene = {**single(rate=1), "music": {"file": self.song(songs.drums(beats)), "offset": 1}}
        music = self.info(scene)["music"]
        self.assertNear(music["bpm"], 126, 0.3)
        self.assertTimes([beat["time"] for beat in music["beats"]], beats[1:] - 1, 0.015)
        self.assertTimes([onset["time"] for onset in music["onsets"]], beats[1:] - 1, 0.015)
        self.assertEqual([beat["in_bar"] for beat in music["beats"]], [2, 3, 4, 1] * 4)
        self.assertIn("beats: 16, from 0.2", self.text("info", "scene.yaml"))
        self.assertNotIn("music", self.info(single(rate=1)))

    def test_a_tempo_and_a_first_beat_can_be_given(self):
        beats = songs.beat_times(0.3, (120, 12))
        name = self.song(songs.drums(beats))
        for given, expected in (({"bpm": 90, "first_beat": 1}, 1 + np.arange(6) * 2 / 3), ({"bpm": 120}, beats[:9]),
                                ({"first_beat": 1.35}, beats[2:9] + 0.05)):
            with self.subTest(given):
                self.assertTimes(self.births(on_beat({"file": name, **given}), 4.6), expected, 0.015)

    def test_silence_has_no_beats_and_no_level(self):
        name = self.song(np.zeros(songs.RATE))
        self.assertEqual(self.info(on_beat(name))["music"]["beats"], [])
        self.assertEqual(self.dump(meter(name, "audio()", "beat", "audio(99 + id, 999)"), 0.5).position.tolist(), [[0] * 3])

    def test_onsets_are_heard_in_their_own_band(self):
        track, low, high = np.zeros(4 * songs.RATE), [0.3, 1.45, 2.1, 3.3], [0.8, 1.1, 2.6]
        for hertz, times in ((90, low), (4000, high)):
            note = songs.tone(hertz, 0.3)
            for at in times:
                songs.add(track, at, 0.4 * note * np.exp(-np.linspace(0, 7, len(note))) * np.minimum(np.arange(len(note)) / 200, 1))
        name = self.song(track)
        for band, expected in (([40, 200], low), ([2000, 8000], high), ([20, 20000], sorted(low + high))):
            with self.subTest(band):
                self.assertTimes(self.births(on_beat(name, {"on": "onset", "band": band}), 4), expected)
        self.assertNear(self.dump(meter(name, "since_onset(40, 200)", "since_onset()"), 2.8).position, [[0.7, 0.2, 0]], FRAME)


class Levels(SongCase):
    def test_a_tone_moves_only_its_own_band_at_any_volume(self):
        octaves = meter("song.wav", "audio(62.5 * 2 ^ index, 125 * 2 ^ index)", "audio(250, 500)", "audio()", count=8)
        for own, volume in ((0, 0.9), (2, 0.01), (4, 0.3), (7, 0.3)):
            with self.subTest(own):
                self.song(volume * songs.tone(88 * 2 ** own, 2) * np.hanning(2 * songs.RATE) ** 0.5)
                found = self.dump(octaves, 1)
                self.assertNear(found.x, np.arange(8) == own, 0.1)
                self.assertNear(found.position[0, 1:], [own == 2, 1], 0.1)

    def test_a_level_is_the_amplitude_and_rises_and_falls_in_its_attack_and_release(self):
        note = songs.tone(3000, 1)
        name = self.song(0.5 * np.concatenate([0 * note, note, note, note / 2, note / 2, 0 * note]))
        scene = meter(name, "audio(0, 9000, 0.2, 0.1)", "audio(id, 9000, 0.2, 0.1)")
        for at, level in ((0.9, 0), (1.2, 1 - 1 / np.e), (4.5, 0.5), (5.1, 0.5 / np.e), (7, 0)):
            self.assertNear(self.dump(scene, at).position, [[level, level, 0]], 0.03)


class Clocks(SongCase):
    GRID = {"bpm": 120, "first_beat": 0.25}

    def test_values_go_by_the_clips_time(self):
        scene = meter(self.GRID, "beat", "since_beat", "audio()")
        plain = self.dump(scene, 2.4).position
        self.assertNear(plain[0, :2], [5, 0.15], 1e-4)
        cued = {"music": self.GRID, "cues": [{"effect": self.write("inner.yaml", meter("none", "beat", "since_beat", "audio()")), "at": 0.6}]}
        for other, options in (({**scene, "prewarm": 1.3, "time_scale": 0.6}, ()), ({**scene, "time_scale": "1 + t"}, ()),
                               (scene, ("--speed", 3, "--start", 0.4)), (cued, ())):
            self.assertNear(self.dump(other, 2.4, *options).position, plain, 2e-3)

    def test_bursts_go_by_the_clips_time(self):
        ages = 2.4 - np.arange(0.25, 2.4, 0.5)[::-1]
        for keys, options, expected in (({"prewarm": 1.3, "time_scale": 0.5}, (), ages / 2),
                                        ({}, ("--speed", 3, "--start", 0.4), ages[:-1] * 3),
                                        ({"time_scale": "2 * t"}, (), 2.4 ** 2 - (2.4 - ages) ** 2)):
            self.assertTimes(np.sort(self.dump(on_beat(self.GRID, **keys), 2.4, *options).age), expected, 1e-3)

    def test_a_time_scale_that_follows_the_music_is_not_shifted(self):
        scene = meter(self.GRID, "t", time_scale="beat")
        self.assertNear(self.dump(scene, 1.5, "--start", 1).x, [0.25 * 2 + 0.25 * 3], 0.01)

    def test_every_lap_of_a_loop_hears_what_is_playing(self):
        emitter = {"bursts": {"on": "beat", "count": 1}, "life": 1.2, "speed": 0, "offset": ["since_beat", "beat", 0]}
        for prewarm in (0, 0.7):
            found = self.dump({"music": self.GRID, "duration": 2, "loop": True, "prewarm": prewarm, "emitters": {"a": emitter}}, 0.3)
            self.assertTimes(np.sort(found.age), [0.05, 0.55, 1.05], 1e-3)
            self.assertNear(found.position, [[0.05, 1, 0]] * 3, 1e-3)

    def test_a_burst_takes_its_count_on_the_beat_and_keeps_to_its_limits(self):
        self.assertTimes(self.births(on_beat(self.GRID, {"count": "beat_in_bar"}), 1.3), [0.25] + [0.75] * 2 + [1.25] * 3, 1e-3)
        self.assertTimes(self.births(on_beat(self.GRID, {"at": 1, "repeat": 2}), 5), [1.25, 1.75], 1e-3)
        self.assertTimes(self.births(on_beat(self.GRID, {"on": "bar"}), 5), [0.25, 2.25, 4.25], 1e-3)

    def test_events_fire_on_beats(self):
        for when, expected in (("beat", [0.75, 1.25, 1.75, 2.25]), ("bar", [2.25])):
            parent = {"bursts": {"at": 0.3, "count": 1}, "life": 2.2, "events": [{"when": when, "spawn": "b"}]}
            scene = {"music": self.GRID, "emitters": {"a": parent, "b": {"life": 9}}}
            self.assertTimes(self.births(scene, 3), expected, 1e-3)


class Sources(SongCase):
    def test_the_footages_sound_is_heard(self):
        beats = songs.beat_times(0.6, (140, 10))
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=s=32x32:r=5:d=5", "-i", self.song(songs.drums(beats)), "shot.mp4")
        scene = on_beat(None, camera={"position": [0, 0, "9 + audio()"]})
        del scene["music"]
        scene["background"] = "shot.mp4"
        for options in ((), ("--background", "transparent")):
            self.assertTimes(self.births(scene, 4.9, *options), beats)

    def test_with_no_music_there_is_a_stand_in_and_a_warning(self):
        done = self.sparkreel("info", self.scene(single(bursts={"on": "beat"})), "--json")
        music = json.loads(done.stdout)["music"]
        self.assertIn("stand-in", done.stderr)
        self.assertEqual((music["stand_in"], music["bpm"], music["beats"][3]["time"]), (True, 120, 1.5))
        self.assertEqual(self.sparkreel("info", "pulse").stderr, "")

    def test_frames_do_not_depend_on_range_threads_or_vector_width(self):
        self.tool("ffmpeg", "-v", "error", "-i", self.song(songs.drums(songs.beat_times(0.2, (120, 8)), 0.02, True)), "song.mp3")
        options = ("-D", "music=song.mp3", "-D", "amount=0.02", "-s", "48x32", "-d", 2, "--fps", 10)
        whole = self.raw("pulse", *options, "--threads", 3)
        part = self.raw("pulse", *options, "--frames", "15-19", "--threads", 1, env={**os.environ, "SPARKREEL_ISA": "base"})
        self.assertSameBytes(part, whole[15 * 48 * 32 * 4:])

    def test_checkpoints_and_baselines_know_the_music(self):
        scene = {"size": "32x32", "camera": {"position": [0, 0, 9]},
                 "emitters": {"a": {"rate": 50, "max_alive": 20, "life": "forever", "forces": [{"gravity": [0, "audio()", 0]}]}}}
        name = self.song(songs.drums(songs.beat_times(0.2, (120, 8))))
        for offset in (0, 0.2):
            scene["music"] = {"file": name, "offset": offset}
            self.assertEqual(self.dump(scene, 4, "--cache", "kept").rows, self.dump(scene, 4, "--cache", "none").rows)
        self.sparkreel("check", "scene.yaml", "--update")
        self.sparkreel("check", "scene.yaml")
        self.song(songs.drums(songs.beat_times(0.2, (90, 8))))
        self.assertIn("song.wav", self.text("check", "scene.yaml", status=1))

    def test_mistakes_are_named(self):
        for emitter, words in (({"size": "audio(250, 60)"}, "250 to 60 is no band"), ({"size": "audio(1, 99, age, 1)"}, "attack"),
                               ({"size": "since_onset(id, 99)"}, "fixed"), ({"start": "audio()"}, 'cannot read "audio"'),
                               ({"bursts": {"on": "beat", "band": [1, 99]}}, "on: onset"),
                               ({"bursts": {"on": "onset", "band": 99}}, "two frequencies"),
                               ({"bursts": {"on": "beat", "every": 2}}, "not both")):
            self.refused("info", self.scene(single(**emitter)), saying=words)
        self.refused("info", self.scene(on_beat({"bpm": 3})), saying=["scene.yaml:1", "at least 20"])
        self.refused("info", self.scene(on_beat(self.write("bad.mp3", "words"))), saying=["scene.yaml:1", "bad.mp3"])

    def test_a_variable_may_be_called_beat(self):
        self.assertEqual(self.dump(single(bursts={"count": 1}, speed=0, rules={"start": {"beat": 7}}, offset=["beat", 0, 0]), 1).x[0], 7)
