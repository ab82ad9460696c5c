"""One memory budget for the texts of all live sessions. The browsers have the originals."""

from typing import Protocol

from cachetools import LRUCache

BUDGET_BYTES = 150_000_000


class Holder(Protocol):
    def forget(self) -> None:
        """Drop the text, and ask the browser for it when it is next needed."""


class _Holders(LRUCache[Holder, int]):
    def popitem(self) -> tuple[Holder, int]:
        holder, size = super().popitem()
        holder.forget()
        return holder, size


_holders = _Holders(BUDGET_BYTES, getsizeof=int)


def hold(holder: Holder, size_bytes: int) -> None:
    """Note what a session holds now. Those that were used longest ago make room for it."""
    _holders[holder] = min(size_bytes, BUDGET_BYTES // 2)


def release(holder: Holder) -> None:
    _holders.pop(holder, None)
