"""One card a model, side by side: the count, the picture as the model gets it, and the steps."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

import streamlit as st

from components.images.patches import patches_html
from components.images.previews import Previews
from components.server import static
from components.state import choice
from tokenprism.images.catalog import rules_of
from tokenprism.images.quotes import Quote, total
from tokenprism.images.rules.base import Count
from tokenprism.models.bills import money

# The most patches across that a card can show apart, with small and with larger pictures.
_MOST_ACROSS = {False: 20, True: 48}
_mount = static.component(
    "image_cards",
    "images/cards.js",
    html='<div class="cards"></div>',
    css=Path(__file__).with_suffix(".css").read_text(encoding="utf-8"),
)


def show_cards(quotes: Mapping[str, Mapping[str, Quote]], shown: str, previews: Previews) -> None:
    """`quotes` is by model, then by file; `shown` is the file to draw."""
    key = choice("images_large", False, label="Larger pictures")
    large = st.session_state[key]
    # Few models take video, and on a phone the others would fill the screen.
    ordered = sorted(quotes.values(), key=lambda by_file: _takes_no_video(by_file[shown]))
    cards = "".join(_card(by_file, shown, previews, large) for by_file in ordered)
    _mount(f'<div class="image-cards{" large" * large}">{cards}</div>', key="images_cards")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Larger pictures", key=key, persist_state="session")
        st.caption(
            "Point at a picture for a patch's place and cost. An image token is a list of numbers"
            " made from pixels, with no ID, so the colours only tell neighbours apart."
        )


def price_line(quote: Quote) -> str:
    if not (quote.price and quote.count):
        return "No listed price"
    certainty, things = quote.count.figure.certainty, "videos" if quote.media.clip else "pictures"
    thousand = money(quote.price.per_thousand, certainty)
    return f"{money(quote.price.dollars, certainty)} each, {thousand} for 1,000\xa0{things}"


def _takes_no_video(quote: Quote) -> bool:
    return quote.media.clip is not None and not rules_of(quote.model).videos


def _card(by_file: Mapping[str, Quote], shown: str, previews: Previews, large: bool) -> str:
    quote = by_file[shown]
    title, count, source = escape(quote.model.title), quote.count, rules_of(quote.model).source
    if count:
        figure = _figure(quote, count, previews.drawing(shown, quote.media, count.layout), large)
        steps = "".join(f"<li>{_unbroken(escape(step))}</li>" for step in count.steps)
        remarks = _remark("Estimate.", count.estimate) + _remark("Too large.", quote.warning)
        headline = f'<p class="tokens"><b>{count.figure}</b> tokens</p>'
        headline += f"<p>{_unbroken(price_line(quote))}</p>"
        explanation = f"<ol>{steps}</ol>{remarks}"
    else:
        headline = '<p class="tokens"><b>–</b> not counted</p>'
        figure, explanation = f"<div>{_remark('', quote.refusal)}</div>", ""
    rate = f" {escape(quote.price.basis)}." if quote.price else ""
    link = f'<a href="{source.url}" target="_blank" rel="noreferrer">{source.maker}’s rule</a>'
    return f"""
        <section class="image-card" aria-label="{title}" data-model="{escape(quote.model.name)}"
                 data-tokens="{count.tokens if count else ""}">
          <div><p class="model">{title}</p>{headline}{_all_files(list(by_file.values()))}</div>
          {figure}
          <div>{explanation}<p class="quiet">{link} ({source.date}).{rate}</p></div>
        </section>"""


def _all_files(quotes: Sequence[Quote]) -> str:
    whole = total(quotes)
    if len(quotes) == 1 or not whole.counted:
        return ""
    which = f"{whole.counted} of {len(quotes)}" if whole.refused else f"All {whole.counted}"
    price = "" if whole.dollars is None else f", {money(whole.dollars, whole.figure.certainty)}"
    return f"<p>{which} files: <b>{whole.figure}</b>{price}</p>"


def _figure(quote: Quote, count: Count, url: str, large: bool) -> str:
    layout = count.layout
    caption = f"{layout.picture}"
    if layout.canvas != layout.picture:
        caption += f", padded to {layout.canvas}"
    caption += "<br>Image tokens have no IDs." if layout.cell else ", no grid published"
    alt = f"{quote.media.name} as {quote.model.title} gets it"
    return f"""
        <figure><div class="frame">{patches_html(layout, url, alt, _MOST_ACROSS[large])}</div>
          <figcaption class="quiet"><span class="whole">{_unbroken(caption)}</span>
            {_pointed_patch(quote, count) if layout.cell else ""}</figcaption></figure>"""


def _pointed_patch(quote: Quote, count: Count) -> str:
    """cards.js fills in the row and the column."""
    tokens, certainty = count.layout.cell_tokens, count.figure.certainty
    cost = certainty.mark(f"{tokens:,g} token{'s' * (tokens != 1)}")
    if quote.price:
        cost += f", {money(quote.price.dollars * tokens / count.tokens, certainty)}"
    if quote.media.clip:
        cost += " for each pair of frames"
    return (
        f'<span class="place" role="status">{count.layout.cell_name.capitalize()} in row'
        f' <b class="row">1</b>, column <b class="column">1</b>:<br>{cost}</span>'
    )


def _unbroken(text: str) -> str:
    """A size, a product or an estimate stays on one line."""
    for spaced in (" × ", " px", "= ", "≈ "):
        text = text.replace(spaced, spaced.replace(" ", "&nbsp;"))
    return text


def _remark(label: str, text: str | None) -> str:
    return f'<p class="remark"><b>{label}</b> {escape(text)}</p>' if text else ""
