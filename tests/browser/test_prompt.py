import json

import pytest
import tiktoken
from playwright.sync_api import expect

from components.state import links
from tests.requests.mock_provider import mock_provider
from tests.requests.samples import chat
from tests.servers import serve

UNTIDY = "Pack   the  blue bag.   \nThen <b>wait</b>   :red[here]."
TIDY = "Pack the blue bag.\nThen <b>wait</b> :red[here]."


def o200k(text):
    return len(tiktoken.get_encoding("o200k_base").encode(text))


def total(page):
    return page.locator(".st-key-prompt_total [data-testid=stMetricValue]")


def write(page, label, text):
    editor = page.get_by_role("textbox", name=label, exact=True)
    editor.fill(text)
    editor.press("Control+Enter")
    return editor


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def choose_form(page, name):
    page.locator(".st-key-prompt_form").get_by_text(name).click()


def repair_surrogates(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


@pytest.fixture
def page(open_page):
    page = open_page("/prompt")
    expect(page.locator(".st-key-prompt_part_tokens [data-id]").first).to_be_visible()
    return page


def test_the_example_answers_on_the_first_screen_and_every_tab_opens(page):
    expect(total(page)).to_be_in_viewport()
    expect(page.locator(".st-key-prompt_fit")).to_contain_text("Fits")
    expect(page.locator(".js-plotly-plot")).to_be_in_viewport(ratio=1)
    tokens = page.locator(".st-key-prompt_part_tokens")
    page.locator(".barlayer .point path").nth(4).click(force=True)
    expect(tokens).to_contain_text("# Fares")
    table = page.locator(".st-key-prompt_parts .dvn-scroller")
    table.hover(position={"x": 80, "y": 50})
    table.click(position={"x": 90, "y": 50}, delay=100)
    expect(tokens).to_contain_text("type find_sailings")
    for name, text in [
        ("Cut", "Pretty-printed JSON"),
        ("Cost", "so a proxy stands in"),
        ("Trim and split", "Chunks:"),
        ("Versions", "Removed and added"),
        ("Usage", "Read as OpenAI Chat Completions"),
    ]:
        open_tab(page, name)
        expect(page.get_by_text(text)).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 4000})
    expect(page.get_by_text("The part of the input that was read")).to_be_in_viewport(ratio=1)


def test_bad_json_stays_in_the_editor_and_text_stays_text(page):
    editor = write(page, "Request body", '{\n "model": oops')
    expect(page.get_by_role("alert")).to_contain_text("line 2, column 11")
    expect(editor).to_have_value('{\n "model": oops')
    write(page, "Request body", json.dumps(chat("Hi", "<i>**x**</i>")))
    expect(page.get_by_role("alert")).to_contain_text("<i>**x**</i>")
    remote = {"type": "image_url", "image_url": {"url": "https://example.invalid/a.png"}}
    write(page, "Request body", json.dumps(chat([{"type": "text", "text": "hello"}, remote])))
    expect(total(page)).to_have_text("at least 8")


def test_apply_undo_share_and_reload(page):
    write(page, "Request body", UNTIDY)
    page.get_by_role("button", name="Count it as plain text").click()
    editor = page.get_by_role("textbox", name="Your text")
    expect(total(page)).to_have_text(str(o200k(UNTIDY)))
    open_tab(page, "Cut")
    page.get_by_role("button", name="Apply all formatting").click()
    expect(editor).to_have_value(TIDY)
    expect(total(page)).to_have_text(str(o200k(TIDY)))
    page.get_by_role("button", name="Undo: All formatting").click()
    expect(editor).to_have_value(UNTIDY)
    expect(total(page)).to_have_text(str(o200k(UNTIDY)))
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("The link leaves out")).to_be_visible()
    page.get_by_text("Include my text").click()
    expect(page.get_by_text("The link leaves out")).to_have_count(0)
    link = page.locator(".st-key-share_link code").inner_text()
    values = links.unpack(link[link.index("#") :])
    assert (values["text"], values["prompt_tab"]) == (UNTIDY, "Cut")
    assert "prompt_request" not in values
    page.reload()
    expect(editor).to_have_value(UNTIDY)


def test_limits_and_rates_can_be_edited(page):
    write(page, "Request body", json.dumps(chat("hello", max_tokens=92)))
    expect(total(page)).to_have_text("8")
    page.get_by_role("button", name="Limits").click()
    page.get_by_role("spinbutton", name="Context window").fill("90")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("context window of 90 tokens, by 10")
    page.keyboard.press("Escape")
    open_tab(page, "Cost")
    page.get_by_role("button", name="Rates").click()
    page.get_by_role("spinbutton", name="Input rate", exact=True).fill("1000000")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-prompt_cost")).to_contain_text("$8.00")
    page.keyboard.press("Escape")
    write(page, "Request body", json.dumps(chat("hello", "gpt-5")))
    expect(page.locator(".st-key-prompt_fit")).to_contain_text("of 400,000")


def test_a_message_of_a_request_is_rewritten_and_trimmed(page):
    editor = write(page, "Request body", json.dumps(chat("hello")))
    expect(total(page)).to_have_text("8")
    open_tab(page, "Cut")
    page.get_by_text("Rewrite a message or").click()
    box = page.get_by_role("textbox", name="Its text")
    expect(box).to_have_value("hello")
    repair_surrogates(page)
    box.fill("word\n" * 100)
    page.reload()
    expect(box).to_have_value("word\n" * 100)
    page.get_by_role("button", name="Put it in the request").click()
    expect(editor).to_have_value(json.dumps(chat("word\n" * 100)))
    open_tab(page, "Trim and split")
    page.locator(".st-key-prompt_cut_how").get_by_text("Trim").click()
    page.get_by_role("button", name="Apply the trim").click()
    expect(editor).to_have_value(json.dumps(chat("word\n" * 60)))


def test_the_text_follows_from_compare(open_page):
    page = open_page("/")
    expect(page.locator("[data-count]")).to_have_count(3)
    page.locator("textarea").first.fill(TIDY)
    expect(page.locator("[data-count]").first).to_have_attribute("data-count", str(o200k(TIDY)))
    page.get_by_role("link", name="Prompt").click()
    expect(total(page)).to_have_text(str(o200k(TIDY)))


def test_a_text_file_opens_as_text_and_keeps_its_line_ends(page):
    page.get_by_test_id("stPopoverButton").filter(has_text="Open").click()
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": "tea\r\nmilk".encode("utf-16")}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Windows line ends")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("textbox", name="Your text").click()
    open_tab(page, "Versions")
    expect(page.get_by_text("Meanwhile, what the formatting")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Windows line ends")).to_be_visible()
    write(page, "Your text", "tea\nmilk\njam")
    expect(total(page)).to_have_text(str(o200k("tea\r\nmilk\r\njam")))
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    assert download.value.path().read_bytes() == b"tea\r\nmilk\r\njam"


def test_messages_survive_a_reload_and_go_through_a_chat_template(page):
    choose_form(page, "Messages")
    page.get_by_role("button", name="Remove 1").click()
    expect(page.get_by_role("button", name="Remove 2")).to_have_count(0)
    repair_surrogates(page)
    page.get_by_role("textbox", name="Message 1").fill("Name one river in Peru.")
    page.reload()
    expect(total(page)).to_have_text("12")
    page.get_by_role("combobox", name="Model").fill("smollm2")
    page.get_by_role("option", name="smollm2", exact=True).click()
    expect(total(page)).to_have_text("36")
    expect(page.locator(".st-key-prompt_total")).to_contain_text("exact")


def test_the_provider_gets_only_the_typed_key_after_a_click(visit):
    with (
        mock_provider() as (environment, sent),
        serve(env=environment | {"OPENAI_API_KEY": "good", "no_proxy": "127.0.0.1"}) as server,
    ):
        page = visit(f"{server.url}/prompt")
        open_tab(page, "Provider's count")
        expect(page.get_by_text("leaves this machine")).to_be_visible()
        send = page.get_by_role("button", name="Send the request to OpenAI")
        send.click()
        expect(page.get_by_role("alert")).to_contain_text("needs an API key")
        assert not sent
        key = page.get_by_label("OpenAI API key", exact=True)
        key.fill("good")
        send.click()
        expect(page.get_by_text("42", exact=True)).to_be_visible()
        expect(key).to_have_value("")
        assert len(sent) == 1
        assert '"good"' not in page.evaluate(
            "JSON.stringify(Object.values(sessionStorage))"
        ).replace("\\", "")
        page.close()
