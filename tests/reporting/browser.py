"""A headless Chromium, driven through its DevTools pipe: real keys, history, downloads and screen sizes."""

import json
import subprocess
from itertools import count

# The pipe is on descriptors 3 and 4.
_LAUNCH = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
_OPTIONS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]


class Browser:
    def __init__(self, program, profile):
        command = [program, *_OPTIONS, "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        self._process = subprocess.Popen(
            ["sh", "-c", _LAUNCH, "sh", *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._ids, self._unread, self._events, self._session = count(1), b"", [], {}
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        self.send("Page.enable")
        self.send("Runtime.enable")

    def close(self):
        self._process.terminate()
        self._process.communicate()

    def send(self, method, **params):
        request = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._receive()).get("id") != request["id"]:
            pass
        assert "error" not in message, message
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            chunk = self._process.stdout.read1()
            assert chunk, "Chromium has quit"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown", message
        self._events.append(message)
        return message

    def wait_for(self, event, **params):
        while not any(
            m.get("method") == event and params.items() <= m["params"].items() for m in self._events
        ):
            self._receive()
        self._events.clear()

    def open(self, address, width=1280, height=800):
        self.send(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self._visit("about:blank")
        self._visit(address)

    def _visit(self, url):
        self._events.clear()
        self.send("Page.navigate", url=url)
        self.wait_for("Page.loadEventFired")

    def run(self, script):
        reply = self.send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True, userGesture=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, expression="node.textContent"):
        return self.run(f"[...document.querySelectorAll({json.dumps(selector)})].map((node) => {expression})")

    def click(self, selector):
        self.run(f"document.querySelector({json.dumps(selector)}).click()")

    def choose(self, control, value):
        event = "input" if control == "search" else "change"
        self.each(
            f"#{control}", f"(node.value = {json.dumps(value)}, node.dispatchEvent(new Event('{event}')))"
        )

    def press(self, key, code, text=""):
        self.send("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text=text)
        self.send("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)

    def leave_and_return(self):
        history = self.send("Page.getNavigationHistory")
        self._visit("about:blank")
        self.send("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"]]["id"])
        self.wait_for("Page.frameNavigated")
        self.run("document.readyState === 'complete' || new Promise((done) => (onpageshow = () => done()))")

    def back(self):
        self.run(
            "new Promise((done) => (addEventListener('popstate', () => setTimeout(done)), history.back()))"
        )
