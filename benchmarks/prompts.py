"""The Prompt page's work on the server: a key, the outline and the savings; and splitting.

A key is set against one `encode` of the text that is being edited. The browser's share is timed by
../shared/tools/latency.py --prompt.
"""

import json
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import tokenprism
from benchmarks import SHARED
from benchmarks.common import best_of, sample
from components.prompt import example
from components.prompt.editing import Editing
from components.prompt.frames import FrameMaker, PageSettings
from components.prompt.surroundings import Moment, Surroundings
from tokenprism.models import find_model
from tokenprism.requests import merge_body

MODELS = [example.MODEL, "claude-sonnet-4-5", example.BUILT_IN_MODEL]
SIZE = 100_000
KEYS = 30


def bodies(model: str) -> Iterator[tuple[str, dict[str, Any]]]:
    listed = json.loads((SHARED / "cases" / "mcp-tools-list.json").read_text("utf-8"))
    tools = listed.get("result", listed)["tools"]
    more = [tool | {"name": f"{tool['name']}_2"} for tool in tools]
    lines = [line for line in sample("prose", SIZE, seed=1).splitlines() if line.strip()]
    roles = ("user", "assistant")
    turns = [{"role": roles[at % 2], "content": line} for at, line in enumerate(lines[:1000])]
    merge = partial(merge_body, system=sample("prose", SIZE), model=find_model(model))
    yield "text alone", merge(None)
    yield "117 MCP tools", merge(None, tools=tools)
    yield "200 tools", merge(None, tools=(tools + more)[:200])
    yield "1,000 messages", merge({"model": model, "messages": turns})


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def measure(name: str, body: dict[str, Any]) -> dict[str, float]:
    model, tokenizer = find_model(name), tokenprism.load(name)
    draft = {"source": json.dumps(body, indent=2), "isJson": True, "texts": {}, "off": []}
    editing = Editing({"draft": draft, "first": draft, "model": name, "unread": {}})
    maker, side = FrameMaker(model, tokenizer), Surroundings(model, tokenizer)
    editing.look_at(SIZE // 2 - 1500, SIZE // 2 + 1500)

    def key(at: int) -> None:
        editing.edit(SIZE // 2 + at, 0, "a1"[at % 2])
        json.dumps(maker.frame(editing, PageSettings("4000")))

    def moment() -> Moment:
        return Moment(editing.draft, editing.first, maker.column, editing.titles, PageSettings())

    keys, outlines = [], []
    for at in range(KEYS):
        keys.append(milliseconds(partial(key, at)))
        if at % 6 == 0:
            outlines.append(milliseconds(lambda: json.dumps(side.outline(moment()))))
    total = maker.frame(editing, PageSettings())["bar"]["total"]
    if total != tokenprism.request_tokens(json.loads(editing.draft.saved())).tokens:
        raise AssertionError("the live total is not that of the saved body")
    return {
        "key_ms": statistics.median(keys),
        "outline_ms": statistics.median(outlines),
        "savings_ms": milliseconds(lambda: side.savings(moment())),
    }


def main() -> None:
    text = sample("prose", SIZE)
    tokenizer = tokenprism.load(example.MODEL)
    encode_ms = 1000 * best_of(5, lambda: tokenizer.encode(text))
    for model in MODELS:
        for case, body in bodies(model):
            row = measure(model, body)
            row["key_over_encode"] = row["key_ms"] / encode_ms
            report({"model": model, "case": case}, row)
    for overlap in (0, 64):
        split = partial(tokenizer.split, max_tokens=512, overlap=overlap)
        short = best_of(5, partial(split, text))
        growth = best_of(3, partial(split, sample("prose", 10 * SIZE))) / short
        ratios = {"over_encode": 1000 * short / encode_ms, "ten_times_the_text": growth}
        report({"case": f"split at 512, overlap {overlap}"}, ratios)


def report(about: dict[str, str], figures: dict[str, float]) -> None:
    print(json.dumps(about | {name: round(n, 2) for name, n in figures.items()}), flush=True)


if __name__ == "__main__":
    main()
