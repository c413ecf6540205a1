"""Shells by the trade's words, cakes, and timing by the break."""

import csv

import numpy as np
from support import CORPUS, ROOT, Case, needs_corpus, one

FUSED = {"params": {"delay": 2.8}, "breaks_at": "delay",
         "emitters": {"rocket": one(life="delay", events=[{"when": "death", "spawn": "star"}]), "star": {"life": 0.2}}}


def vocabulary():
    lines = (ROOT / "scenes/shells/vocabulary.txt").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line and not line.startswith("#")]
    return [(role, value, spelling) for role, value, spellings in rows for spelling in spellings.split(", ")]


HUE = {spelling: value for role, value, spelling in vocabulary() if role == "color"}


class Phrases(Case):
    def sky(self, cue, at=4.2):
        done = self.sparkreel("dump", self.scene({"cues": [cue]}), "--at", at)
        self.assertEqual(done.stderr, "")
        self.assertGreater(done.stdout.count(b"\n"), 20, cue)
        return done.stdout

    def assertMeans(self, phrases, effect, **params):
        expected = self.sky({"effect": effect, "set": params})
        for phrase in [phrases] if isinstance(phrases, str) else phrases:
            self.assertTrue(self.sky({"shell": phrase}) == expected, phrase)

    def shells(self, *cues):
        return self.info({"cues": list(cues), "duration": 0.01})["shells"]


class BurstAt(Phrases):
    def stars(self, cue, at):
        return sum(name.endswith("/star") for name in self.dump({"cues": [cue]}, at).emitter)

    def test_the_break_falls_on_its_frame(self):
        effect = self.write("fused.yaml", FUSED)
        for burst, more in [(5, {}), (1, {}), (1100.1, {}), (7.3, {"time_scale": 0.7}), (9, {"set": {"delay": 4.2}})]:
            cue = {"effect": effect, "burst_at": burst, **more}
            self.assertEqual([self.stars(cue, burst - 0.001), self.stars(cue, burst)], [0, 1], cue)

    def test_each_repeat_breaks_on_its_beat(self):
        cue = {"effect": self.write("fused.yaml", FUSED), "burst_at": 1, "every": 0.5, "repeat": 3,
               "time_scale": "1 + index"}
        shells = sorted(self.shells(cue), key=lambda shell: shell["break"])
        self.assertNear([(shell["lift"], shell["break"]) for shell in shells],
                        [(1 + 0.5 * n - 2.8 / (1 + n), 1 + 0.5 * n) for n in range(3)], 1e-4)
        self.assertEqual([self.stars(cue, 1.999), self.stars(cue, 2)], [0, 1])

    def test_a_shell_that_lifted_before_the_clip_is_in_the_air(self):
        cue = {"effect": self.write("fused.yaml", FUSED), "burst_at": 1}
        self.assertNear(self.dump({"cues": [cue]}, 0).age, [1.8], 1e-4)

    def test_a_cake_is_timed_by_its_first_break(self):
        self.assertNear([shell["break"] for shell in self.shells({"shell": "3 Shot 4s Red Cake", "burst_at": 10})],
                        [10, 12, 14], 1e-4)

    def test_info_lists_shells_in_the_order_that_they_lift(self):
        scene = {"duration": 0.01, "cues": [{"shell": '6" Red w/ Strobe Pistil', "burst_at": 9}, {"effect": "sparks"},
                                            {"shell": "Blue Ring", "at": 1, "position": [5, 0, -7]}]}
        self.assertEqual(self.info(scene)["shells"], [
            {"name": "ring", "shell": "Blue Ring", "lift": 1, "break": 3.8, "position": [5, 0, -7]},
            {"name": "peony", "shell": '6" Red w/ Strobe Pistil', "lift": 5.2, "break": 9, "position": [0, 0, 0]}])
        self.assertRegex(self.text("info", "scene.yaml"), r"1\.000 +3\.800 +ring: Blue Ring\n +5\.200 +9\.000 +peony")


class Words(Phrases):
    def test_calibres(self):
        five = ['5" ', '5"', "5'' ", "5in ", "5 IN. ", "5-inch ", "5” ", "5’’ ", "5 ", "127mm ", "127 MM ", "12.7cm "]
        phrases = [spelling + "Red" for spelling in five] + ['2,5" Red', '2.5" red', '2 1/2" RED', 'Red (2½")']
        shells = self.shells(*({"shell": phrase, "at": n} for n, phrase in enumerate(phrases)))
        self.assertNear([shell["break"] - shell["lift"] for shell in shells], [3.5] * len(five) + [2.6] * 4, 1e-3)
        self.assertMeans('5" Red Peony', "peony", caliber=5, color=HUE["red"])
        self.assertMeans("Chrys.", "chrysanthemum", caliber=3)

    def test_changes_pistils_and_traits(self):
        self.assertMeans(["Brocade Crown To Red W/Blue Pistil", "kamuro to red + blue core",
                          "Brocade to Red w/ Pistil Blue", "Kamurro p/ Verm Centro Azul"],
                         "brocade", change_to=HUE["red"], pistil=1, pistil_color=HUE["blue"])
        self.assertMeans(["Red & Silver w/ Tail", "VERMELHO E PRATA W TAIL", "Red/Silver Peony with Gold Tail",
                          "Red + Silver Peony w/ Glittering Comet"],
                         "peony", color={"pick": [HUE["red"], HUE["silver"]]}, tail=1)
        self.assertMeans("White Strobe", "strobe", color=HUE["white"])
        self.assertMeans("Red To White Flashing", "peony", color=HUE["red"], change_to=HUE["white"], strobe=1)
        self.assertMeans("Brocade Ring", "ring", color=HUE["gold"], glitter=1)
        self.assertMeans("Coração Vermelho", "heart", color=HUE["red"])

    def test_the_parts_of_a_shell_break_together(self):
        scene = {"cues": [{"shell": "Red Peony w/ White Strobe Pistil", "burst_at": 6, "set": {"caliber": 6}}]}
        sky = self.dump(scene, 6)
        self.assertNear(sky.of("peony+1/star").position, sky.of("peony/star").position[0], 0.05)
        sky = self.dump(scene, 7)
        inner, outer = (np.ptp(sky.of(name).x) for name in ["peony+1/star", "peony/star"])
        self.assertNear(inner / outer, 0.45, 0.15)

    def test_set_overrides_the_phrase(self):
        self.assertTrue(self.sky({"shell": '6" Red Peony', "set": {"color": HUE["blue"], "caliber": 4}})
                        == self.sky({"shell": '4" Blue Peony'}))

    def test_a_file_named_like_a_shell_is_not_taken_for_it(self):
        expected = self.sky({"shell": "Red Peony"})
        self.write("peony", "not: a scene")
        self.assertSameBytes(self.sky({"shell": "Red Peony"}), expected)

    def test_the_whole_vocabulary_is_understood(self):
        words = [(role, spelling) for role, _, spelling in vocabulary()]
        self.assertEqual(len({spelling for _, spelling in words}), len(words))
        units = ["caliber", "shots", "seconds", "degrees", "rows", "gap", "aside"]
        cues = [{"shell": f"Red {'9 ' * (role in units)}{spelling.upper() if spelling.isascii() else spelling}", "at": 99}
                for role, spelling in words]
        self.assertEqual(self.sparkreel("info", self.scene({"cues": cues, "duration": 0.01})).stderr, "")

    def test_unknown_words_are_named_once_a_phrase(self):
        self.write("show.yaml", "duration: 0.01\ncues:\n- shell: Red\n" + "- shell: Zorp Red Peony XK7\n" * 3)
        (warning,) = self.sparkreel("info", "show.yaml").stderr.splitlines()
        self.assertRegex(warning, 'show.yaml:4:.*unknown words "Zorp", "XK7"')

    def test_mistakes(self):
        for cue, saying in [({"shell": '3" Zorp'}, "no word"), ({"shell": ""}, "no word"), ({"shell": [1]}, "a phrase"),
                            ({"shell": '300" Red'}, "calibre"), ({"shell": "0 Shot Cake"}, "shots"),
                            ({"shell": "Red" + " w/ Ring" * 9}, "8 parts"), ({"at": 1}, '"effect" or'),
                            ({"shell": "Red", "effect": "fire"}, "not both"),
                            ({"shell": "Red", "at": 1, "burst_at": 4}, "not both"),
                            ({"shell": "Red", "set": {"colr": "red"}}, 'did you mean "color"'),
                            ({"effect": "cake", "set": {"pattern": "q"}}, "straight, fan, z")]:
            self.refused("info", self.scene({"cues": [cue]}), saying=["scene.yaml:1", saying])

    @needs_corpus
    def test_the_corpus(self):
        rows = [row for path in (CORPUS / "shows").glob("*/*.tsv")
                for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)]
        english = [row[key] for row in rows for key in ["description", "vdl"] if row.get(key)]
        self.assertGreater(len(english), 40)
        scene = {"cues": [{"shell": phrase} for phrase in english], "duration": 0.01}
        self.assertEqual(self.sparkreel("info", self.scene(scene)).stderr, "")
        names = [{"shell": row["effectName"]} for row in rows if row.get("effectName")]
        self.assertGreaterEqual(len(self.shells(*names)), len(names))


class Cakes(Phrases):
    def assertFires(self, cue, lifts, leans):
        """Each shot's lean is that of its rocket just after the lift, which is a few degrees off true."""
        shells = sorted(self.shells(cue), key=lambda shell: int(shell["name"].split("[")[1][:-1]))
        self.assertNear([shell["lift"] for shell in shells], lifts, 1e-3)
        skies = {lift: self.dump({"cues": [cue]}, lift + 0.01) for lift in {shell["lift"] for shell in shells}}
        rockets = [skies[shell["lift"]].of(shell["name"] + "/rocket") for shell in shells]
        self.assertNear([np.degrees(np.arctan2(rocket.vx[0], rocket.vy[0])) for rocket in rockets], leans, 4)

    def test_patterns(self):
        self.assertFires({"shell": "3 Shot 5s Red Peony Cake"}, [0, 2.5, 5], [0, 0, 0])
        self.assertFires({"shell": "6 Shot 2s 80 Degrees Red Peony Fan Cake (2 Rows)"}, [0, 0, 0, 2, 2, 2], [-40, 0, 40] * 2)
        self.assertFires({"shell": "6's Z-shaped Red Peony, 2 Rows", "set": {"interval": 1}}, range(6),
                         [-30, 0, 30, 30, 0, -30])
        self.assertFires({"effect": "cake", "set": {"shell": "Red", "shots": 3, "pattern": "fan"}}, [0] * 3, [-30, 0, 30])

    def test_a_tube_list_gives_angles_and_times(self):
        self.assertFires({"shell": "6.8s 4 Shot (a) Red Peony Cake, 1 Row (-20a0/20a4012/-20a0/20a/CAK)"},
                         [0, 0, 4.012, 4.012], [-20, 20, -20, 20])

    def test_every_shot_has_the_calibre(self):
        for cue in [{"shell": '5" 2 Shot Red Cake'}, {"shell": '3" 2 Shot Red Cake', "set": {"caliber": 5}}]:
            self.assertNear([shell["break"] - shell["lift"] for shell in self.shells(cue)], [3.5, 3.5], 1e-3)


class LoneShell(Case):
    def test_it_fills_the_frame_and_stays_inside(self):
        for phrase in ['2" Red Peony', '8" Gold Brocade']:
            pixels = self.raw("shell", "-D", f"shell={phrase}", "-D", "post.bloom=0", "-s", "160x90", "-r", 3,
                              "--background", "transparent")
            alpha = np.frombuffer(pixels, np.uint8).reshape(-1, 90, 160, 4)[..., 3]
            rows = np.flatnonzero(alpha.max(axis=(0, 2)) > 8)
            self.assertTrue(0 < rows[0] < 15 and 75 < rows[-1] < 89, (phrase, rows))
            self.assertEqual(alpha[-1].max(), 0)
