"""The vocabulary browser, and the decoder of pasted IDs."""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from components import state
from components.learn.drawing import chips, paragraph, scrolling, show
from components.learn.inputs import long_text, pick_one, short_text
from components.widgets import literal
from tokenprism.learn.decoding import decode, read_ids
from tokenprism.learn.vocabulary import Share, id_in, vocabulary_of
from tokenprism.learn.wording import counted
from tokenprism.tokenizers.base import Tokenizer

_ANY = "Any"
_ORDERS = ["Shortest", "Longest"]
_EXAMPLE_IDS = "[13225, 11, 2375, 0]"


def show_vocabulary(tokenizers: Mapping[str, Tokenizer]) -> None:
    with st.container(horizontal=True):
        query = short_text("Search by text or ID; empty for all", "learn_search", "token")
        filters = st.container(horizontal=True, width="content")
        tokenizer = pick_one(tokenizers)
    vocabulary = vocabulary_of(tokenizer)
    kinds = [_ANY, *(share.kind for share in vocabulary.shares)]
    kind = filters.selectbox(
        "Script", kinds, key=state.choice("learn_script", _ANY, kinds), width=210
    )
    order = filters.segmented_control(
        "Show first", _ORDERS, key=state.choice("learn_order", _ORDERS[0], _ORDERS), required=True
    )

    found = vocabulary.search(query, None if kind == _ANY else kind, order == "Longest")
    summary = f"{found.total:,} of {counted(vocabulary.size, 'token')} match."
    if found.total > len(found.ids):
        summary += f" These are the {len(found.ids)} {str(order).lower()}."
    results, scripts = st.columns([5, 3], gap="large")
    with results:
        show(
            _by_id(tokenizer, id_in(query)),
            paragraph(summary, "lead"),
            chips(tokenizer, found.ids) if found.ids else "",
        )
    with scripts:
        show(paragraph("Share of each script", "lead"), _shares(vocabulary.shares))


def show_decoder(tokenizers: Mapping[str, Tokenizer]) -> None:
    with st.container(horizontal=True):
        pasted = long_text("Token IDs", "learn_decode_ids", _EXAMPLE_IDS)
        tokenizer = pick_one(tokenizers)
    decoded = decode(tokenizer, read_ids(pasted))
    if decoded.warning:
        st.warning(literal.markdown(decoded.warning), icon=":material/help:")
    show(paragraph(f"{counted(len(decoded.ids), 'ID')}, read by {tokenizer.name}:", "lead"))
    show(scrolling("Decoded text", escape(decoded.text), "decoded"), chips(tokenizer, decoded.ids))


def _by_id(tokenizer: Tokenizer, token: int | None) -> str:
    if token is None:
        return ""
    if warning := decode(tokenizer, [token]).warning:
        return paragraph(warning, "lead")
    return paragraph(f"ID {token} is:", "lead") + chips(tokenizer, [token])


def _shares(shares: Sequence[Share]) -> str:
    rows = "".join(
        f'<tr><th scope="row">{share.kind}</th><td>{share.tokens:,}</td>'
        f"<td>{f'{share.fraction:.1%}' if share.fraction >= 0.001 else '&lt;0.1%'}</td>"
        f'<td><i style="width:{share.fraction / shares[0].fraction:.1%}"></i></td></tr>'
        for share in shares
    )
    return scrolling("Tokens in each script", f"<table>{rows}</table>", "shares")
