"""Cues that follow the music, the show that `fireworks-auto` makes of a song, and `convert` to a cue sheet."""

import csv
import io

import numpy as np
from support import RATE, Case

FRAME = 1 / 30
SMALL = ("--size", "96x54")


def song(bpm, gains, start=0.5, tail=1.5):
    """A kick on each beat and a hiss between, over a chord, with one gain for each beat. Gives samples and beats."""
    beats = start + np.arange(len(gains)) * 60 / bpm
    samples = np.zeros(int((beats[-1] + tail) * RATE))
    t = np.arange(int(60 / bpm * RATE)) / RATE
    noise = np.diff(np.random.default_rng(1).standard_normal(len(t) + 1))
    kick = np.sin(2 * np.pi * (55 * t + 3 * (1 - np.exp(-40 * t)))) * np.exp(-18 * t) + 0.2 * noise * np.exp(-90 * t)
    hat = 0.02 * np.roll(np.diff(noise, 2, append=[0, 0]) * np.exp(-70 * t), len(t) // 2)
    for number, (beat, gain) in enumerate(zip(beats, gains)):
        first = round(beat * RATE)
        chord = 0.1 * np.sin(2 * np.pi * 660 * (t + first / RATE))
        samples[first:first + len(t)] += 0.55 * gain * ((1 if number % 4 == 0 else 0.7) * kick + hat + chord)
    return samples, beats


class ShowCase(Case):
    def record(self, bpm=120, gains=(0.25,) * 32 + (1,) * 32, **options):
        samples, beats = song(bpm, gains, **options)
        self.write_wav("song.wav", 32767 * samples)
        self.seconds = len(samples) / RATE
        return beats

    def rows(self, scene, *options):
        self.sparkreel("convert", scene, "-o", "out/show.csv", *options)
        rows = csv.DictReader(io.StringIO(self.read("out/show.csv").decode()))
        return [row for row in rows if row.get("shell") or row.get("effect")]

    def fired(self, cue, more=""):
        return self.rows(self.write("a.yaml", f"music: song.wav\n{more}\ncues: [{cue}]"))


def times(rows):
    return np.array([float(row.get("burst time") or row["time"]) for row in rows])


class Triggers(ShowCase):
    def test_shells_break_on_the_beats_that_pass_a_test(self):
        beats = self.record()
        scene = self.write("a.yaml", "music: song.wav\ncues: {on: beat, chance: beat % 4 == 1, shell: Red Peony}")
        shells = self.info(scene)["shells"]
        self.assertNear([shell["break"] for shell in shells], beats[::4], FRAME)
        self.assertNear([shell["lift"] for shell in shells], beats[::4] - 2.8, FRAME)

    def test_a_bar_starts_at_the_strong_beat(self):
        beats = self.record(gains=(1,) * 32)
        self.assertNear(times(self.fired("{on: bar, shell: Mine}")), beats[::4], FRAME)

    def test_the_pulse_goes_on_where_there_are_no_beats(self):
        samples, beats = song(120, (1,) * 32, start=10.2, tail=10)
        t = np.arange(len(samples)) / RATE
        drone = 0.1 * np.sin(2 * np.pi * 440 * t) * np.clip(np.minimum(t - 2, t[-1] - 1 - t) * 20, 0, 1)
        self.write_wav("song.wav", 32767 * (samples + drone))
        pulses = times(self.fired("{on: pulse, shell: Mine}"))
        self.assertNear(np.diff(pulses), 0.5, FRAME)
        self.assertNear([pulses[0], pulses[-1]], [2.2, t[-1] - 1.25], 0.55)
        self.assertNear([np.abs(pulses - beat).min() for beat in beats], 0, FRAME)

    def test_a_volley_lifts_from_the_beat_in_turn(self):
        beats = self.record()
        rows = self.fired("{on: beat, chance: beat == 9, shell: Comet, at: 0.1, repeat: beat - 6,"
                          " every: beat_length / 4, position: [10 * index + count, 0, 0]}")
        self.assertNear([float(row["time"]) for row in rows], beats[8] + 0.1 + np.arange(3) / 8, FRAME)
        self.assertEqual([row["x"] for row in rows], ["3", "13", "23"])

    def test_onsets_are_heard_in_their_band(self):
        beats = self.record(gains=(1,) * 16)
        self.assertNear(times(self.fired("{on: onset, band: [30, 150], effect: sparks}")), beats, FRAME)
        high = times(self.fired("{on: onset, band: [8000, 20000], effect: sparks}"))
        self.assertNear([np.abs(high - hat).min() for hat in beats + 0.25], np.zeros(16), FRAME)

    def test_phrases_start_where_the_loudness_changes(self):
        beats = self.record(gains=(0.25,) * 22 + (1,) * 28 + (0.25,) * 16)
        rows = self.fired("{on: beat, chance: phrase_beat == 0, shell: Mine, position: [level, phrase_beats, next_level]}")
        self.assertNear(times(rows), beats[[6, 22, 38, 50]], FRAME)
        self.assertNear([[float(row[axis]) for axis in "xyz"] for row in rows],
                        [[0, 16, 1], [1, 16, 1], [1, 12, 0], [0, 16, 0]], 0.1)

    def test_a_chance_can_read_the_loudness(self):
        beats = self.record()
        self.assertNear(times(self.fired("{on: beat, chance: beat_level > 0.5, shell: Mine}")), beats[32:], FRAME)
        self.assertNear(times(self.fired("{on: beat, chance: audio() > 0.55, shell: Mine}")), beats[32:], FRAME)

    def test_words_and_params_are_chosen(self):
        self.record(gains=(1,) * 16)
        rows = self.fired("{on: beat, shell: [4in, $hue, Mine], set: {reach: {choose: [1, 2], by: beat}}}",
                          "locals: {hue: {choose: [Red, Green, [Sky, Blue]], by: turn}, turn: beat - 2}")
        self.assertEqual([(row["shell"], row["params"]) for row in rows[:4]],
                         [("4in Sky Blue Mine", "reach: 2"), ("4in Red Mine", "reach: 1"),
                          ("4in Green Mine", "reach: 2"), ("4in Sky Blue Mine", "reach: 1")])

    def test_chances_and_plain_choices_are_even(self):
        rows = self.rows(self.write("a.yaml", "duration: 600\ncues: {on: beat, chance: 0.25, shell: {choose: [Mine, Comet]}}"))
        self.assertNear(len(rows), 300, 4 * (1200 * 0.25 * 0.75) ** 0.5)
        self.assertNear(sum(row["shell"] == "Mine" for row in rows), len(rows) / 2, 2 * len(rows) ** 0.5)

    def test_beats_keep_the_clips_time_under_prewarm_and_time_scale(self):
        beats = self.record(gains=(1,) * 16)
        scene = self.write("a.yaml", "music: song.wav\nprewarm: 3\ntime_scale: 2\ncues: {on: beat, shell: Peony}")
        self.assertNear([shell["break"] for shell in self.info(scene)["shells"]], beats, FRAME)

    def test_mistakes_are_refused(self):
        self.write("inner.yaml", "cues: {on: beat, shell: Mine}")
        for cue, saying in [("{on: baet, shell: Mine}", "beat"), ("{chance: 0.5, shell: Mine}", '"on"'),
                            ("{on: , shell: Mine}", '"on"'), ("{on: beat, band: [1, 2], shell: Mine}", "onset"),
                            ("{on: beat, chance: levle, shell: Mine}", '"level"'), ("inner.yaml", "top scene"),
                            ("{on: beat, chance: 0, shell: Mine, chnace: 1}", '"chance"'),
                            ("{on: beat, shell: {choose: []}}", "takes a list"), ("{on: beat, shell: $a}", "limit"),
                            ("{on: beat, shell: Mine, repeat: 150000}", "limit")]:
            with self.subTest(cue):
                self.refused("info", self.write("a.yaml", f"locals: {{a: [$a, $a]}}\ncues: [{cue}]"), saying=saying)


class AutomaticShow(ShowCase):
    def test_it_breaks_on_the_beats_follows_the_loudness_and_ends_in_a_finale(self):
        for bpm in 84, 120, 160:
            with self.subTest(bpm):
                beats = self.record(bpm, (0.25,) * 32 + (1,) * 32 + (0.25,) * 32 + (0.6,) * 64, tail=4)
                info = self.info("fireworks-auto", "-D", "music=song.wav")
                self.assertNear(info["duration"], self.seconds, FRAME)
                shells = info["shells"]
                self.assertGreaterEqual(min(shell["lift"] for shell in shells), 0)
                aerial = np.array([shell["break"] for shell in shells if shell["break"] > shell["lift"] + 1])
                self.assertLess(np.abs(aerial[:, None] - beats).min(axis=1).max(), FRAME)
                verse, chorus, second_verse, _, finale = np.histogram(aerial, np.append(beats[::32] - 0.1, 999))[0]
                self.assertGreater(chorus, 2 * max(verse, second_verse))
                self.assertGreater(finale, chorus)
                self.assertIn(32, np.abs(aerial[:, None] - beats).argmin(axis=1))
                self.assertGreaterEqual(np.sum(np.abs(aerial - beats[-1]) < FRAME), 7)

    def test_it_rests_while_the_music_does(self):
        beats = self.record(gains=(1,) * 36 + (0,) * 6 + (1,) * 54)
        fired = times(self.rows("fireworks-auto", "-D", "music=song.wav"))
        self.assertFalse(np.any((fired > beats[37] - 0.1) & (fired < beats[40] + 0.1)))
        self.assertTrue(np.any((fired > beats[42] - 0.1) & (fired < beats[46] + 0.1)))

    def test_a_seed_gives_another_design_and_no_music_is_needed(self):
        shows = [[row["shell"] for row in self.rows("fireworks-auto", "--seed", seed)] for seed in (0, 1)]
        self.assertGreater(len(shows[0]), 100)
        self.assertNotEqual(shows[0], shows[1])

    def test_music_with_no_beat_gets_a_show(self):
        self.write_wav("song.wav", 8000 * np.sin(2 * np.pi * 440 * np.arange(30 * RATE) / RATE))
        self.assertGreater(len(self.rows("fireworks-auto", "-D", "music=song.wav")), 20)

    def test_its_sheet_renders_the_same_bytes(self):
        self.record()
        options = ("-D", "music=song.wav", "--seed", 3)
        self.rows("fireworks-auto", *options)
        frames = (*SMALL, "--frames", "200,900")
        self.assertSameBytes(self.raw("out/show.csv", *frames), self.raw("fireworks-auto", *frames, *options))
        self.assertNear(self.info("out/show.csv")["duration"], self.seconds, FRAME)


class Sheets(ShowCase):
    def test_repeats_become_rows_in_order_of_time(self):
        rows = self.rows(self.write("a.yaml", """
locals: {lift: 0.3}
cues:
  - {burst_at: 4, shell: 'Word', set: {rise: 2 * lift, text: "it's, here"}}
  - {at: 3, every: 2, repeat: 2, effect: sparks, duration: 1, rotation: [0, 0, 10 * index]}"""))
        self.assertEqual([list(row.values()) for row in rows], [
            ["", "3", "", "sparks", "0", "0", "0", "0", "1", ""],
            ["4", "", "Word", "", "0", "0", "0", "0", "", "rise: 0.6, text: 'it''s, here'"],
            ["", "5", "", "sparks", "0", "0", "0", "-10", "1", ""]])
        self.assertEqual(self.rows(self.write("b.csv", self.read("out/show.csv"))), rows)

    def test_what_a_sheet_cannot_hold_is_told(self):
        self.refused("convert", "fire", "-o", "a.csv", saying="no cues")
        self.refused("convert", self.write("a.yaml", "cues: {shell: Mine, scale: 2}"), "-o", "a.csv", saying="scale")
        scene = self.write("a.yaml", "cues: {shell: Mine}\nemitters: {a: {rate: 1}}")
        self.assertIn('"emitters"', self.sparkreel("convert", scene, "-o", "a.csv").stderr)
        self.refused("info", self.write("b.csv", "time,shell,params\n1,Mine,tall\n"), saying=["b.csv:2", "params"])
