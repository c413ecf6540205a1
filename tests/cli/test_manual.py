"""Every example in the manual and the README runs, and every link leads somewhere. man/developing.md has the rules."""

import os
import re
import subprocess
import textwrap
from collections import Counter, namedtuple

import numpy as np
from support import PATIENCE, PROGRAM, QUARTERS, ROOT, Case, png_bytes

PAGES = [ROOT / "README.md", *sorted((ROOT / "man").glob("*.md"))]

# Page, a pattern that its block holds, how many blocks hold it, and why they are not run.
NOT_RUN = [
    ("README.md", r"^tools/", 1, "builds the project and runs these tests"),
    ("architecture.md", r"^#include", 1, "part of the program's source"),
    ("batches.md", r"sbatch", 1, "needs Slurm"),
    ("check.md", r"^simulation  ", 1, "output"),
    ("check.md", r"debian:12", 2, "a CI service's file; its sparkreel line is run"),
    ("README.md", r"^build/sparkreel edit", 1, "serves until it is stopped; test_edit.py runs it"),
    ("composer.md", r"^sparkreel edit", 1, "likewise"),
    ("flipbooks.md", r"^preload|^const sheet|^frames = ", 3, "needs a game engine"),
    ("installing.md", r"^tools/", 2, "installs into the system; tools/test-install does it in a fresh one"),
    ("installing.md", r"^#include|^cc ", 2, "needs the installed library; test_embedding.py builds and runs it"),
    ("sparkreel.md", r"\[OPTION\]", 1, "a synopsis"),
    ("sparkreel.md", r"^# yaml-language-server", 1, "a line for an editor"),
]

# Stands for the program on the PATH. The later of two options wins; a pipe's reader depends on the size as written.
WRAPPER = r"""#!/bin/bash
size=(-s 64x36) frames=(-f 0-1)
[[ " $* " == *" -o - "* ]] && size=()
[[ " $* " == *" --shard "* ]] && frames=(-f 0-7)
[[ " $* " == *" --trim "* ]] && frames+=(-d 0.1) # or it would measure the whole clip
[[ " $* " == *" --first-frame 1001 "* ]] && frames=(-f 1001-1002)
[[ " $* " =~ \ (-f|--frames|--at|--sheet)\  ]] && frames=()
case $1 in
render) exec "$REAL_SPARKREEL" "$@" "${size[@]}" "${frames[@]}" ;;
check) exec "$REAL_SPARKREEL" "$@" "${size[@]}" -d 0.5 ;;
*) exec "$REAL_SPARKREEL" "$@" ;;
esac
"""

SCENE = "duration: 1\nemitters: {a: {rate: 100, events: {when: birth, sound: lift, chance: 0.05}}}\n"
SHEET = "time,shell\n0,Red Peony\n"
PEX = """<particleEmitterConfig><texture name="spark.png"/><maxParticles value="50"/><particleLifeSpan value="1"/>
<speed value="50"/><startParticleSize value="9"/><startColor red="1" green="1" blue="1" alpha="1"/></particleEmitterConfig>"""
PICTURE = png_bytes(QUARTERS)
SOUND = ("-f", "lavfi", "-i", "sine=duration=1")

# The reader's own files, by a word that shows that a page needs them. A tuple is ffmpeg's arguments.
FIXTURES = {
    "logo.png": {"logo.png": PICTURE},
    "show.yaml": {"show.yaml": SCENE},
    **{name: {name: SHEET} for name in ("show.csv", "finale.csv")},
    **{name: {name: ("-f", "lavfi", "-i", "testsrc=size=64x36:duration=1", *SOUND)} for name in ("shot.mov", "shot.mp4")},
    "roto.mov": {"roto.mov": ("-f", "lavfi", "-i", "testsrc=size=64x36:duration=1")},
    **{name: {name: ("-f", "lavfi", "-i", "testsrc=size=64x36", "-frames:v", "1")} for name in ("site.jpg", "skyline.png")},
    "track.mp3": {"track.mp3": ("-f", "lavfi", "-i", "sine=duration=3:sample_rate=8000")},
    "plate.%04d.png": {"plate.1001.png": PICTURE, "plate.1002.png": PICTURE},
    "shot.chan": {"shot.chan": "1 0 1.6 8 -5 0 0 40\n25 1 1.6 8 -5 7 0 40\n"},
    "logo.svg": {"logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"><circle cx="2" cy="1" r="1" fill="red"/></svg>'},
    "wand.csv": {"wand.csv": "frame,x,y\n0,1,2\n9,3,4\n"},
    "fire.pex": {"fire.pex": PEX, "spark.png": PICTURE},
    "effects/*.pex": {"effects/a.pex": PEX, "effects/spark.png": PICTURE},
    "effects/*.yaml": {"effects/a.yaml": SCENE},
    "before after": {"before/0.png": PICTURE, "after/0.png": png_bytes(QUARTERS[::-1])},
}

Block = namedtuple("Block", "line language text file")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$|(?<=\n\n)((?: {4}[^\n]*\n)+)", re.S | re.M)


def blocks_of(page):
    """A block that adds to a file is given as the whole file so far."""
    text = page.read_text()
    files = {}
    for match in BLOCK.finditer(text):
        named = re.search(r"(Add to )?`([\w.-]+\.(?:yaml|csv))`:\n\n\Z", text[: match.start()][-99:])
        adds, file = named.groups() if named else (None, None)
        files[file] = (files[file] if adds else "") + (match[2] or textwrap.dedent(match[3]))
        yield Block(text.count("\n", 0, match.start()) + 1, match[1] or "sh", files[file], file)


def excuse(page, block):
    return next((row for row in NOT_RUN if row[0] == page.name and re.search(row[1], block.text, re.M)), None)


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Reader(Case):
    def follow(self, page):
        blocks = list(blocks_of(page))
        for word, files in FIXTURES.items():
            if any(word in block.text for block in blocks):
                self.provide(files)
        # A page may use a table before it shows it.
        self.provide({block.file: block.text for block in blocks if block.language == "csv" and block.file})
        for folder in ("bin", "build"):
            (self.folder / self.write(f"{folder}/sparkreel", WRAPPER)).chmod(0o755)
        if (self.folder / "effects/a.pex").exists():
            self.shell("sparkreel check effects/*.pex --update")
        for block in blocks:
            with self.subTest(f"{page.name}:{block.line}"):
                self.attempt(page, block)
        for command in set(re.findall(r"`(sparkreel (?:help|new|render) [a-z][^`]*)`", prose_of(page))):
            with self.subTest(command):
                self.shell(command)

    def provide(self, files):
        for name, content in files.items():
            if isinstance(content, tuple):
                self.tool("ffmpeg", "-v", "error", *content, name)
            else:
                self.write(name, content)

    def attempt(self, page, block):
        if excuse(page, block):
            for command in re.findall(r"- (?:run: )?(sparkreel .*)", block.text):
                self.shell(command)
        elif block.language == "yaml":
            whole = re.search(r"^(emitters|cues|extends):", block.text, re.M)
            scene = block.text if whole else "emitters:\n  a:\n" + textwrap.indent("rate: 9\n" + block.text, "    ")
            self.assertEqual(self.sparkreel("dump", self.write(block.file or "block.yaml", scene), "--at", 0).stderr, "")
        elif block.language == "csv":
            self.assertTrue(block.file, "the page must name this table, and use it")
            self.assertGreater(page.read_text().count(block.file), 1, "no example uses this table")
        else:
            self.assertEqual(block.language, "sh", "list it in NOT_RUN")
            self.assertRegex(block.text, "sparkreel", "list it in NOT_RUN")
            self.shell(re.sub(r"^(.*?) +# exits with (\d).*", r"status=0; \1 || status=$?; [[ $status == \2 ]]",
                              block.text, flags=re.M))

    def shell(self, script):
        environment = {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}", "REAL_SPARKREEL": str(PROGRAM),
                       "PARALLEL_HOME": str(self.folder)}
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=self.folder, env=environment, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, 0, script + done.stdout + done.stderr)
        self.assertNotIn("sparkreel: warning", done.stderr)


class Pages(Reader):
    """Has a test for each page."""

    def test_tutorial(self):
        self.follow(ROOT / "man/tutorial.md")
        steps = [np.frombuffer(self.decode(f"step{n}.png", "rgb24"), np.uint8).reshape(-1, 3) for n in range(1, 7)]
        self.assertEqual(len({step.tobytes() for step in steps}), 6)
        red, _, blue = np.transpose([step.sum(0, int) for step in steps])
        self.assertEqual(red[1], blue[1], "step 2 is white")
        self.assertGreater(blue[2], red[2], "step 3 is blue")
        self.assertGreater(red[5], blue[5], "step 6 is pink")
        self.assertEqual(self.probe("burst.mov")["profile"], "4444")
        self.assertEqual([len(self.dump("burst.yaml", at, "--seed", 3)) for at in (0, 119 / 30)], [0, 0])


for each in PAGES:
    if not hasattr(Pages, f"test_{each.stem}"):
        setattr(Pages, f"test_{each.stem}", lambda self, page=each: self.follow(page))


class Whole(Case):
    def test_the_blocks_that_are_not_run_are_those_listed(self):
        found = Counter(excuse(page, block) for page in PAGES for block in blocks_of(page))
        self.assertEqual([(row, found[row]) for row in NOT_RUN if found[row] != row[2]], [])

    def test_no_block_is_written_so_that_it_goes_unseen(self):
        stray = [line for page in PAGES for line in re.findall(r"^(?:\s*```| {4,}\S).*", prose_of(page), re.M)]
        self.assertEqual(stray, [])

    def test_every_link_and_anchor_resolves(self):
        links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page))]
        self.assertGreater(len(links), 100)
        for page, link in links:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            with self.subTest(f"{page.name}: {link}"):
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors_of(target))

    def test_the_readme_lists_every_page(self):
        index = (ROOT / "README.md").read_text().partition("\n## Manual\n")[2]
        self.assertEqual(sorted(re.findall(r"\(man/(\w+\.md)\)", index)), [page.name for page in PAGES[1:]])

    def test_every_page_that_the_code_names_exists(self):
        files = [*(ROOT / "src").rglob("*.[ch]"), *(ROOT / "tests").rglob("*.py"), *(ROOT / "tools").iterdir()]
        named = {(path.name, "".join(page)) for path in files if path.is_file()
                 for page in re.findall(r"\bman/(\w+)\.md|sparkreel-(\w+)\(\d\)", path.read_text())}
        self.assertTrue(named)
        self.assertEqual([pair for pair in sorted(named) if not (ROOT / f"man/{pair[1]}.md").exists()], [])

    def test_the_language_page_names_every_function_and_variable(self):
        listed = re.findall(r"^  ([\w.]+)", self.text("help", "functions").partition("\nEases")[0], re.M)
        self.assertIn("smoothstep", listed)
        self.assertEqual(set(listed) - set(re.findall(r"`([\w.]+)`", (ROOT / "man/scenes.md").read_text())), set())

    def test_every_file_of_the_project_that_is_named_exists(self):
        named = {path for page in PAGES for path in re.findall(r"`((?:src|tools|tests|scenes)/[a-z\d_./-]+)[` ]", prose_of(page))}
        self.assertEqual(sorted(path for path in named if not (ROOT / path).exists()), ["src/sim/force/spring.c"])

    def test_the_architecture_names_real_functions(self):
        source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.h"))
        named = set(re.findall(r"`(sr_\w+)`", prose_of(ROOT / "man/architecture.md")))
        self.assertEqual(named - set(re.findall(r"sr_\w+", source)), {"sr_force_spring"})
