"""Merge trees, as nested boxes: the smallest tokens on top, each final token at the bottom."""

from collections.abc import Sequence

from components.learn.drawing import scrolling
from components.widgets.token_html import chip_html
from tokenprism.learn.merging import Node
from tokenprism.tokenizers.base import Tokenizer


def forest_html(tokenizer: Tokenizer, trees: Sequence[Node], step: int) -> str:
    """One tree for each final token. What is made after `step` is drawn hollow."""
    return scrolling("Merge tree", "".join(_node(tokenizer, t, step) for t in trees), "forest")


def _node(tokenizer: Tokenizer, node: Node, step: int) -> str:
    if not node.children:
        return f'<div class="node">{chip_html(tokenizer, node.token, below="")}</div>'
    when = "later" if node.step > step else "newest" if node.step == step else "made"
    children = "".join(_node(tokenizer, child, step) for child in node.children)
    made = chip_html(tokenizer, node.token, "whole" if node.rank is None else str(node.rank))
    return f'<div class="node {when}"><div class="children">{children}</div>{made}</div>'
