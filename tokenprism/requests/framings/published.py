"""A format that its maker publishes: the prompt is written out as texts and control tokens."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tokenprism.requests.framings.base import ROLES, TOOL_FRAMING, Framer

if TYPE_CHECKING:
    from tokenprism.tokenizers.tokenization import Tokenization


class Control(str):
    """A control token's spelling. Any other string is ordinary text, whatever it holds."""

    __slots__ = ()


class PublishedFramer(Framer):
    """A subclass writes the prompt as runs, each of which is tokenized on its own."""

    writes_prompt = True

    def opening(self) -> list[str]:
        raise NotImplementedError

    def turn(self, index: int) -> list[str]:
        raise NotImplementedError

    def closing(self) -> list[str]:
        return []

    def tool_runs(self) -> list[str]:
        return []

    def runs(self) -> list[str]:
        turns = (run for index in range(len(self.request.messages)) for run in self.turn(index))
        return [*self.opening(), *self.tool_runs(), *turns, *self.closing()]

    def size(self, runs: Iterable[str]) -> int:
        return sum(1 if isinstance(run, Control) else self.count(run) for run in runs)

    def around(self, index: int) -> int:
        return self.size(self.turn(index)) - self.written(index)

    def rest(self) -> dict[str, int]:
        tools = sum(self.tool(tool)[1] for tool in self.request.tools)
        return {
            ROLES: self.size([*self.opening(), *self.closing()]),
            TOOL_FRAMING: self.size(self.tool_runs()) - tools,
        }

    def transcript(self) -> Tokenization | None:
        import numpy as np

        from tokenprism.tokenizers.tokenization import Tokenization, join

        tokenizer = self.tokenizer
        ids = {tokenizer.spelling(each): each for each in tokenizer.special_ids}
        runs = [run for run in self.runs() if run]
        if any(isinstance(run, Control) and run not in ids for run in runs):
            return None  # a newer model's control tokens, whose IDs this vocabulary lacks

        def tokenized(run: str) -> Tokenization:
            if not isinstance(run, Control):
                return tokenizer.tokenize(run)
            token, start, end = (np.array([n], np.int64) for n in (ids[run], 0, len(run)))
            return Tokenization(tokenizer, str(run), token, start, end, verbatim=False)

        return join([tokenized(run) for run in runs])
