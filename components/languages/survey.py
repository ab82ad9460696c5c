"""The user's choices, and the figures that answer them."""

from dataclasses import dataclass

import streamlit as st

from components import state
from components.languages.progress import progress_bar
from components.languages.texts import Text, flores_at_hand, offer_flores
from components.widgets import literal
from components.widgets.picker import Column, ready
from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import Corpus
from tokenprism.languages.figures import MEASURES, Figure, Measure, under_name
from tokenprism.languages.measuring import measure
from tokenprism.languages.names import WIDELY_USED, name_of
from tokenprism.languages.shipped import QWEN2, shipped_figures, shipped_name, shipped_totals

_OWN_CHOSEN_AT_FIRST = 30


@dataclass(frozen=True)
class Survey:
    text: Text
    columns: list[Column]
    chosen: list[str]
    measure: Measure
    baseline: str
    figures: list[Figure]
    """Every language under the picked tokenizers."""

    @property
    def with_all_shipped(self) -> list[Figure]:
        """On FLORES-200, the other shipped tokenizers cost nothing to add."""
        picked = {_shipped(column) or column.name for column in self.columns}
        others = [] if self.text.corpus else [one for one in shipped_totals() if one not in picked]
        return self.figures + [
            one for name in others for one in shipped_figures(name, self.baseline)
        ]


def take_survey(text: Text, columns: list[Column]) -> Survey:
    """Draw the row of choices, then count whatever has no shipped figures."""
    languages = sorted(text.languages, key=name_of)
    usual = [one for one in WIDELY_USED if one in languages]
    first = usual if len(usual) > 1 else text.languages[:_OWN_CHOSEN_AT_FIRST]
    left, middle, right = st.columns([4, 2, 2])
    chosen = left.multiselect(
        "Languages",
        languages,
        format_func=with_code,
        key=text.setting("chosen", first, languages),
        placeholder="Search by name or code",
        wrap=False,
    )
    measure_name = middle.selectbox(
        "Measure",
        list(MEASURES),
        format_func=lambda name: MEASURES[name].label,
        key=state.choice("languages_measure", "tokens_per_character", MEASURES),
    )
    baseline = right.selectbox(
        "Relative to",
        languages,
        format_func=with_code,
        key=text.setting("baseline", text.source, languages),
    )
    with st.container():  # Holds the tabs below in place, whatever is said here.
        figures = _figures(text, columns, baseline)
    return Survey(text, columns, chosen, MEASURES[measure_name], baseline, figures)


def with_code(language: str) -> str:
    return language if name_of(language) == language else f"{name_of(language)} · {language}"


def _figures(text: Text, columns: list[Column], baseline: str) -> list[Figure]:
    if text.corpus:
        return [one for column in columns for one in _count(text.corpus, column, baseline)]
    unshipped = [column for column in columns if not _shipped(column)]
    loaded = [column for column in unshipped if ready([column])]
    corpus = _flores_for(loaded) if loaded else None
    figures = []
    for column in columns:
        if column not in unshipped:
            figures += shipped_figures(column.name, baseline)
        elif corpus and column in loaded:
            figures += _count(corpus, column, baseline)
    return figures


def _flores_for(columns: list[Column]) -> Corpus | None:
    names = literal.markdown(", ".join(column.name for column in columns))
    return flores_at_hand() or offer_flores(
        f"No figures are shipped for {names}. Get the sentences to count them here, or choose"
        " **Built-in sample** above.",
        "languages_counting",
    )


def _count(corpus: Corpus, column: Column, baseline: str) -> list[Figure]:
    if _shipped(column) == QWEN2:
        literal.show_error(f"{QWEN2} has figures for FLORES-200 only. Try qwen3 for other text.")
        return []
    for tokenizer in ready([column]).values():
        try:
            with progress_bar(f"Counting with {column.name}") as report:
                figures = measure(corpus, tokenizer, baseline, report)
            return under_name(figures, column.name, column.estimate)
        except TokenprismError as error:
            literal.show_error(error)
    return []


def _shipped(column: Column) -> str | None:
    """An upload has no shipped figures, whatever it is called."""
    return None if column.handle else shipped_name(column.name)
