"""Claude's counts: close through ctok, and rough without it."""

import json
import lzma
import pickle

import pytest
from hypothesis import given

import tokenprism
from tests.conftest import needs_ctok
from tests.tokenizers.conftest import texts
from tests.tokenizers.test_ids import check_spans
from tokenprism.figure import Certainty
from tokenprism.models import find_model
from tokenprism.tokenizers import loading
from tokenprism.tokenizers.claude import RoughClaude
from tokenprism.tokenizers.cuts import blocks
from tokenprism.tokenizers.records import token_records

# Each recorded model, with ctok's version for it and the tokens of the API's message frame.
RECORDED = {"claude-opus-4-5": ("3.0", 7), "claude-opus-4-7": ("4.7", 11)}


@pytest.fixture(params=["claude-opus-4-5", "claude-opus-4-8", "rough"])
def claude(request):
    if request.param == "rough":
        return RoughClaude("claude-v3", "3.0")
    return tokenprism.load(request.param)


@pytest.fixture
def recorded(shared):
    with lzma.open(shared / "cases" / "claude-counts.jsonl.xz") as lines:
        rows = list(map(json.loads, lines))
    assert len(rows) == 34
    return [
        (model, row["text"], row["input_tokens"][model] - frame)
        for row in rows
        for model, (_, frame) in RECORDED.items()
    ]


@needs_ctok
def test_counts_are_the_apis_within_two_tokens(recorded):
    misses = [tokenprism.load(model).count(text) - tokens for model, text, tokens in recorded]
    assert max(map(abs, misses)) <= 2


def test_rough_counts_are_as_near_as_their_label_says(recorded):
    shares = [RoughClaude(m, RECORDED[m][0]).count(text) / tokens for m, text, tokens in recorded]
    assert 0.6 < min(shares) < max(shares) < 1.4


@needs_ctok
@given(text=texts.filter(bool))
def test_the_pieces_are_those_of_the_whole_text(text):
    import ctok

    for model, version, frame in [("claude-opus-4-5", "3.0", 7), ("claude-opus-4-8", "4.8", 6)]:
        claude = tokenprism.load(model)
        keys = claude.tokenize(text).id_array.tolist()
        assert list(map(claude.spelling, keys)) == ctok.tokenize(text, version)[frame:]


@needs_ctok
def test_pieces_lie_on_the_users_own_characters():
    text = "The “cafe\u0301” is\r\nopen, the end"
    records = list(token_records(tokenprism.load("claude-opus-4-5").tokenize(text)))
    drawn = [record["text"] for record in records]
    assert "".join(drawn) == text
    assert {"The", " is", "\r\n", "open", " the"} <= set(drawn)
    assert sum("e\u0301" in piece for piece in drawn) == 1


@given(text=texts)
def test_blocks_add_up_and_spans_cover_the_text(claude, text):
    parts = list(enumerate(blocks(lambda: claude.cut_rule(False), [text], size=1)))
    whole = claude.tokenize(text)
    assert sum(claude.count_block(part, False, at > 0) for at, part in parts) == len(whole)
    keys = [
        key for at, part in parts for key in claude.tokenize_block(part, False, at > 0).id_array
    ]
    assert keys == list(whole.id_array)
    assert claude.count(text) == len(whole)
    check_spans(whole)


@pytest.mark.parametrize("text", ["a b", "два слова", "दो शब्द कम", "两个", "두단어", "1,2", "1 2"])
def test_each_script_has_cuts(claude, text):
    assert claude.cut_rule(False).search(text)


@needs_ctok
def test_a_word_too_long_to_hold_is_counted_in_parts(monkeypatch):
    import ctok

    monkeypatch.setattr("tokenprism.tokenizers.claude._LONGEST_WORD", 1000)
    claude, text = tokenprism.load("claude-opus-4-5"), "see " + "GATTACA" * 400 + " here"
    assert claude.count(text) == pytest.approx(ctok.token_count(text, "3.0") - 7, abs=6)
    assert claude.count(text) == len(claude.tokenize(text))
    check_spans(claude.tokenize(text))


def test_trim_and_split_keep_to_its_own_count(claude):
    text = "The ferry leaves at nine.\n\nПаром уходит в девять. 渡轮九点出发。\n" * 30
    assert 95 <= claude.count(claude.trim(text, 100)) <= 100
    parts = claude.split(text, 50)
    assert "".join(parts) == text
    assert max(claude.count_many(parts)) <= 50


def test_it_has_no_ids_to_give(claude):
    assert claude.count("") == 0
    assert {record["id"] for record in token_records(claude.tokenize("Low tide"))} == {None}
    for ask in [lambda: claude.tokenize("tide").ids, lambda: claude.encode("a"), claude.vocabulary]:
        with pytest.raises(tokenprism.TokenprismError, match="no token IDs"):
            ask()


def test_it_pickles_by_name():
    claude = tokenprism.load("claude-sonnet-4-5")
    assert pickle.loads(pickle.dumps(claude)) is claude


@needs_ctok
def test_a_count_is_labelled_as_a_reconstruction():
    figure = loading.figure_of(find_model("claude-opus-4-5"), 90)
    assert (str(figure), figure.within(100)) == ("≈ 90", True)
    assert "unofficial reconstruction" in figure.reasons[0]


def test_without_ctok_a_count_is_rough_and_proves_no_limit(monkeypatch):
    monkeypatch.setattr(loading, "claude_adapter", lambda: RoughClaude)
    figure = loading.figure_of(find_model("claude-opus-4-5"), 90)
    assert (figure.certainty, figure.within(100)) == (Certainty.ROUGH, None)
    assert "Python 3.12" in figure.reasons[0]
