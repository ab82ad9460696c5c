"""Counts and tokens that follow edits equal those of the whole text, tokenized afresh."""

from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import tokenprism
from tests.tokenizers.conftest import reference, texts
from tokenprism.errors import TokenprismError
from tokenprism.live import column as column_module
from tokenprism.live.column import Column
from tokenprism.live.differences import disputed_tokens
from tokenprism.live.edited_text import EditedText, Unchanged
from tokenprism.live.rows import ROW_CHARACTERS, row_edges, row_start, window_edges
from tokenprism.tokenizers.spans import token_range

shares = st.floats(0, 1)
edits = st.lists(st.tuples(shares, st.integers(0, 6), texts, shares, st.booleans()), max_size=6)


@pytest.fixture(params=["llama3", "llama4", "mistral-tekken", "mistral-v3", "bert"])
def tokenizer(request, load):
    return load(request.param)


@pytest.fixture
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(column_module, "_FINE", 2)


@given(first=texts, edits=edits, special=st.booleans())
def test_random_edits(tokenizer, tiny_blocks, first, edits, special):
    special = special and not tokenizer.name.startswith("mistral")
    document, pending = EditedText().edited(0, 0, first)
    column = Column(tokenizer, special, block_size=12)
    for place, removed, inserted, view, skipped in edits:
        start = int(place * len(document.text))
        removed = min(removed, len(document.text) - start)
        document, unchanged = document.edited(start, removed, inserted[:9])
        pending = pending.then(unchanged) if pending else unchanged
        text = document.text
        assert (document.words, document.size) == (len(text.split()), len(text.encode()))
        if skipped:  # a slow column meets several edits at once
            continue
        left = int(view * len(text))
        right = min(left + 15, len(text))
        column, pending = column.updated(text, pending, left, right), None

        expected = reference(tokenizer.name)(text, special)
        assert (column.count, column.unknown) == (
            len(expected),
            expected.count(tokenizer.unknown_id),
        )
        assert (
            column.updated(text, None, 0, len(text)).window(0, len(text), False)[0].ids == expected
        )
        whole = tokenizer.tokenize(text, special)
        if whole.verbatim:
            in_view = expected[slice(*token_range(whole, left, right, False))]
            windows = column.window(left, right, False), column.peek(text, left, right, False)
            for tokens, offset in windows:
                shown = slice(*token_range(tokens, left - offset, right - offset, False))
                assert tokens.ids[shown] == in_view


@given(text=texts)
def test_counts_of_parts(tokenizer, text):
    column = Column(tokenizer, block_size=2).updated(text, Unchanged(0, 0), 0, 0)
    starts = tokenizer.tokenize(text).starts
    assert column.tokens_before([0, len(text) + 1]) == [0, len(reference(tokenizer.name)(text))]
    if tokenizer.tokenize(text).verbatim:
        inside = range(1, len(text))
        assert column.tokens_before(inside) == [(starts < at).sum() for at in inside]


def test_a_key_costs_a_block_not_the_text():
    text = "The tide turns at six, so row back early.\n" * 5000
    column = Column(tokenprism.load("llama4")).updated(text, Unchanged(0, 0), 99_000, 101_000)
    typed = text[:100_000] + "x" + text[100_000:]
    assert (
        column.characters_to_do(typed, Unchanged(100_000, len(text) - 100_000), 99_000, 101_000)
        < 1500
    )


@pytest.mark.parametrize(
    "unit", ["QmFzZTY0+x/9", '{"id":17,"ok":true},', "图书馆九点开门。", "3,14,15\n"]
)
def test_text_without_spaces_is_cut_too(unit):
    text = unit * 3000
    column = Column(tokenprism.load("mistral-tekken")).updated(text, Unchanged(0, 0), 0, 2000)
    assert column.blocks[0].length < 1000
    assert column.count == len(reference("mistral-tekken")(text))


def test_where_a_context_ends():
    text = "one two three " * 4000
    column = Column(tokenprism.load("llama3"), context=9001)
    column = column.updated(text, Unchanged(0, 0), 0, 100)
    assert len(reference("llama3")(text[: column.cut_at], added=True)) == 9001


def test_disputed_tokens_are_those_that_another_column_lacks():
    text = "red 12345"
    columns = [Column(tokenprism.load(name)) for name in ("llama3", "mistral-tekken")]
    windows = [c.updated(text, Unchanged(0, 0), 0, 9).window(0, 9, False) for c in columns]
    # Both have "red" and " "; then come "123", "45" against five single digits.
    assert disputed_tokens(windows, 0, 9) == [{2, 3}, {2, 3, 4, 5, 6}]


def test_a_text_over_the_limit_is_refused():
    with pytest.raises(TokenprismError, match="5,000,001 characters, over the page's limit"):
        EditedText().edited(0, 0, "x" * 5_000_001)


runs = st.tuples(
    st.sampled_from(["a", " ", "Ab. ", "\n", "🇰🇿", "é", "कि", "👩‍🔬"]), st.integers(1, 700)
)


@given(st.lists(runs, max_size=5).map(lambda found: "".join(u * n for u, n in found)), shares)
def test_rows_are_the_same_from_wherever_they_are_laid_out(text, share):
    edges = row_edges(text, 0, len(text))
    assert (edges[0], edges[-1]) == (0, len(text))
    assert set(edges) <= {0, *(found.end() for found in regex.finditer(r"\X", text))}
    for start, stop in pairwise(edges):
        assert stop - start <= 2 * ROW_CHARACTERS
        assert "\n" not in text[start : max(stop - 1, 0)]
        assert row_start(text, (start + stop) // 2) == start
    window = window_edges(text, int(share * len(text)), 40, 10, 20)
    assert window == edges[edges.index(window[0]) :][: len(window)]
