"""What .gitignore files leave out."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tokenprism.errors import TokenprismError

if TYPE_CHECKING:
    from regex import Pattern

_MAX_LINES = 5_000


class _IgnoreLine(NamedTuple):
    folder: str
    regex: Pattern[str]
    ignores: bool
    folders_only: bool


@dataclass(frozen=True)
class IgnoreRules:
    """The lines in force in one folder, the last and deepest first."""

    _lines: tuple[_IgnoreLine, ...] = ()

    def with_file(self, folder: str, data: bytes) -> IgnoreRules:
        """Add the .gitignore of `folder`, which is "" or ends in a slash."""
        import regex
        from pathspec import GitIgnoreSpec

        added = []
        lines = data.decode("utf-8-sig", "surrogateescape").splitlines()
        if len(lines) + len(self._lines) > _MAX_LINES:
            raise TokenprismError(f"Its .gitignore files have over {_MAX_LINES:,} lines.")
        for line in lines:
            folders_only = line.rstrip(" ").endswith("/")
            written = line.rstrip(" ").removesuffix("/") if folders_only else line
            with suppress(
                ValueError, re.error, regex.error
            ):  # Git too passes over a line that it cannot read.
                added += [
                    _IgnoreLine(folder, regex.compile(one.regex.pattern), one.include, folders_only)
                    for one in GitIgnoreSpec.from_lines([written], backend="simple").patterns
                    if one.regex and one.include is not None
                ]
        return IgnoreRules((*reversed(added), *self._lines))

    def ignores(self, path: str, is_folder: bool) -> bool:
        """Whether it is ignored in its own right. A walk never enters an ignored folder."""
        for folder, regex, ignores, folders_only in self._lines:
            if is_folder or not folders_only:
                try:  # A line with many stars can take years, and only `regex` can give up.
                    found = regex.search(path[len(folder) :], timeout=1)
                except TimeoutError:
                    raise TokenprismError(
                        f"A line of {folder}.gitignore is too slow to match."
                    ) from None
                # pathspec's one group marks a match on a folder above, which git does not count.
                if found and found.lastgroup is None:
                    return ignores
        return False
