"""What could be saved in a draft, measured by counting the request again. Nothing is changed."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.prompts.changes import apply_edits
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.live_count import LiveCount
from tokenprism.prompts.outline import editables
from tokenprism.prompts.savings.records import Records, find_records
from tokenprism.prompts.savings.repeats import Repeat, find_repeats
from tokenprism.prompts.savings.safe_cuts import cut_formatting
from tokenprism.requests.json_fields import Path

MOST_OFFERS = 6


class RecordsOffer(NamedTuple):
    path: Path
    records: Records
    tokens: int
    savings: dict[str, int]
    """By form, best first. A dearer form has a saving below zero."""


@dataclass(frozen=True)
class Savings:
    records: list[RecordsOffer]
    more_records: int
    formatting: int
    formatting_rules: list[str]
    repeats: list[Repeat]


def find_savings(draft: Draft, live: LiveCount) -> Savings:
    count, texts = live.count(draft), _texts(draft, live.model.name)

    def saving(new: Mapping[Path, str]) -> int:
        return count.tokens - live.count(draft.with_values(new)).tokens

    found = [(path, records) for path, text in texts.items() for records in find_records(text)]
    # Spaced JSON has most to gain, and a table or a text that is compact already has least.
    found.sort(key=lambda each: (each[1].form != "JSON", each[1].span[0] - each[1].span[1]))
    offers = []
    for path, records in found[:MOST_OFFERS]:
        text = texts[path]
        forms = {
            form: saving({path: apply_edits(text, edits)})
            for form, edits in records.rewrites(text).items()
        }
        tokens = count.tokenizer.count(text[slice(*records.span)])
        ranked = dict(sorted(forms.items(), key=lambda form: -form[1]))
        offers.append(RecordsOffer(path, records, tokens, ranked))
    offers.sort(key=lambda offer: -max(offer.savings.values(), default=0))
    tidied, rules = cut_formatting(texts)
    return Savings(offers, len(found) - len(offers), saving(tidied), rules, find_repeats(texts))


def fingerprint(records: Records) -> int:
    return zlib.crc32(records.as_json.encode(errors="replace"))


def with_form(draft: Draft, path: Path, near: int, wanted: int, form: str) -> Draft:
    """Rewrite the records with this fingerprint, wherever typing has moved them in their text."""
    text = draft.value_at(path)
    found = find_records(text) if isinstance(text, str) else []
    same = [records for records in found if fingerprint(records) == wanted]
    for records in sorted(same, key=lambda each: abs(each.span[0] - near))[:1]:
        if edits := records.rewrites(text).get(form):
            return draft.with_values({path: apply_edits(text, edits)})
    raise TokenprismError("Those records have just changed, so nothing was applied. Try again.")


def with_formatting_cut(draft: Draft, model: str) -> Draft:
    return draft.with_values(cut_formatting(_texts(draft, model))[0])


def _texts(draft: Draft, model: str) -> dict[Path, str]:
    """The texts that are sent, but not a call's arguments, which must stay JSON."""
    request = draft.read(model, with_off=True)
    arguments = {call.path for message in request.messages for call in message.calls}
    return {
        place.path: draft.text_of(place)
        for place, _ in editables(draft, request)
        if not place.is_json and place.path not in arguments and draft.is_on(place.path)
    }
