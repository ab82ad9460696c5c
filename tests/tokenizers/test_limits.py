"""Huge and degenerate input."""

import json
from itertools import repeat

import pytest

import tokenprism
from tests.caps import capped
from tests.tokenizers.conftest import at_hand, reference
from tokenprism import TokenprismError
from tokenprism.tokenizers import base, budget, cuts
from tokenprism.tokenizers.budget import split_stream, trim_stream

REPEATS = """
import sys, tokenprism
from tokenprism.tokenizers.spans import spans

for name in sys.argv[1:]:
    for unit in [" ", "a", "\\U0001f1f0\\U0001f1ff", "\\u0301"]:
        tokens = tokenprism.load(name).tokenize(unit * (120_000 // len(unit)))
        print(sum(span.end - span.start for span in spans(tokens, 100_000, 101_000, last=False)))
"""


def test_long_repeats_of_one_character_take_neither_all_memory_nor_all_day():
    names = ["llama3", "mistral-v3", at_hand("tiny-bert").name]
    assert capped("-c", REPEATS, *names).stdout.split() == ["1000"] * 12


@pytest.mark.parametrize("name", ["llama3", "tiny-bytelevel", "tiny-unigram.model"])
def test_an_endless_stretch_with_no_cut_is_refused(name, monkeypatch):
    monkeypatch.setattr(cuts, "LONGEST_STRETCH", 120_000)
    tokenizer, endless = at_hand(name), repeat("a" * 1000)
    streams = [
        tokenizer.count_chunks(endless),
        split_stream(tokenizer, endless, 100),
        trim_stream(tokenizer, endless, 10**9),
    ]
    for stream in streams:
        with pytest.raises(TokenprismError, match="over 120,000 characters with no place"):
            list(stream)


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("tiny-t5", "the blue bag.\n"),
        *[(f"tiny-{name}", "猫猫，猫。") for name in ["t5", "mt5", "whitespace", "bytelevel-nfkc"]],
    ],
)
def test_a_log_or_a_line_of_chinese_past_the_limit_is_still_counted(name, unit, monkeypatch):
    monkeypatch.setattr(cuts, "LONGEST_STRETCH", 400)
    monkeypatch.setattr(base, "_BLOCK_CHARACTERS", 50)
    monkeypatch.setattr(budget, "_TRIM_STEP", 100)
    tokenizer, units = at_hand(name), [unit] * 300
    text, count = "".join(units), lambda text: len(reference(tokenizer.name)(text))
    assert sum(tokenizer.count_chunks(units)) == tokenizer.count(text) == count(text)
    chunks = [chunk.text for chunk in split_stream(tokenizer, units, 30)]
    assert "".join(chunks) == text
    assert max(map(count, chunks)) <= 30
    most = count(text) - 10
    assert most - 1 <= count("".join(trim_stream(tokenizer, units, most))) <= most


def test_a_unigram_model_takes_a_text_whole_or_not_at_all(monkeypatch):
    tokenizer, lines = at_hand("tiny-unigram.model"), ["the blue bag.\n"] * 10_000
    expected = len(reference(tokenizer.name)("".join(lines), added=True))
    assert sum(tokenizer.count_chunks(lines, added=True)) == expected
    assert sum(tokenizer.count_chunks([], added=True)) == 1
    monkeypatch.setattr(cuts, "LONGEST_STRETCH", 120_000)
    with pytest.raises(cuts.NoCutError):
        sum(tokenizer.count_chunks(lines))


def test_a_lone_cut_is_found_wherever_it_is(monkeypatch):
    monkeypatch.setattr(cuts, "LONGEST_STRETCH", 1000)
    rule, word = cuts.compile_rules([cuts.BEFORE_SPACE]), " " + "a" * 999
    assert list(cuts.blocks(lambda: rule, word * 3, size=10)) == [word] * 3


def test_a_huge_tokenizer_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(40_000_000_000)
    with pytest.raises(TokenprismError, match="limit of 50 MB"):
        tokenprism.load(tmp_path / "huge.json")


def test_a_small_file_with_a_huge_id_is_refused(tmp_path):
    vocabulary = {"a": 4_000_000_000}
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    file = {"model": {"type": "BPE", "vocab": vocabulary, "merges": []}, "decoder": byte_level}
    (tmp_path / "ids.json").write_text(json.dumps(file))
    with pytest.raises(TokenprismError, match="IDs above the limit"):
        tokenprism.load(tmp_path / "ids.json").tokenize("a")
