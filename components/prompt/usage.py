"""A response's usage, field by field, and what it cost. It needs no request."""

import streamlit as st

from components import state
from components.prompt import example
from components.prompt.bill import show_bill
from components.widgets.literal import markdown, show_error
from tokenprism.errors import TokenprismError
from tokenprism.models.prices import price_source
from tokenprism.prompts.usage import explain_usage

_MOST_FIELDS = 40


def show_usage() -> None:
    label = "Explain a response's usage"
    key = state.choice("prompt_usage_open", False, label=label)
    if not st.toggle(label, key=key, persist_state="session"):
        return
    pasted, explained = st.columns([2, 3], gap="medium")
    source = pasted.text_area(
        "A response, or its usage object",
        key=state.typed("prompt_usage", example.USAGE, label="The response"),
        persist_state="session",
        height=260,
    )
    if not source.strip():
        return
    try:
        usage = explain_usage(source)
        if not usage.model:
            model = pasted.text_input(
                "Which model is this usage from?",
                key=state.choice("prompt_usage_model", "", label="The response's model"),
                persist_state="session",
                placeholder="such as gpt-4o",
            )
            usage = explain_usage(source, model)
    except TokenprismError as error:
        with explained:
            show_error(error)
            return
    with explained:
        priced = f", and priced as {usage.model} ({price_source()})" if usage.model else ""
        st.caption(markdown(f"Read as {usage.api}{priced}."))
        show_bill(usage.bill)
        rows = [
            # One column for both, as a field's name alone can fill a phone's width.
            {"Field": f"**{_breakable(each.name)}**  \n{each.meaning}", "Value": f"{each.value:,}"}
            for each in usage.fields[:_MOST_FIELDS]
        ]
        st.table(rows, border="horizontal", alt="What each field of the usage means")


def _breakable(name: str) -> str:
    return markdown(name.replace(".", " › "))
