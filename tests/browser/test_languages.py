import csv
import io
import json
import re

import tiktoken
from playwright.sync_api import expect

from tests.languages.files import DE, EN, ROWS, delimited
from tokenprism.languages.sample import sample_corpus

ADDRESS = "/languages?t=cl100k_base"
MARKUP = "<b>**x**<img src=y>"


def encode(text):
    return tiktoken.get_encoding("cl100k_base").encode_ordinary(text)


def count(texts):
    return sum(len(encode(text)) for text in texts)


def click(page, target):
    """Plotly lays a cover over its marks, and takes a click only after a hover."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_role("button").first.click()
    text = download.value.path().read_text("utf-8-sig")
    return {row["language"]: row for row in csv.DictReader(io.StringIO(text))}


def search(page, query):
    page.get_by_label("Search", exact=True).fill(query)
    page.keyboard.press("Enter")


def first_ids(page):
    tokens = page.get_by_role("dialog").locator(".tp-tokens").first.locator("[data-id]")
    expect(tokens.first).to_be_visible()
    return tokens.evaluate_all("all => all.map(token => +token.dataset.id)")


def test_it_opens_on_flores_with_both_measures_on_the_first_screen(open_page, flores):
    page = open_page("/languages")
    bars = page.locator(".barlayer .point")
    expect(bars).to_have_count(2 * 15 * 3)
    expect(page.get_by_text("NLLB Team")).to_be_visible()
    hindi, english = count(flores["hin_Deva"]), count(flores["eng_Latn"])
    left, right = page.locator(".barlayer").all()
    expect(left).to_contain_text(f"{hindi / len(''.join(flores['hin_Deva'])):.2f}")
    expect(right).to_contain_text(f"{hindi / english:.2f}×")
    expect(page.locator(".ytick").last).to_be_in_viewport()
    assert len(downloaded(page)) == 204


def test_a_click_on_a_bar_shows_a_sentence_again_and_again(open_page):
    page = open_page(ADDRESS)
    page.get_by_text("Built-in sample", exact=True).click()
    expect(page.get_by_text("model-translated")).to_be_visible()
    for _ in range(2):
        page.wait_for_timeout(500)
        click(page, page.locator(".barlayer .point").nth(1))
        expect(page.get_by_role("dialog")).to_contain_text("Spanish in cl100k_base")
        assert first_ids(page) == encode(sample_corpus().columns["spa_Latn"][0])
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_heat_map_leads_to_a_sentence_of_the_users_archive(open_page, shared, flores):
    page = open_page(ADDRESS, dark=True)
    page.get_by_role("tab", name="Heat map of all").click()
    expect(page.locator(".ytick")).to_have_count(204)
    search(page, "yoruba")
    expect(page.locator(".ytick")).to_have_text(["Yoruba"])
    expect(page.locator(".heatmaplayer")).to_contain_text(re.compile(r"\? \d+%"))
    click(page, page.locator(".scatterlayer .point").first)
    expect(page.get_by_role("button", name="Download FLORES-200")).to_be_visible()
    page.get_by_role("button", name="Use my copy").click()
    page.locator("input[type=file]").set_input_files(shared / "flores" / "flores200_dataset.tar.gz")
    expect(page.get_by_role("dialog", name="The same sentence")).to_contain_text(
        f"Yoruba in cl100k_base: {len(encode(flores['yor_Latn'][0]))} tokens"
    )


def test_the_scatter_filters_by_script_on_a_phone(open_page):
    page = open_page("/languages", phone=True)
    page.get_by_role("tab", name="One against another").click()
    expect(page.locator(".scatterlayer .point")).to_have_count(204)
    page.get_by_placeholder("All scripts").evaluate("box => box.scrollIntoView({block: 'center'})")
    page.get_by_placeholder("All scripts").click()
    page.keyboard.type("Hebr")
    page.get_by_role("option", name="Hebrew").click()
    expect(page.locator(".scatterlayer .point")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_tokenizer_without_figures_is_offered_the_text_or_the_sample(open_page):
    page = open_page(ADDRESS + "&t=voyage-4&t=t5")
    expect(page.get_by_text("No figures are shipped for voyage-4")).to_be_visible()
    expect(page.locator(".barlayer").first).to_contain_text("% unknown")
    expect(page.locator(".barlayer .point")).to_have_count(2 * 15 * 2)
    page.get_by_role("radio", name="Built-in sample").click()
    expect(page.locator(".barlayer .point")).to_have_count(2 * 15 * 3)


def test_a_locale_folder_names_its_kindest_tokenizer(open_page, tmp_path):
    texts = {"en": "Save your changes", "hi": "अपने बदलाव सहेजें"}
    for code, text in texts.items():
        (tmp_path / code).mkdir()
        (tmp_path / code / "app.json").write_text(json.dumps({"save": text}))
    (tmp_path / "index.ts").write_text("export {}")
    page = open_page(ADDRESS + "&t=o200k_base")
    page.get_by_text("Your translations", exact=True).click()
    page.locator("input[webkitdirectory]").set_input_files(tmp_path)
    english, hindi = map(len, tiktoken.get_encoding("o200k_base").encode_batch([*texts.values()]))
    expect(page.get_by_text(f"in hi: o200k_base, at {hindi / english:.2f}×")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_own_files_count_beside_a_broken_one_and_stay_text(open_page):
    page = open_page(ADDRESS)
    page.get_by_text("Your translations", exact=True).click()
    files = {
        "app.csv": delimited([["Release 4"], [], *ROWS], ";").encode("utf-16"),
        f"={MARKUP}.json": b'{"save": "Guardar los cambios de hoy"}',
        "fr.json": b"{",
    }
    page.locator("input[type=file]").first.set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_role("alert")).to_contain_text("fr.json: It is not valid JSON")
    expect(page.locator(".ytick", has_text=MARKUP)).to_have_count(2)
    total = f"{count(DE)} tokens · {count(DE) / count(EN):.2f}×"
    expect(page.locator("td", has_text=total)).to_have_count(1)
    rows = downloaded(page)
    assert [int(rows[code]["tokens"]) for code in ("en", "de")] == [count(EN), count(DE)]
    assert rows[f"'={MARKUP}"]["left_out"] == "2"

    page.get_by_role("tab", name="Costliest strings").click()
    expect(page.locator("td", has_text="Guardar los cambios de hoy")).to_have_count(1)
    page.get_by_role("link", name="Images").click()
    expect(page.get_by_role("tab", name="Costliest strings")).to_have_count(0)
    page.get_by_role("link", name="Languages").click()
    expect(page.locator("td", has_text="Guardar los cambios de hoy")).to_have_count(1)
