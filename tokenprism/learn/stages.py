"""A text after each stage of a tokenizer."""

from dataclasses import dataclass

from tokenprism.learn.limits import MAX_DRAWN_CHARACTERS, checked_text
from tokenprism.learn.wording import counted
from tokenprism.tokenizers.base import Tokenizer


@dataclass(frozen=True)
class Stage:
    """A stage gives either stretches of text or token IDs."""

    name: str
    effect: str
    texts: tuple[str, ...] = ()
    ids: tuple[int, ...] = ()


def stages(tokenizer: Tokenizer, text: str) -> tuple[Stage, Stage, Stage, Stage]:
    """The text after normalizing, pre-splitting, the model and added tokens.

    >>> stages(load("llama3"), "It's 2027")[1].texts
    ('It', "'s", ' ', '202', '7')
    """
    text = checked_text(text, MAX_DRAWN_CHARACTERS, "Stages")
    # First, because the adapter turns a faulty file's panic into a clear error.
    ids = tuple(tokenizer.encode(text))
    framed = tuple(tokenizer.encode(text, added=True))
    normalized = tokenizer.normalize(text)
    words = tuple(word.text for word in tokenizer.pre_split(text))

    normalizing = "None: the text goes on exactly as typed."
    if tokenizer.stage_names.normalizer:
        outcome = "This text stays the same." if normalized == text else "This text changes."
        normalizing = f"Rule: {tokenizer.stage_names.normalizer}. {outcome}"
    splitting = "None: only the vocabulary decides where a token ends."
    if tokenizer.stage_names.splitter:
        splitting = f"Rule: {tokenizer.stage_names.splitter}. No token can cross these cuts."
    adding = "None: nothing is put around a plain text."
    if framed != ids:
        adding = f"{counted(len(framed) - len(ids), 'token')} that you did not type, for the model."
    return (
        Stage("Normalize", normalizing, texts=(normalized,)),
        Stage("Pre-split", f"{counted(len(words), 'piece')}. {splitting}", texts=words),
        Stage("Model", f"{counted(len(ids), 'token')}, by {tokenizer.stage_names.model}.", ids=ids),
        Stage("Add tokens", adding, ids=framed),
    )
