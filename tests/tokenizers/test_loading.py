"""One cache, small pickles, and what is said of a count."""

import pickle
import shutil
from pathlib import Path

import pytest

import tokenprism
from tests.caps import capped
from tests.tokenizers import tiny
from tests.tokenizers.conftest import reference
from tokenprism import TokenprismError
from tokenprism.figure import Certainty, Figure
from tokenprism.limits import MAX_COLUMNS
from tokenprism.models import find_model
from tokenprism.tokenizers.fewest import Contender, fewest
from tokenprism.tokenizers.loading import figure_of, load_model, loaded
from tokenprism.tokenizers.own_files import read_tokenizer

WORKER = """
import pickle, sys
first, second = (pickle.loads(bytes.fromhex(sys.argv[1])) for _ in range(2))
print(first is second, first.count("the ferry", added=True))
"""


def test_models_with_one_vocabulary_share_one_tokenizer():
    model = find_model("llama-3.3-70b")
    assert load_model(model) is tokenprism.load("llama3") is loaded(model)
    assert loaded(find_model("never/loaded")) is None


def test_only_the_last_used_of_other_tokenizers_are_kept(tmp_path):
    paths = [shutil.copy(tiny.path("bert"), tmp_path / f"{n}.json") for n in range(MAX_COLUMNS + 1)]
    first, second, *_ = map(tokenprism.load, paths[:-1])
    assert tokenprism.load(paths[0]) is first
    tokenprism.load(paths[-1])
    assert tokenprism.load(paths[0]) is first
    assert tokenprism.load(paths[1]) is not second


def test_a_changed_file_is_read_again_and_never_passes_for_the_pickled_one(tmp_path, monkeypatch):
    path = shutil.copy(tiny.path("gpt2"), tmp_path / "own.json")
    pickled = pickle.dumps(tokenprism.load(path))
    shutil.copy(tiny.path("bert"), path)
    assert tokenprism.load(path).encode("the bag") == reference(tiny.path("bert"))("the bag")
    monkeypatch.setattr("tokenprism.tokenizers.loading._others", {})
    with pytest.raises(TokenprismError, match="not the tokenizer that was pickled"):
        pickle.loads(pickled)


@pytest.mark.parametrize("name", ["mistral-v3", "a file"])
def test_a_pickle_is_small_and_loads_once_a_worker(name):
    name = tiny.path("qwen") if name == "a file" else name
    pickled = pickle.dumps(tokenprism.load(name))
    assert len(pickled) < 500
    expected = len(reference(name)("the ferry", added=True))
    assert capped("-c", WORKER, pickled.hex()).stdout == f"True {expected}\n"


@pytest.mark.parametrize("name", ["bert", "bytelevel", "bpe.model"])
def test_an_upload_is_pickled_whole(name):
    upload = read_tokenizer("upload", Path(tiny.path(name)).read_bytes())
    copy, text = pickle.loads(pickle.dumps(upload)), "the</s> bag"
    assert copy.encode(text, added=True) == reference(tiny.path(name))(text, added=True)


def test_a_related_tokenizer_is_named_and_never_passed_off():
    figure = figure_of(find_model("gpt-6"), 12)
    assert (str(figure), figure_of(find_model("gpt-5"), 12)) == ("≈ 12", Figure(12))
    assert "o200k_base" in figure.reasons[0]
    with pytest.raises(TokenprismError, match="load o200k_base by its own name"):
        tokenprism.load("gpt-6")


@pytest.mark.parametrize(
    ("other", "winners"),
    [
        (Contender(Figure(5, Certainty.ESTIMATE)), [1]),
        (Contender(Figure(9), unknown_share=0.0005), [0, 1]),
        (Contender(Figure(5), unknown_share=0.01), [0]),
        (Contender(Figure(5, Certainty.ESTIMATE), borrowed=True), [0]),
        (Contender(Figure(5, Certainty.ROUGH)), [0]),
        (Contender(Figure(5, Certainty.AT_LEAST)), [0]),
        (Contender(Figure(0)), [0]),
    ],
)
def test_fewest(other, winners):
    assert fewest([Contender(Figure(9)), other]) == winners
