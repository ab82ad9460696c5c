"""The lab that trains a tokenizer."""

from dataclasses import dataclass

import plotly.graph_objects as go
import streamlit as st

from components import state
from components.learn.drawing import labelled, paragraph, show
from components.learn.inputs import long_text, offer_shared_text
from components.widgets import literal
from components.widgets.charts import SERIES_COLOURS, show_chart
from components.widgets.downloads import download_button
from components.widgets.picker import add_own_tokenizer
from components.widgets.token_html import chips_html, tokens_html
from tokenprism.errors import TokenprismError
from tokenprism.learn import samples
from tokenprism.learn.training import BYTES, Training, train
from tokenprism.learn.wording import counted
from tokenprism.tokenizers.own_files import read_tokenizer

_TEXT = "learn_train_text"
_SIZE = "learn_train_size"
_KEPT = "_learn_trained"
_OPENING_SIZE = 356
_NEWEST_SHOWN = 12
_CHARACTERS_SHOWN = 400


@dataclass(frozen=True)
class _Trained:
    texts: tuple[str, str]
    training: Training
    curves: dict[str, dict[int, int]]


def show_training() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        text = long_text("Text to learn from", _TEXT, samples.TRAINING, height=170)
        offer_shared_text(_TEXT)
        unseen = long_text("Text that it has never seen", "learn_train_unseen", samples.UNSEEN, 90)
        trained = _trained(text, unseen)
        size = _pick_size(trained.training.largest_size)
        name, data = f"my-bpe-{size}", trained.training.tokenizer_json(size)
        _offer(name, data)
    with right:
        show(paragraph(_summary(trained, size), "lead"))
        show_chart(_chart(trained, size), alt="Tokens fall as the vocabulary grows")

    tokenizer = read_tokenizer(name, data)
    newest = range(BYTES, size)[-_NEWEST_SHOWN:]
    rows = (
        [("Newest tokens", "Last learned at the right", chips_html(tokenizer, newest))]
        if newest
        else []
    )
    for label, sample in zip(trained.curves, filter(None, trained.texts), strict=True):
        note = f"Its first {_CHARACTERS_SHOWN} characters" if sample[_CHARACTERS_SHOWN:] else ""
        rows.append((label, note, tokens_html(tokenizer.tokenize(sample[:_CHARACTERS_SHOWN]))))
    show(f'<div class="compact">{labelled(rows)}</div>')


def _pick_size(largest: int) -> int:
    opening = min(_OPENING_SIZE, largest)
    state.choice(_SIZE, opening, between=(BYTES, largest), label="Vocabulary size")
    # A slider with a new range is a new widget, so the size is kept beside it.
    size, key = state.recall(_SIZE, opening), f"_{_SIZE}_{largest}"
    if st.session_state.get(key, size) != size:
        st.session_state[key] = size
    return st.slider(
        f"Vocabulary size ({BYTES} bytes, then a token for each merge)",
        BYTES,
        largest,
        size,
        key=key,
        on_change=lambda: state.put(_SIZE, st.session_state[key]),
    )


def _trained(text: str, unseen: str) -> _Trained:
    """Kept in the visitor's own session, so that the slider does not train again."""
    kept: _Trained | None = st.session_state.get(_KEPT)
    if kept is None or kept.texts != (text, unseen):
        training = train(text)
        if kept:
            _carry_size_over(kept.training.largest_size, training.largest_size)
        named = {"Training text": text, "Unseen text": unseen}
        curves = {label: training.curve(sample) for label, sample in named.items() if sample}
        kept = st.session_state[_KEPT] = _Trained((text, unseen), training, curves)
    return kept


def _carry_size_over(last_largest: int, largest: int) -> None:
    size = state.recall(_SIZE, _OPENING_SIZE)
    # A size at the end of the last range was held down by that text, not chosen.
    state.put(_SIZE, min(max(size, _OPENING_SIZE) if size == last_largest else size, largest))


def _summary(trained: _Trained, size: int) -> str:
    return " ".join(
        f"{label}: {counted(curve[BYTES], 'byte')} become {counted(curve[size], 'token')}."
        for label, curve in trained.curves.items()
    )


def _chart(trained: _Trained, size: int) -> go.Figure:
    figure = go.Figure()
    looks = zip(SERIES_COLOURS, ("solid", "dash"), strict=False)
    for (label, curve), (colour, dash) in zip(trained.curves.items(), looks, strict=False):
        figure.add_scatter(
            x=list(curve),
            y=[100 * tokens / curve[BYTES] for tokens in curve.values()],
            customdata=list(curve.values()),
            name=label,
            mode="lines",
            line={"color": colour, "dash": dash, "width": 3},
            hovertemplate="%{customdata:,} tokens",
        )
    figure.add_vline(size, line={"color": "gray", "dash": "dot"})
    return figure.update_layout(
        height=380,
        margin={"t": 10, "b": 10},
        hovermode="x unified",
        dragmode=False,
        showlegend=True,
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1},
        xaxis_title="Vocabulary size",
        yaxis={"title": "Tokens for 100 bytes", "rangemode": "tozero"},
    )


def _offer(name: str, data: bytes) -> None:
    with st.container(horizontal=True):
        use = st.button("Use in Compare", type="primary", icon=":material/view_column:")
        download_button(
            "Download tokenizer.json", lambda: data, "tokenizer.json", key="learn_download"
        )
    if use:
        try:
            add_own_tokenizer(name, data)
        except TokenprismError as error:
            literal.show_error(error)
        else:
            st.switch_page("pages/compare.py")
