"""A prompt as its author wrote it, with the edits made since. Saving changes nothing else."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.prompts.json_source import rewritten
from tokenprism.requests import read_request, text_request
from tokenprism.requests.json_fields import Path, check_nesting, parse_json
from tokenprism.text import repair_surrogates

if TYPE_CHECKING:
    from tokenprism.requests.request import Request

_DROP = object()


class Editable(NamedTuple):
    """A place that the editor can show: a string, or an object (a schema) written out as JSON."""

    path: Path
    is_json: bool = False

    def parse(self, text: str) -> Any:
        if not self.is_json:
            return text
        if not isinstance(value := parse_json(text), dict):
            raise TokenprismError("This should be a JSON object, in { and }.")
        return value


@dataclass(frozen=True, eq=False)
class Draft:
    """
    >>> draft = Draft.of('[{"role": "user", "content": "Hi there"}]', is_json=True)
    >>> draft.with_values({(0, "content"): "Hi"}).saved()
    '[{"role": "user", "content": "Hi"}]'
    """

    source: str
    is_json: bool
    parsed: Any = field(repr=False)
    edits: Mapping[Path, Any] = field(default_factory=dict)
    off: frozenset[Path] = frozenset()
    """The tools and messages that are switched off. They are left out of the body."""

    @classmethod
    def of(cls, source: str, is_json: bool) -> Draft:
        source = repair_surrogates(source)
        parsed = parse_json(source) if is_json else source
        if is_json:
            if not isinstance(parsed, dict | list):
                raise TokenprismError("A request is a JSON object or list: it starts with { or [.")
            check_nesting(parsed)
        return cls(source, is_json, parsed)

    @cached_property
    def whole(self) -> Any:
        """The value with the edits, and with what is switched off."""
        return changed(self.parsed, self.edits)

    @cached_property
    def body(self) -> Any:
        """The value that is counted and saved."""
        return changed(self.whole, dict.fromkeys(self._dropped, _DROP))

    def read(self, model: str, *, with_off: bool = False) -> Request:
        """`model` is for a draft that names none."""
        if not self.is_json:
            return text_request(self.whole, model)
        return read_request(self.whole if with_off else self.body, fallback_model=model)

    def saved(self) -> str:
        source = self.settled().source
        return rewritten(source, self.whole, self.body) if self.is_json else source

    def settled(self) -> Draft:
        """The same draft, with its edits written into the source."""
        source = rewritten(self.source, self.parsed, self.whole) if self.is_json else self.whole
        return Draft(source, self.is_json, self.whole, off=self.off)

    def value_at(self, path: Path) -> Any:
        return self.edits[path] if path in self.edits else value_at(self.parsed, path)

    def text_of(self, editable: Editable) -> str:
        value = self.value_at(editable.path)
        if editable.is_json:
            value = json.dumps(value or {}, indent=2, ensure_ascii=False)
        return repair_surrogates(value if isinstance(value, str) else "")

    def with_values(self, values: Mapping[Path, Any]) -> Draft:
        edits = {**self.edits, **values}
        for path, value in values.items():
            # Emptying a description that was never there leaves no key behind.
            if value == "" and value_at(self.parsed, path) is None:
                del edits[path]
        return replace(self, edits=edits)

    def switched(self, paths: Iterable[Path], on: bool) -> Draft:
        if on:
            return replace(self, off=self.off - _ancestors(paths))
        return replace(self, off=self.off.union(paths))

    def is_on(self, path: Path) -> bool:
        return not self.off or self.off.isdisjoint(_ancestors([path]))

    def without(self, *paths: Path) -> Draft:
        alone = replace(self, off=frozenset(paths))
        moved = (alone.path_in_body(each) for each in self.off)
        return Draft(alone.saved(), True, alone.body, off=frozenset(filter(None, moved)))

    def holding(self, value: Any) -> Draft:
        """A draft of another value, in this one's layout."""
        if not self.is_json:
            return Draft.of(json.dumps(value, indent=2, ensure_ascii=False) + "\n", is_json=True)
        return self.retyped(rewritten(self.settled().source, self.whole, value))

    def retyped(self, source: str) -> Draft:
        """A draft of new JSON, in which the same tools and messages are switched off."""
        draft = Draft.of(source, is_json=True)
        found = (_find_again(self.whole, path, draft.parsed) for path in self.off)
        return replace(draft, off=frozenset(filter(None, found)))

    def path_in_body(self, path: Path) -> Path | None:
        """Where a value is once the switched-off ones have gone; None if it goes with them."""
        if not self._dropped:
            return path
        if not self._dropped.isdisjoint(_ancestors([path])):
            return None
        return tuple(
            step - sum(isinstance(at, int) and at < step for at in self._gaps(path[:depth]))
            if isinstance(step, int)
            else step
            for depth, step in enumerate(path)
        )

    def _gaps(self, parent: Path) -> list[str | int]:
        return [path[-1] for path in self._dropped if path[:-1] == parent]

    @cached_property
    def _dropped(self) -> frozenset[Path]:
        """A turn that held nothing but switched-off tool results goes too: APIs refuse it empty."""
        lists = {path[:-1] for path in self.off if path[-2:-1] in (("content",), ("parts",))}
        return self.off.union(
            blocks[:-1]
            for blocks in lists
            if all((*blocks, at) in self.off for at in range(len(value_at(self.parsed, blocks))))
        )


def value_at(value: Any, path: Path) -> Any:
    """None if there is nothing at the path."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def changed(value: Any, changes: Mapping[Path, Any]) -> Any:
    """A copy with new values at some paths. What they do not touch is shared, not copied."""
    if not changes or () in changes:
        return changes.get((), value)
    below: dict[str | int, dict[Path, Any]] = {}
    for path, new in changes.items():
        below.setdefault(path[0], {})[path[1:]] = new
    members = dict(enumerate(value)) if isinstance(value, list) else dict(value or {})
    members |= {step: changed(members.get(step), inner) for step, inner in below.items()}
    kept = {step: member for step, member in members.items() if member is not _DROP}
    return list(kept.values()) if isinstance(value, list) else kept


def _ancestors(paths: Iterable[Path]) -> set[Path]:
    return {path[:depth] for path in paths for depth in range(1, len(path) + 1)}


def _find_again(old: Any, path: Path, new: Any) -> Path | None:
    """Follow a path into an edited value, by content where a list has changed."""
    found: Path = ()
    if isinstance(old, list) and isinstance(new, dict):  # a bare list has become part of a body
        holders = [key for key, items in new.items() if isinstance(items, list)]
        key = next((key for key in holders if value_at(old, path[:1]) in new[key]), None)
        found, new = ((key,), new[key]) if key else ((), None)
    for step in path:
        moved = step
        if isinstance(step, int) and isinstance(new, list):
            equals = [at for at, item in enumerate(new) if item == old[step]]
            earlier = old[:step].count(old[step])
            if earlier < len(equals) and (len(old) != len(new) or step not in equals):
                moved = equals[earlier]
            elif len(old) != len(new):
                return None
        old, new = old[step], value_at(new, (moved,))
        if new is None:
            return None
        found += (moved,)
    return found
