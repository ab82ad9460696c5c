"""The counted prompt that every tab works on, kept until the prompt or the model changes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import streamlit as st

from components.prompt import example
from components.widgets.picker import get_tokenizer
from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_FILE_BYTES, MAX_PAGE_CHARACTERS
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.savings import Suggestion, suggest, tidy
from tokenprism.requests.counting import Meter
from tokenprism.requests.json_fields import Path
from tokenprism.requests.parts import RequestCount
from tokenprism.requests.request import Request

Result = TypeVar("Result")


@dataclass
class Workbench:
    draft: Draft
    chosen_model: str | None
    meter: Meter
    count: RequestCount
    _latest: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        return suggest(self.count, self.meter)

    @cached_property
    def tidied(self) -> dict[Path, str]:
        return tidy(self.count, self.suggestions)

    def count_other(self, draft: Draft) -> RequestCount:
        """Count another version of the prompt for the same model."""
        return self.meter.count(_read(draft, self.count.model), sections=False)

    def keep(self, job: str, settings: Hashable, work: Callable[[], Result]) -> Result:
        """The result of `work`, done again only when `settings` change. One is kept a job."""
        if job not in self._latest or self._latest[job][0] != settings:
            self._latest[job] = settings, work()
        result: Result = self._latest[job][1]
        return result


def open_workbench(draft: Draft, model: str | None) -> Workbench:
    bench: Workbench | None = st.session_state.get("prompt_workbench")
    if not bench or (bench.draft, bench.chosen_model) != (draft, model):
        with st.spinner("Counting"):
            request = _read(draft, model)
            meter = Meter.for_request(request, get_tokenizer)
            bench = Workbench(draft, model, meter, meter.count(request))
        st.session_state["prompt_workbench"] = bench
    return bench


def _read(draft: Draft, model: str | None) -> Request:
    # A request may be longer than a text, as its images and files are not tokenized.
    _check_length(len(draft.source), MAX_FILE_BYTES if draft.is_json else MAX_PAGE_CHARACTERS)
    request = draft.read(model, example.MODEL)
    _check_length(request.characters, MAX_PAGE_CHARACTERS)
    return request


def _check_length(characters: int, limit: int) -> None:
    if characters > limit:
        raise TokenprismError(
            f"This has {characters:,} characters, and the page takes {limit:,}. "
            "The command line takes more."
        )
