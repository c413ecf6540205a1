"""The composer's outline, text, library and export, and how it keeps files safe."""

import json
import shlex
import subprocess

from composer import PageCase
from support import PATIENCE, PROGRAM

SCENE = """# A small scene.
size: 160x90
duration: 1
camera: {position: [0, 1.5, 8], look_at: [0, 1.5, 0]}
objects:
  floor: {plane: {}}
emitters:
  # It bounces.
  rain: {rate: 20, collide: floor, events: [{when: death, spawn: drop}]}
  drop: {life: 0.2}  # short
"""


def row(name):
    return f"[role=treeitem][aria-label={json.dumps(name)}]"


class ShellCase(PageCase):
    def shown_text(self):
        return self.browser.value("[...document.querySelectorAll('.cm-line')].map((line) => line.textContent).join('\\n')")

    def wait_for(self, name, words):
        self.wait(lambda: words in self.text_of(name))

    def append(self, text):
        self.click("Text")
        self.click(".cm-scroller")
        self.browser.press("Ctrl+End")
        self.browser.type(text)

    def closed(self):
        self.wait("!document.querySelector('dialog[open]')")


class Outline(ShellCase):
    def rename(self, name, to):
        self.click(row(name))
        self.browser.press("F2")
        self.fill("Name", to)

    def test_members_and_cues_are_edited_with_the_least_change(self):
        self.open_scene(SCENE)
        self.click(row("drop"))
        self.click("Hide drop")
        self.rename("drop", "spray")
        self.rename("floor", "ground")
        renamed = SCENE.replace("drop", "spray").replace("floor", "ground")
        self.assertEqual(self.saved(), renamed)
        self.box("[aria-label='Hide spray'][aria-pressed=true]")
        self.browser.press("Ctrl+z", "Ctrl+z")
        self.box("[aria-label='Hide drop'][aria-pressed=true]")
        self.box(row("floor") + "[aria-selected=true]")
        self.browser.press("Ctrl+Shift+z", "Ctrl+y")
        self.rename("rain", "SPRAY")
        self.wait_for(".status-bar", "already")

        lines = renamed.splitlines(keepends=True)
        head, rain, spray = "".join(lines[:-3]), "".join(lines[-3:-1]), lines[-1]
        self.drag(row("rain"), 0, 24)
        self.assertEqual(self.saved(), head + spray + rain)
        self.browser.press("Alt+ArrowUp", "ArrowDown", "Ctrl+d")
        self.assertEqual(self.saved(), renamed + spray.replace("spray", "spray2"))
        self.browser.press("Delete")
        self.assertEqual(self.saved(), renamed)

        for starter in ("Firework shell", "Sun"):
            self.click("Add")
            self.click(starter)
        self.rename('4" Red Peony', "first")
        self.browser.press("Ctrl+d")
        self.fill("Filter the outline", "first")
        self.click(row("first"))
        self.browser.press("Delete")
        added = self.saved().removeprefix(renamed)
        self.assertRegex(added, r'^cues:\s+- \{burst_at: 3, shell: 4" Red Peony, name: first\}\nlights:\s+sun:')

    def test_all_that_can_be_added_loads_and_what_is_inherited_stays_in_its_file(self):
        (self.folder / "base.yaml").write_text(SCENE)
        self.open_scene("extends: base.yaml\n")
        self.wait_for(row("rain"), "inherited")
        self.rename("rain", "hail")
        self.wait_for(".status-bar", "inherited")
        self.browser.press("Ctrl+d")
        self.click(row("rain"))
        self.browser.press("Delete")
        self.assertRegex(self.saved(), r"(?s)^extends: base.yaml\nemitters:\n  rain2:.*spawn: drop.*\n  rain: none\n$")

        self.click("Add")
        self.box(".popup")
        starters = self.browser.value("[...document.querySelectorAll('.popup button')].map((each) => each.ariaLabel)")
        self.browser.press("Escape")
        for starter in starters[:-2]:
            self.click("Add")
            self.click(starter)
        self.assertIn("gas: plume", self.saved())
        checked = subprocess.run([PROGRAM, "info", self.scene], capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual((checked.returncode, checked.stderr), (0, ""))


class Files(ShellCase):
    def test_typing_keeps_line_ends_and_no_work_is_lost(self):
        def with_crlf(text):
            return text.replace("\n", "\r\n")

        self.open_scene(with_crlf(SCENE))
        self.append("see")
        self.wait_for(".cm-tooltip-autocomplete", "seed")
        self.click(".cm-tooltip-autocomplete li")
        self.wait(lambda: self.shown_text().endswith("seed: "))
        self.browser.type("many")
        self.click("Line 11")
        self.wait_for(".cm-lintRange-error", "many")
        self.browser.press("End", *["Backspace"] * 4, "7", "Enter")
        mine = SCENE + "seed: 7\n"
        self.assertEqual(self.saved(), with_crlf(mine))
        self.wait(lambda: self.browser.press("Ctrl+z") or self.shown_text() == SCENE)
        self.wait(lambda: self.browser.press("Ctrl+y") or self.shown_text() == mine)

        # With nothing unsaved, a change on disk is taken up, and can be undone.
        self.scene.write_text(mine + "# theirs\n")
        self.wait(lambda: self.shown_text() == mine + "# theirs\n")
        self.browser.press("Ctrl+z")
        self.wait(lambda: self.shown_text() == mine)

        self.scene.write_text(mine + "# again\n")
        self.browser.press("Ctrl+s")
        self.wait_for(".status-bar", "Not saved")
        self.assertEqual(self.scene.read_text(), mine + "# again\n")
        self.click("Take theirs")
        self.wait(lambda: self.shown_text() == mine + "# again\n")

        self.append("# the last keys")
        self.browser.reload()
        self.click("Text")
        unsaved = mine + "# again\n# the last keys"
        self.wait(lambda: self.shown_text() == unsaved)

        # The program stops, and the file changes before it starts again.
        self.wait(lambda: [draft["text"] for draft in self.editor.call("drafts")] == [unsaved])
        self.editor.process.terminate()
        self.wait_for(".alert-bar", "stopped")
        self.scene.write_text(SCENE)
        self.editor = self.edit("scene.yaml")
        self.browser.open(self.editor.url, size=(1280, 720))
        self.click("Keep mine")
        self.assertEqual(self.saved(), unsaved)
        self.assertEqual(self.editor.call("drafts"), [])

    def test_from_the_library_to_an_export(self):
        (self.folder / "small.yaml").write_text(SCENE)
        self.open()
        self.box("fireflies")
        self.fill("Search the library", "fireflies")
        self.closed()
        self.wait("document.title.startsWith('fireflies.yaml')")
        self.append("# mine")

        self.click("Library")
        self.click("small.yaml")
        self.closed()
        self.browser.press("Ctrl+o")
        self.box("Resume fireflies.yaml")
        self.browser.type("sparkler")
        self.wait("document.querySelector('[data-choice]')?.ariaLabel === 'sparkler'")
        self.browser.press("ArrowDown", "Shift+Enter")
        self.closed()

        self.scene = self.folder / "other.yaml"
        self.scene.write_text("old")
        self.browser.press("Ctrl+Shift+s")
        self.fill("File name", "other")
        self.click("Replace")
        self.closed()
        self.assertRegex(self.scene.read_text(), r"cues:\s+- \{at: [\d.]+, effect: sparkler\}\n$")
        self.assertEqual((self.folder / "small.yaml").read_text(), SCENE)

        self.browser.press("Ctrl+z", "Ctrl+e")
        output = self.folder / "clip.gif"
        output.write_text("old")
        self.click("[list=offers-size]")
        self.browser.type("64x36")
        self.fill("Output", "clip.gif")
        self.box("Replace")
        self.assertEqual(output.read_text(), "old")
        self.click("Replace")
        self.wait_for(".export-progress", "Done")
        self.assertEqual(self.scene.read_text(), SCENE)
        exported = output.read_bytes()
        output.unlink()
        words = shlex.split(self.text_of("Command line"))
        self.assertEqual(words, ["sparkreel", "render", "other.yaml", "-o", "clip.gif", "--size", "64x36"])
        subprocess.run([PROGRAM, *words[1:], "-q"], cwd=self.folder, check=True, timeout=PATIENCE)
        self.assertEqual(output.read_bytes(), exported)

        (self.folder / "take-0007.png").touch()
        self.fill("Output", "take-%04d.png")
        self.box("Replace")
        self.click("More options")
        self.click("[list=offers-duration]")
        self.browser.type("3000")
        self.fill("Output", "long.gif")
        self.wait_for(".export-progress", "of 90000 frames")
        self.click("Cancel")
        self.wait_for(".export-progress", "Cancelled")
        self.assertEqual(list(self.folder.glob("*long*")), [])
        self.browser.press("Escape")
        self.closed()
        self.click("Library")
        self.click("Resume fireflies.yaml")
        self.closed()
        self.scene = self.folder / "fireflies.yaml"
        self.assertRegex(self.saved(), r"(?s)^description: .*\n# mine$")
