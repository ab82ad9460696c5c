"""How a tokenizer's model arrives at its tokens, replayed on the real vocabulary."""

from dataclasses import dataclass

from tokenprism.errors import TokenprismError
from tokenprism.learn.limits import MAX_WALK_CHARACTERS, checked_text
from tokenprism.learn.merging import BpeWalk, walk_bpe
from tokenprism.learn.unigram import Cut, best_cuts
from tokenprism.learn.wordpiece import Bite, bites
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.stages import BpeModel, UnigramModel, Word, WordPieceModel

CUTS_SHOWN = 5


@dataclass(frozen=True)
class WordChoice:
    """A word, its tokens, and what was weighed: WordPiece's searches or Unigram's best cuts."""

    text: str
    ids: tuple[int, ...]
    bites: tuple[Bite, ...] = ()
    cuts: tuple[Cut, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class ChoiceWalk:
    model_name: str
    words: tuple[WordChoice, ...]

    @property
    def ids(self) -> list[int]:
        return [token for word in self.words for token in word.ids]


def walk(tokenizer: Tokenizer, text: str) -> BpeWalk | ChoiceWalk:
    """Replay the model on a short text. The result's `ids` are always the tokenizer's own.

    >>> steps = walk(load("llama3"), " red")
    >>> len(steps.moves), steps.ids
    (3, [2579])
    """
    text = checked_text(text, MAX_WALK_CHARACTERS, "Stepping through")
    expected = tokenizer.encode(text)
    model, words = tokenizer.inner_model, tokenizer.pre_split(text)
    replay: BpeWalk | ChoiceWalk
    if isinstance(model, BpeModel):
        replay = walk_bpe(model, words)
    elif isinstance(model, WordPieceModel):
        replay = ChoiceWalk("WordPiece", tuple(_reserved(w) or _wordpiece(model, w) for w in words))
    elif isinstance(model, UnigramModel):
        replay = ChoiceWalk("Unigram", tuple(_reserved(w) or _unigram(model, w) for w in words))
    else:
        raise TokenprismError(f"{tokenizer.name} only looks whole words up, so it has no steps.")
    if replay.ids != expected:
        raise TokenprismError(
            f"The steps would not end on the tokens that {tokenizer.name} gives, so they are not "
            "shown. This text meets a rule that the replay lacks."
        )
    return replay


def _reserved(word: Word) -> WordChoice | None:
    if word.reserved is None:
        return None
    return WordChoice(word.text, (word.reserved,), note="Picked out before the model runs.")


def _wordpiece(model: WordPieceModel, word: Word) -> WordChoice:
    if len(word.spelling) > model.longest_word:
        note = f"Words of over {model.longest_word} characters are not even tried."
        return WordChoice(word.text, (model.unknown,), note=note)
    searches = tuple(bites(word.spelling, model.ids.get, model.mark))
    found = tuple(bite.token for bite in searches if bite.token is not None)
    if len(found) < len(searches):
        note = "No token fits here, so the whole word becomes unknown."
        return WordChoice(word.text, (model.unknown,), searches, note=note)
    return WordChoice(word.text, found, searches)


def _unigram(model: UnigramModel, word: Word) -> WordChoice:
    cuts = tuple(best_cuts(word.spelling, model.find_score, CUTS_SHOWN))
    return WordChoice(word.text, tuple(model.to_ids(cuts[0].pieces)), cuts=cuts)
