"""What `meson install` gives beside the program and the library."""

import os
import re
import subprocess
import unittest

from support import PROGRAM, ROOT, Case


@unittest.skipUnless((PROGRAM.parent / "build.ninja").exists(), "the program is not in a build folder")
class Install(Case):
    def setUp(self):
        super().setUp()
        self.tool("meson", "install", "-C", PROGRAM.parent, "--no-rebuild", "--quiet", "--destdir", self.folder)
        self.share = next(self.folder.rglob("share"))

    def test_the_schema_completions_and_examples_are_where_they_are_looked_for(self):
        for path, command in {
            "sparkreel/sparkreel.schema.json": "schema",
            "bash-completion/completions/sparkreel": "completion bash",
            "zsh/site-functions/_sparkreel": "completion zsh",
            "fish/vendor_completions.d/sparkreel.fish": "completion fish",
        }.items():
            self.assertSameBytes((self.share / path).read_text(), self.text(*command.split()))
        self.assertEqual(*(sorted(os.listdir(folder)) for folder in
                           (self.share / "doc/sparkreel/examples", ROOT / "scenes/examples")))

    def test_every_page_of_the_manual_reads_under_man(self):
        pages = {path.stem: path for path in (self.share / "man").glob("man[157]/*")}
        self.assertEqual({name.removeprefix("sparkreel-") for name in pages},
                         {path.stem for path in (ROOT / "man").glob("*.md")})
        for name, path in pages.items():
            with self.subTest(name):
                done = subprocess.run(["groff", "-k", "-t", "-man", "-wmac", "-Tutf8", "-P-cbou", "-rLL=78n", path],
                                      capture_output=True, encoding="utf-8", check=True)
                self.assertEqual(done.stderr, "")
                self.assertRegex(done.stdout, rf"\nNAME\n +{name} [-‐] \w")
                self.assertIsNone(re.search(r"\.md[#)]|\|-+\||<!--|```", done.stdout))
                for other, section in re.findall(r"(sparkreel-\w+)\((\d)\)", done.stdout):
                    self.assertEqual(pages[other].suffix, f".{section}")
