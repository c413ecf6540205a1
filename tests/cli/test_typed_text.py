"""Text from --set and from a variant's cell, the rows of a sheet that are no variants, and what tags say of both."""

import csv
import io
import json

from support import QUARTERS, Case, one, png_bytes

TEXTS = ["'Tis the season", "[DRAFT]", "[DRAFT] Hi", '"Bob" Smith', "'a' and 'b'", "{name}", "{a: b}", "$color", "$nobody",
         "1,000", "007", '"Hi"', "'Hi'", '"C:\\art"']
WORDS = {"size": "96x32", "camera": "pixels", "duration": 0.1}


def lettered(shape, **keys):
    return {**WORDS, "params": {"text": 2024, "color": "red"}, **keys,
            "emitters": {"a": one(bursts=[{"count": 400}], position=[48, 16], size=2, color="$color", shape={"text": shape})}}


def sheet(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


class Text(Case):
    def test_a_cell_is_drawn_as_a_scene_that_spells_it_out_draws_it(self):
        self.write("word.yaml", lettered({"text": "$text", "size": 12}))
        self.write("rows.csv", sheet(["text", "seed"], *([text, 0] for text in TEXTS)))
        self.sparkreel("render", "word.yaml", "--variants", "rows.csv", "--at", 0, "-o", "{n}.png")
        for number, text in enumerate(TEXTS, 1):
            # In a scene a lone $name is a param, but a space after it, which is not drawn, makes it text.
            spelt = lettered({"text": text + " " * text.startswith("$"), "size": 12})
            self.assertTrue(self.decode(f"{number:02}.png") == self.raw(spelt, "--at", 0), text)

    def test_a_set_is_as_typed_unless_it_is_one_quoted_string(self):
        scene = self.scene({"params": {"text": "a"}, "locals": {"passed": "$text"}, "description": "$passed",
                            "camera": "pixels", "emitters": {"a": one()}})
        unquoted = {'"Hi"': "Hi", "'Hi'": "Hi", '"C:\\art"': "C:\art", "'it''s'": "it's", '"a \\" b\\n"': 'a " b\n',
                    '"$text"': "$text"}
        for typed in [*TEXTS, *unquoted]:
            facts = self.info(scene, "-D", f"text={typed}")
            self.assertEqual([facts["description"], facts["params"]["text"]], [unquoted.get(typed, typed)] * 2)
        self.assertEqual(self.info(scene, "-D", "description=[1, 2]")["description"], "[1, 2]")

    def test_it_stays_text_through_short_forms_cases_and_cues(self):
        self.write("short.yaml", lettered("$text"))
        self.write("cased.yaml", lettered({"case": "$text", "of": {"none": "-"}, "else": "$text"}))
        self.write("cued.yaml", {**WORDS, "params": {"text": "a"}, "cues": [{"effect": "short.yaml", "set": {"text": "$text"}}]})
        for text in "'Tis", "[DRAFT]", "{a: b}":
            expected = self.dump(lettered({"text": text}), 0).position
            for scene in "short.yaml", "cased.yaml":
                self.assertNear(self.dump(scene, 0, "-D", f"text={text}").position, expected, 0)
            self.assertNear(self.dump("cued.yaml", 0, "-D", f"text={text}").position,
                            self.dump("cued.yaml", 0, "-D", f"text={json.dumps(text)}").position, 0)
        self.assertNear(self.dump("short.yaml", 0, "-D", "text={text: Hi, size: 9}").position,
                        self.dump(lettered({"text": "Hi", "size": 9}), 0).position, 0)

    def test_any_other_key_still_reads_yaml(self):
        scene = self.scene({"params": {"at": [0, 0], "other": [4, 5, 6]}, "emitters": {"a": one(position="$at")}})
        self.assertNear(self.dump(scene, 0, "-D", "at=[1, 2, 3]").position, [1, 2, 3], 0)
        self.assertNear(self.dump(scene, 0, "-D", "at=$other").position, [4, 5, 6], 0)
        for assignment, words in [("at=[max(t, 1), 0]", ["--set at", "quote this"]), ("at=$nobody", "unknown param"),
                                  ("at=$at", "circle"), ("emitters.b={rate: 2", "--set emitters.b")]:
            self.refused("info", scene, "-D", assignment, saying=words)
        self.assertEqual(self.info(scene, "-D", "background=" + self.write("[1] a.png", png_bytes(QUARTERS)))["width"], 16)

    def test_resume_tells_a_quoted_cell_from_a_plain_one(self):
        command = ["render", self.scene(lettered("$text")), "--variants", "rows.csv", "--resume", "-o", "a.mkv"]
        for text, kept in ("Hi", False), ('"Hi"', False), ('"Hi"', True):
            self.write("rows.csv", sheet(["text"], [text]))
            self.assertEqual("kept" in self.sparkreel(*command).stderr, kept)


class Rows(Case):
    def command(self, rows):
        scene = self.scene({**WORDS, "params": {"title": "a", "level": 1}, "emitters": {"a": one()}})
        return "render", scene, "--variants", self.write("rows.csv", rows), "--progress", "json", "-o", "{n}.wav"

    def test_markdown_around_a_sheet_makes_no_variant(self):
        for rows in ["```csv\ntitle,level\nGood day,1\nTotal War,2\n```\n", "title\nGood day\nTotal War\n```",
                     "Here it is:\n\n```\ntitle\nGood day\nTotal War\n```\n\nIs there anything else?\n",
                     "| title | level |\n|:---|---:|\n| Good day | 1 |\n| Total War | 2 |\n"]:
            events = map(json.loads, self.text(*self.command(rows)).splitlines())
            self.assertEqual([event["values"]["title"] for event in events if "values" in event], ["Good day", "Total War"])
        self.assertEqual(self.text(*self.command("title,level\na,1\nTotal,5\nb,2\n")).count('"start"'), 3)

    def test_a_total_or_a_fence_among_the_rows_is_refused(self):
        for rows, words in [("title\na\nb\nTotal\n", "rows.csv:4"), ("title\na\nb\nTotal: 2\n", "rows.csv:4"),
                            ("title,level\na,1\nb,2\nSubtotal,3\nc,4\n", "rows.csv:4"),
                            ("title,level\na,1\nTotal,\nPrinted on Monday\n", "rows.csv:3"),
                            ("```\ntitle\na\n```\nand\n```\nb\n```\n", "rows.csv:6"), ("title\na\n```\nb\n", "rows.csv:3")]:
            with self.subTest(rows):
                self.refused(*self.command(rows), saying=[words, "fence" if "`" in rows else "total"])


class Tags(Case):
    def tags(self, name):
        report = self.tool("ffprobe", "-v", "error", "-show_entries", "frame_tags", "-of", "json", name)
        return json.loads(report)["frames"][0]["tags"]

    def test_no_folder_is_named(self):
        logo, bare = (self.write(f"secret/{name}", png_bytes(QUARTERS)) for name in ("logo.png", "bare"))
        plain = {"band": "AC/DC", "share": "1/3.25", "speed": "1 / position.x", "day": "24/7"}
        scene = self.scene({**WORDS, "params": {"logo": logo, "more": [{"a": bare}], "unused": "secret/absent.mp3",
                                                "home": "/secret/x", "windows": "C:\\secret\\a.png", **plain},
                            "emitters": {"a": one(draw={"as": "sprite", "texture": "$logo"})}})
        outputs = [f"out/a.{kind}" for kind in ("mp4", "mov", "mkv", "webm", "gif", "apng", "wav", "json", "%d.exr")]
        self.sparkreel("render", scene, "-D", f"logo={self.folder / logo}", *(word for name in outputs for word in ("-o", name)))
        self.sparkreel("render", scene, "--sheet", "--vary", f"logo={logo},'./{bare}'", "--vary", "seed=1-2", "-o", "out/s.png")
        for name in self.files():
            self.assertFalse(name.startswith("out/") and b"secret" in self.read(name), name)
        self.assertEqual(json.loads(self.tags("out/a.png")["sparkreel_params"]),
                         {"logo": "logo.png", "more": [{"a": "bare"}], "unused": "absent.mp3", "home": "x",
                          "windows": "a.png", **plain})
        self.assertEqual(self.tags("out/s.png")["sparkreel_vary"], "logo=logo.png,bare; seed=1-2")
