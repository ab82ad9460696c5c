"""glibc keeps what threads have freed, such as a video's frames, unless told otherwise."""

import ctypes
import platform
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_RESERVE_BYTES = 4 << 20


@cache
def keep_little_in_reserve() -> None:
    """Each of its heaps would come to keep up to 64 MB, out of reach of `return_free_memory`."""
    if glibc := _glibc():
        glibc.mallopt(_M_TRIM_THRESHOLD, _RESERVE_BYTES)
        glibc.mallopt(_M_MMAP_THRESHOLD, _RESERVE_BYTES)


def return_free_memory() -> None:
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
