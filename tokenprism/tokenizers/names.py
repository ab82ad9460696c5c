"""From what the user typed to a catalog entry, a hub repo or a file."""

import re
from pathlib import Path
from typing import NamedTuple

from tokenprism.errors import UnknownNameError
from tokenprism.tokenizers.catalog import CATALOG, MODELS, PROXY, UNPUBLISHED, Entry

_REPO = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)
_SNAPSHOT = re.compile(r"-(\d{4}-\d\d-\d\d|\d{4}|latest|preview|chat|audio|search|vision)$")
_BY_REPO = {e.location.lower(): e for e in CATALOG.values() if e.source == "Hugging Face"}


class Resolved(NamedTuple):
    name: str
    entry: Entry
    estimate: str | None = None
    """Why counts are estimates, when `entry` only stands in for an unpublished tokenizer."""


def resolve(name: str, *, files: bool = False) -> Resolved:
    """Find the tokenizer for a name in any letter case. Paths count only if `files` is true.

    >>> resolve("GPT-4o").entry.name
    'o200k_base'
    """
    name = name.strip()
    if entry := _BY_REPO.get(name.lower()) or _catalog_entry(_bare_model(name)):
        return Resolved(name, entry)
    if files and (path := _tokenizer_file(name)):
        return Resolved(name, Entry(name, "file", str(path.resolve())))
    for line, maker in UNPUBLISHED.items():
        if re.fullmatch(rf"({maker.lower()}/)?{line}([-.][\w.-]+)?", name.lower()):
            reason = f"{maker} has not published the tokenizer of {name}; counted with {PROXY}."
            return Resolved(name, CATALOG[PROXY], reason)
    if _REPO.fullmatch(name) and not name.endswith(".json"):
        return Resolved(name, Entry(name, "Hugging Face", name))
    if files and name.endswith(".json"):
        raise UnknownNameError(f"There is no file {name}.")
    raise UnknownNameError(_unknown(name))


def _bare_model(name: str) -> str:
    model = name.lower().removeprefix("openai/")
    if model.startswith("ft:"):
        return model.split(":")[1]
    return model.replace(":", "-")  # gpt-oss:20b


def _catalog_entry(model: str) -> Entry | None:
    while model not in CATALOG and model not in MODELS:
        model, stripped = _SNAPSHOT.subn("", model[:100])
        if not stripped:
            return None
    return CATALOG[MODELS.get(model, model)]


def _tokenizer_file(name: str) -> Path | None:
    try:
        path = Path(name).expanduser()
        return next((p for p in (path, path / "tokenizer.json") if name and p.is_file()), None)
    except (OSError, RuntimeError):
        return None


def _unknown(name: str) -> str:
    from difflib import get_close_matches

    name = name[:100]
    near = get_close_matches(name.lower(), [*CATALOG, *MODELS], n=3, cutoff=0.55)
    hint = f"Did you mean {', '.join(near)}?" if near else "Try o200k_base, gpt-5 or owner/repo."
    return f"Unknown tokenizer or model “{name}”. {hint}"
