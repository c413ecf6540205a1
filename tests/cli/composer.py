"""A running `sparkreel edit`, its API, and its page in headless Chromium."""

import http.client
import json
import os
import struct
import subprocess
import time
from urllib.parse import parse_qs, urlencode, urlsplit

from browser import Browser, needs_chromium
from support import PATIENCE, PROGRAM, Case


class Editor:
    def __init__(self, folder, home, *arguments):
        environment = {**os.environ, "XDG_STATE_HOME": str(home)}
        self.process = subprocess.Popen([PROGRAM, "edit", "--no-open", *map(str, arguments)], cwd=folder,
                                        env=environment, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        address = urlsplit(self.url)
        self.port, self.token = address.port, parse_qs(address.query)["token"][0]

    def close(self):
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE)

    def request(self, method, target, body=None, **headers):
        """The status and the body."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, target, body, {"Content-Type": "application/json", **headers})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def post(self, route, **body):
        return self.request("POST", f"/api/{route}?{urlencode({'token': self.token})}", json.dumps(body))

    def call(self, route, **body):
        status, answer = self.post(route, **body)
        assert status == 200, (status, answer)
        return json.loads(answer)

    def frame(self, text, **body):
        """What is known of the frame, and its picture's file."""
        usual = {"path": "scene.yaml", "sets": [], "lane": "view", "frame": 0, "within": [160, 90], "quality": "exact"}
        status, answer = self.post("frame", **{**usual, "text": text, **body})
        assert status == 200, (status, answer)
        end = 4 + struct.unpack_from("<I", answer)[0]
        return json.loads(answer[4:end]), answer[end:]


class EditorCase(Case):
    def edit(self, *arguments):
        """Starts the program in the test's folder."""
        editor = Editor(self.folder, self.folder / ".state", *arguments)
        self.addCleanup(editor.close)
        return editor


@needs_chromium
class PageCase(EditorCase):
    """Works the page with the mouse and the keyboard. A control is named by a CSS selector, or by its label or text."""

    def open(self, *arguments):
        self.editor = self.edit(*arguments)
        self.browser = Browser(self.folder / ".browser")
        self.addCleanup(self.browser.close)
        self.addCleanup(lambda: self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), []))
        self.browser.open(self.editor.url, size=(1280, 720))

    def open_scene(self, text, name="scene.yaml", *options):
        self.scene = self.folder / name
        self.scene.write_bytes(text.encode())
        self.open(name, *options)
        self.settle()

    def wait(self, condition):
        """Until a script, or a function, gives something true. Returns that."""
        deadline = time.monotonic() + PATIENCE / 5
        while not (found := condition() if callable(condition) else self.browser.value(condition)):
            self.assertLess(time.monotonic(), deadline, condition)
            time.sleep(0.02)
        return found

    def settle(self):
        """Until the viewport shows the present text at the present frame, or has found its error."""
        self.browser.evaluate("new Promise(requestAnimationFrame)")
        self.wait("!!document.querySelector('[aria-label=Viewport] [aria-busy=false]')")

    def find(self, name):
        """A script that gives the element. An open dialog is searched first."""
        return f"""((name) => {{
            const root = document.querySelector("dialog[open]") ?? document;
            if (/^[.\\[#]/.test(name)) return root.querySelector(name);
            const all = [...root.querySelectorAll("*")].filter((each) => each.getClientRects().length);
            return all.find((each) => each.getAttribute("aria-label") === name) ??
                all.findLast((each) => each.textContent.trim() === name);
        }})({json.dumps(name)})"""

    def box(self, name):
        """Left, top, width and height, once it is there and holds still: a pop-up is placed a frame after it is made."""
        return self.wait(f"""(async (found) => {{
            if (!found) return null;
            found.scrollIntoView({{block: "nearest", inline: "nearest"}});
            const measure = () => (({{x, y, width, height}}) => [x, y, width, height])(found.getBoundingClientRect());
            const before = measure();
            await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            return found.isConnected && String(before) === String(measure()) ? before : null;
        }})({self.find(name)})""")

    def middle(self, name):
        x, y, width, height = self.box(name)
        return x + width / 2, y + height / 2

    def text_of(self, name):
        self.box(name)
        return self.browser.value(f"((found) => found.value ?? found.innerText)({self.find(name)})")

    def click(self, name, **how):
        self.drag(name, 0, 0, **how)

    def drag(self, start, dx, dy, **how):
        """From a control's middle, or from a point. See Browser.drag."""
        self.browser.drag(*(self.middle(start) if isinstance(start, str) else start), dx, dy, **how)

    def fill(self, name, text):
        self.click(name)
        self.browser.press("Ctrl+a")
        self.browser.type(text)
        self.browser.press("Enter")

    def saved(self):
        """Saves, and gives the file's text."""
        self.browser.press("Ctrl+s")
        self.wait("!document.title.startsWith('•')")
        return self.scene.read_bytes().decode()
