import csv
import io

import pytest
from playwright.sync_api import expect

from tests.images.files import exif, picture, video
from tokenprism import image_tokens
from tokenprism.images.reading import image_size


@pytest.fixture
def page(open_page):
    page = open_page("/images")
    expect_tokens(page, "gpt-4o", 765)
    return page


def card(page, model):
    return page.locator(f'[data-model="{model}"]')


def expect_tokens(page, model, tokens):
    expect(card(page, model)).to_have_attribute("data-tokens", str(tokens))


def upload(page, files):
    page.locator("input[type=file]").set_input_files(
        [
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
            for name, data in files.items()
        ]
    )


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def fill(page, label, value):
    page.get_by_label(label, exact=True).fill(value)
    page.get_by_label(label, exact=True).blur()


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_the_example_then_a_typed_size(page):
    expect(card(page, "gpt-4o").locator(".picture")).to_be_in_viewport(ratio=1)
    expect(card(page, "gpt-4o").get_by_text("Image tokens have no IDs")).to_be_in_viewport()
    expect(card(page, "gemini-3.8-flash")).to_contain_text("Estimate")
    expect(card(page, "gpt-4o")).to_contain_text("$1.91 for 1,000 pictures")
    expect(card(page, "gemini-3.8-flash").locator("svg")).to_have_count(0)

    tiles, patches = card(page, "gpt-4o"), card(page, "claude-opus-5-6")
    box = tiles.locator(".picture").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.6, box["y"] + box["height"] * 0.2)
    expect(tiles.get_by_role("status")).to_have_text(
        "Tile in row 1, column 2:170 tokens, $0.000425"
    )
    expect(tiles.locator(".magnifier")).to_have_count(0)
    patches.locator(".picture").focus()
    page.keyboard.press("ArrowDown")
    expect(patches.get_by_role("status")).to_contain_text("Patch in row 2, column 1:1 token,")
    expect(patches.locator(".magnifier")).to_be_visible()

    page.get_by_text("Just a size").click()
    expect_tokens(page, "claude-opus-5-6", 2691)
    fill(page, "Width in pixels", "9000")
    expect(card(page, "claude-opus-5-6")).to_contain_text("refuses a side above 8000 px")
    choose(page, "Detail", "low")
    expect_tokens(page, "gpt-4o", 85)

    page.get_by_role("combobox", name="Models").fill("gpt-5")  # a part of many newer names
    page.keyboard.press("Enter")
    expect_tokens(page, "gpt-5", 70)


def test_many_files_with_a_broken_one(page):
    marked_up = "=<i>**a**.jpg"
    files = {
        "<b>_bad_.png": b"no picture",
        "small.heic": picture(200, 200, "HEIF"),
        marked_up: picture(1200, 600, "JPEG", exif=exif(6)),
    }
    upload(page, files)
    expect(page.get_by_role("alert")).to_contain_text("<b>_bad_.png is not a PNG")
    expect(card(page, "gpt-4o")).to_contain_text("All 2 files: 1,360")
    expect(card(page, "gpt-4o")).to_contain_text("600 × 1200, padded to 1024 × 1536")
    expect(page.get_by_role("img", name=f"{marked_up} as GPT-4o gets it")).to_be_visible()
    choose(page, "File shown", "1. small.heic · 200 × 200")
    expect_tokens(page, "gpt-4o", 255)

    rows = csv.DictReader(
        io.StringIO(download(page, "Download counts and prices")[1].decode("utf-8-sig"))
    )
    tokens = {row["file"]: row["tokens"] for row in rows if row["model"] == "gpt-4o"}
    assert tokens == {"small.heic": "255", f"'{marked_up}": "1105"}

    page.get_by_role("link", name="Learn").click()
    expect(card(page, "gpt-4o")).to_have_count(0)
    page.get_by_role("link", name="Images").click()
    expect(card(page, "gpt-4o")).to_contain_text("All 2 files: 1,360")
    expect_tokens(page, "gpt-4o", 255)


def test_pasting_by_key_and_by_button(page):
    copy = """async bytes => navigator.clipboard.write([new ClipboardItem(
        {"image/png": new Blob([new Uint8Array(bytes)], {type: "image/png"})})])"""
    page.evaluate(copy, list(picture(513, 512)))
    page.keyboard.press("Control+V")
    expect_tokens(page, "gpt-4o", 425)
    page.evaluate(copy, list(picture(100, 100)))
    page.get_by_role("button", name="Paste a picture").click()
    expect(card(page, "gpt-4o")).to_contain_text("All 2 files: 680")


def test_the_download_gives_the_promised_count(page):
    page.get_by_role("tab", name="Make it cheaper").click()
    choose(page, "Model to save on", "GPT-4o")
    expect(page.get_by_text("At its own size: $0.00191 each")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_contain_text("This picture")
    page.get_by_label("Token budget", exact=True).fill("300")  # with no Enter before the click
    name, data = download(page, "Download at this size")
    assert name == "example-512x384.jpg"
    assert image_tokens(*image_size(data, name), "gpt-4o").tokens == 255

    choose(page, "Largest size on each cheaper step", "683 × 512 · 425 tokens")
    expect(page.get_by_label("Token budget", exact=True)).to_have_value("425")
    expect(page.get_by_test_id("stMetricValue")).to_have_text("425 tokens")

    choose(page, "Model to save on", "Gemini 3.8 Flash")  # which costs the same at any size
    expect(page.get_by_text("No smaller size costs less than ≈ 1,120 tokens")).to_be_visible()
    expect(page.get_by_role("row", name="low ≈ 280 tokens, ≈ $0.00042")).to_be_visible()


def test_video_and_its_sampling(page):
    upload(page, {"clip.mp4": video(640, 360, 64)})
    expect_tokens(page, "voyage-multimodal-3.5", 13_165)
    expect(card(page, "gpt-4o")).to_contain_text("no rule for video")
    expect(page.locator("[data-model]").first).to_have_attribute("data-model", "gemini-3.8-flash")
    choose(page, "Video frames", "2 a second")
    expect_tokens(page, "gemini-3.8-flash", 8 * 70)
    page.get_by_role("tab", name="Make it cheaper").click()
    expect(page.get_by_role("row", name="1 in 2 seconds")).to_contain_text(f"≈ {2 * 70} tokens")
    upload(page, {"long.mp4": video(640, 360, 200)})
    expect(page.get_by_role("row", name="Every frame")).to_contain_text("over the limit of 32,000")
    expect(page.get_by_role("row", name="2 a second")).not_to_contain_text("over the limit")


def test_text_with_the_picture_and_its_truncation(shared, page):
    page.get_by_role("tab", name="With text").click()
    fill(page, "Text that goes before the files", "This is a banana.")
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("3,576")
    page.get_by_text("Include example.jpg").click()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("5")
    fill(page, "Text that goes before the files", " a" * 32_000 + " <b>lost")
    expect(page.get_by_role("alert")).to_contain_text("after character 64,000")
    expect(page.locator("del")).to_have_text(" <b>lost…")
    expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "100")
