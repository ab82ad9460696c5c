"""Write limits.json and hosts.txt, in tokenprism/models/table, from litellm's published table.

litellm is no dependency. Fetch its newest wheel, and an old one for the models since retired:

    pip download --no-deps litellm
    pip download --no-deps litellm==1.74.0
    python -m scripts.model_limits litellm-*.whl
"""

import json
import sys
import zipfile
from collections import defaultdict
from datetime import UTC, datetime
from operator import itemgetter
from pathlib import Path
from typing import Any

from tokenprism import TokenprismError
from tokenprism.models import MODELS, Model, find_model
from tokenprism.models.spellings import HOSTS_FILE
from tokenprism.models.table.rows import LIMITS_FILE

TABLE = "litellm/model_prices_and_context_window_backup.json"
MAKERS = ("openai", "text-completion-openai", "anthropic", "gemini", "mistral", "deepseek", "xai")
# A maker's own entry is dropped when it retires a model, and these hosts often still have one.
HOSTS = ("vertex_ai", "azure", "bedrock", "openrouter")
# litellm has no window. In these, the reply's share is set aside and the input gets the rest.
DIVIDED_WINDOWS = (400_000, 1_050_000)
OPENAI_SHORTEST_CACHED = 1024


def main(wheels: list[Path]) -> None:
    versions = {wheel: wheel.name.split("-")[1] for wheel in wheels}
    wheels.sort(key=lambda wheel: [int(part) for part in versions[wheel].split(".")], reverse=True)
    found, hosts = defaultdict(list), set()
    for age, wheel in enumerate(wheels):
        with zipfile.ZipFile(wheel) as archive:
            table = json.loads(archive.read(TABLE))
        for name, entry in table.items():
            if name.startswith(f"{entry.get('litellm_provider')}/"):
                hosts.add(entry["litellm_provider"].lower())
            if (rank := _rank(entry)) is not None and (model := _row(name, entry)):
                is_alias = name.rpartition("/")[2] != model.name
                order = (rank > 0, age, rank, is_alias, len(name), name)
                found[model.name].append((order, _limits(model, entry)))
    lines = [
        f"{json.dumps(name)}: {json.dumps(min(found[name], key=itemgetter(0))[1])}"
        for name in sorted(found)
    ]
    releases = " and ".join(versions[wheel] for wheel in wheels)
    source = f"litellm {releases}, read on {datetime.now(UTC).date()}"
    body = ",\n".join(lines)
    LIMITS_FILE.write_text(f'{{"source": "{source}", "models": {{\n{body}\n}}}}\n', "utf-8")
    HOSTS_FILE.write_text("".join(f"{host}\n" for host in sorted(hosts)), "utf-8")
    print(f"Limits for {len(lines)} of {len(MODELS)} models; {len(hosts)} hosts.")


def _rank(entry: dict[str, Any]) -> int | None:
    provider = entry.get("litellm_provider", "")
    if not isinstance(entry.get("max_input_tokens"), int):
        return None
    if provider in MAKERS:
        return 0
    return next((1 + rank for rank, host in enumerate(HOSTS) if provider.startswith(host)), None)


def _row(name: str, entry: dict[str, Any]) -> Model | None:
    try:
        model = find_model(name)
    except TokenprismError:
        return None
    # Azure's "ada" is an embedding model, and no relative of OpenAI's.
    is_same_kind = (entry.get("mode") == "embedding") == (model.kind == "embedding")
    return model if model.name in MODELS and model.kind != "encoding" and is_same_kind else None


def _limits(model: Model, entry: dict[str, Any]) -> dict[str, int]:
    most_in, most_out = entry["max_input_tokens"], entry.get("max_output_tokens")
    together = most_in + (most_out or 0)
    cached = entry.get("prompt_cache_min_tokens")
    if model.maker == "OpenAI" and entry.get("cache_read_input_token_cost"):
        cached = cached or OPENAI_SHORTEST_CACHED
    limits = {
        "window": together if together in DIVIDED_WINDOWS else most_in,
        "input": most_in,
        "output": most_out,
        "shortest_cached": cached,
    }
    return {field: int(value) for field, value in limits.items() if value}


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
