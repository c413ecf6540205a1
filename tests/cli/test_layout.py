"""The sources keep to the layout in man/architecture.md."""

import re
import unittest

from support import ROOT

FOLDERS = re.findall(r"^\| `(\w+)` \|", (ROOT / "man/architecture.md").read_text().split("\n## ")[1], re.M)
COMMENT_OR_LITERAL = re.compile(r"""(^#include "[^"]*")|/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""",
                                re.S | re.M)
# Without comments and literals, which may speak of anything. The examples are programs of their own.
CODE = {str(path.relative_to(ROOT / "src")): COMMENT_OR_LITERAL.sub(lambda found: found[1] or " ", path.read_text())
        for path in sorted((ROOT / "src").glob("*/**/*.[ch]")) if path.parent.name != "examples"}


def files_with(pattern):
    return {name for name, code in CODE.items() if re.search(pattern, code)}


def folders_of(names):
    return {name.split("/")[0] for name in names}


def includes_of(name):
    return [header for header in re.findall(r'#include "(.*?)"', CODE[name]) if header != "sparkreel.h"]


def reached_from(folder):
    """Its files, and the headers that they include, however indirectly."""
    names = [name for name in CODE if name.startswith(f"{folder}/")]
    for name in names:
        names += [header for header in includes_of(name) if header not in names]
    return set(names)


class Layout(unittest.TestCase):
    def test_a_folder_includes_only_those_above_it(self):
        self.assertEqual(folders_of(CODE), set(FOLDERS))
        for name in CODE:
            allowed = FOLDERS[: FOLDERS.index(name.split("/")[0]) + 1]
            for header in includes_of(name):
                self.assertIn(header.split("/")[0], allowed, f"src/{name} includes {header}")

    def test_only_its_own_context_names_osmesa_or_egl(self):
        self.assertEqual(files_with(r"\bOSMesa|\bOSMESA_|\bosmesa\b"), {"draw/gl/context_osmesa.c"})
        self.assertEqual(files_with(r"\b(egl[A-Z]|EGL)"), {"draw/gl/context_egl.c"})

    def test_the_simulation_knows_no_gl_libav_or_camera(self):
        knowing = files_with(r"\b(GL[_/a-z]|gl[A-Z]|sr_gl\b|AV[_A-Z]|av[a-z]*_|libav|libsw|sr_view\b)|camera")
        self.assertLessEqual({"draw/gl/gl.h", "draw/view/camera.h", "media/encode/movie.c"}, knowing)
        self.assertEqual(knowing & reached_from("sim"), set())

    def test_only_the_commands_print(self):
        printing = files_with(r"(?<!\(\(format\()\b(v?printf|puts|putchar|perror|v?warnx|stdout|stderr)\b")
        self.assertEqual(folders_of(printing), {"cli"})
        # One is the output named -, and the other silences a child.
        self.assertEqual({name for name in files_with(r"\bSTD(OUT|ERR)_FILENO") if not name.startswith("cli/")},
                         {"media/sinks/raw.c", "asset/mesh/child.c"})

    def test_only_the_commands_and_forked_children_exit(self):
        self.assertLessEqual(folders_of(files_with(r"\b(exit|quick_exit|v?errx?)\(|<err(or)?\.h>")), {"cli"})
        self.assertEqual(folders_of(files_with(r"\b_[eE]xit\(") - files_with(r"\bfork\(")) - {"cli"}, set())
