"""Share links, and what survives a page change or a reload."""

from playwright.sync_api import expect

from components.state import links
from tests.browser.compare import editor, expect_counts, opened, set_under_more
from tests.components.apps import VERSION_1_LINKS

TEXT = "Сәлем 🦉 <b>#&%</b>\n\tשלום  "
TWO = ["mistral-tekken", "llama3"]


def share_link(page, with_text):
    page.get_by_role("button", name="Share").click()
    code = page.get_by_role("dialog").locator("code").first
    expect(code).to_contain_text("#share=")
    without = code.inner_text()
    if with_text:
        page.get_by_text("Include my text").click()
        expect(code).not_to_have_text(without)
    return code.inner_text()


def test_a_link_restores_text_columns_and_switches(open_page, visit):
    page = opened(open_page("/?t=mistral-tekken&t=llama3"))
    set_under_more(page, "Added tokens")
    editor(page).fill(TEXT)
    private = share_link(page, with_text=False)
    expect(page.get_by_role("dialog")).to_contain_text("leaves out your text")
    expect(page.get_by_role("dialog")).to_contain_text("points at localhost")
    assert "Сәлем" not in str(links.unpack("#" + private.split("#")[1]))
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    link = share_link(page, with_text=True)
    assert link.split("#")[0].rstrip("/") == page.url.split("/?")[0]

    student = visit(link)
    expect(editor(student)).to_have_value(TEXT)
    expect_counts(student, TEXT, TWO, added=True)
    expect(student.locator("[data-tokenizer]")).to_have_count(2)

    student.goto(link[:-20])
    expect(student.get_by_role("alert")).to_contain_text("This link is damaged")
    wrong = {"text": "ok", "compare_show": ["Nope"], "compare_added": 3, "tokenizers": ["llama4"]}
    student.evaluate("hash => { location.hash = hash; }", links.pack(wrong))
    expect_counts(student, "ok", ["llama4"], added=True)
    expect(student.locator(".live.spaces")).to_be_visible()
    student.close()

    page.keyboard.press("Escape")
    check_that_text_and_choices_survive_other_pages_and_a_reload(page)


def check_that_text_and_choices_survive_other_pages_and_a_reload(page):
    page.get_by_role("button", name="IDs", exact=True).click()
    editor(page).fill(text := TEXT + "?")
    page.get_by_role("link", name="Learn").click()
    page.get_by_role("tab", name="Train your own").click()
    field = page.get_by_role("textbox", name="Text to learn from")
    field.fill("low tide, low tide")
    page.reload()  # before the field has lost focus
    expect(field).to_have_value("low tide, low tide")
    page.get_by_role("link", name="Compare").click()
    expect_counts(page, text, TWO, added=True)
    expect(page.locator(".live.ids")).to_be_visible()

    editor(page).press_sequentially("!")
    typed = editor(page).input_value()
    page.reload()
    expect(editor(page)).to_have_value(typed)


def test_version_1_links_to_compare_and_prompt(open_page, app_url):
    """The other pages' links are opened in tests/components/test_pages.py."""
    page = open_page(VERSION_1_LINKS["compare"])
    text = "Қызыл red 🦉\r\n<|endoftext|>"
    expect_counts(page, text, TWO, special=True, added=True)
    expect(page.locator(".live.ids")).to_be_visible()
    expect(page.get_by_role("textbox", name="Word", exact=True)).to_have_value("owl")

    for name, edited, shown in [
        ("prompt_text", "The tide turns at noon.", "tokens keep"),
        ("prompt_messages", "Name a harbour.", "4,321 calls"),
        ("prompt_request", "Name a harbour.", "Norway"),
        ("prompt_usage", "Name a harbour.", "321"),
    ]:
        page.goto(app_url + VERSION_1_LINKS[name])
        expect(editor(page)).to_have_value(edited)
        expect(page.get_by_text(shown).filter(visible=True).first).to_be_visible()
