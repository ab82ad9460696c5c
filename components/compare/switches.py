"""The settings that change what the columns count and show."""

from typing import NamedTuple


class Switches(NamedTuple):
    special: bool = False
    added: bool = False
    spaces: bool = False
    ids: bool = False
    differences: bool = False
