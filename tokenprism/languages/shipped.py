"""The FLORES-200 figures that come with the package. Reading them loads no vocabulary."""

import csv
from contextlib import suppress
from functools import cache

from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import Corpus, pick_language
from tokenprism.languages.figures import Figure, Totals
from tokenprism.languages.names import DATA, ENGLISH
from tokenprism.tokenizers.names import resolve

FLORES = "FLORES-200"
CREDIT = "NLLB Team et al. 2022, CC BY-SA 4.0"
SENTENCES = 2_009
PATH = DATA / "flores_figures.csv"
QWEN2 = "qwen2"
"""A vocabulary that has figures but no catalog entry."""


@cache
def shipped_totals() -> dict[str, dict[str, Totals]]:
    """By tokenizer, then by language."""
    totals: dict[str, dict[str, Totals]] = {}
    with PATH.open(encoding="utf-8", newline="") as file:
        for tokenizer, language, *numbers in list(csv.reader(file))[1:]:
            totals.setdefault(tokenizer, {})[language] = Totals(*map(int, numbers))
    return totals


def shipped_name(name: str) -> str | None:
    """The tokenizer whose shipped figures an encoding's or model's name stands for, if any."""
    if name.strip().lower() == QWEN2:
        return QWEN2
    with suppress(TokenprismError):  # Such as the path of a tokenizer.json.
        if (entry := resolve(name).entry.name) in shipped_totals():
            return entry
    return None


def shipped_figures(name: str, baseline: str | None = None) -> list[Figure]:
    """One figure for each of the 204 languages, relative to `baseline` (by default English)."""
    if not (tokenizer := shipped_name(name)):
        raise TokenprismError(
            f"No figures are shipped for {name}, only for {', '.join(shipped_totals())}."
        )
    estimate = None if tokenizer == QWEN2 else resolve(name).estimate
    totals = shipped_totals()[tokenizer]
    baseline = pick_language(totals, baseline or ENGLISH)
    return [
        Figure(language, name, FLORES, own, baseline, totals[baseline], SENTENCES, 0, estimate)
        for language, own in totals.items()
    ]


def credited(text: str) -> str:
    """The name of a parallel text, with the credit that FLORES asks for."""
    return f"{text} ({CREDIT})" if text.startswith("FLORES") else text


def is_shipped_text(corpus: Corpus) -> bool:
    """Whether figures from this text may stand beside the shipped ones.

    A repacked archive has another checksum, so the text is known by its languages' lengths.
    """
    shipped = next(iter(shipped_totals().values()))
    lengths = {language: sum(map(len, texts)) for language, texts in corpus.columns.items()}
    return lengths == {language: totals.characters for language, totals in shipped.items()}
