"""Light on particles, read from a row of white probes and compared with the inverse square law."""

import numpy as np
from support import Case, one, to_linear

PLACES = np.array([[x, 0, 0] for x in np.arange(-3.5, 4)])
PROBE = 0.5
PROBES = {f"probe{i}": one(position=list(place), size=PROBE, draw={"as": "square", "blend": "alpha", "lit": True})
          for i, place in enumerate(PLACES)}


def falloff(lamps, reach, radius):
    """At each probe, from all the lamps. `reach` may be one number for each lamp."""
    distance2 = np.sum((PLACES[:, None] - np.reshape(lamps, (-1, 3))) ** 2, 2)
    return np.sum(np.square(reach) / (distance2 + radius**2 + PROBE**2 / 4), 1)


def staged(emitters=None, **scene):
    return {"size": "64x8", "camera": {"view": "orthographic", "position": [0, 0, 9], "frame": [8, 1]},
            "post": {"dither": False}, "emitters": {**PROBES, **(emitters or {})}, **scene}


class LightCase(Case):
    def film(self, scene, *options):
        """Linear light, shaped (frames, probes, 3)."""
        return to_linear(np.frombuffer(self.raw(scene, *options), np.uint8).reshape(-1, 8, 64, 4)[:, 4, 4::8, :3] / 255)

    def probes(self, *options, at=1, **scene):
        return self.film(staged(**scene), "--at", at, *options)[0]

    def assertLit(self, light, expected, share=0.015):
        self.assertTrue(np.all(np.abs(light - expected) <= share * np.asarray(expected) + 0.002), f"\n{light}\nis not\n{expected}")


class Lights(LightCase):
    def test_with_no_lights_a_particle_has_its_own_colour(self):
        self.assertLit(self.probes(), 1)

    def test_ambient_light_and_suns_add(self):
        lights = {"sky": {"ambient": "#804020", "intensity": 0.5}, "sun": {"sun": [3, 4, 0], "color": "#0080ff", "intensity": 0.4}}
        self.assertLit(self.probes(lights=lights), 0.5 * to_linear(np.array([128, 64, 32]) / 255) + 0.4 * to_linear([0, 128 / 255, 1]))

    def test_a_point_falls_with_the_square_of_the_distance(self):
        light = self.probes(lights={"a": {"point": [1, 1, 0.5], "reach": 2, "radius": 0.7, "intensity": 0.3, "color": "yellow"}})
        self.assertLit(light, np.outer(0.3 * falloff([1, 1, 0.5], 2, 0.7), [1, 1, 0]))

    def test_a_light_moves_and_changes(self):
        lights = {"a": {"point": ["t - 2", 1, 0], "reach": 1, "intensity": {"over_time": {0: 0, 4: 1}}}}
        for at in (1, 3):
            self.assertLit(self.probes(lights=lights, at=at)[:, 0], at / 4 * falloff([at - 2, 1, 0], 1, 0.1))

    def test_a_param_switches_it_and_no_headlight_takes_over(self):
        scene = {"params": {"lamp": True}, "lights": {"a": {"ambient": "red", "on": "lamp"}}}
        self.assertLit(self.probes(**scene), [1, 0, 0])
        self.assertLit(self.probes("-D", "lamp=false", **scene), 0)

    def test_more_lights_than_lamps_still_add_up(self):
        places = np.random.default_rng(1).uniform([-6, 1, -3], [6, 4, 3], (400, 3))
        lights = {f"l{i}": {"point": list(place), "reach": 0.12} for i, place in enumerate(places)}
        self.assertLit(self.probes(lights=lights)[:, 0], falloff(places, 0.12, 0.1), 0.1)

    def test_mistakes_are_named(self):
        for light, words in (({"color": "red"}, "needs one of"), ({"sun": [0, 1, 0], "point": [0, 0, 0]}, "only one of"),
                             ({"sun": [0, 0, 0]}, "cannot be zero")):
            self.refused("info", self.scene({"lights": {"a": light}}), saying=["scene.yaml:1:", words])


class Cued(LightCase):
    def test_a_cue_places_scales_and_times_its_lights(self):
        self.write("lamp.yaml", {"lights": {"a": {"point": [0.5, 0, 0], "reach": 0.5, "intensity": "t"}}})
        cues = [{"effect": "lamp.yaml", "at": 1, "duration": 1, "position": [1, 0, 0], "rotation": [0, 0, 90], "scale": 2}]
        self.assertLit(self.probes(cues=cues, at=1.5)[:, 0], 0.5 * falloff([1, 1, 0], 1, 0.2))
        for at in (0.9, 2.1):
            self.assertLit(self.probes(cues=cues, at=at), 0)

    def test_what_a_loops_end_cuts_off_comes_round(self):
        self.write("lamp.yaml", {"lights": {"a": {"ambient": "white", "intensity": "t / 2"}}})
        scene = staged(cues=[{"effect": "lamp.yaml", "at": 1.5, "duration": 1}], loop=True, duration=2)
        scene["emitters"] = {name: {**probe, "life": 2} for name, probe in PROBES.items()}
        self.assertLit(self.film(scene, "--frames", "6,30,54")[:, 0, 0], [0.35, 0, 0.15])

    def test_one_cues_particles_light_anothers(self):
        self.write("probes.yaml", {"emitters": PROBES})
        self.write("spark.yaml", {"emitters": {"a": one(size=0.2, light={"reach": 0.4}, draw="none")}})
        cues = [{"effect": "probes.yaml"}, {"effect": "spark.yaml", "position": [2, 1, 0], "scale": 2}]
        light = self.film({**staged(cues=cues), "emitters": {}}, "--at", 1)[0]
        self.assertLit(light[:, 0], falloff([2, 1, 0], 0.8, 0.2))


class Shining(LightCase):
    def crowd(self, rate):
        return {"shape": {"box": [6, 0, 1]}, "position": [0, 3, 0], "rate": rate, "life": 1, "spread": 180, "speed": "1..2",
                "alpha": "sin(pi * age) ^ 2", "light": {"reach": 2.2 / rate**0.5, "radius": 0.1}, "draw": "none"}

    def test_a_particle_shines_by_its_colour_alpha_and_size(self):
        spark = one(position=[0, 2, 0], size=1.2, color="#ff8000", alpha=0.5, light=3, draw="none")
        self.assertLit(self.probes(emitters={"a": spark}), np.outer(1.5 * falloff([0, 2, 0], 1.2, 0.6), to_linear([1, 128 / 255, 0])))

    def test_a_crowd_gives_the_sum_of_its_light(self):
        for rate in (20, 500, 20000):
            scene = staged({"a": self.crowd(rate)})
            crowd = self.dump(scene, 1.5).of("a")
            self.assertLit(self.film(scene, "--at", 1.5)[0, :, 0], falloff(crowd.position, np.sqrt(crowd.a * 2.2**2 / rate), 0.1), 0.07)

    def test_a_crowds_light_does_not_pop(self):
        for rate in (200, 20000):
            light = self.film(staged({"a": self.crowd(rate)}, prewarm=1, duration=1, fps=120))[..., 0]
            self.assertNear(np.diff(light, axis=0) / light[1:], 0, 0.03)

    def test_threads_and_ranges_change_nothing(self):
        scene = staged({"a": self.crowd(20000)}, duration=1.5)
        self.assertSameBytes(self.raw(scene, "-j", 3, "--frames", "40-44"), self.raw(scene, "-j", 1)[40 * 64 * 8 * 4:])


class Puffs(Case):
    def test_the_side_toward_the_light_is_brighter(self):
        smoke = one(bursts=[{"count": 30}], size=3, alpha=0.3, angle="0..360", draw="puff")
        for light in ({"sun": [1, 0, 0]}, {"point": [5, 0, 0]}):
            for z in (6, -6):
                picture = self.still({"camera": {"position": [0, 0, z]}, "lights": {"a": light}, "emitters": {"a": smoke}})
                left, right = (to_linear(half[..., 0] / 255).sum() for half in np.hsplit(picture, 2))
                self.assertGreater(right / left if z > 0 else left / right, 1.5)
