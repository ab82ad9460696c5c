"""The limits that more than one part of the product enforces."""

MAX_PAGE_CHARACTERS = 5_000_000
MAX_FILE_BYTES = 50_000_000
MAX_COLUMNS = 8
