"""Special tokens and chat framing."""

from tokenprism.learn.lessons.lesson import (
    Finding,
    Lesson,
    LessonInput,
    Quiz,
    Strip,
    Table,
    counts_in,
    strips,
    token_counts,
)
from tokenprism.learn.wording import counted
from tokenprism.models import find_model
from tokenprism.requests import RequestCounter, read_request
from tokenprism.tokenizers.base import Tokenizer

_CHAT_MODEL = "llama-4-maverick"  # Its framing is published, and it needs no download.
_MARKER = "<|endoftext|>"


def _with_controls(tokenizer: Tokenizer, text: str) -> Strip:
    tokens = tokenizer.tokenize(text, special=True, added=True)
    note = f"{counted(len(tokens), 'token')} ({tokenizer.count(text):,} as text)"
    return Strip(tokenizer.name, tokens, note)


def _controls(shown: Strip) -> int:
    tokenizer = shown.tokens.tokenizer
    return sum(t in tokenizer.special_ids and t != tokenizer.unknown_id for t in shown.tokens.ids)


def _study(given: LessonInput) -> Finding:
    shown = [_with_controls(tokenizer, given.text) for tokenizer in given.tokenizers]
    found = counts_in([(each.tokens.tokenizer, _controls(each)) for each in shown], "special token")
    summary = f"With markers obeyed and the model's own additions: {found}."
    model = find_model(_CHAT_MODEL)
    request = read_request({"messages": [{"role": "user", "content": given.text}]}, model)
    count = RequestCounter(model, given.load(model.name)).count(request, sections=False)
    rows = [[part.label, f"{part.tokens:,}"] for part in count.parts]
    rows.append(["Total", str(count.figure)])
    caption = f"The same text as a chat message to {model.title}, where markers are plain text"
    return Finding(summary, shown, [Table(caption, ["Part", "Tokens"], rows)])


def _quiz(given: LessonInput) -> Quiz:
    question = (
        f"A user types {_MARKER} and it is read as plain text. "
        f"How many tokens is it in {given.first.name}?"
    )
    shown = strips(given.with_text(_MARKER))
    why = Finding(f"As plain text it is cut like anything else: {token_counts(shown)}.", shown)
    return Quiz(question, given.first.count(_MARKER), (1, 2, 4, 9), why)


FRAMING = Lesson(
    key="special",
    name="Special tokens",
    title="Special tokens and chat framing",
    idea="Some tokens are signals, not text: “start”, “stop”, “the user speaks”. Each tokenizer "
    "has its own, and another's marker is just text to it. A chat wraps every message in such "
    "tokens, so a request costs more than its words.",
    example="Goodbye.<|endoftext|></s>",
    needs_ids=True,
    study=_study,
    quiz=_quiz,
)
