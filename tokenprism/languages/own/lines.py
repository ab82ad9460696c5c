"""Reads text files, one a language, whose lines are translations of each other."""

import re
from collections.abc import Mapping

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import check_cells
from tokenprism.languages.own.sheet import LINE, OWN, Sheet


def split_lines(text: str) -> list[str]:
    """Not str.splitlines, which also cuts at U+2028 and other marks inside a sentence."""
    check_cells(max(text.count("\n"), text.count("\r")))
    lines = re.split(r"\r\n|\r|\n", text)
    return lines if lines[-1] else lines[:-1]


def read_lines(text: str) -> Sheet:
    return Sheet({OWN: {f"line {n}": line for n, line in enumerate(split_lines(text), 1)}}, LINE)


def line_up(lines: Mapping[str, str], reference: Mapping[str, str], name: str) -> dict[str, str]:
    """Each line under the key of the line that it translates, in the file called `name`.

    An empty line is either spacing, or stands for a missing translation. The counts tell which.
    """
    own, theirs = ([key for key in one if one[key].strip()] for one in (lines, reference))
    if len(own) == len(theirs) and (own == theirs or own[-1] != theirs[-1]):
        return {there: lines[here] for here, there in zip(own, theirs, strict=True)}
    if len(own) == len(theirs):
        raise TokenprismError(
            f"Its empty lines are not where those of {name} are, so they may be spacing "
            "or missing translations. Remove them, or leave the same lines empty in both."
        )
    if list(lines)[-1] == list(reference)[-1] or own[-1] == theirs[-1]:
        return dict(lines)
    raise TokenprismError(
        f"It has {len(own):,} lines of text and {name} has {len(theirs):,}, so they "
        "cannot be lined up. Leave an empty line where a translation is missing."
    )
