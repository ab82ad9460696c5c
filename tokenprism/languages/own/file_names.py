"""What a path such as locales/de/errors.json or errors_de.properties says of its content."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import PurePosixPath

from tokenprism.languages.corpus import SKIP
from tokenprism.languages.own.columns import SOURCE_WORDS
from tokenprism.languages.own.sheet import SOURCE
from tokenprism.languages.tags import Mention, find_language, find_languages, identify

_BASE_FOLDERS = ("values", "Base.lproj")
# Of Android's other qualifiers, only car and hdr are as short as a language's code.
_MARKED_FOLDER = re.compile(
    r"values-(?:b\+(.+)|(?!car$|hdr$)([a-z]{2,3}(?:-r[A-Z]{2})?))|(.+)\.lproj"
)


@dataclass(frozen=True)
class FileLabel:
    language: str | None
    part: str
    """What it shares with its translations: "errors" in de/errors.json."""
    home: str = ""
    """The folder that holds those, such as "shop/locales"."""


def label_files(names: Sequence[str]) -> list[FileLabel]:
    paths = list(map(PurePosixPath, names))
    common = next(
        (
            at
            for at, steps in enumerate(zip_longest(*(path.parent.parts for path in paths)))
            if len(set(steps)) > 1
        ),
        len(paths[0].parent.parts) if paths else 0,
    )
    mentions = _without_look_alikes(find_languages([path.stem for path in paths]))
    translated = {(path.parent, one.rest) for path, one in zip(paths, mentions, strict=True) if one}
    folders = [_language_folder(path.parent.parts, common) for path in paths]
    # Folders name languages only side by side: alone, hr/ or it/ may be a department's.
    are_several = len({folder[1] for folder in folders if folder}) > 1
    named_inside: dict[PurePosixPath, set[str | None]] = defaultdict(set)
    for path, mention in zip(paths, mentions, strict=True):
        named_inside[path.parent].add(mention.code if mention and mention.is_certain else None)

    def label(path: PurePosixPath, mention: Mention | None, folder: _Folder | None) -> FileLabel:
        steps, stem = path.parent.parts, path.stem.casefold()
        if folder and (folder[2] or are_several):
            place, language, is_marked = folder
            if not is_marked and len(inside := named_inside[path.parent]) > 1 and all(inside):
                return FileLabel(None, "")  # hr/de.json beside it/en.json reads both ways.
            stem = mention.rest if mention and mention.code == identify(language) else stem
            below = [step for step in steps[place + 1 :] if step != "LC_MESSAGES"]
            return FileLabel(language, "/".join([*below, stem]), "/".join(steps[common:place]))
        home = "/".join(steps[common:])
        if is_language_suffix(path.suffix[1:]):
            return FileLabel(path.suffix[1:], stem, home)
        if (path.parent, stem) in translated:
            return FileLabel(SOURCE, stem, home)
        if mention:
            return FileLabel(mention.spelling, mention.rest, home)
        return FileLabel(SOURCE, "", home) if stem in SOURCE_WORDS else FileLabel(None, stem, home)

    return list(map(label, paths, mentions, folders))


def _without_look_alikes(mentions: list[Mention | None]) -> list[Mention | None]:
    """Those who write en and de would write Navajo as nv, so their nav.json is something else."""
    if not any(one and len(one.spelling) == 2 for one in mentions):
        return mentions
    return [
        None if one and not one.is_certain and len(one.spelling) > len(one.locale) else one
        for one in mentions
    ]


def is_language_suffix(suffix: str) -> bool:
    """Corpora are named news.de. A .ts file is code."""
    mention = find_language(suffix)
    return bool(mention and mention.is_certain and not mention.rest) and suffix != "ts"


_Folder = tuple[int, str, bool]


def _language_folder(steps: Sequence[str], common: int) -> _Folder | None:
    """The innermost: its place in the path, its language, and whether a platform marks it so."""
    for place, step in reversed(list(enumerate(steps))):
        is_last = place == len(steps) - 1
        if step in _BASE_FOLDERS and is_last:
            return place, SOURCE, True
        if marked := _MARKED_FOLDER.fullmatch(step):
            return place, "".join(marked.groups("")), True
        if step.startswith("values-") and is_last:  # values-zh-CN, or for a screen or a theme.
            return place, step[7:] if identify(step[7:]) else SKIP, True
        is_gettext = "LC_MESSAGES" in steps[place + 1 : place + 2]
        if is_gettext or (place >= common and identify(step)):
            return place, step, is_gettext
    return None


def kept_apart(labels: list[FileLabel]) -> list[FileLabel]:
    """shop/de.json and blog/de.json are two parts of a product, each with keys of its own."""
    homes: dict[tuple[str | None, str], set[str]] = defaultdict(set)
    for one in labels:
        homes[one.language, one.part].add(one.home)
    repeated = {part for (_, part), own in homes.items() if len(own) > 1}
    parts = [f"{one.home * (one.part in repeated)}/{one.part}".strip("/") for one in labels]
    is_only_part = len(set(parts)) == 1
    return [
        replace(one, part="" if is_only_part else part)
        for one, part in zip(labels, parts, strict=True)
    ]
