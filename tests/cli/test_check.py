"""sparkreel check: baselines, verdicts, and edits that must and must not be caught."""

import copy
import json
import os
import shutil

import numpy as np

from support import BUSY_SCENE, QUARTERS, Case, one, png_bytes

SMALL = {"size": "64x36", "duration": 1, "camera": {"position": [0, 0, 6]},
         "emitters": {"a": {"rate": 30, "life": 2, "size": 0.5}, "b": one(bursts=[{"at": 0.5, "count": 7}], speed=1)}}

# Emitter "eN" is first seen at frame 2N + 1.
STAGE = {
    "size": "96x54", "duration": 0.4, "seed": 1,
    "camera": {"position": [0.5, 1, 7], "look_at": [1, 0.5, 0], "fov": 40},
    "post": {"bloom": 0.6},
    "emitters": {
        f"e{n}": {"position": [n - 0.5, 0.3, 0.2], "shape": {"sphere": {"radius": 0.4}},
                  "bursts": [{"at": (2 * n + 0.5) / 30, "count": 50}], "life": 1.5, "speed": 4, "spread": 70,
                  "size": 0.5, "angle": 20, "spin": 40, "alpha": 0.6, "color": [0.9, 0.5, 0.2],
                  "forces": [{"gravity": [0.5, -3, 1]}, {"drag": 0.4}, {"turbulence": {"strength": 2, "scale": 0.7}}],
                  "draw": draw}
        for n, draw in enumerate([{"as": "sprite", "texture": "t.png", "blend": "alpha"}, {"as": "glow", "blend": "add"},
                                  {"as": "disc", "blend": "alpha"}, {"as": "star", "blend": "add"}])},
}


def numbers(tree, path=()):
    """The path and value of every number in a tree."""
    if isinstance(tree, (dict, list)):
        for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from numbers(value, (*path, key))
    elif not isinstance(tree, str):
        yield path, tree


def edited(scene, path, value):
    scene = holder = copy.deepcopy(scene)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return scene


def reversed_keys(tree, keep=False):
    if not isinstance(tree, dict):
        return [reversed_keys(item) for item in tree] if isinstance(tree, list) else tree
    return {key: reversed_keys(tree[key], key == "emitters") for key in (tree if keep else reversed(tree))}


def as_yaml(tree, indent=""):
    return "".join(f"{indent}{key}:  # a remark\n{as_yaml(value, indent + '  ')}\n" if isinstance(value, dict)
                   else f"{indent}{key}: {json.dumps(value)}\n" for key, value in tree.items())


class Checking(Case):
    def check(self, *arguments, status=0, **options):
        return json.loads(self.text("check", "--json", *arguments, status=status, **options))["scenes"]

    def record(self, scene=SMALL, *options):
        self.check(self.write("s.yaml", scene), "--update", *options)
        return self.folder / "baselines/s.yaml/baseline.txt"

    def verdict(self, scene, *options, status=1):
        return self.check(self.write("s.yaml", scene), *options, status=status)[0]

    def stamps(self):
        return {name: (self.folder / name).stat().st_ino for name in self.files() if name.startswith("baselines")}

    def assertHas(self, result, **fields):
        self.assertEqual({key: result[key] for key in fields}, fields, result["message"])


class Verdicts(Checking):
    def test_no_baseline_is_a_failure_that_writes_nothing(self):
        self.assertHas(self.verdict(SMALL), verdict="missing", emitter=None)
        self.assertEqual(self.files(), ["s.yaml"])

    def test_a_count_is_blamed_on_its_emitter_and_frame(self):
        self.record()
        self.assertHas(self.verdict(edited(SMALL, ("emitters", "b", "bursts", 0, "count"), 8)), verdict="simulation",
                       emitter="b", first_frame=15, count_before=7, count_after=8)
        self.assertHas(self.verdict({**SMALL, "emitters": {"a": SMALL["emitters"]["a"]}}), emitter="b", count_after=0)
        self.assertHas(self.verdict(edited(SMALL, ("emitters", "c"), one())), emitter="c", count_before=0, count_after=1)

    def test_a_variable_counts_but_not_its_column(self):
        scene = edited(SMALL, ("emitters", "b", "rules"), {"start": {"heat": 1, "wet": 2}})
        self.record(scene)
        self.verdict(reversed_keys(scene), status=0)
        self.assertHas(self.verdict(edited(scene, ("emitters", "b", "rules", "start"), {"heat": 2, "wet": 1})), emitter="b")

    def test_another_length_or_size(self):
        self.record()
        self.assertHas(self.verdict(SMALL, "-d", 0.5), verdict="simulation", first_frame=15)
        self.assertHas(self.verdict(SMALL, "-s", "128x72"), verdict="picture")

    def test_tolerance_forgives_pixels_but_never_particles(self):
        self.record()
        lighter = {**SMALL, "background": "#202020"}
        self.assertHas(self.verdict(lighter), verdict="picture", emitter=None)
        self.verdict(lighter, "--tolerance", 1000, status=0)
        self.assertHas(self.verdict({**SMALL, "seed": 9}, "--tolerance", 1000), verdict="simulation")

    def test_sound(self):
        self.tool("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=440:d=1", "m.wav")
        self.record({**SMALL, "music": "m.wav"})
        self.check("s.yaml")
        self.tool("ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", "sine=441:d=1", "m.wav")
        self.assertHas(self.check("s.yaml", status=1)[0], verdict="sound", asset="m.wav")

    def test_a_bad_scene_does_not_stop_the_others(self):
        self.record()
        results = self.check(self.write("bad.yaml", "lfie: 1"), "s.yaml", self.write("new.yaml", SMALL), status=2)
        self.assertEqual([result["verdict"] for result in results], ["error", "same", "missing"])
        self.assertIn("bad.yaml:1:1", results[0]["message"])

    def test_threads_raise_no_alarm(self):
        self.record(BUSY_SCENE, "-j", 1)
        for threads in 2, 5:
            self.check("s.yaml", "-j", threads, "--tolerance", 0)


class Baselines(Checking):
    def test_update_rewrites_only_what_changed(self):
        self.record(SMALL, "-f", "5,10,20")
        before = self.stamps()
        self.assertHas(self.verdict(SMALL, "--update", status=0), verdict="same", updated=False)
        self.assertEqual(self.stamps(), before)
        self.record(edited(SMALL, ("emitters", "b", "size"), 3), "-f", "5,20")
        kept = {os.path.basename(name): stamp == before[name] for name, stamp in self.stamps().items()}
        self.assertEqual(kept, {"0005.png": True, "0020.png": False, "baseline.txt": False})
        self.check("s.yaml")
        self.assertHas(self.check("s.yaml", "-f", 10, status=1)[0], verdict="missing", first_frame=10)

    def test_a_picture_is_the_render_averaged_down(self):
        self.record({**SMALL, "size": "960x120"}, "-f", 20)
        render = self.still("s.yaml", at=20 / 30, size=(960, 120)).reshape(60, 2, 480, 2, 4).mean((1, 3))
        self.assertNear(np.frombuffer(self.decode("baselines/s.yaml/0020.png"), np.uint8), render.ravel(), 0.5)

    def test_pictures_are_chosen_where_something_happens(self):
        self.record({**SMALL, "duration": 10, "emitters": {"a": one(bursts=[{"at": 7, "count": 1}], life=0.2)}})
        frames = [frame["frame"] for frame in self.check("s.yaml")[0]["frames"]]
        self.assertEqual([210 <= frame < 216 for frame in frames], [True] * 3)

    def test_crlf_and_awkward_names(self):
        name = 'a "%41"\r\n<é>'
        text = self.record(edited(SMALL, ("emitters", name), one()))
        text.write_bytes(text.read_bytes().replace(b"\n", b"\r\n"))
        self.assertHas(self.check("s.yaml", "--update")[0], verdict="same", updated=False)
        self.assertHas(self.verdict(SMALL), emitter=name)

    def test_damage_is_an_error_that_update_mends(self):
        text = self.record(SMALL, "-f", 20)
        picture = text.with_name("0020.png")
        whole = text.read_bytes()
        for path, content in [(text, b""), (text, whole[:-20]), (text, whole.replace(b"frames 30", b"frames 31")),
                              (text, b"<<<<<<< HEAD\n" + whole), (picture, picture.read_bytes()[:90])]:
            path.write_bytes(content)
            self.assertRegex(self.check("s.yaml", status=2)[0]["message"], f"{path.name}.*damaged")
            self.record(SMALL, "-f", 20)
            self.assertEqual(text.read_bytes(), whole)

    def test_a_newer_format_is_left_alone(self):
        text = self.record()
        text.write_text("sparkreel baseline 3\n")
        self.assertIn("newer", self.check("s.yaml", "--update", status=2)[0]["message"])
        self.assertEqual(text.read_text(), "sparkreel baseline 3\n")

    def test_keys_are_distinct_and_stay_inside(self):
        for name in "s.yaml", "in/s.yaml", "in/s.json", "in/@up/s.yaml", "out.yaml":
            self.write(name, SMALL)
        inside = ("env", "-C", "in")
        self.check("--update", "-d", 0.1, "-s", "64x36", "../s.yaml", "s.yaml", "s.json", "@up/s.yaml",
                   self.folder / "out.yaml", "sparks", "-", send=json.dumps(SMALL).encode(), under=inside)
        keys = ["@up/s.yaml", "s.yaml", "s.json", "@@up/s.yaml", f"@root{self.folder.resolve()}/out.yaml",
                "@builtin/sparks", "@stdin"]
        self.assertCountEqual([name for name in self.files() if name.endswith(".txt")],
                              [f"in/baselines/{key}/baseline.txt" for key in keys])
        self.check("-d", 0.1, "./s.yaml", "../in/s.yaml", self.folder / "in/s.yaml", under=inside)


class Mutations(Checking):
    def judge(self, scenes, status):
        """Checks every scene against the baseline of STAGE, in one process."""
        self.write("t.png", png_bytes(QUARTERS))
        baseline = self.record(STAGE).parent
        names = [self.write(f"m{index}.yaml", scene) for index, scene in enumerate(scenes)]
        for name in names:
            shutil.copytree(baseline, baseline.with_name(name))
        return self.check(*names, status=status)

    def test_every_edit_that_matters_is_caught(self):
        cases = [(("seed",), seed, {"verdict": "simulation", "emitter": "e0"}) for seed in range(2, 7)]
        for rank, (name, emitter) in enumerate(STAGE["emitters"].items()):
            blame = {"verdict": "simulation", "emitter": name, "first_frame": 2 * rank + 1}
            for path, value in numbers(emitter, ("emitters", name)):
                cases += [(path, round(value * by) if path[-1] == "count" else value * by, blame) for by in (0.98, 1.02)]
            cases += [(("emitters", name, "draw", "blend"), blend, {"verdict": "picture"})
                      for blend in ("add", "alpha", "screen", "multiply") if blend != emitter["draw"]["blend"]]
        for key in "camera", "post":
            cases += [(path, value * by, {"verdict": "picture", "asset": None})
                      for path, value in numbers(STAGE[key], (key,)) for by in (0.9, 0.95, 1.05, 1.1) if value]
        dimmed = [QUARTERS * [0.95, 0.95, 0.95, 1], QUARTERS * [1, 1, 1, 0.95], np.roll(QUARTERS, 1, 0), QUARTERS[::-1]]
        for index, texture in enumerate(dimmed):
            name = self.write(f"t{index}.png", png_bytes(texture))
            cases.append((("emitters", "e0", "draw", "texture"), name, {"verdict": "picture", "asset": name}))
        self.assertGreaterEqual(len(cases), 200)
        results = self.judge([edited(STAGE, path, value) for path, value, _ in cases], 1)
        self.assertEqual([(path, value, result["message"], [frame["score"] for frame in result["frames"]])
                          for (path, value, fields), result in zip(cases, results, strict=True)
                          if not fields.items() <= result.items()], [])

    def test_edits_that_do_not_matter_pass(self):
        self.write("copy.png", png_bytes(QUARTERS))
        scenes = [as_yaml(STAGE), as_yaml(STAGE).replace("\n", "\r\n"), reversed_keys(STAGE), as_yaml(reversed_keys(STAGE)),
                  json.dumps(STAGE, indent=4), {**STAGE, "description": "new"}, {**STAGE, "fps": 30, "sparkreel": 1},
                  {**edited(STAGE, ("emitters", "e1", "speed"), "pace"), "params": {"pace": 4}},
                  edited(STAGE, ("emitters", "e0", "draw", "texture"), "copy.png")]
        self.assertEqual([result["verdict"] for result in self.judge(scenes, 0)], ["same"] * len(scenes))
