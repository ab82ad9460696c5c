"""What a tokenizer.json's pipeline shows about its tokens' bytes and its safe cuts."""

import json
import re
from typing import Any

from tokenprism.tokenizers import cuts

Step = dict[str, Any]

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_HIDDEN = [byte for byte in range(256) if byte not in _PRINTABLE]
BYTE_OF_LETTER = {chr(b): b for b in _PRINTABLE} | {chr(256 + i): b for i, b in enumerate(_HIDDEN)}
"""Byte-level vocabularies write each byte as one printable letter: "Ġ" is a space."""

_CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
# The patterns of Qwen 2 and 3, Llama 3, o200k and Tekken, and their recombinations.
_GPT_PATTERNS = {
    rf"{words}|{digits}| ?[^\s\p{{L}}\p{{N}}]+{line_ends}*|\s*[\r\n]+|\s+(?!\S)|\s+"
    for words in [
        rf"{_CONTRACTION}|{_LEAD}\p{{L}}+",
        f"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}?|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}?",
        f"{_LEAD}{_UPPER}*{_LOWER}+|{_LEAD}{_UPPER}+{_LOWER}*",
    ]
    for digits in [r"\p{N}", r"\p{N}{1,3}"]
    for line_ends in [r"[\r\n]", r"[\r\n/]"]
}


def steps(component: Any) -> list[Step]:
    """A normalizer, pre-tokenizer or decoder as a flat list of its steps' settings."""
    return _flatten(json.loads(component.__getstate__())) if component is not None else []


def _flatten(step: Step) -> list[Step]:
    if step["type"] != "Sequence":
        return [step]
    inner = step.get("normalizers") or step.get("pretokenizers") or step.get("decoders") or []
    return [flat for child in inner for flat in _flatten(child)]


def cut_rule(backend: Any, special: bool) -> re.Pattern[str] | None:
    """The cuts proven for this pipeline; an unfamiliar one gets none, and is tokenized whole."""
    matched = [t for t in backend.get_added_tokens_decoder().values() if special or not t.special]
    if any(t.rstrip or t.single_word or re.search(r"\s", t.content) for t in matched):
        return None
    if any(t.normalized for t in matched) and backend.normalizer is not None:
        return None
    rules = _rules(backend)
    if any(token.lstrip for token in matched):
        rules = [rule for rule in rules if rule != cuts.LINE_START]
    return cuts.compile_rules(rules, [token.content for token in matched])


def _rules(backend: Any) -> list[str]:
    normalizers = {step["type"] for step in steps(backend.normalizer)}
    splitters = steps(backend.pre_tokenizer)
    kinds = [step["type"] for step in splitters]
    if normalizers <= {"NFC"} and _splits_like_gpt(splitters):
        return list(cuts.GPT_RULES)
    if normalizers <= {"BertNormalizer"} and kinds == ["BertPreTokenizer"]:
        return [cuts.BEFORE_SPACE, cuts.LINE_START, cuts.WORD_END]
    if (
        normalizers <= {"Precompiled"}
        and kinds == ["WhitespaceSplit", "Metaspace"]
        and splitters[1]["prepend_scheme"] == "always"
        and (not normalizers or backend.normalizer.normalize_str("a\nb c") == "a b c")
    ):
        return [cuts.BEFORE_SPACE, cuts.LINE_START]
    return []


def _splits_like_gpt(splitters: list[Step]) -> bool:
    match splitters:
        case [{"type": "ByteLevel", "add_prefix_space": False, "use_regex": True}]:
            return True
        case [{"type": "Digits"}, *rest]:
            return _splits_like_gpt(rest)
        case [
            {"type": "Split", "pattern": {"Regex": regex}, "behavior": "Isolated", "invert": False},
            {"type": "ByteLevel", "add_prefix_space": False, "use_regex": False},
        ]:
            return regex in _GPT_PATTERNS
    return False
