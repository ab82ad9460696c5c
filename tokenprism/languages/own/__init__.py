"""Reads translations as teams keep them: files to sheets, sheets to a reading, that to a corpus."""
