"""Try each rule on a request, and measure what it saves by counting the request again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from tokenprism.prompts.counting import Meter
from tokenprism.prompts.json_fields import Path
from tokenprism.prompts.layout import Layout
from tokenprism.prompts.parts import RequestCount
from tokenprism.prompts.request import Text
from tokenprism.prompts.savings.rules import RULES, Edit, Rule

_CONTEXT = 40


@dataclass(frozen=True)
class Change:
    """One difference, with a little of the text on either side."""

    before: str
    removed: str
    added: str
    after: str
    where: str = ""


@dataclass(frozen=True)
class Suggestion:
    """`texts` holds the new version of each text that changes, by its path in the request."""

    rule: Rule
    saving: int
    texts: Mapping[Path, str] = field(repr=False)
    edits: tuple[tuple[str, Text, list[Edit]], ...] = field(repr=False)

    @property
    def places(self) -> int:
        return sum(len(edits) for _, _, edits in self.edits)

    def changes(self) -> Iterator[Change]:
        for label, block, edits in self.edits:
            for start, end, new in edits:
                yield change_at(block.text, start, end, new, label)


def suggest(count: RequestCount, meter: Meter) -> list[Suggestion]:
    """The rules that would make this request smaller, best first. Nothing is changed."""
    layouts = [(label, block, Layout(block.text)) for label, block in count.request.texts()]
    found = []
    for rule in RULES:
        tried = ((label, block, sorted(rule.find(layout))) for label, block, layout in layouts)
        edited = tuple((label, block, edits) for label, block, edits in tried if edits)
        if not edited:
            continue
        texts = {block.path: apply_edits(block.text, edits) for _, block, edits in edited}
        if (saving := saving_of(texts, count, meter)) > 0:
            found.append(Suggestion(rule, saving, texts, edited))
    return sorted(found, key=lambda suggestion: -suggestion.saving)


def saving_of(texts: Mapping[Path, str], count: RequestCount, meter: Meter) -> int:
    return count.tokens - meter.count(count.request.with_texts(texts), sections=False).tokens


def tidy(count: RequestCount, suggestions: Iterable[Suggestion]) -> dict[Path, str]:
    """The texts after all the suggestions that remove no words."""
    offered = {each.rule for each in suggestions if not each.rule.removes_words}
    rules = [rule for rule in RULES if rule in offered]
    tidied = ((block, tidy_text(block.text, rules)) for _, block in count.request.texts())
    return {block.path: text for block, text in tidied if text != block.text}


def tidy_text(text: str, rules: Iterable[Rule]) -> str:
    """Apply rules one after another."""
    for rule in rules:
        text = apply_edits(text, sorted(rule.find(Layout(text))))
    return text


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for start, end, new in edits:
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def change_at(text: str, start: int, end: int, new: str, where: str = "") -> Change:
    before = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    return Change(before, text[start:end], new, after, where)
