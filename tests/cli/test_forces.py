"""Each force, falloff and region against its formula."""

import os

import numpy as np
from support import Case, one


class ForceCase(Case):
    def fly(self, at, *forces, count=1, scene=None, **keys):
        emitter = one(bursts=[{"at": 0, "count": count}], forces=list(forces), **keys)
        return self.dump({"emitters": {"a": emitter}, **(scene or {})}, at)

    def field(self, force, **keys):
        """Where particles at rest start, and the acceleration that they feel there in one tick."""
        keys = {"count": 500, "position": ["-2..2"] * 3, **keys}
        return self.fly(0, force, **keys).position, self.fly(0.01, force, scene={"tick_rate": 100}, **keys).velocity * 100


class Air(ForceCase):
    def test_wind_is_exact_with_its_own_drag_or_the_emitters(self):
        wind = {"wind": [3, 0, 0]}
        for forces, k in [([wind], 1), ([wind, {"drag": 2.5}], 2.5), ([{"drag": 400}, wind], 400),
                          ([{"wind": {"velocity": [3, 0, 0], "drag": 0.5}}, "drag"], 1.5),
                          ([{"wind": [1, 0, 0]}, {"drag": 2}, {"wind": [2, 0, 0]}], 2)]:
            particle, taken = self.fly(1.5, *forces), 1 - np.exp(-1.5 * k)
            self.assertNear(particle.velocity, [3 * taken, 0, 0], 1e-4)
            self.assertNear(particle.x, 3 * (1.5 - taken / k), 1e-4)

    def test_quadratic_drag_follows_its_closed_form(self):
        particle = self.fly(2, {"drag": {"quadratic": 0.05}}, velocity=[80, 0, 0])
        self.assertNear(particle.vx, 80 / (1 + 0.05 * 80 * 2), 0.005)
        self.assertNear(particle.x, np.log(1 + 0.05 * 80 * 2) / 0.05, 0.02)

    def test_a_fall_through_quadratic_drag_in_a_wind(self):
        for c in (0.1, 500):
            terminal = np.sqrt(9.81 / c)
            particle = self.fly(1, {"drag": {"quadratic": c}}, "gravity", {"wind": [2, 0, 0]}, velocity=[2, 0, 0])
            self.assertNear(particle.velocity / terminal, [2 / terminal, -np.tanh(9.81 / terminal), 0], 1e-3)

    def test_quadratic_drag_is_stable_at_any_speed(self):
        particles = self.fly(1, {"drag": {"quadratic": 2}}, count=9, velocity=["10 ^ (index + 1)", 0, 0])
        self.assertTrue(((particles.vx >= 0) & (particles.vx < 0.51) & (particles.x > 0)).all())

    def test_a_vortex_carries_particles_on_circles(self):
        vortex = {"vortex": {"speed": 3, "radius": 0.8, "position": [1, 0, 0]}}
        keys = {"count": 5, "position": ["1.3 + index / 2", 0, 0]}
        before, after = self.fly(4, vortex, **keys), self.fly(10, vortex, **keys)
        r = np.hypot(after.x - 1, after.z)
        self.assertNear(r / np.hypot(before.x - 1, before.z), 1, 0.02)
        around = np.cross([0, 1, 0], after.position - [1, 0, 0])
        self.assertNear(after.velocity, around * (3 * 2 * 0.8 / (0.8**2 + r**2))[:, None], 0.03)

    def test_a_vortex_pulls_and_lifts(self):
        vortex = {"vortex": {"speed": 0, "pull": 0.01, "lift": 0.04, "drag": 1000}}
        self.assertNear(self.fly(0.1, vortex, position=[1, 0, 0]).velocity, [-0.01, 0.02, 0], 1e-4)

    def test_flutter_swings_as_far_under_any_drag(self):
        flutter = {"flutter": {"distance": 0.3, "frequency": 1, "lift": 0}}
        for drag in (0, 8):
            at = {t: self.fly(t, flutter, {"drag": drag}, count=200).position for t in (3, 3.25, 3.5, 3.75, 4)}
            swing = np.hypot(*(np.linalg.norm(at[t] - at[t + 0.5], axis=1) / 2 for t in (3, 3.25)))
            self.assertNear(swing, 0.3, 0.005)
            self.assertNear(at[4], at[3], 0.005)
            self.assertNear(np.mean(at[3] - at[3.5], axis=0), 0, 0.07)


class Steering(ForceCase):
    def test_along_speeds_up_and_brakes_to_a_stop(self):
        self.assertNear(self.fly(2, {"along": 5}, velocity=[3, 4, 0]).position, [12, 16, 0], 1e-3)
        stopped = self.fly(3, {"along": -4}, velocity=[3, 4, 0])
        self.assertNear(stopped.position, np.array([0.6, 0.8, 0]) * 25 / 8, 1e-3)
        self.assertNear(stopped.velocity, 0, 1e-5)

    def test_across_gives_a_true_circle_however_tight(self):
        for a in (2, -9, 900):
            for at in (1, 20):
                particle = self.fly(at, {"across": a}, velocity=[3, 0, 0])
                self.assertNear(np.hypot(particle.vx, particle.vy), 3, 3e-4)
                self.assertNear(np.hypot(particle.x, particle.y - 9 / a) / abs(9 / a), 1, 2e-3)

    def test_across_winds_a_helix_about_its_axis(self):
        particle = self.fly(3, {"across": {"strength": 4, "axis": [0, 5, 0]}}, velocity=[2, 1, 0])
        self.assertNear(particle.position, [np.sin(6), 3, np.cos(6) - 1], 1e-3)

    def test_a_particle_at_rest_has_no_direction(self):
        self.assertNear(self.fly(1, "along", "across", "attract", "repel", "vortex", {"limit": 0}).position, 0, 0)

    def test_a_limit_holds_both_speed_and_distance(self):
        for drag in (0, 3):
            first, second = (self.fly(at, "gravity", {"limit": 2}, {"limit": 5}, {"drag": drag}) for at in (1, 3))
            self.assertNear(second.vy, -2, 1e-5)
            self.assertNear(second.y - first.y, -4, 1e-3)
        self.assertNear(self.fly(0.1, "gravity", {"limit": 2}).vy, -0.981, 1e-5)

    def test_an_expression_makes_an_oscillator(self):
        for name in ("accelerate", "acceleration"):
            self.assertNear(self.fly(5, {name: "-4 * position"}, position=[1, 0, 0]).x, np.cos(10), 1e-3)

    def test_attract_and_repel(self):
        for name, sign in (("attract", 1), ("repel", -1)):
            place, felt = self.field({name: {"position": [1, 0, 0], "strength": 3, "core": 1}})
            toward = [1, 0, 0] - place
            self.assertNear(felt, sign * 3 * toward / np.maximum(np.linalg.norm(toward, axis=1), 1)[:, None], 1e-3)

    def test_an_inverse_square_gives_keplers_orbit(self):
        sun = {"attract": {"strength": 16, "falloff": {"radius": 0.5, "curve": "inverse_square"}}}
        period = 2 * np.pi * np.sqrt((1 / (2 - 2.2**2 / 4)) ** 3 / 4)
        self.assertNear(self.fly(period, sun, position=[1, 0, 0], velocity=[0, 2.2, 0]).position, [1, 0, 0], 0.01)


def smooth(x):
    x = np.clip(x, 0, 1)
    return x * x * (3 - 2 * x)


class Reach(ForceCase):
    def test_falloff_curves(self):
        curves = {"smooth": lambda d: smooth(1 - d), "linear": lambda d: np.maximum(1 - d, 0),
                  "inverse": lambda d: np.minimum(1 / d, 1), "inverse_square": lambda d: np.minimum(d**-2, 1)}
        for curve, formula in curves.items():
            place, felt = self.field({"gravity": [0, 1, 0], "falloff": {"radius": 2, "position": [0, 1, 0], "curve": curve}})
            self.assertNear(felt[:, 1], formula(np.linalg.norm(place - [0, 1, 0], axis=1) / 2), 1e-4)

    def test_falloff_is_from_the_force_or_else_the_emitter(self):
        place, felt = self.field({"repel": {"position": [1, 1, 0], "strength": 1, "core": 0.001, "falloff": 3}})
        self.assertNear(np.linalg.norm(felt, axis=1), smooth(1 - np.linalg.norm(place - [1, 1, 0], axis=1) / 3), 1e-4)
        place, felt = self.field({"gravity": [0, 1, 0], "falloff": 1}, position=[5, 0, 0], shape={"box": {"size": 2}})
        self.assertNear(felt[:, 1], smooth(1 - np.linalg.norm(place - [5, 0, 0], axis=1)), 1e-4)

    def test_regions(self):
        place, felt = self.field({"gravity": [0, 1, 0], "region": {"box": [1, 2, 3], "rotation": [0, 0, 90], "position": [1, 0, 0]}})
        self.assertNear(felt[:, 1], (abs(place - [1, 0, 0]) < [1, 0.5, 1.5]).all(axis=1), 1e-4)
        place, felt = self.field({"gravity": [0, 1, 0], "region": {"sphere": {"radius": 1}, "soft": 0.5, "side": "outside"}})
        self.assertNear(felt[:, 1], smooth((np.linalg.norm(place, axis=1) - 1) / 0.5), 1e-4)

    def test_no_force_acts_outside_its_region(self):
        forces = [{name: value, "region": {"sphere": 1, "position": [9, 0, 0]}} for name, value in EVERY_FORCE.items()]
        self.assertNear(self.fly(1, *forces, position=[0, 1, 1], velocity=[1, 2, 3]).position, [1, 3, 4], 1e-4)

    def test_mistakes(self):
        for force, words in [({"drag": 1, "region": {"soft": 1}}, "needs one shape"), ("limit", '"speed"'),
                             ({"drag": 1, "region": {"box": 1, "sphere": 1}}, "needs one shape"),
                             ({"drag": 1, "falloff": {"curve": "linear"}}, '"radius"')]:
            self.refused("info", self.scene({"emitters": {"a": one(forces=[force])}}), saying=["scene.yaml:1:", words])


EVERY_FORCE = {"gravity": [0, -1, 0], "drag": {"rate": 1, "quadratic": 1}, "wind": [1, 0, 0], "radial": 1, "tangential": 1,
               "along": 1, "across": 1, "turbulence": 1, "vortex": {"pull": 1, "lift": 1}, "attract": [1, 0, 0],
               "repel": [0, 1, 0], "flutter": 0.2, "limit": 1, "accelerate": "-position"}


class Turbulence(ForceCase):
    def test_it_has_no_sources_or_sinks(self):
        for flat in (False, True):
            force, step, slopes = {"turbulence": {"octaves": 3, "flat": flat}}, 0.002, []
            for axis in range(3):
                ahead, behind = (self.field(force, position=[f"(-2..2) + {side * (i == axis)}" for i in range(3)])[1]
                                 for side in (step, -step))
                slopes.append((ahead - behind)[:, axis] / (2 * step))
            self.assertLess(np.std(np.sum(slopes, axis=0)), 0.005 * np.std(slopes[0]))

    def test_strength_is_its_typical_acceleration(self):
        _, felt = self.field({"turbulence": {"strength": 3, "scale": 0.1}})
        self.assertNear(np.sqrt(np.mean(np.sum(felt**2, axis=1))) / 3, 1, 0.25)

    def test_every_vector_width_gives_the_same_bits(self):
        forces = [{name: value, "falloff": 5, "region": {"box": 2, "soft": 1}} for name, value in EVERY_FORCE.items()]
        scene = self.scene({"emitters": {"a": {"rate": 300, "spread": 180, "forces": forces}}})
        dumps = {self.text("dump", scene, "--at", 2, env={**os.environ, "SPARKREEL_ISA": isa}) for isa in ("base", "avx2", "")}
        self.assertEqual(len(dumps), 1)
