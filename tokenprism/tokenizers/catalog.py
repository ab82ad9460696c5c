"""The tokenizers and model names that tokenprism knows. A new one is one row."""

from typing import Literal, NamedTuple

Source = Literal["OpenAI", "embedded", "Claude", "Hugging Face", "file"]


class Entry(NamedTuple):
    name: str
    source: Source
    location: str
    """The encoding's name, the maker's package, ctok's version, the hub repo or the path."""
    used_by: str = ""
    context: int | None = None
    """For a model that truncates its input: how many tokens it keeps."""


_VOYAGE_CONTEXTS = {
    32_000: "voyage-4-large voyage-4 voyage-4-lite voyage-4-nano voyage-code-4"
    " voyage-multimodal-3.5 voyage-multimodal-3 voyage-3-large voyage-3.5 voyage-3.5-lite"
    " voyage-code-3 voyage-finance-2 voyage-3 voyage-3-lite voyage-multilingual-2"
    " rerank-3 rerank-3-lite rerank-2.5 rerank-2.5-lite",
    120_000: "voyage-context-4 voyage-context-3",
    16_000: "voyage-law-2 voyage-code-2 voyage-large-2 voyage-large-2-instruct rerank-2",
    8_000: "rerank-2-lite rerank-1",
    4_000: "voyage-2 voyage-lite-02-instruct rerank-lite-1",
}

_ENTRIES = [
    Entry("o200k_base", "OpenAI", "o200k_base", "GPT-5, GPT-4.1, GPT-4o, o3"),
    Entry("o200k_harmony", "OpenAI", "o200k_harmony", "gpt-oss"),
    Entry("cl100k_base", "OpenAI", "cl100k_base", "text-embedding-3, GPT-4, GPT-3.5"),
    Entry("p50k_base", "OpenAI", "p50k_base", "text-davinci-003, Codex (2021)"),
    Entry("r50k_base", "OpenAI", "r50k_base", "GPT-3, GPT-2"),
    Entry("llama4", "embedded", "llama-models", "Llama 4"),
    Entry("llama3", "embedded", "llama-models", "Llama 3 to 3.3"),
    Entry("mistral-tekken", "embedded", "mistral-common", "Mistral Small 3, NeMo, Pixtral"),
    Entry("mistral-v3", "embedded", "mistral-common", "Mistral 7B v0.3, Mixtral 8x22B"),
    Entry("claude-v4.7", "Claude", "4.8", "Claude 4.7 and later"),
    Entry("claude-v3", "Claude", "3.0", "Claude 3 to 4.6"),
    Entry("gemma", "Hugging Face", "google/gemma-4-E4B-it", "Gemini 2 and later, Gemma 3 and 4"),
    Entry("qwen3", "Hugging Face", "Qwen/Qwen3-8B", "Qwen3"),
    Entry("deepseek-v3", "Hugging Face", "deepseek-ai/DeepSeek-V3", "DeepSeek-V3"),
    Entry("gpt-oss", "Hugging Face", "openai/gpt-oss-20b", "gpt-oss"),
    Entry("smollm2", "Hugging Face", "HuggingFaceTB/SmolLM2-135M-Instruct", "SmolLM2"),
    Entry("gpt2", "Hugging Face", "openai-community/gpt2", "GPT-2"),
    Entry("bert", "Hugging Face", "google-bert/bert-base-uncased", "BERT (uncased)"),
    Entry("bert-multilingual", "Hugging Face", "google-bert/bert-base-multilingual-cased", "mBERT"),
    Entry("roberta", "Hugging Face", "FacebookAI/roberta-base", "RoBERTa"),
    Entry("xlm-roberta", "Hugging Face", "FacebookAI/xlm-roberta-base", "XLM-R"),
    Entry("t5", "Hugging Face", "google-t5/t5-small", "T5"),
    Entry("minilm", "Hugging Face", "sentence-transformers/all-MiniLM-L6-v2", "all-MiniLM-L6-v2"),
    *(
        Entry(model, "Hugging Face", f"voyageai/{model}", "Voyage AI", context)
        for context, models in _VOYAGE_CONTEXTS.items()
        for model in models.split()
    ),
]
CATALOG = {entry.name: entry for entry in _ENTRIES}

# Whole names only: tiktoken's prefix match sends typos and fine-tunes to the wrong encoding.
_MODELS_BY_ENTRY = {
    "o200k_base": "gpt-5.6 gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna gpt-5.5 gpt-5.5-pro gpt-5.4"
    " gpt-5.4-mini gpt-5.4-nano gpt-5.4-pro gpt-5.3 gpt-5.3-codex gpt-5.2 gpt-5.2-pro"
    " gpt-5.2-codex gpt-5.1 gpt-5.1-codex gpt-5.1-codex-mini gpt-5.1-codex-max gpt-5 gpt-5-mini"
    " gpt-5-nano gpt-5-pro gpt-5-codex gpt-4.5 gpt-4.1 gpt-4.1-mini gpt-4.1-nano gpt-4o"
    " gpt-4o-mini chatgpt-4o o4-mini o3 o3-mini o3-pro o1 o1-mini o1-pro",
    "o200k_harmony": "gpt-oss-120b gpt-oss-20b",
    "cl100k_base": "text-embedding-3-large text-embedding-3-small text-embedding-ada-002 gpt-4"
    " gpt-4-turbo gpt-4-32k gpt-3.5 gpt-3.5-turbo gpt-3.5-turbo-16k gpt-3.5-turbo-instruct"
    " gpt-35-turbo davinci-002 babbage-002",
    "p50k_base": "text-davinci-003 text-davinci-002 code-davinci-002 code-cushman-001",
    "r50k_base": "gpt-3 text-davinci-001 davinci curie babbage ada",
    "llama4": "llama-4 llama-4-scout llama-4-maverick",
    "llama3": "llama-3.3 llama-3.2 llama-3.1 llama-3",
    "mistral-tekken": "mistral-nemo pixtral-12b tekken",
    "mistral-v3": "mistral-7b-v0.3 mixtral-8x22b",
    "qwen3": "qwen",
    "deepseek-v3": "deepseek",
    "gpt2": "gpt-2",
    "bert": "bert-base-uncased",
    "bert-multilingual": "mbert bert-base-multilingual-cased",
    "roberta": "roberta-base",
    "xlm-roberta": "xlm-r xlm-roberta-base",
    "t5": "t5-small",
}
MODELS = {model: name for name, models in _MODELS_BY_ENTRY.items() for model in models.split()}

UNPUBLISHED = {"gpt-6": "OpenAI", "claude": "Anthropic", "gemini": "Google"}
"""Model lines whose tokenizer cannot be had, with their makers."""
PROXY = "o200k_base"

DEFAULTS = ["o200k_base", "cl100k_base", "mistral-tekken"]
OFFLINE_DEFAULTS = {"o200k_base": "llama4", "cl100k_base": "llama3"}
"""What takes a default's place, under its own name, when it cannot be downloaded."""
