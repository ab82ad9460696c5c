"""Joins the parts of many files into one corpus, row to row by key."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import Corpus
from tokenprism.languages.limits import MAX_LANGUAGES, check_cells
from tokenprism.languages.own.columns import is_source
from tokenprism.languages.own.parts import Part, Reading
from tokenprism.languages.tags import find_language


def merge(name: str, reading: Reading) -> Corpus:
    languages = _strings_by_language(reading.parts)
    if len(languages) > MAX_LANGUAGES:
        raise TokenprismError(f"The files hold over {MAX_LANGUAGES} languages.")
    source = pick_source({language: len(strings) for language, strings in languages.items()})
    problems = list(reading.problems)
    for language in [
        one for one in languages if languages[one].keys().isdisjoint(languages[source])
    ]:
        problems.append(f"{language}: None of its keys is in {source}, so nothing can be compared.")
    languages = {source: languages[source], **languages}
    keys = list({key: None for strings in languages.values() for key in strings})
    check_cells(len(keys) * len(languages))
    columns = {one: [strings.get(key, "") for key in keys] for one, strings in languages.items()}
    return Corpus(name, keys, columns, source, problems, reading.notes)


def pick_source(rows: Mapping[str, int]) -> str:
    """The fullest of the columns named English or "source"; without one, the first."""
    english = [name for name in rows if (one := find_language(name)) and one.code == "en"]
    candidates = sorted(english, key=len) + [name for name in rows if is_source(name)]
    return max(candidates, key=rows.__getitem__, default=next(iter(rows)))


def _strings_by_language(parts: Sequence[Part]) -> dict[str, dict[str, str]]:
    groups: dict[str, set[str]] = defaultdict(set)
    for part in parts:
        groups[_same(part.language)].add(part.group)
    # With one file a language, english.json meets app_de.json whatever else their names say.
    has_groups = any(len(own) > 1 for own in groups.values())

    languages: dict[str, dict[str, str]] = {}
    spellings: dict[str, str] = {}
    for part in parts:
        prefix = f"{part.group}: " if has_groups and part.group else ""
        strings = {prefix + key: text for key, text in part.strings.items() if text.strip()}
        name = first = spellings.setdefault(_same(part.language), part.language)
        copy = 1
        # Two versions of one language stay apart: neither replaces the other's text.
        while name in languages and any(
            languages[name].get(key, text) != text for key, text in strings.items()
        ):
            copy += 1
            name = f"{first} ({copy})"
        languages.setdefault(name, {}).update(strings)
    return languages


def _same(language: str) -> str:
    return language.casefold().replace("_", "-")
