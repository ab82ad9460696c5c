"""Score `request_tokens` on recorded requests with their bills, as docs/requests.md shows it.

    python scripts/request_scores.py ../shared/cases/recorded-requests.jsonl.xz

A third of the conversations are held back: the rules are made without reading them, so only
their score is printed, never their misses.
"""

import hashlib
import json
import lzma
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import tokenprism

Record = dict[str, Any]
APIS = {
    "anthropic": "Anthropic Messages",
    "gemini": "Gemini generateContent",
    "mistral": "Mistral",
    "openai-chat": "OpenAI Chat Completions",
    "openai-responses": "OpenAI Responses",
}


def read_records(path: Path) -> list[Record]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def is_held_back(record: Record) -> bool:
    """By the model and the first user turn, which every call of one conversation repeats."""
    body = record["body"]
    turns = body.get("messages") or body.get("input") or body.get("contents") or []
    if isinstance(turns, list):
        turns = [turn for turn in turns if isinstance(turn, dict) and turn.get("role") == "user"]
    opening = turns[:1] if isinstance(turns, list) else turns
    key = json.dumps([record["api"], record["model"], opening], sort_keys=True)
    return int(hashlib.sha256(key.encode()).hexdigest(), 16) % 3 == 0


def is_right(record: Record) -> bool:
    """Plain input must be within 2%. The rest must be within 10%, or a true "at least"."""
    try:
        count = tokenprism.request_tokens(record["body"], record["model"])
    except tokenprism.TokenprismError:
        return False
    billed: int = record["input_tokens"]
    error, close = count.tokens - billed, max(3, 0.02 * billed)
    if record["content"] == "plain":
        return abs(error) <= close and not count.at_least
    return error <= close if count.at_least else abs(error) <= max(3, 0.1 * billed)


def main(path: Path) -> None:
    results: dict[tuple[str, bool, bool], list[bool]] = defaultdict(list)
    records = read_records(path)
    for record in records:
        right = is_right(record)
        for api in (APIS[record["api"]], "All"):
            results[api, is_held_back(record), record["content"] == "plain"].append(right)
    print("| API | Held back: plain | Held back: other | Studied: plain | Studied: other |")
    print("|---|---|---|---|---|")
    for api in [*APIS.values(), "All"]:
        groups = (results[api, held, plain] for held in (True, False) for plain in (True, False))
        print(f"| {api} | {' | '.join(f'{sum(each)} of {len(each)}' for each in groups)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
