"""An ID means nothing outside its encoding."""

from tokenprism.learn.decoding import has_token
from tokenprism.learn.lessons.lesson import (
    Cell,
    Chips,
    Finding,
    Lesson,
    LessonInput,
    Quiz,
    Table,
    counts_in,
)
from tokenprism.learn.wording import counted
from tokenprism.tokenizers.base import Tokenizer

_QUIZ_TEXT = "Meet me at noon!"
_SPARES = ("mistral-v3", "llama3")  # these need no download


def _readers(given: LessonInput) -> list[Tokenizer]:
    """The other tokenizers; with only one loaded, a spare one under its own name."""
    spare = next(name for name in _SPARES if name != given.first.name)
    return list(given.tokenizers[1:]) or [given.load(spare)]


def _agreeing(writer: Tokenizer, reader: Tokenizer, ids: list[int]) -> int:
    return sum(has_token(reader, i) and reader.token_bytes(i) == writer.token_bytes(i) for i in ids)


def _study(given: LessonInput) -> Finding:
    writer, readers = given.first, _readers(given)
    ids = writer.encode(given.text)
    rows: list[list[Cell]] = [[f"Written by {writer.name}", Chips(writer, ids)]]
    rows += [[f"Read by {reader.name}", Chips(reader, ids)] for reader in readers]
    same = [(reader, _agreeing(writer, reader, ids)) for reader in readers]
    return Finding(
        f"{writer.name} writes {counted(len(ids), 'ID')}. Read by another tokenizer, these still "
        f"give the same text: {counts_in(same, 'ID')}.",
        tables=[
            Table("The same IDs, looked up in each vocabulary", ["Vocabulary", "Tokens"], rows)
        ],
    )


def _quiz(given: LessonInput) -> Quiz:
    writer, reader = given.first, _readers(given)[0]
    ids = writer.encode(_QUIZ_TEXT)
    question = (
        f"{writer.name} turns “{_QUIZ_TEXT}” into {counted(len(ids), 'ID')}. "
        f"How many of them mean the same to {reader.name}?"
    )
    why = _study(given.with_text(_QUIZ_TEXT))
    return Quiz(question, _agreeing(writer, reader, ids), (0, 1, 2, 4), why)


IDS = Lesson(
    key="ids",
    name="IDs",
    title="An ID is only a place in a list",
    idea="The model gets each token as a number: its place in the vocabulary. That ID means "
    "nothing outside its own encoding. Look it up in another one and you get whatever happens "
    "to stand there, unless one list was built from the other.",
    example="The cat sat down.",
    longest_text=200,
    needs_ids=True,
    study=_study,
    quiz=_quiz,
)
