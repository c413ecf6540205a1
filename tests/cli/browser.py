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

KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}
# Its sandbox cannot start in most containers. No name resolves, so the browser's own services reach nothing.
FLAGS = ["--headless", "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
         "--no-first-run", "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1280,1100"]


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

    def open(self, path):
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Page.setLifecycleEventsEnabled", enabled=True)
        loader = self.call("Page.navigate", url=path.as_uri())["loaderId"]
        while ("load", loader) not in [(event["name"], event["loaderId"]) for event in self.seen("Page.lifecycleEvent")]:
            self.receive()

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def press(self, *keys):
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
