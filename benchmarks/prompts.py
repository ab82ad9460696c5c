"""The breakdown with all suggestions, and splitting, against one tiktoken `encode`."""

import json
import random
from collections.abc import Callable
from functools import partial

import tiktoken
from tokenprism.prompts.savings.rules import RULES

import tokenprism
from benchmarks.common import best_of
from tokenprism.prompts.savings import suggest
from tokenprism.requests.counting import Meter
from tokenprism.requests.reading import read_request

MODEL = "gpt-5.6-sol"
SIZE = 100_000
WORDS = (
    "the a of to and ferry passenger ticket refund before after harbour must never confirm "
    "booking cabin vehicle weather timetable cancelled departure luggage politely 14:30 €25"
)


def untidy_prompt(size: int) -> str:
    """Markdown in which every section has every fault: the worst case for suggestions."""
    chance, words = random.Random(0), WORDS.split()

    def paragraph() -> str:
        sentences = (" ".join(chance.choices(words, k=14)).capitalize() + "." for _ in range(5))
        return " ".join(sentences)

    def section(number: int) -> str:
        repeated = paragraph()
        data = json.dumps({"port": "Tórshavn", "fares": [number, 2.5], "open": True}, indent=2)
        table = "| Port      | Fare   |\n|-----------|--------|\n| Hull      | 25     |"
        faults = "Ask  the cafe\u0301 for a time\u200btable.  \nThen wait:\r\n\r\n\r\nor not. "
        blocks = [f"## Rule {number}", repeated, paragraph(), faults, data, table, repeated]
        return "\n\n".join([*blocks, paragraph(), "```py\nbook(cabin=True)\n```\n\n"])

    return "".join(map(section, range(size // 1000)))[:size]


def review(text: str) -> int:
    request = read_request({"model": MODEL, "messages": [{"role": "system", "content": text}]})
    meter = Meter.for_request(request)
    return len(suggest(meter.count(request), meter))


def main() -> None:
    tokenizer, encoding = tokenprism.load(MODEL), tiktoken.get_encoding("o200k_base")
    text, longer = untidy_prompt(SIZE), untidy_prompt(10 * SIZE)
    print(f"{SIZE:,} characters; {review(text)} of {len(RULES)} rules find a saving")
    jobs: list[tuple[str, Callable[[str], object], int]] = [
        ("breakdown and suggestions", review, 15),
        ("split at 512", partial(tokenizer.split, max_tokens=512), 4),
        ("split at 512, overlap 64", partial(tokenizer.split, max_tokens=512, overlap=64), 4),
    ]
    for name, job, target in jobs:
        encode, short = best_of(9, partial(encoding.encode, text)), best_of(9, partial(job, text))
        growth = best_of(9, partial(job, longer)) / short
        print(
            f"{name:26} {short * 1000:6.1f} ms  {short / encode:5.1f}x encode (target {target}x)"
            f"  ten times the text: {growth:4.1f}x (target 12x)"
        )


if __name__ == "__main__":
    main()
