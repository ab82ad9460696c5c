"""Check JSON against an SDK's own request type. Unlike pydantic, this refuses unknown keys."""

import collections.abc
import types
import typing

from typing_extensions import get_type_hints, is_typeddict


def misfit(value, kind, where="body"):
    """Where the value does not fit the type, or None."""
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Required, typing.Annotated):
        return misfit(value, inner[0], where)
    if origin in (typing.Union, types.UnionType):
        return where if all(misfit(value, each) for each in inner) else None
    if origin is typing.Literal:
        return None if value in inner else where
    if is_typeddict(kind):
        hints = get_type_hints(kind, include_extras=True)
        required = {
            key for key, hint in hints.items() if typing.get_origin(hint) is typing.Required
        }
        if not isinstance(value, dict) or not required <= value.keys() <= hints.keys():
            return where
        return _first(misfit(each, hints[key], f"{where}.{key}") for key, each in value.items())
    if origin in (list, collections.abc.Iterable, collections.abc.Sequence):
        if not isinstance(value, list):
            return where
        return _first(misfit(each, inner[0], f"{where}[{at}]") for at, each in enumerate(value))
    if origin and origin is not dict:  # the SDKs' own protocol for a list that is not a string
        return None if isinstance(value, list) else where
    return None if isinstance(value, origin or kind) else where


def _first(places):
    return next(filter(None, places), None)
