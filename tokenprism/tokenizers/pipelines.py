"""What a tokenizer.json's pipeline shows about its tokens' bytes and its safe cuts."""

import json
import re
from typing import Any, NamedTuple

from tokenprism.tokenizers import cuts, patterns

Settings = dict[str, Any]

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_HIDDEN = [byte for byte in range(256) if byte not in _PRINTABLE]
BYTE_OF_LETTER = {chr(b): b for b in _PRINTABLE} | {chr(256 + i): b for i, b in enumerate(_HIDDEN)}
"""Byte-level vocabularies write each byte as one printable letter: "Ġ" is a space."""

# They keep each space, join nothing across one, and turn no visible character into one.
_KEEPING_SPACES = {"NFC", "NFD", "NFKC", "NFKD", "Lowercase"}
SPACE_TO_MARKER = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
MARKER_IN_FRONT = {"type": "Prepend", "prepend": "▁"}
_AT_SPACES = {"type": "Split", "pattern": {"String": " "}, "behavior": "Removed", "invert": False}
# How transformers writes SentencePiece's removal of extra spaces, after its table.
_STRIP_AND_SQUEEZE = [
    {"type": "Strip", "strip_left": False, "strip_right": True},
    {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": "▁"},
]
_BYTE_PIECES = [f"<0x{byte:02X}>" for byte in range(256)]
_IN_PLAIN_WORDS = {
    "BertNormalizer": "BERT's clean-up",
    "Precompiled": "SentencePiece's table of look-alikes",
    "NFC": "composing accents (NFC)",
    "BertPreTokenizer": "spaces and punctuation",
    "WhitespaceSplit": "spaces",
    "Metaspace": "▁ marks each word's start",
    "Digits": "digits",
    "Split": "a regular expression",
    "ByteLevel": "GPT-2's regular expression",
}


class Proof(NamedTuple):
    """Which cuts hold for a pipeline."""

    rules: tuple[str, ...] = ()
    marks_start: bool = False
    """It puts a space in front of a text, so a later block needs a lead-in."""
    unsplit: bool = False
    """Only the vocabulary keeps tokens apart, so a cut holds only where no piece spans it."""
    cuts_words: bool = False
    """For counting, it can also be cut inside a word, at punctuation that no piece spans."""


def steps(component: Any) -> list[Settings]:
    """A normalizer, pre-tokenizer or decoder as a flat list of its steps' settings."""
    return _flatten(json.loads(component.__getstate__())) if component is not None else []


def _flatten(step: Settings) -> list[Settings]:
    if step["type"] != "Sequence":
        return [step]
    inner = step.get("normalizers") or step.get("pretokenizers") or step.get("decoders") or []
    return [flat for child in inner for flat in _flatten(child)]


def in_plain_words(component: Any) -> str | None:
    kinds = [step["type"] for step in steps(component) if step.get("use_regex", True)]
    return ", then ".join(dict.fromkeys(_IN_PLAIN_WORDS.get(kind, kind) for kind in kinds)) or None


def cut_rule(backend: Any, proof: Proof, special: bool) -> re.Pattern[str] | None:
    """The proven cuts, less those that an added token or a piece could span."""
    matched = [t for t in backend.get_added_tokens_decoder().values() if special or not t.special]
    normalizers = steps(backend.normalizer)
    if any(token.single_word or _is_respelt(token, normalizers) for token in matched):
        return None
    rules = proof.rules
    if any(token.lstrip or token.rstrip for token in matched):
        rules = tuple(rule for rule in rules if rule != cuts.LINE_START)
    if proof.cuts_words:
        # A block that starts with a stop is taken to follow a word.
        rules = tuple(f"(?:{rule})(?![{cuts.CLAUSE_STOPS}])" for rule in rules)
    if ends := "".join(token.content[-1] for token in matched if token.rstrip):
        rules = tuple(f"(?:{rule})(?<![{re.escape(ends)}])" for rule in rules)
    pieces = _pieces(backend) if proof.unsplit else []
    reserved = [token.content for token in matched]
    if proof.marks_start:
        return cuts.compile_with_lead_in(rules, pieces, reserved)
    return cuts.compile_rules(rules, [*pieces, *reserved])


def _is_respelt(token: Any, normalizers: list[Settings]) -> bool:
    """Whether an added token can also match other text, once that is normalized."""
    if not (token.normalized and normalizers):
        return False
    # NFC makes no ASCII of other characters but these three.
    is_safe = token.content.isascii() and not {*token.content} & {*"K;`"}
    return normalizers != [{"type": "NFC"}] or not is_safe


def prove_cuts(backend: Any) -> Proof:
    """An unfamiliar pipeline gets no cuts, and is tokenized whole."""
    normalizers, splitters = steps(backend.normalizer), steps(backend.pre_tokenizer)
    changes, kinds = {s["type"] for s in normalizers}, [s["type"] for s in splitters]
    if changes <= _KEEPING_SPACES and _splits_like_gpt(splitters):
        rules = cuts.GPT_RULES if changes <= {"NFC"} else (cuts.BEFORE_SPACE, cuts.HAN_CLAUSE_END)
        return Proof(rules, marks_start=splitters[-1]["add_prefix_space"])
    if changes <= {"BertNormalizer"} and kinds == ["BertPreTokenizer"]:
        return Proof((cuts.BEFORE_SPACE, cuts.LINE_START, cuts.WORD_END))
    model = backend.model
    by_pieces = type(model).__name__ == "Unigram" or (
        _is_plain_bpe(model) and not model.ignore_merges
    )
    if _splits_at_whitespace(backend, normalizers, splitters):
        if kinds == ["Whitespace"]:
            return Proof((cuts.BEFORE_SPACE, cuts.LINE_START, cuts.HAN_CLAUSE_END))
        return Proof((cuts.BEFORE_SPACE, cuts.LINE_START), cuts_words=by_pieces)
    marks_start = _marks_start_if_only_marking_spaces(normalizers, splitters)
    if marks_start is not None and _merges_only_known_neighbours(backend):
        return Proof(cuts.GPT_RULES, marks_start, unsplit=True)
    is_converted = normalizers[1:] == _STRIP_AND_SQUEEZE and "Precompiled" in changes
    if (changes <= _KEEPING_SPACES or is_converted) and kinds == ["Metaspace"]:
        return Proof((cuts.BEFORE_SPACE,) if splitters[0]["split"] else (), cuts_words=by_pieces)
    return Proof()


def suits_gigatoken(backend: Any) -> bool:
    """Whether it is one of the pipelines on which the tests compare gigatoken's IDs."""
    normalizers, splitters = steps(backend.normalizer), steps(backend.pre_tokenizer)
    added = backend.get_added_tokens_decoder().values()
    if not _is_plain_bpe(backend.model) or any(
        not t.special and (t.lstrip or t.rstrip or t.single_word or (t.normalized and normalizers))
        for t in added
    ):
        return False
    if normalizers == [SPACE_TO_MARKER]:
        unmarked = _marks_start_if_only_marking_spaces(normalizers, splitters) is False
        return unmarked and _falls_back_to_bytes(backend) and not backend.model.ignore_merges
    known = [[], [patterns.QWEN], [patterns.LLAMA3], [patterns.O200K], patterns.DEEPSEEK]
    return (
        normalizers in ([], [{"type": "NFC"}])
        and _splits_like_gpt(splitters)
        and not splitters[-1]["add_prefix_space"]
        and _regexes(splitters[:-1]) in known
        and all(backend.model.token_to_id(letter) is not None for letter in BYTE_OF_LETTER)
    )


def _splits_like_gpt(splitters: list[Settings]) -> bool:
    match splitters:
        case [{"type": "ByteLevel", "use_regex": True}]:
            return True
        case [{"type": "Digits"}, *rest, {"add_prefix_space": False} as last]:
            return _splits_like_gpt([*rest, last])
        case [*splits, {"type": "ByteLevel", "add_prefix_space": False, "use_regex": False}]:
            found = _regexes(splits)
            return found == patterns.DEEPSEEK or (
                len(found) == 1 and found[0] in patterns.GPT_FAMILY
            )
    return False


def _regexes(splitters: list[Settings]) -> list[str | None]:
    return [
        step["pattern"].get("Regex")
        if step["type"] == "Split" and step["behavior"] == "Isolated" and not step["invert"]
        else None
        for step in splitters
    ]


def _splits_at_whitespace(
    backend: Any, normalizers: list[Settings], splitters: list[Settings]
) -> bool:
    match splitters:
        case [{"type": "Whitespace" | "WhitespaceSplit"}]:
            pass
        case [{"type": "WhitespaceSplit"}, {"type": "Metaspace", "prepend_scheme": "always"}]:
            pass
        case [first, {"type": "Metaspace", "prepend_scheme": "always"}] if first == _AT_SPACES:
            # A line end counts as a space only if the normalizer makes it one.
            if not normalizers or backend.normalizer.normalize_str("a\nb") != "a b":
                return False
        case _:
            return False
    changes = {step["type"] for step in normalizers if not squeezes_spaces(step)}
    return changes <= {*_KEEPING_SPACES, "StripAccents", "Precompiled"} and (
        not changes or backend.normalizer.normalize_str("a\nb c").split() == ["a", "b", "c"]
    )


def squeezes_spaces(step: Settings) -> bool:
    return step == {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}


def _marks_start_if_only_marking_spaces(
    normalizers: list[Settings], splitters: list[Settings]
) -> bool | None:
    """None unless all that it does to a text is to write each space as "▁", as Gemma does."""
    match splitters:
        case [{"type": "Metaspace", "replacement": "▁"} as step] if not normalizers:
            return bool(step["prepend_scheme"] != "never")
        case [] | [{"type": "Split", "pattern": {"String": " "}, "invert": False}]:
            # No space is left to split at.
            if normalizers in ([SPACE_TO_MARKER], [MARKER_IN_FRONT, SPACE_TO_MARKER]):
                return len(normalizers) == 2
    return None


def _merges_only_known_neighbours(backend: Any) -> bool:
    """Not if unknown characters are dropped or fused, or a whole block is looked up first."""
    model = backend.model
    if not _is_plain_bpe(model) or model.ignore_merges:
        return False
    if model.byte_fallback:
        return _falls_back_to_bytes(backend)
    return bool(model.unk_token) and not model.fuse_unk


def _is_plain_bpe(model: Any) -> bool:
    return type(model).__name__ == "BPE" and not (
        model.continuing_subword_prefix or model.end_of_word_suffix
    )


def _falls_back_to_bytes(backend: Any) -> bool:
    model = backend.model
    return model.byte_fallback and all(model.token_to_id(p) is not None for p in _BYTE_PIECES)


def _pieces(backend: Any) -> list[str]:
    """The stretches of text that a merge can make one token."""
    return cuts.as_text(backend.get_vocab(with_added_tokens=False).keys() - set(_BYTE_PIECES))
