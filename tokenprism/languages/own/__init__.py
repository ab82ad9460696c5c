"""Reads translations as teams keep them: tables, JSON, PO and text files."""
