"""Moved to rules/base.py."""

from tokenprism.images.rules.base import Clip, Count, Placement, RefusedError, Size

Layout = Placement
__all__ = ["Clip", "Count", "Layout", "RefusedError", "Size"]
