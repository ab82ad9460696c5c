"""The share-link format. A released version must keep opening: see docs/sharing.md."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

from components.state import migrations
from tokenprism.errors import TokenprismError

VERSION = 2
PREFIX = "#share="
MAX_LINK_CHARACTERS = 30_000
MAX_UNPACKED_BYTES = 1_000_000


def pack(values: Mapping[str, Any]) -> str:
    """The fragment that holds `values`. Browsers never send a fragment to a server."""
    data = json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode()
    if len(data) <= MAX_UNPACKED_BYTES:
        packed = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
        if len(packed) <= MAX_LINK_CHARACTERS:
            return f"{PREFIX}{VERSION}.{packed}"
    raise TokenprismError(
        f"The text is too long for a link, which holds {MAX_LINK_CHARACTERS:,} characters after"
        " compression. Shorten it, or leave it out and send it as a file."
    )


def unpack(fragment: str) -> dict[str, Any]:
    """The values of a link of any version, under today's names."""
    version, _, packed = fragment.removeprefix(PREFIX).partition(".")
    is_known = version in ("1", str(VERSION))
    if version.isdecimal() and not is_known:
        raise TokenprismError("This link was made by a newer tokenprism. Upgrade to open it.")
    too_large = TokenprismError("This link holds more than a link may, so it was not opened.")
    if len(packed) > MAX_LINK_CHARACTERS:
        raise too_large
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), MAX_UNPACKED_BYTES + 1)
        if len(data) > MAX_UNPACKED_BYTES:
            raise too_large
        values = json.loads(data) if inflater.eof and is_known else None
    except (ValueError, zlib.error, RecursionError):
        values = None
    if not isinstance(values, dict) or not isinstance(values.get("text", ""), str):
        raise TokenprismError(
            "This link is damaged, perhaps cut short on its way. Ask for it to be sent again."
        )
    return migrations.from_version_1(values) if version == "1" else values
