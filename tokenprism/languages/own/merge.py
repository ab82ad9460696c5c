"""Joins the strings of many files into one corpus, row to row by key."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import Corpus, Reading
from tokenprism.languages.limits import MAX_LANGUAGES, check_cells
from tokenprism.languages.own.lines import line_up
from tokenprism.languages.own.reading import source_rank
from tokenprism.languages.own.sheet import LINE, SOURCE
from tokenprism.languages.tags import locale_of
from tokenprism.text import repair_surrogates

OWN_TRANSLATIONS = "Your translations"
_USUAL_COPIES = 0.2  # "OK" and brand names are the same in most languages.
_PLURAL = re.compile(r"(.+)[._]other", re.DOTALL)

_Languages = dict[str, dict[str, str]]


def merge(sheets: Sequence[Sequence[Reading]]) -> Corpus:
    """Each sheet's counted columns, at least one in all."""
    problems: list[str] = []
    everything = [one for sheet in sheets for one in sheet]
    names = _language_names(everything)
    if len(set(names.values())) > MAX_LANGUAGES:
        raise TokenprismError(f"The files hold over {MAX_LANGUAGES} languages.")
    languages = _joined(sheets, names, problems)
    notes = _join_source_to_english(languages, names.get(SOURCE))
    _match_plurals(languages)

    source = min(
        languages, key=lambda name: source_rank(SOURCE if name == names.get(SOURCE) else name)
    )
    english = min(languages.keys() - {source}, key=source_rank, default=source)
    # Msgids may be mere keys, and the English that translates them the true source.
    are_msgids = all(one.is_source_side for one in everything if one.language == SOURCE)
    is_full = 2 * len(languages[english]) >= len(languages[source])
    if source == names.get(SOURCE) and are_msgids and is_full and source_rank(english) < (1, 2):
        source = english

    copying = []
    for name, strings in languages.items():
        copies = len(strings.items() & languages[source].items())
        if strings.keys().isdisjoint(languages[source]):
            problems.append(f"{name}: None of its keys is in {source}. Check its part and its key.")
        elif name not in (source, names.get(SOURCE)) and copies > _USUAL_COPIES * len(strings):
            copying.append(f"{name} ({copies:,} of {len(strings):,})")
    if copying:  # Many tools export the source text where a translation is missing.
        notes.append(f"Strings that equal {source}'s, and so look cheap: {', '.join(copying)}.")
    languages = {source: languages[source], **languages}
    keys = list({key: None for strings in languages.values() for key in strings})
    check_cells(len(keys) * len(languages))
    columns = {
        repair_surrogates(name): [repair_surrogates(strings.get(key, "")) for key in keys]
        for name, strings in languages.items()
    }
    keys = list(map(repair_surrogates, keys))
    return Corpus(OWN_TRANSLATIONS, keys, columns, repair_surrogates(source), problems, notes)


def _language_names(readings: Sequence[Reading]) -> dict[str | None, str]:
    """de, DE and German are one language. Where each has one column, that names it."""
    groups: dict[str, list[Reading]] = defaultdict(list)
    for one in readings:
        groups[locale_of(str(one.language)) or str(one.language).casefold()].append(one)
    by_header = all(len({one.header for one in own} - {""}) < 2 for own in groups.values())
    return {
        one.language: own[0].header
        if by_header and all(x.header for x in own)
        else str(own[0].language)
        for own in groups.values()
        for one in {x.language: x for x in own}.values()
    }


def _joined(
    sheets: Sequence[Sequence[Reading]], names: Mapping[str | None, str], problems: list[str]
) -> _Languages:
    everything = [one for sheet in sheets for one in sheet]
    parts: dict[str, set[str]] = defaultdict(set)
    for one in everything:
        parts[names[one.language]].add(one.part)
    # With one file a language, english.json meets app_de.json whatever else their names say.
    has_parts = any(
        len(parts[names[one.language]]) > 1 for one in everything if not one.is_source_side
    )
    references = {
        one.part * has_parts: one
        for one in sorted(everything, key=lambda one: source_rank(str(one.language)))[::-1]
        if one.key == LINE
    }

    def strings_of(one: Reading) -> Iterator[tuple[str, str, str]]:
        part, strings = one.part * has_parts, one.strings
        if one.key == LINE:
            strings = line_up(strings, references[part].strings, references[part].place)
        return (
            (key, f"{part}: " * bool(part), text) for key, text in strings.items() if text.strip()
        )

    sources: _Languages = {name: {} for name in names.values()}
    languages: _Languages = {name: {} for name in names.values()}
    for sheet in sheets:
        # A few other source texts are out of date. Most mean that its keys, such as 1, 2, 3,
        # stand for other rows.
        agrees = {
            f"{key} ({text})": (key, known[prefix + key] == text)
            for one in sheet
            if one.is_source_side and (known := sources[names[one.language]])
            for key, prefix, text in strings_of(one)
            if prefix + key in known
        }
        moved = {key: own_key for own_key, (key, same) in agrees.items() if not same}
        moved = moved if 2 * len(moved) > len(agrees) else {}
        for one in sheet:
            known = (sources if one.is_source_side else languages)[names[one.language]]
            try:
                own = {prefix + moved.get(key, key): text for key, prefix, text in strings_of(one)}
                own |= known if one.is_source_side else {}
                if clash := next(
                    (key for key in own if known.get(key, own[key]) != own[key]), None
                ):
                    raise TokenprismError(
                        f"Another file or column has a different text for {clash[:60]!r} in"
                        f" {one.language}. Give one of them another language or part."
                    )
                known |= own
            except TokenprismError as error:
                problems.append(f"{one.place}: {error}")
    return {name: whole for name in languages if (whole := sources[name] | languages[name])}


def _join_source_to_english(languages: _Languages, source: str | None) -> list[str]:
    """Beside en.json, the source of PO files is more English, unless English translates it."""
    english = sorted((one for one in languages if source_rank(one)[0] == 1), key=source_rank)
    if not english or source not in languages:
        return []
    if any(languages[one].keys() & languages[source].keys() for one in english):
        return []
    languages[english[0]] |= languages.pop(source)
    return [f"The source strings were taken for {english[0]}."]


def _match_plurals(languages: _Languages) -> None:
    """A language without plurals writes `seats` for the others' `seats_other`."""
    plurals = {key for strings in languages.values() for key in strings if key.endswith("other")}
    for found in filter(None, map(_PLURAL.fullmatch, sorted(plurals))):
        plural, plain = found[0], found[1]
        if not any(plain in strings and plural in strings for strings in languages.values()):
            for strings in languages.values():
                if plain in strings:
                    strings[plural] = strings.pop(plain)
