"""The makers' rules of thumb, put to the test."""

from typing import Literal, NamedTuple

from tokenprism.learn.lessons.lesson import (
    Cell,
    Finding,
    Lesson,
    LessonInput,
    Quiz,
    Table,
    Verdict,
    strips,
    token_counts,
)
from tokenprism.learn.limits import MAX_LONG_CHARACTERS
from tokenprism.learn.wording import counted, word_count
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import CATALOG

TOLERANCE = 0.2


class RuleOfThumb(NamedTuple):
    """A text has `low` to `high` tokens for each of its units."""

    name: str
    unit: Literal["character", "word", "tiktoken"]
    low: float
    high: float


RULES = (
    RuleOfThumb("OpenAI: 4 characters a token", "character", 1 / 4, 1 / 4),
    RuleOfThumb("OpenAI: ¾ of a word a token", "word", 4 / 3, 4 / 3),
    RuleOfThumb("Voyage: 5 characters a token", "character", 1 / 5, 1 / 5),
    RuleOfThumb("Voyage: 1.2 to 1.5 tokens a word", "word", 1.2, 1.5),
    RuleOfThumb("Voyage: 1.1 to 1.2 times tiktoken", "tiktoken", 1.1, 1.2),
)

_SAMPLES = {
    "English": "The last train had already left, so we walked home along the river and talked.",
    "Code": "for (let i = 0; i < n; i++) { sum += a[i] * b[i]; }",
    "Numbers": "2027-01-04,48.8566,2.3522,1013.25,0.87",
    "Kazakh": "Соңғы пойыз кетіп қалды, сондықтан біз үйге жаяу қайттық.",
    "Chinese": "末班车已经开走了，我们只好沿着河边走回家。",
    "Emoji": "🦉🚂🌙🏠🦔🍂",
}


def predict(rule: RuleOfThumb, text: str, tiktoken: Tokenizer | None) -> tuple[int, int] | None:
    """The range that a rule promises; None where it has nothing to go on."""
    if rule.unit == "tiktoken":
        units = tiktoken.count(text) if tiktoken else None
    else:
        units = len(text) if rule.unit == "character" else word_count(text)
    return (max(round(units * rule.low), 1), max(round(units * rule.high), 1)) if units else None


def judge(predicted: tuple[int, int], actual: int) -> Verdict:
    """How far the nearer end of a prediction is from the real count.

    >>> judge((10, 12), 24)
    Verdict(text='50% too low', holds=False)
    """
    if actual == 0:
        return Verdict("No tokens", holds=predicted[0] == 0)
    error = (min(max(actual, predicted[0]), predicted[1]) - actual) / actual
    if round(error, 2) == 0:
        return Verdict("Spot on", holds=True)
    text = f"{abs(error):.0%} too {'high' if error > 0 else 'low'}"
    return Verdict(text, holds=round(abs(error), 2) <= TOLERANCE)


def _tiktoken(given: LessonInput) -> Tokenizer | None:
    openai = (
        t for t in given.tokenizers if t.name in CATALOG and CATALOG[t.name].source == "OpenAI"
    )
    return next(openai, None)


def _test(
    rule: RuleOfThumb,
    predicted: tuple[int, int] | None,
    tokenizer: Tokenizer,
    actual: int,
    given: LessonInput,
) -> Cell:
    if predicted is None:
        return "–"
    if rule.unit == "tiktoken" and tokenizer is _tiktoken(given):
        return "Is the yardstick"
    return judge(predicted, actual)


def _on_own_text(given: LessonInput) -> Table:
    counts = [(tokenizer, tokenizer.count(given.text)) for tokenizer in given.tokenizers]
    rows: list[list[Cell]] = []
    for rule in RULES:
        predicted = predict(rule, given.text, _tiktoken(given))
        tests = [_test(rule, predicted, tokenizer, actual, given) for tokenizer, actual in counts]
        rows.append([rule.name, _range(rule, predicted), *tests])
    header = [
        "Rule",
        "Predicts",
        *(f"{t.name}: {t.certainty.mark(f'{actual:,}')}" for t, actual in counts),
    ]
    return Table("Each rule against the real count of your text", header, rows)


def _on_samples(given: LessonInput) -> Table:
    first, rules = given.first, [rule for rule in RULES if rule.unit != "tiktoken"]
    rows = [
        [
            r.name,
            *(
                _test(r, predict(r, s, None), first, first.count(s), given)
                for s in _SAMPLES.values()
            ),
        ]
        for r in rules
    ]
    return Table(f"One line of each kind of text, in {first.name}", ["Rule", *_SAMPLES], rows)


def _range(rule: RuleOfThumb, predicted: tuple[int, int] | None) -> str:
    if predicted is None:
        return "Needs an OpenAI encoding" if rule.unit == "tiktoken" else "No words to count"
    return " to ".join(f"{end:,}" for end in dict.fromkeys(predicted))


def _study(given: LessonInput) -> Finding:
    own = _on_own_text(given)
    verdicts = [cell for row in own.rows for cell in row if isinstance(cell, Verdict)]
    held = sum(verdict.holds for verdict in verdicts)
    note = "A maker's rule is meant for its own tokenizers, such as Voyage's for voyage-4-large."
    if tiktoken := _tiktoken(given):
        note += f" Here tiktoken means {tiktoken.name}."
    return Finding(
        f"On this text the rules come within {TOLERANCE:.0%} in {held} of "
        f"{counted(len(verdicts), 'test')}.",
        tables=[own, _on_samples(given)],
        note=note,
    )


def _quiz(given: LessonInput) -> Quiz:
    text = _SAMPLES["Numbers"]
    question = (
        f"“{text}” has {len(text)} characters, so four to a token predicts about "
        f"{len(text) / 4:.0f}. How many tokens does {given.first.name} make?"
    )
    on_sample = given.with_text(text)
    why = Finding(f"Really {token_counts(strips(on_sample))}.", strips(on_sample))
    return Quiz(question, given.first.count(text), (1, 8, 13, 21), why)


RULES_OF_THUMB = Lesson(
    key="thumb",
    name="Rules of thumb",
    title="Rules of thumb",
    idea="Makers offer quick ways to guess a count. They are averages over ordinary English, so "
    "they can be far off for code, figures and other languages. Paste your own text, and see.",
    example="Our library opens at nine on weekdays. You may borrow up to twelve books for three "
    "weeks, and renew them twice online, unless another reader's waiting for them.",
    longest_text=MAX_LONG_CHARACTERS,
    wide=True,
    study=_study,
    quiz=_quiz,
)
