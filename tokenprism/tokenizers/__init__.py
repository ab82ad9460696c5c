"""Tokenizers from every source, behind one interface."""
