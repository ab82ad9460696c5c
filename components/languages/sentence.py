"""A sentence in coloured tokens beside its baseline, opened by a click on a language."""

from typing import Any

import streamlit as st

from components.languages.survey import Survey, with_code
from components.languages.texts import flores_at_hand, offer_flores
from components.widgets import literal
from components.widgets.charts import show_chart
from components.widgets.picker import Column, ready
from components.widgets.token_html import show_tokens
from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import Corpus
from tokenprism.languages.figures import RELATIVE, Figure, by_language, fewest_tokens
from tokenprism.languages.names import name_of
from tokenprism.languages.sample import sample_corpus
from tokenprism.languages.shipped import QWEN2, credited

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


def kindest(fewest: list[Figure]) -> str:
    """Markdown that names the tokenizers which need the fewest tokens for one language."""
    names = literal.markdown(", ".join(figure.label for figure in fewest))
    language, baseline = map(name_of, (fewest[0].language, fewest[0].baseline))
    ratio = f", at {RELATIVE.describe(fewest[0])} its count for {baseline}"
    has_ratio = len(fewest) == 1 and language != baseline and RELATIVE.of(fewest[0])
    return (
        f"Fewest tokens for all the text in {literal.markdown(language)}: **{names}**"
        f"{literal.markdown(ratio) if has_ratio else ''}."
    )


def show_requested_sentence(survey: Survey) -> None:
    language, tokenizer = st.session_state.pop(_REQUEST, (None, None))
    if language in survey.text.languages:
        is_new = tokenizer and all(column.name != tokenizer for column in survey.columns)
        columns = [Column(tokenizer), *survey.columns] if is_new else survey.columns
        _dialog(survey, language, [column for column in columns if column.name != QWEN2])


@st.dialog("The same sentence, in tokens", width="large")
def _dialog(survey: Survey, clicked: str, columns: list[Column]) -> None:
    languages = sorted(survey.text.languages, key=name_of)
    left, right = st.columns(2)
    language = left.selectbox("Language", languages, languages.index(clicked), with_code)
    if best := fewest_tokens(by_language(survey.with_all_shipped).get(language, [])):
        st.markdown(kindest(best))
    sentences = st.container()
    corpus = survey.text.corpus or _flores_or_sample(language, survey.baseline)
    if not corpus:
        return
    if not (rows := corpus.shared_rows(language, survey.baseline)):
        st.info("These two languages have no row in common.")
        return
    row = rows[right.number_input(f"Sentence, of {len(rows):,}", 1, len(rows)) - 1]
    with sentences:
        _show_pair(corpus, row, list(dict.fromkeys([language, survey.baseline])), columns)
        st.caption(literal.markdown(f"Text: {credited(corpus.name)}, {corpus.keys[row][:200]}."))


def _flores_or_sample(language: str, baseline: str) -> Corpus | None:
    sample = sample_corpus() if {language, baseline} <= sample_corpus().columns.keys() else None
    reason = "The sentences of FLORES-200 are not on this machine yet."
    return flores_at_hand() or offer_flores(reason, "languages_sentence") or sample


def _show_pair(corpus: Corpus, row: int, languages: list[str], columns: list[Column]) -> None:
    tokenizers = ready(columns, quiet=True)  # The page may hold the same retry button already.
    for error in filter(None, (column.slot.error for column in columns)):
        literal.show_error(error)
    for name, tokenizer in tokenizers.items():
        for place, language in zip(st.columns(2), languages, strict=False):
            with place.container(gap="xsmall"):
                try:
                    tokens = tokenizer.tokenize(corpus.columns[language][row])
                except TokenprismError as error:
                    literal.show_error(error)
                    continue
                heading = literal.markdown(f"{name_of(language)} in {name}")
                st.markdown(f"{heading}: **{len(tokens):,} token{'s' * (len(tokens) != 1)}**")
                show_tokens(tokens)
