"""One card a model, side by side: the count, the picture as the model gets it, and the steps."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

import streamlit as st

from components.images.previews import Previews
from components.state import choice
from tokenprism.images.counts import Count, Layout
from tokenprism.images.overlay import cells_per_square
from tokenprism.images.quotes import Quote, total
from tokenprism.models.prices import dollars

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def show_cards(quotes: Mapping[str, Mapping[str, Quote]], shown: str, previews: Previews) -> None:
    """`quotes` is by model, then by file; `shown` is the file to draw."""
    cards = (
        _card(by_file[shown], shown, list(by_file.values()), previews)
        for by_file in quotes.values()
    )
    key = choice("images_large", False)
    classes = "image-cards large" if st.session_state[key] else "image-cards"
    st.html(f'<style>{_STYLE}</style><div class="{classes}">{"".join(cards)}</div>')
    st.toggle("Larger pictures, to see the fine grids", key=key)


def _card(quote: Quote, key: str, all_files: Sequence[Quote], previews: Previews) -> str:
    name, count, source = escape(quote.model.name), quote.count, quote.model.source
    if count:
        figure = _figure(quote, count.layout, previews.drawing(key, quote.media, count.layout))
        steps = "".join(f"<li>{_unbroken(escape(step))}</li>" for step in count.steps)
        remarks = _remark("Estimate.", count.estimate) + _remark("Too large.", quote.warning)
        headline, explanation = _headline(quote, count), f"<ol>{steps}</ol>{remarks}"
    else:
        headline = '<p class="tokens"><b>–</b> not counted</p>'
        figure, explanation = f"<div>{_remark('', quote.refusal)}</div>", ""
    rate = f" {escape(quote.price.basis)}." if quote.price else ""
    link = f'<a href="{source.url}" target="_blank" rel="noreferrer">{source.maker}’s rule</a>'
    return f"""
        <section class="image-card" aria-label="{name}" data-model="{name}"
                 data-tokens="{count.tokens if count else ""}">
          <div><p class="model">{name}</p>{headline}{_all_files(all_files)}</div>
          {figure}
          <div>{explanation}<p class="quiet">{link} ({source.date}).{rate}</p></div>
        </section>"""


def _headline(quote: Quote, count: Count) -> str:
    price = "No listed price"
    if quote.price:
        price = f"{dollars(quote.price.dollars)} · {dollars(quote.price.per_thousand)} for 1,000"
    about = "≈ " if count.estimate else ""
    return f'<p class="tokens"><b>{about}{count.tokens:,}</b> tokens</p><p>{price}</p>'


def _all_files(quotes: Sequence[Quote]) -> str:
    whole = total(quotes)
    if len(quotes) == 1 or not whole.counted:
        return ""
    which = f"{whole.counted} of {len(quotes)}" if whole.refused else f"All {whole.counted}"
    about = "≈ " if whole.is_estimate else ""
    price = "" if whole.dollars is None else f", {dollars(whole.dollars)}"
    return f"<p>{which} files: <b>{about}{whole.tokens:,}</b>{price}</p>"


def _figure(quote: Quote, layout: Layout, url: str) -> str:
    caption = f"{layout.picture}"
    if layout.canvas != layout.picture:
        caption += f", padded to {layout.canvas}"
    if not layout.cell:
        caption += ", no grid published"
    elif (stride := cells_per_square(layout)) > 1:
        caption += f"; a square is {stride} × {stride} cells"
    alt = escape(f"{quote.media.name} as {quote.model.name} gets it")
    image = f'<img src="{url}" alt="{alt}">'
    return f'<figure>{image}<figcaption class="quiet">{_unbroken(caption)}</figcaption></figure>'


def _unbroken(step: str) -> str:
    """A size or a product stays on one line."""
    return step.replace(" × ", "&nbsp;×&nbsp;").replace(" px", "&nbsp;px").replace("= ", "=&nbsp;")


def _remark(label: str, text: str | None) -> str:
    return f'<p class="remark"><b>{label}</b> {escape(text)}</p>' if text else ""
