"""A long text: the window, the caret, and typing through interruptions."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.compare import (
    ADDRESS,
    THREE,
    column,
    drawn_ids,
    editor,
    expect_counts,
    opened,
    paste,
)
from tests.servers import serve
from tests.tokenizers.conftest import reference

LINES = 7_000
TEXT = "".join(f"Line {n} says the ferry leaves {'very ' * (n % 7)}soon.\n" for n in range(LINES))

IN_VIEW = """section => {
  const top = section.querySelector('header').getBoundingClientRect().bottom;
  const bottom = section.closest('.scroller').getBoundingClientRect().bottom;
  return [...section.querySelectorAll('.row')]
    .map(row => [row.textContent, row.getBoundingClientRect()])
    .filter(([, box]) => box.bottom > top && box.top < bottom)
    .map(([text, box]) => [text, Math.round(box.top - top)]);
}"""


def settled_view(page, least=6):
    """The rows in view, once they have stopped changing and are level in every column."""
    views = earlier = None
    for _ in range(100):
        page.wait_for_timeout(80)
        earlier, views = views, [column(page, name).evaluate(IN_VIEW) for name in THREE]
        if views == earlier and len(views[0]) >= least:
            break
    assert views[0] == views[1] == views[2]
    return views[0]


def first_line(view):
    return int(re.search(r"\d+", view[0][0])[0])


def test_scrolling_and_jumping(open_page):
    page = opened(open_page(ADDRESS))
    paste(page, TEXT)
    expect_counts(page, TEXT)
    # The view follows the caret, though no column had rows when the paste was first answered.
    assert settled_view(page)[-1][0] == TEXT.splitlines()[-1]
    scroller = page.locator(".scroller")
    for share in [0.5, 0, 1, 0.87]:
        scroller.evaluate("(e, share) => { e.scrollTop = share * e.scrollHeight; }", share)
        view = settled_view(page)
        assert first_line(view) == pytest.approx(share * LINES, abs=0.03 * LINES)
        rows = column(page, "llama3").locator(".row").all_text_contents()
        assert "\n".join(rows) in TEXT
        assert drawn_ids(page, "llama3") == reference("llama3")("\n".join(rows) + "\n")
        if share in (0, 1):
            assert view[-share][0] == TEXT.splitlines()[-share]

    # Through several windows and back, the text moves by exactly what was scrolled.
    start = settled_view(page)
    for step in [300] * 3 + [-300] * 3:
        before = dict(settled_view(page))
        scroller.evaluate("(e, step) => { e.scrollTop += step; }", step)
        moved = [before[text] - y for text, y in settled_view(page) if text in before]
        assert moved[0] == pytest.approx(step, abs=3)
    assert first_line(settled_view(page)) == pytest.approx(first_line(start), abs=1)

    # A switch keeps the place, and a click takes the editor there.
    line = first_line(settled_view(page))
    page.get_by_role("button", name="IDs", exact=True).click()
    expect(page.locator(".live.ids")).to_be_visible()
    assert first_line(settled_view(page, least=3)) == line
    page.get_by_role("button", name="IDs", exact=True).click()
    expect(page.locator(".live.ids")).to_have_count(0)
    assert first_line(settled_view(page)) == line
    row = column(page, "llama4").locator(".row", has_text=f"Line {line + 3} ")
    row.locator("span").first.hover()
    expect(page.locator(".line-number")).to_have_text(f"Line {line + 4:,}")
    token = row.locator("span").first.bounding_box()
    page.mouse.click(token["x"] + 5, token["y"] + token["height"] + 2)  # just misses it
    expect(editor(page)).to_have_js_property("selectionStart", TEXT.index(f"Line {line + 3} "))
    scrolled = editor(page).evaluate("area => area.scrollTop / area.scrollHeight")
    assert scrolled * LINES == pytest.approx(line, abs=8)

    caret = TEXT.index("Line 4321 ")
    editor(page).evaluate("(e, at) => { e.focus(); e.setSelectionRange(at, at); }", caret)
    page.keyboard.type("Zq")
    expect_counts(page, TEXT[:caret] + "Zq" + TEXT[caret:])
    assert any(text.startswith("ZqLine 4321 ") for text, _ in settled_view(page))

    # Stacked columns show the same place, whichever of them is scrolled.
    page.set_viewport_size({"width": 390, "height": 844})
    expect(scroller).to_have_count(3)
    scroller.last.evaluate("e => { e.scrollTop = 0.25 * e.scrollHeight; }")
    for name in THREE:
        expect(column(page, name).locator(".row").first).to_contain_text(
            re.compile(r"Line 17\d\d ")
        )
    lines = [first_line(column(page, name).evaluate(IN_VIEW)) for name in THREE]
    assert max(lines) - min(lines) <= 1

    editor(page).fill("mine")
    page.evaluate("navigator.clipboard.writeText('x'.repeat(5_000_001))")
    page.keyboard.press("Control+v")
    expect(page.locator(".notice")).to_contain_text("over the page's limit of 5,000,000")
    expect(editor(page)).to_have_value("mine")


def test_typing_flat_out_across_reruns_and_a_restart(visit):
    words = "pack my box with five dozen liquor jugs "
    with serve() as server:
        page = opened(visit(server.url + "/?t=llama3", console_errors=True))
        editor(page).fill("")
        page.get_by_role("button", name="IDs", exact=True).evaluate(
            "button => [20, 90, 160].forEach(ms => setTimeout(() => button.click(), ms))"
        )
        page.keyboard.type(words * 2, delay=2)
        expect_counts(page, words * 2, ["llama3"])
    page.keyboard.type(words)
    expect(page.locator(".notice")).to_contain_text("Reconnecting")
    expect(column(page, "llama3")).not_to_have_attribute("data-count", re.compile("."))
    page.get_by_text("Export", exact=True).click()
    page.get_by_role("button", name="JSON").click()  # it waits for the server
    editor(page).focus()
    with page.expect_download(timeout=60_000) as download, serve(port=server.port):
        expect_counts(page, words * 3, ["llama3"])
        saved = json.loads(download.value.path().read_bytes())
        assert [record["id"] for record in saved] == reference("llama3")(words * 3)
        page.keyboard.type(words)
        expect_counts(page, words * 4, ["llama3"])
        expect(editor(page)).to_have_value(words * 4)
        assert drawn_ids(page, "llama3") == reference("llama3")(words * 4)
