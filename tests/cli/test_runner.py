"""CI runs the sanitized tests a part at a time, so the parts must leave none out."""

import runpy
import unittest
from types import SimpleNamespace

from support import ROOT

part_of = runpy.run_path(str(ROOT / "tests/cli/run"))["part_of"]
TESTS = [SimpleNamespace(id=f"test_file.Case.test_{number}".__str__) for number in range(300)]


class Parts(unittest.TestCase):
    def test_each_test_is_in_one_part_whatever_other_tests_there_are(self):
        parts = [part_of(TESTS, f"{number}/3") for number in (1, 2, 3)]
        self.assertCountEqual([test.id() for part in parts for test in part], [test.id() for test in TESTS])
        self.assertGreater(min(map(len, parts)), 70)
        self.assertEqual(part_of(TESTS[1:], "2/3"), [test for test in parts[1] if test is not TESTS[0]])

    def test_a_part_that_does_not_exist_is_refused(self):
        for part in "0/3", "4/3", "3", "":
            self.assertRaises(SystemExit, part_of, TESTS, part)
