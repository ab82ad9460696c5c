"""The published turns of Gemma 2 and 3. Gemma 4 has others, which its chat template writes."""

from __future__ import annotations

from tokenprism.requests.framings.base import function_json
from tokenprism.requests.framings.published import Control, PublishedFramer
from tokenprism.requests.request import SYSTEM_ROLES

_START, _END = Control("<start_of_turn>"), Control("<end_of_turn>")


class GemmaFramer(PublishedFramer):
    def opening(self) -> list[str]:
        return [Control("<bos>")]

    def tool_runs(self) -> list[str]:
        return [run for tool in self.request.tools for run in (function_json(tool), "\n")]

    def turn(self, index: int) -> list[str]:
        message = self.request.messages[index]
        if message.role in SYSTEM_ROLES:  # it has no turn, and opens the user's
            return [*message.texts, "\n\n"]
        calls = (run for call in message.calls for run in (call.name, call.arguments))
        role = "model" if message.role == "assistant" else "user"
        runs = [_START, role, "\n", *message.texts, *calls]
        is_open = self.request.continues and index == len(self.request.messages) - 1
        return runs if is_open else [*runs, _END, "\n"]

    def closing(self) -> list[str]:
        return [_START, "model", "\n"] if self.opens_reply else []

    def transcript(self) -> None:
        """The vocabulary is Gemma 4's, which has other markers."""

    def reasons(self) -> list[str]:
        return ["These are Gemma's published turns. Each host adds tools in its own way."]
