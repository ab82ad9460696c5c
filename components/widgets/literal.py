"""Users' text stays text in the places that read Markdown or HTML."""

import html
import re

import streamlit as st

from tokenprism.text import printable

# Streamlit rewrites arrows, dashes, emoji codes and addresses after it has read the escapes.
_REWRITTEN = re.compile(r"(?<=[-<>~])(?=[-=>])|(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def markdown(text: str) -> str:
    """Escape `text` for a label, caption, message or st.markdown. It stays on one line."""
    return _PUNCTUATION.sub(r"\\\g<0>", _REWRITTEN.sub("\u2060", printable(text)))


def plotly(text: str) -> str:
    """Escape `text` for a Plotly label, legend or hover."""
    return html.escape(printable(text), quote=False).replace("%{", "%&#123;")


def message(error: Exception | str) -> str:
    """An engine message as Markdown. Our own `commands` in it are set as code."""
    parts = re.split(r"(`(?:tokenprism|hf|pip) [\w .\[\]-]+`)", str(error))
    return "".join(part if index % 2 else markdown(part) for index, part in enumerate(parts))


def show_error(error: Exception | str) -> None:
    st.error(message(error), icon=":material/error:")
