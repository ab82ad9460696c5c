import csv
import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from tests.browser.compare import (
    ADDRESS,
    THREE,
    choose_example,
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
from tokenprism.examples import EXAMPLES

EIGHT = [
    *THREE,
    "mistral-v3",
    "llama-3.3-70b",
    "llama-4-maverick",
    "mistral-small-2603",
    "llama-3.1-8b",
]

# The IDs whose boxes lie wholly inside the window's width.
IDS_IN_SIGHT = """row => [...row.querySelectorAll('[data-id]')].filter((token) => {
  const { left, right, width } = token.getBoundingClientRect();
  const label = getComputedStyle(token, '::after').content;
  return width > 0 && left >= 0 && right <= innerWidth && label.includes(token.dataset.id);
}).map((token) => +token.dataset.id)"""


@pytest.fixture
def page(open_page):
    return opened(open_page(ADDRESS))


def word(page):
    return page.get_by_label("Word", exact=True)


def test_the_first_screen_and_the_grid(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    expect_counts(page, editor(page).input_value())
    expect(column(page, "llama4").locator(".heading > *")).to_have_text(["Llama 4", "llama4"])
    expect(column(page, "llama3").locator(".row").last).to_be_in_viewport(ratio=1)
    page.get_by_text("Legend").click()
    expect(page.get_by_text("Each box is one token")).to_be_in_viewport()

    heads, first_row = (
        page.locator(".tp-forms thead .row"),
        page.locator(".tp-forms tbody tr").first,
    )
    word(page).fill("θάλασσα")
    expect(heads.last).to_have_text("“ ΘΑΛΑΣΣΑ”")
    forms = [space + form for form in ("θάλασσα", "Θάλασσα", "ΘΑΛΑΣΣΑ") for space in ("", " ")]
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 720})
        expect(first_row).to_be_visible()
        assert first_row.evaluate(IDS_IN_SIGHT) == [
            i for f in forms for i in reference("llama3")(f)
        ]

    page.set_viewport_size({"width": 1280, "height": 720})
    word(page).fill("مكتبة")
    expect(heads).to_have_count(2)
    cell = first_row.locator("td").first
    letters, chip = (cell.locator(part).first.bounding_box() for part in (".joined", ".id-line b"))
    assert letters["x"] + letters["width"] == pytest.approx(chip["x"] + chip["width"], abs=3)

    page.get_by_text("More forms").click()
    page.get_by_label("Your own forms").fill("<b> ")
    page.keyboard.press("Escape")
    page.get_by_text("More forms").click()
    expect(page.locator("textarea")).to_have_count(1)
    word(page).fill("a")
    expect(heads).to_have_text(["“a”", "“ a”", "“A”", "“ A”", "“<b> ”"])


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

    # A paste of this size is answered in two frames.
    text = "".join(f"Stop {n} is on the left.\n" for n in range(250))
    paste(page, text)
    expect_counts(page, text)
    expect(column(page, "llama3").locator(".row").last).to_have_text("Stop 249 is on the left.")
    expect(column(page, "llama3").locator(".row").last).to_be_in_viewport()


def test_drawing_rules(page):
    text = "שלום 42 עולם\n麒の夜 👩‍🔬\n<img src=x onerror=a()> **b** &amp;\u200b"
    paste(page, text)
    expect_counts(page, text)
    llama = column(page, "llama3")
    assert llama.locator(".row").all_text_contents() == text.replace("\u200b", "").split("\n")
    assert drawn_ids(page, "llama3") == reference("llama3")(text)
    parts = str(len(reference("llama3")("麒")))
    expect(llama.locator(".split", has_text="麒")).to_have_attribute("data-parts", parts)
    expect(llama.locator(".split", has_text="👩‍🔬")).to_have_count(1)
    expect(llama.locator("em")).to_have_attribute("data-label", "ZWSP")
    hebrew = llama.locator(".row").first.locator("> span")
    assert hebrew.first.bounding_box()["x"] > hebrew.nth(2).bounding_box()["x"]

    paste(page, "المكتبات")
    expect_counts(page, "المكتبات")
    measure = """row => {
      const width = () => { const r = new Range(); r.selectNodeContents(row);
                            return r.getBoundingClientRect().width; };
      const inTokens = width();
      row.textContent = row.textContent;
      return [inTokens, width()];
    }"""
    in_tokens, joined = column(page, "llama3").locator(".row").evaluate(measure)
    assert in_tokens == pytest.approx(joined, abs=1)

    editor(page).evaluate(
        "area => { area.value = 'a\\udc00 data:image/png;base64,AAAA';"
        " area.dispatchEvent(new InputEvent('input')); }"
    )
    expect_counts(page, "a\ufffd data:image/png;base64,AAAA")
    expect(page.locator(".hints")).to_contain_text("U+FFFD")
    expect(page.locator(".hints")).to_contain_text("counted as text")


def test_pointing_at_a_token_and_clicking_it(page):
    text = "🦉 a red uncharacteristic fox"
    paste(page, text)
    expect_counts(page, text)
    [red] = reference("llama3")(" red")
    column(page, "llama3").locator(f'[data-id="{red}"]').hover()
    expect(page.locator(".details td")).to_have_text([str(red), " red", "20 72 65 64"])
    expect(column(page, "llama4").locator(".lit")).to_have_text(" red")

    column(page, "llama3").get_by_text("character", exact=True).click()
    expect(word(page)).to_have_value("uncharacteristic")
    page.keyboard.type("-")
    expect_counts(page, "🦉 a red un-characteristic fox")

    page.mouse.move(0, 0)
    column(page, "llama4").focus()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(editor(page)).to_be_focused()
    expect(editor(page)).to_have_js_property("selectionStart", 0)


def test_on_a_phone_columns_are_stacked_and_tokens_are_in_sight(open_page):
    page = opened(open_page(ADDRESS, phone=True), "llama3")
    token = column(page, "llama3").locator("[data-id]").nth(1)
    expect(token).to_be_in_viewport(ratio=1)
    assert len({column(page, name).bounding_box()["x"] for name in THREE}) == 1
    token.tap()
    expect(word(page)).to_have_value("roses")
    expect(page.locator(".details td").first).to_have_text(str(reference("llama3")(" roses")[0]))
    page.locator(".totals").tap()
    expect(page.locator(".details")).to_be_hidden()


def tiny_bert():
    tokenizer = Tokenizer(
        models.WordPiece({"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "go": 3}, unk_token="[UNK]")
    )
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return tokenizer.to_str().encode()


def test_switches_and_an_uploaded_tokenizer(open_page):
    page, text = opened(open_page("/?t=llama3")), "Go 🦉<|eot_id|>"
    paste(page, text)
    upload(page, "broken.json", b'{"model": ', slot=1)
    expect(page.get_by_role("alert")).to_contain_text("broken.json")
    upload(page, "mine.json", tiny_bert(), slot=1)
    mine, llama = column(page, "mine.json"), column(page, "llama3")
    expect(mine.locator(".changed")).to_have_text("Go")
    expect(mine).to_contain_text("1 unknown token")
    expect(llama.locator(".fewest")).to_be_visible()
    page.keyboard.press("Escape")
    set_under_more(page, "Special tokens")
    expect_counts(page, text, ["llama3"], special=True)
    page.get_by_role("button", name="Differences").click()
    expect(llama.locator(".special.disputed")).to_have_text("<|eot_id|>")
    expect(llama.locator(".row > :not(.disputed)")).to_have_text("Go")
    set_under_more(page, "Added tokens")
    expect_counts(page, text, ["llama3"], special=True, added=True)
    page.reload()
    expect(mine.locator(".added")).to_have_text(["[CLS]", "[SEP]"])


def test_line_ends_of_an_uploaded_file(page):
    text, bar = "Maß\r\nGrüße\r\nrye.\n", page.locator(".bar")
    editor(page).fill("keep me")
    upload(page, "**a**.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    expect(page.get_by_role("alert")).to_contain_text("**a**.txt is not a text file")
    expect_counts(page, "keep me")
    upload(page, "notes.txt", text.encode("utf-16"))
    expect(bar).to_contain_text("20 bytes · line ends: mixed, as uploaded")
    expect(bar).to_contain_text("UTF-16; its byte order mark is not counted")
    expect(column(page, "llama3").locator('em[data-label="CR"]')).to_have_count(2)
    page.keyboard.press("Escape")
    set_under_more(page, "LF")
    expect(bar).to_contain_text("18 bytes · line ends: LF")
    set_under_more(page, "As uploaded")
    expect(bar).to_contain_text("20 bytes")
    editor(page).press("!")
    expect(bar).to_contain_text("22 bytes · line ends: CRLF")
    expect(bar).to_contain_text("mixed line ends all CRLF")

    page.evaluate("navigator.clipboard.writeText('!one\\ntwo.\\n')")
    for keys, figures in [
        ("Control+z", "20 bytes · line ends: mixed"),
        ("Control+Shift+z", "22 bytes · line ends: CRLF"),
        ("Control+a Delete", "0 bytes"),
        ("Control+z", "22 bytes · line ends: CRLF"),
        ("Control+a Control+v", "10 bytes · line ends: LF"),
        ("Control+z", "22 bytes · line ends: CRLF"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        expect(bar).to_contain_text(figures)


def test_my_text_comes_back_after_two_examples_and_a_reload(page):
    editor(page).fill("my own words")
    for name in ("Numbers", "Code"):
        choose_example(page, name)
        expect_counts(page, EXAMPLES[name])
    page.reload()
    expect_counts(page, EXAMPLES["Code"])
    page.get_by_role("button", name="Bring back my text").click()
    expect_counts(page, "my own words")


def test_eight_columns_wrap_and_export(open_page, visit):
    page = opened(open_page("/?" + "&".join(f"t={name}" for name in EIGHT)))
    text = "=1+1 <b>麒</b>"
    paste(page, text)
    expect(page.locator("[data-state=ready]")).to_have_count(8)
    expect_counts(page, text)
    assert len({column(page, name).bounding_box()["y"] for name in EIGHT}) == 2

    page.get_by_text("Export", exact=True).click()
    page.locator('[data-column="llama4"]').get_by_role("button", name="Copy IDs").click()
    expect(page.locator(".notice")).to_have_text("The IDs are copied.")
    assert json.loads(page.evaluate("navigator.clipboard.readText()")) == reference("llama4")(text)

    files = []
    page.on("download", lambda file: files.append(file))
    with page.expect_download(lambda _: len(files) == 3):
        page.locator("[data-export=csv]").evaluate_all("all => all.slice(0, 3).map(b => b.click())")
    tables = {file.suggested_filename: file.path().read_text("utf-8-sig") for file in files}
    for name in THREE:
        rows = csv.DictReader(io.StringIO(tables[f"{name}-tokens.csv"]))
        assert [int(row["id"]) for row in rows] == reference(name)(text)

    def saved(label):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        return download.value.path().read_bytes()

    picture = Image.open(io.BytesIO(saved("Picture")))
    assert picture.width < 6 * picture.height
    assert len(picture.convert("RGB").getcolors(1 << 24)) > 100
    exported = visit("about:blank")
    exported.set_content(saved("HTML").decode())
    expect(exported.locator("section .row")).to_have_text([text] * 8)
