"""Does my request fit, what does it cost, and what can I cut?"""

import streamlit as st

from components.prompt import STYLE
from components.prompt.breakdown import show_breakdown
from components.prompt.chunks import show_trim_and_split
from components.prompt.cost import show_cost
from components.prompt.cut import show_suggestions
from components.prompt.editor import edit_prompt
from components.prompt.provider import show_provider
from components.prompt.summary import show_summary
from components.prompt.usage import show_usage
from components.prompt.versions import show_versions
from components.prompt.workbench import open_workbench
from components.state import choice
from components.widgets.literal import show_error
from tokenprism.errors import TokenprismError

TOOLS = {
    "Breakdown": show_breakdown,
    "Cut": show_suggestions,
    "Cost": show_cost,
    "Trim and split": show_trim_and_split,
    "Versions": show_versions,
    "Usage": show_usage,
    "Provider's count": show_provider,
}

st.html(STYLE)
answer = st.container()
editor, tools = st.columns([2, 3], gap="medium")
with editor:
    draft, model = edit_prompt()

with answer:
    try:
        bench = open_workbench(draft, model)
    except TokenprismError as error:
        show_error(error)
        st.stop()
    show_summary(bench.count)

tabs = tools.tabs(list(TOOLS), key=choice("prompt_tab", "Breakdown", TOOLS), on_change="rerun")
for tab, show in zip(tabs, TOOLS.values(), strict=True):
    if tab.open:
        with tab:
            try:
                show(bench)
            except TokenprismError as error:
                show_error(error)
