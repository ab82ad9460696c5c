"""Suggestions for a shorter prompt, each with its measured saving."""

from tokenprism.prompts.savings.suggestions import (
    Suggestion,
    saving_of,
    suggest,
    tidy,
    tidy_text,
)

__all__ = ["Suggestion", "saving_of", "suggest", "tidy", "tidy_text"]
