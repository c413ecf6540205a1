"""Scenes placed in other scenes."""

import numpy as np
from support import BLUE, GREEN, QUARTERS, RED, WHITE, Case, one, png_bytes

SPRAY = {"emitters": {"a": {"bursts": [{"count": 20}], "life": 5, "spread": 180, "speed": "1..2"}}}
PEX = """<particleEmitterConfig><yCoordFlipped value="1"/><maxParticles value="1"/><particleLifeSpan value="10"/>
<duration value="-1"/><angle value="90"/><speed value="100"/><startParticleSize value="32"/>
<finishParticleSize value="32"/><startColor red="1" green="1" blue="1" alpha="1"/>
<finishColor red="1" green="1" blue="1" alpha="1"/><blendFuncSource value="1"/><blendFuncDestination value="771"/>
</particleEmitterConfig>"""


def cued(*cues, **keys):
    return {**keys, "cues": list(cues)}


def square(color, **draw):
    return one(size=32, color=color, draw={"as": "square", **draw})


class CueCase(Case):
    def setUp(self):
        super().setUp()
        self.write("dot.yaml", {"params": {"tint": "white", "span": 100},
                                "emitters": {"a": one(velocity=[1, 0, 0], size=0.5, color="tint", life="span")}})
        self.write("spray.yaml", SPRAY)


class Sharing(CueCase):
    """Cues of one file share what their `set`s leave alike. Cues of a copy each share nothing."""

    EFFECT = {
        "params": {"tint": "white", "late": "tint", "span": 1, "kid": "spark", "shy": 0, "flocks": "no"},
        "emitters": {
            "rocket": one(bursts=4, life="span", speed="1..2", spread=180, size=0.3, color="late", draw="disc",
                          events=[{"when": {"every": 0.2}, "spawn": "$kid", "count": 2}]),
            "spark": {"life": "parent.life", "speed": "0..1", "spread": 180, "size": 0.2, "color": "source"},
            "ember": {"life": 0.5, "speed": 0, "size": 0.4, "alpha": "1 - shy", "draw": "none", "rate": 0,
                      "forces": {"case": "$flocks", "of": {"no": [], "yes": [{"flock": {"with": "smoke"}}]}}},
            "smoke": one(bursts=9, speed="0..1", spread=180, size=1, color="rgb(255 * rand(), 90, 0)", alpha=0.6,
                         draw={"as": "square", "blend": "alpha"})}}
    SETS = ({}, {"late": "red"}, {"late": "red", "tint": "blue"}, {"tint": "blue"}, {"tint": "green"}, {"span": 3},
            {"span": 3, "tint": "green"}, {"kid": "ember"}, {"flocks": "yes"}, {"flocks": "yes", "span": 2}, {"shy": 1})

    def show(self, folder_of):
        for i in range(len(self.SETS)):
            self.write(f"{folder_of(i)}/effect.yaml", self.EFFECT)
        return cued(*({"effect": f"{folder_of(i)}/effect.yaml", "set": values, "seed": i, "position": [i / 5, 0, 0]}
                      for i, values in enumerate(self.SETS)), camera={"position": [1, 0, 9], "look_at": [1, 0, 0]})

    def test_it_changes_no_particle_and_no_pixel(self):
        shared, apart = self.show(lambda i: "all"), self.show(lambda i: f"own{i}")
        for at in (0.7, 1.9, 5.5):
            ours, theirs = self.dump(shared, at), self.dump(apart, at)
            self.assertGreater(len(theirs), 9 * len(self.SETS))
            self.assertNear(ours.position, theirs.position, 0)
            self.assertNear(self.still(shared, at=at), self.still(apart, at=at), 0)


class Placing(CueCase):
    def test_time_place_turn_scale_and_pace(self):
        self.write("fall.yaml", {"emitters": {"a": one(velocity=[1, 0, 0], size=0.5, forces={"gravity": [0, 0, -2]})}})
        scene = cued({"effect": "fall.yaml", "at": 2, "position": [1, 2, 3], "rotation": [0, 0, 90], "scale": 3,
                      "time_scale": 0.5})
        self.assertEqual(len(self.dump(scene, 1.999)), 0)
        seen = self.dump(scene, 6)
        self.assertNear(seen.age, 2, 1e-6)
        self.assertNear(seen.position, [1, 2 + 3 * 2, 3 - 3 * 2**2], 1e-4)
        self.assertNear(seen.velocity, [0, 1.5, -6], 1e-4)
        self.assertNear(seen.size, 1.5, 1e-6)

    def test_a_late_cue_hits_its_frame(self):
        self.assertEqual(list(self.dump(cued({"effect": "dot.yaml", "at": 1200.3}), 1200.3).age), [0])

    def test_nested_cues_compose_and_paths_follow_their_file(self):
        self.write("parts/pair.yaml", cued({"effect": "../dot.yaml", "at": 1, "position": [1, 0, 0], "scale": 2}))
        seen = self.dump(cued({"effect": "parts/pair.yaml", "at": 1, "position": [0, 0, 5], "rotation": [0, 0, 90],
                               "scale": 3, "time_scale": 2}), 2)
        self.assertEqual(seen.emitter, ["pair/dot/a"])
        self.assertNear(seen.position, [0, 3 * (1 + 2 * 1), 5], 1e-4)

    def test_repeats_draw_anew_and_count_themselves(self):
        seen = self.dump(cued({"effect": "dot.yaml", "repeat": 600, "at": "0..2", "position": [0, "-1..1", "index"]}), 3)
        self.assertUniform(seen.age, 1, 3)
        self.assertUniform(seen.y, -1, 1)
        self.assertEqual(list(seen.z), list(range(600)))

    def test_every_alone_never_ends(self):
        scene = cued({"effect": "dot.yaml", "at": 0.25, "every": 0.5, "set": {"span": 1}}, duration=2)
        self.assertNear(self.dump(scene, 600).age, [0.75, 0.25], 1e-5)
        self.assertNear(self.dump({**scene, "prewarm": 600}, 0).age, [0.75, 0.25], 1e-5)

    def test_a_fitted_camera_does_not_depend_on_the_moment_asked_for(self):
        scene = cued({"effect": "spray.yaml", "every": 0.4, "position": ["index", 0, 0]}, duration=2, size="64x64")
        self.assertSameBytes(self.raw(scene, "--at", 59 / 30), self.raw(scene, "-f", 59))

    def test_duration_stops_births_and_inner_cues(self):
        self.write("stream.yaml", cued({"effect": "dot.yaml", "every": 1}, emitters={"a": {"rate": 10, "life": 50}}))
        self.assertEqual(len(self.dump(cued({"effect": "stream.yaml", "at": 1, "duration": 3}), 20)), 30 + 3)

    def test_auto_duration_sees_cues(self):
        cue = {"effect": "spray.yaml", "at": 2, "repeat": 2, "every": 3, "time_scale": 2}
        self.assertEqual(self.info(cued(cue, duration="auto"))["frames"], 7.5 * 30 + 1)
        self.assertEqual(self.info(cued({"effect": "spray.yaml", "every": 9}, duration="auto"))["duration"], 5)

    def test_a_cued_scene_keeps_its_prewarm_and_time_scale(self):
        for pace, elapsed in ((0.5, 1), ({"over_time": {"0": 0, "4": 4}}, 2)):
            self.write("own.yaml", cued({"effect": "dot.yaml", "at": 1}, prewarm=3, time_scale=pace))
            scene = cued({"effect": "own.yaml", "at": 5})
            self.assertEqual(len(self.dump(scene, 4.9)), 0)
            self.assertNear(self.dump(scene, 7).age, 3 + elapsed - 1, 1e-5)

    def test_five_thousand_cues(self):
        cues = [{"effect": "dot.yaml", "at": i / 4, "set": {"span": 1, "tint": ["red", "blue"][i % 2]}} for i in range(5000)]
        seen = self.dump(cued(*cues), 1000.1)
        self.assertNear(sorted(seen.age), [0.1, 0.35, 0.6, 0.85], 1e-4)


class Takes(CueCase):
    def test_identical_cues_are_not_twins_and_have_their_own_names(self):
        scene = cued("spray.yaml", "spray.yaml", {"effect": "spray.yaml", "repeat": 2, "name": "more"})
        seen = self.dump(scene, 1)
        self.assertEqual(len(set(seen.x)), 80)
        names = ["spray/a", "spray#2/a", "more[0]/a", "more[1]/a"]
        self.assertEqual(seen.emitter[::20], names)
        self.assertEqual(self.info(scene)["emitters"], names)

    def test_adding_a_cue_changes_no_other(self):
        cue = {"effect": "spray.yaml", "at": "0..1", "position": ["0..9", 0, 0], "repeat": 3, "name": "kept"}
        among = self.dump(cued("spray.yaml", cue, {"effect": "spray.yaml", "at": 1}), 2)
        self.assertEqual([row for row in among.rows if "kept" in row[0]], self.dump(cued(cue), 2).rows)

    def test_a_seed_pins_the_take(self):
        pinned = self.dump(cued({"effect": "spray.yaml", "at": 2, "seed": 7}), 3, "--seed", 1)
        self.assertNear(pinned.position, self.dump("spray.yaml", 1, "--seed", 7).position, 0)
        self.assertNotEqual(*(self.dump(cued("spray.yaml"), 1, "--seed", seed).rows for seed in (1, 2)))

    def test_set_is_read_in_the_scene_that_holds_the_cue(self):
        self.write("middle.yaml", cued({"effect": "dot.yaml", "set": {"tint": "tint"}}, params={"tint": "black"}))
        scene = cued({"effect": "middle.yaml", "set": {"tint": "tint"}},
                     {"effect": "middle.yaml", "set": {"tint": "lime"}}, "dot.yaml", params={"tint": "red"})
        seen = self.dump(scene, 0, "-D", "tint=blue")
        self.assertNear(np.column_stack([seen.r, seen.g, seen.b]), [[0, 0, 1], [0, 1, 0], [1, 1, 1]], 0)

    def test_a_range_varies_by_particle_and_shared_rand_by_showing(self):
        self.write("sized.yaml", {"params": {"bulk": 1}, "emitters": {"a": {"bursts": 5, "size": "bulk"}}})
        for bulk, sizes in (("1..2", 15), ("1 + shared_rand('bulk')", 3)):
            seen = self.dump(cued({"effect": "sized.yaml", "repeat": 3, "set": {"bulk": bulk}}), 0)
            self.assertEqual(len(set(seen.size)), sizes)


class Drawing(CueCase):
    def middle(self, scene):
        return tuple(self.still(scene, "--zoom", 1)[32, 32, :3])

    def test_file_order_and_layers(self):
        self.write("red.yaml", {"emitters": {"a": square("red")}})
        own = {"emitters": {"a": square("blue")}}
        self.assertEqual(self.middle({**own, "cues": ["red.yaml"]}), RED)
        self.assertEqual(self.middle({"cues": ["red.yaml"], **own}), BLUE)
        self.assertEqual(self.middle({**own, "cues": [{"effect": "red.yaml", "layer": -1}]}), BLUE)
        self.assertEqual(self.middle({"emitters": {"a": square("blue", layer=1)}, "cues": ["red.yaml"]}), BLUE)

    def test_only_the_top_scene_decides_the_picture(self):
        half = {"emitters": {"a": {**square("white"), "alpha": 0.5}}}
        self.write("own.yaml", {**half, "color_space": "display", "background": "red", "post": {"bloom": 1},
                                "camera": {"fov": 3}})
        self.assertNear(self.still(cued("own.yaml"), "--zoom", 1), self.still(half, "--zoom", 1), 0)

    def test_pixel_and_metre_scenes_keep_their_way_up(self):
        self.write("flat.yaml", {"camera": "pixels", "size": "400x200",
                                 "emitters": {"a": one(position=[300, 100], velocity=[0, -50], size=20, angle=30)}})
        seen = self.dump(cued({"effect": "flat.yaml", "position": [0, 1, 0]}, camera={"fov": 30}), 2)
        self.assertNear([*seen.position[0], *seen.size, *seen.angle], [1, 2, 0, 0.2, -30], 1e-5)
        seen = self.dump(cued({"effect": "dot.yaml", "position": [10, 20], "rotation": [0, 0, 90]}, camera="pixels"), 2)
        self.assertNear([*seen.position[0], *seen.size], [10, 220, 0, 50], 1e-3)

    def test_an_imported_effect(self):
        self.write("art/a.pex", PEX)
        self.write("art/t.png", png_bytes(QUARTERS))
        cue = {"effect": "a.pex", "texture": "t.png"}
        self.assertNear(self.dump(self.write("art/s.yaml", cued(cue)), 1).y, 100, 1e-3)
        self.assertNear(self.dump(self.write("art/s.yaml", cued(cue, camera={"fov": 30})), 1).y, 1, 1e-5)
        self.write("art/s.yaml", cued({**cue, "position": [32, 82]}, camera="pixels", size="64x64"))
        self.assertQuarters(self.still("art/s.yaml"), [RED, GREEN, BLUE, WHITE])
        self.assertEqual(len(self.dump(cued({"effect": "art/a.pex", "texture": "glow"}), 1)), 1)


class Mistakes(CueCase):
    def test_each_is_named(self):
        self.write("broken.yaml", "emitters:\n  a: {lfie: 1}")
        for cue, words in (("sprks", 'did you mean "sparks"'), ("gone.yaml", "cannot read"), ({"at": 1}, '"effect"'),
                           (".", "not a regular file"), ("-", "neither a file"), ({"effect": [1]}, "is a name"),
                           ({"effect": "dot.yaml", "set": {"tnit": 1}}, 'did you mean "tint"'),
                           ({"effect": "dot.yaml", "texture": "glow"}, "imported"),
                           ("broken.yaml", ["broken.yaml:2:", "cued at scene.yaml:1"])):
            with self.subTest(cue):
                self.refused("info", self.scene(cued(cue)), saying=words)

    def test_a_cycle(self):
        self.write("a.yaml", cued("b.yaml"))
        self.write("b.yaml", cued("./a.yaml"))
        self.refused("info", "a.yaml", saying="cycle: a.yaml -> b.yaml -> a.yaml")

    def test_limits(self):
        for level in range(17):
            self.write(f"{level}.yaml", cued(f"{level - 1}.yaml" if level else "dot.yaml"))
        self.assertEqual(len(self.dump("15.yaml", 0)), 1)
        self.refused("info", "16.yaml", saying="16 deep")
        self.write("many.yaml", cued({"effect": "dot.yaml", "repeat": 1000}))
        self.refused("info", self.scene(cued({"effect": "many.yaml", "repeat": 1000})), saying="200000 instances")
