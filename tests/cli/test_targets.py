"""`pair: near` and series of targets, against pairings whose optimum is known."""

import numpy as np
from support import BLUE, RED, Case, png_bytes

COUNT = 3000
FLAT = {"box": [2, 1, 0]}


def scene(target, **keys):
    emitter = {"bursts": COUNT, "life": 100, "speed": 0, "shape": FLAT, "target": target, **keys}
    return {"tick_rate": 10, "size": "64x64", "emitters": {"a": emitter}}


def rms(vectors):
    return np.sqrt(np.mean(np.sum(vectors**2, axis=1)))


def parting(before, after):
    """How far apart nearest neighbours end up, on average."""
    gaps = np.linalg.norm(before[:500, None] - before[None], axis=2)
    nearest = np.argsort(gaps, axis=1)[:, 1]
    return np.linalg.norm(after[:500] - after[nearest], axis=1).mean()


class Targets(Case):
    def places(self, scene, *times):
        dumps = [self.dump(scene, at) for at in times]
        return [dump.position[np.argsort(dump.id)] for dump in dumps]

    def assertEven(self, places, within):
        """Over FLAT, in 32 cells."""
        cells = np.histogram2d(places[:, 0], places[:, 1], (8, 4), ((-1, 1), (-0.5, 0.5)))[0]
        self.assertNear(cells / (len(places) / 32), 1, within)

    def test_a_shifted_shape_is_reached_by_a_shift(self):
        for shape in (FLAT, {"sphere": 1}):
            for pair, least, most in (("near", 0, 0.15), ("random", 0.8, 2)):
                start, end = self.places(scene({**shape, "position": [5, 1, 0], "pair": pair}, shape=shape), 0, 3)
                self.assertTrue(least <= rms(end - start - [5, 1, 0]) < most, (shape, pair))

    def test_a_slanted_stretch_is_found(self):
        """By Brenier's theorem, a stretch along any axes is the optimal map onto its own image."""
        turned = {"rotation": [0, 0, 30]}
        start, end = self.places(scene({"box": [4, 0.5, 0], "pair": "near", **turned}, shape={"box": [1, 1, 0]}, **turned), 0, 3)
        axes = np.array([[np.sqrt(3), 1, 0], [-1, np.sqrt(3), 0], [0, 0, 2]]) / 2
        best = start @ axes.T * [4, 0.5, 1] @ axes
        self.assertLess(rms(end - start), 1.03 * rms(best - start))
        self.assertLess(rms(end - best), 0.15)

    def test_on_a_line_the_order_is_kept(self):
        line = {"box": [2, 0, 0]}
        start, end = self.places(scene({"box": [7, 0, 0], "pair": "near"}, shape=line), 0, 3)
        self.assertTrue(np.all(np.diff(end[np.lexsort((end[:, 0], start[:, 0])), 0]) >= 0))

    def test_the_target_is_covered_evenly_from_any_crowd(self):
        for keys in ({"shape": "point"}, {"shape": {"ring": 3}}, {"position": ["rand() ^ 8 * 50", 0, 0]},
                     {"bursts": [], "rate": COUNT, "stop": 1}):
            (end,) = self.places(scene({**FLAT, "pair": "near"}, **keys), 3)
            self.assertEqual(len(np.unique(end, axis=0)), COUNT)
            self.assertEven(end, 0.06)

    def test_those_that_die_on_the_way_leave_no_hole(self):
        (end,) = self.places(scene({**FLAT, "pair": "near"}, life="if(position.x < 0, 0.5..2.9, 9)"), 3)
        self.assertEven(end, 0.12)

    def test_neighbours_that_met_in_flight_stay_together(self):
        flying = {"shape": "point", "speed": "0..1", "spread": 180, "flat": True}
        for pair, least, most in (("near", 0, 0.07), ("random", 0.5, 2)):
            free, end = self.places(scene({**FLAT, "pair": pair, "over": 1}, **flying), 2, 3)
            self.assertTrue(least <= parting(free, end) < most, pair)

    def test_children_are_paired(self):
        whole = scene({**FLAT, "pair": "near", "by": 4, "over": 1}, bursts=[])
        whole["emitters"]["shell"] = {"bursts": 1, "life": 1, "events": {"when": "death", "spawn": "a", "count": COUNT}}
        start, end = self.places(whole, 2, 4)
        self.assertLess(parting(start, end), 0.05)
        self.assertEven(end, 0.06)

    def test_an_endless_stream_is_paired_at_any_time(self):
        stream = scene({**FLAT, "position": [0, 3, 0], "pair": "near", "by": "t - age + 2", "over": 1}, bursts=[], rate=300, life=3)
        for at in (1, 96.5):
            early, late = self.dump(stream, at), self.dump(stream, at + 2)
            travel = late.position[np.isin(late.id, early.id)] - early.position[np.isin(early.id, late.id)]
            self.assertLess(rms(travel - [0, 3, 0]), 0.15)

    def test_a_series_visits_each_shape_in_turn(self):
        series = scene([FLAT, {**FLAT, "position": [0, 4, 0]}, {"sphere": {"radius": 2, "surface": True}, "by": 8, "over": 1},
                        {**FLAT, "pair": "random"}], shape={"sphere": 1})
        first, held, midway, second, third, last = self.places(series, 3, 4.5, 5.25, 7, 8, 11)
        self.assertEven(first, 0.06)
        self.assertNear(held, first, 1e-5)
        self.assertNear(second - first, [0, 4, 0], 0.1)
        self.assertNear(midway, (first + second) / 2, 1e-4)
        self.assertNear(np.linalg.norm(third, axis=1), 2, 1e-4)
        self.assertEven(last, 0.06)
        self.assertGreater(parting(third, last), 0.5)

    def test_colours_are_carried_from_shape_to_shape(self):
        self.write("flag.png", png_bytes(np.array([[(*RED, 255), (*BLUE, 255)]]).repeat(8, 0).repeat(8, 1)))
        series = scene([{**FLAT, "color": "lime"}, {"image": "flag.png"}, {**FLAT, "position": [0, 1, 0]}], color="source",
                       size="1 + noise(target) - noise(position)")
        green, midway, flag, kept = (self.dump(series, at) for at in (3, 5.25, 6, 9))
        colors = np.where(flag.x[:, None] < 0, [1, 0, 0], [0, 0, 1])
        for dump, expected in ((green, [0, 1, 0]), (midway, (colors + [0, 1, 0]) / 2), (flag, colors), (kept, colors)):
            self.assertNear(np.column_stack([dump.r, dump.g, dump.b]), expected, 1e-4)
            self.assertNear(dump.size, 1, 1e-3)

    def test_threads_and_ranges_change_nothing(self):
        for life in (4, "forever"):
            moving = scene([{"ring": 1, "by": "t - age + 1"}, {**FLAT, "by": "t - age + 2"}], rate=200, life=life,
                           forces=[{"turbulence": 2}], size=0.03, alpha=0.2)
            whole = self.raw(moving, "--fps", 1, "--duration", 19, "--threads", 1)
            alone = self.raw(moving, "--fps", 1, "--duration", 19, "--threads", 3, "--at", 18)
            self.assertSameBytes(alone, whole[-len(alone):])

    def test_the_title_is_empty_at_both_ends_and_its_dust_becomes_its_letters_in_place(self):
        few = ("-D", "amount=0.01")
        for at in (0, self.info("title")["duration"] - 0.04):
            self.assertNear(self.still("title", *few, "--background", "transparent", at=at)[..., 3], 0, 0)
        dust, letters = self.dump("title", 3.99, *few).of("dust"), self.dump("title", 4.01, *few).of("letters")
        self.assertNear(np.sort(dust.position, axis=0), np.sort(letters.position, axis=0), 1e-5)

    def test_a_bad_series_is_refused(self):
        self.refused("info", self.scene(scene([{"ring": 1, "by": 5}, {"ring": 2, "by": 4}])), saying="later than 5")
        self.refused("info", self.scene(scene(["ring"] * 17)), saying="at most 16")
