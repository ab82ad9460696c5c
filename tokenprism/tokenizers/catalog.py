"""The tokenizers that have a short name. Rows of the model table point to these."""

from typing import Literal, NamedTuple

Source = Literal["OpenAI", "embedded", "Claude", "Hugging Face", "file"]


class Entry(NamedTuple):
    name: str
    source: Source
    location: str
    """The encoding's name, the maker's package, ctok's version, the hub repo or the path."""
    used_by: str = ""


_VOYAGE = (
    "voyage-4-large voyage-4 voyage-4-lite voyage-4-nano voyage-code-4 voyage-multimodal-3.5"
    " voyage-multimodal-3 voyage-context-4 voyage-context-3 voyage-3-large voyage-3.5"
    " voyage-3.5-lite voyage-code-3 voyage-finance-2 voyage-3 voyage-3-lite voyage-multilingual-2"
    " voyage-law-2 voyage-code-2 voyage-large-2 voyage-large-2-instruct voyage-2"
    " voyage-lite-02-instruct rerank-3 rerank-3-lite rerank-2.5 rerank-2.5-lite rerank-2"
    " rerank-2-lite rerank-1 rerank-lite-1"
)

_ENTRIES = [
    Entry("o200k_base", "OpenAI", "o200k_base", "GPT-5, GPT-4.1, GPT-4o, o3"),
    Entry("o200k_harmony", "OpenAI", "o200k_harmony", "gpt-oss"),
    Entry("cl100k_base", "OpenAI", "cl100k_base", "GPT-4, GPT-3.5, text-embedding-3"),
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
    *(Entry(name, "Hugging Face", f"voyageai/{name}", "Voyage AI") for name in _VOYAGE.split()),
]
CATALOG = {entry.name: entry for entry in _ENTRIES}

DEFAULTS = ["o200k_base", "cl100k_base", "mistral-tekken"]
OFFLINE_DEFAULTS = {"o200k_base": "llama4", "cl100k_base": "llama3"}
"""What takes a default's place, under its own name, when it cannot be downloaded."""
