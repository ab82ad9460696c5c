"""Every name in the makers' SDKs and in genai-prices, through the commands."""

import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from typing import get_args

import pytest
from click.testing import CliRunner

from tests.conftest import ROOT, need
from tokenprism import TokenprismError
from tokenprism.cli import commands
from tokenprism.models import find_model

TEXT = "The ferry leaves at nine."
# The lists lead to these and no others, so no test asks the hub for a name.
TOKENIZERS = (
    "o200k_base o200k_harmony cl100k_base p50k_base r50k_base claude-v3 claude-v4.7 gemma"
    " deepseek-v3 llama4 mistral-tekken mistral-v3"
)
NOT_TEXT = ("whisper", "tts-1", "transcribe", "translate", "gpt-live", "ocr", "voxtral-mini")


def literals(annotation):
    for each in get_args(annotation):
        yield from [each] if isinstance(each, str) else literals(each)


@pytest.fixture(scope="module")
def names():
    """By the tokenizer that each resolves to; under None, those that are refused."""
    from anthropic.types import Model
    from genai_prices.data_snapshot import get_snapshot
    from openai.types import EmbeddingModel
    from openai.types.shared import AllModels

    makers = ("openai", "anthropic", "google", "mistral")
    priced = [m.id for p in get_snapshot().providers if p.id in makers for m in p.models]
    found = defaultdict(list)
    for name in sorted({*priced, *literals(Model | AllModels | EmbeddingModel)}):
        try:
            found[find_model(name).tokenizer.name].append(name)
        except TokenprismError:
            found[None].append(name)
    return found


def run(*arguments, stdin=TEXT):
    return CliRunner().invoke(commands, [*arguments], input=stdin, catch_exceptions=False)


def test_only_models_that_read_no_text_are_refused(names):
    assert names.keys() == {None, *TOKENIZERS.split()}
    assert sum(map(len, names.values())) > 350
    for name in names[None]:
        assert any(word in name for word in NOT_TEXT), name
        for command in (["count", "-t"], ["request", "-m"], ["image", "--size", "9x9", "-m"]):
            result = run(*command, name, stdin='{"prompt": "Hi"}')
            assert (result.exit_code, "billed by the" in result.stderr) == (2, True), name


@pytest.mark.parametrize("tokenizer", TOKENIZERS.split())
def test_every_command_gives_each_name_its_tokenizers_count(names, tokenizer, tmp_path):
    need(tokenizer)
    table = tmp_path / "texts.csv"
    table.write_text(f"en,de\n{TEXT},{TEXT}\n")
    [expected] = json.loads(run("count", "-t", tokenizer, "--json").stdout)
    [with_added] = json.loads(run("count", "-t", tokenizer, "--added", "--json").stdout)
    bare_prompt = json.dumps({"prompt": TEXT})
    for name in names[tokenizer]:
        results = [
            run("count", "-t", name, "--json"),
            run("show", "-t", name, "--json"),
            run("trim", "-t", name, "--max", "50", "--json"),
            run("split", "-t", name, "--max", "50", "--json"),
            run("languages", str(table), "-t", name, "--json"),
        ]
        counts = {record["tokens"] for result in results for record in json.loads(result.stdout)}
        assert counts == {expected["tokens"]}, name
        # A server puts an open model's start token before a bare prompt.
        [prompt] = json.loads(run("request", "-m", name, "--json", stdin=bare_prompt).stdout)
        assert prompt["tokens"] in (expected["tokens"], with_added["tokens"]), name
        # A data set for an embedding model is counted with what that model adds.
        [rows] = json.loads(
            run("dataset", str(table), "--column", "en", "-t", name, "--json").stdout
        )
        assert rows["tokens"] == (with_added if find_model(name).context else expected)["tokens"]
        body = {"model": name, "messages": [{"role": "user", "content": TEXT}]}
        report = run("request", stdin=json.dumps(body))
        assert report.exit_code == 0, (name, report.stderr)


def test_image_counts_each_name_or_says_why_not(names):
    for name in (name for tokenizer in TOKENIZERS.split() for name in names[tokenizer]):
        result = run("image", "--size", "800x600", "-m", name, "--json")
        [record], model = json.loads(result.stdout), find_model(name)
        if model.image_rule:
            assert (result.exit_code, record["tokens"] > 0) == (0, True), name
        else:
            reason = "takes no images" if model.takes_images is False else "No rule is known"
            assert (result.exit_code, reason in record["refused"]) == (2, True), name


def test_models_lists_and_looks_up():
    listed = json.loads(run("models", "--json").stdout)
    assert [each["current"] for each in listed] == sorted(
        (e["current"] for e in listed), reverse=True
    )
    [found] = json.loads(run("models", "azure/gpt-4o", "--json").stdout)
    assert found in listed
    assert (found["tokenizer"], found["window"], found["input_usd"]) == ("o200k_base", 128_000, 2.5)
    table = run("models", "--current")
    assert ("≈ o200k_base" in table.stdout, "gpt-4o" in table.stdout) == (True, False)
    assert "litellm" in table.stderr


NEW_ROW = """
from tokenprism.models.prices import OwnPrice
ROWS.append(row("mistral-omega-9", _V15, image_rule="pixtral-12b", limits=Limits(500, 400, 100),
                priced_as=OwnPrice("Mistral", input=2, output=10)))
"""
USE = """
import json, tokenprism
from tokenprism.prompts.cost import price
from tokenprism.prompts.fit import check_fit
name = "openrouter/mistralai/Mistral-Omega-9"
count = tokenprism.request_tokens({"model": name, "prompt": " word" * 450, "max_tokens": 10})
print(json.dumps([tokenprism.load(name).name, tokenprism.image_tokens(32, 16, name).tokens,
                  check_fit(count).problems, price(count).per_call]))
"""


def test_a_new_model_is_one_row(tmp_path):
    shutil.copytree(ROOT / "tokenprism", tmp_path / "tokenprism")
    with (tmp_path / "tokenprism/models/table/mistral.py").open("a") as table:
        table.write("from tokenprism.models.model import Limits" + NEW_ROW)
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, env=env)
    assert json.loads(printed) == [
        "mistral-tekken",
        3,
        ["The input is over the model's input limit of 400 tokens, by 51."],
        pytest.approx((451 * 2 + 10 * 10) / 1e6),  # 450 words and the start token
    ]


def test_finding_a_model_imports_nothing_heavy():
    heavy = "{'genai_prices', 'pydantic', 'PIL', 'numpy', 'tiktoken'}"
    code = "import sys, tokenprism.models as m; m.find_model('GPT-4o'); "
    code += f"print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"
