import pytest
from hypothesis import given, settings

from tests.learn.conftest import texts
from tokenprism import TokenprismError
from tokenprism.errors import UnavailableError
from tokenprism.learn.lessons import LESSONS
from tokenprism.learn.lessons.lesson import Bench, Finding, Quiz, Typed, Verdict

TYPED = [key for key, lesson in LESSONS.items() if lesson.example]


@pytest.fixture(scope="module")
def study(load):
    def run(key, names, text="", **numbers):
        return LESSONS[key].finding(Bench([load(name) for name in names], load, text, numbers))

    return run


@pytest.mark.parametrize("names", [["o200k_base", "cl100k_base"], ["bert"], ["mistral-v3"]])
@pytest.mark.parametrize("key", LESSONS)
def test_every_quiz_has_one_right_option(load, key, names):
    quiz = LESSONS[key].quiz(Bench([load(name) for name in names], load))
    assert [quiz.verdict(option).startswith("Right") for option in quiz.options].count(True) == 1


@pytest.mark.parametrize("key", TYPED)
@settings(max_examples=25)
@given(text=texts.map(lambda text: text[:40]))
def test_every_lesson_takes_any_text(load, study, key, text):
    finding = study(key, ["bert", "cl100k_base", "t5", "mistral-v3"], text)
    assert all(len(row) == len(table.header) for table in finding.tables for row in table.rows)
    for strip in finding.strips:
        framed = key == "special"
        assert strip.tokens.ids == load(strip.label).encode(text, special=framed, added=framed)


@pytest.mark.parametrize("key", TYPED)
def test_every_lesson_refuses_a_huge_text(study, key):
    with pytest.raises(TokenprismError, match="takes up to"):
        study(key, ["bert"], "a" * 10**6)


def test_a_guess_is_judged_by_its_range():
    quiz = Quiz("?", answer=4, edges=(1, 2, 4, 7), why=Finding(""))
    assert quiz.options == ["1", "2 to 3", "4 to 6", "7 or more"]
    assert quiz.verdict("4 to 6") == "Right: 4."
    assert quiz.verdict("2 to 3") == "Not quite: it is 4."
    assert quiz.verdict(None) == "The answer is 4."


def test_words_are_not_counted_in_chinese(study):
    assert (
        study("tokens", ["r50k_base"], "冬の朝").summary == "3 characters: 5 tokens in r50k_base."
    )


def test_case_matters_to_one_tokenizer_and_not_to_another(study):
    finding = study("case", ["cl100k_base", "bert"], "Red")
    assert "6 distinct ID lists in cl100k_base; 1 distinct ID list in bert" in finding.summary
    assert [cell.ids for cell in finding.tables[0].rows[0][1:4]] == [[1171], [2579], [6161]]


def test_ids_keep_their_meaning_only_in_a_related_vocabulary(study):
    summary = study("ids", ["cl100k_base", "llama3", "bert"], " red roses").summary
    assert "2 IDs in llama3; 0 IDs in bert" in summary


def test_a_lone_tokenizer_gets_a_reader_under_its_own_name(study):
    assert study("ids", ["bert"], "red").tables[0].rows[1][0] == "Read by mistral-v3"


def test_an_unknown_token_is_not_a_word_in_the_vocabulary(study):
    finding = study("rare", ["bert"], "🦉")
    assert finding.summary.startswith("No token stands")
    assert finding.strips[0].note == "1 token, 1 unknown"


def test_bytes_of_an_emoji(study):
    assert study("bytes", ["cl100k_base"], "a🦉").tables[0].rows[0][:2] == [
        Typed("🦉"),
        "F0 9F A6 89",
    ]


def test_digits_a_token(study):
    summary = study("numbers", ["cl100k_base", "smollm2"], "1234567").summary
    assert "3 digits in cl100k_base; 1 digit in smollm2" in summary


def test_indentation_costs_gpt2_a_token_a_space(study):
    summary = study("code", ["r50k_base", "bert"], " " * 8 + "return").summary
    assert summary == "The indentation adds 7 tokens in r50k_base; 0 tokens in bert."


def test_a_marker_is_one_token_or_many(study):
    finding = study("special", ["o200k_base"], "end<|endoftext|>")
    assert finding.strips[0].note == "2 tokens (8 as text)"
    assert finding.tables[0].rows[-1] == ["Total (estimate)", "14"]


def test_special_tokens_are_taught_without_openais_vocabulary(load):
    def offline(name):
        raise UnavailableError(f"{name} cannot be downloaded.")

    finding = LESSONS["special"].finding(Bench([load("bert")], offline, "Hi"))
    assert "2 special tokens in bert" in finding.summary
    assert "cannot be downloaded" in finding.note


def test_images_by_the_makers_rules_with_refusals_and_estimates(study):
    rows = study("images", ["bert"], width=1024, height=1024).tables[0].rows
    assert [row[1] for row in rows] == ["1,229", "1,369", "about 1,120", "1,872"]
    assert study("images", ["bert"], width=20_000, height=20_000).tables[0].rows[0][1] == "Refused"


def test_cached_and_reasoning_tokens_fill_the_window(study):
    numbers = {"input": 100_000, "cached": 800_000, "reasoning": 150_000, "output": 1}
    finding = study("window", ["bert"], **numbers)
    assert finding.summary.startswith("1,050,001 tokens against the window of 1,050,000")
    assert "Does not fit" in finding.summary
    assert sum(finding.shares.values()) == pytest.approx(1)
    assert study("window", ["bert"], **dict.fromkeys(numbers, 0)).summary.endswith("Fits.")


def test_rules_of_thumb_against_a_known_count(study):
    own, _ = study(
        "thumb", ["cl100k_base"], "No signal out here."
    ).tables  # 19 characters, 5 tokens
    assert [row[1] for row in own.rows] == ["5", "5", "4", "5 to 6", "6"]
    assert own.rows[0][2] == Verdict("Spot on", holds=True)
    assert own.rows[2][2] == Verdict("20% too low", holds=True)


def test_rules_with_nothing_to_go_on_are_not_judged(study):
    own, _ = study("thumb", ["bert"], "末班车已经开走了").tables
    assert own.rows[0][2] == Verdict("75% too low", holds=False)
    assert own.rows[1][1:] == ["No words to count", "–"]
    assert own.rows[4][1:] == ["Needs an OpenAI encoding", "–"]
