"""The vocabulary browser, and the decoder of pasted IDs."""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from components import state
from components.learn.drawing import paragraph, scrolling, show
from components.learn.inputs import long_text, pick_one, short_text
from components.widgets import literal
from components.widgets.token_html import chips_html
from tokenprism.learn.decoding import decode, read_ids
from tokenprism.learn.vocabulary import Share, id_in, vocabulary_of
from tokenprism.learn.wording import counted
from tokenprism.tokenizers.base import Tokenizer

_ORDERS = {"shortest": "Shortest", "longest": "Longest"}
_EXAMPLE = "Hello, world!"


def show_vocabulary(tokenizers: Mapping[str, Tokenizer]) -> None:
    with st.container(horizontal=True):
        query = short_text("Search by text or ID; empty for all", "learn_search", "token")
        filters = st.container(horizontal=True, width="content")
        tokenizer = pick_one(tokenizers)
    vocabulary = vocabulary_of(tokenizer)
    kinds = {share.kind.lower().replace(" ", "_"): share.kind for share in vocabulary.shares}
    labels = {"any": "Any"} | kinds
    kind = filters.selectbox(
        "Script",
        labels,
        format_func=labels.__getitem__,
        key=state.choice("learn_script", "any", labels),
        width=210,
        persist_state="session",
    )
    order = filters.segmented_control(
        "Show first",
        _ORDERS,
        format_func=_ORDERS.__getitem__,
        key=state.choice("learn_order", "shortest", _ORDERS),
        required=True,
        persist_state="session",
    )

    found = vocabulary.search(query, kinds.get(kind), order == "longest")
    summary = f"{found.total:,} of {counted(vocabulary.size, 'token')} match."
    if found.total > len(found.ids):
        summary += f" These are the {len(found.ids)} {order}."
    results, scripts = st.columns([5, 3], gap="large")
    with results:
        show(
            _by_id(tokenizer, id_in(query)),
            paragraph(summary, "lead"),
            chips_html(tokenizer, found.ids) if found.ids else "",
        )
    with scripts:
        show(paragraph("Share of each script", "lead"), _shares(vocabulary.shares))


def show_decoder(tokenizers: Mapping[str, Tokenizer]) -> None:
    with st.container(horizontal=True):
        field, tokenizer = st.container(), pick_one(tokenizers)
    with field:
        pasted = long_text("Token IDs", "learn_decode_ids", str(tokenizer.encode(_EXAMPLE)))
    decoded = decode(tokenizer, read_ids(pasted))
    if decoded.warning:
        st.warning(literal.markdown(decoded.warning), icon=":material/help:")
    show(paragraph(f"{counted(len(decoded.ids), 'ID')}, read by {tokenizer.name}:", "lead"))
    show(
        scrolling("Decoded text", escape(decoded.text), "decoded"),
        chips_html(tokenizer, decoded.ids),
    )


def _by_id(tokenizer: Tokenizer, token: int | None) -> str:
    if token is None:
        return ""
    if warning := decode(tokenizer, [token]).warning:
        return paragraph(warning, "lead")
    return paragraph(f"ID {token} is:", "lead") + chips_html(tokenizer, [token])


def _shares(shares: Sequence[Share]) -> str:
    rows = "".join(
        f'<tr><th scope="row">{share.kind}</th><td>{share.tokens:,}</td>'
        f"<td>{f'{share.fraction:.1%}' if share.fraction >= 0.001 else '&lt;0.1%'}</td>"
        f'<td><i style="width:{share.fraction / shares[0].fraction:.1%}"></i></td></tr>'
        for share in shares
    )
    return scrolling("Tokens in each script", f"<table>{rows}</table>", "shares")
