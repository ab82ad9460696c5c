"""Huge and degenerate input, in a process with capped memory and time."""

import json

from tests.caps import capped, refusal

REPEATS = """
import tokenprism
from tokenprism.live.column import Column
from tokenprism.live.document import Unchanged
from tokenprism.live.rows import window_edges
from tokenprism.tokenizers.spans import spans

for name in ["cl100k_base", "mistral-v3", "bert"]:
    for unit in [" ", "a", "\\U0001f1f0\\U0001f1ff", "\\u0301"]:
        text = unit * (1_000_000 // len(unit))
        start, *_, stop = window_edges(text, 500_000, 45, 20, 40)
        column = Column(tokenprism.load(name)).updated(text, Unchanged(0, 0), start, stop)
        tokens, offset = column.window(start, stop, added=False)
        drawn = spans(tokens, start - offset, stop - offset, last=False)
        assert sum(span.end - span.start for span in drawn) == stop - start < 5000
        print(column.count)
"""


def test_a_million_repeats_of_one_character(shared):
    counts = capped("-c", REPEATS).stdout.split()
    assert (len(counts), counts[0]) == (12, "7813")


def test_a_huge_tokenizer_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(4_000_000_000)
    assert "limit of 50 MB" in refusal("count", "LICENSE", "-t", tmp_path / "huge.json")


def test_a_small_file_with_a_huge_id_is_refused(tmp_path):
    vocabulary = {"a": 4_000_000_000}
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    file = {"model": {"type": "BPE", "vocab": vocabulary, "merges": []}, "decoder": byte_level}
    (tmp_path / "ids.json").write_text(json.dumps(file))
    (tmp_path / "a.txt").write_text("a")
    assert "IDs above the limit" in refusal("show", tmp_path / "a.txt", "-t", tmp_path / "ids.json")
