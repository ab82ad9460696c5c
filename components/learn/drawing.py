"""The HTML that the lessons and labs share. Every text that enters here is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path

import streamlit as st

from components.widgets.charts import SERIES_COLOURS
from components.widgets.token_html import box_html, chips_html, tokens_html
from tokenprism.learn.lessons.lesson import Cell, Chips, Finding, Table, Typed, Verdict
from tokenprism.learn.wording import token_label


@cache
def styles(large_type: bool) -> str:
    names = ["learn.css", "projector.css"] if large_type else ["learn.css"]
    rules = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)
    return f"<style>{rules}</style>"


def show(*parts: str) -> None:
    st.html(f'<div class="tp-learn tp-tokens spaces">{"".join(parts)}</div>')


def paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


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
            paragraph(finding.summary, "lead"),
            labelled(strips) if strips else "",
            _stacked_bar(finding.shares) if finding.shares else "",
            *map(_table, finding.tables),
            paragraph(finding.note, "aside"),
        ]
    )


def _table(table: Table) -> str:
    if table.wraps:
        rows = [
            (str(name), "", line(map(_spelled, table.header[1:], cells), "spellings"))
            for name, *cells in table.rows
        ]
        return labelled(rows) + paragraph(table.caption, "aside")
    head = "".join(f'<th scope="col">{_cell(cell)}</th>' for cell in table.header)
    body = "".join(map(_row, table.rows))
    caption = f"<caption>{escape(table.caption)}</caption>"
    html = f"<table>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return scrolling(table.caption, html, "tp-grid")


def _spelled(typed: Cell, cell: Cell) -> str:
    """Tokens, under what was typed where they do not spell it."""
    match typed, cell:
        case Typed(text), Chips(tokenizer, ids):
            if "".join(token_label(tokenizer, token) for token in ids) != text:
                return f"<div>{box_html(text, 'typed')}{_cell(cell)}</div>"
    return f"<div>{_cell(cell)}</div>"


def _row(cells: Sequence[Cell]) -> str:
    rest = "".join(f'<td class="{"prose" * _is_prose(c)}">{_cell(c)}</td>' for c in cells[1:])
    return f'<tr><th scope="row">{_cell(cells[0])}</th>{rest}</tr>'


def _is_prose(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.endswith(".")


def _cell(cell: Cell) -> str:
    match cell:
        case Chips(tokenizer, ids):
            return chips_html(tokenizer, ids) if ids else paragraph("Nothing is left.", "aside")
        case Typed(text):
            return box_html(text)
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
