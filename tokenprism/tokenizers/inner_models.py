"""The model inside a tokenizer, from its settings as a tokenizer.json writes them."""

from itertools import groupby

from tokenprism.tokenizers.pipelines import Settings
from tokenprism.tokenizers.stages import BpeModel, InnerModel, Merge, UnigramModel, WordPieceModel

_UNKNOWN_PENALTY = 10.0  # Unigram scores an unknown character this far below its rarest piece


def from_settings(settings: Settings) -> InnerModel | None:
    match settings["type"]:
        case "BPE":
            return _bpe(settings)
        case "WordPiece":
            return _wordpiece(settings)
        case "Unigram":
            return _unigram(settings)
    return None


def _bpe(settings: Settings) -> BpeModel:
    ids: dict[str, int] = settings["vocab"]
    mark = settings["continuing_subword_prefix"] or ""
    ending = settings["end_of_word_suffix"] or ""
    unknown = ids.get(settings["unk_token"])
    merges = {
        (ids[left], ids[right]): Merge(rank, ids[left + right[len(mark) :]])
        for rank, (left, right) in enumerate(settings["merges"])
    }

    def smallest_tokens(word: str) -> list[int]:
        letters = [word[0], *(mark + letter for letter in word[1:])]
        letters[-1] += ending
        tokens = [t for letter in letters for t in _look_up(letter, ids, unknown, settings)]
        return _fused(tokens, unknown) if settings["fuse_unk"] else tokens

    return BpeModel(
        smallest_tokens,
        find_merge=lambda left, right: merges.get((left, right)),
        find_whole=lambda word: ids.get(word) if settings["ignore_merges"] else None,
    )


def _wordpiece(settings: Settings) -> WordPieceModel:
    ids = settings["vocab"]
    return WordPieceModel(
        ids,
        mark=settings["continuing_subword_prefix"],
        unknown=ids.get(settings["unk_token"]),
        longest_word=settings["max_input_chars_per_word"],
    )


def _unigram(settings: Settings) -> UnigramModel:
    scores: dict[str, float] = dict(settings["vocab"])
    ids = {piece: token for token, (piece, _) in enumerate(settings["vocab"])}
    unknown, unknown_score = settings["unk_id"], min(scores.values()) - _UNKNOWN_PENALTY

    def to_ids(pieces: tuple[str, ...]) -> list[int]:
        runs = groupby(pieces, lambda piece: ids.get(piece, unknown) == unknown)
        fused = [piece for lost, run in runs for piece in (["".join(run)] if lost else run)]
        return [token for piece in fused for token in _look_up(piece, ids, unknown, settings)]

    return UnigramModel(lambda p: scores.get(p, unknown_score if len(p) == 1 else None), to_ids)


def _look_up(piece: str, ids: dict[str, int], unknown: int | None, settings: Settings) -> list[int]:
    """A piece's token; failing that its bytes, the unknown token, or nothing."""
    if piece in ids:
        return [ids[piece]]
    fallback = [f"<0x{byte:02X}>" for byte in piece.encode()]
    if settings["byte_fallback"] and all(byte in ids for byte in fallback):
        return [ids[byte] for byte in fallback]
    return [] if unknown is None else [unknown]


def _fused(tokens: list[int], unknown: int | None) -> list[int]:
    """The tokens, with each run of unknown ones made one."""
    return [t for token, run in groupby(tokens) for t in ([token] if token == unknown else run)]
