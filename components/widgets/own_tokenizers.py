"""The tokenizers that a visitor has uploaded or trained, which only their own tab can use."""

import hashlib
import re
from itertools import count
from pathlib import PurePosixPath

from components import state
from components.server import pool

_KEY = "own_tokenizers"
_OWN_NAME = re.compile(r"\.(json|model)$|^my-bpe-\d+|\(own\)", re.IGNORECASE)


def handles() -> dict[str, str]:
    """Each one's handle in the pool, by its name."""
    return {name: handle for name, handle, _ in _rows()}


def looks_own(name: str) -> bool:
    """Whether a name in a link or an address was that of its sender's own tokenizer."""
    return bool(_OWN_NAME.search(name))


def add(label: str, data: bytes) -> str:
    """Keep a tokenizer's file, and return its name: `label`, numbered if another file has that."""
    rows, digest = _rows(), hashlib.sha256(data).hexdigest()
    held = {name: of for name, handle, of in rows if pool.find(name, handle).tokenizer}
    path = PurePosixPath(label if looks_own(label) else f"{label} (own)")
    names = (path.name if n == 1 else f"{path.stem} ({n}){path.suffix}" for n in count(1))
    name = next(name for name in names if held.get(name, digest) == digest)
    if name not in held:
        row = [name, pool.add_upload(name, data), digest]
        state.put(_KEY, [*(old for old in rows if old[0] != name), row])
    return name


def _rows() -> list[list[str]]:
    rows: list[object] = state.recall(state.private(_KEY, []), [])
    return [list(map(str, row)) for row in rows if isinstance(row, list) and len(row) == 3]
