"""All that is known of one model. What is not known is None."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tokenprism.models.framings import Framing
from tokenprism.models.prices import ListPrice, OwnPrice, Prices, listed_prices
from tokenprism.tokenizers.catalog import Entry

ModelKind = Literal["chat", "completion", "embedding", "reranker", "encoder", "media", "encoding"]
"""A "media" model makes or hears pictures and sound. An "encoding" is a vocabulary alone."""


class Limits(NamedTuple):
    """In tokens, but for `batch_inputs`. None is unknown, and never counts as met."""

    window: int | None = None
    """Input and reply together."""
    input: int | None = None
    output: int | None = None
    batch_tokens: int | None = None
    """All the inputs of one embeddings request together."""
    batch_inputs: int | None = None
    shortest_cached: int | None = None
    """The shortest prefix that the provider caches."""

    @classmethod
    def shared(cls, window: int) -> "Limits":
        """Of a model with open weights, where input and reply may divide the window freely."""
        return cls(window, window, window)


@dataclass(frozen=True, repr=False)
class Model:
    name: str
    title: str
    tokenizer: Entry
    maker: str | None = None
    kind: ModelKind = "encoding"
    current: bool = False
    """Its maker's newest of its class. Lists lead with these."""
    estimate: str | None = None
    """Why counts are estimates, where `tokenizer` is only related to the model's own."""
    framing: Framing | None = None
    takes_images: bool | None = None
    image_rule: str | None = None
    """A key of `tokenprism.images.catalog.RULES`."""
    image_estimate: str | None = None
    """Why picture counts are estimates, where `image_rule` is a related model's."""
    limits: Limits = field(default_factory=Limits)
    cache_step: int = 1
    """Cached input is a multiple of this."""
    priced_as: ListPrice | OwnPrice | None = None
    aliases: tuple[str, ...] = ()
    open_weights: bool = False
    """Hosts serve it under names that add a size or a quantization."""

    def __repr__(self) -> str:
        return f"<Model {self.name!r}>"

    @property
    def price(self) -> Prices | None:
        """Today's rates for a short request."""
        return self.price_at(0)

    def price_at(self, input_tokens: int) -> Prices | None:
        """Today's rates for a request of this size: a long one can be in a dearer tier."""
        return listed_prices(self.priced_as, input_tokens) if self.priced_as else None

    @property
    def context(self) -> int | None:
        """For a model that takes each text whole and writes no reply: the most it keeps of one."""
        return self.limits.input if self.kind in ("embedding", "reranker", "encoder") else None

    def cacheable(self, prefix_tokens: int) -> int:
        """How much of a repeated prefix the provider is known to serve from its cache."""
        shortest = self.limits.shortest_cached
        if shortest is None or prefix_tokens < shortest:
            return 0
        return prefix_tokens - prefix_tokens % self.cache_step
