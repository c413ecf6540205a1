"""A gas among the rest of a scene. Its smoke is measured in pictures, by the optical depth that their alpha implies."""

import numpy as np
from gases import LIVELY, burner, gas, puff
from support import Case, one
from test_check import Checking, edited
from test_world import AHEAD, WALL

X, Y = WALL[..., 0], WALL[..., 1]
FLAT = {**AHEAD, "view": "orthographic", "shutter": 0}


def thin(**keys):
    return gas(draw={"density": 1}, **keys)


def scene(air=None, emitters=None, **keys):
    return {"background": "transparent", "camera": FLAT, "post": {"dither": False},
            "gases": {"air": air or thin()}, "emitters": emitters or {"a": puff()}, **keys}


class Smoke(Case):
    def depth(self, what, at, *options):
        return -np.log(1 - np.minimum(self.still(what, *options, at=at)[..., 3], 254) / 255)

    def middle(self, what, at, *options):
        depth = self.depth(what, at, *options)
        self.assertGreater(depth.sum(), 5)
        return np.array([np.average(X, weights=depth), np.average(Y, weights=depth)])


class Forces(Smoke):
    def test_smoke_stays_where_it_is_fed(self):
        self.assertNear(self.middle(scene(emitters={"a": puff(position=[0.5, -0.25, 0])}), 1), [0.5, -0.25], 0.02)

    def test_wind_carries_it_at_its_speed(self):
        blown = scene(thin(detail=2, forces=[{"wind": [0.6, -0.3, 0]}]))
        for at in (0.5, 0.71, 1):
            self.assertNear(self.middle(blown, at), [0.6 * at, -0.3 * at], 0.02)

    def test_a_force_accelerates_it(self):
        self.assertNear(self.middle(scene(thin(forces=[{"accelerate": [1, 0, 0]}])), 1), [0.5, 0], 0.06)

    def test_a_force_in_a_region_acts_only_there(self):
        for where, moves in ([0, 0, 0], True), ([0, 30, 0], False):
            force = {"accelerate": [2, 0, 0], "region": {"sphere": 0.6, "position": where}}
            self.assertNear(self.middle(scene(thin(forces=[force])), 0.5)[0], 2 / 3 * 2 * 0.5**2 / 2 * moves, 0.04)

    def test_heat_rises_as_weight_sinks(self):
        hot = self.middle(scene(thin(buoyancy=2), {"a": puff(feed={"heat": 1, "smoke": 1})}), 0.8)
        self.assertGreater(hot[1], 0.2)
        self.assertNear(self.middle(scene(thin(weight=2)), 0.8), -hot, 0.02)

    def test_it_fades_at_its_rate(self):
        early, late = (self.depth(scene(thin(fade=1)), at)[32, 32] for at in (0.2, 1.2))
        self.assertNear(late / early, np.exp(-1), 0.02)

    def test_no_wall_of_its_box_is_seen(self):
        for way in ([1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]):
            with self.subTest(way):
                stream = burner(position=[0, 0, 0], speed=0, shape="point", size=1, feed={"smoke": 1})
                depth = self.depth(scene(thin(box=[3, 3, 3], forces=[{"wind": way}]), {"a": stream}), 3)
                along = X * way[0] + Y * way[1]
                profile = np.array([depth[np.isclose(along, place)].max() for place in np.unique(along[along > 0])])
                self.assertGreater(profile[12], 0.5)
                self.assertLess(profile[23:].max(), 0.02, "it must be gone at the wall, 24 pixels out")
                self.assertLess(np.abs(np.diff(profile)).max(), 0.3 * profile.max())


class Obstacles(Smoke):
    def test_it_flows_round_a_fixed_one(self):
        def behind_and_beside(**keys):
            stream = burner(position=[-1.2, 0, 0], speed=0, shape="point", size=0.8, feed={"smoke": 1})
            bar = {"box": [0.6, 0.6, 9], "visible": False}
            depth = self.depth(scene(thin(cells=48, forces=[{"wind": [1, 0, 0]}], **keys), {"a": stream},
                                     objects={"bar": bar}), 2.5)
            return [depth[(abs(X) < 0.2) & band].mean() for band in (abs(Y) < 0.2, abs(Y - 0.5) < 0.1, abs(Y + 0.5) < 0.1)]

        self.assertNear(np.array(behind_and_beside()) > 0.05, [True, False, False], 0)
        self.assertNear(np.array(behind_and_beside(collide="bar")) > 0.05, [False, True, True], 0)

    def test_a_piston_pushes_it_down_a_pipe_at_its_own_speed(self):
        objects = {f"wall{i}": {"box": size, "position": place, "visible": False} for i, (size, place) in enumerate([
            ([9, 0.5, 2], [0, 0.75, 0]), ([9, 0.5, 2], [0, -0.75, 0]),
            ([9, 2, 0.5], [0, 0, 0.75]), ([9, 2, 0.5], [0, 0, -0.75])])}
        objects["piston"] = {"box": [0.5, 1.2, 1.2], "position": ["0.6 * t - 1.2", 0, 0], "visible": False}
        pipe = scene(thin(collide="all"), {"a": puff(0.6, position=[-0.3, 0, 0])}, objects=objects)
        self.assertNear(self.middle(pipe, 1), [0.3, 0], 0.06)


class Carrying(Smoke):
    def test_a_particle_takes_up_the_flow_by_its_drag(self):
        mote = one(forces=[{"flow": {"gas": "air", "drag": 2}}])
        moved = self.dump(scene(thin(forces=[{"wind": [1, 0, 0]}]), {"a": puff(), "mote": mote}), 1).of("mote")
        self.assertNear(moved.velocity, [1 - np.exp(-2), 0, 0], 0.02)
        self.assertNear(moved.position, [1 - (1 - np.exp(-2)) / 2, 0, 0], 0.03)

    def test_light_particles_keep_up_with_the_smoke(self):
        motes = one(bursts=500, shape={"sphere": 0.42}, forces=[{"flow": {"drag": 500}}], draw="none")
        thermal = scene(thin(buoyancy=2, cells=48), {"a": puff(feed={"heat": 1, "smoke": 1}), "motes": motes})
        height = self.middle(thermal, 1)[1]
        self.assertGreater(height, 0.3)
        self.assertNear(self.dump(thermal, 1).of("motes").y.mean(), height, 0.06)

    def test_a_moving_particle_blows_on_it(self):
        for push, least, most in (1, 0.2, 1), (0, -0.02, 0.04):
            jet = puff(velocity=[2, 0, 0], feed={"smoke": 1, "push": push})
            del jet["speed"]
            self.assertTrue(least < self.middle(scene(emitters={"a": jet}), 0.5)[0] < most)


class Time(Smoke):
    FIRE = scene(gas(LIVELY, detail=2, cells=24), {"a": burner()})
    BLOWN = scene(thin(forces=[{"wind": [1, 0, 0]}]))

    def test_time_scale_and_prewarm_only_change_the_clock(self):
        plain = self.still(self.FIRE, at=1)
        self.assertGreater(plain[..., 3].sum(), 5000)
        for keys, at in ({"time_scale": 0.25}, 4), ({"prewarm": 0.75}, 0.25), ({"prewarm": 0.5, "time_scale": 2}, 0.25):
            self.assertNear(self.still({**self.FIRE, **keys}, at=at), plain, 0)

    def test_slow_motion_moves_smoothly_between_steps(self):
        slow = {**self.BLOWN, "time_scale": 0.1, "prewarm": 0.5, "gases": {"air": thin(steps=5, forces=[{"wind": [1, 0, 0]}])}}
        times = np.arange(8) * 0.4
        self.assertNear([self.middle(slow, at)[0] for at in times], 0.5 + 0.1 * times, 0.015)

    def test_a_cue_places_scales_and_delays_it(self):
        self.write("blown.yaml", {key: self.BLOWN[key] for key in ("gases", "emitters")})
        show = {"background": "transparent", "camera": FLAT,
                "cues": [{"effect": "blown.yaml", "at": 1, "position": [-1, 0.5, 0], "scale": 0.5, "time_scale": 2}]}
        self.assertEqual(self.depth(show, 0.9).sum(), 0)
        self.assertNear(self.middle(show, 1.25), [-1 + 0.5 * 0.5, 0.5], 0.02)
        self.assertNear(self.depth(show, 1.25).sum() / self.depth(self.BLOWN, 0.5).sum(), 0.5**2, 0.02)

    def test_each_cue_has_a_gas_of_its_own(self):
        self.write("puff.yaml", {"gases": {"air": thin()}, "emitters": {"a": puff()}})
        show = {"background": "transparent", "camera": FLAT,
                "cues": [{"effect": "puff.yaml", "at": at, "position": [x, 0, 0]} for at, x in ((0, -1), (1, 1))]}
        self.assertNear([self.middle(show, at)[0] for at in (0.5, 1.5)], [-1, 0], 0.02)

    def steps_of_loop(self, what):
        """How much each frame differs from the one before it, the first from the last."""
        frames = np.frombuffer(self.raw(what, "--loop", "-d", 2, "-s", "48x48", "--background", "white"), np.uint8)
        frames = 255.0 - frames.reshape(60, -1, 4)[..., :3]
        self.assertGreater(frames[0].sum(), 0.2 * frames.sum((1, 2)).max())
        return np.abs(frames - np.roll(frames, 1, 0)).mean((1, 2))

    def test_a_loop_of_a_steady_fire_has_no_seam(self):
        for prewarm in (0, 1.5):
            steps = self.steps_of_loop({**self.FIRE, "prewarm": prewarm})
            self.assertLess(steps[0], 1.3 * steps[[-2, -1, 1, 2]].max())
            self.assertLess(steps.max(), 2.5 * np.median(steps))

    def test_a_puff_drifts_on_across_the_seam(self):
        late = puff(bursts=[{"at": 1.5, "count": 1}])
        steps = self.steps_of_loop(scene(thin(fade=1, forces=[{"wind": [0.5, 0, 0]}]), {"a": late}))
        self.assertNear(steps[0] / steps[[-1, 1]].mean(), 1, 0.2)

    def test_an_automatic_duration_waits_for_it_to_clear(self):
        fading = scene(thin(fade=3), duration="auto")
        facts = self.info(fading)
        self.assertTrue(1 < facts["duration"] < 4, facts["duration"])
        self.assertEqual(self.depth(fading, facts["duration"] - 1 / 30).sum(), 0)

    def test_with_no_camera_it_is_framed(self):
        unframed = scene(emitters={"a": puff(position=[1, -0.5, 0])})
        del unframed["camera"]
        seen = self.depth(unframed, 1) > 0.05
        self.assertFalse(seen[[0, -1]].any() or seen[:, [0, -1]].any())
        self.assertGreater(seen.mean(), 0.15)


class Loading(Case):
    def bad(self, text, *saying, options=()):
        self.refused("render", self.write("s.yaml", text), "-o", "out.png", "--at", 0, *options, saying=saying)

    def test_an_unknown_gas(self):
        self.bad("gases: {air: {}}\nemitters:\n  a:\n    feed: aire", "s.yaml:4:", 'no gas "aire"', 'did you mean "air"')
        self.bad("gases: {air: {}}\nemitters:\n  a:\n    forces: [flow: fog]", "s.yaml:4:", 'no gas "fog"')
        self.bad("emitters:\n  a: {feed: air}", "s.yaml:2:", 'no "gases"')
        self.bad("gases: {a: {}, b: {}}\nemitters:\n  a: {feed: {smoke: 1}}", "s.yaml:3:", "several gases")

    def test_an_unknown_key_or_object(self):
        self.bad("gases:\n  air: {swril: 1}", "s.yaml:2:", 'gas "air"', 'did you mean "swirl"')
        self.bad("objects: {floor: plane}\ngases:\n  air: {collide: flor}", "s.yaml:3:", '"flor"')

    def test_a_grid_that_cannot_fit(self):
        self.bad("emitters: {a: {feed: air}}\ngases:\n  air: {cells: 1000}", "s.yaml:3:", 'gas "air"', "limit of 6 GB")
        self.bad("gases:\n  air: {cells: 5000}", "s.yaml:2:", "cells", "1024")

    def test_too_many_gases(self):
        self.bad("gases:\n" + "".join(f"  g{i}: {{}}\n" for i in range(17)), "s.yaml:18:", "limit of 16 gases")

    def test_what_flow_cannot_carry(self):
        self.bad("gases:\n  air: {forces: [flow: air]}", "s.yaml:2:", "cannot act on a gas")
        self.bad("gases: {air: {}}\nemitters:\n  a: {space: local, forces: [flow: air]}", "s.yaml:3:", "local space")

    def test_a_loop_of_a_gas_that_never_empties(self):
        self.bad("emitters: {a: {bursts: 1, feed: air}}\ngases:\n  air: {fade: 0}", "s.yaml:3:", "cannot loop", "fade",
                 options=["--loop"])

    def test_a_gas_that_nothing_feeds_is_warned_of(self):
        unfed = self.scene(scene(emitters={"a": one()}))
        self.assertIn('nothing feeds gas "air"', self.sparkreel("info", unfed).stderr)

    def test_info_lists_each_gas_with_its_grid(self):
        self.write("inner.yaml", {"gases": {"fog": gas()}, "emitters": {"a": puff()}})
        both = scene(gas(box=[1, 2, 0.5], cells=40, detail=3), cues=[{"effect": "inner.yaml", "name": "late"}])
        gases = self.info(both)["gases"]
        self.assertEqual([(each["name"], each["cells"], each["detail"]) for each in gases],
                         [("air", [20, 40, 10], 3), ("late/fog", [32, 32, 32], 1)])
        self.assertGreater(gases[1]["most_bytes"], 32**3 * 7 * 4)
        self.assertIn("air: 20x40x10 cells, detail 3", self.text("info", "scene.yaml"))


class Check(Checking):
    FIRE = scene(gas(LIVELY, cells=16, detail=2), {"a": burner()}, size="32x32", duration=0.7)

    def test_any_change_to_a_gas_is_noticed_without_a_picture_of_it(self):
        """The only picture that is kept is of frame 0, where there is next to nothing."""
        self.record(self.FIRE, "-f", 0)
        self.assertHas(self.verdict(self.FIRE, status=0), verdict="same")
        for path, value in [
            (("gases", "air", "buoyancy"), 6.001), (("gases", "air", "cooling"), "2 + (t > 0.5) * 0.01"),
            (("gases", "air", "draw", "density"), "4 + (t > 0.5) * 0.01"), (("gases", "air", "draw", "glow"), 0.123),
            (("gases", "air", "forces"), [{"wind": [0.001, 0, 0]}]), (("emitters", "a", "feed", "fuel"), 0.999),
            (("emitters", "a", "feed", "push"), 0.9),
        ]:
            with self.subTest(path):
                result = self.verdict(edited(self.FIRE, path, value))
                self.assertHas(result, verdict="picture", first_frame=16 if "t >" in str(value) else 0)
                self.assertTrue(result["key"].startswith(".".join(path) if path[0] == "gases" else "gases"), result["key"])
