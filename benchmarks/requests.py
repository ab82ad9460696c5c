"""Counting a request again after one edit, against counting it afresh."""

from itertools import count

from benchmarks.common import best_of, sample
from tokenprism.models import find_model
from tokenprism.requests import RequestCounter, read_request

MODELS = ["gpt-5", "claude-sonnet-5", "gemini-2.5-flash", "llama-4-scout", "mistral-nemo", "qwen3"]
EDITED = ("messages", 0, "content")


def body(messages: int, tools: int) -> dict[str, object]:
    prose = sample("prose", 200 * (messages + 4 * tools) + 200)
    texts = (prose[start : start + 200] for start in range(0, len(prose), 200))
    roles = ["system", *["user", "assistant"] * messages][:messages]
    turns = [{"role": role, "content": next(texts)} for role in roles]
    functions = [
        {
            "name": f"tool_{number}",
            "description": next(texts),
            "parameters": {
                "type": "object",
                "properties": {
                    key: {"type": "string", "description": next(texts)} for key in "abc"
                },
            },
        }
        for number in range(tools)
    ]
    return {"messages": turns, "tools": [{"type": "function", "function": f} for f in functions]}


def measure(name: str, given: dict[str, object]) -> tuple[float, float]:
    model, keys = find_model(name), count()
    counter = RequestCounter(model)
    first = counter.count(read_request(given, model))
    afresh = best_of(2, lambda: RequestCounter(model).count(read_request(given, model)))
    again = best_of(20, lambda: counter.recount(first, EDITED, f"Answer in {next(keys)} words."))
    return afresh, again


def main() -> None:
    print(f"{'model':18}{'request':16}{'afresh ms':>10}{'edit ms':>9}{'ratio':>7}")
    for name in MODELS:
        for label, given in (("117 tools", body(2, 117)), ("1,000 messages", body(1000, 0))):
            afresh, again = measure(name, given)
            print(f"{name:18}{label:16}{afresh * 1e3:10.1f}{again * 1e3:9.2f}{afresh / again:7.0f}")


if __name__ == "__main__":
    main()
