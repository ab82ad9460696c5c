"""Where text enters and leaves: broken surrogates and terminals."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def repair_surrogates(text: str) -> str:
    """Replace each half of a broken surrogate pair with U+FFFD, as tiktoken does."""
    try:
        if not text.isascii():
            text.encode()  # several times as fast as a search
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def plural(number: int, noun: str) -> str:
    return noun if number == 1 else noun + "s"


def printable(text: str) -> str:
    r"""Spell out the characters that a terminal would obey.

    >>> print(printable("\x1b[31mred\n"))
    \x1b[31mred\n
    """
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
