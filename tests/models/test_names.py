import pytest
from tiktoken.model import MODEL_TO_ENCODING, encoding_name_for_model

import tokenprism
from tokenprism import TokenprismError
from tokenprism.models import MODELS, api_name, find_model
from tokenprism.tokenizers.catalog import CATALOG


def test_encodings_agree_with_tiktoken():
    theirs = {}
    for name, model in MODELS.items():
        if model.tokenizer.source == "OpenAI":
            try:
                theirs[name] = encoding_name_for_model(name)
            except KeyError:
                continue
    assert {name: MODELS[name].tokenizer.name for name in theirs} == theirs
    assert len(theirs) > 70
    exact = {name for name, model in MODELS.items() if not model.estimate}
    assert exact >= MODEL_TO_ENCODING.keys() & MODELS.keys()


def test_mistrals_tokenizers_agree_with_mistral_common():
    from mistral_common.tokens.tokenizers.mistral import MODEL_NAME_TO_TOKENIZER_CLS

    tekken = {
        *("ministral-8b-2410", "open-mistral-nemo-2407", "mistral-small-2409", "pixtral-12b-2409")
    }
    names = set(MODEL_NAME_TO_TOKENIZER_CLS)
    assert {name for name in names if find_model(name).tokenizer.name == "mistral-tekken"} == tekken
    assert {find_model(name).tokenizer.name for name in names - tekken} == {"mistral-v3"}


def test_every_name_and_alias_leads_to_its_own_row():
    for model in MODELS.values():
        for spelling in (model.name, model.name.upper(), *model.aliases):
            assert find_model(spelling) is model, spelling
    assert CATALOG.keys() <= MODELS.keys()


@pytest.mark.parametrize(
    ("row", "spellings"),
    [
        ("gpt-4o", " GPT-4O |azure/gpt-4o|azure/eu/gpt-4o-2024-08-06|openrouter/openai/gpt-4o"),
        ("gpt-4o-mini", "GPT-4o mini|openai:gpt-4o-mini|openai/gpt-4o-mini-2024-07-18"),
        ("o3", "openai:o3|azure_openai:o3|gradient_ai/openai-o3"),
        ("gpt-5", "oci/openai.gpt-5|replicate/openai/gpt-5|openrouter:openai/gpt-5"),
        ("claude-opus-4-5", "databricks/databricks-claude-opus-4-5|snowflake/claude-opus-4-5"),
        ("deepseek-v3.1", "sambanova/DeepSeek-V3.1|accounts/fireworks/models/deepseek-v3p1"),
        ("gemini-2.5-flash", "google_genai:gemini-2.5-flash|google-gla:gemini-2.5-flash"),
        ("gemma-3-1b-it", "gemma3:1b|gemma3:1b-it-qat|google/gemma-3-1b-it"),
        ("llama-3.3-70b", "watsonx/meta-llama/llama-3-3-70b-instruct|groq:llama-3.3-70b-versatile"),
        ("qwen3", "hosted_vllm/Qwen/Qwen3-8B|ollama:qwen3:8b"),
        ("gpt-3.5-turbo", "azure/gpt-35-turbo|gpt-3.5-turbo-0125"),
        ("gpt-5.6-sol", "gpt-5.6|gpt-5-6-sol|global.openai.gpt-5.6-sol"),
        ("gpt-oss-20b", "gpt-oss:20b|openai/gpt-oss-20b|openai.gpt-oss-20b-1:0"),
        ("text-embedding-3-small", "Text-Embedding-3-Small"),
        (
            "claude-sonnet-4-5",
            "us.anthropic.claude-sonnet-4-5-20250929-v1:0|anthropic/claude-sonnet-4.5"
            "|vertex_ai/claude-sonnet-4-5@20250929|claude-4.5-sonnet|claude-sonnet-4-5[1m]"
            "|arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-sonnet-4-5-v1:0",
        ),
        ("claude-sonnet-4-0", "claude-sonnet-4-20250514"),
        ("claude-3-5-sonnet", "claude-3-5-sonnet-v2@20241022|claude-3-5-sonnet-latest"),
        ("claude-3-7-sonnet", "anthropic/claude-3.7-sonnet:thinking"),
        ("claude-2", "anthropic.claude-v2:1"),
        (
            "gemini-2.5-pro",
            "models/gemini-2.5-pro|gemini/gemini-2.5-pro-preview-03-25|google/gemini-2.5-pro"
            "|projects/p/locations/l/publishers/google/models/gemini-2.5-pro",
        ),
        ("gemini-2.0-flash", "models/gemini-2.0-flash-001|gemini-2.0-flash-exp"),
        ("gemini-3-pro-preview", "Gemini-3-pro"),
        ("qwen3", "qwen3:8b|qwen3:0.6b|ollama/qwen3:30b-a3b|Qwen/Qwen3-8B|qwen/qwen3-32b:free"),
        (
            "llama-4-scout",
            "meta-llama/Llama-4-Scout-17B-16E-Instruct|us.meta.llama4-scout-17b-instruct-v1:0",
        ),
        (
            "llama-3.1-8b",
            "llama3.1:8b-instruct-q4_K_M|groq/llama-3.1-8b-instant"
            "|accounts/fireworks/models/llama-v3p1-8b-instruct",
        ),
        ("mistral-large-2411", "mistral-large@2411|mistral/mistral-large-2411"),
        (
            "mistral-7b",
            "mistral:7b|mistral:latest|mistral:instruct|mistralai/Mistral-7B-Instruct-v0.3",
        ),
        ("mistral-7b-v0.2", "mistral.mistral-7b-instruct-v0:2"),
        ("t5", "Google-T5/T5-small"),
    ],
)
def test_hosts_spellings(row, spellings):
    assert {find_model(name).name for name in spellings.split("|")} == {row}


@pytest.mark.parametrize(
    ("name", "tokenizer"),
    [
        ("claude-3-haiku", "claude-v3"),
        ("claude-sonnet-4-6", "claude-v3"),
        ("claude-opus-4-7", "claude-v4.7"),
        ("claude-haiku-5-5", "claude-v4.7"),
        ("gemini-2.0-flash", "gemma"),
        ("gemini-3.5-flash", "gemma"),
        ("gemma3:4b", "gemma"),
        ("deepseek-r1:671b", "deepseek-v3"),
        ("deepseek-r1:70b", "llama3"),
        ("ft:gpt-4.1-nano-2025-04-14:team::a1", "o200k_base"),
        ("gpt-35-turbo-0613.ft-b044a9d3", "cl100k_base"),
    ],
)
def test_a_models_own_tokenizer(name, tokenizer):
    assert (find_model(name).tokenizer.name, find_model(name).estimate) == (tokenizer, None)


@pytest.mark.parametrize(
    "repo",
    [
        "someone/some-model",
        "someone/gpt-4o",
        "openai/whisper-large-v3",
        "google/gemma-7b-it",
        "google/gemma-2-2b",
        "mistralai/Mistral-7B-v0.1",
        "Qwen/Qwen2.5-0.5B",
        "Snowflake/snowflake-arctic-embed-m",
        "databricks/dolly-v2-3b",
    ],
)
def test_a_repo_with_files_of_its_own_stays_that_repo(repo):
    for name in (repo, f"https://huggingface.co/{repo}"):
        assert (find_model(name).tokenizer.location, find_model(name).estimate) == (repo, None)


def test_a_repo_that_a_host_serves_is_that_repo():
    assert find_model("hosted_vllm/microsoft/Phi-4-mini").name == "microsoft/Phi-4-mini"


@pytest.mark.parametrize(
    ("name", "near"),
    [
        ("gpt-4-oo", "gpt-4o"),
        ("gpt4o", "gpt-4o"),
        ("openai/gpt-4oo", "gpt-4o"),
        ("azure/gpt-5.9", "gpt-5"),
        ("azure/gpt-4o-prod", "gpt-4o,.*Azure deployment"),
        ("opus", "claude-opus"),
        ("cl100k", "cl100k_base"),
        ("lama3", "llama3"),
        ("claude-sonet-4-5", "claude-sonnet-4-5"),
        ("claude-opus-9", "claude-opus"),
        ("gemini-exp", "gemini"),
        ("gemma:7b", "gemma"),
        ("llama-3.3-8b", "llama-3"),
        ("mistral-large-2699", "mistral-large"),
    ],
)
def test_a_typo_gets_near_matches_and_no_guess(name, near):
    with pytest.raises(TokenprismError, match=f"Did you mean.*{near}"):
        find_model(name)


@pytest.mark.parametrize(
    "name", ["", "ft:", "a/" * 100_000, "-latest" * 100_000, "\0"], ids=range(5)
)
def test_nonsense_is_refused_briefly(name):
    with pytest.raises(TokenprismError, match="Unknown") as refusal:
        find_model(name, files=True)
    assert len(str(refusal.value)) < 300


@pytest.mark.parametrize(
    ("name", "related"),
    [("gpt-6.1-sol", "o200k_base"), ("gemini-1.5-pro", "Gemma"), ("gemini-4-carbon", "Gemma")],
)
def test_a_related_tokenizer_is_named_and_never_passed_off(name, related):
    assert related in find_model(name).estimate
    with pytest.raises(TokenprismError, match="For an estimate"):
        tokenprism.load(name)


def test_a_path_counts_only_when_asked_for_and_then_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models" / "llama3").mkdir(parents=True)
    (tmp_path / "gpt-4o").mkdir()
    assert find_model("models/llama3").tokenizer.source == "embedded"
    assert find_model("models/llama3", files=True).tokenizer.source == "file"
    assert find_model("gpt-4o", files=True).tokenizer.source == "OpenAI"
    with pytest.raises(TokenprismError, match="There is no file own/spiece"):
        find_model("own/spiece.model", files=True)


def test_the_name_for_the_makers_api_keeps_its_release():
    assert api_name("azure/gpt-4o-2024-08-06") == "gpt-4o-2024-08-06"
    assert api_name("eu.anthropic.claude-haiku-4-5-20251001-v1:0") == "claude-haiku-4-5-20251001"
    assert api_name("ft:gpt-4o-2024-08-06:Acme::Ab1") == "ft:gpt-4o-2024-08-06:Acme::Ab1"
