import csv
import io
import json

from llama_models.llama3.tokenizer import Tokenizer
from playwright.sync_api import expect

from tests.languages.files import DE, EN, ROWS, count, delimited
from tokenprism.languages.sample import sample_corpus

MARKUP = "<b>**x**<img src=y>"


def click(page, target):
    """Plotly lays a cover over its marks, and takes a click only after a hover."""
    hover = page.locator(".hovertext")
    for _ in range(20):  # The chart may be drawn again under the pointer.
        box = target.bounding_box()
        page.mouse.move(0, 0)
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=5)
        if hover.count():
            break
    expect(hover).to_be_visible()
    page.mouse.down()
    page.mouse.up()


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("tabpanel").get_by_role("button", name="CSV").click()
    text = download.value.path().read_text("utf-8-sig")
    return {row["language"]: row for row in csv.DictReader(io.StringIO(text))}


def test_from_the_opening_chart_to_a_sentence_and_a_csv(open_page):
    page = open_page("/languages")
    expect(page.locator(".barlayer .point")).to_have_count(2 * 15 * 3)
    expect(page.get_by_text("Fewest tokens among the 3 chosen")).to_be_in_viewport()
    expect(page.locator(".barlayer").first).to_contain_text("≈")
    expect(page.get_by_text("NLLB Team")).to_be_visible()

    page.get_by_role("tab", name="Table").click()
    page.get_by_label("Search", exact=True).fill("kazakh")  # With no Enter before the click.
    assert list(downloaded(page)) == ["kaz_Cyrl"]
    table = page.get_by_test_id("stDataFrame")
    table.hover()
    button = page.get_by_role("tabpanel").get_by_role("button", name="CSV").bounding_box()
    toolbar = table.get_by_test_id("stElementToolbarButtonContainer").bounding_box()
    assert button["y"] + button["height"] <= toolbar["y"]

    page = open_page("/languages?t=llama3", phone=True, dark=True)
    page.get_by_role("tab", name="One against another").click()
    expect(page.locator(".scatterlayer .point")).to_have_count(204)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_click_on_the_heat_map_shows_a_sentence(open_page):
    page = open_page("/languages?t=llama3")
    page.get_by_role("tab", name="Heat map of all").click()
    page.get_by_label("Search", exact=True).fill("spanish")
    page.keyboard.press("Enter")
    expect(page.locator(".ytick")).to_have_text(["Spanish"])
    click(page, page.locator(".scatterlayer .point").first)
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("button", name="Download FLORES-200")).to_be_visible()
    tokens = dialog.locator(".tp-tokens").first.locator("[data-id]")
    sentence = sample_corpus().columns["spa_Latn"][0]
    expected = Tokenizer.get_instance().encode(sentence, bos=False, eos=False)
    expect(tokens).to_have_count(len(expected))
    assert tokens.evaluate_all("all => all.map(token => +token.dataset.id)") == expected


def test_own_files_are_read_asked_about_and_corrected(open_page, tmp_path):
    page = open_page("/languages?t=llama3")
    page.get_by_text("Your translations", exact=True).click()
    files = {
        "app.csv": delimited([["Release 4"], [], *ROWS], ";").encode("utf-16"),
        f"{MARKUP}.json": b'{"save": "Guardar los cambios de hoy"}',
        "fr.json": b"{",
    }
    page.locator("input[type=file]").first.set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    alerts = page.get_by_role("alert")
    expect(alerts).to_contain_text(["fr.json: It is not valid JSON", f"language of {MARKUP}.json"])
    total = f"{count(DE)} tokens · {count(DE) / count(EN):.2f}×"
    expect(page.locator("td", has_text=total)).to_have_count(1)

    # The table is a canvas. Its first row is the question.
    page.get_by_test_id("stDataFrame").first.click(position={"x": 30, "y": 50})
    expect(page.locator("td[aria-selected=true]")).to_have_text(f"{MARKUP}.json")
    page.keyboard.press("ArrowRight")
    expect(page.locator("td[aria-selected=true]")).not_to_have_text(f"{MARKUP}.json")
    page.keyboard.press("Enter")
    page.locator("#portal textarea").fill(f"={MARKUP}")
    page.keyboard.press("Enter")
    expect(page.locator(".ytick", has_text=MARKUP)).to_have_count(2)
    expect(alerts).to_have_count(1)
    rows = downloaded(page)
    assert [int(rows[code]["tokens"]) for code in ("en", "de")] == [count(EN), count(DE)]
    assert rows[f"'={MARKUP}"]["left_out"] == "2"

    for code, text in {"hi": "अपने बदलाव सहेजें", "ja": "変更を保存"}.items():
        (tmp_path / code).mkdir()
        (tmp_path / code / "app.json").write_text(json.dumps({"save": text}))
    page.locator("input[webkitdirectory]").set_input_files(tmp_path)
    expect(page.locator(".ytick")).to_have_count(2 * 5)

    page.get_by_role("tab", name="Costliest strings").click()
    page.get_by_role("link", name="Learn").click()
    expect(page.get_by_role("tab", name="Lessons")).to_be_visible()
    page.get_by_role("link", name="Languages").click()
    expect(page.locator("td", has_text="Guardar los cambios de hoy")).to_have_count(1)
