"""What the program writes as JSON, read back by Python's own parser."""

import hashlib
import json

from support import Case


class Json(Case):
    def test_a_param_keeps_the_value_that_was_typed(self):
        typed = ["0.1", "0.20", "1e-5", "-3", "3.141592653589793", "0.30000000000000004", "1e20", "true"]
        texts = ["007", "1.", "+1", ".5", "1..2", "1e999", "a b"]
        params = ", ".join(f"p{i}: {text}" for i, text in enumerate(typed + texts))
        self.write("a.yaml", f"params: {{{params}}}")
        found = json.loads(self.sparkreel("info", "a.yaml", "--json").stdout)["params"]
        self.assertEqual(list(found.values()), [json.loads(text) for text in typed] + texts)

    def test_a_short_number_is_printed_short(self):
        self.write("a.yaml", "{fps: 25, duration: 0.2, params: {a: 0.1}}")
        found = json.loads(self.sparkreel("info", "a.yaml", "--json").stdout, parse_float=str)
        self.assertEqual((found["fps"], found["duration"], found["params"]), (25, "0.2", {"a": "0.1"}))

    def test_the_scene_hash_is_of_one_line_with_its_numbers_as_typed(self):
        self.write("a.yaml", 'size: 8x8\ndescription: "é \\"b\\"\\n"\nparams: {a: 1.50, b: [-0, 01, 2., 1E3, true]}')
        line = ('{"size": "8x8", "description": "é \\"b\\"\\u000a", '
                '"params": {"a": 1.50, "b": [-0, "01", "2.", 1E3, true]}}')
        self.sparkreel("render", "a.yaml", "--at", 0, "-o", "a.json")
        meta = json.loads(self.read("a.json"))["meta"]
        self.assertEqual(meta["sparkreel_scene"], hashlib.sha256(line.encode()).hexdigest())
