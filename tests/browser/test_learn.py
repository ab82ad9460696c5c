import tiktoken
import tokenizers
from playwright.sync_api import expect

from components.state import links
from tokenprism.learn import samples
from tokenprism.learn.lessons import LESSONS

O200K = "o200k_base"
MARKUP = "<img src=x onerror=alert(1)> **b** :red[x]"


def count(text, name=O200K):
    return len(tiktoken.get_encoding(name).encode(text))


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def test_a_class_can_type_guess_reveal_and_go_through_every_lesson(open_page):
    page = open_page("/learn" + links.pack({"large_type": True}))
    expect(page.locator("html")).to_have_css("font-size", "22px")
    expect(page.locator(".lead")).to_be_in_viewport(ratio=1)  # it follows every tokenizer's row
    page.get_by_label("Try it").fill(MARKUP)
    expect(page.locator(".lead")).to_contain_text(f"{count(MARKUP)} tokens in {O200K}")
    expect(page.locator(".tp-learn .row").first).to_have_text(MARKUP)
    expect(page.locator(".answer")).to_have_count(0)
    page.get_by_text("10 or more").click()
    page.get_by_text("Reveal").click()
    answer = count("Wow... that's unbelievably cheap!")
    expect(page.locator(".answer")).to_have_text(f"Not quite: it is {answer}.")

    for lesson in list(LESSONS.values())[1:]:
        page.get_by_role("button", name="Next lesson").click()
        expect(page.get_by_role("heading", name=lesson.title)).to_be_visible()
        expect(page.locator(".answer")).to_have_count(0)
        expect(page.locator(".question")).to_have_count(1)
        expect(page.get_by_text("or more").last).to_be_in_viewport(ratio=0.99)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)

    page.get_by_text("1 Tokens").click()
    expect(page.get_by_label("Try it: change this", exact=True)).to_have_value(MARKUP)


def test_merges_end_on_the_tokens_and_a_shared_link_shows_the_same_step(open_page, visit):
    page = open_page("/learn")
    open_tab(page, "Step through").get_by_label("A word").fill("сәлем")
    expect(page.locator(".lead")).to_contain_text("Step 0: 10 tokens")
    page.get_by_role("slider").press("End")
    expect(page.locator(".lead")).to_contain_text(f"{count('сәлем')} tokens. No pair can merge")
    page.get_by_role("button", name="Back").click()
    expect(page.locator(".chip.next")).to_have_count(2)
    shown = page.locator(".lead").inner_text()

    page.get_by_role("button", name="Share").click()
    code = page.get_by_role("dialog").locator("code").first
    expect(code).to_contain_text("#")
    without_text = code.inner_text()
    page.get_by_text("Include my text").click()
    expect(code).not_to_have_text(without_text)
    student = visit(code.inner_text())
    expect(student.locator(".lead")).to_have_text(shown)
    expect(student.get_by_label("A word")).to_have_value("сәлем")

    student.get_by_label("A word").fill("a" * 121)
    expect(student.get_by_role("alert")).to_contain_text("up to 120 characters")
    student.get_by_label("A word").fill("so")
    expect(student.locator(".lead")).to_contain_text("Step 0: 2 tokens")


def test_a_link_opens_a_revealed_lesson_on_a_phone(open_page):
    values = {"learn_lesson": "rare", "learn_rare_guess": "1", "learn_rare_reveal": True}
    page = open_page("/learn" + links.pack(values), phone=True, dark=True)
    expect(page.locator(".answer")).to_have_text(f"Right: {count('information')}.")
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_stages_and_the_other_models(open_page):
    page = open_page("/learn?t=bert&t=t5")
    open_tab(page, "Stages").get_by_label("Text").fill("Héllo!")
    expect(page.locator(".stages dd").last.locator("bdi")).to_have_text(
        ["[CLS]", "hello", "!", "[SEP]"]
    )
    panel = open_tab(page, "Step through")
    expect(panel.locator(".miss").first).to_have_text("uncharacteristically")
    panel.get_by_role("combobox").click()
    page.get_by_role("option", name="t5").click()
    expect(panel.locator("dt").first).to_contain_text("Wins")


def test_a_trained_tokenizer_downloads_and_becomes_a_column(open_page):
    page = open_page(
        "/learn" + links.pack({"learn_tab": "Train your own", "learn_train_size": 299})
    )
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".chip small").last).to_have_text("299")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download tokenizer.json").click()
    trained = tokenizers.Tokenizer.from_file(str(download.value.path()))
    assert trained.get_vocab_size() == 300
    expect(page.locator(".lead")).to_contain_text(f"{len(trained.encode(samples.UNSEEN))} tokens")

    page.get_by_role("button", name="Use in Compare").click()
    column = page.locator('[data-tokenizer="my-bpe-300"]')
    expect(column).to_be_visible()
    page.locator("textarea").first.fill("the weather")
    expect(column).to_have_attribute("data-count", str(len(trained.encode("the weather"))))


def test_search_and_decode(open_page):
    page = open_page("/learn?t=cl100k_base")
    panel = open_tab(page, "Vocabulary")
    expect(panel.locator(".shares th").first).to_have_text("Latin")
    panel.get_by_label("Search").fill("6161")
    expect(panel.locator(".chip bdi")).to_have_text(["Red"])
    panel.get_by_label("Search").fill("100261")
    expect(panel).to_contain_text("ID 100261 is not in the vocabulary of cl100k_base.")

    panel = open_tab(page, "Decode IDs")
    ids = tiktoken.get_encoding("cl100k_base").encode(MARKUP)
    panel.get_by_label("Token IDs").fill(str([*ids, 100261]))
    panel.get_by_label("Token IDs").press("Control+Enter")
    expect(panel.locator(".decoded")).to_have_text(f"{MARKUP}‹ID 100261?›")
    expect(panel.get_by_role("alert")).to_contain_text("ID 100261 is not in the vocabulary")


def test_the_compare_text_can_be_trained_on_and_survives_a_reload(open_page):
    page = open_page("/")
    page.wait_for_selector("[data-count]")
    page.locator("textarea").first.fill("low lower lowest")
    page.get_by_role("link", name="Learn").click()
    open_tab(page, "Train your own").get_by_role("button", name="Use my text").click()
    learned = ["lo", "low", " low", " lowe"]
    expect(page.locator(".chip bdi")).to_have_text(learned)
    expect(page.get_by_role("slider")).to_have_value("260")
    # The tab stores a run's values just after it draws them.
    page.wait_for_function("Object.values(sessionStorage).some(v => /train_size.:260/.test(v))")
    page.reload()
    expect(page.locator(".chip bdi")).to_have_text(learned)
