"""How WordPiece and Unigram choose, word by word."""

from collections.abc import Iterator

from components.learn.drawing import labelled, line, paragraph
from components.widgets.token_html import box_html, chip_html, chips_html
from tokenprism.learn.walks import ChoiceWalk, WordChoice
from tokenprism.learn.wording import counted
from tokenprism.tokenizers.base import Tokenizer

_MISSES_SHOWN = 4
_IDEAS = {
    "WordPiece": "WordPiece does not merge. It takes the longest start of the word that is in its "
    "vocabulary, and goes on with the rest; ## marks a token that continues a word. "
    "What it tried in vain is struck out.",
    "Unigram": "Unigram does not merge. Each piece has a score, the logarithm of its probability, "
    "and of all the ways to cut a word the one with the highest total wins. A character that is "
    "in no piece scores lowest of all, and is lost unless the tokenizer falls back to bytes.",
}


def choices_html(tokenizer: Tokenizer, replay: ChoiceWalk) -> str:
    idea = paragraph(_IDEAS[replay.model_name], "idea")
    if not replay.words:
        return idea + paragraph("This tokenizer drops all of this text.", "lead")
    return idea + "".join(
        line([box_html(word.text)], "heading")
        + labelled([*_bites(tokenizer, word), *_cuts(word), _result(tokenizer, word)])
        for word in replay.words
    )


def _bites(tokenizer: Tokenizer, word: WordChoice) -> Iterator[tuple[str, str, str]]:
    for number, bite in enumerate(word.bites, start=1):
        tried = [box_html(miss, "miss") for miss in bite.misses]
        if len(tried) > _MISSES_SHOWN:
            tried[2:-1] = ["<span>…</span>"]
        found = [] if bite.token is None else [chip_html(tokenizer, bite.token, below="")]
        yield f"Search {number}", f"{len(bite.misses)} not in the vocabulary", line(tried + found)


def _cuts(word: WordChoice) -> Iterator[tuple[str, str, str]]:
    for place, cut in enumerate(word.cuts):
        scored = zip(cut.pieces, cut.scores, strict=True)
        pieces = line(box_html(text, below=f"{score:.2f}") for text, score in scored)
        yield f"Total {cut.total:.2f}", "Loses" if place else "Wins", pieces


def _result(tokenizer: Tokenizer, word: WordChoice) -> tuple[str, str, str]:
    return "Result", word.note or counted(len(word.ids), "token"), chips_html(tokenizer, word.ids)
