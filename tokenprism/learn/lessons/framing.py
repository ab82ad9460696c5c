"""Special tokens and chat framing."""

from tokenprism.errors import UnavailableError
from tokenprism.learn.lessons.lesson import (
    Bench,
    Finding,
    Lesson,
    Quiz,
    Strip,
    Table,
    strips,
    tally,
    token_tally,
)
from tokenprism.learn.wording import counted
from tokenprism.requests.counting import Meter
from tokenprism.requests.reading import read_request
from tokenprism.tokenizers.base import Tokenizer

_CHAT_MODEL = "gpt-5.6-terra"
_MARKER = "<|endoftext|>"


def _with_controls(tokenizer: Tokenizer, text: str) -> Strip:
    tokens = tokenizer.tokenize(text, special=True, added=True)
    note = f"{counted(len(tokens), 'token')} ({tokenizer.count(text):,} as text)"
    return Strip(tokenizer.name, tokens, note)


def _controls(shown: Strip) -> int:
    tokenizer = shown.tokens.tokenizer
    return sum(t in tokenizer.special_ids and t != tokenizer.unknown_id for t in shown.tokens.ids)


def _study(bench: Bench) -> Finding:
    shown = [_with_controls(tokenizer, bench.text) for tokenizer in bench.tokenizers]
    found = tally([(each.label, _controls(each)) for each in shown], "special token")
    summary = f"With markers obeyed and the model's own additions: {found}."
    body = {"model": _CHAT_MODEL, "messages": [{"role": "user", "content": bench.text}]}
    request = read_request(body)
    try:
        count = Meter.for_request(request, bench.load).count(request, sections=False)
    except UnavailableError as error:
        return Finding(summary, shown, note=f"Chat framing cannot be counted now. {error}")
    rows = [[part.label, f"{part.tokens:,}"] for part in count.parts]
    rows.append([f"Total ({count.accuracy})", count.total])
    caption = f"The same text as a chat message to {_CHAT_MODEL}, where markers are plain text"
    return Finding(summary, shown, [Table(caption, ["Part", "Tokens"], rows)], note=count.reason)


def _quiz(bench: Bench) -> Quiz:
    question = (
        f"A user types {_MARKER} and it is read as plain text. "
        f"How many tokens is it in {bench.first.name}?"
    )
    shown = strips(bench.with_text(_MARKER))
    why = Finding(f"As plain text it is cut like anything else: {token_tally(shown)}.", shown)
    return Quiz(question, bench.first.count(_MARKER), (1, 2, 4, 9), why)


FRAMING = Lesson(
    key="special",
    name="Special tokens",
    title="Special tokens and chat framing",
    idea="Some tokens are signals, not text: “start”, “stop”, “the user speaks”. Each tokenizer "
    "has its own, and another's marker is just text to it. A chat wraps every message in such "
    "tokens, so a request costs more than its words.",
    example="Goodbye.<|endoftext|></s>",
    study=_study,
    quiz=_quiz,
)
