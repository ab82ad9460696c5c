"""Compare in Firefox. Playwright cannot drive a stock Firefox, so this speaks WebDriver BiDi."""

import itertools
import json
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from tests.browser.compare import ADDRESS, THREE
from tests.tokenizers.conftest import reference

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="needs Firefox on PATH")

# Resolves with the expression's first true value. `live` is the root of the live view.
UNTIL = """new Promise((resolve) => {
  const poll = () => {
    const roots = [...document.querySelectorAll("*")].map((element) => element.shadowRoot);
    const live = roots.find((root) => root?.querySelector(".live"));
    const value = live && (%s);
    value ? resolve(JSON.stringify(value)) : setTimeout(poll, 50);
  };
  poll();
})"""


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers = socket, itertools.count()
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(timeout=60))).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def until(self, expression):
        script = {"expression": UNTIL % expression, "target": {"context": self.tab}}
        return json.loads(
            self.call("script.evaluate", **script, awaitPromise=True)["result"]["value"]
        )

    def act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.call("input.performActions", context=self.tab, actions=[source])


@pytest.fixture
def firefox(tmp_path):
    # With no DNS, Firefox cannot call its maker.
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [FIREFOX, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            listening = next(line for line in process.stderr if "BiDi listening" in line)
            with connect(listening.split()[-1] + "/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.kill()


def test_typing_and_clicking_a_token(firefox, app_url):
    firefox.call(
        "browsingContext.navigate",
        context=firefox.tab,
        url=app_url.replace("localhost", "127.0.0.1") + ADDRESS,
    )
    firefox.until(
        """live.querySelector("[data-count]") && (window.area = live.querySelector("textarea"),
           area.focus(), area.select(), true)"""
    )
    text = "crisp 雪 red"
    firefox.act("key", [{"type": t, "value": key} for key in text for t in ("keyDown", "keyUp")])
    for name in THREE:
        drawn = f"""[...live.querySelectorAll('[data-tokenizer="{name}"] [data-id]')]
            .map((token) => token.dataset.id).join()"""
        assert firefox.until(f"{drawn} === '{','.join(map(str, reference(name)(text)))}'")

    box = firefox.until('live.querySelector("section .row > :last-child").getBoundingClientRect()')
    move = {"type": "pointerMove", "x": int(box["right"]) - 4, "y": int(box["y"]) + 8}
    firefox.act(
        "pointer", [move, *({"type": t, "button": 0} for t in ("pointerDown", "pointerUp"))]
    )
    assert firefox.until(
        f"area.selectionStart === {text.index(' red')} && live.activeElement === area"
    )
