"""The pieces of the Prompt page."""

from pathlib import Path

STYLE = Path(__file__).with_name("prompt.css")
