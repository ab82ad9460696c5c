"""Code and indentation."""

import re

from tokenprism.learn.lessons.lesson import Bench, Finding, Lesson, Table, count_quiz, strips, tally

_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)


def _study(bench: Bench) -> Finding:
    text, shown = bench.text, strips(bench)
    flat = _INDENT.sub("", text)
    if flat == text:
        return Finding("No line is indented. Start one with a few spaces.", shown)
    tabbed = _INDENT.sub(lambda indent: indent[0].replace(" " * 4, "\t"), text)
    costs = [(t.name, t.count(text) - t.count(flat)) for t in bench.tokenizers]
    rows = [[t.name, *(f"{t.count(v):,}" for v in (text, tabbed, flat))] for t in bench.tokenizers]
    header = ["Tokenizer", "As typed", "A tab for four spaces", "No indentation"]
    table = Table("Tokens for each way to indent", header, rows)
    return Finding(f"The indentation adds {tally(costs)}.", shown, [table])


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
