"""The composer's inspector: each kind of control, and the text that it saves."""

from composer import PageCase

SCENE = """\
size: 160x90
duration: 2
params:
  amount: 1     # of sparks
  tint: "#ff8000"
emitters:
  spray:
    rate: 50 * amount   # a second
    life: 1..2
    position: [0, 1]
    forces:
      - drag: 2         # thick air
      - gravity: [0, -1, 0]
    color: {over_life: [white, red]}
    alpha: {over_life: [1, 0.5, 0]}
    draw: disc
objects:
  thing: {sphere: 0.2, visible: false}
"""


class Inspector(PageCase):
    def setUp(self):
        super().setUp()
        self.expected = SCENE

    def open_spray(self):
        self.open_scene(SCENE)
        self.click("spray")

    def check(self, *replacements):
        """The saved text differs from the last by these alone."""
        for before, after in zip(replacements[::2], replacements[1::2]):
            self.assertIn(before, self.expected)
            self.expected = self.expected.replace(before, after)
        self.wait("document.title.startsWith('•')")
        self.assertEqual(self.saved(), self.expected)

    def choose(self, menu, item):
        self.click(menu)
        self.click(f"[role=menu] [aria-label='{item}']")

    def search(self, words):
        self.browser.press("Ctrl+k")
        self.wait("document.activeElement.type === 'search'")
        self.browser.type(words)

    def test_values_are_dragged_typed_and_completed(self):
        self.open_scene(SCENE, "scene.yaml", "--set", "tint=blue")
        self.box("of sparks")
        self.assertEqual(self.text_of("tint"), "blue")
        # Its range is 0 to 2.
        self.drag("amount", self.box("amount")[2] / 4, 0)
        self.check("amount: 1 ", "amount: 1.5 ")
        self.browser.press("Ctrl+z")
        self.check("amount: 1.5 ", "amount: 1 ")
        self.browser.evaluate(f"""((picker) => {{
            picker.value = "#00ff80";
            picker.dispatchEvent(new Event("input", {{bubbles: true}}));
        }})({self.find("Pick tint")})""")
        self.check("#ff8000", "#00ff80")
        self.assertEqual(self.text_of("tint"), "#00ff80")

        self.click("spray")
        self.click("rate")
        self.browser.press("Shift+ArrowUp", "Enter")
        self.fill("life to", "3")
        self.fill("position z", "-1")
        self.check("50 * amount", "60 * amount", "1..2", "1..3", "[0, 1]\n", "[0, 1, -1]\n")

        self.choose("Options of forces 1 drag rate", "Expression")
        self.fill("[aria-label='forces 1 drag rate']:is(textarea)", "2 * amuont")
        self.assertIn("amuont", self.text_of("[aria-label='Keys of forces 1'] [role=alert]"))
        self.click("forces 1 drag rate")
        self.browser.press("Ctrl+a")
        self.browser.type("3 * amo")
        self.box("[role=option]")
        self.browser.press("Tab", "Enter")
        self.wait("!document.querySelector('.inspector [role=alert]')")
        self.check("drag: 2", "drag: 3 * amount")

        self.assertFalse(self.browser.value(f"!!{self.find('even')}"))
        self.search("evenly")
        self.click("even")
        self.check("draw: disc\n", "draw: disc\n    even: true\n")
        self.choose("Options of even", "Reset to default")
        self.check("    even: true\n", "")

    def test_curves_gradients_and_keyframes(self):
        self.open_spray()
        _, _, width, height = self.box("alpha stops")
        self.drag("alpha stop 2", 2, -height / 4)
        self.check("[1, 0.5, 0]", "[1, 0.75, 0]")
        self.drag("alpha stop 2", -width / 4, 0)
        self.choose("Ease of alpha", "smooth")
        self.check("[1, 0.75, 0]}", "{0: 1, 0.25: 0.75, 1: 0}, ease: smooth}")
        self.click("alpha stop 2")
        self.browser.press("Delete")
        self.click("color stops", clicks=2)
        self.check(" 0.25: 0.75,", "", "[white, red]", '[white, "#ff8080", red]')
        self.choose("Options of color", "Random pick")
        self.click("Remove color 2")
        self.check('{over_life: [white, "#ff8080", red]}', "{pick: [white, red]}")

        self.browser.press("Home")
        self.click("Keyframe position")
        self.click("Keyframe life")
        self.browser.press("ArrowRight", "ArrowRight", "ArrowRight")
        self.click("Keyframe position")
        self.box("position stop 2")
        self.fill("position stop value x", "4")
        self.check("[0, 1]\n", "{over_time: {0: [0, 1], 0.1: [4, 1]}}\n", "1..2", "{over_time: {0: 1..2}}")
        self.settle()
        self.assertFalse(self.browser.value("!!document.querySelector('.inspector [role=alert]')"))

    def test_kinds_lists_and_files(self):
        (self.folder / "dot.png").write_bytes(self.edit().frame("size: 16x16", within=[16, 16])[1])
        self.open_spray()
        drag, gravity = "      - drag: 2         # thick air\n", "      - gravity: [0, -1, 0]\n"
        self.click("Move forces 1 down")
        self.check(drag + gravity, gravity + drag)
        self.click("Remove forces 1")
        self.choose("Add to forces", "turbulence")
        self.fill("forces 2 turbulence scale", "3")
        self.check(gravity + drag, drag + "      - {turbulence: {scale: 3}}\n")
        self.choose("draw as", "star")
        self.fill("draw as star points", "7")
        self.check("draw: disc", "draw: {star: {points: 7}}")
        self.choose("draw as", "sprite")
        self.search("texture")
        self.choose("Choose draw texture", "dot.png")
        self.search("bursts count")
        self.fill("bursts 1 count", "20")
        self.check("{star: {points: 7}}", "{as: sprite, texture: dot.png}\n    bursts: [{count: 20}]")
        self.click("Search keys")
        self.browser.press("Escape")
        self.click("thing")
        self.click("More keys of thing")
        self.click("Make it a box")
        self.check("sphere: 0.2, visible: false", "visible: false, box: {}")

    def test_a_cue_sheet_takes_params_as_options_and_cells_as_text(self):
        self.expected = 'time,description,note\n2,Red Peony,opener\n'
        self.open_scene(self.expected, "show.csv")
        self.fill("height", "321")
        self.click("[role=treeitem][aria-label*=Peony]")
        self.fill("note", "one, two")
        self.check("opener", '"one, two"')
        self.click("Back to the scene")
        self.assertEqual(self.text_of("height"), "321")
        self.browser.press("Ctrl+z", "Ctrl+z")
        self.wait(lambda: self.text_of("height") != "321")
