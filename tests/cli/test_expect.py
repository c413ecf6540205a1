"""A scene's `expect` list. The answers come from arithmetic on scenes simple enough to count by hand."""

import json

from support import Case, one

CLIP = {"size": "96x54", "fps": 10, "duration": 2, "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0]}}
# 40 until 1 s, and 7 from 0.5 s until 1.5 s.
TWO = {"early": one(bursts=[{"at": 0, "count": 40}], life=1), "late": one(bursts=[{"at": 0.5, "count": 7}], life=1)}
BOX = {"min": [-1, -1, -1], "max": [1, 1, 1]}


class Expect(Case):
    def check(self, expect, *options, status=0, emitters=TWO, **keys):
        scene = self.scene({**CLIP, "emitters": emitters, "expect": expect, **keys})
        return json.loads(self.text("check", scene, "--json", "--expect-only", *options, status=status))["scenes"][0]

    def failure(self, expect, **keys):
        result = self.check(expect, status=1, **keys)
        self.assertEqual(result["verdict"], "expect")
        return result

    def test_what_holds_passes_with_no_baseline(self):
        result = self.check([{"count": 47, "at": 0.75}, {"count": "5..7", "at": 0.55, "emitter": "late"},
                             {"count": "0..47"}, {"inside": BOX}, "empty", {"empty": {"at": 1.2, "emitter": "early"}}])
        self.assertEqual(result["verdict"], "same")
        self.assertEqual(self.files(), ["scene.yaml"])

    def test_a_missing_baseline_fails_unless_expectations_are_asked_for_alone(self):
        scene = self.scene({**CLIP, "emitters": TWO, "expect": ["empty", {"count": 1, "at": 0.75}]})
        result = json.loads(self.text("check", scene, "--json", status=1))["scenes"][0]
        self.assertEqual((result["verdict"], len(result["failed_expectations"])), ("missing", 1))
        self.assertIn("missing", self.text("check", self.scene({**CLIP, "emitters": TWO, "expect": "empty"}), status=1))
        self.assertEqual(self.check([], status=1)["verdict"], "missing")

    def test_a_count_holds_to_its_ends_and_no_further(self):
        for wanted, status in ("47..50", 0), ("40..47", 0), ("48..50", 1), ("40..46", 1):
            self.check([{"count": wanted, "at": 0.75}], status=status)

    def test_a_count_with_no_time_holds_in_every_frame(self):
        result = self.failure([{"count": "0..45"}])
        self.assertEqual(result["first_frame"], 5)
        self.assertIn("expected 0 to 45 particles, but found 47", result["message"])

    def test_a_box_names_who_left_it_and_when(self):
        emitters = {"still": one(), "runner": one(velocity=[0, 0, -0.8])}  # at the wall after 1.25 s
        result = self.failure([{"inside": BOX}], emitters=emitters)
        self.assertEqual((result["emitter"], result["first_frame"]), ("runner", 13))
        self.check([{"inside": BOX, "emitter": "still"}, {"inside": BOX, "at": 1.2}], emitters=emitters)

    def test_empty_looks_at_the_last_frame(self):
        self.check(["empty"], emitters={"a": one(life=1.85)})
        self.assertEqual(self.failure(["empty"], emitters={"a": one(life=1.95)})["first_frame"], 19)

    def test_a_name_covers_its_namesakes_in_cues(self):
        self.write("pop.yaml", {"emitters": {"core": one(), "hardcore": one()}})
        cues = [{"at": 0, "effect": "pop.yaml"}, {"at": 0.5, "effect": "pop.yaml"}]
        self.check([{"count": 2, "at": 1, "emitter": "core"}], cues=cues)

    def test_seams(self):
        stream = {"a": {"rate": 50, "life": 1, "size": 0.3}}
        self.check(["seamless"], emitters=stream, loop=True)
        self.check(["seamless"], emitters={"a": one(bursts=[{"at": 0.2, "count": 5}], life=1, size=1)})
        self.assertIn("loop: true", self.failure(["seamless"], emitters=stream)["message"])
        drifting = {"position": ["t", 0, 5], "look_at": [0, 0, 0]}
        self.assertIn("camera", self.failure(["seamless"], emitters=stream, loop=True, camera=drifting)["message"])

    def test_every_failure_is_told_with_its_line(self):
        self.write("s.yaml", "size: 64x36\nemitters: {a: {bursts: [{at: 0, count: 3}], life: 9}}\nexpect:\n"
                             "  - {count: 4, at: 1}\n  - {count: 3, at: 1}\n  - empty\n")
        text = self.text("check", "s.yaml", "--expect-only", status=1)
        self.assertRegex(text, r"s\.yaml:4:\d+: expected 4 particles, but found 3 at 1 s")
        self.assertRegex(text, r"s\.yaml:6:\d+: expected no particles, but found 3 in frame 149")
        self.assertNotIn("s.yaml:5", text)

    def test_a_baseline_excuses_nothing(self):
        wrong = [{"count": 1, "at": 0.75}]
        self.check(wrong, "--update", status=1)
        self.failure(wrong)

    def test_a_baseline_still_counts(self):
        self.check(["empty"], "--update")
        result = self.check(["empty"], status=1, emitters={**TWO, "late": one(life=1)})
        self.assertEqual(result["verdict"], "simulation")

    def test_mistakes_are_errors(self):
        for item, words in [
            ({"empty": {"emitter": "erly"}}, 'did you mean "early"'),
            ({"empty": {"at": 3}}, "the clip ends at 2 s"),
            ("emtpy", 'did you mean "empty"'),
            ({"count": -1}, "a count is"),
            ({"inside": {"min": [0, 2, 0], "max": [1, 1, 1]}}, 'above its "max" in y'),
            ({"inside": {"min": [0, 0, 0]}}, 'needs the key "max"'),
            ({"seamless": {"at": 1}}, "the whole clip"),
        ]:
            result = self.check([item], status=2)
            self.assertEqual(result["verdict"], "error")
            self.assertRegex(result["message"], r"scene\.yaml:1:\d+: ")
            self.assertIn(words, result["message"])

    def test_rendering_ignores_the_list(self):
        scene = {**CLIP, "emitters": TWO}
        self.assertSameBytes(self.raw({**scene, "expect": [{"count": 1, "at": 1.5}]}, "-d", 0.2),
                             self.raw(scene, "-d", 0.2))
