"""Counts FLORES-200 with the named tokenizers, and puts them in the shipped figures.

python -m scripts.language_figures flores200_dataset.tar.gz claude-v3 claude-v4.7
"""

import csv
from pathlib import Path

import click

from tokenprism.figure import Certainty
from tokenprism.languages.figures import Totals
from tokenprism.languages.measuring import measure
from tokenprism.languages.paths import read_paths
from tokenprism.languages.shipped import FLORES, PATH, QWEN2, shipped_totals
from tokenprism.tokenizers.catalog import CATALOG
from tokenprism.tokenizers.loading import load


@click.command()
@click.argument("archive", type=Path)
@click.argument(
    "names", type=click.Choice([*CATALOG, QWEN2.name]), nargs=-1, required=True, metavar="NAME..."
)
@click.option("--qwen2-file", type=Path, help="Qwen2's tokenizer.json, for the name qwen2.")
def main(archive: Path, names: tuple[str, ...], qwen2_file: Path | None) -> None:
    corpus, totals = read_paths([archive]), shipped_totals()
    if corpus.name != FLORES:
        raise click.ClickException(f"{archive} is not the whole of FLORES-200.")
    for name in names:
        tokenizer = load(qwen2_file if qwen2_file and name == QWEN2.name else name)
        if tokenizer.certainty > Certainty.ESTIMATE:
            raise click.ClickException(f"{name}: {tokenizer.estimate}")
        print(f"Counting with {name}", flush=True)
        totals[name] = {one.language: one.totals for one in measure(corpus, tokenizer)}
    order = [name for name in [*CATALOG, QWEN2.name] if name in totals]
    with PATH.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(("tokenizer", "language", *Totals._fields))
        rows.writerows((name, code, *own) for name in order for code, own in totals[name].items())


if __name__ == "__main__":
    main()
