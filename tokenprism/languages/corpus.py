"""The same content in several languages, row by row."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from tokenprism.errors import TokenprismError
from tokenprism.languages.names import exact_matches, name_of, script_of, search

KEY, SKIP = "key", "skip"


@dataclass(frozen=True)
class Reading:
    """How one file or column was read."""

    place: str
    """The file, then its sheet and column: catalog.xlsx:name_de."""
    language: str | None
    """Or KEY or SKIP. None until the user says."""
    part: str = ""
    key: str = ""
    """What its rows meet other languages' by."""
    strings: dict[str, str] = field(default_factory=dict, repr=False)
    header: str = ""
    """The name of its column, unless that is the file's own or the user has renamed it."""
    is_source_side: bool = False
    """Many files repeat the text that they were translated from."""

    @property
    def is_counted(self) -> bool:
        return self.language not in (None, KEY, SKIP)

    def record(self) -> dict[str, object]:
        """For a table, CSV or JSON."""
        return {
            "place": self.place,
            "language": self.language,
            "part": self.part if self.is_counted else "",
            "key": self.key if self.is_counted else "",
            "strings": sum(bool(text.strip()) for text in self.strings.values()),
        }


def questions_first(readings: Sequence[Reading]) -> list[Reading]:
    """For a view of a few rows: then skipped text, and last the source that PO files repeat."""
    first = {(one.language, one.part): one for one in reversed(readings) if one.is_source_side}

    def rank(one: Reading) -> tuple[bool, ...]:
        is_repeat = one.is_source_side and first[one.language, one.part] is not one
        is_skipped = one.language == SKIP and bool(one.strings)
        return one.language is not None, not is_skipped, is_repeat

    return sorted(readings, key=rank)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Every column is as long as `keys`, with "" where a language lacks that row."""

    name: str
    keys: Sequence[str]
    columns: Mapping[str, Sequence[str]]
    source: str
    """The language that the others are compared with, unless the user picks another."""
    problems: Sequence[str] = ()
    """Files and rows that could not be read, each with its cause."""
    notes: Sequence[str] = ()
    readings: Sequence[Reading] = ()

    def shared_rows(self, first: str, second: str) -> list[int]:
        pairs = zip(self.columns[first], self.columns[second], strict=True)
        return [row for row, pair in enumerate(pairs) if all(pair)]


def pick_language(languages: Collection[str], query: str) -> str:
    """The one language that a name or code stands for."""
    matches = [query] if query in languages else exact_matches(languages, query)
    if len(matches) == 1:
        return matches[0]
    near = matches or search(languages, query) or list(languages)
    options = ", ".join(
        one if one == name_of(one) else f"{one} ({name_of(one)})" for one in near[:8]
    )
    problem = "stands for several languages" if matches else "is not a language of this text"
    raise TokenprismError(f"{query!r} {problem}. Try {options}{', …' if len(near) > 8 else '.'}")


def pick_languages(
    languages: Collection[str], queries: Sequence[str] | None, scripts: Sequence[str] | None
) -> list[str]:
    """The languages that the names or codes stand for (all, without any), in these scripts."""
    named = [
        language
        for query in queries or []
        for language in exact_matches(languages, query) or [pick_language(languages, query)]
    ]
    if picked := search(dict.fromkeys(named or languages), scripts=scripts or []):
        return picked
    known = sorted({script_of(language) for language in named or languages} - {""})
    hint = f"Try {', '.join(known)}." if known else "Only FLORES codes name their script."
    raise TokenprismError(f"No language is written in {' or '.join(scripts or [])}. {hint}")
