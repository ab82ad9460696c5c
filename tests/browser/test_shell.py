"""What all pages share: the top bar, the picker, downloads, uploads and a restart."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.browser.compare import ADDRESS, THREE, editor, expect_counts, opened, upload
from tests.browser.test_sharing import share_link
from tests.servers import free_port, serve

PAGES = ["Compare", "Languages", "Images", "Prompt", "Files", "Learn"]
UPLOAD_ON_RECONNECTION = """(input, bytes) => {
  const app = document.querySelector("[data-testid=stApp]");
  new MutationObserver((_, observer) => {
    if (app.dataset.testConnectionState !== "CONNECTED") return;
    observer.disconnect();
    const chosen = new DataTransfer();
    chosen.items.add(new File([new Uint8Array(bytes)], "price.txt"));
    input.files = chosen.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }).observe(app, { attributes: true });
}"""


def expect_columns(page, names):
    columns = page.locator("[data-tokenizer]")
    expect(columns).to_have_count(len(names))
    for place, name in enumerate(names):
        expect(columns.nth(place)).to_have_attribute("data-tokenizer", name)


def type_model(page, name):
    page.get_by_role("combobox", name="Models or tokenizers").fill(name)
    expect(page.get_by_role("option").first).to_contain_text(name)
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")


def picture(width, height):
    file = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(file, "jpeg")
    return {"name": "image.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}


def test_the_picker_back_and_the_top_bar(open_page):
    page = opened(open_page(ADDRESS))
    menu = page.get_by_role("button", name="By maker")
    place = menu.bounding_box()
    type_model(page, "llama-3.1")  # and not llama-3.1-405b, which the table lists first
    expect_columns(page, [*THREE, "llama-3.1"])
    menu.click()
    page.get_by_role("button", name="Llama 4 Scout").click()
    page.keyboard.press("Escape")
    expect_columns(page, five := [*THREE, "llama-3.1", "llama-4-scout"])
    assert menu.bounding_box() == place
    expect(page.locator("[data-tag]").nth(3)).to_contain_text("Llama 3.1")

    page.get_by_role("link", name="Learn").click()
    expect(page.get_by_role("tab", name="Lessons")).to_be_visible()
    for names in (five, five[:4], THREE):
        page.go_back()
        expect_columns(page, names)
        expect(page).to_have_url(re.compile(rf"/\?t={'&t='.join(names)}$"))

    page.get_by_text("Large type").click()
    expect(page.locator("html")).to_have_css("font-size", "22px")
    for width in (1280, 1024, 390):
        page.set_viewport_size({"width": width, "height": 768})
        expect(page.get_by_text("tokenprism", exact=True)).to_be_in_viewport(ratio=1)
        for name in PAGES:
            page.get_by_role("link", name=name).click(trial=True)
            expect(page.get_by_role("link", name=name)).to_be_in_viewport(ratio=0.99)


def test_uploads_of_one_name_and_a_download_straight_after_typing(open_page):
    page = open_page("/images?t=llama3", console_errors=True)
    files = page.locator("input[type=file]")
    files.set_input_files(picture(1600, 1200))
    expect(page.get_by_text("1600 × 1200").first).to_be_visible()
    page.get_by_role("link", name="Files").click()
    expect(page).to_have_title("Files · tokenprism")
    expect(page.get_by_role("tab", name="Make it cheaper")).to_have_count(0)
    table = page.get_by_test_id("stDataFrame").first
    table.hover()
    expect(table.get_by_role("button", name="Search")).to_be_visible()
    expect(table.get_by_role("button", name="Download")).to_have_count(0)  # formulas stay live
    page.get_by_role("link", name="Images").click()
    expect(page.get_by_role("tab", name="Make it cheaper")).to_be_visible()
    files.set_input_files(picture(1500, 1000))
    expect(page.get_by_role("combobox", name="File shown")).to_have_value(re.compile(r"^2\. image"))

    page.get_by_role("tab", name="Make it cheaper").click()
    sizes = set()
    for budget in ("300", "900", "120"):
        page.get_by_role("spinbutton", name="Token budget").fill(budget)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download at this size").click()
        width, height = Image.open(download.value.path()).size
        expect(page.get_by_text(f"At {width} × {height}")).to_be_visible()
        sizes.add(width)
    assert len(sizes) == 3

    page.route("**/upload_file/**", lambda route: route.fulfill(status=507))
    files.set_input_files(picture(10, 10))
    expect(page.get_by_text("at most 500 MB for each visitor")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Uploaded files do not outlast a reload")).to_be_visible()


def test_a_restart_loses_neither_settings_nor_the_next_action(visit):
    port = free_port()
    with serve(port=port) as server:
        page = opened(visit(f"{server.url}/?t=llama3", console_errors=True))
        word = page.get_by_role("textbox", name="Word", exact=True)
        editor(page).fill("low tide")
        word.fill("owl")
        page.get_by_role("button", name="IDs", exact=True).click()
        expect(page.locator(".live.ids")).to_be_visible()
        page.wait_for_function("sessionStorage['tokenprism:values'].includes('\"ids\"')")
        page.get_by_role("button", name="Upload").first.click()
        files = page.locator("input[type=file]").first
        expect(files).to_be_attached()
    expect(word).to_be_disabled()
    expect(page.get_by_text("Connecting", exact=True)).to_be_visible()
    expect(editor(page)).to_have_value("low tide")
    files.evaluate(UPLOAD_ON_RECONNECTION, list("Café, £5".encode("utf-16")))
    with serve(port=port):
        expect(editor(page)).to_have_value("Café, £5")
        upload(page, "sign.txt", "Прилив ".encode() + b"\xff!")
        expect(page.get_by_text("has a bad byte")).to_be_visible()
        page.get_by_role("combobox", name="Encoding").fill("bad bytes")
        page.get_by_role("option", name="bad bytes replaced").click()
        expect(editor(page)).to_have_value("Прилив \ufffd!")
        editor(page).click()
        editor(page).fill("high tide")
        type_model(page, "llama4")
        expect_counts(page, "high tide", ["llama3", "llama4"])
        share_link(page, with_text=True)
        for held in ("high tide", "owl", "Spaces, IDs", "Llama 3, Llama 4"):
            expect(page.get_by_role("dialog")).to_contain_text(held)
