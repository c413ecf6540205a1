"""Headless Chromium, driven over its DevTools pipe."""

import base64
import json
import os
import select
import shutil
import signal
import subprocess
import unittest

from support import PATIENCE

CHROMIUM = shutil.which("chromium")
needs_chromium = unittest.skipUnless(CHROMIUM, "chromium is absent")

KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40, "Delete": 46, "F2": 113}
MODIFIERS = {"Alt": 1, "Ctrl": 2, "Shift": 8}
# Its sandbox cannot start in most containers. No name resolves, so the browser's own services reach nothing.
FLAGS = ["--headless", "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
         "--no-first-run", "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1280,1100"]


class Browser:
    def __init__(self, profile):
        # Chromium reads descriptor 3 and writes 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *FLAGS,
                   f"--user-data-dir={profile}"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.DEVNULL, bufsize=0, start_new_session=True)
        self.unread, self.events, self.calls, self.session = b"", [], 0, {}

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = self.process.stdout.read(1 << 16) if ready else b""
            assert more, "chromium stopped answering"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            pass
        assert "result" in message, message
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page, size=None):
        """A file, or an address."""
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Page.setLifecycleEventsEnabled", enabled=True)
        if size:
            self.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=1, mobile=False)
        loader = self.call("Page.navigate", url=page if isinstance(page, str) else page.as_uri())["loaderId"]
        while ("load", loader) not in [(event["name"], event["loaderId"]) for event in self.seen("Page.lifecycleEvent")]:
            self.receive()

    def reload(self):
        loads = len(self.seen("Page.loadEventFired"))
        self.call("Page.reload")
        while len(self.seen("Page.loadEventFired")) == loads:
            self.receive()

    def evaluate(self, expression, **options):
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, **options)
        assert "exceptionDetails" not in answer, answer
        return answer["result"]

    def value(self, expression):
        return self.evaluate(expression, returnByValue=True).get("value")

    def press(self, *keys):
        """Such as "a", "Enter" or "Ctrl+Shift+z"."""
        for chord in keys:
            *held, key = chord.split("+") if len(chord) > 1 else [chord]
            text = "" if held else "\r" if key == "Enter" else key if len(key) == 1 else ""
            code = KEY_CODES.get(key, ord(key.upper()) if len(key) == 1 and (key.isalnum() or key == " ") else 0)
            event = {"key": key, "windowsVirtualKeyCode": code, "modifiers": sum(MODIFIERS[each] for each in held)}
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def drag(self, x, y, dx=0, dy=0, button="left", held=(), clicks=1):
        """A click, if it goes nowhere."""
        def send(kind, share, **more):
            self.call("Input.dispatchMouseEvent", type=kind, x=x + dx * share, y=y + dy * share,
                      modifiers=sum(MODIFIERS[each] for each in held), **more)

        send("mouseMoved", 0)
        send("mousePressed", 0, button=button, clickCount=clicks)
        for share in (0.5, 1) if dx or dy else ():
            send("mouseMoved", share, button=button)
        send("mouseReleased", 1, button=button, clickCount=clicks)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
