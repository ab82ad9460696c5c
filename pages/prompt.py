"""What fills my request, and what does each edit save?"""

import streamlit as st

from components.prompt.chunks import show_trim_and_split
from components.prompt.cost import show_cost
from components.prompt.provider import provider_button
from components.prompt.view import live_editor, show_savings
from components.widgets.tabs import open_tab

LABELS = {"savings": "Savings", "cost": "Cost", "trim": "Trim and split"}
TOOLS = {"savings": show_savings, "cost": show_cost, "trim": show_trim_and_split}

editor = st.container(gap=None)
with st.container(key="prompt_tools", gap=None):
    name, tab = open_tab("prompt_tab", LABELS)
    prompt = live_editor(editor, name)
    provider_button(prompt)
with tab:
    TOOLS[name](prompt)
