"""The simulation gives the same bits on every CPU, compiler and vector width: those in tests/pinned/hashes.txt.

Other tests say whether the particles are right. After changing them on purpose, run this file to record them again.
"""

import hashlib
import os
import re
import subprocess

from support import PATIENCE, PROGRAM, ROOT, Case

FOLDER = ROOT / "tests/pinned"
HASHES = FOLDER / "hashes.txt"
SCENES = sorted(FOLDER.glob("*.yaml"))
TIMES = ("0.9", "2.737")  # on a tick and between two


def hashes(isa=""):
    """A line for each emitter of each scene, so that a difference names its cause."""
    digests = {}
    for scene in SCENES:
        for time in TIMES:
            dump = subprocess.run([PROGRAM, "dump", scene, "--at", time], env={**os.environ, "SPARKREEL_ISA": isa},
                                  stdout=subprocess.PIPE, check=True, timeout=PATIENCE).stdout
            for row in dump.splitlines(keepends=True)[1:]:
                digests.setdefault(f"{scene.stem} {row.split(b',')[0].decode()}", hashlib.sha256()).update(row)
    return "".join(f"{digest.hexdigest()[:16]} {name}\n" for name, digest in sorted(digests.items()))


class Pinned(Case):
    maxDiff = None

    def test_particles_have_their_pinned_hashes_at_each_vector_width(self):
        for isa in ("base", "avx2", "avx512"):
            with self.subTest(isa):
                self.assertEqual(hashes(isa), HASHES.read_text())

    def test_the_scenes_use_every_kind_and_function(self):
        scenes = "".join(scene.read_text() for scene in SCENES)
        reference = (ROOT / "man/keys.md").read_text()
        kinds = re.findall(r"^#+ (?:objects\.NAME|emitters\.NAME\.(?:shape|forces|events\.when))\.(\w+)$", reference, re.M)
        functions = re.findall(r"^  (\w+\()", self.text("help", "functions"), re.M)
        self.assertLessEqual({"terrain", "cone", "vortex", "every", "atan2("}, {*kinds, *functions})
        unused = [word for word in kinds + functions if not re.search(rf"\b{re.escape(word)}", scenes)]
        self.assertEqual(unused, ["material", "text"], "only these need not be: text depends on the machine's fonts")


if __name__ == "__main__":
    HASHES.write_text(hashes())
