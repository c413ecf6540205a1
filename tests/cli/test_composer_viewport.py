"""The composer's viewport. Where a thing is seen is read from the renderer's picture, and not from its handle."""

import re
import subprocess

from composer import PageCase
from support import PROGRAM

CLIP = "size: 320x180\nduration: 2\nbackground: black\n"
DOT = "bursts: 1, life: 9, speed: 0, color: white"
LENS = CLIP + f"""\
camera: {{position: [3, 2, 6], look_at: [0, 0, 0], frame: [6, 4], roll: 5}}  # the shot
emitters:
  dot: {{position: [0.2 * t, 0.5, 0], space: local, size: 0.3, {DOT}}}  # drifts
objects:
  crate: {{position: {{over_time: {{0: [-2, 0, 0], 2: [-2, 1, 0]}}}}, box: 0.2, visible: false}}
lights:
  lamp: {{point: [2, 1, 0]}}
  key: {{sun: [0, 2, 0]}}
gases:
  haze: {{box: 1, cells: 8, position: [0, -1.5, 0]}}
cues:
  - {{effect: dot.yaml, at: 1.9, position: [-1, 1.5, 0]}}
"""
PIXELS = CLIP + f"camera: pixels\nemitters:\n  dot: {{position: [100, 90], size: 9, {DOT}}}\n"
ORBITING = CLIP + f"""\
params: {{where: [0, 1.2, 0]}}
camera: {{view: orthographic, position: [4, 3, 6], frame: 4, orbit: 20}}
adjust: {{scale: 0.8}}
emitters: {{dot: {{size: 0.2, {DOT}}}, held: {{position: $where, rate: 0}}}}
"""
SHEET = "time,shell,x,angle,note\n1,2in Red Peony,-10,0,first\n"
BRIGHT_SPOT = """((canvas) => {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const box = canvas.getBoundingClientRect(), scale = box.width / canvas.width;
    let [x, y, count] = [0, 0, 0];
    for (let i = 0; i < data.length / 4; i++)
        if (data[4 * i] > 60) [x, y, count] = [x + i % canvas.width, y + Math.floor(i / canvas.width), count + 1];
    return count && [box.x + (x / count + 0.5) * scale, box.y + (y / count + 0.5) * scale];
})(document.querySelector(".stage canvas"))"""
FRAME = "Number(document.querySelector('.stage canvas').dataset.frame)"
CORNER = "[...document.querySelector('.stage canvas').getContext('2d').getImageData(0, 0, 1, 1).data]"


def marker(item):
    return f"[data-item='{item}'] .catch"


class Viewport(PageCase):
    def spot(self):
        self.settle()
        return self.browser.value(BRIGHT_SPOT)

    def assert_near(self, found, expected):
        for a, b in zip(found, expected, strict=True):
            self.assertAlmostEqual(a, b, delta=2.5, msg=(found, expected))

    def corner(self):
        x, y, _, _ = self.box("Picture")
        return x + 20, y + 20

    def drag_dot(self, dx, dy):
        x, y = self.spot()
        self.assert_near(self.middle(marker("emitters.dot")), (x, y))
        self.drag(marker("emitters.dot"), dx, dy)
        self.assert_near(self.spot(), (x + dx, y + dy))

    def quarter_turn(self, item):
        """About z, clockwise on the screen, from the upper right."""
        self.settle()
        self.click(marker(item))
        self.browser.press("e")
        self.box(".axis.z:not([transform])")
        x, y = self.middle(marker(item))
        self.drag((x + 40, y - 40), 0, 80, held=["Ctrl"])

    def choose(self, label, value):
        self.browser.evaluate(f"""((found) => {{
            found.value = "{value}";
            for (const kind of ["input", "change"]) found.dispatchEvent(new Event(kind));
        }})({self.find(label)})""")
        self.settle()

    def test_handles_and_the_camera_in_perspective(self):
        (self.folder / "dot.yaml").write_text(f"emitters: {{dot: {{{DOT}}}}}")
        self.open_scene(LENS)
        self.drag_dot(50, -30)
        self.assertRegex(self.saved(), r"dot: \{position: \[0\.2 \* t \+ [\d.]+, [\d.]+, 0\], .*# drifts")
        self.browser.press("Ctrl+z")
        self.assertEqual(self.saved(), LENS)

        for item in ("cues.0", "objects.crate", "lights.lamp", "gases.haze"):
            self.settle()
            self.click(marker(item), held=["Shift"])
        self.drag(".axis.y .tip", 0, -25)
        text = self.saved()
        rise = float(re.search(r"0: \[-2, ([\d.]+), 0\]", text)[1])
        self.assertGreater(rise, 0.1)
        raised = LENS
        for x, y in (("-2", 1), ("-2", 0), ("2", 1), ("0", -1.5), ("-1", 1.5), ("0.2 * t", 0.5)):
            raised = raised.replace(f"[{x}, {y}, 0]", f"[{x}, {y + rise:g}, 0]")
        self.assertEqual(text, raised)
        self.browser.press("Ctrl+z")

        self.drag(self.corner(), 70, 30)
        self.drag(self.corner(), 30, 20, button="right")
        self.browser.press("+")
        seen = self.spot()
        self.assertEqual(self.saved(), LENS)
        self.click("Keep view")
        self.assert_near(self.spot(), seen)
        kept = re.sub(r"\[3, 2, 6\].*roll: 5", "VIEW", LENS)
        self.assertEqual(re.sub(r"\[[^]]*\], look_at: \[[^]]*\], frame: \[4.8, 3.2\]", "VIEW", self.saved()), kept)
        self.browser.press("Ctrl+z", "1")

        self.quarter_turn("cues.0")
        self.quarter_turn("lights.key")
        text = self.saved()
        self.assertIn("position: [-1, 1.5, 0], rotation: [0, 0, -90]}", text)
        self.assertIn("sun: [2, 0, 0]", text)

    def test_flat_scenes_backdrops_and_errors(self):
        (self.folder / "red.yaml").write_text("size: 320x180\nbackground: '#ff0000'\nemitters: {none: {rate: 0}}")
        subprocess.run([PROGRAM, "render", "red.yaml", "--frames", "0", "-o", "plate.png"], cwd=self.folder, check=True,
                       capture_output=True)
        self.open_scene(PIXELS)
        self.click("100%")
        self.wait(lambda: self.box("Picture")[2:] == [320, 180])
        x, y = self.spot()
        self.drag(self.corner(), 30, -20)
        self.assert_near(self.spot(), (x + 30, y - 20))
        self.drag_dot(40, 20)
        self.browser.press("0")
        self.quarter_turn("emitters.dot")
        moved = PIXELS.replace("[100, 90]", "[140, 110]").replace("white", "white, rotation: [0, 0, 90]")
        self.assertEqual(self.saved(), moved)

        self.click("Safe areas for 9:16")
        self.assertAlmostEqual(self.box(".safe rect")[2], 180 * 9 / 16, delta=1.5)
        for value, colour in (("transparent", [0] * 4), ("#", [128, 128, 128, 255]), ("./plate.png", [255, 0, 0, 255]),
                              ("", [0, 0, 0, 255])):
            self.choose("Behind the effect", value)
            self.assertEqual(self.browser.value(CORNER), colour)

        self.click("Text")
        self.click(".cm-content")
        seen = self.spot()
        self.browser.press("Ctrl+End")
        self.browser.type("colour_of_sky: 1")
        self.assertRegex(self.text_of(".viewport .problem"), "(?s)Line 7.*colour_of_sky")
        self.assertEqual(self.spot(), seen)
        self.drag(self.corner(), 0, 0)
        self.browser.press("Home")
        self.wait(f"{FRAME} === 0")
        self.browser.press("Ctrl+z")
        self.wait("!document.querySelector('.viewport .problem')")

        self.click(".cm-content")
        self.browser.press("Ctrl+a")
        self.browser.type(ORBITING)
        self.drag_dot(-35, 25)
        self.browser.press("w")
        moved = self.saved()
        self.drag(marker("emitters.held"), 20, 20)
        self.wait("document.body.innerText.includes('A drag cannot change')")
        self.assertEqual(self.saved(), moved)
        seen = self.spot()
        self.browser.press("4", "6")
        self.assert_near(self.spot(), seen)
        self.drag(self.corner(), 40, 10)
        seen = self.spot()
        self.click("Keep view")
        self.assertIn("camera.orbit", self.text_of(".lost"))
        self.click("Replace")
        self.assert_near(self.spot(), seen)
        self.assertRegex(self.saved(),
                         r"camera: \{view: orthographic, position: \[[^]]*\], frame: 4, look_at: \[0, 0, 0\]\}")
        self.click(marker("emitters.held"))
        self.browser.press("Shift+h")
        self.assertFalse(self.spot())

    def test_a_sheet_opens_on_something_and_plays_with_sound(self):
        self.open_scene(SHEET, "show.csv", "-D", "size=160x90")
        opened = self.browser.value(FRAME)
        self.assertGreater(opened, 30)
        self.click(marker("cues.0"))
        self.drag(".axis.x .tip", 30, 0)
        self.quarter_turn("cues.0")
        self.assertGreater(float(re.fullmatch(SHEET.replace("-10,0", "(.*),90"), self.saved())[1]), -10)
        self.browser.press("Ctrl+z", "Ctrl+z")
        self.assertEqual(self.saved(), SHEET)
        self.browser.evaluate("""{
            const start = AudioBufferSourceNode.prototype.start;
            window.heard = [];
            AudioBufferSourceNode.prototype.start = function (when, skipped) {
                const loud = this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 1e-3);
                heard.push({seconds: this.buffer.duration, loud});
                start.call(this, when, skipped);
            };
        }""")
        self.drag(self.corner(), 0, 0)
        self.browser.press(" ")
        self.wait(f"{FRAME} !== {opened} && heard.some((each) => each.loud)")
        self.browser.press(" ")
        self.settle()
        self.assertEqual(self.browser.value("heard[0].seconds"), 2)
