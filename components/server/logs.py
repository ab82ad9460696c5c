"""Keeps visitors' text out of the server's log.

Errors quote the values that caused them, so the log says what failed and where, but never on what.
"""

import logging
import traceback
from typing import Any

# Their messages are fixed sentences with the values apart. Others format the values in.
_SERVER_LOGGERS = ("streamlit", "uvicorn")


class _Record(logging.LogRecord):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not (isinstance(self.msg, str) and str(self.name).startswith(_SERVER_LOGGERS)):
            self.msg = f"{self.name}: {self.levelname.lower()} at {self.filename}:{self.lineno}"
            self.args = ()
        elif isinstance(self.args, tuple):
            self.args = tuple(arg if isinstance(arg, int | float) else "…" for arg in self.args)
        if self.exc_info and self.exc_info[1]:
            self.exc_text, self.exc_info = _where(self.exc_info[1]), None


def withhold_values() -> None:
    logging.setLogRecordFactory(_Record)
    logging.captureWarnings(True)


def _where(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    return "\n".join([f"{frames}{type(error).__name__} (message withheld)", *map(_where, members)])
