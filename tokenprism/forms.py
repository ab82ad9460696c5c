"""The forms of one word that case and spaces give."""

from collections.abc import Callable, Iterable

EXTRA_FORMS: dict[str, Callable[[str], str]] = {
    "Two spaces": lambda word: "  " + word,
    "Trailing space": lambda word: word + " ",
    "After a new line": lambda word: "\n" + word,
}


def word_forms(word: str, extras: Iterable[str] = (), own: Iterable[str] = ()) -> list[str]:
    """Lower, Title and UPPER case, each bare and after a space; then what was asked for.

    >>> word_forms("red")
    ['red', ' red', 'Red', ' Red', 'RED', ' RED']
    """
    word = word.strip()
    cases = [word.lower(), word.capitalize(), word.upper(), word] if word else []
    forms = [space + form for form in cases for space in ("", " ")]
    forms += [EXTRA_FORMS[extra](word.lower()) for extra in extras if word]
    return list(dict.fromkeys([*forms, *filter(None, own)]))
