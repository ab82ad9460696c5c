import csv
import io
import json

import pytest
from PIL import Image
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
    set_under_more,
    upload,
)
from tests.tokenizers.conftest import reference


@pytest.fixture
def page(open_page):
    return opened(open_page(ADDRESS))


def test_opens_on_an_example_with_the_word_grid(open_page):
    page = opened(open_page("/"))
    expect_counts(page, editor(page).input_value(), ["o200k_base", "cl100k_base", "mistral-tekken"])
    cells = page.locator(".tp-grid tr", has_text="cl100k_base").locator("[data-id]")
    expect(cells).to_have_count(6)
    assert cells.evaluate_all("all => all.map(e => +e.dataset.id)")[:3] == [1171, 2579, 6161]
    assert cells.last.bounding_box()["y"] < 900

    page.get_by_label("Word", exact=True).fill("<b>")
    page.get_by_role("button", name="More forms").click()
    page.get_by_role("button", name="Trailing space").click()
    expect(page.locator(".tp-grid thead th").last).to_have_text("“<b> ”")


def test_typing_undo_and_composition(page):
    editor(page).fill("")
    expect_counts(page, "")
    page.keyboard.type("crisp 🦉 rye")
    expect_counts(page, "crisp 🦉 rye")
    page.keyboard.press("Home")
    page.keyboard.press("Delete")
    expect_counts(page, "risp 🦉 rye")
    page.keyboard.press("Control+z")
    expect_counts(page, "crisp 🦉 rye")
    page.keyboard.press("End")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "ねこ", "selectionStart": 2, "selectionEnd": 2}
    )
    expect_counts(page, "crisp 🦉 ryeねこ")
    keyboard.send("Input.insertText", {"text": "猫"})
    expect_counts(page, "crisp 🦉 rye猫")
    for name in THREE:
        assert drawn_ids(page, name) == reference(name)("crisp 🦉 rye猫")


def test_drawing_rules(page):
    text = "שלום 42 עולם\n雪の夜 👩‍🔬\n<img src=x onerror=a()> **b** &amp;\u200b"
    paste(page, text)
    expect_counts(page, text)
    old = column(page, "r50k_base")
    assert old.locator(".row").all_text_contents() == text.replace("\u200b", "").split("\n")
    assert drawn_ids(page, "r50k_base") == reference("r50k_base")(text)
    parts = str(len(reference("r50k_base")("雪")))
    expect(old.locator(".split", has_text="雪")).to_have_attribute("data-parts", parts)
    expect(old.locator(".split", has_text="👩‍🔬")).to_have_count(1)
    expect(old.locator("em")).to_have_attribute("data-label", "ZWSP")
    hebrew = column(page, "o200k_base").locator(".row").first.locator("> span")
    assert hebrew.first.bounding_box()["x"] > hebrew.nth(2).bounding_box()["x"]


def test_arabic_is_as_wide_in_tokens_as_joined(page):
    paste(page, "المكتبات")
    expect_counts(page, "المكتبات")
    measure = """row => {
      const width = () => { const r = new Range(); r.selectNodeContents(row);
                            return r.getBoundingClientRect().width; };
      const inTokens = width();
      row.textContent = row.textContent;
      return [inTokens, width()];
    }"""
    in_tokens, joined = column(page, "r50k_base").locator(".row").evaluate(measure)
    assert in_tokens == pytest.approx(joined, abs=1)


def test_half_a_surrogate_pair_and_a_data_url_get_a_hint(page):
    editor(page).evaluate(
        "area => { area.value = 'a\\udc00 data:image/png;base64,AAAA';"
        " area.dispatchEvent(new InputEvent('input')); }"
    )
    expect_counts(page, "a\ufffd data:image/png;base64,AAAA")
    expect(page.locator(".hints")).to_contain_text("U+FFFD")
    expect(page.locator(".hints")).to_contain_text("counted as text")


@pytest.mark.parametrize("by", ["mouse", "touch", "keyboard"])
def test_pointing_at_a_token(open_page, by):
    page = opened(open_page("/?t=cl100k_base&t=gpt2", phone=by == "touch"), "gpt2")
    paste(page, "a red fox")
    expect_counts(page, "a red fox", ["cl100k_base", "gpt2"])
    token = column(page, "gpt2").locator("[data-id]").nth(1)
    if by == "keyboard":
        column(page, "gpt2").focus()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowRight")
    else:
        token.hover() if by == "mouse" else token.tap()
    expect(page.locator(".details td")).to_have_text(["2266", "Ġred", "20 72 65 64"])
    expect(column(page, "cl100k_base").locator(".lit")).to_have_attribute("data-id", "2579")


def test_switches(open_page):
    names = ["cl100k_base", "bert"]
    page = opened(open_page("/?t=cl100k_base&t=bert"), "bert")
    text = "Go 🦉<|endoftext|>"
    paste(page, text)
    expect_counts(page, text, names)
    expect(column(page, "bert").locator(".changed")).to_have_text("Go")
    expect(column(page, "bert")).to_contain_text("1 unknown token")
    set_under_more(page, "Special tokens")
    expect_counts(page, text, names, special=True)
    set_under_more(page, "Added tokens")
    expect_counts(page, text, names, special=True, added=True)
    expect(column(page, "bert").locator(".added")).to_have_text(["[CLS]", "[SEP]"])
    page.get_by_role("button", name="Differences").click()
    expect(column(page, "cl100k_base").locator(".special.disputed")).to_have_text("<|endoftext|>")
    expect(column(page, "cl100k_base").locator(".row > :not(.disputed)")).to_have_text("Go")
    page.get_by_role("button", name="IDs", exact=True).click()
    expect(page.locator(".live.ids")).to_be_visible()


def test_line_ends_of_an_uploaded_file(page):
    text = "Maß\r\nGrüße\r\nrye\n"
    upload(page, "notes.txt", text.encode("utf-16"))
    expect_counts(page, text)
    expect(page.locator(".bar")).to_contain_text("mixed, as uploaded")
    expect(page.locator(".bar")).to_contain_text("UTF-16; its byte order mark is not counted")
    expect(column(page, "r50k_base").locator('em[data-label="CR"]')).to_have_count(2)
    page.keyboard.press("Escape")
    set_under_more(page, "LF")
    expect_counts(page, "Maß\nGrüße\nrye\n")
    set_under_more(page, "As uploaded")
    expect_counts(page, text)
    editor(page).press("!")
    expect_counts(page, "!Maß\r\nGrüße\r\nrye\r\n")
    expect(page.locator(".bar")).to_contain_text("mixed line ends all CRLF")


def test_bad_files_are_named_and_the_text_stays(page):
    editor(page).fill("keep me")
    upload(page, "**a**.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    expect(page.get_by_role("alert")).to_contain_text("**a**.txt is not a text file")
    upload(page, "broken.json", b'{"model": ', slot=1)
    expect(page.get_by_role("alert")).to_contain_text("broken.json is not a valid tokenizer.json")
    expect(editor(page)).to_have_value("keep me")
    expect_counts(page, "keep me")


def test_an_example_can_be_taken_back(page):
    editor(page).fill("my own words")
    page.get_by_role("combobox", name="Example").click()
    page.get_by_role("option", name="Numbers").click()
    expect(editor(page)).not_to_have_value("my own words")
    page.get_by_role("button", name="Bring back my text").click()
    expect_counts(page, "my own words")


def test_an_uploaded_tokenizer_is_its_owners_alone(page, open_page, shared):
    path = shared / "vocab" / "voyage-stand-in.json"
    upload(page, "mine.json", path.read_bytes(), slot=1)
    count = str(len(reference(str(path))(editor(page).input_value())))
    expect(column(page, "mine.json")).to_have_attribute("data-count", count)
    page.reload()
    expect(column(page, "mine.json")).to_have_attribute("data-count", count)
    stranger = open_page("/?t=mine.json")
    expect(column(stranger, "mine.json")).to_have_attribute("data-state", "error")


def test_each_column_fails_or_estimates_on_its_own(open_page):
    page = opened(open_page("/?t=gpt4o&t=GPT-4&t=gpt-6-astra&t=voyage-2"), "voyage-2")
    expect(column(page, "gpt4o")).to_contain_text("Did you mean gpt-4o")
    expect(column(page, "gpt-6-astra")).to_contain_text("counted with o200k_base")
    paste(page, "sun" + " sun" * 4100)
    expect(column(page, "GPT-4")).to_have_attribute("data-count", "4101")
    page.get_by_role("button", name="cut after character 15,999").click()
    expect(column(page, "voyage-2").locator(".truncated").first).to_be_in_viewport()


def test_copying_and_saving(page, visit):
    text = "=1+1 <b>麒</b>"
    paste(page, text)
    expect_counts(page, text)
    expected, tools = reference("cl100k_base")(text), column(page, "cl100k_base")
    tools.get_by_role("button", name="Copy IDs").click()
    expect(page.locator(".notice")).to_have_text("The IDs are copied.")
    assert json.loads(page.evaluate("navigator.clipboard.readText()")) == expected

    def saved(within, label):
        with page.expect_download() as download:
            within.get_by_role("button", name=label).click()
        return download.value.path().read_bytes()

    assert [record["id"] for record in json.loads(saved(tools, "JSON"))] == expected
    rows = list(csv.DictReader(io.StringIO(saved(tools, "CSV").decode("utf-8-sig"))))
    assert ([int(row["id"]) for row in rows], rows[0]["text"]) == (expected, "'=")
    picture = Image.open(io.BytesIO(saved(page, "Picture")))
    assert len(picture.convert("RGB").getcolors(1 << 24)) > 100
    exported = visit("about:blank")
    exported.set_content(saved(page, "HTML").decode())
    expect(exported.locator("section .row")).to_have_text([text] * 3)
