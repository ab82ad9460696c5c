"""A conversation's shares, its growth, and what the whole run cost."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from components.widgets.charts import SERIES_COLOURS, show_chart
from components.widgets.literal import markdown
from tokenprism.figure import Certainty
from tokenprism.models.bills import money
from tokenprism.prompts.conversation import Conversation, conversation_of, run_cost
from tokenprism.prompts.cost import Rates
from tokenprism.requests import RequestCount

_HEIGHT = 250


def show_conversation(count: RequestCount, rates: Rates) -> None:
    if not count.request.has_messages or not count.request.messages:
        return
    run = conversation_of(count)
    st.markdown("**The conversation**")
    if len(run.calls) > 1:
        st.markdown(markdown(_about_the_run(count, run, rates)))
    roles = [{"Role": role, "Tokens": tokens} for role, tokens in run.by_role.items()]
    tools = [
        {
            "Tool": t.name,
            "Tokens": t.tokens,
            "Definition": t.definition,
            "Calls": t.calls,
            "Results": t.results,
        }
        for t in run.by_tool
    ]
    with st.grid(2, min_column_width=320):
        _show_shares(roles, count.tokens, "The request's tokens by role")
        if len(run.calls) > 1:
            show_chart(_growth(run), alt="The tokens that each call of the run sent")
    if tools:
        _show_shares(tools, count.tokens, "The request's tokens by tool")


def _about_the_run(count: RequestCount, run: Conversation, rates: Rates) -> str:
    # Earlier calls are worked out from this body, and may have had other tools or settings.
    certainty = max(count.figure.certainty, Certainty.ESTIMATE)
    plain, cached = (run_cost(run, count.resolved, rates, cached) for cached in (False, True))
    about = (
        f"Each call sends the history again. This one has {count.figure} tokens, and the"
        f" {len(run.calls):,} calls of the run sent {certainty.mark(f'{run.sent:,}')}."
    )
    if plain is None:
        return about
    warm = f", or {money(cached, certainty)} with a warm cache" if cached != plain else ""
    return f"{about} With its replies so far, the run cost {money(plain, certainty)}{warm}."


def _show_shares(rows: list[dict[str, Any]], total: int, alt: str) -> None:
    shares = [row | {"Share": 100 * row["Tokens"] / (total or 1)} for row in rows]
    name, _, *details = rows[0]
    st.dataframe(
        shares,
        column_order=[name, "Tokens", "Share", *details],
        column_config={"Share": st.column_config.ProgressColumn(format="%.1f%%", max_value=100)},
        height=_HEIGHT if len(rows) > 7 else "content",
        row_height=30,
        alt=alt,
    )


def _growth(run: Conversation) -> go.Figure:
    numbers = list(range(1, len(run.calls) + 1))
    again = [0, *(call.input for call in run.calls[:-1])]
    new = [call.input - before for call, before in zip(run.calls, again, strict=True)]
    bars = [
        go.Bar(x=numbers, y=sizes, name=name, marker_color=colour, hovertemplate="%{y:,}")
        for name, sizes, colour in zip(
            ("Sent again", "New"), (again, new), SERIES_COLOURS, strict=False
        )
    ]
    return go.Figure(bars).update_layout(
        barmode="stack",
        height=_HEIGHT,
        hovermode="x unified",
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        legend={"orientation": "h", "y": 1.15},
        xaxis={"title": "Call", "dtick": 1 if len(numbers) < 12 else None},
        yaxis_title="Input tokens",
    )
