from itertools import pairwise

import pytest
import regex
import tiktoken
from hypothesis import given
from hypothesis import strategies as st

import tokenprism
from tokenprism.tokenizers.budget import BudgetError, chunks

NAMES = ["cl100k_base", "mistral-v3", "bert"]
FAMILY = "👨\u200d👩\u200d👧"
PIECES = [
    *("word", " the", "  ", ". ", "\n", "\n\n", "\r\n", "1234", "'s", "<|endoftext|>", "\x00"),
    *("🦉", "⊕", "冬の朝。", "e\u0301", "🇵🇪", FAMILY, "क्षि", "می\u200cروم", "\u200b"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)


@pytest.fixture
def cl100k():
    return tokenprism.load("cl100k_base")


@pytest.mark.parametrize("name", NAMES)
@given(texts, st.integers(0, 30))
def test_a_trim_is_a_prefix_that_fits(name, text, budget):
    tokenizer = tokenprism.load(name)
    kept = tokenizer.trim(text, budget)
    assert text.startswith(kept)
    assert tokenizer.count(kept) <= budget
    assert kept == text or tokenizer.count(text) > budget
    assert len(kept) in {0, *(cluster.end() for cluster in regex.finditer(r"\X", text))}


@pytest.mark.parametrize("name", NAMES)
@given(texts, st.integers(5, 30))
def test_chunks_fit_and_join_to_the_text(name, text, budget):
    tokenizer = tokenprism.load(name)
    pieces = tokenizer.split(text, budget)
    assert "".join(pieces) == text
    assert all(piece and tokenizer.count(piece) <= budget for piece in pieces)


@pytest.mark.parametrize("name", NAMES)
@given(texts, st.integers(5, 30), st.integers(1, 29))
def test_overlapping_chunks_cover_the_text(name, text, budget, overlap):
    tokenizer, overlap = tokenprism.load(name), min(overlap, budget - 1)
    found = chunks(tokenizer, text, budget, overlap)
    assert [found[0].start, found[-1].end] == [0, len(text)] if text else found == []
    for chunk in found:
        assert chunk.text == text[chunk.start : chunk.end]
        assert chunk.tokens == tokenizer.count(chunk.text) <= budget
    for first, second in pairwise(found):
        assert first.start < second.start <= first.end < second.end
        assert tokenizer.count(text[second.start : first.end]) <= overlap


@pytest.mark.parametrize("budget", [1, 7, 500, 2999])
def test_a_trim_of_plain_text_is_tiktokens_first_tokens(cl100k, budget):
    text = "The ferry leaves at nine, so pack the blue bag.\n" * 2000
    reference = tiktoken.get_encoding("cl100k_base")
    assert cl100k.trim(text, budget) == reference.decode(reference.encode(text)[:budget])


def test_no_character_is_broken(cl100k):
    assert cl100k.trim("ab🦉", 2) == "ab"
    assert cl100k.trim(f"ab{FAMILY}", 8) == "ab"
    assert {len(piece) % 2 for piece in cl100k.split("🇵🇪" * 100, 16)} == {0}


def test_a_cluster_too_large_for_a_chunk_is_cut_between_code_points(cl100k):
    assert "".join(cl100k.split(FAMILY, 4)) == FAMILY


def test_paragraph_ends_come_before_sentence_ends(cl100k):
    first = "The tide is high. Boats wait.\n\n"
    second = "Gulls rest. The ferry leaves at nine, so pack the blue bag."
    assert cl100k.split(first + second, 17) == [first, second]
    assert cl100k.split(first.strip() + " " + second, 16)[0].endswith("Gulls rest.")


def test_overlap_repeats_whole_words(cl100k):
    assert cl100k.split("one two three four five six seven eight", 4, overlap=2) == [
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
def test_impossible_splits_are_named(cl100k, text, budget, overlap, message):
    with pytest.raises(BudgetError, match=message):
        cl100k.split(text, budget, overlap)


@pytest.mark.parametrize("character", [" ", "a", "🇵", "\u0301"])
def test_long_runs_of_one_character(cl100k, character):
    text = character * 20_000
    pieces = cl100k.split(text, 100)
    assert "".join(pieces) == text
    assert max(map(cl100k.count, pieces)) <= 100
    assert len(pieces) <= 2 * cl100k.count(text) / 100 + 1
