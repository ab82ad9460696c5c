"""What stands above the tokens: the text's totals, and each column's title and figures."""

import html
import re
from collections.abc import Iterator, Sequence

from components.server.pool import Loading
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


def titles(name: str, source: Loading) -> tuple[str, str]:
    """The model, and the encoding that goes beneath it."""
    model = source.model
    if model is None:
        return name, "Your own tokenizer" if source.tokenizer else ""
    encoding = model.tokenizer
    if model.estimate:
        return model.title, f"Estimate with {encoding.name}"
    if model.kind == "encoding" and encoding.used_by:
        return encoding.used_by, encoding.name
    return model.title, encoding.name if encoding.name != model.title else encoding.used_by


def heading(name: str, source: Loading) -> str:
    title, beneath = map(html.escape, titles(name, source))
    return f'<h2>{title}</h2><p title="{beneath}">{beneath}</p>'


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
        f"<p><strong>{figure}</strong> {_facts(column, figure)} {badge}</p>{_notes(column, figure)}"
        for column, figure, badge in zip(columns, figures, _badges(contenders), strict=True)
    ]


def failure(error: str, can_retry: bool) -> str:
    retry = " <button data-retry>Retry</button>" if can_retry else ""
    return f'<p class="alert" role="alert">{_with_code(error)}{retry}</p>'


def waiting(status: str) -> str:
    return f'<p class="waiting"><strong>…</strong> {html.escape(status)}</p>'


def _facts(column: Column, figure: Figure) -> str:
    facts = plural(figure.tokens, "token")
    if figure.tokens != column.count:
        facts += f" ({column.count:,} + {figure.tokens - column.count} added)"
    if column.text:
        facts += f" · {column.count / len(column.text):.2f} per character"
    return facts


def _badges(contenders: Sequence[Contender]) -> Iterator[str]:
    winners = fewest(contenders) if len(contenders) > 1 else []
    best = min((contenders[at].figure for at in winners), key=lambda f: f.certainty, default=None)
    for at, (figure, *_) in enumerate(contenders):
        if at in winners:
            yield f'<mark class="fewest">{figure.certainty.mark("fewest")}</mark>'
        elif best and figure.tokens > best.tokens and figure.certainty < Certainty.ROUGH:
            more = figure.tokens - best.tokens
            share = more / best.tokens
            distance = f"+{more:,} · {share:+.{1 if share < 0.1 else 0}%}"
            yield f"<mark>{max(figure.certainty, best.certainty).mark(distance)}</mark>"
        else:
            yield ""


def _notes(column: Column, figure: Figure) -> str:
    notes = [f'<p class="caveat">{_with_code(reason)}</p>' for reason in figure.reasons]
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
