"""Driving the Compare page."""

from playwright.sync_api import expect

from tests.tokenizers.conftest import reference

THREE = ["llama3", "llama4", "mistral-tekken"]
ADDRESS = "/?" + "&".join(f"t={name}" for name in THREE)


def editor(page):
    return page.locator("textarea").first


def column(page, name):
    return page.locator(f'[data-tokenizer="{name}"]')


def paste(page, text):
    editor(page).evaluate(
        "(area, text) => { area.value = text; area.dispatchEvent(new InputEvent('input')); }", text
    )


def drawn_ids(page, name):
    return (
        column(page, name).locator("[data-id]").evaluate_all("all => all.map(e => +e.dataset.id)")
    )


def expect_counts(page, text, names=THREE, **switches):
    for name in names:
        count = len(reference(name)(text, **switches))
        expect(column(page, name)).to_have_attribute("data-count", str(count))


def opened(page, name=None):
    ready = column(page, name) if name else page.locator("[data-state=ready]").first
    expect(ready).to_have_attribute("data-state", "ready")
    return page


def upload(page, name, data, slot=0):
    if not page.locator("input[type=file]").count():
        page.get_by_role("button", name="Upload").first.click()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator("input[type=file]").nth(slot).set_input_files(file)


def choose_example(page, name):
    page.get_by_role("combobox", name="Example").select_option(name)


def set_under_more(page, label):
    page.get_by_role("button", name="More", exact=True).click()
    page.locator("label").get_by_text(label, exact=True).click()
    page.keyboard.press("Escape")
