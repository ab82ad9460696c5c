"""The chat as tokens, the changes and the savings, as HTML."""

import json
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import islice, pairwise
from typing import Any

from components.prompt import wire
from components.prompt.bar import signed
from components.widgets.token_html import row_html, row_parts, visible_html
from tokenprism.live.rows import row_edges
from tokenprism.models import Model
from tokenprism.prompts.changes import Passage
from tokenprism.prompts.draft import Editable
from tokenprism.prompts.outline import message_titles
from tokenprism.prompts.savings.offers import RecordsOffer, Savings, fingerprint
from tokenprism.prompts.savings.repeats import Repeat
from tokenprism.prompts.versions import VersionDiff
from tokenprism.requests import RequestCount
from tokenprism.requests.layout import sections
from tokenprism.text import plural
from tokenprism.tokenizers.loading import figure_of
from tokenprism.tokenizers.tokenization import Tokenization

_PAGE_CHARACTERS = 6000
_PAGE_PASSAGES = 40
_LONGEST_PIECE = 4000
_MOST_REPEATS = 5
_MOST_PLACES = 6
_TAGS = {"kept": "span", "removed": "del", "added": "ins"}


def paragraph(text: str, kind: str = "aside") -> str:
    return f'<p class="{kind}">{escape(text)}</p>'


def tokens_page(tokens: Tokenization, start: int, ids: bool) -> str:
    rows, end = _rows(tokens, start, ids)
    return rows + (_more(end) if end < len(tokens.text) else "")


def texts_page(count: RequestCount, start: int, ids: bool) -> str:
    """Each text's own tokens. What lies between them is not known, and is only counted."""
    request, html, passed = count.request, [], 0
    if request.tools and not start:
        tools = sum(part.tokens for part in count.parts if part.tool is not None)
        html.append(f"<h3>Tools · about {tools:,} tokens, in a form that is not published</h3>")
    for title, message, size in zip(
        message_titles(request), request.messages, count.messages, strict=True
    ):
        if passed >= start + _PAGE_CHARACTERS:
            return "".join(html) + _more(passed)
        text = "\n".join([*message.texts, *(call.arguments for call in message.calls)])
        if passed >= start:
            framing = f" · about {size.framing:,} tokens of framing" if size.framing > 0 else ""
            html.append(f"<h3>{escape(title)}{framing}</h3>")
        # One more than its length, so that every message has a place of its own to go on from.
        if passed + len(text) + 1 > start and text:
            rows, end = _rows(count.tokenizer.tokenize(text), max(start - passed, 0), ids)
            html.append(rows)
            if end < len(text):
                return "".join(html) + _more(passed + end)
        passed += len(text) + 1
    return "".join(html)


def _rows(tokens: Tokenization, start: int, ids: bool) -> tuple[str, int]:
    edges = row_edges(tokens.text, start, start + _PAGE_CHARACTERS)
    end = len(tokens.text)
    rows = (row_parts(tokens, a, b, b == end, ids=ids, titles=True) for a, b in pairwise(edges))
    return "".join(map(row_html, rows)), edges[-1]


def changes_page(diff: VersionDiff, start: int) -> str:
    found = list(islice(diff.passages(), start, start + _PAGE_PASSAGES + 1))
    html = "".join(map(_passage, found[:_PAGE_PASSAGES]))
    html += _more(start + _PAGE_PASSAGES) if len(found) > _PAGE_PASSAGES else ""
    return html if start else _figures(diff) + (html or paragraph("Nothing has changed yet.", ""))


def _figures(diff: VersionDiff) -> str:
    before, after = diff.before, diff.after
    model, (prefix, is_exact) = after.resolved, diff.shared_prefix
    share = f" ({abs(diff.saving) / before.tokens:.1%})" if before.tokens else ""
    about = "" if is_exact else "about "
    figures = {
        "Tokens": f"{before.figure} → {after.figure}",
        "Added" if diff.saving < 0 else "Saved": f"{abs(diff.saving):,}{share}",
        "Shared prefix": f"{about}{prefix:,}",
    }
    cache = f"It is not known what {model.title} caches."
    if (shortest := model.limits.shortest_cached) is not None:
        figures["A cache would keep"] = (
            f"{about if prefix >= shortest else ''}{model.cacheable(prefix):,}"
        )
        cache = f"{model.title} caches a shared prefix of {shortest:,} tokens or more."
    boxes = "".join(f"<span>{name}<b>{value}</b></span>" for name, value in figures.items())
    return f'<div class="figures">{boxes}</div>' + paragraph(f"{cache} Put what changes last.")


def _passage(passage: Passage) -> str:
    pieces = []
    for kind, text in passage.pieces:
        if (skipped := len(text) - _LONGEST_PIECE) > 100:
            half = _LONGEST_PIECE // 2
            text = f"{text[:half]}\n… {skipped:,} more characters …\n{text[-half:]}"
        marked = visible_html(text).replace("<q></q>", "↵\n" if kind != "kept" else "\n")
        pieces.append(f"<{_TAGS[kind]}>{marked}</{_TAGS[kind]}>")
    return f'<h3>{escape(passage.where)}</h3><div class="passage">{"".join(pieces)}</div>'


def _more(start: int) -> str:
    return f'<button data-more="{start}">Show more</button>'


def savings_html(
    savings: Savings, model: Model, titles: Mapping[Editable, str], texts: Mapping[Any, str]
) -> str:
    """`texts` holds the text at each path that has records."""
    lines = [_offer(offer, model, titles, texts[offer.path]) for offer in savings.records]
    if more := savings.more_records:
        lines.append(f'<span class="aside">{more:,} more sets of records follow these.</span>')
    if savings.formatting > 0:
        apply = _button({"action": "formatting"}, f"Cut it{_saving(savings.formatting)}", "boxed")
        rules = ", ".join(savings.formatting_rules)
        lines.append(f"<span>Formatting that is safe to cut: {rules}.</span>{apply}")
    lines += [_repeat(repeat, titles) for repeat in savings.repeats[:_MOST_REPEATS]]
    nothing = (
        "No records, idle formatting or repeats were found. The outline shows what is largest."
    )
    return "".join(f'<div class="saving">{line}</div>' for line in lines) or paragraph(nothing)


def _offer(offer: RecordsOffer, model: Model, titles: Mapping[Editable, str], text: str) -> str:
    place, start = Editable(offer.path), offer.records.span[0]
    inside = [section.title for section in sections(text) if section.start <= start][-1:]
    where = _link(place, start, " › ".join([titles[place], *filter(None, inside)]))
    change = {"action": "rewrite", "path": wire.path_key(offer.path), "near": start}
    change["records"] = fingerprint(offer.records)
    buttons = (
        _button(change | {"form": form}, form + _saving(saving), "boxed")
        for form, saving in offer.savings.items()
    )
    size = f"{figure_of(model, offer.tokens)} tokens as {offer.records.form}"
    return f"<span>The records in {where} take {size}.</span>{''.join(buttons)}"


def _repeat(repeat: Repeat, titles: Mapping[Editable, str]) -> str:
    def links(places: Iterable[tuple[Any, int]]) -> Iterator[str]:
        for number, (path, at) in enumerate(places, 1):
            yield _link(Editable(path), at, f"copy {number} in {titles[Editable(path)]}")

    times, start = len(repeat.places), escape(" ".join(repeat.paragraph[:50].split()))
    shown = ", ".join(links(repeat.places[:_MOST_PLACES]))
    return f"<span>“<bdi>{start}</bdi>…” is said {times:,} {plural(times, 'time')}: {shown}.</span>"


def _link(place: Editable, at: int, label: str) -> str:
    return _button({"key": wire.editable_key(place), "at": at}, escape(label), "link")


def _saving(tokens: int) -> str:
    if not tokens:
        return " <b>±0</b>"
    return f' <b class="{"less" if tokens > 0 else "more"}">{signed(-tokens)}</b>'


def _button(message: Mapping[str, Any], html: str, kind: str) -> str:
    return f'<button class="{kind}" data-send="{escape(json.dumps(message))}">{html}</button>'
