"""info, dump, list, new and help, and how the command line is read."""

import json
import os
import re

import numpy as np
from support import ROOT, Case, one

SMALL = {"size": "32x18", "duration": 1, "emitters": {"a": {"rate": 100}}}
COMMANDS = ["render", "info", "dump", "list", "new", "help"]


class Usage(Case):
    def test_version_is_the_projects(self):
        version = re.search(r"\bversion: '([^']+)'", (ROOT / "meson.build").read_text())[1]
        self.assertEqual(self.text("--version"), f"sparkreel {version}\n")

    def test_help_names_every_command(self):
        for arguments in (["--help"], ["-h"], ["help"]):
            text = self.text(*arguments)
            for command in COMMANDS:
                self.assertRegex(text, rf"\n  {command} ")

    def test_a_commands_help_shows_only_its_own_options(self):
        for command in COMMANDS:
            self.assertEqual(self.text("help", command), self.text(command, "--help"))
        self.assertIn("--output", self.text("help", "render"))
        self.assertNotIn("--output", self.text("help", "info"))

    def test_the_manual_is_made_from_the_option_and_command_tables(self):
        manual = (ROOT / "man/sparkreel.md").read_text()
        commands = re.findall(r"^  (\w+) ", self.text("--help").split("\n\n")[1], re.MULTILINE)
        self.assertIn("render", commands)
        for topic in ["commands", *commands]:
            text = self.text("help", topic, "--markdown")
            part = f"<!-- sparkreel help {topic} --markdown -->\n\n{text}\n<!-- end -->"
            self.assertTrue(part in manual, f"the part on {topic} is stale or missing; run tools/update-manual")
        for option in re.findall(r"^  (?:-\w,|   ) (--\w+)", self.text("--help"), re.MULTILINE):
            self.assertRegex(manual, rf"`{option}\b")

    def test_mistakes_are_named(self):
        for line, words in {
            "": "no command",
            "rendr fire": 'did you mean "render"',
            "render": "needs a SCENE",
            "render fire smoke": '"smoke"',
            "list fire": '"fire"',
            "render fire --ouptut=a.mp4": 'did you mean "--output"',
            "render fire -Z": "-Z",
            "render fire -o": "--output needs a value",
            "render fire --seed": "--seed needs a value",
            "render fire --loop=1": "--loop takes no value",
            "render fire --output=": "empty",
            "render fire --json": "render does not take --json",
            "info fire -o a.png": "info does not take --output",
            "list --seed 1": "list does not take --seed",
            "dump fire": "--at",
            "render missing.yaml": "missing.yaml",
            "render frie": '"fire"',
            "new frie": 'did you mean "fire"',
            "help lfie": 'did you mean "life"',
            "help rate --markdown": "--markdown",
        }.items():
            with self.subTest(line):
                self.refused(*line.split(), saying=words)

    def test_bad_values_are_refused_by_name(self):
        scene = self.scene(SMALL)
        for option, values in {
            "--at": ["-1", "nan", "inf", "0x1", "1s", " 1", "1e99"],
            "--threads": ["0", "1.5", "257"],
            "--supersample": ["0", "9"],
            "--crf": ["-1", "high", "99999999999999999999"],
            "--quality": ["best"],
            "--alpha": ["yes"],
            "--frames": ["x", "1-", "-3", "5-2", "1,,2", "1,", "0-9x0", "3x2", "1.5", "30", "0-99999999999999999999"],
            "--size": ["0x0", "big", "100000x100000"],
            "--fps": ["0", "30/0", "fast"],
            "--duration": ["-1", "long"],
            "--seed": ["1.5"],
            "--zoom": ["0", "near"],
            "--background": ["#12345"],
        }.items():
            for value in values:
                with self.subTest(option=option, value=value):
                    self.refused("render", scene, f"{option}={value}", saying=option[2:])

    def test_options_may_stand_anywhere(self):
        self.write("-odd.yaml", SMALL)
        text = self.text("--json", "info", "-s8x6", "--", "-odd.yaml", under=["env", "POSIXLY_CORRECT=1"])
        self.assertEqual(json.loads(text)["width"], 8)

    def test_a_failed_write_to_stdout_is_status_3(self):
        scene = self.scene(SMALL)
        for line in ["--help", "--version", "list", "new fire", "help rate", "help --markdown", f"info {scene}",
                     f"dump {scene} --at 1", f"render {scene} --at 0 -o -"]:
            reader, writer = os.pipe()
            os.close(reader)
            with self.subTest(line), open(writer, "wb") as closed_pipe:
                self.refused(*line.split(), stdout=closed_pipe, status=3, saying="Broken pipe")


class Info(Case):
    def test_defaults(self):
        facts = self.info({"emitters": {"a": {"rate": 100}}})
        wanted = {"width": 1920, "height": 1080, "fps": 30, "frames": 150, "params": {}, "emitters": ["a"]}
        self.assertEqual({key: facts[key] for key in wanted}, wanted)

    def test_text_has_the_same_facts(self):
        text = self.text("info", self.scene({"params": {"gust": 0.5}, "emitters": {"a": one(), "b": one()}}))
        for line in ["width: 1920", "height: 1080", "fps: 30", "frames: 150", "  gust: 0.5", "emitters: a, b",
                     "peak_particles: 2"]:
            self.assertIn(line, text.splitlines())

    def test_peak_particles_is_the_fullest_frame(self):
        bursts = [{"at": 0, "count": 10}, {"at": 2, "count": 30}, {"at": 2.5, "count": 5}]
        self.assertEqual(self.info({"emitters": {"a": one(bursts=bursts, life=1)}})["peak_particles"], 35)

    def test_json_escapes_strings_and_keeps_structure(self):
        odd = 'a "b" \\ \t\n é'
        params = {"n": 2.5, "on": True, "word": odd, "code": "007", "list": [1, "x"], "map": {"pick": [1, 2]}}
        facts = self.info({"description": odd, "params": params, "emitters": {"a": one()}})
        self.assertEqual((facts["description"], facts["params"]), (odd, params))

    def test_json_is_valid_for_a_file_name_that_is_not_utf8(self):
        self.assertEqual(self.info(self.write(os.fsdecode(b"caf\xe9.yaml"), SMALL))["name"], "caf\ufffd")

    def test_sizes(self):
        for own, option, wanted in [("1920x1080", "640x100", (640, 100)), ("1920x1080", "720p", (1280, 720)),
                                    ("1920x1080", "4k", (3840, 2160)), ("500x500", "1080p", (1080, 1080))]:
            facts = self.info({**SMALL, "size": own}, "-s", option)
            self.assertEqual((facts["width"], facts["height"]), wanted)

    def test_rates_and_durations(self):
        for rate, seconds, fps, frames in [("24", 2, 24, 48), ("29.97", 10, 30000 / 1001, 300),
                                           ("24000/1001", 1, 24000 / 1001, 24), ("30", 0.99, 30, 30)]:
            facts = self.info(SMALL, "-r", rate, "-d", seconds)
            self.assertNear([facts["fps"], facts["frames"]], [fps, frames], 1e-9)

    def test_a_scene_on_standard_input(self):
        self.assertIn("emitters: piped", self.text("info", "-", send=b"emitters: {piped: {rate: 1}}"))

    def test_warnings_go_to_stderr_even_when_quiet(self):
        done = self.sparkreel("info", self.scene({"duration": 1}), "--json", "-q")
        self.assertEqual(done.stderr, "sparkreel: warning: the scene has no emitters\n")
        self.assertEqual(json.loads(done.stdout)["emitters"], [])

    def test_errors_give_the_place_and_a_fix(self):
        for text, words in {
            "emitters:\n  fire:\n    lfie: 2\n": ["bad.yaml:3:5:", '"lfie"', 'did you mean "life"'],
            "emitters:\n  a:\n    color: #f00\n": ["bad.yaml:3:", "quote"],
            "emitters:\n  a:\n    rate: age\n": ["bad.yaml:3:", "age"],
            "emitters:\n  a:\n    draw: {as: dsic}\n": ["bad.yaml:3:", '"disc"'],
            "emitters:\n  a:\n    draw: {as: sprite, texture: no.png}\n": ["bad.yaml:3:", "no.png"],
        }.items():
            with self.subTest(text):
                self.refused("info", self.write("bad.yaml", text), saying=words)


class Dump(Case):
    def test_columns(self):
        keys = one(life=4, position=[1, 2, 3], velocity=[2, 4, 6], size=0.25, angle=30, color="#ff0033", alpha=0.5)
        particles = self.dump({"emitters": {"a": keys}}, 0.5)
        self.assertEqual(",".join(particles.columns), "emitter,id,age,life,x,y,z,vx,vy,vz,size,angle,r,g,b,a")
        self.assertEqual(particles.emitter, ["a"])
        self.assertNear(np.array(particles.rows[0][2:], float), [0.5, 4, 2, 4, 6, 2, 4, 6, 0.25, 30, 1, 0, 0.2, 0.5], 1e-4)

    def test_no_particles_leaves_the_header(self):
        self.assertEqual(len(self.dump({"emitters": {"a": one(life=1)}}, 2)), 0)

    def test_names_are_quoted(self):
        names = ['say "a"', "b, c", "plain"]
        self.assertEqual(self.dump({"emitters": {name: one() for name in names}}, 1).emitter, names)

    def test_floats_read_back_exactly(self):
        random = np.random.default_rng(1)
        numbers = (random.uniform(-1, 1, 200) * 10.0 ** random.integers(-12, 6, 200)).astype(np.float32)
        emitters = {f"e{i}": one(position=[float(x), 0, 0]) for i, x in enumerate(numbers)}
        np.testing.assert_array_equal(self.dump({"emitters": emitters}, 0).x.astype(np.float32), numbers)

    def test_floats_are_short(self):
        self.assertIn(",0.1,-250,0,", self.text("dump", self.scene({"emitters": {"a": one(position=[0.1, -250, 0])}}),
                                               "--at", 0))

    def test_set_changes_params_and_keys(self):
        scene = {"params": {"big": 1}, "emitters": {"a": one(size="big * 2")}}
        particles = self.dump(scene, 1, "-D", "big=3", "--set", "emitters.a.bursts.0.count=4", "-Demitters.a.color=#00f")
        self.assertEqual((list(particles.size), list(particles.r)), ([6] * 4, [0] * 4))
        self.refused("dump", "scene.yaml", "--at", 1, "-D", "bgi=3", saying='"big"')

    def test_seed_replaces_the_scenes(self):
        scene = {"seed": 1, "emitters": {"a": one(size="1..2")}}
        own, same, other = (self.dump(scene, 1, *options).rows for options in ([], ["--seed", 1], ["--seed", 2]))
        self.assertEqual(own, same)
        self.assertNotEqual(own, other)


class BuiltIns(Case):
    def test_list_shows_every_file_with_its_description(self):
        files = [*ROOT.glob("scenes/*.yaml"), *ROOT.glob("scenes/shells/*.yaml")]
        rows = [line.split(maxsplit=1) for line in self.text("list").splitlines()]
        self.assertEqual([name for name, _ in rows], sorted(path.stem for path in files))
        for path in files:
            self.assertEqual(self.sparkreel("new", path.stem).stdout, path.read_bytes())

    def test_a_copy_renders_like_the_built_in(self):
        for name in ["fire", "sparks", "smoke"]:
            with self.subTest(name):
                built_in = self.still(name, at=2, size=(160, 90))
                self.assertGreater(np.ptp(built_in[..., 0]), 40)
                copy = self.write("copy.yaml", self.text("new", name))
                self.assertNear(self.still(copy, at=2, size=(160, 90)), built_in, 0)


class Help(Case):
    def test_a_key(self):
        text = self.text("help", "life")
        for words in ["emitters.NAME.life:", "type", "unit", "default", "evaluated"]:
            self.assertIn(words, text)

    def test_paths(self):
        for query, path in {
            "rate": "emitters.NAME.rate",
            "emitters.rate": "emitters.NAME.rate",
            "emitters.fire.rate": "emitters.NAME.rate",
            "drag": "emitters.NAME.forces.drag",
            "emitters.a.forces.0.drag": "emitters.NAME.forces.drag",
            "draw.blend": "emitters.NAME.draw.blend",
            "size": "size",
        }.items():
            self.assertTrue(self.text("help", query).startswith(path + ":"), query)
        self.refused("help", "camera.rate", saying="camera.rate")

    def test_words_and_kinds_are_listed(self):
        self.assertRegex(self.text("help", "draw.blend"), "words .*multiply")
        self.assertRegex(self.text("help", "forces"), r"\n +gravity ")

    def test_functions(self):
        text = self.text("help", "functions")
        for name in ["sin(", "rand(", "age"]:
            self.assertIn(name, text)
        self.assertIn("clamp(x, low, high)", self.text("help", "clamp"))

    def test_the_key_reference_is_current(self):
        self.assertTrue(self.text("help", "--markdown") == (ROOT / "man/keys.md").read_text(),
                        "run tools/update-manual")
