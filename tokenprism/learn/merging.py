"""BPE on a whole text: its words' steps in one order, and the trees that they build."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import merge as interleave
from itertools import pairwise
from math import inf

from tokenprism.learn.bpe import WordState, merge_steps
from tokenprism.tokenizers.stages import BpeModel, Word


@dataclass(frozen=True)
class Move:
    """Tokens `start` to `stop` of a word become `token`."""

    word: int
    start: int
    stop: int
    token: int
    rank: int | None  # None when the word is looked up whole
    result: WordState


@dataclass(frozen=True)
class Node:
    """A token, and those that it was merged from at step number `step`."""

    token: int
    step: int = 0
    rank: int | None = None
    children: tuple["Node", ...] = ()


@dataclass(frozen=True)
class BpeWalk:
    start: tuple[WordState, ...]  # one for each word
    moves: tuple[Move, ...]
    trees: tuple[Node, ...]  # one for each final token

    @property
    def ids(self) -> list[int]:
        return [token for word in self.words_after(len(self.moves)) for token in word.tokens]

    def words_after(self, steps: int) -> list[WordState]:
        words = list(self.start)
        for move in self.moves[:steps]:
            words[move.word] = move.result
        return words

    def move_after(self, steps: int) -> Move | None:
        return self.moves[steps] if steps < len(self.moves) else None


def walk_bpe(model: BpeModel, words: Sequence[Word]) -> BpeWalk:
    """Words never merge with each other, so their moves can be shown together, by rank."""
    steps = [list(merge_steps(_smallest_tokens(model, word), model.find_merge)) for word in words]
    by_word = (_moves(i, steps[i], model.find_whole(word.spelling)) for i, word in enumerate(words))
    moves = tuple(interleave(*by_word, key=lambda move: inf if move.rank is None else move.rank))
    start = tuple(word_steps[0] for word_steps in steps)
    return BpeWalk(start, moves, _trees(start, moves))


def _smallest_tokens(model: BpeModel, word: Word) -> list[int]:
    return model.smallest_tokens(word.spelling) if word.reserved is None else [word.reserved]


def _moves(word: int, steps: list[WordState], whole: int | None) -> Iterator[Move]:
    for before, after in pairwise(steps):
        if before.best is not None and (merge := before.merges[before.best]):
            yield Move(word, before.best, before.best + 2, merge.token, merge.rank, after)
    # Some vocabularies hold words that no chain of merges reaches.
    if whole is not None and steps[-1].tokens != (whole,):
        yield Move(word, 0, len(steps[-1].tokens), whole, None, WordState((whole,), (), best=None))


def _trees(start: Sequence[WordState], moves: Sequence[Move]) -> tuple[Node, ...]:
    words = [[Node(token) for token in word.tokens] for word in start]
    for step, move in enumerate(moves, start=1):
        nodes, merged = words[move.word], slice(move.start, move.stop)
        nodes[merged] = [Node(move.token, step, move.rank, tuple(nodes[merged]))]
    return tuple(node for nodes in words for node in nodes)
