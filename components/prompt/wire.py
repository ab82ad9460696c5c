"""Drafts and places as the browser holds them. To it, a key is an opaque string."""

import json
from collections.abc import Mapping
from typing import Any

from tokenprism.prompts.draft import Draft, Editable
from tokenprism.requests.json_fields import Path
from tokenprism.text import repair_surrogates

WHOLE = "json"
"""The key of the whole body, among the edits that do not parse yet."""


def path_key(path: Path) -> str:
    return json.dumps(path)


def path_of(key: str) -> Path:
    return tuple(json.loads(key))


def editable_key(editable: Editable) -> str:
    return ("j" if editable.is_json else "t") + path_key(editable.path)


def editable_of(key: str) -> Editable:
    return Editable(path_of(key[1:]), is_json=key[0] == "j")


def draft_of(sent: Mapping[str, Any]) -> Draft:
    draft = Draft.of(sent["source"], bool(sent["isJson"]))
    typed = {editable_of(key): repair_surrogates(text) for key, text in sent["texts"].items()}
    draft = draft.with_values({place.path: place.parse(text) for place, text in typed.items()})
    return draft.switched(map(path_of, sent["off"]), on=False)


def draft_record(draft: Draft) -> dict[str, Any]:
    """The draft with its edits written into its source."""
    source = draft.settled().source
    return {"source": source, "isJson": draft.is_json, "texts": {}, "off": off_keys(draft)}


def off_keys(draft: Draft) -> list[str]:
    return sorted(map(path_key, draft.off))
