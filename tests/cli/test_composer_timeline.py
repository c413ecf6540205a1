"""The composer's timeline: the transport, keyframes and cues."""

from composer import PageCase

CANVAS = "Cues and keyframes"
RULER, MUSIC, TRACK, LANE = 20, 28, 18, 20

KEYED = """size: [64, 36]
fps: 10
duration: 10
prewarm: 1
camera:
  fov: {over_time: {1: 30, 5: 40}}
emitters:
  dots:
    rate: 5
    stop: 7
    bursts: [{at: 2, count: 3}, {at: 4, count: 4}]
    size:
      over_time:
        1: 0.1
        3: 0.2  # the largest
        9: 0.1
"""

SHOW = """size: [64, 36]
fps: 10
duration: 20
music: {bpm: 60}
cues:
  - {at: 1, shell: 1" Red Peony, set: {delay: 1.25}}  # opener
  - {at: 8 + index, effect: dot.yaml, repeat: 2}
"""


class Timeline(PageCase):
    def x_of(self, seconds):
        """Where the playhead stands at that time."""
        self.fill("Time", str(seconds))
        self.wait(lambda: self.text_of("Time") == f"0:{seconds:05.2f}")
        return self.box(".playhead")[0]

    def measure(self):
        """Gives the point at a time, so far below the canvas's top, and the pixels in a second."""
        self.box(CANVAS)
        self.settle()
        last, first, top = self.x_of(9), self.x_of(0), self.box(CANVAS)[1]
        scale = (last - first) / 9
        return lambda seconds, depth: (first + seconds * scale, top + depth), scale

    def frame_becomes(self, frame):
        self.wait(lambda: self.text_of("Frame") == str(frame))

    def test_the_transport_and_keyframes(self):
        self.open_scene(KEYED)
        at, second = self.measure()
        self.drag(at(6, 10), -2 * second, 0)
        self.frame_becomes(40)
        for key, frame in (("ArrowRight", 41), ("Shift+ArrowLeft", 40), ("End", 99), ("Home", 0)):
            self.browser.press(key)
            self.frame_becomes(frame)
        self.click("Play")
        self.wait(lambda: self.text_of("Frame") != "0")
        self.click("Pause")
        self.fill("Frame", "95")
        self.frame_becomes(95)

        # The scene's clock is a second ahead of the clip's.
        self.drag(at(4, RULER + TRACK / 2), 2 * second, 0)
        expected = KEYED.replace("5: 40", "7: 40")
        self.assertEqual(self.saved(), expected)

        self.click("dots")
        self.box("bursts")
        span, bursts, size = (RULER + (row + 0.5) * TRACK for row in range(3))
        self.drag(at(6, span), -second, 0)
        self.drag(at(2, size), 1.5 * second, 0)
        self.browser.press(".")
        self.click(at(1, bursts))
        self.browser.press("Delete", "Delete")
        expected = expected.replace("stop: 7", "stop: 6").replace("3: 0.2", "4.6: 0.2")
        expected = expected.replace("{at: 2, count: 3}, ", "")
        self.assertEqual(self.saved(), expected)

        x, y = at(0, 10)
        self.browser.call("Input.dispatchMouseEvent", type="mouseWheel", x=x, y=y, deltaX=0, deltaY=-500)
        self.box(".timeline [aria-orientation=horizontal][aria-valuenow]:not([aria-valuenow='100']) div")
        self.browser.press(*"++", "Home", "End")
        self.frame_becomes(99)
        left, _, width, _ = self.box(CANVAS)
        self.assertTrue(left < self.box(".playhead")[0] < left + width)
        self.assertLess(self.box(".timeline [aria-orientation=horizontal] div")[2], width / 4)

    def test_cues_are_dragged_snapped_copied_and_deleted(self):
        self.write("dot.yaml", "emitters: {dot: {bursts: 1, life: 0.5}}\n")
        self.open_scene(SHOW)
        self.box("60 bpm")
        at, second = self.measure()
        lane = RULER + MUSIC + LANE / 2

        self.drag(at(1.5, lane), 1.85 * second, 0)
        expected = SHOW.replace("at: 1,", "at: 2.75,")
        self.assertEqual(self.saved(), expected, "the break, and not the lift, lands on a beat")

        self.drag(at(9.2, lane), 0.15 * second, 0, held=["Ctrl"])
        self.assertRegex(self.saved(), r"at: 8\.1\d* \+ index", "Ctrl suspends snapping")
        self.browser.press("Ctrl+z")
        self.settle()
        self.drag(at(9.2, lane), 3 * second, 0)
        expected = expected.replace("8 + index", "11 + index")
        self.assertEqual(self.saved(), expected)

        self.drag(at(18, lane + LANE), -17 * second, -LANE)
        self.wait(lambda: self.text_of("Selected in the timeline") == "2 cues selected")
        self.browser.press(",", ",")
        self.assertEqual(self.saved(), expected.replace("2.75", "2.55").replace("11 + index", "10.8 + index"))
        self.browser.press("Ctrl+z", "Ctrl+z", "Escape")
        self.settle()

        self.drag(at(3.2, lane), 3 * second, 0, held=["Alt"])
        self.settle()
        self.browser.press("Ctrl+c")
        self.x_of(16)
        self.settle()
        self.browser.press("Ctrl+v")
        self.settle()
        self.click(at(3.2, lane))
        self.click(at(11.2, lane), held=["Shift"])
        self.browser.press("Delete")
        x, y = at(12.1, lane)
        phrase = {"mimeType": "application/x-sparkreel-phrase", "data": "Gold Comet"}
        data = {"items": [phrase], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.browser.call("Input.dispatchDragEvent", type=kind, x=x, y=y, data=data)
        self.wait(lambda: self.text_of("Selected in the timeline").endswith("Gold Comet"))
        lines = [line.split(", set")[0] for line in self.saved().splitlines()[5:]]
        self.assertEqual(lines, ['  - {at: 5.75, shell: 1" Red Peony', '  - {at: 14.75, shell: 1" Red Peony',
                                 "  - {burst_at: 12, shell: Gold Comet}"])

    def test_a_sheet_keeps_its_other_columns(self):
        sheet = 'burst time,shell,crew\r\n4,"1"" Red Peony",Ann\r\n12,"1"" Blue Peony",Bo\r\n'
        self.open_scene(sheet, "show.csv")
        self.x_of(0)
        self.browser.press("ArrowDown", "ArrowDown", ">")
        self.assertEqual(self.saved(), sheet.replace("12,", "13,"))

    def test_a_cue_lands_where_it_is_dragged_in_slow_motion(self):
        self.write("dot.yaml", "emitters: {dot: {bursts: 1, life: 0.5}}\n")
        self.open_scene("size: [64, 36]\nfps: 10\nduration: 10\ntime_scale: {over_time: {0: 1, 4: 0.5}, ease: hold}\n"
                        "cues: [{at: 2, effect: dot.yaml}]\n")
        at, second = self.measure()
        self.drag(at(2.2, RULER + TRACK + LANE / 2), 6 * second, 0)
        self.assertIn("{at: 6, effect", self.saved(), "4 s at full speed and 4 s at half")
