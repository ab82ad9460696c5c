"""Suggestions for a shorter prompt, each with its measured saving."""

from tokenprism.prompts.savings.suggestions import Change, Suggestion, suggest, tidy, tidy_text

__all__ = ["Change", "Suggestion", "suggest", "tidy", "tidy_text"]
