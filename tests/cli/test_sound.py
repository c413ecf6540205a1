"""The sounds of events, heard through `-o x.wav`."""

import os

import numpy as np

from support import RATE, STEP, Case, one

SYNTHESISED = ["lift", "whistle", "boom", "crackle", "hiss"]


def maker(sound="boom", at=0.25, position=(0, 0, -343), **keys):
    events = [{"when": "birth", "sound": sound}]
    return one(bursts=[{"at": at, "count": 1}], life=0.1, position=list(position), events=events) | keys


def field(*makers, **keys):
    """The camera stands at the origin and looks along -z."""
    camera = {"position": [0, 0, 0], "look_at": [0, 0, -1], "fov": 60}
    return {"size": "32x18", "duration": 2, "camera": camera,
            "emitters": {f"e{i}": each for i, each in enumerate(makers)}, **keys}


def barrage(rate=3, **keys):
    return field(*[maker({"play": name, "size": "2..6"}, bursts=[], rate=rate, shape={"sphere": 150})
                   for name in SYNTHESISED], **keys)


def onset(sound):
    return np.flatnonzero(np.abs(sound).max(1))[0]


def level(sound):
    return np.sqrt(np.mean(sound**2))


def centroid(sound):
    power = np.abs(np.fft.rfft(sound[:, 0])) ** 2
    return np.average(np.fft.rfftfreq(len(sound), 1 / RATE), weights=power)


def median_hertz(sound):
    energy = np.cumsum(np.abs(np.fft.rfft(sound[:, 0])) ** 2)
    return np.searchsorted(energy, energy[-1] / 2) * RATE / len(sound)


class SoundCase(Case):
    def note(self, hertz=1000, seconds=0.25):
        """Writes note.wav and returns its samples."""
        samples = np.round(12000 * np.cos(2 * np.pi * hertz * np.arange(int(seconds * RATE)) / RATE))
        self.write_wav("note.wav", samples)
        return samples * STEP


class Timing(SoundCase):
    def test_a_boom_343_metres_away_comes_a_second_late(self):
        self.assertEqual(onset(self.sound(field(maker()))), 1.25 * RATE)
        self.assertEqual(onset(self.sound(field(maker(), sound_delay=False))), 0.25 * RATE)

    def test_a_camera_that_stands_nowhere_hears_at_once(self):
        for camera in "fit", "pixels":
            self.assertEqual(onset(self.sound(field(maker(), camera=camera))), 0.25 * RATE)

    def test_a_cue_places_and_paces_its_sounds(self):
        self.write("bang.yaml", {"emitters": {"a": maker(at=1, position=(0, 0, -100))}})
        cue = {"effect": "bang.yaml", "at": 0.25, "time_scale": 2, "scale": 2, "position": [0, 0, -143]}
        self.assertEqual(onset(self.sound(field(cues=[cue]))), (0.25 + 1 / 2 + 1) * RATE)

    def test_what_a_cue_prewarms_past_is_not_heard(self):
        self.write("bang.yaml", {"prewarm": 0.5, "emitters": {"a": maker(at=0.25), "b": maker(at=0.75)}})
        self.assertEqual(onset(self.sound(field(cues=[{"effect": "bang.yaml", "at": 0.5}]))), 1.75 * RATE)

    def test_time_scale_moves_the_event_and_stretches_a_duration(self):
        self.note(seconds=1)
        sound = self.sound(field(maker({"play": "note.wav", "duration": 0.2}), time_scale=0.5))
        self.assertEqual(onset(sound), 1.5 * RATE)
        self.assertNear(len(sound) - onset(sound[::-1]), 1.9 * RATE, 20)

    def test_prewarm_starts_amid_the_sound(self):
        self.assertNear(self.sound(field(maker(), prewarm=1.5, duration=0.5)), self.sound(field(maker()))[72000:], STEP)

    def test_a_loop_is_its_sound_wrapped_round(self):
        quiet = [maker({"play": "boom", "gain": 0.5}, at=0), maker("whistle", at=0.9)]
        laps = self.sound(field(*quiet, duration=6)).reshape(6, RATE, 2)
        self.assertNear(self.sound(field(*quiet, duration=1, loop=True)), laps.sum(0), 6 * STEP)


class Space(SoundCase):
    def test_it_is_panned_as_the_camera_sees_it(self):
        for name in SYNTHESISED:
            left, right = self.sound(field(maker(name, position=(-100, 0, -100)))).T
            self.assertGreater(level(left), 2 * level(right), name)
        behind = {"position": [0, 0, -200], "look_at": [0, 0, 0]}
        left, right = self.sound(field(maker(position=(-100, 0, -100)), camera=behind)).T
        self.assertGreater(level(right), 2 * level(left))

    def test_farther_is_quieter_and_duller(self):
        for name in SYNTHESISED:
            near, far = (self.sound(field(maker(name, position=(0, 0, -z)), sound_delay=False)) for z in (200, 1200))
            self.assertLess(level(far), level(near) / 2, name)
            self.assertLess(centroid(far), centroid(near), name)


class Voices(SoundCase):
    def test_a_larger_calibre_is_louder_and_deeper(self):
        for name in "boom", "lift":
            small, large = (self.sound(field(maker({"play": name, "size": size}))) for size in (2, 6))
            self.assertGreater(level(large), 1.5 * level(small))
            self.assertLess(median_hertz(large), 0.75 * median_hertz(small))

    def test_another_seed_gives_another_take(self):
        for name in SYNTHESISED:
            first, second = (self.sound(field(maker(name), seed=seed)) for seed in (1, 2))
            self.assertGreater(level(first - second), level(first) / 3, name)

    def test_gain_may_read_the_particle(self):
        full = self.sound(field(maker()))
        self.assertNear(self.sound(field(maker({"play": "boom", "gain": "-position.z / 686"}))), full / 2, STEP)

    def test_a_file_at_the_camera_plays_as_recorded(self):
        note = self.note()
        sound = self.sound(field(maker("note.wav", position=(0, 0, 0))))
        self.assertNear(sound, np.pad(note, (12000, 72000))[:, None], STEP)

    def test_pitch_speeds_a_file_up(self):
        self.note()
        sound = self.sound(field(maker({"play": "note.wav", "pitch": 1.5}, position=(0, 0, 0))))[12000:]
        ideal = 12000 * STEP * np.cos(2 * np.pi * 1500 * np.arange(8000) / RATE)
        self.assertNear(sound[10:7990, 0], ideal[10:7990], 0.005)
        self.assertFalse(sound[8000:].any())

    def test_mistakes_are_named(self):
        for sound, words in [("bom", 'did you mean "boom"'), ("gone.wav", "gone.wav"), ({"gain": 2}, '"play"'),
                             ({"play": "hiss", "duration": 31}, "30")]:
            self.refused("info", self.scene(field(maker(sound))), saying=["scene.yaml:1:", words])

    def test_too_many_at_once_are_refused(self):
        crowd = field(maker(position=(0, 0, 0), bursts=[{"at": 0, "count": 30000}]))
        self.refused("render", self.scene(crowd), "-o", "out.wav", saying="limit of 20000 sounds")


class Mix(SoundCase):
    def test_a_loud_note_is_turned_down_and_not_clipped(self):
        note = self.note(hertz=100, seconds=1)
        sound = self.sound(field(maker({"play": "note.wav", "gain": 20}, at=0, position=(0, 0, 0))))
        self.assertNear(sound[:RATE, 0], note / note.max() * 0.79, 0.002)

    def test_a_finale_stays_under_the_ceiling(self):
        self.assertNear(np.abs(self.sound(barrage(rate=40))).max(), 0.79, 0.002)

    def test_a_range_carries_exactly_its_slice(self):
        for keys in {}, {"loop": True}, {"time_scale": "1 + sin(t) / 2", "prewarm": 1}:
            scene = barrage(duration=9, fps=29.97, **keys)
            whole = self.sound(scene, "-j", "1")
            part = self.sound(scene, "-f", "235-249", "-j", "3", env={**os.environ, "SPARKREEL_ISA": "base"})
            self.assertSameBytes(part.tobytes(), whole[235 * 8008 // 5:250 * 8008 // 5].tobytes())
