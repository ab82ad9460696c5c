import pytest
from hypothesis import given

from tests.learn.conftest import EVERY_KIND, texts
from tokenprism.learn.stages import stages
from tokenprism.text import repair_surrogates


def test_bert_lowers_strips_splits_and_adds(load):
    normalized, split, model, added = stages(load("bert"), "Héllo, World")
    assert normalized.texts == ("hello, world",)
    assert split.texts == ("hello", ",", "world")
    assert model.ids == (7592, 1010, 2088)
    assert added.ids == (101, 7592, 1010, 2088, 102)


@pytest.mark.parametrize(
    ("name", "normalized", "pieces"),
    [
        ("llama3", "ﬁn  2027", ("ﬁn", " ", " ", "202", "7")),
        ("gpt2", "ﬁn  2027", ("ﬁn", " ", " 2027")),
        ("smollm2", "ﬁn  2027", ("ﬁn", "  ", "2", "0", "2", "7")),
        ("mistral-v3", "▁ﬁn▁▁2027", ("▁ﬁn▁▁2027",)),
        ("t5", "fin  2027", ("▁fin", "▁2027")),
    ],
)
def test_each_kind_normalizes_and_splits_in_its_own_way(load, name, normalized, pieces):
    first, second, _, _ = stages(load(name), "ﬁn  2027")
    assert (first.texts, second.texts) == ((normalized,), pieces)


@pytest.mark.parametrize("name", EVERY_KIND)
@given(text=texts)
def test_pre_splitting_loses_nothing_but_whitespace(load, name, text):
    normalized, split, model, _ = stages(load(name), text)

    def ink(stage):
        return "".join("".join(stage.texts).replace("▁", " ").split())

    assert ink(split) == ink(normalized)
    assert list(model.ids) == load(name).encode(repair_surrogates(text))
