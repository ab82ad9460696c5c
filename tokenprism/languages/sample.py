"""A small parallel text that needs no download."""

import json
from functools import cache

from tokenprism.languages.corpus import Corpus
from tokenprism.languages.names import DATA, ENGLISH

SAMPLE = "Built-in sample (model-translated)"


@cache
def sample_corpus() -> Corpus:
    """Ten everyday sentences in 40 languages."""
    columns = json.loads((DATA / "sample.json").read_bytes())
    keys = [f"sentence {number}" for number in range(1, len(columns[ENGLISH]) + 1)]
    return Corpus(SAMPLE, keys, columns, ENGLISH)
