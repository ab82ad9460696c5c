"""Tokens are not words or characters; rare words; numbers."""

import regex

from tokenprism.learn.lessons.lesson import (
    Finding,
    Lesson,
    LessonInput,
    Quiz,
    Strip,
    count_quiz,
    counts_in,
    inside_a_text,
    strip,
    strips,
    token_counts,
    unknown_tokens,
)
from tokenprism.learn.wording import counted, listed, word_count
from tokenprism.tokenizers.tokenization import Tokenization

_PUNCTUATION_AROUND = regex.compile(r"^\p{P}+|(?<!\p{P})\p{P}++$")


def _compare_units(given: LessonInput) -> Finding:
    shown, words = strips(given), word_count(given.text)
    size = counted(len(given.text), "character")
    if words:
        size += f" and {counted(words, 'word')}"
    return Finding(f"{size}: {token_counts(shown)}.", shown)


def _count_pieces(given: LessonInput) -> Finding:
    """A word is judged as it stands in a sentence: after a space, and without its full stop."""
    word = _PUNCTUATION_AROUND.sub("", given.text.strip()) or given.text.strip()
    if not word:
        return Finding("That is only whitespace. Type a word.")
    is_spaced = word_count(word) is not None
    shown = [strip(inside_a_text(one, " " * is_spaced + word)) for one in given.tokenizers]
    whole = [each.label for each in shown if _is_one_known_token(each.tokens)]
    if len(word.split()) > 1:
        outcome = "That is more than one word: try them one at a time."
    elif len(whole) == len(shown):
        outcome = "It is common enough to be one token."
    elif whole:
        outcome = f"It is one token only in {listed(whole)}."
    else:
        outcome = "No token stands for all of it."
    place = "In a sentence, after a space: " * is_spaced
    return Finding(f"{outcome} {place}{token_counts(shown)}.", shown)


def _is_one_known_token(tokens: Tokenization) -> bool:
    """A space or word marker may be a token of its own before it."""
    pieces = map(tokens.tokenizer.token_bytes, tokens.id_array.tolist())
    return sum(bool(piece.strip()) for piece in pieces) == 1 and not unknown_tokens(tokens)


def _rare_quiz(given: LessonInput) -> Quiz:
    word, first = "information", given.first
    question = (
        f"In a sentence, how many tokens is the long but common word “{word}” in {first.name}?"
    )
    answer = len(inside_a_text(first, f" {word}"))
    return Quiz(question, answer, (1, 2, 3, 4), _count_pieces(given.with_text(word)))


def _group_digits(given: LessonInput) -> Finding:
    shown = strips(given)
    if not _digits(given.text):
        return Finding("This text has no digits. Add a long number.", shown)
    most = [(each.tokens.tokenizer, _most_digits(each)) for each in shown]
    return Finding(f"The most digits that one token holds here: {counts_in(most, 'digit')}.", shown)


def _most_digits(shown: Strip) -> int:
    tokens = shown.tokens
    places = zip(tokens.id_array, tokens.starts, tokens.ends, strict=True)
    known = (tokens.text[a:b] for token, a, b in places if token != tokens.tokenizer.unknown_id)
    return max(map(_digits, known), default=0)


def _digits(text: str) -> int:
    return sum(map(str.isdecimal, text))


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
    quiz=_rare_quiz,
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
