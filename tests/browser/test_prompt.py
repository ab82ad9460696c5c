import json
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

from components.state import links
from tests.components.apps import VERSION_1_LINKS
from tests.prompts import bodies
from tests.servers import serve
from tokenprism import load, request_tokens

MODEL = "llama-3.3-70b"
SOURCE = bodies.source_of(bodies.chat, MODEL)
LINK = "/prompt" + links.pack({"prompt_source": SOURCE, "prompt_is_json": True})
# Whether the colours' copy of the text is the text, and wraps into as many lines.
IN_STEP = """() => {
  const [tints, area] = document.querySelector(".sheet").children;
  const copy = [...tints.querySelectorAll("p")].map((line) => line.textContent).join("\\n");
  return copy === area.value && Math.abs(tints.scrollHeight - area.scrollHeight) < 2;
}"""


def editor(page):
    return page.locator("textarea").first


def button(page, name):
    return page.locator(".prompt").get_by_role("button", name=name, exact=True)


def expect_total(page, body):
    total = request_tokens(body, MODEL).tokens
    expect(page.locator("[data-total]")).to_have_attribute("data-total", str(total))


def saved(page):
    with page.expect_download() as download:
        button(page, "Save").click()
    return Path(download.value.path()).read_bytes().decode()


def with_system(text):
    body = bodies.chat(MODEL)
    body["messages"][0]["content"] = text
    return body


def test_editing_a_request(open_page):
    page = open_page(LINK)
    expect(editor(page)).to_have_value(bodies.SYSTEM)
    button(page, "<fares>").click()
    expect(editor(page)).to_be_focused()
    page.keyboard.type('Say "🦉" 中文\n')
    text = bodies.SYSTEM.replace("<fares>", 'Say "🦉" 中文\n<fares>')
    body = with_system(text)
    assert json.loads(saved(page)) == body
    expect_total(page, body)
    expect(page.locator("[data-count]")).to_have_attribute(
        "data-count", str(load(MODEL).count(text))
    )
    assert page.evaluate(IN_STEP)
    editor(page).press("Control+Home")
    editor(page).press("Shift+End")
    expect(page.locator(".selection")).to_have_text(" · selection 2")
    while editor(page).input_value() != bodies.SYSTEM:
        editor(page).press("Control+z")
    expect_total(page, body := bodies.chat(MODEL))

    page.get_by_label("Include fare", exact=True).uncheck()
    del body["tools"][1]
    expect_total(page, body)
    page.get_by_label("Target").fill("10")
    expect(page.locator(".left")).to_have_text(f"{request_tokens(body).tokens - 10} to cut")
    button(page, "Changes").click()
    expect(page.locator(".changes")).to_contain_text("Tool fare: left out")
    button(page, "As the model sees it").click()
    expect(page.locator(".transcript [data-id]").first).to_have_text("<|begin_of_text|>")

    button(page, "JSON").click()
    source = page.get_by_label("The request as JSON")
    expect(source).to_have_value(SOURCE)
    source.fill(broken := SOURCE.replace('"It is rising."', "Rising"))
    expect(page.locator("footer .problem")).to_contain_text("line 32, column 18")
    page.reload()
    expect_total(page, body)
    button(page, "JSON").click()
    expect(source).to_have_value(broken)
    source.fill(SOURCE.replace("It is rising.", "Down."))
    body["messages"][4]["content"] = "Down."
    expect_total(page, body)

    # In one task, so that the click comes before the edit's answer.
    page.locator(".savings").get_by_role("button", name="CSV").evaluate(
        """(csv) => {
          const json = document.querySelector(".prompt .json");
          json.value = json.value.replace("Down.", "Up by two metres.");
          json.dispatchEvent(new InputEvent("input"));
          csv.click();
        }"""
    )
    body["messages"][4]["content"] = "Up by two metres."
    body["messages"][3]["content"] = csv = "hour,metres\n9,1.5\n10,2.25"
    expect(editor(page)).to_have_value(csv)
    assert saved(page) == json.dumps(body, indent=2, ensure_ascii=False)
    button(page, "Undo").click()
    body["messages"][3]["content"] = bodies.RESULT
    expect_total(page, body)

    button(page, "System").click()
    expect(editor(page)).to_have_value(bodies.SYSTEM)
    editor(page).fill("Be brief. Be kind. Be right.")
    page.get_by_role("tab", name="Trim and split").click()
    page.get_by_text("Trim", exact=True).click()
    page.get_by_label("Most tokens").fill("3")
    page.get_by_label("Most tokens").press("Enter")
    page.get_by_role("button", name="Apply the trim").click()
    expect(editor(page)).to_have_value("Be brief.")
    editor(page).fill("Last words")
    page.get_by_role("button", name="Share").click()
    page.get_by_text("Include my text").click()
    expect(page.locator(".st-key-share_contents")).to_contain_text("The prompt")
    link = page.locator(".st-key-share_link code").inner_text()
    body["messages"][0]["content"] = "Last words"
    assert json.loads(links.unpack(link[link.index("#") :])["prompt_source"]) == body


def test_opening_files_on_a_phone(open_page):
    page = open_page("/prompt" + links.pack({"prompt_model": MODEL}), phone=True, dark=True)
    expect(page.locator("button.model")).to_have_text("Llama 3.3 70B")
    expect(editor(page)).to_be_in_viewport(ratio=1)
    tools = [{"name": f"tool_{n}", "inputSchema": bodies.SCHEMA} for n in range(200)]
    system = "Prix : 40 €\r\n" + "A long line that has to wrap at any width at all. " * 300
    files = {"system.txt": system.encode("cp1252"), "tools.json": json.dumps(tools).encode()}
    button(page, "Open").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    dialog.get_by_label("Encoding").select_option("utf-8")
    dialog.get_by_role("button", name="Open", exact=True).click()
    expect(dialog.get_by_role("alert")).to_contain_text("system.txt")
    dialog.get_by_label("Encoding").select_option("windows-1252")
    expect(editor(page)).to_have_value(system.replace("\r", ""))
    editor(page).press("Control+End")
    page.keyboard.type("!\n")
    body = json.loads(saved(page))
    assert (body["messages"][0]["content"], len(body["tools"])) == (system + "!\r\n", 200)
    expect_total(page, body)
    assert page.evaluate(IN_STEP)
    expect(page.locator(".tints span").filter(has_text="!")).to_be_in_viewport()
    assert page.locator(".entry").count() < 60
    button(page, "tool_5").click()
    button(page, "Schema").click()
    expect(editor(page)).to_have_value(json.dumps(bodies.SCHEMA, indent=2))
    page.get_by_role("tab", name="Savings").scroll_into_view_if_needed()
    expect(page.locator("[data-total]")).to_be_in_viewport()
    assert page.evaluate("document.querySelector('.prompt').scrollWidth") <= 390


@pytest.fixture
def no_downloads(tmp_path):
    """A server's environment, with an empty cache and a proxy that takes no calls."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        proxies = {"https_proxy": proxy, "HTTPS_PROXY": proxy, "no_proxy": "", "NO_PROXY": ""}
        yield {"TIKTOKEN_CACHE_DIR": str(tmp_path), **proxies}


def choose_a_model_that_cannot_be_had(page):
    notice, tokens = page.locator(".st-key-prompt_notices"), page.locator(".transcript [data-id]")
    expect(page.locator("[data-total]")).to_be_visible()
    expect(notice).to_contain_text("Llama 4 Maverick")
    button(page, "As the model sees it").click()
    expect(tokens.first).to_be_visible()
    page.locator("button.model").click()
    page.locator(".model-search").fill("gpt-4o")
    page.keyboard.press("Enter")
    expect(page.locator("footer .problem")).to_contain_text("llama3")
    expect(tokens).to_have_count(0)
    expect(notice).to_be_hidden()
    button(page, "3 result of find_sailings").click()
    expect(page.locator(".prompt .title")).to_have_text("3 result of find_sailings")


def test_work_outlasts_a_blocked_download_a_page_change_and_a_restart(visit, no_downloads):
    with serve(env=no_downloads) as server:
        choose_a_model_that_cannot_be_had(visit(server.url + "/prompt", console_errors=True))
        page = visit(server.url + LINK, console_errors=True)
        expect(editor(page)).to_have_value(bodies.SYSTEM)
        editor(page).fill("Be brief.")
        page.get_by_role("link", name="Images").click()
        expect(page.locator(".prompt")).to_have_count(0)
        page.get_by_role("link", name="Prompt").click()
        expect_total(page, with_system("Be brief."))
    expect(page.locator(".notice")).to_contain_text("Reconnecting")
    editor(page).press("Control+End")
    page.keyboard.type(" Go.")
    with serve(port=server.port, env=no_downloads):
        expect_total(page, with_system("Be brief. Go."))
        saving = request_tokens(bodies.chat(MODEL)).tokens
        saving -= request_tokens(with_system("Be brief. Go.")).tokens
        expect(page.locator(".change")).to_contain_text(f"−{saving} (")


def test_a_version_1_link_opens_with_its_text_model_and_settings(open_page):
    page, text = open_page(VERSION_1_LINKS["prompt_text"]), "The tide turns at noon."
    expect(editor(page)).to_have_value(text)
    total = str(load("llama3").count(text))
    expect(page.locator("[data-total]")).to_have_attribute("data-total", total)
    expect(page.locator("[data-tokenizer]")).to_have_attribute("data-tokenizer", "llama3")
    expect(page.get_by_label("Most tokens")).to_have_value("3")

    page = open_page(VERSION_1_LINKS["prompt_request"])
    expect(page.locator(".changes del")).to_contain_text("Norway")
