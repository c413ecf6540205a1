"""prewarm, time_scale and loops."""

import numpy as np
from support import BUSY_SCENE, Case, one

TIMER = {"emitters": {"a": one(velocity=[1, 0, 0])}}
SWIRL = {"rate": 60, "life": "0.5..5", "spread": 180, "forces": [{"turbulence": 3}, {"drag": 1}]}


class Clock(Case):
    def test_prewarm_moves_the_camera_too(self):
        scene = [self.write("busy.yaml", BUSY_SCENE), "-D", "camera.position=[t, 1, 6]"]
        self.assertSameBytes(self.raw(*scene, "-D", "prewarm=2.5", "-f", 0), self.raw(*scene, "-f", 75))

    def test_half_speed_is_double_the_frame_rate(self):
        scene = self.write("busy.yaml", BUSY_SCENE)
        self.assertSameBytes(self.raw(scene, "-D", "time_scale=0.5", "-f", "59-61"), self.raw(scene, "-r", 60, "-f", "59-61"))

    def test_slow_motion_moves_within_a_tick(self):
        places = [self.dump({**TIMER, "time_scale": 0.01, "prewarm": 1}, frame / 30).x[0] for frame in range(4)]
        self.assertNear(np.diff(places), 0.01 / 30, 1e-6)

    def test_a_ramp_is_integrated(self):
        for at in (0.31, 7.77):
            self.assertNear(self.dump({**TIMER, "time_scale": "1 + sin(t)"}, at).age, at + 1 - np.cos(at), 1e-5)
        freeze = {**TIMER, "time_scale": {"over_time": {"1": 1, "2": 0}}, "prewarm": 3}
        self.assertNear(self.dump(freeze, 50).age, 3 + 1.5, 1e-5)

    def test_a_frame_under_a_ramp_depends_on_its_time_alone(self):
        scene = [self.write("busy.yaml", BUSY_SCENE), "-D", "time_scale=1 + sin(t * 3)"]
        self.assertSameBytes(self.raw(*scene, "-f", "0-70x10")[-160 * 90 * 4 :], self.raw(*scene, "-f", 70))

    def test_auto_duration_and_the_peak_follow_the_clock(self):
        scene = {"duration": "auto", "emitters": {"a": one(life=3)}}
        self.assertEqual(self.info({**scene, "prewarm": 1, "time_scale": 0.5})["frames"], 4 * 30 + 1)
        self.assertEqual(self.info({**scene, "time_scale": "1.5 * t"})["frames"], 2 * 30 + 1)
        self.assertEqual(self.info({"emitters": {"a": one(life=3)}, "prewarm": 4})["peak_particles"], 0)

    def test_the_fit_follows_the_clock(self):
        picture = self.still({"prewarm": 50, "duration": 1, "emitters": {"a": one(velocity=[1, 0, 0], size=1)}})
        self.assertGreater(picture[32, 32, 0], 100)


class Loops(Case):
    def assertSeamless(self, scene, born_at_seam=2):
        scene = {"duration": 2, "loop": True, **scene}
        first, last = (self.dump(scene, at) for at in (0.00001, 1.99999))
        self.assertGreater(len(last), 30)
        gaps = np.linalg.norm(first.position[:, None] - last.position[None], axis=2)
        self.assertLessEqual(np.sum(gaps.min(axis=1) > 1e-3), born_at_seam)
        self.assertLessEqual(np.sum(gaps.min(axis=0) > 1e-3), born_at_seam)
        return first

    def test_turbulence_and_long_lives(self):
        for clock in ({}, {"prewarm": 3.3}, {"time_scale": 0.7}, {"time_scale": "1 + 0.5 * sin(t * pi)"}):
            with self.subTest(clock):
                self.assertSeamless({**clock, "emitters": {"a": SWIRL}})

    def test_a_loop_is_as_full_as_the_effect(self):
        self.assertNear(len(self.assertSeamless({"emitters": {"a": {"rate": 50, "life": 7.01}}})), 350, 1)

    def test_a_steady_rate_keeps_its_spacing_across_the_seam(self):
        for rate in (10, 10.01, 10.2, 33.3333333):
            ages = self.dump({"duration": 3, "emitters": {"a": {"rate": rate, "life": 8}}}, 0.5, "--loop").age
            self.assertNear(-np.diff(ages), 3 / round(rate * 3), 1e-4)

    def test_bursts_and_cues_play_out_across_the_seam(self):
        self.write("late.yaml", {"emitters": {"a": {"bursts": [{"at": 0.5, "count": 40}], "life": 1}}})
        scene = {"cues": [{"effect": "late.yaml", "at": 1.8}, {"effect": "late.yaml", "at": 2}]}
        self.assertNear(self.dump(scene, 0.5, "--loop", "-d", 2).age, [0.2] * 40, 1e-5)
        self.assertSeamless({"emitters": {"a": {"bursts": [{"at": 1.5, "count": 40}], "life": 3}}}, 0)
        for at in (0.1, -3.9):
            beat = self.assertSeamless({"cues": [{"effect": "late.yaml", "at": at, "every": 0.25}]}, 0)
            self.assertEqual(len(beat), 4 * 40)

    def test_a_cued_effect_with_a_clock_of_its_own(self):
        for clock, count in (({"prewarm": 3}, 150), ({"prewarm": 1, "time_scale": "0.5 + step(100, t)"}, 150)):
            self.write("full.yaml", {**clock, "emitters": {"a": {**SWIRL, "rate": 50, "life": 2.99}}})
            self.assertNear(len(self.assertSeamless({"cues": ["full.yaml"]})), count, 1)

    def test_max_alive_and_min_alive_hold_all_the_way_round(self):
        for keys in ({"rate": 1000, "max_alive": 100}, {"min_alive": 100}):
            scene = {"duration": 2, "loop": True, "emitters": {"a": {**keys, "life": 0.8, "spread": 180}}}
            self.assertSeamless(scene)
            self.assertNear([len(self.dump(scene, at)) for at in (0.1, 0.5, 1.3)], 100, 1)

    def test_the_frame_after_the_last_is_the_first(self):
        scene = [self.write("busy.yaml", BUSY_SCENE), "--loop", "-d", 1.1]
        self.assertSameBytes(self.raw(*scene, "--at", 3.3), self.raw(*scene, "-f", 0))

    def test_older_copies_come_first(self):
        ages = self.dump({"duration": 1, "loop": True, "emitters": {"a": one(life=3)}}, 0.5).age
        self.assertNear(ages, [2.5, 1.5, 0.5], 1e-6)

    def test_what_does_not_return_is_named(self):
        def warnings(**scene):
            return self.sparkreel("info", self.scene({"emitters": {"a": {"rate": 9}}, **scene}), "--loop", "-d", 2).stderr

        self.assertIn('"position" of the camera', warnings(camera={"position": ["t", 0, 5]}))
        self.assertIn('"position" of emitter "a"', warnings(emitters={"a": {"rate": 9, "position": ["t", 0, 0]}}))
        self.assertIn('"time_scale"', warnings(time_scale="1 + t"))
        self.assertEqual("", warnings(camera={"position": ["sin(t * pi)", 0, 5]},
                                      emitters={"a": {"rate": 9, "rotation": [0, "t * 180", 0]}}))

    def test_lives_without_a_bound_are_refused(self):
        for life, words in (("forever", "forever"), ("1 / index", "forever"), (1e5, "1000 periods")):
            self.refused("info", self.scene({"emitters": {"a": one(life=life)}}), "--loop", saying=words)
