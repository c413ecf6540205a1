"""Objects and collisions, against the formulas of mechanics."""

import os

import numpy as np
from support import Case, one, png_bytes

G = 9.81
FALL = [{"gravity": [0, -G, 0]}]


def many(count, **keys):
    return one(bursts=[{"at": 0, "count": count}], **keys)


def world(objects, emitter, **keys):
    return {"objects": objects, "emitters": {"p": emitter}, **keys}


def obj_text(points, faces):
    return "".join(["v %.7f %.7f %.7f\n" % tuple(p) for p in points] +
                   ["f " + " ".join(str(i + 1) for i in face) + "\n" for face in faces])


def cells(rows, columns):
    return [(r * columns + c, (r + 1) * columns + c, (r + 1) * columns + c + 1, r * columns + c + 1)
            for r in range(rows - 1) for c in range(columns - 1)]


def sheet(side, count):
    line = np.linspace(-side / 2, side / 2, count)
    return obj_text([(x, 0, z) for z in line for x in line], cells(count, count))


def ball(count):
    down, around = np.linspace(0, np.pi, count), np.linspace(0, 2 * np.pi, count)
    return obj_text([(np.sin(a) * np.sin(b), np.cos(a), np.sin(a) * np.cos(b)) for a in down for b in around],
                    cells(count, count))


class Collisions(Case):
    def floors(self, tilt=0):
        """One flat surface through the origin, made in every way. It rises toward +x by `tilt` degrees."""
        turn, angle = {"rotation": [0, 0, tilt]}, np.radians(tilt)
        self.write("sheet.obj", sheet(24, 25))
        return {"plane": {"plane": None, **turn},
                "box": {"box": [24, 2, 24], "position": [np.sin(angle), -np.cos(angle), 0], **turn},
                "terrain": {"terrain": {"size": 24, "height": 0}, **turn},
                "model": {"model": "sheet.obj", **turn}}

    def test_a_few_among_many_that_miss_collide_as_a_crowd_does(self):
        def falling(every):
            collide = {"bounce": "0.1..0.8", "friction": "0..1", "scatter": 0.3, "radius": "0..0.1", "stick": 0.1, "die": 0.1}
            return many(600, position=f"[0, if(index % {every} == 0, 1, 900), 0]", speed="0..2", spread=180, forces=FALL,
                        collide=collide, events=[{"when": "collision", "spawn": "mark"}])

        floors = self.floors(10)
        floors["lift"] = {"plane": None, "position": "[0, 0.3 * t, 0]"}
        for name, floor in floors.items():
            with self.subTest(name):
                few, crowd = (self.dump({"objects": {"floor": floor}, "emitters": {"p": falling(every), "mark": one(bursts=[])}}, 1.51)
                              for every in (10, 1))
                low = few.position[few.position[:, 1] < 100]
                self.assertGreater(len(low), 100)
                self.assertLessEqual(set(map(tuple, low)), set(map(tuple, crowd.position)))

    def test_each_bounce_is_e_squared_as_high(self):
        e, first = 0.7, np.sqrt(2 * 2 / G)
        for kind, floor in self.floors().items():
            for bounce, rate in [(4, 60), (3, 15)]:
                with self.subTest(kind, bounce=bounce, rate=rate):
                    apex = first * (1 + sum(2 * e**k for k in range(1, bounce)) + e**bounce)
                    p = self.dump(world({"floor": floor}, one(position=[0, 2, 0], velocity=[1, 0, 0], forces=FALL,
                                                              collide={"bounce": e}), tick_rate=rate), f"{apex:.6f}")
                    self.assertNear(p.position, [apex, 2 * e ** (2 * bounce), 0], 5e-4)

    def test_sliding_distance_is_the_same_at_any_tick_rate(self):
        for kind, floor in self.floors().items():
            for rate, radius in [(20, 0), (240, 0.2)]:
                with self.subTest(kind, rate=rate):
                    p = self.dump(world({"floor": floor}, one(position=[0, radius, 0], velocity=[4, 0, 3], forces=FALL,
                                                              collide={"friction": 0.3, "radius": radius}),
                                        tick_rate=rate), 3)
                    far = 5**2 / (2 * 0.3 * G)
                    self.assertNear(p.position, [0.8 * far, radius, 0.6 * far], 3e-3)
                    self.assertNear(p.velocity, 0, 0)

    def test_a_slope_holds_or_lets_slide_by_its_friction(self):
        angle = np.radians(25)
        for kind, floor in self.floors(25).items():
            with self.subTest(kind):
                p = self.dump(world({"floor": floor}, one(forces=FALL, collide={"friction": 0.2})), 2)
                far = G * (np.sin(angle) - 0.2 * np.cos(angle)) * 2**2 / 2
                self.assertNear(p.position, [-far * np.cos(angle), -far * np.sin(angle), 0], 5e-3)
                # Friction that changes with age makes every tick work the contact out afresh.
                for friction in 0.8, "0.8 + age / 1000":
                    held = world({"floor": floor}, many(50, position=["-1..1", 1, "-1..1"], forces=FALL,
                                                        collide={"friction": friction, "bounce": 0.3}))
                    early, late = self.dump(held, 5), self.dump(held, 30.01)
                    self.assertNear(late.position, early.position, 0)
                    self.assertNear(late.y * np.cos(angle) - late.x * np.sin(angle), 1e-4, 1e-4)

    def test_nothing_tunnels_out_of_a_closed_object(self):
        self.write("ball.obj", ball(40))
        shells = {"box": {"box": 2}, "sphere": {"sphere": 1}, "model": {"model": "ball.obj"},
                  "spun": {"model": "ball.obj", "rotation": ["t * 400", 20, "t * 170"]},
                  "prism": {"polygon": {"points": [[-1, -1], [1, -1], [0, 1]], "depth": 2}}}
        for kind, shell in shells.items():
            for speed, bounce, radius in [(500, 1, 0), ("0..500", 0.5, 0.1)]:
                with self.subTest(kind, bounce=bounce):
                    p = self.dump(world({"shell": shell}, many(200, speed=speed, spread=180, forces=FALL,
                                                               collide={"bounce": bounce, "radius": radius})), 1)
                    self.assertEqual(len(p), 200)
                    norm = np.inf if kind in ("box", "prism") else 2
                    self.assertLessEqual(np.linalg.norm(p.position, norm, axis=1).max(), 1 - 0.9 * radius)
                    if bounce == 1 and kind != "spun":
                        self.assertNear(np.median(np.linalg.norm(p.velocity, axis=1)), 500, 1)

    def test_seams_and_corners_of_a_mesh_do_not_leak(self):
        on_the_lattice = ["floor(id / 21) / 2 - 5", 3, "mod(id, 21) / 2 - 5"]
        for kind, floor in self.floors().items():
            with self.subTest(kind):
                p = self.dump(world({"floor": floor}, many(441, position=on_the_lattice, velocity=[0, -500, 0],
                                                           collide="floor")), 0.1)
                self.assertNear(p.y, 250 * (0.1 - 3 / 500), 0.01)

    def test_many_impacts_in_a_tick_fold_the_path(self):
        velocity = np.array([310, 170, -230])
        p = self.dump(world({"room": {"box": 2}}, one(velocity=velocity.tolist(), collide={"bounce": 1})), 0.25)
        self.assertNear(p.position, np.abs((velocity * 0.25 - 1) % 4 - 2) - 1, 0.01)

    def test_a_ball_reflects_about_its_normal(self):
        p = self.dump(world({"ball": {"sphere": 0.75}}, one(position=[0.6, 2.8, 0], velocity=[0, -100, 0],
                                                            collide={"bounce": 1, "radius": 0.25})), 0.1)
        self.assertNear(p.velocity, [96, 28, 0], 0.02)

    def test_a_bead_leaves_a_smooth_dome_at_two_thirds_of_its_height(self):
        p = self.dump(world({"dome": {"sphere": 3}}, one(position=[0, 3, 0], velocity=[0.2, 0, 0], forces=FALL,
                                                         collide={"bounce": 0}), tick_rate=240), 3.5)
        self.assertNear(p.vx, 2 / 3 * np.sqrt(2 / 3 * G * 3), 0.05)

    def test_a_bowl_swings_a_bead_like_a_pendulum(self):
        start = [2 * np.sin(0.2), -2 * np.cos(0.2) + 1e-3, 0]
        half = np.pi * np.sqrt(2 / G) * (1 + 0.2**2 / 16)
        p = self.dump(world({"bowl": {"sphere": 2}}, one(position=start, forces=FALL, collide="bowl")), f"{half:.5f}")
        self.assertNear(p.x, -start[0], 0.01)

    def test_particles_come_to_rest_in_a_groove_and_on_hills(self):
        groove = {"left": {"plane": None, "rotation": [0, 0, -60]}, "right": {"plane": None, "rotation": [0, 0, 50]}}
        p = self.dump(world(groove, many(100, position=["-0.3..0.3", 1, 0], forces=FALL, collide="all")), 8)
        self.assertNear(p.position, 0, 1e-3)
        self.assertNear(p.velocity, 0, 1e-3)
        hills = world({"land": {"terrain": {"height": 3}}}, many(500, position=["-4..4", 4, "-4..4"], forces=FALL,
                                                                 collide={"friction": 0.5}))
        early, late = self.dump(hills, 15), self.dump(hills, 20)
        self.assertNear(late.position, early.position, 1e-3)
        self.assertNear(late.y, 1.5, 1.5)

    def test_a_height_image_gives_the_ground(self):
        ramp = np.zeros((3, 6, 4))
        ramp[..., :3], ramp[..., 3] = (np.arange(6) * 30 + np.arange(3)[:, None] * 50)[..., None], 255
        land = {"terrain": {"image": self.write("ramp.png", png_bytes(ramp)), "size": [10, 4], "height": 2.55}}
        p = self.dump(world({"land": land}, many(300, position=["-5..5", 5, "-2..2"], velocity=[0, -500, 0],
                                                 collide={"stick": True})), 1)
        self.assertNear(p.y, (p.x + 5) / 10 * 1.5 + (p.z + 2) / 4, 1e-3)

    def test_a_pentagram_stops_its_area_under_each_rule(self):
        star = [[np.sin(k * 0.8 * np.pi), np.cos(k * 0.8 * np.pi)] for k in range(5)]
        inner = np.cos(0.4 * np.pi) / np.cos(0.2 * np.pi)
        whole, middle = 5 * inner * np.sin(0.2 * np.pi), 2.5 * inner**2 * np.sin(0.4 * np.pi)
        for rule, area in ("nonzero", whole), ("evenodd", whole - middle):
            p = self.dump(world({"star": {"polygon": {"points": star, "rule": rule}}},
                                many(10000, position=["floor(id / 100) / 50 - 0.99", "mod(id, 100) / 50 - 0.99", 1],
                                     velocity=[0, 0, -50], collide={"kill": True})), 0.5)
            self.assertNear(4 * (1 - len(p) / 10000), area, 0.02)

    def test_a_sized_plane_has_edges_and_two_sides(self):
        p = self.dump(world({"shelf": {"plane": [2, 4], "scale": [2, 1, 1]}},
                            many(500, position=["-4..4", -1, "-4..4"], velocity=[0, 9, 0], collide="shelf")), 1)
        self.assertEqual(list(p.y < 0), list((abs(p.x) < 2) & (abs(p.z) < 2)))

    def test_moving_objects_hit_push_and_carry(self):
        bat = {"bat": {"box": [0.01, 1, 1], "position": ["200 * t - 5", 0, 0]}}
        self.assertNear(self.dump(world(bat, one(collide={"bounce": 0.5})), 0.5).vx, 300, 0.01)
        self.assertNear(self.dump(world(bat, one(collide={"bounce": 0})), 0.5).x, 95.005, 2e-3)
        lift = {"lift": {"plane": None, "position": [0, "sin(2 * t)", 0]}}
        self.assertNear(self.dump(world(lift, one(forces=FALL, collide={"bounce": 0})), 5).y, np.sin(10), 1e-3)
        table = {"table": {"plane": 4, "rotation": [0, "90 * t", 0]}}
        stuck = world(table, one(position=[1, 0, 0], forces=FALL, collide={"stick": True}))
        self.assertNear(self.dump(stuck, 5).position, [0, 0, -1], 1e-3)
        carried = world(table, one(position=[1, 0, 0], forces=FALL, collide={"friction": 1}))
        self.assertNear(self.dump(carried, 10).position, self.dump(carried, 2).position, 2e-3)
        balloon = {"balloon": {"sphere": 1, "scale": "1 + t"}}
        self.assertNear(self.dump(world(balloon, one(position=[2, 0, 0], collide={"bounce": 0})), 3).x, 4, 1e-3)

    def test_death_comes_at_the_moment_of_impact(self):
        scene = world({"floor": "plane"}, one(position=[0, 1, 0], forces=FALL, collide={"die": True}))
        landing = np.sqrt(2 / G)
        self.assertEqual([len(self.dump(scene, f"{landing + off:.5f}")) for off in (-1e-3, 1e-3)], [1, 0])
        some = many(4000, position=[0, 1, 0], forces=FALL, collide={"die": 0.25, "bounce": 0})
        self.assertNear(len(self.dump(world({"floor": "plane"}, some), 3)), 3000, 110)

    def test_scatter_keeps_speed_and_follows_the_cosine(self):
        p = self.dump(world({"floor": "plane"}, many(2000, position=[0, 1, 0], velocity=[0, -10, 0],
                                                     collide={"scatter": 1, "bounce": 0.5})), 1)
        self.assertNear(np.linalg.norm(p.velocity, axis=1), 5, 1e-3)
        self.assertUniform((p.vy / 5) ** 2, 0, 1)

    def test_each_entry_has_its_own_objects_and_values(self):
        objects = {"near": {"plane": 2}, "floor": {"plane": None, "position": [0, -1, 0]}}
        p = self.dump(world(objects, many(200, position=["-2..2", 1, 0], velocity=[0, -10, 0],
                                          collide=[{"bounce": "id / 200"}, {"with": ["near"], "stick": True}])), 1)
        self.assertNear(p.vy, np.where(abs(p.x) < 1, 0, p.id / 20), 1e-4)

    def test_resting_and_sliding_raise_no_events(self):
        for kind, floor in self.floors(10).items():
            with self.subTest(kind):
                scene = world({"floor": floor}, one(position=[0, 1, 0], forces=FALL, collide={"bounce": 0},
                                                    events=[{"when": "collision", "spawn": "mark"}]))
                scene["emitters"]["mark"] = {"life": 100, "speed": 0}
                self.assertEqual(self.dump(scene, 3).emitter.count("mark"), 1)

    def test_the_same_bits_at_any_width_and_thread_count(self):
        self.write("ball.obj", ball(12))
        objects = {"land": {"terrain": {"size": 8}}, "room": {"box": 7, "position": [0, 3, 0]},
                   "ball": {"sphere": 1, "position": ["sin(t)", 2, 0], "scale": [1, 0.5, 1]},
                   "rock": {"model": "ball.obj", "position": [2, 2, 0], "rotation": [0, "50 * t", 0]},
                   "shelf": {"plane": 2, "position": [-2, 3, 0], "rotation": [10, 0, 20]}}
        scene = self.scene(world(objects, {"rate": 1500, "life": "1..3", "position": [0, 5, 0], "speed": "0..9",
                                           "spread": 180, "forces": FALL,
                                           "collide": {"bounce": "0..1", "friction": 0.3, "scatter": 0.3,
                                                       "radius": "0..0.05", "stick": 0.1, "die": 0.1}}))
        dumps = [self.sparkreel("dump", scene, "--at", 2.51, "-j", threads,
                                env={**os.environ, "SPARKREEL_ISA": isa}).stdout
                 for isa, threads in [("", 1), ("base", 3), ("avx2", 2)]]
        self.assertGreater(dumps[0].count(b"\n"), 1000)
        for other in dumps[1:]:
            self.assertSameBytes(other, dumps[0])

    def test_mistakes_are_named(self):
        floor = {"floor": "plane"}
        for objects, collide, words in [
                (floor, "flor", 'did you mean "floor"'), (floor, ["floor", "floor"], "twice"),
                (floor, {"bonce": 1}, 'did you mean "bounce"'), ({}, {"bounce": 1}, 'no "objects"'),
                ({"a": {"spere": 1}}, "a", 'did you mean "sphere"'), ({"a": {"box": 1, "sphere": 1}}, "a", "both"),
                ({"a": {"position": [0, 0, 0]}}, "a", "needs one of: plane, box"),
                ({"a": {"polygon": [[0, 0], [1, 1], [2, 2]]}}, "a", "no area")]:
            with self.subTest(words):
                self.refused("info", self.scene(world(objects, one(collide=collide))), saying=["scene.yaml:1:", words])
