"""Emoji, bytes and other scripts."""

from tokenprism.learn.lessons.lesson import (
    Cell,
    Chips,
    Finding,
    Lesson,
    LessonInput,
    Table,
    Typed,
    count_quiz,
    inside_a_text,
    strips,
    token_counts,
)
from tokenprism.learn.wording import counted

_ASTRONAUT = "👩\u200d🚀"


def _study(given: LessonInput) -> Finding:
    shown, text = strips(given), given.text
    size = f"{counted(len(text), 'character')} in {counted(len(text.encode()), 'byte')}"
    return Finding(f"{size}: {token_counts(shown)}.", shown, [_closer_look(given)])


def _closer_look(given: LessonInput) -> Table:
    """One character of each length in bytes, longest first."""
    by_length = {len(character.encode()): character for character in reversed(given.text.strip())}
    rows: list[list[Cell]] = [
        [
            Typed(c),
            c.encode().hex(" ").upper(),
            Chips(given.first, inside_a_text(given.first, c).ids),
        ]
        for _, c in sorted(by_length.items(), reverse=True)
    ]
    header = ["Character", "UTF-8 bytes", f"Alone, in {given.first.name}"]
    return Table("One character of each size", header, rows)


BYTES = Lesson(
    key="bytes",
    name="Emoji and scripts",
    title="Emoji, bytes and other scripts",
    idea="A character is stored as one to four bytes. Many tokenizers build on bytes, so they can "
    "spell anything, but a rare character takes several tokens. The others call it unknown and "
    "lose it. The less of a script a tokenizer has seen, the worse it serves it.",
    example="Owl үкі 猫頭鷹 🦉",
    study=_study,
    quiz=count_quiz(
        _study, _ASTRONAUT, "{}, which is a woman, a joiner and a rocket", (1, 2, 4, 7)
    ),
)
