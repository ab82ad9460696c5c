"""What hosts put around a model's name, and how to take it off.

Only what is known to leave the model the same is removed, so a typo stays a typo.
"""

import re
from collections.abc import Iterator
from pathlib import Path

HOSTS_FILE = Path(__file__).with_name("table") / "hosts.txt"
"""LiteLLM's providers. Written by scripts/model_limits.py."""

# fmt: off
# Never the owner of a hub repo. Anything may stand between one of these and the name.
_HOSTS = {
    "accounts", "anthropic", "azure", "azure_ai", "azure_text", "bedrock", "bedrock_converse",
    "bedrock_mantle", "codestral", "deepinfra", "deepseek", "deployments", "fireworks_ai", "gemini",
    "github_copilot", "litellm_proxy", "meta", "meta_llama", "mistral", "models", "ollama",
    "ollama_chat", "openrouter", "projects", "publishers", "text-completion-openai", "together_ai",
    "vercel_ai_gateway", "vertex_ai", "vertex_ai_beta", "voyage", "x-ai", "xai", "z-ai",
    "hosted_vllm", "llamafile", "lm_studio", "openai_like",  # LiteLLM, for one's own server
    "azure_openai", "google_genai", "google_vertexai", "google_anthropic_vertex",  # LangChain
    "google-gla", "google-vertex", "openai-chat", "openai-responses",  # Pydantic AI
}
# These route to a model in the table, and also own hub repos that are not in it.
_OWNERS = {
    "deepseek-ai", "google", "meta-llama", "mistralai", "openai", "qwen", "voyageai", "zai-org",
}
# fmt: on
# These serve other makers' models, and may own hub repos too, as Databricks and Snowflake do.
_RESELLERS = frozenset(HOSTS_FILE.read_text("utf-8").split()) - _OWNERS
_HUB = re.compile(r"(?:https://)?(?:huggingface\.co|hf\.co|huggingface)/", re.IGNORECASE)
_REPO = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)
_API_ONLY = re.compile(r"openai/(gpt-[3-9]|o\d|text-embed)|google/gemini|.*-maas$")

_PREFIX = re.compile(
    r"(?:(?:[a-z]{2}|us-gov|apac|global)\.)?"  # Bedrock's regions and makers
    r"(?:(?:anthropic|meta|mistral|openai|google|qwen|xai|zai)\.|(?=deepseek\.))"
    r"|(?:databricks|anthropic|openai)-"
)
# LangChain and Pydantic AI write host:model. In Ollama's mistral:7b, the colon starts a tag.
_BEFORE_A_COLON = re.compile(r"([\w-]+):(?!v?\d|latest|instruct|text(?!-embed))", re.IGNORECASE)
_SUFFIX = re.compile(
    r"(?:(?<!claude)-v?[1-9]:\d(?::\d+k)?|(?<=\d)-v1"  # Bedrock
    r"|(?:-v2)?@(?:latest|default|00\d)|-v2(?=@)|-maas"  # Vertex
    r"|:(?:free|beta|thinking|nitro|floor|online|exacto|extended|batch)"  # OpenRouter
    r"|\[1m\])(?=@|$)"
)
_FINE_TUNE = re.compile(r"ft:([^:]+)(?::.*)?|(.+)\.ft-.*")

_RELEASE = re.compile(
    r"(?:-latest|(?<!^gemini)(?<!^claude)-(?:20\d\d-?[01]\d-?[0-3]\d|00\d"
    r"|(?:preview|exp)(?:-[01]\d-(?:[0-3]\d|20\d\d))?))$"
)
_PACKAGING = re.compile(
    r"-(?:instruct|thinking|it|chat|base|pt|text|hf|versatile|instant|turbo|basic|qat|cloud|awq|gptq"
    r"|gguf|fp\d+|bf16|int[48]|i?q\d(?:-[01kmsl]+)*)(?=-|$)"
)
_SIZE = re.compile(r"-(?:[ae]?\d+[bm]|\d+e)(?=-|$)")
_SIZE_WITH_A_POINT = re.compile(r"-[01]-\db(?=-|$)")
# Alone, each of these means the newest. With a size, as in gemma:7b, it means the oldest.
_FIRST_GENERATIONS = ("gemma", "qwen", "deepseek")


def key(name: str) -> str:
    """One form for all the ways to punctuate a name.

    >>> key("Llama3.1:8B"), key("claude-3.5-sonnet")
    ('llama-3-1-8b', 'claude-sonnet-3-5')
    """
    name = re.sub(r"[.:@_ ]", "-", name.lower()).replace("gpt-35-", "gpt-3-5-")  # as on Azure
    name = re.sub(r"(?<=\d)p(?=\d)", "-", name)  # as on Fireworks
    name = re.sub(r"^(?:meta-)?(llama|qwen|gemma)-?v?(\d)", r"\1-\2", name)
    return re.sub(r"^claude-(\d(?:-\d)?)-(opus|sonnet|haiku)", r"claude-\2-\1", name)


def unwrapped(name: str) -> str | None:
    """The name without its host, region and routing; None for a repo of some other owner.

    >>> unwrapped("bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0")
    'claude-haiku-4-5-20251001'
    """
    *route, bare = _as_a_route(name).lower().removeprefix("~").split("/")
    if route and not _may_route(route[0]):
        return None
    if prefix := _PREFIX.match(bare):
        bare = bare[prefix.end() :]
    return _SUFFIX.sub("", bare)


def host_with_own_prices(name: str) -> str | None:
    """Bedrock's regions and OpenRouter's free tier cost other than the maker's list says."""
    if re.search(r"(?:^|[./])(?:anthropic|meta|mistral|openai|qwen)\.[a-z]", name):
        return "aws"
    return "openrouter" if "/" in name and name.endswith(":free") else None


def fine_tuned_base(bare: str) -> str | None:
    """The model under a fine-tune, as OpenAI and Azure name them."""
    found = _FINE_TUNE.fullmatch(bare)
    return (found[1] or found[2]).rstrip("-") if found else None


def releases(plain: str) -> Iterator[str]:
    """A key, and then the same with each date or label of a release taken off its end."""
    stripped = 1
    while stripped:
        yield plain
        plain, stripped = _RELEASE.subn("", plain)


def families(plain: str) -> Iterator[str]:
    """An open model's key without its quantization and tuning, and then without its size too.

    In "llama-3-1-8b" the size is 8b, and in "qwen-3-1-7b" it is 1.7b, so both are tried.
    """
    sized = _PACKAGING.sub("", plain)
    for each in (sized, _SIZE.sub("", sized), _SIZE_WITH_A_POINT.sub("", sized)):
        if each not in _FIRST_GENERATIONS:
            yield each


def has_size(name: str) -> bool:
    return _SIZE.search(key(name)) is not None


def hub_repo(name: str) -> str | None:
    """The repo that a name would be, unless it is a route to an API."""
    repo = _as_a_route(name)
    host, _, served = repo.partition("/")
    # A host may serve any repo, as in hosted_vllm/Qwen/Qwen3-Next-80B-A3B-Instruct.
    if "/" in served and _may_route(host.lower()) and not served.islower():
        repo = served
    if not _REPO.fullmatch(repo) or _API_ONLY.match(repo.lower()):
        return None
    return None if _is_host(repo.lower().partition("/")[0]) else repo


def is_spelt_as_on_the_hub(repo: str) -> bool:
    """OpenRouter writes owner/name too, but all in lower case, as only Google's repos are."""
    owner = repo.partition("/")[0]
    return owner == "google" or not (repo.islower() or owner.lower() in _RESELLERS)


def _as_a_route(name: str) -> str:
    found = _BEFORE_A_COLON.match(name)
    if found and _may_route(found[1].lower()):
        return f"{found[1]}/{name[found.end() :]}"
    return _HUB.sub("", name, count=1)


def _may_route(first: str) -> bool:
    return _is_host(first) or first in _OWNERS or first in _RESELLERS


def _is_host(first: str) -> bool:
    return first in _HOSTS or first.startswith("arn:aws")
