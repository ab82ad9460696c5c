"""A Hugging Face cache with stand-ins for the repos that build machines cannot reach."""

import lzma

from platformdirs import user_cache_path

REPOS = {
    "gemma": "google/gemma-4-E4B-it",
    "qwen3": "Qwen/Qwen3-8B",
    "deepseek-v3": "deepseek-ai/DeepSeek-V3",
    "gpt-oss": "openai/gpt-oss-20b",
}
VOYAGE_MODELS = ["voyage-2", "voyage-4-large", "voyage-multimodal-3", "voyage-multimodal-3.5"]
OPTIONAL_FILES = [
    "added_tokens.json",
    "chat_template.jinja",
    "chat_template.json",
    "config.json",
    "special_tokens_map.json",
    "tokenizer_config.json",
]
COMMIT = "0" * 40


def hub_cache(vocabularies):
    """Apart from the user's own cache, where a stand-in must never pass for the real file."""
    cache = user_cache_path("tokenprism-tests") / "hub"
    for folder, repo in REPOS.items():
        if not _is_cached(cache, repo):
            packed = (vocabularies / "stand-ins" / folder).glob("*.xz")
            put_in_hub_cache(cache, repo, {p.stem: lzma.decompress(p.read_bytes()) for p in packed})
    for repo in (f"voyageai/{model}" for model in VOYAGE_MODELS):
        if not _is_cached(cache, repo):
            data = (vocabularies / "voyage-stand-in.json").read_bytes()
            put_in_hub_cache(cache, repo, {"tokenizer.json": data})
    return cache


def put_in_hub_cache(cache, repo, files):
    """Lay `files` (name to bytes) out as the hub's client does, the others marked as absent."""
    root = _folder(cache, repo)
    absent = {name: b"" for name in OPTIONAL_FILES if name not in files}
    for folder, contents in (("snapshots", files), (".no_exist", absent)):
        for name, data in contents.items():
            path = root / folder / COMMIT / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    (root / "refs").mkdir(exist_ok=True)
    (root / "refs" / "main").write_text(COMMIT)


def _is_cached(cache, repo):
    return (_folder(cache, repo) / "refs" / "main").is_file()


def _folder(cache, repo):
    return cache / f"models--{repo.replace('/', '--')}"
