"""The forces `flock` and `separate`."""

import math
import os

import numpy as np
from support import Case, one

RADIUS = 0.05
FLOOR = {"floor": {"plane": {}}}


def scene(objects=None, **emitters):
    return {"camera": {"position": [0, 1, 6]}, "emitters": emitters, **({"objects": objects} if objects else {})}


def birds(count=500, flock=None, **keys):
    return {"bursts": [{"count": count}], "life": 100, "shape": {"sphere": 1}, "spread": 180, "speed": 1,
            "forces": [{"flock": flock or {"radius": 0.5}}], **keys}


def grains(separate=None, **keys):
    return {"position": [0, 1, 0], "shape": {"disc": 0.15}, "rate": 200, "stop": 3, "life": 100, "speed": 0,
            "forces": ["gravity", {"separate": {"radius": RADIUS, **(separate or {})}}], "collide": {"bounce": 0.1},
            **keys}


def alignment(particles):
    """Vicsek's order parameter: about 1 / sqrt(count) for random headings, and 1 for one heading."""
    return np.linalg.norm((particles.velocity / np.linalg.norm(particles.velocity, axis=1)[:, None]).mean(0))


def nearest(particles):
    apart = np.linalg.norm(particles.position[:, None] - particles.position, axis=2)
    np.fill_diagonal(apart, np.inf)
    return apart.min(1)


class Flock(Case):
    def test_random_headings_come_to_agree(self):
        for seed in (1, 2, 3):
            with self.subTest(seed):
                self.assertLess(alignment(self.dump(scene(a=birds()), 0, "--seed", seed)), 0.15)
                later = self.dump(scene(a=birds()), 8, "--seed", seed)
                self.assertGreater(alignment(later), 0.6)
                np.testing.assert_allclose(np.linalg.norm(later.velocity, axis=1), 1, atol=0.01)

    def test_with_no_urges_they_fly_straight(self):
        idle = birds(flock={"separation": 0, "alignment": 0, "cohesion": 0})
        start, later = self.dump(scene(a=idle), 0), self.dump(scene(a=idle), 1)
        np.testing.assert_allclose(later.position, start.position + start.velocity, atol=1e-3)

    def test_separation_parts_a_pair_and_cohesion_joins_it_within_the_radius_alone(self):
        def gap(start, **weights):
            flock = {"radius": 1, "separation": 0, "alignment": 0, "cohesion": 0, **weights}
            pair = birds(2, flock, shape="point", position=[f"index * {start}", 0, 0], spread=0)
            return np.ptp(self.dump(scene(a=pair), 0.3).x)

        self.assertGreater(gap(0.2, separation=1), 0.3)
        self.assertLess(gap(0.7, cohesion=1), 0.65)
        self.assertAlmostEqual(gap(0.6, separation=1), 0.6, 5)
        self.assertAlmostEqual(gap(1.01, cohesion=1), 1.01, 5)

    def test_they_reach_their_cruising_speed_from_rest(self):
        later = self.dump(scene(a=birds(50, {"speed": 2}, speed=0)), 4)
        np.testing.assert_allclose(np.linalg.norm(later.velocity, axis=1), 2, rtol=0.1)

    def test_they_follow_one_emitter_and_flee_another(self):
        leader = one(velocity=[0.7, 0, 0])
        followed = self.dump(scene(a=birds(100, {"speed": 1, "with": "b"}), b=leader), 8).of("a")
        self.assertLess(np.linalg.norm(np.median(followed.position, 0) - [5.6, 0, 0]), 1)
        penned = birds(100, {"speed": 1, "with": {"emitter": "b", "flee": 1, "radius": 2}})
        penned["forces"].append({"attract": {"strength": 2}})
        self.assertGreater(np.linalg.norm(self.dump(scene(a=penned, b=one()), 4).of("a").position, axis=1).min(), 1.2)

    def test_they_steer_round_an_object(self):
        def closest(flock):
            headed = birds(60, flock, shape={"sphere": 0.4}, position=[-3, 0, 0], direction=[1, 0, 0], spread=0)
            flight = scene({"rock": {"sphere": 1}}, a=headed)
            return min(np.linalg.norm(self.dump(flight, at).position, axis=1).min() for at in (2, 2.5, 3, 3.5, 4))

        self.assertLess(closest({"speed": 1}), 0.5)
        self.assertGreater(closest({"speed": 1, "avoid": "rock"}), 1)

    def test_a_flat_flock_stays_flat(self):
        flat = birds(200, {"speed": 1}, shape={"box": [2, 2, 0]}, flat=True)
        self.assertEqual(np.abs(self.dump(scene(a=flat), 2).z).max(), 0)


class Pile(Case):
    def assert_at_rest(self, heap, at):
        now, later = self.dump(heap, at), self.dump(heap, at + 5)
        np.testing.assert_array_equal(later.position, now.position)
        self.assertEqual(np.abs(now.velocity).max(), 0)
        self.assertGreater(nearest(now).min(), 0.85 * 2 * RADIUS)
        self.assertGreater(now.y.min(), 0.999 * RADIUS)
        return now

    def test_a_heap_comes_to_rest_and_friction_makes_it_steep(self):
        heap = self.assert_at_rest(scene(FLOOR, a=grains()), 7)
        self.assertGreater(heap.y.max(), 7 * RADIUS)
        self.assertLess(self.dump(scene(FLOOR, a=grains({"friction": 0})), 7).y.max(), 3 * RADIUS)

    def test_snow_lies_still_in_a_breeze(self):
        forces = ["gravity", {"drag": 8}, {"turbulence": 1}, {"separate": RADIUS}]
        snow = grains(rate=100, shape={"disc": 0.5}, forces=forces)
        self.assert_at_rest(scene(FLOOR, a=snow), 7)

    def test_a_deep_bin_fills_as_loose_spheres_do(self):
        walls = {f"wall{i}": {"box": [0.1, 9, 1] if i < 2 else [1, 9, 0.1], "position": place}
                 for i, place in enumerate([[-0.3, 4, 0], [0.3, 4, 0], [0, 4, -0.3], [0, 4, 0.3]])}
        dropped = grains(rate=0, bursts=[{"count": 500}], shape={"box": [0.38, 5, 0.38]}, position=[0, 3, 0])
        rest = self.assert_at_rest(scene({**FLOOR, **walls}, a=dropped), 6)
        self.assertLess(np.abs(rest.position[:, [0, 2]]).max(), 0.25 - 0.999 * RADIUS)
        # Random packings fill 55 to 64% of a large bin, and less of one that is five balls wide.
        filled = 500 * 4 / 3 * math.pi * RADIUS**3 / (0.5**2 * 2 * rest.y.mean())
        self.assertTrue(0.42 < filled < 0.64, filled)

    def test_a_pile_falls_when_what_it_lies_on_goes(self):
        shelf = {"shelf": {"box": [3, 0.1, 3], "position": [0, 0.5, 0], "scale": "t < 3 ? 1 : 0"}, **FLOOR}
        heap = scene(shelf, a=grains(stop=0.6))
        self.assertGreater(self.dump(heap, 2.9).y.min(), 0.55)
        self.assertLess(self.dump(heap, 4).y.max(), 0.4)
        layers = scene(FLOOR, a=grains(stop=1.5, life="4 - t"), b=grains(start=2, stop=2.1))
        self.assertGreater(self.dump(layers, 3.9).of("b").y.max(), 4 * RADIUS)
        self.assertLess(self.dump(layers, 5).of("b").y.max(), 3.1 * RADIUS)

    def test_a_moving_object_ploughs_a_sleeping_pile(self):
        plough = {"plough": {"box": [0.2, 2, 6], "position": ["-2 + max(t - 3, 0)", 0.9, 0]}, **FLOOR}
        pushed = self.dump(scene(plough, a=grains(stop=0.8)), 5.5)
        self.assertGreater(pushed.x.min(), 0.6 + 0.9 * RADIUS)
        self.assertGreater(nearest(pushed).min(), 0.7 * 2 * RADIUS)

    def test_two_that_meet_in_flight_keep_their_momentum(self):
        ball = {"forces": [{"separate": RADIUS}]}
        after = self.dump(scene(a=one(position=[-1, 0, 0], velocity=[2, 0, 0], **ball), b=one(**ball)), 1)
        np.testing.assert_allclose(after.velocity, [[1, 0, 0]] * 2, atol=1e-3)
        self.assertAlmostEqual(np.ptp(after.x), 2 * RADIUS, 2)

    def test_a_lone_grain_bounces_and_raises_events_as_it_would_without_the_force(self):
        def drop(*more):
            ball = one(position=[0, 1, 0], forces=["gravity", *more], collide={"radius": RADIUS},
                       events=[{"when": "collision", "spawn": "b", "count": 1}])
            return self.dump(scene(FLOOR, a=ball, b={"life": 9, "speed": 0}), 1).position

        np.testing.assert_allclose(drop({"separate": RADIUS}), drop(), atol=1e-5)

    def test_a_crowd_on_one_spot_spreads_without_exploding(self):
        crowd = self.dump(scene(a=one(bursts=[{"count": 300}], forces=[{"separate": RADIUS}])), 1.5)
        self.assertGreater(nearest(crowd).min(), 0.9 * 2 * RADIUS)
        self.assertLess(np.linalg.norm(crowd.position, axis=1).max(), 1)


class Stepping(Case):
    BOTH = scene(FLOOR, a=birds(2500, {"radius": 0.3, "with": "b"}, life="1..5"), b=grains(rate=600, life="1..5"))

    def test_threads_and_checkpoints_change_nothing(self):
        name = self.scene(self.BOTH)
        alone = self.text("dump", name, "--at", 2.5, "--threads", 1, "--cache", "none")
        roomy = {**os.environ, "SPARKREEL_CACHE_MB": "100"}
        for _ in ("saving", "loading"):
            self.assertEqual(self.text("dump", name, "--at", 2.5, "--threads", 3, "--cache", "kept", env=roomy), alone)
            self.assertTrue(list(self.folder.glob("kept/*.checkpoint")))

    def test_a_range_has_the_frames_of_the_whole(self):
        options = ("--size", "64x64", "--duration", 1)
        self.assertEqual(self.raw(self.BOTH, *options, "--frames", "20-29"), self.raw(self.BOTH, *options)[20 * 64 * 64 * 4:])

    def test_a_loop_has_no_seam(self):
        for keys in ({"life": "forever"}, {"bursts": [], "rate": 100, "life": 3}):
            with self.subTest(keys):
                flock = birds(200, **keys)
                flock["forces"].append("attract")
                pixels = self.raw(scene(a=flock), "--loop", "--size", "96x96", "--duration", 2)
                frames = np.frombuffer(pixels, np.uint8).reshape(60, -1).astype(int)
                steps = np.abs(frames - np.roll(frames, 1, 0)).mean(1)
                self.assertLess(steps[0], 1.2 * steps[1:].max())

    def test_mistakes_are_named(self):
        for keys, words in (({"flock": {"with": "hawks"}}, 'there is no emitter "hawks"; did you mean "hawk"'),
                            ({"flock": {"with": "a"}}, "always sees its own"),
                            ({"flock": {"avoid": "rock"}}, 'not in "objects"'),
                            ({"flock": {"radius": 0}}, "radius"),
                            ({"flock": {"with": "hawk"}, "space": "local"}, "local space"),
                            ({"forces": ["separate", "separate"]}, "twice"),
                            ({"forces": ["flock"] * 5}, "limit of 4")):
            with self.subTest(words):
                self.refused("info", self.scene(scene(a=birds(**keys), hawk=one())), saying=words)
