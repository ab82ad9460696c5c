"""One language's totals under one tokenizer, and the measures that follow from them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tokenprism.figure import Certainty, Figure
from tokenprism.languages.names import name_of, script_of
from tokenprism.learn.wording import listed
from tokenprism.models import Model
from tokenprism.tokenizers.fewest import Contender, fewest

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
    def is_comparable(self) -> bool:
        return self.tokens > 0 and not self.is_unknown


@dataclass(frozen=True)
class LanguageFigure:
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
    model: Model | None = None
    """None for a tokenizer that was not asked for by a model's name, such as an upload."""
    certainty: Certainty = Certainty.EXACT
    reasons: tuple[str, ...] = ()

    @property
    def tokens(self) -> Figure:
        return Figure(self.totals.tokens, self.certainty, self.reasons)

    @property
    def estimate(self) -> str | None:
        return " ".join(self.reasons) or None

    @property
    def label(self) -> str:
        return label_of(self.tokenizer, self.model)

    @property
    def is_encoder(self) -> bool:
        """Whether its model only reads, as BERT and the embedding models do."""
        return bool(self.model and self.model.kind in ("encoder", "embedding", "reranker"))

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

    def of(self, figure: LanguageFigure) -> float | None:
        """None where a number would mislead; `describe` says why."""
        if not figure.totals.is_comparable:
            return None
        if self.is_relative and not figure.baseline_totals.is_comparable:
            return None
        return self.formula(figure.totals, figure.baseline_totals)

    def describe(self, figure: LanguageFigure) -> str:
        if (value := self.of(figure)) is not None:
            return figure.certainty.mark(self.pattern.format(value))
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


def label_of(name: str, model: Model | None) -> str:
    """A model by its title, and a vocabulary by its name."""
    return model.title if model and model.name != model.tokenizer.name else name


def by_language(figures: Iterable[LanguageFigure]) -> dict[str, list[LanguageFigure]]:
    return _grouped(figures, lambda figure: figure.language)


def by_tokenizer(figures: Iterable[LanguageFigure]) -> dict[str, list[LanguageFigure]]:
    return _grouped(figures, lambda figure: figure.tokenizer)


def _grouped(
    figures: Iterable[LanguageFigure], key: Callable[[LanguageFigure], str]
) -> dict[str, list[LanguageFigure]]:
    groups: dict[str, list[LanguageFigure]] = {}
    for figure in figures:
        groups.setdefault(key(figure), []).append(figure)
    return groups


def cheapest_first(figures: Iterable[LanguageFigure], measure: Measure) -> list[str]:
    """The languages by their mean over the tokenizers. Those with no value come last."""

    def cost(own: Sequence[LanguageFigure]) -> float:
        values = [value for figure in own if (value := measure.of(figure)) is not None]
        sign = -1 if measure.more_is_cheaper else 1
        return sign * sum(values) / len(values) if values else float("inf")

    languages = by_language(figures)
    return sorted(languages, key=lambda language: cost(languages[language]))


def contenders(figures: Iterable[LanguageFigure]) -> list[LanguageFigure]:
    """Beside chat models, an encoder is no answer to "which is kindest?"."""
    figures = list(figures)
    return [figure for figure in figures if not figure.is_encoder] or figures


def fewest_tokens(figures: Iterable[LanguageFigure]) -> list[LanguageFigure]:
    """Of one language's figures, the lowest that can win."""
    figures = contenders(figures)
    places = fewest(
        [
            Contender(one.tokens, one.totals.unknown_share, bool(one.model and one.model.estimate))
            for one in figures
        ]
    )
    return [figures[place] for place in places]


def kindest(figures: Iterable[LanguageFigure]) -> str:
    """Which of these tokenizers needs the fewest tokens, in a sentence that says among which."""
    figures = list(figures)
    rivals = len(by_tokenizer(contenders(figures)))
    translated = [figure for figure in figures if figure.language != figure.baseline]
    languages = by_language(translated if len(by_language(translated)) == 1 else figures)
    winners = [one for own in languages.values() for one in fewest_tokens(own)]
    if rivals < 2 or not winners:
        return ""
    among = f"among the {rivals} chosen"
    if rivals < len(by_tokenizer(figures)):
        among += " that are not encoders"
    wins = Counter(one.label for one in winners)
    best = [label for label in wins if wins[label] == max(wins.values())]
    if len(languages) > 1:
        share = f"{wins[best[0]]} of {len(languages)} languages"
        return f"Fewest tokens {among}, in {share}: {listed(best)}."
    first = winners[0]
    answer = f"Fewest tokens {among}, for {name_of(first.language)}: {listed(best)}"
    if len(winners) == 1 and first.language != first.baseline and RELATIVE.of(first):
        answer += f", at {RELATIVE.describe(first)} its count for {name_of(first.baseline)}"
    return answer + "."
