"""The Stages lab."""

from collections.abc import Mapping

import streamlit as st

from components.learn.drawing import labelled, line, paragraph, show
from components.learn.inputs import pick_one, short_text
from components.widgets.token_html import box_html, chips_html
from tokenprism.learn.stages import Stage, stages
from tokenprism.tokenizers.base import Tokenizer

_EXAMPLE = "Café Ünicorn isn't open  till 2027 🦄"


def show_stages(tokenizers: Mapping[str, Tokenizer]) -> None:
    with st.container(horizontal=True):
        text = short_text("Text", "learn_stages_text", _EXAMPLE)
        tokenizer = pick_one(tokenizers)
    rows = [
        (f"{number}. {stage.name}", stage.effect, _output(tokenizer, stage))
        for number, stage in enumerate(stages(tokenizer, text), start=1)
    ]
    show(
        f'<div class="stages">{labelled(rows)}</div>',
        paragraph("Each kind differs here: compare o200k_base, bert, t5 and mistral-v3.", "aside"),
    )


def _output(tokenizer: Tokenizer, stage: Stage) -> str:
    return (
        chips_html(tokenizer, stage.ids)
        if stage.ids
        else line(map(box_html, filter(None, stage.texts)))
    )
