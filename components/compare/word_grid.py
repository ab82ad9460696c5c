"""One word's forms against the chosen tokenizers."""

import html

import streamlit as st

from components.widgets.token_html import tokens_html, visible_html
from tokenprism.errors import TokenprismError
from tokenprism.tokenizers.base import Tokenizer


def show_word_grid(forms: list[str], tokenizers: dict[str, Tokenizer]) -> None:
    if not forms or not tokenizers:
        return
    heads = "".join(
        f'<th scope="col"><div class="row">“{visible_html(f)}”</div></th>' for f in forms
    )
    rows = "".join(
        f'<tr><th scope="row">{html.escape(name)}</th>'
        + "".join(f"<td>{_cell(tokenizer, form)}</td>" for form in forms)
        + "</tr>"
        for name, tokenizer in tokenizers.items()
    )
    st.html(
        '<div class="tp-grid tp-tokens spaces" tabindex="0" role="region"'
        ' aria-label="Tokens of each form"><table>'
        f"<thead><tr><th>Tokenizer</th>{heads}</tr></thead>"
        f"<tbody>{rows}</tbody></table></div>"
    )


def _cell(tokenizer: Tokenizer, form: str) -> str:
    try:
        return tokens_html(tokenizer.tokenize(form), ids=True)
    except TokenprismError as error:
        return html.escape(str(error))
