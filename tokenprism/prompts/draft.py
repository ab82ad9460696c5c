"""A prompt as its author wrote it: plain text or JSON. Edits leave the rest of it as typed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tokenprism.requests.json_fields import JSON_STRING, Path, parse_json
from tokenprism.requests.reading import read_request, text_request
from tokenprism.requests.request import Request
from tokenprism.text import repair_surrogates

_STRING = re.compile(JSON_STRING)
_JSON_START = re.compile(r"\s*+(?:```\w*+\s*+)?[{\[]")


@dataclass(frozen=True)
class Draft:
    source: str
    is_json: bool

    def read(self, model: str | None, fallback_model: str = "") -> Request:
        if self.is_json:
            return read_request(parse_json(self.source), model, fallback_model)
        return text_request(self.source, model or fallback_model)

    @property
    def starts_like_json(self) -> bool:
        return _JSON_START.match(self.source) is not None

    def as_bytes(self) -> bytes:
        return repair_surrogates(self.source).encode()

    def with_texts(self, texts: Mapping[Path, str]) -> Draft:
        """Replace texts by path. JSON keeps its layout, and its numbers their spelling."""
        if not self.is_json:
            return Draft(texts.get((), self.source), is_json=False)
        paths = _string_paths(parse_json(self.source), ())

        def swap(literal: re.Match[str]) -> str:
            path = next(paths)
            if path is None or path not in texts:
                return literal[0]
            return json.dumps(texts[path], ensure_ascii=False)

        return Draft(_STRING.sub(swap, self.source), is_json=True)


def _string_paths(value: Any, path: Path) -> Iterator[Path | None]:
    """The path of every string literal, in the order written. Keys have none."""
    if isinstance(value, str):
        yield path
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield from _string_paths(item, (*path, at))
    elif isinstance(value, dict):
        for key, member in value.items():
            yield None
            yield from _string_paths(member, (*path, key))
