from itertools import pairwise, repeat

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from llama_models.llama3.tokenizer import Tokenizer as Llama3

from tests.tokenizers.conftest import at_hand, reference
from tokenprism.tokenizers import base
from tokenprism.tokenizers import budget as budgets
from tokenprism.tokenizers.budget import BudgetError, chunks, split_stream, trim_stream

NAMES = ["llama3", "mistral-v3", "tiny-bert"]
FAMILY = "👨\u200d👩\u200d👧"
PIECES = [
    *("word", " the", "  ", ". ", "\n", "\n\n", "\r\n", "1234", "'s", "<|endoftext|>", "\x00"),
    *("🦉", "⊕", "冬の朝。", "e\u0301", "🇵🇪", FAMILY, "क्षि", "می\u200cروم", "\u200b"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)


@pytest.fixture
def llama():
    return at_hand("llama3")


@pytest.mark.parametrize("name", NAMES)
@given(texts, st.integers(0, 30))
def test_a_trim_is_a_prefix_that_fits(name, text, budget):
    tokenizer = at_hand(name)
    kept = tokenizer.trim(text, budget)
    assert text.startswith(kept)
    assert tokenizer.count(kept) <= budget
    assert kept == text or tokenizer.count(text) > budget
    assert len(kept) in {0, *(cluster.end() for cluster in regex.finditer(r"\X", text))}


@pytest.mark.parametrize("name", NAMES)
@given(texts, st.integers(5, 30))
def test_chunks_fit_and_join_to_the_text(name, text, budget):
    tokenizer = at_hand(name)
    pieces = tokenizer.split(text, budget)
    assert "".join(pieces) == text
    assert all(piece and tokenizer.count(piece) <= budget for piece in pieces)


@pytest.mark.parametrize("name", NAMES)
@given(texts, st.integers(5, 30), st.integers(1, 29))
def test_overlapping_chunks_cover_the_text(name, text, budget, overlap):
    tokenizer, overlap = at_hand(name), min(overlap, budget - 1)
    found = chunks(tokenizer, text, budget, overlap)
    assert [found[0].start, found[-1].end] == [0, len(text)] if text else found == []
    for chunk in found:
        assert chunk.text == text[chunk.start : chunk.end]
        assert chunk.tokens == tokenizer.count(chunk.text) <= budget
    for first, second in pairwise(found):
        assert first.start < second.start <= first.end < second.end
        assert tokenizer.count(text[second.start : first.end]) <= overlap


@pytest.mark.parametrize("budget", [1, 7, 500, 2999, 30_001])
def test_a_trim_of_plain_text_is_the_makers_first_tokens(llama, budget):
    text = "The ferry leaves at nine, so pack the blue bag.\n" * 3000
    maker = Llama3.get_instance()
    assert llama.trim(text, budget) == maker.decode(reference("llama3")(text)[:budget])


def test_no_character_is_broken(llama):
    assert llama.trim("ab🦉", 2) == "ab"
    assert llama.trim(f"ab{FAMILY}", 8) == "ab"
    assert {len(piece) % 2 for piece in llama.split("🇵🇪" * 100, 16)} == {0}


def test_a_cluster_too_large_for_a_chunk_is_cut_between_code_points(llama):
    assert "".join(llama.split(FAMILY, 4)) == FAMILY


def test_paragraph_ends_come_before_sentence_ends(llama):
    first = "The tide is high. Boats wait.\n\n"
    second = "Gulls rest. The ferry leaves at nine, so pack the blue bag."
    assert llama.split(first + second, 17) == [first, second]
    assert llama.split(first.strip() + " " + second, 16)[0].endswith("Gulls rest.")


def test_overlap_repeats_whole_words(llama):
    assert llama.split("one two three four five six seven eight", 4, overlap=2) == [
        "one two three four",
        " three four five six",
        " five six seven eight",
    ]


@pytest.mark.parametrize(
    ("text", "budget", "overlap", "message"),
    [
        ("ab🦉", 2, 0, r"Character 3 .*U\+1F989\) needs 3 tokens"),
        ("abc", 5, 5, "overlap"),
        ("abc", 5, -1, "overlap"),
        ("abc", 0, 0, "least is 1"),
        ("word " * 50_000, 1000, 999, "999 times"),
    ],
    ids=range(5),
)
def test_impossible_splits_are_named(llama, text, budget, overlap, message):
    with pytest.raises(BudgetError, match=message):
        llama.split(text, budget, overlap)


@pytest.mark.parametrize("character", [" ", "a", "🇵", "\u0301"])
def test_long_runs_of_one_character(llama, character):
    text = character * 20_000
    pieces = llama.split(text, 100)
    assert "".join(pieces) == text
    assert max(map(llama.count, pieces)) <= 100
    assert len(pieces) <= 2 * llama.count(text) / 100 + 1


def in_parts(text, size):
    return (text[at : at + size] for at in range(0, len(text), size))


@pytest.mark.parametrize("name", [*NAMES, "tiny-bytelevel", "claude-opus-4-5"])
@given(texts, st.integers(12, 60), st.integers(0, 5), st.integers(1, 9))
def test_a_stream_in_small_blocks_gives_what_the_whole_text_does(name, text, budget, overlap, size):
    tokenizer, text = at_hand(name), text * 3
    kept, found = tokenizer.trim(text, budget), chunks(tokenizer, text, budget, overlap)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(base, "_BLOCK_CHARACTERS", 7)
        patch.setattr(budgets, "_TRIM_STEP", 12)
        patch.setattr(budgets, "_MARGIN", 1)
        streamed = "".join(trim_stream(tokenizer, in_parts(text, size), budget))
        parts = list(split_stream(tokenizer, in_parts(text, size), budget, overlap))
    assert streamed == kept
    assert parts == found


def test_a_stream_is_read_only_as_far_as_needed(llama):
    lines = iter(["The ferry leaves at nine.\n"] * 100_000)
    assert "".join(trim_stream(llama, lines, 3)) == "The ferry leaves"
    assert next(split_stream(llama, lines, 8)).text == "The ferry leaves at nine.\n"
    assert len(list(lines)) > 95_000
    assert "".join(trim_stream(llama, repeat("a" * 1000), 2)) == "a" * 16


@pytest.mark.parametrize("name", ["tiny-bert", "mistral-v3"])
def test_added_tokens_count_against_the_budget(name):
    tokenizer, text = at_hand(name), "the ferry leaves at nine so pack the blue bag " * 20

    def received(piece):
        return len(reference(tokenizer.name)(piece, added=True))

    assert received(tokenizer.trim(text, 16, added=True)) == 16
    found = chunks(tokenizer, text, 16, overlap=2, added=True)
    assert [chunk.tokens for chunk in found] == [received(chunk.text) for chunk in found]
    assert max(map(received, tokenizer.split(text, 16, added=True))) == 16


def test_a_budget_that_the_added_tokens_fill_is_refused():
    with pytest.raises(BudgetError, match=r"adds 2 tokens to each text.*at least 3"):
        at_hand("tiny-bert").split("the bag", 2, added=True)
    with pytest.raises(BudgetError, match="at least 2"):
        at_hand("tiny-bert").trim("the bag", 1, added=True)


def test_a_wild_overlap_is_refused_before_a_stream_gives_anything(llama):
    with pytest.raises(BudgetError, match="999 times"):
        next(split_stream(llama, repeat("word " * 10_000), 1000, 999))
