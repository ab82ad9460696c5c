"""The user's choices, and the figures that answer them."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from components import state
from components.languages.progress import progress_bar
from components.languages.texts import ParallelText, flores_at_hand, offer_flores
from components.widgets import literal
from components.widgets.picker import PickedTokenizer, ready
from tokenprism.errors import TokenprismError
from tokenprism.languages.figures import MEASURES, LanguageFigure, Measure
from tokenprism.languages.measuring import figures_for
from tokenprism.languages.names import WIDELY_USED, name_of
from tokenprism.languages.shipped import (
    QWEN2,
    find_with_figures,
    is_shipped,
    shipped_figures,
    shipped_totals,
)
from tokenprism.models import Model
from tokenprism.tokenizers.base import Tokenizer

_LAST_OWN = "_languages_last_own"


@dataclass(frozen=True)
class LanguageSelection:
    text: ParallelText
    picked: list[PickedTokenizer]
    chosen: list[str]
    measure: Measure
    baseline: str
    figures: list[LanguageFigure]
    """Every language under the picked tokenizers."""

    @property
    def with_all_shipped(self) -> list[LanguageFigure]:
        """On FLORES-200, the other shipped tokenizers cost nothing to add."""
        picked = {one.model.tokenizer.name for one in self.figures if one.model}
        picked |= {one.name for one in self.picked}
        others = [] if self.text.corpus else [one for one in shipped_totals() if one not in picked]
        return self.figures + [
            one for name in others for one in shipped_figures(name, self.baseline)
        ]


def select_languages(text: ParallelText, picked: list[PickedTokenizer]) -> LanguageSelection:
    """Draw the row of choices, then count whatever has no shipped figures."""
    languages = sorted(text.languages, key=name_of)
    labels = {language: with_code(language) for language in languages}
    if text.is_own:
        _follow_the_files(text)
    first = text.languages if text.is_own else list(WIDELY_USED)
    left, middle, right = st.columns([4, 2, 2])
    chosen = left.multiselect(
        "Languages",
        languages,
        format_func=with_code,
        key=text.setting("chosen", first, labels, "Languages"),
        persist_state="session",
        placeholder="Search by name or code",
        wrap=False,
    )
    measures = {name: measure.label for name, measure in MEASURES.items()}
    measure_name = middle.selectbox(
        "Measure",
        measures,
        format_func=measures.__getitem__,
        key=state.choice("languages_measure", "tokens_per_character", measures),
        persist_state="session",
    )
    baseline = right.selectbox(
        "Relative to",
        languages,
        format_func=with_code,
        key=text.setting("baseline", text.source, labels, "Relative to"),
        persist_state="session",
    )
    with st.container():  # Holds the tabs below in place, whatever is said here.
        figures = _figures(text, picked, baseline)
    return LanguageSelection(text, picked, chosen, MEASURES[measure_name], baseline, figures)


def with_code(language: str) -> str:
    return language if name_of(language) == language else f"{name_of(language)} · {language}"


def _follow_the_files(text: ParallelText) -> None:
    """A new language joins the chosen ones, and a baseline that the user picked stays."""
    languages, source = st.session_state.get(_LAST_OWN, ([], text.source))
    if (languages, source) != (text.languages, text.source):
        chosen = state.recall(text.key("chosen"), list[str]())
        kept = [one for one in text.languages if one in chosen or one not in languages]
        state.put(text.key("chosen"), kept)
        if state.recall(text.key("baseline"), source) == source:
            state.put(text.key("baseline"), text.source)
    st.session_state[_LAST_OWN] = (text.languages, text.source)


def _figures(
    text: ParallelText, picked: list[PickedTokenizer], baseline: str
) -> list[LanguageFigure]:
    models = {one: _model(one) for one in picked}
    counted = [
        one for one, model in models.items() if text.corpus or not (model and is_shipped(model))
    ]
    if only_figures := next((one for one in counted if models[one] is QWEN2), None):
        literal.show_error(
            f"{QWEN2.name} has figures for FLORES-200 only. Try qwen3 for other text."
        )
        counted.remove(only_figures)
        del models[only_figures]
    ready(counted)
    loaded = [one.name for one in counted if one.loading.tokenizer]
    flores = None
    if loaded and not text.corpus:
        flores = flores_at_hand() or offer_flores(
            f"No figures are shipped for {literal.markdown(', '.join(loaded))}. Get the sentences"
            " to count them here, or choose **Built-in sample** above.",
            "languages_counting",
        )
    figures = []
    for one, model in models.items():
        if one in counted and one.name not in loaded:
            continue
        try:
            with progress_bar(f"Counting with {one.name}") as report:
                figures += figures_for(
                    one.name, model, partial(_tokenizer, one), text.corpus, flores, baseline, report
                )
        except TokenprismError as error:
            literal.show_error(error)
    return figures


def _model(picked: PickedTokenizer) -> Model | None:
    """Without starting to load it, as shipped figures need no vocabulary."""
    try:
        return None if picked.handle else find_with_figures(picked.name)
    except TokenprismError:
        return None  # `ready` says why.


def _tokenizer(picked: PickedTokenizer) -> Tokenizer:
    return picked.loading.future.result()
