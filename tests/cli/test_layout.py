"""The sources keep to the layout in man/architecture.md."""

import re
import unittest
from collections import Counter, defaultdict

from support import ROOT

FOLDERS = re.findall(r"^\| `(\w+)` \|", (ROOT / "man/architecture.md").read_text().split("\n## ")[1], re.M)
COMMENT_OR_LITERAL = re.compile(r"""(^#include "[^"]*")|/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""",
                                re.S | re.M)
# Without comments and literals, which may speak of anything. The examples are programs of their own.
CODE = {str(path.relative_to(ROOT / "src")): COMMENT_OR_LITERAL.sub(lambda found: found[1] or " ", path.read_text())
        for path in sorted((ROOT / "src").glob("*/**/*.[ch]")) if path.parent.name != "examples"}

MOST_FILES = 20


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


def circles(includes):
    """The groups of modules that lead to one another, given what each file includes. x.c and x.h are one module."""
    edges = defaultdict(set)
    for name, headers in includes.items():
        edges[name[:-2]] |= {header[:-2] for header in headers} - {name[:-2]}
    reached = {}
    for module in list(edges):
        found = reached[module] = list(edges[module])
        for other in found:
            found += edges[other] - set(found)
    return sorted({tuple(sorted(other for other in found if module in reached.get(other, ())))
                   for module, found in reached.items() if module in found})


def types_defined(code):
    """Tags that are given a body, and typedefs other than `typedef struct x x;`, which only announces one."""
    names = set(re.findall(r"\b(?:struct|union|enum) (\w+) \{", code))
    code = re.sub(r"\btypedef struct (\w+) \1;|__attribute__\(\(.*?\)\)(?=[ ;])", "", code)
    for found in re.finditer(r"\btypedef\b", code):
        rest = code[found.end():]
        while "{" in rest.split(";")[0]:
            rest = re.sub(r"\{[^{}]*\}", "", rest, count=1)
        declaration = re.sub(r"SR_ARRAY\(.*?\)|\[.*?\]", "", rest.split(";")[0])
        function = re.search(r"\(\*(\w+)\)\(|(\w+)\(", declaration)
        names.add(function[function.lastindex] if function else re.findall(r"\w+", declaration)[-1])
    return names


class Layout(unittest.TestCase):
    maxDiff = None

    def test_a_folder_includes_only_those_above_it(self):
        self.assertEqual(folders_of(CODE), set(FOLDERS))
        for name in CODE:
            allowed = FOLDERS[: FOLDERS.index(name.split("/")[0]) + 1]
            for header in includes_of(name):
                self.assertIn(header.split("/")[0], allowed, f"src/{name} includes {header}")

    def test_no_folder_has_too_many_files(self):
        counts = Counter(name.rpartition("/")[0] for name in CODE if name.endswith(".c"))
        self.assertEqual({folder: count for folder, count in counts.items() if count > MOST_FILES}, {})

    def test_no_modules_include_each_other_in_a_circle(self):
        self.assertEqual(circles({"a.c": ["a.h", "b.h"], "b.c": ["c.h"], "c.h": ["a.h", "d.h"], "e.c": ["a.h"]}),
                         [("a", "b", "c")])
        self.assertEqual(circles({name: includes_of(name) for name in CODE}), [])

    def test_no_two_types_share_a_name(self):
        self.assertEqual(types_defined("typedef struct { union { int x; } y; } a; struct b { int z; }; typedef float c[N];"
                                       "typedef void d(int x); typedef int (*e)(void); typedef SR_ARRAY(int) f;"
                                       "typedef struct announced announced;"), set("abcdef"))
        files = defaultdict(list)
        for name, code in CODE.items():
            for defined in types_defined(code):
                files[defined].append(name)
        self.assertEqual({name: where for name, where in files.items() if len(where) > 1}, {})

    def test_running_a_scene_sees_nothing_of_how_it_was_loaded(self):
        self.assertEqual({name for name in reached_from("render") | reached_from("embed") if name.startswith("load/")},
                         {"load/compiled.h", "load/facts.h", "load/scene.h", "load/variables.h"})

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
        # One is the output named -, and the others give a child its streams.
        self.assertEqual({name for name in files_with(r"\bSTD(OUT|ERR)_FILENO") if not name.startswith("cli/")},
                         {"media/sinks/raw.c", "asset/child.c", "edit/subcommand.c"})

    def test_only_the_commands_and_forked_children_exit(self):
        self.assertLessEqual(folders_of(files_with(r"\b(exit|quick_exit|v?errx?)\(|<err(or)?\.h>")), {"cli"})
        self.assertEqual(folders_of(files_with(r"\b_[eE]xit\(") - files_with(r"\bfork\(")) - {"cli"}, set())
