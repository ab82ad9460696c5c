"""What a tokenizer.json needs before it counts as its model does."""

from typing import Any

import tokenizers
from tokenizers import normalizers, pre_tokenizers

from tokenprism.tokenizers.pipelines import (
    MARKER_IN_FRONT,
    SPACE_TO_MARKER,
    Settings,
    squeezes_spaces,
    steps,
)

_TOKEN_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def drop_training_settings(backend: Any) -> None:
    """Padding and truncation hide a text's length, and dropout makes it random."""
    backend.no_padding()
    backend.no_truncation()
    if isinstance(backend.model, tokenizers.models.BPE):
        backend.model.dropout = None


def drop_outer_whitespace(backend: Any) -> None:
    """SentencePiece drops it, but some files converted from it only squeeze it, as flan-t5's."""
    match steps(backend.normalizer), steps(backend.pre_tokenizer):
        case [{"type": "Precompiled"}, last], [{"type": "Metaspace", "prepend_scheme": "always"}]:
            if squeezes_spaces(last):
                splitters = [pre_tokenizers.Split(" ", "removed"), backend.pre_tokenizer]
                backend.pre_tokenizer = pre_tokenizers.Sequence(splitters)


def apply_config(backend: Any, config: Settings) -> None:
    """Follow a tokenizer_config.json, as transformers does."""
    present = {token.content: token for token in backend.get_added_tokens_decoder().values()}
    listed = config.get("added_tokens_decoder") or {}
    for token_id in sorted(listed, key=int):
        token = _added_token(listed[token_id])
        if present.get(token.content) != token:
            backend.add_tokens([token])
        present[token.content] = token
    for key in ("additional_special_tokens", "extra_special_tokens"):
        extras = config.get(key) or []
        for extra in extras.values() if isinstance(extras, dict) else extras:
            token = _added_token(extra if isinstance(extra, dict) else {"content": extra})
            if token.content not in present:
                backend.add_special_tokens([token.content])
    if isinstance(wanted := config.get("add_prefix_space"), bool):
        _set_prefix_space(backend, wanted)


def _added_token(fields: Settings) -> Any:
    flags = {flag: fields[flag] for flag in _TOKEN_FLAGS if flag in fields}
    return tokenizers.AddedToken(fields["content"], **flags)


def _set_prefix_space(backend: Any, wanted: bool) -> None:
    splitter = backend.pre_tokenizer
    if isinstance(splitter, pre_tokenizers.ByteLevel):
        splitter.add_prefix_space = wanted
    parts: Any = splitter if isinstance(splitter, pre_tokenizers.Sequence) else [splitter]
    for step in parts:
        is_metaspace = isinstance(step, pre_tokenizers.Metaspace)
        if is_metaspace and wanted != (step.prepend_scheme != "never"):
            step.prepend_scheme = "always" if wanted else "never"
    if not wanted and steps(backend.normalizer) == [MARKER_IN_FRONT, SPACE_TO_MARKER]:
        backend.normalizer = normalizers.Replace(" ", "▁")
