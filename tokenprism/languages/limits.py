"""How much parallel text is read. Input past a limit is refused before the costly step."""

from tokenprism.errors import TokenprismError

MAX_LANGUAGES = 250
MAX_CELLS = 1_000_000
MAX_FILES = 2_000
MAX_TRANSLATION_BYTES = 50_000_000  # All files together, and unpacked.
MAX_ARCHIVE_BYTES = 120_000_000  # Unpacked. FLORES-200 takes 79 MB.
MAX_DEPTH = 50  # Of JSON and YAML.


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TokenprismError(f"It has over {MAX_CELLS:,} strings (rows times languages).")


def check_files(files: int) -> None:
    if files > MAX_FILES:
        raise TokenprismError(f"There are over {MAX_FILES:,} files.")


def check_size(size: int, what: str, limit: int = MAX_TRANSLATION_BYTES) -> None:
    if size > limit:
        raise TokenprismError(f"{what} over the limit of {limit // 1_000_000} MB.")
