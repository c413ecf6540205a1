"""The examples work, and the manual names each."""

import numpy as np
from support import ROOT, Case

EXAMPLES = sorted((ROOT / "scenes/examples").glob("*.yaml"))


class Examples(Case):
    def test_each_draws_something_without_a_warning(self):
        self.assertTrue(EXAMPLES)
        for path in EXAMPLES:
            with self.subTest(path.name):
                done = self.sparkreel("render", path, "-q", "-s", "160x90", "--at", 0.9, "-o", "-")
                self.assertEqual(done.stderr, "")
                pixels = np.frombuffer(done.stdout, np.uint32)
                self.assertEqual(len(pixels), 160 * 90)
                self.assertGreater(np.sum(pixels != pixels[0]), 20)

    def test_each_is_named_in_the_manual(self):
        manual = "".join(page.read_text() for page in (ROOT / "man").glob("*.md"))
        missing = [path.name for path in EXAMPLES if f"`scenes/examples/{path.name}`" not in manual]
        self.assertEqual(missing, [])
