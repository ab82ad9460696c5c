"""The HTML that the lessons and labs share. Every text that enters here is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path

import streamlit as st

from components.widgets.charts import SERIES_COLOURS
from components.widgets.token_html import tokens_html, visible_html
from tokenprism.colours import colour_index
from tokenprism.learn.decoding import has_token
from tokenprism.learn.lessons.lesson import Cell, Chips, Finding, Table, Typed, Verdict
from tokenprism.learn.wording import token_label
from tokenprism.tokenizers.base import Tokenizer


@cache
def styles() -> str:
    return f"<style>{Path(__file__).with_name('learn.css').read_text('utf-8')}</style>"


def show(*parts: str) -> None:
    st.html(f'<div class="tp-learn tp-tokens spaces">{"".join(parts)}</div>')


def paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def piece(text: str, kind: str = "plain", below: str = "") -> str:
    """A box around a stretch of text, with small print under it."""
    small = f"<small>{escape(below)}</small>" if below else ""
    return f'<span class="chip {kind}"><bdi>{visible_html(text)}</bdi>{small}</span>'


def chip(tokenizer: Tokenizer, token: int, below: str | None = None, kind: str = "") -> str:
    """A token in its colour, over its ID unless `below` says otherwise."""
    below = str(token) if below is None else below
    if not has_token(tokenizer, token):
        return piece("no such ID", "lost", below)
    if token == tokenizer.unknown_id:
        kind += " lost"
    elif token in tokenizer.special_ids:
        kind += " special"
    return piece(token_label(tokenizer, token), f"c{colour_index(token)} {kind}", below)


def chips(tokenizer: Tokenizer, ids: Iterable[int]) -> str:
    return line(chip(tokenizer, token) for token in ids)


def line(boxes: Iterable[str], kind: str = "") -> str:
    return (
        f'<div class="line {kind}">{"".join(boxes) or paragraph("Nothing is left.", "aside")}</div>'
    )


def labelled(rows: Iterable[tuple[str, str, str]]) -> str:
    """Rows of a name, a note under it, and HTML beside them."""
    items = (
        f"<div><dt>{escape(name)}<small>{escape(note)}</small></dt><dd>{content}</dd></div>"
        for name, note, content in rows
    )
    return f"<dl>{''.join(items)}</dl>"


def scrolling(label: str, content: str, kind: str) -> str:
    return (
        f'<div class="{kind}" tabindex="0" role="group" aria-label="{escape(label)}">'
        f"{content}</div>"
    )


def finding_html(finding: Finding) -> str:
    strips = [(strip.label, strip.note, tokens_html(strip.tokens)) for strip in finding.strips]
    return "".join(
        [
            labelled(strips) if strips else "",
            paragraph(finding.summary, "lead"),
            _stacked_bar(finding.shares) if finding.shares else "",
            *map(_table, finding.tables),
            paragraph(finding.note, "aside"),
        ]
    )


def _table(table: Table) -> str:
    head = "".join(f'<th scope="col">{_cell(cell)}</th>' for cell in table.header)
    body = "".join(map(_row, table.rows))
    caption = f"<caption>{escape(table.caption)}</caption>"
    html = f"<table>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return scrolling(table.caption, html, "tp-grid")


def _row(cells: Sequence[Cell]) -> str:
    rest = "".join(f'<td class="{"prose" * _is_prose(c)}">{_cell(c)}</td>' for c in cells[1:])
    return f'<tr><th scope="row">{_cell(cells[0])}</th>{rest}</tr>'


def _is_prose(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.endswith(".")


def _cell(cell: Cell) -> str:
    match cell:
        case Chips(tokenizer, ids):
            return chips(tokenizer, ids)
        case Typed(text):
            return piece(text)
        case Verdict(text, holds):
            sign, kind = ("✓", "holds") if holds else ("✗", "fails")
            return f'<span class="{kind}">{sign} {escape(text)}</span>'
        case _:
            return escape(cell)


def _stacked_bar(shares: Mapping[str, float]) -> str:
    coloured = list(zip(shares.items(), SERIES_COLOURS, strict=False))
    parts = "".join(f'<i style="width:{s:.3%};background:{c}"></i>' for (_, s), c in coloured)
    keys = (f'<span><i style="background:{c}"></i>{escape(n)}</span>' for (n, _), c in coloured)
    return f'<div class="bar" aria-hidden="true">{parts}</div>{line(keys, "legend")}'
