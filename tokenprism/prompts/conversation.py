"""What a conversation is made of, and what it took to get there: each call sends it all again."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from tokenprism.models import Model
from tokenprism.prompts.cost import Rates, cost_of
from tokenprism.requests import RequestCount
from tokenprism.requests.parts import Kind
from tokenprism.requests.request import SYSTEM_ROLES

_ROLES = {
    "user": "User",
    "assistant": "Assistant",
    "tool": "Tool results",
    "function": "Tool results",
}


class ModelCall(NamedTuple):
    input: int
    output: int
    """The reply as it stands in the history. 0 for the call that this request is about to make."""


class ToolShare(NamedTuple):
    name: str
    definition: int
    calls: int
    results: int

    @property
    def tokens(self) -> int:
        return self.definition + self.calls + self.results


@dataclass(frozen=True)
class Conversation:
    by_role: dict[str, int]
    """Adds up to the request's total, largest first."""
    by_tool: list[ToolShare]
    calls: list[ModelCall]

    @property
    def sent(self) -> int:
        return sum(call.input for call in self.calls)

    @property
    def written(self) -> int:
        return sum(call.output for call in self.calls)


def conversation_of(count: RequestCount) -> Conversation:
    request = count.request
    roles: Counter[str] = Counter()
    defined, called, returned = Counter[str](), Counter[str](), Counter[str]()
    calls = {call.path: call.name for message in request.messages for call in message.calls}
    for part in count.parts:
        if part.kind is not Kind.FRAMING and part.tool is not None:
            roles["Tool definitions"] += part.tokens
            defined[request.tools[part.tool].name] += part.tokens
        elif part.kind is not Kind.FRAMING and part.message is not None:
            message = request.messages[part.message]
            roles[
                "System" if message.role in SYSTEM_ROLES else _ROLES.get(message.role, "User")
            ] += part.tokens
            if part.path in calls:
                called[calls[part.path]] += part.tokens
            elif message.tool_name:
                returned[message.tool_name] += part.tokens
        else:
            roles["Response schema" if part.kind is Kind.SCHEMA else "Framing"] += part.tokens
    names = defined | called | returned
    tools = [ToolShare(name, defined[name], called[name], returned[name]) for name in names]
    tools.sort(key=lambda tool: -tool.tokens)
    return Conversation(dict(roles.most_common()), tools, _calls(count))


def _calls(count: RequestCount) -> list[ModelCall]:
    """One call before each run of the assistant's messages, and one more if the last is not its."""
    before = list(accumulate(count.message_tokens, initial=0))
    fixed = count.tokens - before[-1]
    calls: list[ModelCall] = []
    replying = False
    for at, message in enumerate(count.request.messages):
        if message.role == "assistant":
            call = calls.pop() if replying else ModelCall(fixed + before[at], 0)
            calls.append(call._replace(output=call.output + count.message_tokens[at]))
        replying = message.role == "assistant"
    return calls if replying else [*calls, ModelCall(count.tokens, 0)]


def run_cost(run: Conversation, model: Model, rates: Rates | None, cached: bool) -> float | None:
    """Dollars for all the calls, or None. With `cached`, each reuses the last one's input."""
    total, last = 0.0, 0
    for call in run.calls:
        reused = model.cacheable(last) if cached else 0
        if (dollars := cost_of(model, call.input, call.output, reused, rates)) is None:
            return None
        total, last = total + dollars, call.input
    return total
