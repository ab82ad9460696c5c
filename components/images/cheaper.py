"""The "Make it cheaper" tab."""

import plotly.graph_objects as go
import streamlit as st

from components.images.cards import price_line
from components.state import choice
from components.widgets.charts import SERIES_COLOURS, show_chart
from components.widgets.downloads import download_button
from components.widgets.literal import markdown
from tokenprism.images.catalog import rules_of
from tokenprism.images.cheaper import Stair, Staircase, by_detail, by_sampling, staircase
from tokenprism.images.decoding import resize_obstacle, resized_file, resized_name
from tokenprism.images.media import Media
from tokenprism.images.quotes import Quote, Settings
from tokenprism.images.quotes import quote as quote_for
from tokenprism.models.bills import money

_MAX_BUDGET = 10_000_000
_BUDGET = "images_budget"
_STEP = "_images_step"


def show_cheaper(quotes: dict[str, Quote], settings: Settings, failure: str | None) -> None:
    """`quotes` are one file's, by model. `failure` is why it has no preview."""
    if any(quote.media.clip for quote in quotes.values()):
        _show_samplings(
            [quote for quote in quotes.values() if rules_of(quote.model).videos], settings
        )
        return
    controls, chart = st.columns([1, 2], gap="large")
    with controls:
        titles = {name: quote.model.title for name, quote in quotes.items()}
        key = choice("images_cheaper_model", next(iter(quotes)), titles, label="Model to save on")
        name = st.selectbox(
            "Model to save on",
            titles,
            format_func=titles.__getitem__,
            key=key,
            persist_state="session",
        )
        quote = quotes[name]
        stairs = staircase(quote.media.size, quote.model, settings)
        if quote.refusal:
            st.warning(markdown(quote.refusal))
        step = _pick_step(stairs, quote)
        if levels := by_detail(quote, settings):
            st.table({"At its own size, by Detail": {k: _tokens(v) for k, v in levels.items()}})
    with chart:
        if step:
            _show_offer(stairs, step, quote, settings, failure)
        alt = f"Tokens with {quote.model.title} against the picture's longer side"
        show_chart(_chart(stairs, step), alt=alt)
        if stairs.zigzags:
            st.caption("Where the line is a band, one pixel more or less changes the grid.")


def _show_samplings(quotes: list[Quote], settings: Settings) -> None:
    if not quotes:
        st.info("None of these models has a rule for video. Add a Gemini, Voyage or Qwen model.")
        return
    st.caption(
        "A video gets cheaper with fewer frames. Prices are for one video; ≈ marks an estimate."
    )
    st.table(
        {
            quote.model.title: {
                label: _tokens(each) for label, each in by_sampling(quote, settings).items()
            }
            for quote in quotes
        },
        width="content",
    )


def _tokens(quote: Quote) -> str:
    if quote.count is None:
        return markdown(quote.refusal or "")
    figure, context = quote.count.figure, quote.model.context
    text = f"{figure} tokens"
    if quote.price:
        text += f", {markdown(money(quote.price.dollars, figure.certainty))}"
    over = figure.within(context) is False
    return f"{text} :red-badge[over the limit of {context:,}]" if over else text


def _pick_step(stairs: Staircase, quote: Quote) -> Stair | None:
    steps = stairs.cheaper()
    if not steps:
        if quote.count:
            now = markdown(f"{quote.count.figure} tokens: {price_line(quote)}")
            st.info(f"No smaller size costs less than {now}.")
        return None
    key = choice(_BUDGET, 1000, between=(1, _MAX_BUDGET), label="Token budget")
    budget = st.number_input(
        "Token budget", 1, _MAX_BUDGET, step=100, key=key, persist_state="session"
    )
    within = stairs.largest_within(budget)
    if within is None:
        st.caption(f"No size fits that budget. The cheapest is {steps[-1].tokens:,} tokens.")
    elif within not in steps:
        st.caption("The picture already fits that budget.")
    # The budget is the one thing remembered, so a link or a reload leads to the same step.
    st.session_state[_STEP] = within if within in steps else steps[0 if within else -1]
    return st.selectbox(
        "Largest size on each cheaper step",
        steps,
        format_func=lambda step: f"{step.size} · {step.tokens:,} tokens",
        key=_STEP,
        on_change=_set_budget_to_step,
    )


def _set_budget_to_step() -> None:
    st.session_state[_BUDGET] = st.session_state[_STEP].tokens


def _show_offer(
    stairs: Staircase, step: Stair, quote: Quote, settings: Settings, failure: str | None
) -> None:
    resized = quote_for(Media(quote.media.name, step.size), quote.model, settings)
    assert resized.count
    saving = stairs.saving(step)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.metric(
            f"At {step.size}",
            f"{resized.count.figure} tokens",
            f"-{saving:.1%} from {quote.count.figure}" if saving and quote.count else None,
            delta_color="inverse",
        )
        _offer_download(quote.media, step, failure)
    before = f" At its own size: {price_line(quote)}." if quote.price else ""
    estimate = f" Estimate: {resized.count.estimate}" if resized.count.estimate else ""
    st.caption(markdown(f"{price_line(resized)}.{before}{estimate}"))


def _offer_download(media: Media, step: Stair, failure: str | None) -> None:
    if not media.data:
        return
    if obstacle := failure or resize_obstacle(media, step.size):
        st.warning(markdown(obstacle))
        return
    download_button(
        "Download at this size",
        lambda: resized_file(media, step.size),
        resized_name(media, step.size),
        key="images_resized",
        type="primary",
    )


def _chart(stairs: Staircase, chosen: Stair | None) -> go.Figure:
    corners = [(side, step) for step in stairs.steps for side in (step.start, max(step.size))]
    figure = go.Figure(
        go.Scatter(
            x=[side for side, _ in corners],
            y=[step.tokens for _, step in corners],
            line={"shape": "hv", "color": SERIES_COLOURS[0]},
            mode="lines",
            opacity=0.4 if stairs.zigzags else 1,  # a label must be readable on the band
            hovertemplate="%{x:,} px: %{y:,} tokens<extra></extra>",
        )
    )
    marks = [("This picture", stairs.steps[-1], "circle"), ("Resized", chosen, "diamond")]
    for (label, step, symbol), colour in zip(marks, SERIES_COLOURS[1:], strict=False):
        if step and step.tokens:
            figure.add_scatter(
                x=[max(step.size)],
                y=[step.tokens],
                mode="markers+text",
                text=[label],
                textposition="top left",
                marker={"size": 13, "symbol": symbol, "color": colour},
                cliponaxis=False,
                hovertemplate=f"{step.size}: %{{y:,}} tokens<extra></extra>",
            )
        elif step:
            figure.add_vline(max(step.size), line_dash="dot", line_color=colour)
            figure.add_annotation(
                x=max(step.size),
                y=0,
                text=f"{label}: refused",
                showarrow=False,
                xanchor="right",
                yanchor="bottom",
            )
    figure.update_xaxes(title="Longer side in pixels", rangemode="tozero", tickformat=",")
    figure.update_yaxes(title="Tokens", rangemode="tozero", tickformat=",")
    return figure.update_layout(showlegend=False, height=320, margin={"t": 30, "b": 10})
