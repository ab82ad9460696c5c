"""What the page opens on: a made-up ferry company's code, and its help articles."""

import base64
import json
import math
import random
from functools import cache

from tokenprism.files.folders import SourceFile

_THINGS = ("harbour", "ferry", "crossing", "ticket", "passenger", "vehicle", "cabin", "refund")
_FIELDS = ("name", "code", "status", "price", "capacity", "departure", "arrival", "operator")
_HARBOURS = ("North Quay", "Gull Island", "Old Town", "Lighthouse", "Seal Bay", "East Pier")
_SENTENCES = (
    "Boarding for {a} closes ten minutes before departure.",
    "In strong wind the crossing from {a} to {b} can take {n} minutes longer.",
    "Bicycles travel free, but there is room for only {n} on each ferry.",
    "If we cancel a crossing, your ticket is valid on the next one to {b}.",
    "Dogs may stay on the open deck or in your vehicle.",
    "The waiting room at {a} opens {n} minutes before the first ferry.",
    "You can change a booking at no cost until the evening before.",
    "A refund reaches the card that you paid with within a week.",
    "Tell the crew at {b} if you need a ramp or a lift.",
)
_ROUTE = '''

@router.get("/{thing}/by-{field}/{{value}}")
def {thing}_by_{field}(value: str, store: Store) -> list[dict]:
    """Every {thing} with this {field}, newest first."""
    rows = store.select("{thing}", where={{"{field}": value}}, order="-created")
    if not rows:
        raise NotFound(f"No {thing} has the {field} {{value!r}}.")
    return [row.public() for row in rows]
'''
_TEST = """

def test_{thing}_by_{field}(client, make_{thing}):
    wanted = make_{thing}({field}="a")
    make_{thing}({field}="b")
    assert client.get("/{thing}/by-{field}/a").json() == [wanted.public()]
    assert client.get("/{thing}/by-{field}/c").status_code == 404
"""
_VIEW = """
export function {thing}_{field}(row) {{
  const cell = document.createElement("td");
  cell.className = "{thing}-{field}";
  cell.textContent = row.{field} ?? "unknown";
  return cell;
}}
"""


@cache
def example_folder() -> list[SourceFile]:
    chance = random.Random(0)

    def code(template: str, thing: str) -> str:
        fields = _FIELDS[: chance.randint(3, 8)]
        kinds = [f"{when}{field}" for when in ("", "first_", "last_", "old_") for field in fields]
        return "".join(template.format(thing=thing, field=field) for field in kinds).lstrip()

    def package() -> dict[str, str]:
        version = ".".join(str(chance.randrange(12)) for _ in range(3))
        digest = base64.b64encode(chance.randbytes(64)).decode()
        return {"version": version, "integrity": f"sha512-{digest}"}

    packages = {f"node_modules/deck-{number}": package() for number in range(1300)}
    timetable = [
        f"2027-06-{day:02},{hour:02}:{chance.randrange(0, 60, 5):02},{start},{end}\n"
        for day in range(1, 31)
        for hour in range(6, 22)
        for start, end in (chance.sample(_HARBOURS, 2) for _ in range(5))
    ]
    coast = " ".join(f"{chance.uniform(0, 800):.1f},{n / 4:.1f}" for n in range(2400))
    texts = {
        ".gitignore": "dist/\n*.log\n",
        "README.md": "# Ferries\n\nTimetables and tickets for six harbours.\n",
        "dist/app.js": "/* built */\n",
        "server.log": "started\n",
        "web/logo.ico": "\0\0\1\0\1\0" + "\0" * 64,
        "web/package-lock.json": json.dumps({"packages": packages}, indent=2),
        "web/coast.svg": f'<svg viewBox="0 0 800 600"><polyline points="{coast}"/></svg>\n',
        "data/timetable.csv": "".join(["day,time,from,to\n", *timetable]),
    }
    for thing in _THINGS:
        texts[f"api/{thing}.py"] = code(_ROUTE, thing)
        texts[f"tests/test_{thing}.py"] = code(_TEST, thing)
        texts[f"web/views/{thing}.js"] = code(_VIEW, thing)
        texts[f"docs/{thing}.md"] = f"# {thing.title()}\n\n{_article(chance, 100)}\n"
    return [SourceFile.from_bytes(f"ferries/{path}", text.encode()) for path, text in texts.items()]


@cache
def example_dataset() -> SourceFile:
    chance = random.Random(0)
    rows = (
        {"id": number, "text": _article(chance, math.ceil(chance.lognormvariate(2.5, 0.6)))}
        for number in range(1, 801)
    )
    data = "".join(json.dumps(row) + "\n" for row in rows).encode()
    return SourceFile.from_bytes("help-articles.jsonl", data)


def _article(chance: random.Random, sentences: int) -> str:
    def sentence(number: int) -> str:
        a, b = chance.sample(_HARBOURS, 2)
        text = chance.choice(_SENTENCES).format(a=a, b=b, n=chance.randrange(10, 60, 5))
        return text + ("\n\n" if number % 6 == 5 else " ")

    return "".join(map(sentence, range(sentences))).strip()
