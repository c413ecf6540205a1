"""Events, rules, targets and moving emitters, each against its formula."""

import numpy as np
from support import Case, one

FALL = [{"gravity": [0, -10, 0]}]
STILL = {"life": 100, "speed": 0}


class Events(Case):
    def family(self, at, *events, child=None, scene=None, **keys):
        """The children of one parent."""
        emitters = {"parent": one(events=list(events), **keys), "child": {**STILL, **(child or {})}}
        return self.dump({"emitters": emitters, **(scene or {})}, at).of("child")

    def test_children_are_born_where_and_when_the_parent_dies(self):
        children = self.family(2, {"when": "death", "spawn": "child", "count": 7}, life=0.777, velocity=[3, 4, 0], forces=FALL)
        self.assertEqual(len(set(children.id)), 7)
        self.assertNear(children.age, 2 - 0.777, 1e-5)
        self.assertNear(children.position, [3 * 0.777, 4 * 0.777 - 5 * 0.777**2, 0], 1e-4)

    def test_birth_and_death_happen_even_to_a_life_of_0(self):
        events = [{"when": when, "spawn": "child"} for when in ("birth", "death")]
        self.assertEqual(len(self.family(0, *events, life=0)), 2)

    def test_an_age_is_reached_only_by_the_living(self):
        event = {"when": {"age": 0.5}, "spawn": "child"}
        self.assertNear(self.family(1, event).age, [0.5], 1e-5)
        self.assertEqual(len(self.family(1, event, life=0.495)), 0)

    def test_every(self):
        for interval in (0.25, 0.003):
            children = self.family(2, {"when": {"every": interval}, "spawn": "child"}, life=1.001, velocity=[1, 0, 0])
            self.assertNear(children.x, interval * np.arange(1, int(1.001 / interval) + 1), 1e-4)

    def test_every_distance_is_even_while_the_parent_speeds_up(self):
        children = self.family(2, {"when": {"every_distance": 0.3}, "spawn": "child"}, forces=FALL)
        self.assertNear(children.y, -0.3 * np.arange(1, 67), 1e-3)

    def test_a_test_fires_each_time_it_turns_true(self):
        apex = self.family(2, {"when": {"test": "velocity.y < 0"}, "spawn": "child"}, velocity=[0, 7.07, 0], forces=FALL)
        self.assertNear(apex.age, [2 - 0.707], 2e-4)
        self.assertEqual(len(self.family(3, {"when": {"test": "fract(age) > 0.5"}, "spawn": "child"})), 3)

    def test_chance_and_fractional_counts(self):
        crowd = [{"count": 10000}]
        self.assertNear(len(self.family(1, {"when": "birth", "spawn": "child", "chance": 0.3}, bursts=crowd)), 3000, 200)
        self.assertNear(len(self.family(1, {"when": "birth", "spawn": "child", "count": 1.25}, bursts=crowd)), 12500, 200)

    def test_min_speed(self):
        event = {"when": "birth", "spawn": "child", "min_speed": 6.5}
        self.assertEqual(len(self.family(1, event, bursts=[{"count": 10}], speed="index")), 3)

    def test_inheritance(self):
        child = {"inherit_velocity": 0.5, "color": "source", "size": "parent.size * 2"}
        children = self.family(1, {"when": {"age": 0.5}, "spawn": "child"}, child=child, velocity=[4, 0, 2],
                               color=["age", 0, 1], size=0.3)
        self.assertNear(children.velocity, [[2, 0, 1]], 1e-5)
        self.assertNear([children.r, children.g, children.b, children.size], [[0.5], [0], [1], [0.6]], 1e-5)

    def test_a_kill_is_a_death_and_cuts_off_later_events(self):
        events = [{"when": {"age": 0.51}, "spawn": "child", "count": 100}, {"when": {"age": 0.505}, "kill": True},
                  {"when": "death", "spawn": "child"}]
        self.assertNear(self.family(1, *events).age, [0.495], 1e-5)

    def test_become_keeps_place_speed_id_and_variables(self):
        scene = {"emitters": {
            "rising": one(bursts=[{"count": 3}], velocity=["index", 2, 0], rules={"start": {"heat": "index * 2"}}, events=[
                {"when": {"age": 0.51}, "become": "falling"}, {"when": {"age": 0.512}, "become": "other"},
                {"when": "death", "spawn": "other"}]),
            "falling": {"life": 9, "speed": 50, "position": [9, 9, 9], "forces": FALL, "rules": {"start": {"heat": -1}}},
            "other": STILL}}
        particles = self.dump(scene, 1.51)
        self.assertEqual(particles.emitter, ["falling"] * 3)
        self.assertNear([particles.id, particles.heat], [[0, 1, 2], [0, 2, 4]], 0)
        self.assertNear(particles.position, [[1.51 * i, 3.02 - 5, 0] for i in range(3)], 1e-3)

    def test_generations_multiply_whatever_their_order_in_the_file(self):
        emitters = {f"g{i}": {"life": 0.004, "events": [{"when": "death", "spawn": f"g{i + 1}", "count": 3}]} for i in range(5)}
        emitters["g0"]["bursts"] = [{"count": 2}]
        emitters["g5"] = STILL
        self.assertEqual(len(self.dump({"emitters": dict(reversed(emitters.items()))}, 0.021)), 2 * 3**5)

    def test_a_splash_leaves_along_the_normal_from_the_point_of_impact(self):
        scene = {"objects": {"ball": {"sphere": {"radius": 1}}}}
        event = {"when": "collision", "spawn": "child", "min_speed": 3}
        keys = {"position": [3, 0, 0], "velocity": [-7, 0, 0], "collide": [{"with": "ball", "bounce": 0.5}]}
        children = self.family(1, event, child={"speed": 1, "spread": 0}, scene=scene, **keys)
        self.assertNear(children.position, [[1 + 1 - 2 / 7, 0, 0]], 5e-3)
        self.assertEqual(len(self.family(1, {**event, "min_speed": 8}, scene=scene, **keys)), 0)

    def test_mistakes(self):
        def refused(saying, **emitters):
            self.refused("info", self.scene({"emitters": emitters}), saying=saying)

        def leads(action, name):
            return {"events": [{"when": "death", action: name}]}

        refused("a -> b -> c -> a", root=leads("spawn", "a"), a=leads("spawn", "b"), b=leads("become", "c"), c=leads("spawn", "a"))
        refused('did you mean "splash"', a=leads("spawn", "splsh"), splash={})
        refused("does nothing", a={"events": [{"when": "death"}]})
        refused("collides with nothing", a={"events": [{"when": "collision", "kill": True}]})

    def test_a_spawn_explosion_is_refused(self):
        scene = {"emitters": {"a": one(bursts=[{"count": 9}], events=[{"when": "birth", "spawn": "b", "count": 2e7}]), "b": {}}}
        self.refused("dump", self.scene(scene), "--at", 0, "--zoom", 1, saying=['"b"', "limit"])


class Rules(Case):
    def single(self, at, **keys):
        return self.dump({"emitters": {"a": one(**{"life": "forever", **keys})}}, at)

    def test_cooling_is_exponential_and_drives_the_look(self):
        particle = self.single(1.508, rules={"start": {"heat": 3}, "per_second": {"heat": "-2 * heat"}}, size="heat")
        self.assertNear([particle.heat, particle.size], 3 * np.exp(-2 * 1.508), 1e-4)
        self.assertEqual(particle.life[0], np.inf)

    def test_an_oscillator_keeps_its_phase_and_energy(self):
        ways = [{"rules": {"per_second": {"velocity": "-25 * position"}}},
                {"rules": {"start": {"pull": -25}, "per_second": {"pull": "-25 * velocity.x"}}, "forces": [{"gravity": ["pull", 0, 0]}]}]
        for keys in ways:
            particle = self.single(60, position=[1, 0, 0], **keys)
            self.assertNear([particle.x, particle.vx / 5], [[np.cos(300)], [-np.sin(300)]], 1e-3)
            self.assertNear(particle.x**2 + particle.vx**2 / 25, 1, 1e-4)

    def test_a_variable_integrates_the_motion(self):
        particle = self.single(2, forces=FALL, rules={"per_second": {"fallen": "speed", "path": ["t", 0, "position.y"]}})
        self.assertNear([particle.fallen, getattr(particle, "path.x"), getattr(particle, "path.z")], [[20], [2], [-40 / 3]], 1e-3)

    def test_substeps_tame_a_fast_equation(self):
        rules = {"start": {"u": 1, "x": 0}, "per_second": {"u": "200 * x", "x": "-200 * u"}, "substeps": 64}
        particle = self.single(1, rules=rules)
        self.assertNear([particle.u, getattr(particle, "rules.x")], [[np.cos(200)], [-np.sin(200)]], 1e-3)

    def test_a_lorenz_attractor_stays_on_its_wings(self):
        flow = ["10 * (position.y - position.x)", "position.x * (28 - position.z) - position.y", "position.x * position.y - 8 / 3 * position.z"]
        p = self.single(60, bursts=[{"count": 500}], position=[1, 1, 20], shape={"sphere": 1}, rules={"per_second": {"position": flow}, "substeps": 2})
        self.assertNear(p.x, 0, 20)
        self.assertNear(p.z, 25, 24)
        self.assertNear(p.z.mean(), 23.55, 1.5)  # the attractor's long-run mean
        self.assertNear((p.x > 0).mean(), 0.5, 0.1)
        self.assertNear(p.vx, 10 * (p.y - p.x), 1e-3)

    def test_the_launch_reads_variables_and_they_read_the_launch(self):
        rules = {"start": {"mass": 2, "first": "speed"}}
        self.assertNear(self.single(1, rules=rules, speed="6 / mass").first, 3, 1e-5)
        self.refused("info", self.scene({"emitters": {"a": {"rules": rules, "speed": "first"}}}), saying="needs the life or the velocity")
        self.refused("info", self.scene({"emitters": {"a": {"rules": {"start": {"age": 1}}}}}), saying="already means")


class InheritedLife(Case):
    def scene_with(self, life, **keys):
        def born(name):
            return [{"when": "birth", "spawn": name}]
        return {"fps": 10, **keys, "emitters": {
            "grandchild": {"life": "parent.life + 1"},
            "child": {"life": "2 * parent.life", "events": born("grandchild")},
            "brief": one(life=0.5, events=born("child")), "long": one(life=life, events=born("child"))}}

    def test_it_is_bounded_by_the_longest_parent(self):
        spelled_out = {"fps": 10, "duration": "auto", "emitters": {"a": one(life=2 * 3 + 1)}}
        self.assertEqual(self.info(self.scene_with(3, duration="auto"))["frames"], self.info(spelled_out)["frames"])
        self.assertEqual(self.dump(self.scene_with(3), 6.9).emitter, ["grandchild"])
        self.assertEqual(self.info(self.scene_with(3, loop=True, duration=2))["frames"], 20)

    def test_it_has_no_bound_if_a_parent_has_none(self):
        self.refused("info", self.scene(self.scene_with("forever", loop=True, duration=2)), saying="cannot loop")


class Motion(Case):
    def emit(self, at, **keys):
        return self.dump({"emitters": {"a": {**STILL, **keys}}}, at)

    def test_rate_per_distance(self):
        self.assertNear(self.emit(2, position=["t * t", 0, 0], rate_per_distance=10.01).x, np.arange(41) / 10.01, 1e-3)

    def test_particles_inherit_the_emitters_velocity(self):
        particles = self.emit(2, position=["sin(t)", 0, 0], rate=20, inherit_velocity=0.5)
        self.assertNear(particles.vx, 0.5 * np.cos(2 - particles.age), 1e-3)

    def test_local_particles_ride_the_emitter(self):
        particle = self.emit(1, bursts=[{"count": 1}], space="local", position=[0, 0, "3 * t"], rotation=[0, 0, "90 * t"], velocity=[2, 0, 0])
        self.assertNear(particle.position, [[0, 2, 3]], 1e-4)
        self.assertNear(particle.velocity, [[-np.pi, 2, 3]], 1e-2)

    def test_particles_reach_their_target_on_time_whatever_the_forces(self):
        keys = {"bursts": [{"count": 200}], "speed": 9, "forces": FALL, "target": {"ring": {"radius": 2}, "position": [0, 5, 0], "by": 2, "over": 1}}
        self.assertNear(self.emit(1, **keys).position, self.emit(1, **{key: keys[key] for key in keys if key != "target"}).position, 1e-5)
        for at in (2, 3):
            particles = self.emit(at, **keys)
            self.assertNear([np.hypot(particles.x, particles.z), particles.y, particles.vy], [[2], [5], [0]], 1e-5)
