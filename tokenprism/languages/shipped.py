"""The FLORES-200 figures that come with the package. Reading them loads no vocabulary."""

import csv
from functools import cache

from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty
from tokenprism.languages.corpus import Corpus, pick_language
from tokenprism.languages.figures import LanguageFigure, Totals
from tokenprism.languages.names import DATA, ENGLISH
from tokenprism.models import Model, find_model
from tokenprism.tokenizers.catalog import CATALOG, Entry
from tokenprism.tokenizers.claude import ReconstructedClaude

FLORES = "FLORES-200"
CREDIT = "NLLB Team et al. 2022, CC BY-SA 4.0"
SENTENCES = 2_009
PATH = DATA / "flores_figures.csv"
QWEN2 = Model("qwen2", "Qwen2", Entry("qwen2", "file", ""), kind="chat")
"""A vocabulary that has figures but cannot be loaded."""


@cache
def shipped_totals() -> dict[str, dict[str, Totals]]:
    """By tokenizer, then by language."""
    totals: dict[str, dict[str, Totals]] = {}
    with PATH.open(encoding="utf-8", newline="") as file:
        for tokenizer, language, *numbers in list(csv.reader(file))[1:]:
            totals.setdefault(tokenizer, {})[language] = Totals(*map(int, numbers))
    return totals


def find_with_figures(name: str, *, files: bool = False) -> Model:
    """find_model, which also knows the vocabulary that has only figures."""
    return QWEN2 if name.strip().lower() == QWEN2.name else find_model(name, files=files)


def is_shipped(model: Model) -> bool:
    """A file or repo has no figures, whatever it is called."""
    entry = model.tokenizer
    return entry.name in shipped_totals() and (model is QWEN2 or CATALOG.get(entry.name) == entry)


def shipped_figures(name: str, baseline: str | None = None) -> list[LanguageFigure]:
    """One figure for each of the 204 languages, relative to `baseline` (by default English)."""
    if not is_shipped(model := find_with_figures(name)):
        raise TokenprismError(
            f"No figures are shipped for {name}, only for {', '.join(shipped_totals())}."
        )
    totals = shipped_totals()[model.tokenizer.name]
    baseline = pick_language(totals, baseline or ENGLISH)
    # Claude's were counted with ctok, so they are close even where it cannot be installed.
    by_ctok = ReconstructedClaude.estimate if model.tokenizer.source == "Claude" else None
    reasons = tuple(filter(None, [model.estimate, by_ctok]))
    trust = Certainty.ESTIMATE if reasons else Certainty.EXACT
    return [
        LanguageFigure(
            language,
            name,
            FLORES,
            own,
            baseline,
            totals[baseline],
            SENTENCES,
            0,
            model,
            trust,
            reasons,
        )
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
