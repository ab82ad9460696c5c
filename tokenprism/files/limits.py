"""How much of a zip or a table is read. Input past a limit is refused before the costly step."""

MAX_ROW_CHARACTERS = 20_000_000
MAX_TABLE_COLUMNS = 1_000
MAX_ZIP_FILES = 50_000
MAX_UNPACKED_BYTES = 1_000_000_000
"""For a zip, and in the page for gzip and Parquet too."""
MAX_WHOLE_BYTES = 50_000_000
"""For what cannot be streamed: a JSON list, or a workbook's shared strings."""
MAX_PAGE_ROWS = 2_000_000
