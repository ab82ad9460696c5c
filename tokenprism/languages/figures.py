"""One language's totals under one tokenizer, and the measures that follow from them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tokenprism.languages.names import name_of, script_of

UNKNOWN_LIMIT = 0.10


class Totals(NamedTuple):
    tokens: int
    characters: int
    bytes: int
    unknown_tokens: int
    unknown_characters: int

    @property
    def unknown_share(self) -> float:
        return self.unknown_characters / self.characters if self.characters else 0

    @property
    def is_unknown(self) -> bool:
        """A tokenizer that turns a script into [UNK] must not look cheap for it."""
        return self.unknown_share > UNKNOWN_LIMIT

    @property
    def is_telling(self) -> bool:
        return self.tokens > 0 and not self.is_unknown


@dataclass(frozen=True)
class Figure:
    language: str
    tokenizer: str
    text: str
    """Which parallel text was counted."""
    totals: Totals
    baseline: str
    baseline_totals: Totals
    """The baseline language's totals over the same rows."""
    rows: int
    left_out: int = 0
    """Rows that only one of the two languages has."""
    estimate: str | None = None

    @property
    def label(self) -> str:
        return f"{self.tokenizer} (estimate)" if self.estimate else self.tokenizer

    def record(self) -> dict[str, object]:
        """The figure as a flat record, for CSV and JSON."""
        return {
            "language": self.language,
            "name": name_of(self.language),
            "script": script_of(self.language) or None,
            "tokenizer": self.tokenizer,
            **self.totals._asdict(),
            **{name: measure.of(self) for name, measure in MEASURES.items()},
            "baseline": self.baseline,
            "baseline_tokens": self.baseline_totals.tokens,
            "rows": self.rows,
            "left_out": self.left_out,
            "text": self.text,
            "estimate": self.estimate,
        }


@dataclass(frozen=True)
class Measure:
    label: str
    formula: Callable[[Totals, Totals], float]
    """From the language's totals and the baseline's."""
    pattern: str = "{:.2f}"
    is_relative: bool = False
    more_is_cheaper: bool = False

    @property
    def is_share(self) -> bool:
        return "%" in self.pattern

    def title(self, baseline: str) -> str:
        return f"{self.label}, relative to {name_of(baseline)}" if self.is_relative else self.label

    def of(self, figure: Figure) -> float | None:
        """None where a number would mislead; `describe` says why."""
        if not figure.totals.is_telling:
            return None
        if self.is_relative and not figure.baseline_totals.is_telling:
            return None
        return self.formula(figure.totals, figure.baseline_totals)

    def describe(self, figure: Figure) -> str:
        if (value := self.of(figure)) is not None:
            return self.pattern.format(value)
        if figure.totals.is_unknown:
            return f"{figure.totals.unknown_share:.0%} unknown"
        if figure.baseline_totals.is_unknown:
            return "baseline unknown"
        return "nothing to compare"


MEASURES = {
    "tokens_per_character": Measure(
        "Tokens per character", lambda own, _: own.tokens / own.characters
    ),
    "relative_tokens": Measure(
        "Tokens for the same content",
        lambda own, baseline: own.tokens / baseline.tokens,
        "{:.2f}×",
        is_relative=True,
    ),
    "characters_per_token": Measure(
        "Characters per token", lambda own, _: own.characters / own.tokens, more_is_cheaper=True
    ),
    "bytes_per_token": Measure(
        "Bytes per token", lambda own, _: own.bytes / own.tokens, more_is_cheaper=True
    ),
    "context_left": Measure(
        "Context window left in effect",
        lambda own, baseline: baseline.tokens / own.tokens,
        "{:.0%}",
        is_relative=True,
        more_is_cheaper=True,
    ),
}
PER_CHARACTER = MEASURES["tokens_per_character"]
RELATIVE = MEASURES["relative_tokens"]


def under_name(figures: Iterable[Figure], name: str, estimate: str | None) -> list[Figure]:
    """The figures as those of the model that the user named."""
    return [replace(figure, tokenizer=name, estimate=estimate) for figure in figures]


def by_language(figures: Iterable[Figure]) -> dict[str, list[Figure]]:
    return _grouped(figures, lambda figure: figure.language)


def by_tokenizer(figures: Iterable[Figure]) -> dict[str, list[Figure]]:
    return _grouped(figures, lambda figure: figure.tokenizer)


def _grouped(figures: Iterable[Figure], key: Callable[[Figure], str]) -> dict[str, list[Figure]]:
    groups: dict[str, list[Figure]] = {}
    for figure in figures:
        groups.setdefault(key(figure), []).append(figure)
    return groups


def cheapest_first(figures: Iterable[Figure], measure: Measure) -> list[str]:
    """The languages by their mean over the tokenizers. Those with no value come last."""

    def cost(own: Sequence[Figure]) -> float:
        values = [value for figure in own if (value := measure.of(figure)) is not None]
        sign = -1 if measure.more_is_cheaper else 1
        return sign * sum(values) / len(values) if values else float("inf")

    languages = by_language(figures)
    return sorted(languages, key=lambda language: cost(languages[language]))


def fewest_tokens(figures: Iterable[Figure]) -> list[Figure]:
    """Of one language's figures, the lowest. An estimate or unknown text cannot win."""
    telling = [figure for figure in figures if figure.totals.is_telling and not figure.estimate]
    least = min((figure.totals.tokens for figure in telling), default=0)
    return [figure for figure in telling if figure.totals.tokens == least]


def wins(figures: Iterable[Figure]) -> list[tuple[str, int]]:
    """Each tokenizer with the number of languages in which none needs fewer tokens, most first."""
    best = (one.label for own in by_language(figures).values() for one in fewest_tokens(own))
    return Counter(best).most_common()
