"""Each feature through Python, the command line and the page, on a small and a large input.

Prints a Markdown table of seconds. The inputs are FLORES-200 sentences in several languages,
which nothing was tuned on. Python and the page are warm; the command line starts a process.
`--small` runs only the small inputs.
"""

import csv
import io
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

import tokenprism
from benchmarks.common import best_of, sample, source
from tests.browser import compare
from tests.servers import serve
from tokenprism.images.catalog import DEFAULT_MODELS
from tokenprism.images.reading import image_size
from tokenprism.languages.measuring import measure
from tokenprism.languages.own.files import read_translations

LANGUAGES = {"en": "eng_Latn", "de": "deu_Latn", "hi": "hin_Deva", "ja": "jpn_Jpan"}
NAME = "o200k_base"


@dataclass
class Case:
    label: str
    python: Callable[[], object]
    command: list[object]
    page: Callable[[Page], Callable[[], None]] | None = None
    """Gets the page ready, and returns what is to be timed."""
    path: str = f"/?t={NAME}"


def mixed_text(size: int) -> str:
    return "".join(sample(code, size // len(LANGUAGES)) for code in LANGUAGES.values())


def text_cases(folder: Path, size: int) -> list[Case]:
    tokenizer, text = tokenprism.load(NAME), mixed_text(size)
    file = folder / f"{size}.txt"
    file.write_text(text, "utf-8")
    count, budget = str(tokenizer.count(text)), size // 10

    def upload(page: Page) -> Callable[[], None]:
        compare.opened(page)
        page.get_by_role("button", name="Upload").first.click()

        def timed() -> None:
            page.locator("input[type=file]").first.set_input_files(file)
            page.locator(f'[data-tokenizer="{NAME}"][data-count="{count}"]').wait_for()

        return timed

    def export(page: Page) -> Callable[[], None]:
        upload(page)()
        page.keyboard.press("Escape")

        def timed() -> None:
            with page.expect_download() as started:
                page.locator("[data-export=csv]").first.dispatch_event("click")
            started.value.path()  # The file streams, so its start says nothing.

        return timed

    of = f"{size:,} characters"
    return [
        Case(f"Count, {of}", partial(tokenizer.count, text), ["count", file], upload),
        Case(f"Every token, {of}", partial(tokenizer.tokenize, text), ["show", file], export),
        Case(f"Trim, {of}", partial(tokenizer.trim, text, budget), ["trim", file, "--max", budget]),
        Case(f"Split, {of}", partial(tokenizer.split, text, 200), ["split", file, "--max", 200]),
    ]


def request_case(folder: Path, size: int) -> Case:
    lines = mixed_text(size).splitlines()
    messages = [
        {"role": ["user", "assistant"][at // 10 % 2], "content": "\n".join(lines[at : at + 10])}
        for at in range(0, len(lines), 10)
    ]
    body = {"model": "gpt-5.6-sol", "messages": messages}
    file = folder / f"{size}.json"
    file.write_text(json.dumps(body, ensure_ascii=False), "utf-8")
    total = tokenprism.request_tokens(body).tokens

    def upload(page: Page) -> Callable[[], None]:
        page.get_by_role("button", name="Open", exact=True).first.click()
        dialog = page.get_by_role("dialog")

        def timed() -> None:
            dialog.get_by_label("Files").set_input_files(file)
            dialog.get_by_role("button", name="Open", exact=True).click()
            page.locator(f'[data-total="{total}"]').wait_for()

        return timed

    work = partial(tokenprism.request_tokens, body)
    return Case(f"Request, {size:,} characters", work, ["request", file], upload, "/prompt")


def images_case(folder: Path, number: int) -> Case:
    photo = io.BytesIO()
    Image.effect_mandelbrot((4000, 2250), (-2, -1, 1, 1), 50).convert("RGB").save(photo, "JPEG")
    files = [folder / f"photo{index}.jpg" for index in range(number)]
    for file in files:
        file.write_bytes(photo.getvalue())

    model = DEFAULT_MODELS[0]
    tokens = tokenprism.image_tokens(4000, 2250, model).tokens

    def count() -> None:
        for file in files:
            tokenprism.image_tokens(*image_size(file.read_bytes(), file.name), model)

    def upload(page: Page) -> Callable[[], None]:
        def timed() -> None:
            page.locator("input[type=file]").first.set_input_files(files)
            page.locator(f'[data-model="{model}"][data-tokens="{tokens}"]').first.wait_for()
            page.locator('[data-test-script-state="notRunning"]').wait_for()

        return timed

    return Case(f"Photos, {number}", count, ["image", *files], upload, "/images")


def translations_case(folder: Path, rows: int) -> Case:
    columns = [source(code).splitlines() for code in LANGUAGES.values()]
    file = folder / f"{rows}.csv"
    with file.open("w", encoding="utf-8", newline="") as table:
        body = ([f"k{n}", *(f"{c[n % len(c)]} {n}" for c in columns)] for n in range(rows))
        csv.writer(table).writerows([["key", *LANGUAGES], *body])

    def count() -> object:
        return measure(read_translations([(file.name, file.read_bytes())]), tokenprism.load(NAME))

    def upload(page: Page) -> Callable[[], None]:
        page.get_by_text("Your translations", exact=True).click()
        page.locator("input[type=file]").first.wait_for(state="attached")

        def timed() -> None:
            page.locator("input[type=file]").first.set_input_files(file)
            page.get_by_role("tab", name="Costliest strings").wait_for()
            page.locator(".barlayer .point").first.wait_for()
            page.locator('[data-test-script-state="notRunning"]').wait_for()

        return timed

    command = ["languages", file, "-t", NAME]
    return Case(f"Translations, {rows:,} rows", count, command, upload, f"/languages?t={NAME}")


def dataset_case(folder: Path, rows: int) -> Case:
    lines, tokenizer = mixed_text(100_000).splitlines(), tokenprism.load(NAME)
    texts = [f"{lines[number % len(lines)]} {number}" for number in range(rows)]
    file = folder / f"{rows}.jsonl"
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")

    def upload(page: Page) -> Callable[[], None]:
        page.get_by_role("tab", name="Data set").click()
        page.get_by_text("of 800 rows").wait_for()

        def timed() -> None:
            page.locator(".st-key-files_dataset input[type=file]").set_input_files(file)
            page.get_by_text(f"of {rows:,} rows").wait_for()

        return timed

    work = partial(tokenizer.count_many, texts)
    return Case(f"Data set, {rows:,} rows", work, ["dataset", file], upload, f"/files?t={NAME}")


def run(arguments: list[object]) -> None:
    command = [sys.executable, "-m", "tokenprism", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def in_page(page: Page, url: str, case: Case) -> str:
    if case.page is None:
        return ""
    page.set_default_timeout(120_000)
    page.goto(url + case.path)
    expect(page.get_by_role("button", name="Share")).to_be_visible(timeout=60_000)
    page.wait_for_timeout(2000)
    timed = case.page(page)
    page.wait_for_timeout(500)
    return f"{best_of(1, timed):.2f}"


def main() -> None:
    with tempfile.TemporaryDirectory() as name, serve() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        folder, sizes = Path(name), (2_000, 1_000_000)
        by_size = [[*text_cases(folder, size), request_case(folder, size)] for size in sizes]
        cases = [case for pair in zip(*by_size, strict=True) for case in pair]
        cases += [images_case(folder, 1), images_case(folder, 50)]
        cases += [translations_case(folder, 50), translations_case(folder, 20_000)]
        cases += [dataset_case(folder, 50), dataset_case(folder, 100_000)]
        print("| Feature | Python | Command line | Page |\n|---|--:|--:|--:|")
        for case in cases[::2] if "--small" in sys.argv else cases:
            python, command = best_of(2, case.python), best_of(2, partial(run, case.command))
            with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
                shown = in_page(page, server.url, case)
            print(f"| {case.label} | {python:.4f} | {command:.2f} | {shown} |", flush=True)


if __name__ == "__main__":
    main()
