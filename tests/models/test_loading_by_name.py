import json

import pytest
import tokenizers

import tokenprism
from tokenprism import TokenprismError


@pytest.mark.parametrize("content", [b"", b"{}", b"[" * 100_000, b"\xff\x00\x01\x02"])
def test_a_broken_file_is_named(tmp_path, content):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(TokenprismError, match=r"bad\.json is not a"):
        tokenprism.load(tmp_path / "bad.json")


def test_an_unfamiliar_pipeline_is_tokenized_whole(tmp_path):
    maker = tokenizers.Tokenizer(tokenizers.models.BPE())
    maker.train_from_iterator(["a b a b a b"], tokenizers.trainers.BpeTrainer(show_progress=False))
    (tmp_path / "tokenizer.json").write_text(maker.to_str(), encoding="utf-16")
    ours, text = tokenprism.load(tmp_path), "a b " * 40_000
    assert ours.cut_rule(False) is None
    assert ours.tokenize(text).ids == maker.encode(text).ids


def test_users_reports(shared):
    cases = json.loads((shared / "cases" / "user-reports.json").read_text())
    texts = [case for case in cases if "ids" in case and case.get("input", "[")[0] != "["]
    assert len(texts) >= 12
    for case in texts:
        tokenizer, extra = tokenprism.load(case["tokenizer"]), case.get("extra", {})
        assert tokenizer.tokenize(case["input"]).ids == case["ids"], case["kind"]
        special = tokenizer.encode(case["input"], special=True)
        assert special == extra.get("ids_as_special", special)
        added = tokenizer.encode(case["input"], added=True)
        assert added == extra.get("ids_with_added", added)
    ferry = "The ferry leaves at nine, so pack the blue bag.\n" * 40_000
    assert tokenprism.load("o200k_base").count(ferry) == 480_000
    assert tokenprism.load("cl100k_base").count(" " * 1_000_000) == 7813
    with pytest.raises(TokenprismError, match="too long"):
        tokenprism.load("o200k_base").tokenize(" " * 1_000_000)
