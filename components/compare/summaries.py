"""The figures above the columns, as HTML."""

import html
import re

from components.server.pool import Slot
from tokenprism.live.column import Column
from tokenprism.live.edited_text import EditedText
from tokenprism.text import plural


def totals(document: EditedText) -> str:
    figures = [(len(document.text), "character"), (document.words, "word"), (document.size, "byte")]
    return " · ".join(f"{number:,} {plural(number, noun)}" for number, noun in figures)


def hints(document: EditedText, repaired: bool) -> str:
    found = []
    if repaired:
        found.append("Half of a broken surrogate pair is counted as U+FFFD.")
    at = document.text.find(";base64,")
    if at >= 0 and "data:" in document.text[max(at - 100, 0) : at]:
        found.append("A data URL is counted as text here. To count it as a picture, use Images.")
    return " ".join(found)


def used_by(name: str, slot: Slot) -> str:
    if slot.resolved is None:
        return "Your own tokenizer" if slot.tokenizer else ""
    entry = slot.resolved.entry
    if slot.resolved.estimate:
        return "Estimate"
    return " · ".join(filter(None, [entry.name if entry.name != name else "", entry.used_by]))


def count(column: Column, added: bool) -> int:
    tokenizer = column.tokenizer
    return column.count + added * len(tokenizer.added_before + tokenizer.added_after)


def fewest(columns: list[Column], added: bool) -> int | None:
    """The count to measure distances from. A column that loses text cannot be the best."""
    whole = [count(column, added) for column in columns if not column.unknown]
    return min(whole, default=None) if len(columns) > 1 else None


def summary(column: Column, slot: Slot, added: bool, fewest: int | None) -> str:
    total = count(column, added)
    estimate = slot.resolved and slot.resolved.estimate
    facts = [plural(total, "token")]
    if total != column.count:
        facts[0] += f" ({column.count:,} + {total - column.count} added)"
    if column.text:
        facts.append(f"{column.count / len(column.text):.2f} per character")
    badge = ""
    fewest = None if estimate else fewest  # an estimate is not ranked
    if fewest and total == fewest and not column.unknown:
        badge = '<mark class="fewest">fewest</mark>'
    elif fewest and total > fewest:
        share = (total - fewest) / fewest
        badge = f"<mark>+{total - fewest:,} · {share:+.{1 if share < 0.1 else 0}%}</mark>"

    notes = [_note(estimate)] if estimate else []
    if column.unknown:
        lost = f"{column.unknown:,} unknown {plural(column.unknown, 'token')}"
        notes.append(_note(f"{lost}: that text is lost, so the count looks low.", "alert"))
    if column.cut_at is not None:
        notes.append(
            f'<p class="alert">Over its context of {column.context:,} tokens:'
            f' <button data-reveal="{column.cut_at}">cut after character {column.cut_at:,}</button>'
            "</p>"
        )
    elif column.context:
        notes.append(_note(f"Fits its context of {column.context:,} tokens."))
    number = f"{'≈' if estimate else ''}{total:,}"
    return f"<p><strong>{number}</strong> {' · '.join(facts)} {badge}</p>{''.join(notes)}"


def failure(error: str, can_retry: bool) -> str:
    text = re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(error))
    retry = " <button data-retry>Retry</button>" if can_retry else ""
    return f'<p class="alert" role="alert">{text}{retry}</p>'


def waiting(status: str) -> str:
    return f'<p class="waiting"><strong>…</strong> {html.escape(status)}</p>'


def _note(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{html.escape(text)}</p>'
