"""Share links, and what survives a page change or a reload."""

import json
import re

import pytest
from playwright.sync_api import expect

from components.state import links
from tests.browser.compare import ADDRESS, column, editor, expect_counts, opened, set_under_more
from tests.components.test_links import FIRST_LINK, packed

TEXT = "Сәлем 🦉 <b>#&%</b>\n\tשלום  "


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
    page = opened(open_page("/?t=llama3&t=cl100k_base"))
    editor(page).fill(TEXT)
    set_under_more(page, "Added tokens")
    link = share_link(page, with_text=True)
    expect(page.get_by_role("dialog")).to_contain_text("points at localhost")
    assert link.split("#")[0].rstrip("/") == page.url.split("/?")[0]

    student = visit(link)
    expect(editor(student)).to_have_value(TEXT)
    expect_counts(student, TEXT, ["llama3", "cl100k_base"], added=True)
    expect(student.locator("[data-tokenizer]")).to_have_count(2)


def test_text_stays_out_of_a_link_unless_asked_for(open_page):
    page = opened(open_page(ADDRESS))
    editor(page).fill("a secret")
    link = share_link(page, with_text=False)
    expect(page.get_by_role("dialog")).to_contain_text("leaves out your text")
    assert "a secret" not in str(links.unpack("#" + link.split("#")[1]))


def test_the_first_link_still_opens(open_page):
    page = open_page("/" + FIRST_LINK)
    expect(editor(page)).to_have_value("Қызыл red 🦉\n<|endoftext|>")
    expect_counts(page, editor(page).input_value(), ["cl100k_base", "llama3"], special=True)
    expect(page.locator(".live.ids")).to_be_visible()
    expect(page.get_by_label("Word", exact=True)).to_have_value("owl")


def test_a_damaged_link_says_so_and_wrong_values_are_ignored(open_page):
    page = open_page("/" + FIRST_LINK[:-20])
    expect(page.get_by_role("alert")).to_contain_text("This link is damaged")
    wrong = {"text": "ok", "compare_show": ["Nope"], "compare_special": 3, "tokenizers": ["gpt-4"]}
    page.evaluate("hash => { location.hash = hash; }", links.pack(wrong))
    expect(column(page, "gpt-4")).to_have_attribute("data-count", "1")
    expect(page.locator(".live.spaces")).to_be_visible()


def test_text_and_choices_survive_other_pages_and_a_reload(open_page):
    page = opened(open_page("/?t=llama3&t=cl100k_base"))
    page.get_by_role("button", name="IDs", exact=True).click()
    editor(page).fill(TEXT)
    page.get_by_role("link", name="Prompt").click()
    expect(page.locator(".live")).to_have_count(0)
    expect(editor(page)).to_have_value(TEXT)
    editor(page).fill(TEXT + "more")
    page.reload()  # before the field has lost focus
    expect(editor(page)).to_have_value(TEXT + "more")
    page.get_by_role("link", name="Compare").click()
    expect_counts(page, TEXT + "more", ["llama3", "cl100k_base"])
    expect(page.locator(".live.ids")).to_be_visible()

    editor(page).press_sequentially("!")
    typed = editor(page).input_value()
    page.reload()
    expect(editor(page)).to_have_value(typed)
    assert "Сәлем" not in editor(opened(open_page(ADDRESS))).input_value()


def test_large_type(open_page):
    page = opened(open_page(ADDRESS))
    token = column(page, "cl100k_base").locator("[data-id]").first
    usual = token.bounding_box()["height"]
    page.get_by_text("Large type").click()
    expect(page.locator("html")).to_have_css("font-size", "22px")
    assert token.bounding_box()["height"] > 1.25 * usual


def test_a_run_does_not_undo_typing_in_the_shared_text(open_page):
    page = opened(open_page(ADDRESS))
    editor(page).fill("start ")
    page.get_by_role("link", name="Prompt").click()
    field = page.get_by_test_id("stTextArea").locator("textarea").first
    expect(field).to_have_value("start ")
    page.get_by_role("tab", name="Cost").click()  # its run ends while the typing goes on
    field.press("End")
    page.keyboard.type("and a good deal more typing", delay=40)
    expect(field).to_have_value("start and a good deal more typing")


# What version 1 links to the other pages hold. Add to these, but never edit them.
FIRST_LINKS = {
    "/languages": (
        {
            "tokenizers": ["cl100k_base"],
            "languages_text": "flores",
            "languages_flores_chosen": ["eng_Latn", "spa_Latn"],
            "languages_flores_baseline": "spa_Latn",
            "languages_tab": "Chosen languages",
        },
        "relative to Spanish",
    ),
    "/images": (
        {"images_models": ["gpt-4o"], "images_detail": "low", "images_tab": "Side by side"},
        re.compile(r"\b85 ?tokens"),
    ),
    "/prompt": (
        {"prompt_form": "Text", "text": "red", "prompt_tab": "Cost", "prompt_calls": 4321},
        "4,321 calls",
    ),
    "/learn": (
        {"tokenizers": ["cl100k_base"], "learn_tab": "Decode IDs", "learn_decode_ids": "6161 2579"},
        "Red red",
    ),
}


@pytest.mark.parametrize("path", FIRST_LINKS)
def test_first_links_to_the_other_pages_still_open(open_page, path):
    values, shown = FIRST_LINKS[path]
    page = open_page(path + packed(json.dumps(values).encode(), version=1))
    expect(page.get_by_test_id("stMain")).to_contain_text(shown, use_inner_text=True)
