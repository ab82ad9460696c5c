"""A step of the merge slider and a search of 200,000 tokens, against an empty Streamlit rerun.

Each is timed in Chromium, from the key press to the paint of its answer. The empty app has one
widget and one line of text, and runs with this project's Streamlit settings.
"""

import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from components.state import links
from tests.servers import serve

TARGET = 2
ROUNDS = 30
QUERIES = ["e", "ing", " th", "мир", "的", "2579"]
EMPTY_APP = """
import streamlit as st
step = st.slider("Step", 0, 20)
query = st.text_input("Search", live="150ms")
st.html(f'<p class="lead">{step} {query}</p>')
"""

# Resolves once the lead lines have changed and that frame has been painted.
ARM = """() => {
  const read = () => [...document.querySelectorAll('.lead')].map(e => e.textContent).join();
  const before = read();
  window.sample = new Promise(resolve => addEventListener('keydown', event => {
    const painted = new MessageChannel();
    painted.port1.onmessage = () => resolve(performance.now() - event.timeStamp);
    const check = () =>
      read() !== before ? painted.port2.postMessage(0) : requestAnimationFrame(check);
    requestAnimationFrame(check);
  }, {once: true, capture: true}));
}"""


def timed(widget: Locator, key: str, prepare: Callable[[], None] = lambda: None) -> float:
    page = widget.page
    page.wait_for_timeout(200)
    page.evaluate(ARM)
    prepare()
    page.keyboard.press(key)
    return float(page.evaluate("window.sample"))


def step(page: Page, turn: int) -> float:
    slider = page.get_by_role("slider")
    return timed(slider, "ArrowLeft" if turn // 10 % 2 else "ArrowRight", slider.focus)


def search(page: Page, turn: int) -> float:
    # Enter sends at once, so the pause that a live field waits for is not counted.
    field = page.get_by_label("Search")
    return timed(field, "Enter", lambda: field.fill(QUERIES[turn % len(QUERIES)]))


def opened(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    page.wait_for_selector(".lead", timeout=120_000)
    return page


def main() -> None:
    cases = [("Merge slider", "step_through", step), ("Vocabulary search", "vocabulary", search)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        script = Path(folder) / "empty.py"
        script.write_text(EMPTY_APP)
        run = [sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with serve() as app, serve(command=[*run, "--server.port"]) as empty:
            for name, tab, act in cases:
                ours = opened(browser, f"{app.url}/learn")
                ours.goto(f"{app.url}/learn{links.pack({'learn_tab': tab})}")
                ours.wait_for_selector(".forest, .shares")
                bare = opened(browser, empty.url)
                # Taking turns spreads the machine's other work over both.
                times = [(act(ours, turn), act(bare, turn)) for turn in range(ROUNDS)]
                taken, floor = map(median, zip(*times, strict=True))
                print(
                    f"{name}: {taken:.0f} ms, empty rerun {floor:.0f} ms, "
                    f"ratio {taken / floor:.2f} (target: at most {TARGET})"
                )
                ours.close()
                bare.close()


if __name__ == "__main__":
    main()
