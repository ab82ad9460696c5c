"""From a corpus and a tokenizer to figures, over the rows that both languages have."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

import numpy as np

from tokenprism.downloads import Progress
from tokenprism.figure import Certainty, Figure
from tokenprism.languages.corpus import Corpus, pick_language
from tokenprism.languages.counting import count_corpus
from tokenprism.languages.figures import LanguageFigure, Totals
from tokenprism.languages.shipped import is_shipped, shipped_figures
from tokenprism.models import Model
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.loading import figure_of


@dataclass(frozen=True)
class CostlyString:
    key: str
    language: str
    extra_tokens: int
    tokens: int
    baseline_tokens: int
    translation: str
    baseline_text: str

    def written(self, certainty: Certainty) -> dict[str, object]:
        """Its fields, with the counts as figures that say how far they can be trusted."""
        return {
            name: Figure(value, certainty) if isinstance(value, int) else value
            for name, value in asdict(self).items()
        }


def figures_for(
    name: str,
    model: Model | None,
    load: Callable[[], Tokenizer],
    corpus: Corpus | None,
    flores: Corpus | None = None,
    baseline: str | None = None,
    progress: Progress | None = None,
) -> list[LanguageFigure]:
    """A model's figures under the name that it was asked for by.

    Without a `corpus` they are for FLORES-200: shipped if they can be, else counted on `flores`,
    and none if that is not at hand.
    """
    if corpus is None and model and is_shipped(model):
        return shipped_figures(name, baseline)
    if not (text := corpus or flores):
        return []
    figures = measure(text, load(), baseline, progress)
    trust = figure_of(model, 0) if model else figures[0].tokens
    return [
        replace(one, tokenizer=name, model=model, certainty=trust.certainty, reasons=trust.reasons)
        for one in figures
    ]


def measure(
    corpus: Corpus,
    tokenizer: Tokenizer,
    baseline: str | None = None,
    progress: Progress | None = None,
) -> list[LanguageFigure]:
    """One figure a language, relative to `baseline` (by default the corpus's source)."""
    baseline = pick_language(corpus.columns, baseline or corpus.source)
    counts = count_corpus(corpus, tokenizer, progress)
    in_baseline = counts[baseline].characters > 0
    figures = []
    for language, own in counts.items():
        in_own = own.characters > 0
        shared = in_own & in_baseline
        figures.append(
            LanguageFigure(
                language=language,
                tokenizer=tokenizer.name,
                text=corpus.name,
                totals=Totals(*(int(column[shared].sum()) for column in own)),
                baseline=baseline,
                baseline_totals=Totals(*(int(column[shared].sum()) for column in counts[baseline])),
                rows=int(shared.sum()),
                left_out=int((in_own ^ in_baseline).sum()),
                certainty=tokenizer.certainty,
                reasons=tuple(filter(None, [tokenizer.estimate])),
            )
        )
    return figures


def costliest_strings(
    corpus: Corpus, tokenizer: Tokenizer, baseline: str | None, languages: list[str], limit: int
) -> list[CostlyString]:
    """The translations that need the most tokens beyond those of the baseline's text."""
    baseline = pick_language(corpus.columns, baseline or corpus.source)
    counts = count_corpus(corpus, tokenizer)
    source = counts[baseline]
    strings = []
    for language in languages:
        own = counts[language]
        extra = np.where(source.characters > 0, own.tokens - source.tokens, 0)
        strings += [
            CostlyString(
                key=corpus.keys[row],
                language=language,
                extra_tokens=int(extra[row]),
                tokens=int(own.tokens[row]),
                baseline_tokens=int(source.tokens[row]),
                translation=corpus.columns[language][row],
                baseline_text=corpus.columns[baseline][row],
            )
            for row in np.argsort(-extra, kind="stable")[:limit]
            if extra[row] > 0
        ]
    return sorted(strings, key=lambda string: -string.extra_tokens)[:limit]
