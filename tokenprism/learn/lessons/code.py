"""Code and indentation."""

import re

from tokenprism.learn.lessons.lesson import (
    Finding,
    Lesson,
    LessonInput,
    Table,
    count_quiz,
    counts_in,
    strips,
)

_INDENT = re.compile(r"^[^\S\r\n]++(?=\S)", re.MULTILINE)


def _study(given: LessonInput) -> Finding:
    text, shown = given.text, strips(given)
    flat = _INDENT.sub("", text)
    if flat == text:
        return Finding("No line is indented. Start one with a few spaces.", shown)
    level = min(filter(None, (one.strip("\t") for one in _INDENT.findall(text))), default="\t")
    tabbed = _INDENT.sub(lambda indent: indent[0].replace(level, "\t"), text)
    costs = [(one, one.count(text) - one.count(flat)) for one in given.tokenizers]
    # A word can be cheaper after a space than at the start of a line.
    adds = counts_in([(one, cost) for one, cost in costs if cost >= 0])
    saves = counts_in([(one, -cost) for one, cost in costs if cost < 0])
    effects = [f"{verb} {counts}" for verb, counts in [("adds", adds), ("saves", saves)] if counts]
    rows = [
        [one.name, *(one.certainty.mark(f"{one.count(way):,}") for way in (text, tabbed, flat))]
        for one in given.tokenizers
    ]
    header = ["Tokenizer", "As typed", "A tab a level", "No indentation"]
    table = Table("Tokens for each way to indent", header, rows)
    return Finding(f"The indentation {', and '.join(effects)}.", shown, [table])


CODE = Lesson(
    key="code",
    name="Code",
    title="Code and indentation",
    idea="Code is full of runs of spaces. A vocabulary trained on code has tokens for whole runs; "
    "one trained on prose, such as r50k_base, pays for the spaces one by one. Some drop "
    "whitespace altogether, which makes Python cheap and wrong.",
    example="for row in table:\n    if row.total > 0:\n        print(row.name)",
    study=_study,
    quiz=count_quiz(_study, " " * 16 + "return", "16 spaces followed by “return”", (1, 2, 4, 10)),
)
