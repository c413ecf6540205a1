"""check --junit and --report, read back by Python's parsers and by Chromium."""

import base64
import json
import os
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
from browser import Browser, needs_chromium
from support import Case, one

ODD_EMITTER = "</p><script>document.title='run'</script>&amp;\"]]>\x1b\uffff"
ODD_FILE = os.fsdecode(b"<b id='x'>\x01\xff\xc3\xa9.yaml")


def scene(emitter="dot", color="red", speed=0.5, **keys):
    return {"size": "160x90", "fps": 10, "duration": 2, "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0]},
            "emitters": {emitter: one(velocity=[speed, 0, 0], size=1, color=color, draw={"as": "disc"})}, **keys}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


class Reports(Case):
    def check_a_mixture(self):
        names = [self.write(name, scene()) for name in ("same.yaml", "tinted.yaml", "moved.yaml")]
        self.sparkreel("check", *names, "--update")
        self.write("tinted.yaml", scene(color="blue"))
        self.write("moved.yaml", scene(speed=0.7))
        names += [self.write("broken.yaml", "emiters: {}"), self.write("new.yaml", scene()),
                  self.write("wrong.yaml", scene(expect=["empty", {"count": 5}]))]
        self.sparkreel("check", *names, "--expect-only", "--junit", "out/junit.xml", "--report", "report", status=2)

    def check_odd_names(self):
        self.write(ODD_FILE, scene(ODD_EMITTER, expect=[{"empty": {"emitter": ODD_EMITTER}}]))
        return self.sparkreel("check", ODD_FILE, "--json", "--expect-only", "--junit", "junit.xml", "--report", "report",
                              status=1)

    def test_junit_has_a_case_for_each_scene(self):
        self.check_a_mixture()
        suite = ElementTree.fromstring(self.read("out/junit.xml")).find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["6", "4", "1"])
        self.assertEqual({case.get("name"): [(part.tag, part.get("type")) for part in case] for case in suite}, {
            "same.yaml": [], "tinted.yaml": [("failure", "simulation")], "moved.yaml": [("failure", "simulation")],
            "broken.yaml": [("error", "error")], "new.yaml": [("failure", "missing")],
            "wrong.yaml": [("failure", "expect")]})
        self.assertEqual(len(suite[5][0].text.splitlines()), 2)

    def test_the_page_holds_its_pictures_and_needs_nothing_else(self):
        self.check_a_mixture()
        self.assertEqual(os.listdir(self.folder / "report"), ["index.html"])
        page = Page(self.read("report/index.html"))
        self.assertIn("5 of 6 scenes failed", page.text)
        self.assertLess(page.text.index("wrong.yaml"), page.text.index("same.yaml"))
        links = [value for _, keys in page.tags for key, value in keys.items() if key in ("src", "href")]
        self.assertEqual({link[:5] for link in links}, {"data:"})
        for role, channel in ("before", 0), ("after", 2):
            source = next(keys["src"] for _, keys in page.tags if keys.get("class") == role)
            self.write("picture.png", base64.b64decode(source.split(",")[1], validate=True))
            light = np.frombuffer(self.decode("picture.png", "rgb24"), np.uint8).reshape(-1, 3).sum(0)
            self.assertEqual(light.argmax(), channel)

    def test_names_stay_text(self):
        result = json.loads(self.check_odd_names().stdout)["scenes"][0]
        self.assertEqual((result["scene"], result["emitter"]), ("<b id='x'>\x01\ufffd\xe9.yaml", ODD_EMITTER))
        file, emitter = "<b id='x'>\u2401\ufffd\xe9.yaml", ODD_EMITTER[:-2]
        case = ElementTree.fromstring(self.read("junit.xml")).find("testsuite/testcase")
        self.assertEqual(case.get("name"), file)
        self.assertIn(emitter, case[0].get("message"))
        page = Page(self.read("report/index.html"))
        self.assertIn(file, page.text)
        self.assertIn(emitter, page.text)
        self.assertEqual([tag for tag, _ in page.tags if tag in ("script", "b")], ["script"])

    def test_a_report_that_cannot_be_written_is_a_failure(self):
        name = self.scene(scene(expect=[{"count": 1}]))
        for option in "--junit", "--report":
            self.assertIn("scene.yaml/x", self.sparkreel("check", name, option, "scene.yaml/x", status=3).stderr)

    @needs_chromium
    def test_the_page_works_by_keyboard(self):
        self.check_a_mixture()
        browser = Browser(self.folder / "profile")
        self.addCleanup(browser.close)
        browser.open(self.folder / "report/index.html")

        def focused(selector, question):
            return browser.value(f"document.activeElement.closest('.scene').querySelector('{selector}').{question}")

        def light_on_screen():
            """Which of red, green and blue there is most of in the wipe."""
            box = focused(".wipe", "getBoundingClientRect().toJSON()")
            self.write("screen.png", browser.screenshot())
            screen = np.frombuffer(self.decode("screen.png", "rgb24"), np.uint8)
            screen = screen.reshape(-1, self.probe("screen.png")["width"], 3)
            return screen[int(box["top"]):int(box["bottom"]), int(box["left"]):int(box["right"])].sum((0, 1)).argmax()

        browser.press("Tab", "ArrowRight", "ArrowRight", "ArrowLeft")
        self.assertEqual(focused(".name", "textContent"), "tinted.yaml")
        self.assertEqual(focused(".wipe", "style.getPropertyValue('--wipe')"), "51%")
        browser.press("End")
        self.assertEqual(light_on_screen(), 0)
        browser.press("Home")
        self.assertEqual(light_on_screen(), 2)

        def shown():
            self.assertEqual(focused(".wipe .after", "src"), focused(".frame:not([hidden]) .after", "src"))
            return focused("output", "textContent")[:4], focused(".wipe .after", "src")

        first = shown()
        browser.press(".")
        second = shown()
        self.assertEqual((first[0], second[0]), ("1 of", "2 of"))
        self.assertNotEqual(first[1], second[1])
        browser.press(",")
        self.assertEqual(shown(), first)
        browser.press("Tab", "Tab", "Enter")
        self.assertEqual(shown(), second)

        browser.press("j", "j")
        self.assertEqual(focused(".name", "textContent"), "broken.yaml")
        browser.press("k", "b", "b")
        self.assertEqual(focused(".name", "textContent"), "moved.yaml")
        self.assertEqual(browser.value("getComputedStyle(document.images[0]).backgroundColor"), "rgb(255, 255, 255)")

        self.assertEqual(browser.seen("Runtime.exceptionThrown") + browser.seen("Log.entryAdded"), [])
        asked = {event["request"]["url"][:5] for event in browser.seen("Network.requestWillBeSent")}
        self.assertLessEqual(asked, {"file:", "data:"})
