"""Counted files as a tree of folders with their totals, largest first."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenprism.figure import Figure
    from tokenprism.files.counting import FileCount
    from tokenprism.models import Model


@dataclass(frozen=True)
class Branch:
    """A file or a folder."""

    name: str
    """A folder's ends in a slash. Folders that hold only the next are joined: "src/app/"."""
    path: str
    tokens: tuple[int, ...]
    files: int
    children: tuple[Branch, ...] = ()

    def walk(self) -> Iterator[tuple[Branch, Branch]]:
        """Everything below, each with its parent."""
        for child in self.children:
            yield child, self
            yield from child.walk()


def file_tree(counts: Sequence[FileCount], parent: str = "", name: str = "") -> Branch:
    """The tree of one file or more, ordered by the first tokenizer."""
    path = parent + name
    children, folders = [], defaultdict(list)
    for count in counts:
        first, slash, _ = count.file.path[len(path) :].partition("/")
        if slash:
            folders[first + slash].append(count)
        else:
            children.append(Branch(first, count.file.path, count.tokens, 1))
    if len(folders) == 1 and not children:
        return file_tree(counts, parent, name + next(iter(folders)))
    children += [file_tree(inside, path, folder) for folder, inside in folders.items()]
    children.sort(key=lambda child: (-child.tokens[0], child.name))
    tokens = tuple(map(sum, zip(*(child.tokens for child in children), strict=True)))
    return Branch(name, path, tokens, len(counts), tuple(children))


def file_type(path: str) -> str:
    """
    >>> file_type("src/App.TSX"), file_type("Makefile"), file_type(".gitignore")
    ('.tsx', 'no extension', 'no extension')
    """
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    return f".{extension.lower()}" if stem else "no extension"


def tokens_by_type(counts: Sequence[FileCount]) -> dict[str, int]:
    """The first tokenizer's tokens, largest first."""
    totals: Counter[str] = Counter()
    for count in counts:
        totals[file_type(count.file.path)] += count.tokens[0]
    return dict(totals.most_common())


def fit_sentence(model: Model, total: Figure) -> str:
    """The total against what the model can take in."""
    limit = model.limits.input
    if limit is None:
        return "Its window is unknown."
    ratio = total.tokens / limit
    share = f"{ratio:.1%} of" if ratio < 2 else f"{ratio:,.1f} times"
    verdict = {True: "Fits", False: "Does not fit", None: "May not fit"}[total.within(limit)]
    return f"{verdict}: {total.certainty.mark(share)} its {limit:,} input tokens."
