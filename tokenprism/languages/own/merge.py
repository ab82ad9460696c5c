"""Joins the parts of many files into one corpus, row to row by key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import Corpus
from tokenprism.languages.limits import MAX_LANGUAGES, check_cells
from tokenprism.languages.own.columns import is_source
from tokenprism.languages.own.parts import SOURCE, Part, Reading
from tokenprism.languages.tags import find_language

_USUAL_COPIES = 0.2  # "OK" and brand names are the same in most languages.


def merge(name: str, reading: Reading) -> Corpus:
    languages = _strings_by_language(reading.parts)
    if len(languages) > MAX_LANGUAGES:
        raise TokenprismError(f"The files hold over {MAX_LANGUAGES} languages.")
    notes = [*reading.notes, *_join_source_to_english(languages)]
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
    return Corpus(name, keys, columns, source, problems, [*_copies(languages, source), *notes])


def pick_source(rows: Mapping[str, int]) -> str:
    """English, unless a "source" is over twice as full. Without either, the first."""
    # A PO file's source may be mere keys, and its English mere corrections.
    fullness = {name: rows[name] * 2 for name in _english(rows)}
    fullness |= {name: rows[name] for name in rows if is_source(name) and name not in fullness}
    return max(fullness, key=fullness.__getitem__, default=next(iter(rows)))


def _english(names: Iterable[str]) -> list[str]:
    return sorted(
        (name for name in names if (one := find_language(name)) and one.code == "en"), key=len
    )


def _join_source_to_english(languages: dict[str, dict[str, str]]) -> list[str]:
    """Beside en.json, the source of PO files is more English, unless English translates it."""
    english = _english(languages)
    if not english or SOURCE not in languages:
        return []
    if any(languages[one].keys() & languages[SOURCE].keys() for one in english):
        return []
    languages[english[0]] |= languages.pop(SOURCE)
    return [f"The source strings were taken for {english[0]}."]


def _copies(languages: Mapping[str, Mapping[str, str]], source: str) -> list[str]:
    """Many tools export the source text where a translation is missing, which looks cheap."""
    notes = []
    for language, strings in languages.items():
        copies = len(strings.items() & languages[source].items())
        if language != source and copies > _USUAL_COPIES * len(strings):
            notes.append(f"{language}: {copies:,} of {len(strings):,} strings equal {source}'s.")
    return notes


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
