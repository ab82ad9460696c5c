"""Tokens are not words or characters; rare words; numbers."""

import re

from tokenprism.learn.lessons.lesson import (
    Bench,
    Finding,
    Lesson,
    Strip,
    count_quiz,
    strips,
    tally,
    token_tally,
)
from tokenprism.learn.wording import counted, word_count


def _compare_units(bench: Bench) -> Finding:
    shown, words = strips(bench), word_count(bench.text)
    size = counted(len(bench.text), "character")
    if words:
        size += f" and {counted(words, 'word')}"
    return Finding(f"{size}: {token_tally(shown)}.", shown)


def _count_pieces(bench: Bench) -> Finding:
    shown = strips(bench)
    whole = [each for each in shown if _is_one_known_token(each)]
    if len(whole) == len(shown):
        outcome = "It is in the vocabulary whole."
    elif whole:
        outcome = "Whether it is in the vocabulary whole depends on the tokenizer."
    else:
        outcome = "No token stands for all of it."
    return Finding(f"{outcome} {token_tally(shown)}.", shown)


def _is_one_known_token(shown: Strip) -> bool:
    return len(shown.tokens) == 1 and shown.tokens.ids != [shown.tokens.tokenizer.unknown_id]


def _group_digits(bench: Bench) -> Finding:
    shown = strips(bench)
    if not _digits(bench.text):
        return Finding("This text has no digits from 0 to 9. Add a long number.", shown)
    most = [(each.label, _most_digits(each)) for each in shown]
    return Finding(f"The most digits that one token holds here: {tally(most, 'digit')}.", shown)


def _most_digits(shown: Strip) -> int:
    tokens = shown.tokens
    places = zip(tokens.starts, tokens.ends, strict=True)
    return max((_digits(tokens.text[start:end]) for start, end in places), default=0)


def _digits(text: str) -> int:
    return len(re.findall("[0-9]", text))


TOKENS = Lesson(
    key="tokens",
    name="Tokens",
    title="Tokens are not words",
    idea="A model never sees letters or words. A tokenizer first cuts the text into pieces from a "
    "fixed list, its vocabulary. Such a token can be a word, part of a word or a mark.",
    example="Tokenizers don't read; they chop.",
    study=_compare_units,
    quiz=count_quiz(_compare_units, "Wow... that's unbelievably cheap!", "“{}”", (1, 5, 7, 10)),
)

RARE_WORDS = Lesson(
    key="rare",
    name="Rare words",
    title="Rare words come in pieces",
    idea="A vocabulary has room only for what was frequent in the text that it was trained on. "
    "Anything else is spelled from smaller pieces, which follow frequency, not grammar. "
    "Try a common long word, then your surname.",
    example="uncharacteristically",
    study=_count_pieces,
    quiz=count_quiz(_count_pieces, "information", "the long but common word “{}”", (1, 2, 3, 4)),
)

NUMBERS = Lesson(
    key="numbers",
    name="Numbers",
    title="Numbers",
    idea="To a tokenizer a number is just text. Some take digits one at a time, some in threes "
    "from the left, and some in whatever chunks were frequent. When the cuts ignore place value, "
    "the same digit lands in different tokens, which makes sums harder for a model.",
    example="1234567 + 234567 = 1469134",
    study=_group_digits,
    quiz=count_quiz(_group_digits, "3.14159265358979", "{}", (1, 4, 8, 13)),
)
