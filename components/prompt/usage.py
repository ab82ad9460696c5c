"""A response's usage, field by field, and what it cost."""

import streamlit as st

from components.prompt import example
from components.prompt.cost import show_bill
from components.prompt.workbench import Workbench
from components.state import typed
from components.widgets.literal import markdown
from tokenprism.models.prices import price_source
from tokenprism.prompts.usage import explain_usage
from tokenprism.requests.json_fields import parse_json

_MOST_FIELDS = 40


def show_usage(bench: Workbench) -> None:
    source = st.text_area(
        "A response, or its usage object, from OpenAI, Anthropic or Gemini",
        key=typed("prompt_usage", example.USAGE),
        height=170,
    )
    if not source.strip():
        return
    usage = explain_usage(parse_json(source), bench.count.model)
    st.caption(markdown(f"Read as {usage.api}, and priced as {usage.model} ({price_source()})."))
    show_bill(usage.bill)
    rows = [
        # One column for both, as a field's name alone can fill a phone's width.
        {"Field": f"**{_breakable(each.name)}**  \n{each.meaning}", "Value": f"{each.value:,}"}
        for each in usage.fields[:_MOST_FIELDS]
    ]
    st.table(rows, border="horizontal", alt="What each field of the usage means")


def _breakable(name: str) -> str:
    return markdown(name.replace(".", " › "))
