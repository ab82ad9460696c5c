"""A sentence in coloured tokens beside its baseline, opened by a click on a language."""

from typing import Any

import streamlit as st

from components.languages.selection import LanguageSelection, with_code
from components.languages.texts import flores_at_hand, offer_flores
from components.widgets import literal
from components.widgets.charts import show_chart
from components.widgets.picker import PickedTokenizer, ready
from components.widgets.token_html import show_tokens
from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty, Figure
from tokenprism.languages.corpus import Corpus
from tokenprism.languages.figures import by_language, kindest, label_of
from tokenprism.languages.names import name_of
from tokenprism.languages.sample import sample_corpus
from tokenprism.languages.shipped import QWEN2, credited
from tokenprism.text import plural
from tokenprism.tokenizers.loading import figure_of
from tokenprism.tokenizers.tokenization import Tokenization

_REQUEST = "_languages_sentence"
_CLICKS = "_languages_clicks"


def clickable_chart(chart: Any, name: str, alt: str) -> None:
    # A new key after each click clears the selection, so the same point can be clicked again.
    key = f"languages_chart_{name}_{st.session_state.get(_CLICKS, 0)}"

    def on_click() -> None:
        for point in st.session_state[key]["selection"]["points"][:1]:
            language, _, tokenizer = point["customdata"]
            request_sentence(language, tokenizer)
            st.session_state[_CLICKS] = st.session_state.get(_CLICKS, 0) + 1

    show_chart(chart, alt=alt, key=key, on_select=on_click, selection_mode="points")


def request_sentence(language: str, tokenizer: str | None = None) -> None:
    st.session_state[_REQUEST] = (language, tokenizer)


def show_requested_sentence(selection: LanguageSelection) -> None:
    language, tokenizer = st.session_state.pop(_REQUEST, (None, None))
    if language in selection.text.languages:
        is_new = tokenizer and all(column.name != tokenizer for column in selection.picked)
        columns = [PickedTokenizer(tokenizer), *selection.picked] if is_new else selection.picked
        _dialog(selection, language, [column for column in columns if column.name != QWEN2.name])


@st.dialog("The same sentence, in tokens", width="large")
def _dialog(selection: LanguageSelection, clicked: str, columns: list[PickedTokenizer]) -> None:
    languages = sorted(selection.text.languages, key=name_of)
    left, right = st.columns(2)
    language = left.selectbox("Language", languages, languages.index(clicked), with_code)
    if answer := kindest(by_language(selection.figures).get(language, [])):
        st.markdown(literal.markdown(f"{answer[:-1]}, over the whole text."))
    sentences = st.container()
    corpus = selection.text.corpus or _flores_or_sample(language, selection.baseline)
    if not corpus:
        return
    if not (rows := corpus.shared_rows(language, selection.baseline)):
        st.info("These two languages have no row in common.")
        return
    row = rows[right.number_input(f"Sentence, of {len(rows):,}", 1, len(rows)) - 1]
    with sentences:
        _show_pair(corpus, row, list(dict.fromkeys([language, selection.baseline])), columns)
        st.caption(literal.markdown(f"Text: {credited(corpus.name)}, {corpus.keys[row][:200]}."))


def _flores_or_sample(language: str, baseline: str) -> Corpus | None:
    sample = sample_corpus() if {language, baseline} <= sample_corpus().columns.keys() else None
    reason = "The sentences of FLORES-200 are not on this machine yet."
    return flores_at_hand() or offer_flores(reason, "languages_sentence") or sample


def _show_pair(
    corpus: Corpus, row: int, languages: list[str], columns: list[PickedTokenizer]
) -> None:
    ready(columns, quiet=True)  # The page may hold the same retry button already.
    for error in filter(None, (column.loading.error for column in columns)):
        literal.show_error(error)
    for column in columns:
        if not (tokenizer := column.loading.tokenizer):
            continue
        for place, language in zip(st.columns(2), languages, strict=False):
            with place.container(gap="xsmall"):
                try:
                    _show_sentence(
                        column, tokenizer.tokenize(corpus.columns[language][row]), language
                    )
                except TokenprismError as error:
                    literal.show_error(error)


def _show_sentence(picked: PickedTokenizer, tokens: Tokenization, language: str) -> None:
    model = picked.model
    figure = figure_of(model, len(tokens)) if model else Figure(len(tokens))
    heading = literal.markdown(f"{name_of(language)} in {label_of(picked.name, model)}")
    st.markdown(
        f"{heading}: **{figure} {plural(len(tokens), 'token')}**",
        help=literal.markdown(" ".join(figure.reasons)) or None,
    )
    # A guess at the count, or another model's tokenizer, says nothing of this one's boundaries.
    if figure.certainty < Certainty.ROUGH and not (model and model.estimate):
        show_tokens(tokens)
