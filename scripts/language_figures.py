"""Rewrites the shipped FLORES-200 figures. Takes about ten minutes on two cores.

python -m scripts.language_figures flores200_dataset.tar.gz qwen2-tokenizer.json
"""

import csv
from pathlib import Path

import click

from tokenprism.errors import UnavailableError
from tokenprism.languages.figures import Totals
from tokenprism.languages.measuring import measure
from tokenprism.languages.paths import read_paths
from tokenprism.languages.shipped import PATH, QWEN2
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import CATALOG
from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.loading import load


@click.command()
@click.argument("archive", type=Path)
@click.argument("qwen2", type=Path)
def main(archive: Path, qwen2: Path) -> None:
    corpus = read_paths([archive])
    tokenizers = [*_catalog(), HuggingFaceTokenizer.from_json(QWEN2, qwen2.read_bytes())]
    rows: list[tuple[object, ...]] = [("tokenizer", "language", *Totals._fields)]
    for tokenizer in tokenizers:
        print(f"Counting with {tokenizer.name}", flush=True)
        rows += [(one.tokenizer, one.language, *one.totals) for one in measure(corpus, tokenizer)]
    with PATH.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _catalog() -> list[Tokenizer]:
    tokenizers = []
    for name in CATALOG:
        try:
            tokenizers.append(load(name))
        except UnavailableError as error:
            print(f"Left out {name}: {error}", flush=True)
    return tokenizers


if __name__ == "__main__":
    main()
