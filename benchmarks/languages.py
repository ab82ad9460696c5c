"""Opening the Languages page, a live count of FLORES-200, and typing in another tab meanwhile."""

import shutil
import statistics
from dataclasses import replace

import tiktoken
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.common import SHARED, best_of
from tests.servers import serve
from tokenprism import load
from tokenprism.languages.measuring import measure
from tokenprism.languages.paths import read_paths

ARCHIVE = SHARED / "flores" / "flores200_dataset.tar.gz"
BARS = ".barlayer .point"

# Milliseconds from a key to the frame that shows its count.
TIME_A_KEY = """async (column, area) => {
  const before = column.dataset.count, start = performance.now();
  area.value += " a";
  area.dispatchEvent(new InputEvent("input"));
  while ((column.dataset.count ?? before) === before) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def live_run() -> None:
    corpus = read_paths([ARCHIVE])
    sentences = [sentence for column in corpus.columns.values() for sentence in column]
    for name in ("o200k_base", "cl100k_base"):
        encoding, tokenizer = tiktoken.get_encoding(name), load(name)
        plain = best_of(1, lambda: [len(encoding.encode(one)) for one in sentences])  # noqa: B023
        # A copy of the corpus has no cached counts.
        ours = best_of(1, lambda: measure(replace(corpus), tokenizer))  # noqa: B023
        print(
            f"204 languages in {name}: {ours:.1f} s, {plain / ours:.2f}x as fast as a plain loop"
            " (target 1.5x)"
        )


def compare_page(browser: Browser, url: str) -> Page:
    page = browser.new_context().new_page()
    page.goto(url)
    page.locator("[data-count]").nth(2).wait_for()
    page.wait_for_timeout(1_000)
    return page


def opening(browser: Browser, url: str) -> None:
    def open_languages() -> None:
        page.get_by_role("link", name="Languages").click()
        page.locator(BARS).first.wait_for()

    page = compare_page(browser, url)
    page.wait_for_timeout(5_000)  # A person looks at Compare first, while the server warms up.
    for visit in ("first visit to a new server", "later visit"):
        print(f"Opening the page, {visit}: {best_of(1, open_languages):.2f} s (target 1 s)")
        page.get_by_role("link", name="Compare").click()
        page.locator("[data-count]").first.wait_for()
    page.close()


def time_a_key(page: Page) -> float:
    area = page.locator("textarea").first.element_handle()
    return float(page.locator("[data-count]").first.evaluate(TIME_A_KEY, area))


def typing_meanwhile(browser: Browser, url: str) -> None:
    typist, counter = compare_page(browser, url), browser.new_context().new_page()
    idle = [time_a_key(typist) for _ in range(40)]
    counter.goto(f"{url}/languages?t=o200k_base&t=cl100k_base")  # Claude would take minutes.
    counter.get_by_text("Your translations", exact=True).click()
    counter.locator("input[type=file]").first.set_input_files(ARCHIVE)
    counter.get_by_text("Counting with").wait_for()
    busy = []
    while not counter.locator(BARS).count():
        busy.append(time_a_key(typist))
    print(
        f"A key in another tab: {statistics.median(idle):.0f} ms idle; during the run"
        f" {statistics.median(busy):.0f} ms, at worst {max(busy):.0f} ms ({len(busy)} keys)"
    )


def main() -> None:
    live_run()
    with serve() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        opening(browser, server.url)
        typing_meanwhile(browser, server.url)


if __name__ == "__main__":
    main()
