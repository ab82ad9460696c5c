"""Moved to catalog.py."""

from tokenprism.images.catalog import AUTO, DETAILS

__all__ = ["AUTO", "DETAILS"]
