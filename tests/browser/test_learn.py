import tokenizers
from playwright.sync_api import expect

from components.state import links
from tests.languages.files import count
from tokenprism.learn import samples

ADDRESS = "/learn?t=llama3"
MARKUP = "<img src=x onerror=alert(1)> **b** :red[x]"
SCROLLS_SIDEWAYS = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).length"


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def test_a_class_types_guesses_reveals_and_shares_one_lesson(open_page):
    page = open_page(ADDRESS + "&t=mistral-v3" + links.pack({"large_type": True}))
    page.set_viewport_size({"width": 1024, "height": 768})
    expect(page.locator("html")).to_have_css("font-size", "22px")
    expect(page.locator(".tp-learn .row").last).to_be_in_viewport(ratio=1)
    page.get_by_label("Try it").fill(MARKUP)
    expect(page.locator(".lead")).to_contain_text(f"{count([MARKUP])} tokens in llama3")
    expect(page.locator(".lead")).to_be_in_viewport(ratio=1)
    expect(page.locator(".tp-learn .row").first).to_have_text(MARKUP)
    expect(page.locator(".answer")).to_have_count(0)
    page.get_by_text("10 or more").click()
    page.get_by_text("Reveal").click()
    answer = count(["Wow... that's unbelievably cheap!"])
    expect(page.locator(".answer")).to_have_text(f"Not quite: it is {answer}.")

    page.get_by_role("button", name="Next lesson").click()
    expect(page.get_by_role("heading", name="Case and spaces count")).to_be_visible()
    page.get_by_label("Try it").fill("internationalization")
    expect(page.locator(".spellings").first).to_contain_text("ization")
    assert page.locator(".tp-learn, .tp-learn div").evaluate_all(SCROLLS_SIDEWAYS) == 0

    page.get_by_role("button", name="Share").click()
    page.get_by_text("Include my text").click()
    expect(page.get_by_role("dialog")).to_contain_text("internationalization")
    link = page.get_by_role("dialog").locator("code").first.inner_text()
    held = {key for key in links.unpack(link[link.index("#") :]) if key.startswith("learn")}
    assert held == {
        "learn_tab",
        "learn_lesson",
        *(f"learn_case_{x}" for x in ("text", "guess", "reveal")),
    }


def test_the_labs(open_page):
    page = open_page(ADDRESS, phone=True, dark=True)
    panel = open_tab(page, "Step through")
    panel.get_by_label("A word").fill("сәлем")
    expect(page.locator(".lead")).to_contain_text("Step 0: 10 tokens")
    page.get_by_role("slider").press("End")
    expect(page.locator(".lead")).to_contain_text(f"{count(['сәлем'])} tokens. No pair can merge")
    page.get_by_role("button", name="Back").click()
    expect(page.locator(".chip.next")).to_have_count(2)
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")

    panel = open_tab(page, "Vocabulary")
    panel.get_by_label("Search").fill("6161")
    expect(panel.locator(".chip bdi")).to_have_text(["Red"])
    panel = open_tab(page, "Decode IDs")
    panel.get_by_label("Token IDs").fill("[27, 65, 29, 200261]")
    panel.get_by_label("Token IDs").press("Control+Enter")
    expect(panel.locator(".decoded")).to_have_text("<b>‹ID 200261?›")


def test_a_tokenizer_trained_on_a_new_text_downloads_and_becomes_a_column(open_page):
    page = open_page(ADDRESS + links.pack({"learn_tab": "train_your_own", "learn_train_size": 299}))
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".chip small").last).to_have_text("299")
    page.get_by_label("Text to learn from").fill(samples.UNSEEN * 3)  # And no Enter.
    with page.expect_download() as download:
        page.get_by_role("button", name="Download tokenizer.json").click()
    trained = tokenizers.Tokenizer.from_file(str(download.value.path()))
    assert trained.get_vocab_size() == 300
    expect(page.locator(".lead")).to_contain_text(f"{len(trained.encode(samples.UNSEEN))} tokens")
    expect(page.get_by_role("slider")).to_have_value("300")

    page.get_by_label("Text to learn from").fill("low lower lowest")
    page.get_by_role("button", name="Use in Compare").click()
    column = page.locator('[data-tokenizer="my-bpe-260"]')
    expect(column).to_be_visible()
    page.locator("textarea").first.fill("low low")
    expect(column).to_have_attribute("data-count", "2")
