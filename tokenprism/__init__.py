"""See how models cut text and images into tokens.

>>> import tokenprism
>>> tokenprism.load("cl100k_base").tokenize("Red").ids
[6161]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tokenprism.errors import TokenprismError

if TYPE_CHECKING:
    from tokenprism.images import image_tokens
    from tokenprism.requests import request_tokens
    from tokenprism.tokenizers.loading import load

__all__ = ["TokenprismError", "image_tokens", "load", "request_tokens"]

# Imported on first use, so that counting text does not pay for Pillow or the price list.
_HOMES = {"image_tokens": "images", "load": "tokenizers.loading", "request_tokens": "requests"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
