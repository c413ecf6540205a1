"""The built-in shells against the proportions of real ones, and `extends`, which they are made with."""

import base64

import numpy as np
from support import QUARTERS, RED, GREEN, BLUE, WHITE, ROOT, Case, one, png_bytes

# Calibre in inches: the height of the break and the width of the burst, in metres.
PROPORTIONS = {3: (125, 65), 4.5: (165, 115), 6.7: (220, 190)}
DELAYS = {3: 2.8, 4: 3.2, 5: 3.5, 6: 3.8, 8: 4.2}


class Shells(Case):
    def stars(self, at, *options, kind="peony"):
        return self.dump(kind, at, *options).of("star")

    def test_height_and_width_follow_the_calibre(self):
        for caliber, (height, width) in PROPORTIONS.items():
            options = ("-D", f"caliber={caliber}", "-D", "delay=3.5", "-D", "ragged=0")
            first = self.stars(3.51, *options)
            self.assertTrue(100 <= len(first) <= 300)
            self.assertNear(first.y.mean() / height, 1, 0.2)
            self.assertNear(np.ptp(self.stars(3.49 + first.life.min(), *options).x) / width, 1, 0.2)
            self.assertTrue(0.8 <= np.median(first.life) <= 2.6)
            self.assertNear(first.life / np.median(first.life), 1, 0.07)

    def test_break_delays_are_those_of_the_catalogue(self):
        for caliber, delay in DELAYS.items():
            self.assertNear(self.stars(delay + 0.1, "-D", f"caliber={caliber}").age, 0.1, 1e-3)

    def test_a_three_inch_shell_leaves_at_about_80_metres_a_second(self):
        self.assertNear(self.dump("peony", 0).of("rocket").vy, 80, 6)

    def test_a_burst_has_lobes_and_keeps_its_size(self):
        ways, perfect = (stars.position - stars.position.mean(0) for stars in (self.stars(3.5), self.stars(3.5, "-D", "ragged=0")))
        lengths, radius = np.linalg.norm(ways, axis=1), np.linalg.norm(perfect, axis=1).mean()
        self.assertNear(np.median(lengths) / radius, 1, 0.12)
        self.assertGreater(lengths.std() / radius, 0.08)
        # Neighbours fly alike. Independent speeds would give 0, within 0.09.
        nearest = np.argsort(-perfect @ perfect.T / np.linalg.norm(perfect, axis=1), axis=1)[:, 1:5]
        self.assertGreater(np.corrcoef(lengths, lengths[nearest].mean(1))[0, 1], 0.3)

    def test_stars_that_are_not_ragged_lie_evenly_on_a_sphere(self):
        stars = self.stars(3.5, "-D", "ragged=0")
        ways = stars.position - stars.position.mean(0)
        lengths = np.linalg.norm(ways, axis=1)
        self.assertNear(lengths / lengths.mean(), 1, 0.15)
        # Random directions would miss these moments by about 0.03.
        self.assertNear(np.cov((ways / lengths[:, None]).T, bias=True), np.eye(3) / 3, 0.015)

    def test_no_two_shells_are_alike(self):
        show = self.dump({"cues": [{"effect": "peony", "name": name} for name in "ab"]}, 3.5)
        first, second = (show.of(name + "/star").position for name in "ab")
        self.assertGreater(np.linalg.norm(first - second, axis=1).mean(), 5)

    def test_every_shell_takes_every_common_param_and_ends(self):
        common = {"caliber": 4, "color": "red", "change_to": "blue", "tail": 1, "strobe": 1, "glitter": 1, "crackle": 1,
                  "report": 1, "whistle": 1, "pistil": 1, "pistil_color": "white", "reach": 0.5}
        kinds = [path.stem for path in (ROOT / "scenes/shells").glob("*.yaml") if "cues:" not in path.read_text()
                 and path.stem != "night"]
        self.assertGreaterEqual(len(kinds), 26)
        facts = self.info({"duration": "auto", "fps": 2, "cues": [{"effect": kind, "set": common} for kind in kinds]})
        self.assertTrue(10 < facts["frames"] / 2 < 40)


class Extending(Case):
    BASE = {"params": {"a": 1, "b": 2}, "emitters": {"kept": one(position=["a", "b", 0], size={"over_life": [3, 3]}), "gone": one()}}

    def test_params_and_an_emitters_keys_are_merged_and_values_replaced(self):
        self.write("parts/base.yaml", self.BASE)
        scene = {"extends": "parts/base.yaml", "params": {"b": 5},
                 "emitters": {"kept": {"size": {"over_time": {"0": 7}}}, "gone": "none", "new": one()}}
        particles = self.dump(scene, 0, "-D", "a=4")
        self.assertEqual(particles.emitter, ["kept", "new"])
        self.assertNear([particles.x[0], particles.y[0], particles.size[0]], [4, 5, 7], 1e-6)

    def test_locals_are_merged_but_neither_listed_nor_set_from_outside(self):
        base = {**self.BASE, "params": {"knob": 3}, "locals": {"a": "2 * knob", "b": 2}}
        self.write("base.yaml", base)
        scene = {"extends": "base.yaml", "locals": {"b": "$a"}}
        particles = self.dump(scene, 0, "-D", "knob=4")
        self.assertNear([particles.x[0], particles.y[0]], [8, 8], 1e-6)
        self.assertEqual(list(self.info(scene)["params"]), ["knob"])
        for setting in ["a=1", "locals.a=1"]:
            self.refused("info", "base.yaml", "-D", setting, saying=["is local"])
        self.refused("info", self.scene({"cues": [{"effect": "base.yaml", "set": {"a": 1}}]}), saying=["is local"])
        self.refused("info", self.scene({**base, "params": {"a": 1}}), saying=["both a param and a local"])
        self.assertNear(self.dump({"extends": "base.yaml", "params": {"a": 1}}, 0, "-D", "a=7").x[0], 7, 1e-6)

    def test_a_path_is_relative_to_the_file_that_holds_it(self):
        self.write("parts/sprite.png", png_bytes(QUARTERS))
        self.write("parts/base.yaml", {"emitters": {"a": one(size=40, draw={"texture": "sprite.png"})}})
        self.assertQuarters(self.still({"extends": "parts/base.yaml"}, "--zoom", 1), [RED, GREEN, BLUE, WHITE])

    def test_a_circle_or_a_missing_base_is_an_error(self):
        self.refused("info", self.write("a.yaml", "extends: a.yaml"), saying=["a.yaml:1", "circle"])
        self.refused("info", self.write("b.yaml", "extends: peonie"), saying=["b.yaml:1", '"peony"'])

    def test_an_image_may_be_written_in_the_scene(self):
        texture = "data:image/png;base64," + base64.b64encode(png_bytes(QUARTERS)).decode()
        self.assertQuarters(self.still({"emitters": {"a": one(size=40, draw={"texture": texture})}}, "--zoom", 1), [RED, GREEN, BLUE, WHITE])
