"""Input past a limit is refused, in bounded memory and time."""

import struct

import pytest

from tests.caps import refusal
from tests.languages.files import zipped


def zip_that_lies():
    """60 MB of spaces, stated as 10 bytes."""
    packed, size = zipped({"en.txt": b" " * 60_000_000}), struct.pack("<I", 60_000_000)
    return packed.replace(size, struct.pack("<I", 10))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("rows.csv", lambda: b"en,de\n" + b"a,b\n" * 10_000_000, "over 1,000,000 strings"),
        ("list.json", lambda: b"[" + b"[]," * 10_000_000 + b"[]]", "over 1,000,000 strings"),
        ("cells.xlsx", lambda: zipped({"a.xml": b"<c></c>" * 1_000_001}), "over 1,000,000 strings"),
        ("huge.zip", lambda: zipped({"en.txt": b" " * 50_000_001}), "over the limit of 50 MB"),
        ("lying.zip", zip_that_lies, "damaged"),
    ],
)
def test_refusals(name, make, cause, tmp_path):
    (tmp_path / name).write_bytes(make())
    assert cause in refusal("languages", tmp_path / name)
