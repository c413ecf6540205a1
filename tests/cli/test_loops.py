"""Loops have no tear, and effects that end are known to."""

import numpy as np
from support import Case, one

THREAD = {"rate": 1000, "life": 3, "speed": 0, "velocity": [0, 1, 0]}
TORN_WITHOUT_CARE = {
    "turbulence": {"forces": [{"wind": [0, 1, 0]}, {"drag": 3}, {"turbulence": {"strength": 1.5, "evolve": 1}}]},
    "drifting turbulence": {"forces": [{"drag": 1}, {"turbulence": {"evolve": 0, "drift": [0.7, 0.2, 0]}}]},
    "wind": {"forces": [{"wind": ["noise(t * 1.3)", 1, "noise(position.y, t)"]}]},
    "position": {"position": ["noise(t * 0.7)", 0, "noise([t, 2 * t, 0] / 4)"]},
    "noise of noise": {"velocity": ["0.3 * noise(t + noise(t * 0.9))", 1, 0]},
    "offset by birth": {"offset": ["noise((t - age) * 0.8)", 0, 0]},
    "gusts": {"forces": [{"wind": ['shared_rand("gust", t * 1.7)', 1, 0]}]},
}


def loop(**keys):
    return {"duration": 2, "loop": True, **keys}


class Fields(Case):
    def assertUnbroken(self, scene):
        """A stream with no randomness is a thread, whose neighbours in age are neighbours in space."""
        done = self.sparkreel("dump", self.scene(scene), "--at", 1.3)
        self.assertEqual(done.stderr, "")
        particles = self.dump(scene, 1.3)
        self.assertGreater(particles.age.max(), 2.9)
        self.assertGreater(np.ptp(particles.x), 0.02)
        thread = particles.position[np.argsort(particles.age)]
        self.assertLess(np.linalg.norm(np.diff(thread, axis=0), axis=1).max(), 0.012)

    def test_a_thread_is_unbroken(self):
        for name, keys in TORN_WITHOUT_CARE.items():
            with self.subTest(name):
                self.assertUnbroken(loop(emitters={"a": {**THREAD, **keys}}))

    def test_in_a_cue_that_has_its_own_pace(self):
        self.write("thread.yaml", {"emitters": {"a": {**THREAD, **TORN_WITHOUT_CARE["turbulence"]}}})
        self.assertUnbroken(loop(cues=[{"effect": "thread.yaml", "time_scale": 0.7}]))

    def test_noise_keeps_its_strength_all_the_way_round(self):
        for pace in (5, 0.01):
            scene = {"emitters": {"a": one(bursts=20000, life=2, offset=[f"noise(id * 0.37, t * {pace})", 0, 0])}}
            plain = np.mean([self.dump(scene, at).x.std() for at in np.arange(0.03, 2, 0.21)])
            self.assertNear([self.dump(loop(**scene), at).x.std() / plain for at in (0.03, 0.55, 1.07, 1.69)], 1, 0.15)

    def test_noise_that_repeats_already_is_left_alone(self):
        scene = {"emitters": {"a": one(life=2, offset=["noise(3 * sin(t * pi))", 0, 0])}}
        for at in (0.3, 1, 1.6):
            self.assertNear(self.dump(loop(**scene), at).x, self.dump(scene, at).x, 1e-4)

    def test_noise_of_the_time_of_birth_holds_still(self):
        scene = loop(emitters={"a": {"rate": 5, "life": 1.9, "speed": 0, "offset": ["noise((t - age) * 3)", 0, 0]}})
        early, late = (self.dump(scene, at) for at in (0.9, 1.7))
        self.assertNear(late.x[late.id == 3], early.x[early.id == 3], 1e-4)

    def test_the_camera_and_lights_come_round(self):
        scene = loop(camera={"position": ["noise(t)", 0, 5], "look_at": [0, 0, 0]}, post={"exposure": "noise(t * 2)", "dither": False},
                     lights={"lamp": {"point": [2, 2, 2], "intensity": "9 + 5 * noise(t * 3)"}},
                     objects={"ball": {"sphere": 1, "position": [0, "noise(t * 1.1)", 0]}})
        self.assertNear(self.still(scene, at=1.99999), self.still(scene, at=0), 2)
        self.assertGreater(np.abs(self.still(scene, at=1) - self.still(scene, at=0)).max(), 50)

    def test_a_force_that_does_not_come_round_is_named(self):
        scene = loop(emitters={"a": {**THREAD, "forces": [{"wind": ["sin(t)", 0, 0]}]}})
        self.assertIn('"velocity" of the wind of emitter "a"', self.sparkreel("info", self.scene(scene)).stderr)

    def test_cues_that_are_left_out_are_named(self):
        cues = [{"effect": "salute", "name": "kept", "at": 1}, {"effect": "salute", "name": "late", "at": 2.5},
                {"effect": "salute", "name": "volley", "every": 0.8, "repeat": 5}, {"effect": "salute", "name": "beat", "every": 1}]
        self.assertIn('leaves them out: "late", "volley" from its instance 4 on\n',
                      self.sparkreel("info", self.scene(loop(cues=cues))).stderr)


class Endings(Case):
    def check(self, end, **emitters):
        scene = {"emitters": emitters}
        self.assertNear(self.info(scene, "-d", "auto")["frames"], end * 30 + 1.5, 0.51)
        self.assertTrue(len(self.dump(scene, 0.5, "--loop", "-d", 1)))

    def test_a_life_that_reads_the_particles_place_in_its_burst(self):
        self.check(1.9, a={"bursts": 10, "life": "1 + 0.1 * index"})
        self.check(7.5, a={"bursts": [{"at": 0.5, "count": 4}], "life": "count + id"})

    def test_a_life_that_reads_position_or_time(self):
        self.check(3, a=one(position=[2, 0, 0], life="1 + position.x"))
        self.check(2.4, a={"rate": 10, "stop": 0.75, "life": "1 + t"})

    def test_children_whose_lives_read_their_parents(self):
        self.check(6.5, a=one(life=1.5, velocity=[5, 0, 0], events=[{"when": "death", "spawn": "b", "count": 1}]),
                   b={"life": "length(parent.velocity)"})

    def test_a_rate_that_falls_to_nothing(self):
        long_curve = {step / 10: 100 * (step < 20) for step in range(25)}
        for rate in ("if(t < 2, 100, 0)", {"over_time": {0: 100, 2: 0}}, "100 * smoothstep(2, 1, t)", "max(100 - 50 * t, 0)"):
            with self.subTest(rate):
                self.check(3, a={"rate": rate, "life": 1})
        self.assertNear(self.info({"emitters": {"a": {"rate": {"over_time": long_curve}, "life": 1}}}, "-d", "auto")["frames"], 96, 6)

    def test_built_in_effects_end_with_their_last_particle(self):
        for name in ("explosion", "gather"):
            seconds = self.info(name, "-d", "auto")["frames"] / 30
            self.assertFalse(len(self.dump(name, seconds - 1 / 30)))
            self.assertTrue(len(self.dump(name, seconds - 2.1 / 30)))
            self.sparkreel("info", name, "--loop")

    def test_what_has_no_end_still_has_none(self):
        for emitter in (one(life="forever"), one(life="1 / index"), {"rate": "1 + sin(t)", "life": 1}):
            self.assertEqual(self.info({"emitters": {"a": emitter}}, "-d", "auto")["frames"], 150)
        self.refused("info", self.scene({"emitters": {"a": one(life="1 / index")}}), "--loop", saying='"a" cannot loop')
