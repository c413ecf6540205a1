"""`sparkreel schema` under a real validator."""

import json
import re

import jsonschema
import yaml
from support import ROOT, Case


class CoreLoader(yaml.CSafeLoader):
    """Reads scalars as editors do, by YAML 1.2: `on` is text, and 1e3 is a number."""

    yaml_implicit_resolvers = {}


for tag, pattern in {
    "null": r"~|null|",
    "bool": r"true|false",
    "int": r"[-+]?(0|[1-9]\d*)",
    "float": r"[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?",
    "merge": r"<<",
}.items():
    CoreLoader.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(f"^(?:{pattern})$"), None)


def as_json(text):
    return json.loads(json.dumps(yaml.load(text, CoreLoader)))


def emitter(keys):
    return "emitters: {a: {%s}}" % keys


GOOD = [
    "{$schema: sparkreel.schema.json, loop: on, size: [64, 36], fps: 24000/1001}",
    "{params: {look: {as: disc}, word: add}, emitters: {a: {draw: $look}, b: {draw: {blend: $word}}, c: 100, d: }}",
    "{params: {mood: calm}, color_space: {case: $mood, of: {calm: linear}, else: display}}",
    "{extends: campfire, post: none, emitters: {smoke: none}}",
    "emitters: {a: &jet {rate: 1e3}, b: {<<: *jet, life: forever}}",
    "{objects: {floor: plane, ball: {sphere: 2}}, emitters: {a: {collide: floor}}}",
    emitter("forces: {gravity: [0, -9.81], drag: {over_life: [0, 1]}}, bursts: {at: 0, count: 9}"),
    emitter("size: {over_time: [{at: 0, value: 1, ease: hold}, {at: 1, value: [1, 2]}]}"),
    emitter("draw: {as: {model: {of: {box: , material: {color: red}}}}}"),
    emitter("position: {path: [[0, 0], [1, 2]], duration: 4}, color: {pick: [red, [0, 1, 0]], weights: [1, 2]}"),
]
BAD = [
    "emiters: {}",
    "emitters: [{rate: 1}]",
    "tick_rate: 1.5",
    "color_space: lineal",
    "params: [1]",
    "camera: {fov: 200}",
    "objects: {floor: {plane: {szie: 2}}}",
    "cues: [{effect: fire, att: 1}]",
    emitter("lfie: 1"),
    emitter("rate: [1, 2]"),
    emitter("rate: -1"),
    emitter("position: 3"),
    emitter("position: [1, 2, 3, 4]"),
    emitter("shape: sqhere"),
    emitter("shape: {disc: 1, box: 1}"),
    emitter("shape: {disc: {raduis: 1}}"),
    emitter("forces: [{gravty: [0, 1, 0]}]"),
    emitter("collide: [{bonuce: 1}]"),
    emitter("events: [{kill: true}]"),
    emitter("draw: {as: disk2}"),
    emitter("alpha: {over_lfie: [0, 1]}"),
    emitter("alpha: {over_life: [0, 1], ease: wobble}"),
    emitter("alpha: {pick: 1}"),
]


class Schema(Case):
    def setUp(self):
        super().setUp()
        self.schema = json.loads(self.text("schema"))
        self.validator = jsonschema.Draft7Validator(self.schema)

    def assertValid(self, text):
        error = jsonschema.exceptions.best_match(self.validator.iter_errors(as_json(text)))
        self.assertIsNone(error, error and list(error.absolute_path))

    def test_it_meets_its_meta_schema_and_every_reference_leads_somewhere(self):
        self.assertIs(jsonschema.validators.validator_for(self.schema, None), jsonschema.Draft7Validator)
        jsonschema.Draft7Validator.check_schema(self.schema)
        references = set(re.findall(r'"#/definitions/([^"]+)"', json.dumps(self.schema)))
        self.assertEqual(references, set(self.schema["definitions"]))

    def test_every_built_in_scene_shell_and_example_is_valid(self):
        paths = sorted((ROOT / "scenes").rglob("*.yaml"))
        self.assertGreater(len(paths), 50)
        for path in paths:
            with self.subTest(str(path)):
                self.assertValid(path.read_text())

    def test_every_default_is_valid_and_every_key_is_described(self):
        for name, definition in self.schema["definitions"].items():
            with self.subTest(name):
                self.assertTrue(not name.startswith("scene.") or definition["description"])
                if "default" in definition:
                    self.validator.evolve(schema=definition).validate(definition["default"])

    def test_it_takes_the_short_forms_that_the_program_takes(self):
        for text in GOOD:
            with self.subTest(text):
                self.sparkreel("dump", "-", "--at", 0, send=text.encode())
                self.assertValid(text)

    def test_it_refuses_the_mistakes_that_the_program_refuses(self):
        for text in BAD:
            with self.subTest(text):
                self.refused("info", "-", send=text.encode())
                self.assertFalse(self.validator.is_valid(as_json(text)))
