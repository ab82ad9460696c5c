import pytest
from hypothesis import given, settings

from tests.conftest import needs_ctok
from tests.learn.conftest import texts, wordpiece
from tokenprism import TokenprismError
from tokenprism.learn.lessons import LESSONS
from tokenprism.learn.lessons.lesson import Finding, LessonInput, Quiz, Typed, Verdict

TYPED = [key for key, lesson in LESSONS.items() if lesson.example]
LOWERING = wordpiece("red", "return", "university")


@pytest.fixture(scope="module")
def given_by(load):
    def make(names, text="", **numbers):
        tokenizers = [LOWERING if name == "lowering" else load(name) for name in names]
        return LessonInput(tokenizers, load, text, numbers)

    return make


@pytest.fixture(scope="module")
def study(given_by):
    return lambda key, *rest, **numbers: LESSONS[key].finding(given_by(*rest, **numbers))


@pytest.mark.parametrize("names", [["llama3", "llama4"], ["lowering"], ["mistral-v3"], ["claude"]])
@pytest.mark.parametrize("key", LESSONS)
def test_every_quiz_has_one_right_option(given_by, key, names):
    quiz = LESSONS[key].question(given_by(names))
    assert [quiz.verdict(option).startswith("Right") for option in quiz.options].count(True) == 1


@pytest.mark.parametrize("key", TYPED)
@settings(max_examples=25)
@given(text=texts.map(lambda text: text[:40]))
def test_every_lesson_takes_any_text(study, key, text):
    finding = study(key, ["claude", "lowering", "llama3", "mistral-v3"], text)
    assert finding.summary.endswith(".")
    assert all(len(row) == len(table.header) for table in finding.tables for row in table.rows)


@pytest.mark.parametrize("key", TYPED)
def test_every_lesson_refuses_a_huge_text(study, key):
    with pytest.raises(TokenprismError, match="takes up to"):
        study(key, ["lowering"], "a" * 10**6)


def test_a_guess_is_judged_by_its_range():
    quiz = Quiz("?", answer=4, edges=(1, 2, 4, 7), why=Finding(""))
    assert quiz.options == {1: "1", 2: "2 to 3", 4: "4 to 6", 7: "7 or more"}
    assert quiz.verdict(4) == "Right: 4."
    assert quiz.verdict(2) == "Not quite: it is 4."
    assert quiz.verdict(None) == "The answer is 4."


@needs_ctok
def test_claudes_count_is_marked_and_explained(study):
    import ctok

    finding = study("tokens", ["claude-v3"], "No signal out here.")
    tokens = ctok.token_count("No signal out here.", "3.0") - 7
    assert finding.summary.endswith(f"≈ {tokens} tokens in claude-v3.")
    assert "unofficial reconstruction" in finding.note


def test_a_lesson_about_ids_leaves_claude_out_and_says_so(study):
    finding = study("ids", ["claude-v3"], "red")
    assert finding.summary.startswith("llama3 writes 1 ID.")
    assert finding.note.startswith("claude-v3 is left out")


@pytest.mark.parametrize(
    "word", ["university", "understanding", " University ", "“understanding”."]
)
@pytest.mark.parametrize("name", ["llama3", "mistral-tekken", "mistral-v3"])
def test_a_common_word_is_judged_as_it_stands_in_a_sentence(study, load, name, word):
    spaced = " " + word.strip(" “”.")
    assert load(name).count("a" + spaced) == 2
    finding = study("rare", [name], word)
    assert finding.summary.startswith("It is common enough to be one token.")
    assert finding.strips[0].note == "1 token"


def test_other_inputs_to_the_lesson_on_rare_words(study):
    assert study("rare", ["llama3"], "Zhaksybekov").summary.startswith("No token stands")
    assert "only in llama3." in study("rare", ["llama3", "lowering"], "the").summary
    assert "one at a time" in study("rare", ["llama3"], "the university").summary
    assert study("rare", ["llama3"], "大学").strips[0].tokens.text == "大学"


def test_words_are_not_counted_in_chinese(study):
    assert study("tokens", ["lowering"], "冬の朝").summary.startswith("3 characters: ")


def test_a_count_that_is_low_for_lost_text_says_so(study):
    summary = study("bytes", ["lowering"], "үкі").summary
    assert summary.endswith("1 token in lowering. Text is lost as unknown in lowering.")


def test_case_matters_to_one_tokenizer_and_not_to_another(study):
    finding = study("case", ["llama3", "lowering"], "Red")
    assert "6 distinct token lists in llama3; 1 distinct token list in lowering" in finding.summary
    [table] = finding.tables
    ids = {
        typed.text: cell.ids
        for typed, cell in zip(table.header[1:], table.rows[0][1:], strict=True)
    }
    assert [ids[form] for form in ("red", " red", "Red")] == [(1171,), (2579,), (6161,)]


def test_ids_keep_their_meaning_only_in_a_related_vocabulary(study):
    summary = study("ids", ["cl100k_base", "llama3", "mistral-v3"], " red roses").summary
    assert "2 IDs in llama3; 0 IDs in mistral-v3" in summary


def test_a_lone_tokenizer_gets_a_reader_under_its_own_name(study):
    assert study("ids", ["lowering"], "red").tables[0].rows[1][0] == "Read by mistral-v3"


def test_an_unknown_token_is_not_a_word_in_the_vocabulary(study):
    finding = study("rare", ["lowering"], "🦉")
    assert finding.summary.startswith("No token stands")
    assert finding.strips[0].note == "1 token, 1 unknown"


def test_a_character_alone_is_shown_without_a_word_marker(study, load):
    typed, written, chips = study("bytes", ["mistral-v3"], "a🦉").tables[0].rows[0]
    assert (typed, written) == (Typed("🦉"), "F0 9F A6 89")
    assert b"".join(map(load("mistral-v3").token_bytes, chips.ids)) == "🦉".encode()


def test_digits_a_token(study):
    summary = study("numbers", ["llama3", "mistral-tekken", "lowering"], "1234567").summary
    assert "3 digits in llama3; 1 digit in mistral-tekken; 0 digits in lowering" in summary
    assert "no digits" not in study("numbers", ["llama3"], "١٢٣").summary


def test_indentation_costs_gpt2_a_token_a_space(study):
    summary = study("code", ["r50k_base", "lowering"], " " * 8 + "return").summary
    assert summary == "The indentation adds 7 tokens in r50k_base; 0 tokens in lowering."


def test_what_counts_as_indentation(study, load):
    assert study("code", ["llama3"], "a\n  \nb").summary.startswith("No line is indented")
    assert study("code", ["llama3"], "a\n\xa0\xa0b").summary.startswith("The indentation adds")
    assert study("code", ["llama3"], " strawberry").summary.startswith("The indentation saves 2")
    [row] = study("code", ["llama3"], "if a:\n  if b:\n    c").tables[0].rows
    assert row[2] == str(load("llama3").count("if a:\n\tif b:\n\t\tc"))


def test_a_marker_is_one_token_or_many(study):
    finding = study("special", ["o200k_base"], "end<|endoftext|>")
    assert finding.strips[0].note == "2 tokens (8 as text)"


def test_the_chat_framing_is_llamas_own(study):
    from llama_models.llama4.tokenizer import Tokenizer

    chat = (
        "<|begin_of_text|><|header_start|>user<|header_end|>\n\nHi<|eot|>"
        "<|header_start|>assistant<|header_end|>\n\n"
    )
    ids = Tokenizer.get_instance().encode(chat, bos=False, eos=False, allowed_special="all")
    assert study("special", ["lowering"], "Hi").tables[0].rows[-1] == ["Total", str(len(ids))]


def test_images_by_the_makers_rules_with_refusals_and_estimates(study):
    rows = study("images", ["lowering"], width=1024, height=1024).tables[0].rows
    assert [row[1] for row in rows] == ["1,229", "1,369", "≈ 1,120", "1,872"]
    assert (
        study("images", ["lowering"], width=20_000, height=20_000).tables[0].rows[0][1] == "Refused"
    )


def test_cached_and_reasoning_tokens_fill_the_window(study):
    numbers = {"input": 100_000, "cached": 800_000, "reasoning": 150_000, "output": 1}
    finding = study("window", ["lowering"], **numbers)
    assert finding.summary.startswith("1,050,001 tokens against the window of 1,050,000")
    assert "Does not fit" in finding.summary
    assert sum(finding.shares.values()) == pytest.approx(1)
    assert study("window", ["lowering"], **dict.fromkeys(numbers, 0)).summary.endswith("Fits.")


def test_rules_of_thumb_against_a_known_count(study):
    own, _ = study(
        "thumb", ["cl100k_base"], "No signal out here."
    ).tables  # 19 characters, 5 tokens
    assert [row[1] for row in own.rows] == ["5", "5", "4", "5 to 6", "6"]
    assert own.rows[0][2] == Verdict("Spot on", holds=True)
    assert own.rows[2][2] == Verdict("20% too low", holds=True)


def test_rules_with_nothing_to_go_on_are_not_judged(study):
    own, _ = study("thumb", ["lowering"], "末班车已经开走了").tables
    assert own.rows[0][2] == Verdict("75% too low", holds=False)
    assert own.rows[1][1:] == ["No words to count", "–"]
    assert own.rows[4][1:] == ["Needs an OpenAI encoding", "–"]
