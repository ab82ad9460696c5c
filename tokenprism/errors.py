"""Errors whose message is written for the user."""


class TokenprismError(Exception):
    """Base of every error meant for users. The message names the cause."""


class UnknownNameError(TokenprismError):
    """No tokenizer goes by this name."""


class UnavailableError(TokenprismError):
    """A file could not be downloaded; trying again may help."""


class MissingFileError(UnavailableError):
    """The hub answered, and the repo has no such file."""
