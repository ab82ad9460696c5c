"""Try each rule on a request, and measure what it saves by counting the request again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from tokenprism.prompts.changes import Edit, Passage, apply_edits, passages
from tokenprism.prompts.savings.recounting import CountedText
from tokenprism.prompts.savings.rules import RULES, Rule
from tokenprism.requests.counting import Meter
from tokenprism.requests.json_fields import Path
from tokenprism.requests.layout import Layout
from tokenprism.requests.parts import RequestCount
from tokenprism.requests.request import Text


@dataclass(frozen=True)
class Suggestion:
    """`texts` holds the new version of each text that changes, by its path in the request."""

    rule: Rule
    saving: int
    texts: Mapping[Path, str] = field(repr=False)
    edits: tuple[tuple[str, Text, list[Edit]], ...] = field(repr=False)

    def share_of(self, count: RequestCount) -> float:
        return self.saving / count.tokens

    @property
    def places(self) -> int:
        return sum(len(edits) for _, _, edits in self.edits)

    def passages(self) -> Iterator[Passage]:
        for label, block, edits in self.edits:
            yield from passages(block.text, edits, label)


def suggest(count: RequestCount, meter: Meter) -> list[Suggestion]:
    """The rules that would make this request smaller, best first. Nothing is changed."""
    originals = count.request.texts()
    layouts = [(label, block, Layout(block.text)) for label, block in originals]
    counted = {block.text: CountedText(meter.tokenizer, block.text) for _, block in originals}
    known = {text: each.tokens for text, each in counted.items()}
    found = []
    for rule in RULES:
        tried = ((label, block, sorted(rule.find(layout))) for label, block, layout in layouts)
        edited = tuple((label, block, edits) for label, block, edits in tried if edits)
        texts = {}
        for _, block, edits in edited:
            texts[block.path] = text = apply_edits(block.text, edits)
            known[text] = counted[block.text].tokens_after(edits)
        if texts and (saving := saving_of(texts, count, meter, known)) > 0:
            found.append(Suggestion(rule, saving, texts, edited))
    return sorted(found, key=lambda suggestion: -suggestion.saving)


def saving_of(
    texts: Mapping[Path, str],
    count: RequestCount,
    meter: Meter,
    known: dict[str, int] | None = None,
) -> int:
    after = meter.count(count.request.with_texts(texts), sections=False, known=known)
    return count.tokens - after.tokens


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
