"""Reads text files, one a language, whose lines are translations of each other."""

import re
from collections.abc import Sequence

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import check_cells


def split_lines(text: str) -> list[str]:
    """Not str.splitlines, which also cuts at U+2028 and other marks inside a sentence."""
    check_cells(max(text.count("\n"), text.count("\r")))
    lines = re.split(r"\r\n|\r|\n", text)
    return lines if lines[-1] else lines[:-1]


def line_up(lines: Sequence[str], reference: Sequence[str], reference_name: str) -> dict[str, str]:
    """Each line under the number of the reference's line that it translates.

    An empty line is either spacing, or stands for a missing translation. The counts tell which.
    """
    own, theirs = _numbers_with_text(lines), _numbers_with_text(reference)
    has_stray_lines = len(own) == len(theirs) and own[-1] != theirs[-1]
    if has_stray_lines:
        return {f"line {there}": lines[here - 1] for here, there in zip(own, theirs, strict=True)}
    if len(own) == len(theirs) and own != theirs:
        raise TokenprismError(
            f"Its empty lines are not where those of {reference_name} are, so they may be spacing "
            "or missing translations. Remove them, or leave the same lines empty in both."
        )
    if len(lines) == len(reference) or own[-1] == theirs[-1]:
        return {f"line {number}": lines[number - 1] for number in own}
    raise TokenprismError(
        f"It has {len(own):,} lines of text and {reference_name} has {len(theirs):,}, so they "
        "cannot be lined up. Leave an empty line where a translation is missing."
    )


def _numbers_with_text(lines: Sequence[str]) -> list[int]:
    return [number for number, line in enumerate(lines, 1) if line.strip()]
