"""Births, shapes, launches, forces and values, each against its formula."""

import numpy as np
from support import Case, one


class SimulationCase(Case):
    def emit(self, at, **keys):
        return self.dump({"emitters": {"a": keys}}, at)

    def single(self, at, **keys):
        particles = self.emit(at, **one(**keys))
        self.assertEqual(len(particles), 1)
        return particles

    def crowd(self, at=0, **keys):
        return self.emit(at, **one(bursts=[{"at": 0, "count": 4000}], **keys))

    def birth_times(self, at, **keys):
        return at - self.emit(at, **{"life": 100, **keys}).age

    def assertAllAround(self, first, second):
        self.assertUniform(np.arctan2(first, second), -np.pi, np.pi)


class Births(SimulationCase):
    def test_a_rate_is_evenly_spaced_between_ticks(self):
        self.assertNear(self.birth_times(0.9995, rate=700), np.arange(700) / 700, 1e-5)

    def test_a_changing_rate_gives_its_integral(self):
        for at in (0.5, 2):
            self.assertNear(len(self.birth_times(at, rate="1000 * t")), 500 * at**2, 1.5)

    def test_start_and_stop(self):
        self.assertNear(self.birth_times(3, rate=100, start=0.503, stop=1.498), 0.503 + np.arange(100) / 100, 1e-4)

    def test_bursts(self):
        bursts = [{"at": 0.21, "count": 3}, {"at": 1, "count": 2, "every": 0.25, "repeat": 3}, {"at": 9, "count": 5}]
        self.assertNear(self.birth_times(4, bursts=bursts), [0.21] * 3 + [1, 1, 1.25, 1.25, 1.5, 1.5], 1e-4)

    def test_a_particle_shows_from_its_birth_until_just_before_its_death(self):
        keys = one(bursts=[{"at": 0.5, "count": 1}], life=0.25)
        self.assertEqual([len(self.emit(at, **keys)) for at in (0.499, 0.5, 0.749, 0.75)], [0, 1, 1, 0])

    def test_a_life_shorter_than_a_tick_is_still_seen(self):
        self.assertNear(len(self.emit(1.008, rate=10000, life=0.005)), 50, 1)

    def test_ids_are_distinct(self):
        particles = self.emit(2, rate=100, life=9, min_alive=300, bursts=[{"count": 7, "every": 0.3}, {"count": 9}])
        self.assertEqual(len(set(particles.id)), len(particles))

    def test_max_alive_drops_births_until_there_is_room(self):
        self.assertNear(self.birth_times(0.9, rate=100, life=1, max_alive=30), np.arange(30) / 100, 1e-4)
        scene = {"emitters": {"a": {"rate": 1000, "life": "0.1..1", "max_alive": 200}}}
        self.assertEqual(self.info(scene, "-r", 97)["peak_particles"], 200)
        self.assertGreater(len(self.dump(scene, 4)), 180)

    def test_min_alive_refills_until_stop(self):
        keys = {"min_alive": 50, "life": "0.2..0.6", "stop": 3}
        self.assertEqual([len(self.emit(at, **keys)) for at in (0, 1, 2.5, 3.7)], [50, 50, 50, 0])

    def test_a_fast_emitter_leaves_an_unbroken_line(self):
        particles = self.emit(0.9999, rate=2000, life=9, speed=0, position=["100 * t", 0, 0])
        self.assertNear(particles.x, np.arange(2000) / 20, 1e-3)


class Shapes(SimulationCase):
    def test_point(self):
        self.assertNear(self.crowd(position=[1, 2, 3], shape="point").position, [1, 2, 3], 0)

    def test_line(self):
        p = self.crowd(shape={"line": {"from": [1, 2, 0], "to": [3, 6, 0]}})
        self.assertUniform(p.x, 1, 3)
        self.assertNear([p.y - 2 * p.x, p.z], 0, 1e-5)

    def test_box(self):
        p = self.crowd(position=[10, 0, 0], shape={"box": {"size": [2, 4, 6]}})
        self.assertUniform(p.x, 9, 11)
        self.assertUniform(p.y, -2, 2)
        self.assertUniform(p.z, -3, 3)
        self.assertNear(np.corrcoef(p.position.T), np.eye(3), 0.08)

    def test_the_faces_of_a_box_share_by_area(self):
        p = self.crowd(shape={"box": {"size": [2, 4, 6], "surface": True}})
        self.assertNear(np.mean(abs(p.position) == [1, 2, 3], axis=0), np.array([24, 12, 8]) / 44, 0.04)

    def test_disc(self):
        p = self.crowd(shape={"disc": {"radius": 2}})
        self.assertNear(p.y, 0, 1e-6)
        self.assertUniform(p.x**2 + p.z**2, 0, 4)
        self.assertAllAround(p.x, p.z)

    def test_ring(self):
        p = self.crowd(shape={"ring": {"radius": 2, "normal": [0, 0, 5]}})
        self.assertNear([np.hypot(p.x, p.y) - 2, p.z], 0, 1e-4)
        self.assertAllAround(p.x, p.y)
        band = self.crowd(shape={"ring": {"radius": 2, "width": 2}})
        self.assertUniform(band.x**2 + band.z**2, 1, 9)

    def test_sphere(self):
        p = self.crowd(shape={"sphere": {"radius": 2}})
        radius = np.linalg.norm(p.position, axis=1)
        self.assertUniform(radius**3, 0, 8)
        self.assertUniform(p.y / radius, -1, 1)
        self.assertAllAround(p.x, p.z)
        shell = self.crowd(shape={"sphere": {"radius": 2, "surface": True}})
        self.assertNear(np.linalg.norm(shell.position, axis=1), 2, 1e-4)

    def test_cone(self):
        p = self.crowd(shape={"cone": {"radius": 1, "height": 2}})
        self.assertUniform(p.y**3, 0, 8)
        self.assertUniform((p.x**2 + p.z**2) / (p.y / 2) ** 2, 0, 1)
        self.assertAllAround(p.x, p.z)


class Launch(SimulationCase):
    def test_velocity_adds_to_direction_times_speed(self):
        p = self.single(2, direction=[3, 0, 4], spread=0, speed=10, velocity=[0, 1, 0])
        self.assertNear([p.velocity[0], p.position[0]], [[6, 1, 8], [12, 2, 16]], 1e-3)

    def test_spread_covers_its_cap_evenly(self):
        for spread in (5, 60, 180):
            p = self.crowd(direction=[1, 0, 0], spread=spread, speed=1)
            self.assertNear(np.linalg.norm(p.velocity, axis=1), 1, 1e-5)
            self.assertUniform(p.vx, np.cos(np.radians(spread)), 1)
            self.assertAllAround(p.vy, p.vz)

    def test_a_heading_spreads_as_a_fan(self):
        p = self.crowd(heading=30, spread=20, speed=1)
        self.assertUniform(np.degrees(np.arctan2(p.vy, p.vx)), 10, 50)
        self.assertNear(p.vz, 0, 0)

    def test_outward(self):
        p = self.crowd(shape={"sphere": {"radius": 2, "surface": True}}, outward=6)
        self.assertNear(p.velocity, 3 * p.position, 1e-4)

    def test_rotation_turns_the_shape_and_the_launch(self):
        p = self.single(0, rotation=[0, 0, 90], shape={"line": {"from": [1, 0], "to": [1, 0]}}, direction=[0, 1], speed=2)
        self.assertNear([p.position[0], p.velocity[0]], [[0, 1, 0], [-2, 0, 0]], 1e-5)


class Forces(SimulationCase):
    def test_a_fall_through_drag_follows_the_closed_form_to_a_millimetre(self):
        gravity, launch = np.array([0, -9.81, 0]), np.array([3, 8, -1])
        for drag in (0.001, 0.7, 200):
            p = self.emit(2.513, rate=7, life=9, speed=0, velocity=launch.tolist(),
                          forces=[{"gravity": gravity.tolist()}, {"drag": drag}])
            t, terminal = p.age[:, None], gravity / drag
            self.assertNear(p.position, terminal * t - (launch - terminal) * np.expm1(-drag * t) / drag, 1e-3)
            self.assertNear(p.velocity, terminal + (launch - terminal) * np.exp(-drag * t), 1e-3)

    def test_gravity_alone_is_a_parabola(self):
        self.assertNear(self.single(3.21, forces=[{"gravity": [0, -9.81, 0]}]).y, -9.81 / 2 * 3.21**2, 1e-3)

    def test_radial_pushes_away_from_the_emitter(self):
        p = self.crowd(2, position=[5, 5, 5], shape={"sphere": {"radius": 1, "surface": True}}, forces=[{"radial": 3}])
        self.assertNear(np.linalg.norm(p.position - 5, axis=1), 1 + 3 / 2 * 2**2, 1e-3)

    def test_a_radial_pull_of_v_squared_over_r_is_a_circle(self):
        p = self.single(2, shape={"line": {"from": [2, 0], "to": [2, 0]}}, velocity=[0, 2], forces=[{"radial": -2}])
        self.assertNear([p.x[0], p.y[0]], [2 * np.cos(2), 2 * np.sin(2)], 0.05)

    def test_tangential_follows_its_differential_equation(self):
        place, velocity, step = 1 + 0j, 0j, 1e-4
        for _ in range(20000):
            velocity += 2j * place / abs(place) * step
            place += velocity * step
        p = self.single(2, shape={"line": {"from": [1, 0], "to": [1, 0]}}, forces=[{"tangential": 2}])
        self.assertNear([p.x[0], p.y[0], p.z[0]], [place.real, place.imag, 0], abs(velocity) / 60)


class Values(SimulationCase):
    def test_ranges_are_uniform_independent_and_kept_for_life(self):
        keys = {"life": "5..7", "size": "1..3", "velocity": ["0..1", "0..1", 0]}
        young, old = self.crowd(0, **keys), self.crowd(4, **keys)
        self.assertUniform(young.life, 5, 7)
        self.assertUniform(young.size, 1, 3)
        self.assertNear(np.corrcoef([young.life, young.size, young.vx, young.vy]), np.eye(4), 0.08)
        self.assertNear(old.size, young.size, 0)

    def test_pick(self):
        sizes, counts = np.unique(self.crowd(size={"pick": [1, 2, 5]}).size, return_counts=True)
        self.assertEqual(list(sizes), [1, 2, 5])
        self.assertNear(counts / 4000, 1 / 3, 0.04)

    def test_curves_expressions_and_spin(self):
        p = self.emit(3, rate=20, life=2, alpha={"over_life": {0: 0, 0.25: 1, 1: 0}}, size="2 + sin(age * 3) * t / 3",
                      angle=10, spin=45, speed=0, position={"over_time": {0: [0, 0, 0], 4: [8, 0, 0]}}, offset=[0, "age"])
        self.assertNear(p.a, np.interp(p.age / 2, [0, 0.25, 1], [0, 1, 0]), 1e-4)
        self.assertNear(p.size, 2 + np.sin(p.age * 3), 1e-4)
        self.assertNear(p.angle, 10 + 45 * p.age, 1e-3)
        self.assertNear([p.x, p.y], [2 * (3 - p.age), p.age], 1e-4)
