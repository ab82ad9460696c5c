"""Says of each file or column what its language, part and key are, as corrected by the user."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import KEY, SKIP, Reading
from tokenprism.languages.own.columns import guess_columns
from tokenprism.languages.own.file_names import FileLabel
from tokenprism.languages.own.sheet import LINE, OWN, ROW, SOURCE, Sheet, numbered
from tokenprism.languages.tags import Mention, find_language, find_languages, identify


class Corrections:
    """From the name of a file, folder, sheet or column to LANGUAGE, LANGUAGE:PART or :PART."""

    def __init__(self, given: Mapping[str, str], places: Sequence[str]) -> None:
        self._by_place: dict[str, str] = {}
        for name, value in given.items():
            inner = _steps(name)
            found = [name] if name in places else [one for one in places if inner in _steps(one)]
            # What is said of a file is not said of each of its columns.
            outer = [one for one in found if one.rpartition(":")[0] not in found]
            if not outer:
                raise TokenprismError(f"No file, folder, sheet or column is called {name!r}.")
            self._by_place |= dict.fromkeys(outer, value)

    def apply(self, place: str, language: str | None, part: str) -> tuple[str | None, str]:
        said, colon, said_part = map(str.strip, self._by_place.get(place, "").partition(":"))
        said = said.lower() if said.lower() in (KEY, SKIP) else said
        return said or language, said_part if colon else part


def places_in(file: str, sheet: Sheet) -> list[str]:
    whole = place_of(file, sheet.title)
    return [file, whole, *(place_of(whole, name) for name in sheet.columns)]


def place_of(*steps: str) -> str:
    return ":".join(filter(None, steps))


def read_sheet(file: str, sheet: Sheet, label: FileLabel, said: Corrections) -> list[Reading]:
    whole = place_of(file, sheet.title)
    language, part = said.apply(file, label.language or sheet.language or None, label.part)
    if sheet.title:  # A sheet is like a file in a folder: named after its language or its part.
        title = find_language(sheet.title)
        is_language = (title and title.is_certain) or identify(sheet.title)
        rest = title.rest if title and is_language else sheet.title
        language = title.spelling if title and is_language and language != SKIP else language
        language, part = said.apply(whole, language, f"{part} {rest}".strip())
    if language == SKIP:
        return [Reading(whole, SKIP)]

    readings: list[Reading] = []
    for name, guess in _guesses(sheet, language).items():
        own = Reading(place_of(whole, name), None, part, sheet.key, sheet.columns[name], name)
        if isinstance(guess, Mention):
            own = replace(own, language=guess.spelling, part=f"{part} {guess.rest}".strip())
        elif guess == OWN:
            is_alone = not any(one.is_counted for one in readings)
            own = replace(own, language=language or (None if is_alone else name or None), header="")
        else:
            own = replace(own, language=guess)
        corrected, own_part = said.apply(own.place, own.language, own.part)
        header = own.header if corrected == own.language else ""
        if any(map(str.strip, own.strings.values())):
            readings.append(replace(own, language=corrected, part=own_part, header=header))
    return _keyed(readings, sheet)


def _guesses(sheet: Sheet, language: str | None) -> dict[str, Mention | str | None]:
    if sheet.key == ROW:
        guesses = guess_columns(sheet.columns, language)
        return dict(sorted(guesses.items(), key=lambda item: item[1] == OWN))
    names = list(sheet.columns)
    return {name: found or name for name, found in zip(names, find_languages(names), strict=True)}


def _keyed(readings: list[Reading], sheet: Sheet) -> list[Reading]:
    """Rows meet by the key column; without one, by their source text, or else by their order."""
    counted = [one for one in readings if one.is_counted]
    languages = list(dict.fromkeys(str(one.language) for one in counted))
    first = None
    if sheet.source or len(languages) > 1:
        usual = min(languages, key=source_rank, default=None)
        first = next((one for one in counted if sheet.source or one.language == usual), None)
    if sheet.key != ROW:
        return [replace(one, is_source_side=one is first) for one in readings]

    keys = [one for one in readings if one.language == KEY]
    by = min(keys, key=lambda one: bool(one.header), default=first)  # The user's choice first.
    cells = by.strings if by else {}
    names = numbered(text.strip() or f"{by and by.place} {row}" for row, text in cells.items())
    return [
        replace(
            one,
            language=SKIP if one.language == KEY and one is not by else one.language,
            key=by.place.rpartition(":")[2] if by else LINE,
            strings=dict(zip(names, one.strings.values(), strict=True)) if by else one.strings,
            is_source_side=one is first,
        )
        for one in readings
    ]


def source_rank(language: str) -> tuple[int, int]:
    """Lowest for the likeliest source: a "source", English, American English, other English."""
    mention = find_language(language)
    if mention and mention.code == "en":
        return 1, {"en": 0, "en_US": 1}.get(mention.locale, 2) + bool(mention.rest)
    return (0, 0) if language == SOURCE else (2, 0)


def _steps(place: str) -> str:
    return "/" + place.casefold().replace(":", "/").strip("/") + "/"
