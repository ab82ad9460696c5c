"""What stands above the tokens: the text's totals, and each column's title and figures."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from components.server.pool import Loading
from components.widgets.model_lists import known_as
from tokenprism.figure import Certainty, Figure
from tokenprism.live.column import Column
from tokenprism.live.edited_text import EditedText
from tokenprism.text import plural
from tokenprism.tokenizers.fewest import Contender, fewest
from tokenprism.tokenizers.loading import figure_of


def totals(edited: EditedText) -> str:
    figures = [(len(edited.text), "character"), (edited.words, "word"), (edited.size, "byte")]
    return " · ".join(f"{number:,} {plural(number, noun)}" for number, noun in figures)


def hints(text: str, repaired: bool) -> str:
    found = []
    if repaired:
        found.append("Half of a broken surrogate pair is counted as U+FFFD.")
    at = text.find(";base64,")
    if at >= 0 and "data:" in text[max(at - 100, 0) : at]:
        found.append("A data URL is counted as text here. To count it as a picture, use Images.")
    return " ".join(found)


class Titles(NamedTuple):
    model: str
    beneath: str
    """The encoding, or what the estimate is made with."""
    others: str = ""
    """More models that have the encoding."""


def titles(name: str, source: Loading) -> Titles:
    model = source.model
    if model is None:
        return Titles(name, "Your own tokenizer" if source.tokenizer else "")
    encoding, figure = model.tokenizer, figure_of(model, 0)
    beneath = encoding.name if encoding.name != model.title else encoding.used_by
    if model.estimate:
        beneath = f"Estimate: {encoding.name}'s tokens"
    elif not figure.exact:
        beneath = (
            "Rough count" if figure.certainty is Certainty.ROUGH else "Unofficial reconstruction"
        )
    if users := known_as(model):
        first, others = users
        return Titles(first, encoding.name if figure.exact else beneath, others)
    return Titles(model.title, beneath)


def heading(name: str, source: Loading) -> str:
    model, beneath, others = map(html.escape, titles(name, source))
    why = html.escape(" ".join(figure_of(source.model, 0).reasons)) if source.model else ""
    also = f' <small title="Also {others}">{others}</small>' if others else ""
    return f'<h2><span>{model}</span>{also}</h2><p title="{why}">{beneath}</p>'


def contender(column: Column, source: Loading, added: bool) -> Contender:
    tokens, model = column.count + column.tokenizer.added_count(added), source.model
    return Contender(
        figure_of(model, tokens) if model else Figure(tokens),
        unknown_share=column.unknown / (column.count or 1),
        borrowed=bool(model and model.estimate),
    )


def summaries(columns: Sequence[Column], contenders: Sequence[Contender]) -> list[str]:
    """Each column's figures, with its distance from the fewest."""
    figures = [each.figure for each in contenders]
    return [
        f"{_density(column)}<p><strong>{figure}</strong> {_unit(column, figure)} {badge}</p>"
        + _notes(column, figure)
        for column, figure, badge in zip(columns, figures, _badges(contenders), strict=True)
    ]


def failure(error: str, can_retry: bool) -> str:
    retry = " <button data-retry>Retry</button>" if can_retry else ""
    return f'<p class="alert" role="alert">{_with_code(error)}{retry}</p>'


def waiting(status: str) -> str:
    return f'<p class="waiting"><strong>…</strong> {html.escape(status)}</p>'


def _density(column: Column) -> str:
    ratio = f"{column.count / len(column.text):.2f} per character" if column.text else ""
    return f'<p class="density">{ratio}</p>'


def _unit(column: Column, figure: Figure) -> str:
    added = figure.tokens - column.count
    return plural(figure.tokens, "token") + (
        f" ({column.count:,} + {added} added)" if added else ""
    )


def _badges(contenders: Sequence[Contender]) -> Iterator[str]:
    winners = fewest(contenders) if len(contenders) > 1 else []
    best = min((contenders[at].figure for at in winners), key=lambda f: f.certainty, default=None)
    for at, (figure, *_) in enumerate(contenders):
        if at in winners:
            yield f'<mark class="fewest">{figure.certainty.mark("fewest")}</mark>'
        elif best and figure.tokens > best.tokens and figure.certainty < Certainty.ROUGH:
            more = figure.tokens - best.tokens
            share = more / best.tokens
            percent = f" · {share:+.{1 if share < 0.1 else 0}%}" if share >= 0.001 else ""
            distance = f"+{more:,}{percent}"
            yield f"<mark>{max(figure.certainty, best.certainty).mark(distance)}</mark>"
        else:
            yield ""


def _notes(column: Column, figure: Figure) -> str:
    # A close estimate is explained in its heading.
    reasons = figure.reasons if figure.certainty is Certainty.ROUGH else ()
    notes = [f"<p>{_with_code(reason)}</p>" for reason in reasons]
    if column.unknown:
        lost = f"{column.unknown:,} unknown {plural(column.unknown, 'token')}"
        notes.append(f'<p class="alert">{lost}: that text is lost, so the count looks low.</p>')
    if column.cut_at is not None:
        notes.append(
            f'<p class="alert">Over its context of {column.context:,} tokens:'
            f' <button data-reveal="{column.cut_at}">cut after character {column.cut_at:,}</button>'
            "</p>"
        )
    elif figure.within(column.context):
        notes.append(f"<p>Fits its context of {column.context:,} tokens.</p>")
    return "".join(notes)


def _with_code(message: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(message))
