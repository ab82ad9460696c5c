"""What .gitignore files leave out."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple


class _IgnoreLine(NamedTuple):
    folder: str
    regex: re.Pattern[str]
    ignores: bool
    folders_only: bool


@dataclass(frozen=True)
class IgnoreRules:
    """The lines in force in one folder, the last and deepest first."""

    _lines: tuple[_IgnoreLine, ...] = ()

    def with_file(self, folder: str, data: bytes) -> IgnoreRules:
        """Add the .gitignore of `folder`, which is "" or ends in a slash."""
        from pathspec import GitIgnoreSpec

        added = []
        for line in data.decode("utf-8-sig", "surrogateescape").splitlines():
            folders_only = line.rstrip(" ").endswith("/")
            written = line.rstrip(" ").removesuffix("/") if folders_only else line
            with suppress(ValueError, re.error):  # Git too passes over a line that it cannot read.
                added += [
                    _IgnoreLine(folder, one.regex, one.include, folders_only)
                    for one in GitIgnoreSpec.from_lines([written], backend="simple").patterns
                    if one.regex and one.include is not None
                ]
        return IgnoreRules((*reversed(added), *self._lines))

    def ignores(self, path: str, is_folder: bool) -> bool:
        """Whether it is ignored in its own right. A walk never enters an ignored folder."""
        for folder, regex, ignores, folders_only in self._lines:
            if is_folder or not folders_only:
                found = regex.search(path[len(folder) :])
                # pathspec's one group marks a match on a folder above, which git does not count.
                if found and found.lastgroup is None:
                    return ignores
        return False
