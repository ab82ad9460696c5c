"""From a corpus and a tokenizer to figures, over the rows that both languages have."""

from dataclasses import dataclass

import numpy as np

from tokenprism.downloads import Progress
from tokenprism.languages.corpus import Corpus, pick_language
from tokenprism.languages.counting import count_corpus
from tokenprism.languages.figures import Figure, Totals
from tokenprism.tokenizers.base import Tokenizer


@dataclass(frozen=True)
class CostlyString:
    key: str
    language: str
    extra_tokens: int
    tokens: int
    baseline_tokens: int
    translation: str
    baseline_text: str


def measure(
    corpus: Corpus,
    tokenizer: Tokenizer,
    baseline: str | None = None,
    progress: Progress | None = None,
) -> list[Figure]:
    """One figure a language, relative to `baseline` (by default the corpus's source)."""
    baseline = pick_language(corpus.columns, baseline or corpus.source)
    counts = count_corpus(corpus, tokenizer, progress)
    in_baseline = counts[baseline].characters > 0
    figures = []
    for language, own in counts.items():
        in_own = own.characters > 0
        shared = in_own & in_baseline
        figures.append(
            Figure(
                language=language,
                tokenizer=tokenizer.name,
                text=corpus.name,
                totals=Totals(*(int(column[shared].sum()) for column in own)),
                baseline=baseline,
                baseline_totals=Totals(*(int(column[shared].sum()) for column in counts[baseline])),
                rows=int(shared.sum()),
                left_out=int((in_own ^ in_baseline).sum()),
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
