"""What the trainer and the decoder ask of a family's model. They know nothing else about it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from ..engine.modeling.products import Weight, freeze_projections
from ..engine.training.stepping import Losses, Packer
from ..engine.training.token_loss import Prediction, Targets, fast_loss, token_log_probs
from ..records import Dialogue, Dialogues, Presence
from .batches import Replies, in_passes, stretch_pieces
from .inputs import EncodedDialogue, InputBuilder, as_rivals
from .settings import GeneratorSettings, Lengths

if TYPE_CHECKING:
    from ..engine.decoding.cache import Beams


class Start(NamedTuple):
    """A search that is about to write its first token."""

    step: Callable[[Tensor, Tensor, Tensor], Prediction]  # see `beam_search.Step`
    presence: Tensor | None = None  # [contexts, 3] log-probabilities, if the model predicts them
    group_presences: Tensor | None = None  # [contexts, groups], if each group writes under one


class Term(NamedTuple):
    """A mean loss over some tokens."""

    states: Tensor  # [tokens, width]
    ids: Tensor  # [tokens]: what they are to predict
    total: int  # such tokens in the whole step
    weight: float


class Trainable(nn.Module, ABC):
    """A batch has `replies` and `counts`. All else in it and in an encoding is the family's own."""

    example: type = EncodedDialogue  # what `examples` makes
    pieces = staticmethod(stretch_pieces)  # how a dialogue can be shared out among passes
    settings: Any
    inputs: InputBuilder
    window: int = 0  # the positions that it has, if it needs any
    logit_cap: float | None = None  # see `Prediction`
    pack: Callable[[Sequence[Any]], Any]  # from examples to a batch; no method, for `packer`'s sake

    @classmethod
    @abstractmethod
    def untrained(
        cls,
        settings: Any,
        shared: GeneratorSettings,
        lengths: Lengths,
        dialogues: Dialogues,
        seed: int,
    ) -> Self: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, settings: Any, lengths: Lengths) -> Self: ...

    @abstractmethod
    def save(self, folder: Path, description: dict[str, Any]) -> None: ...

    @abstractmethod
    def output_weight(self) -> Tensor:
        """[vocabulary, width]"""

    @abstractmethod
    def encode(self, batch: Any, force: Presence | None = None) -> Any:
        """The profiles and the contexts, once for all their replies."""

    @abstractmethod
    def predict(self, batch: Any, encoding: Any) -> Prediction:
        """A row for each token of the gold replies."""

    @abstractmethod
    def start(self, batch: Any, encoding: Any, beams: "Beams", force: Presence | None) -> Start:
        """Begin to write a reply in place of each gold one."""

    def freeze(self, in_int8: bool) -> None:
        """Get ready to decode under the present autocast, and never to train or move again."""
        freeze_projections(self, in_int8)

    def examples(
        self, dialogues: Sequence[Dialogue], replies: Sequence[Iterable[int]] | None = None
    ) -> Sequence[EncodedDialogue]:
        return self.inputs.encode(dialogues, replies)

    def training_examples(self, dialogues: Sequence[Dialogue], seed: int) -> Sequence[Any]:
        return self.examples(dialogues)

    @property
    def packer(self) -> Packer:
        return partial(in_passes, self.pack, self.pieces)

    def pack_to_score(self, examples: Sequence[Any]) -> Any:
        """For `gold_log_probs` and `start`, which may use no label."""
        return self.pack(examples)

    def pack_rivals(self, examples: Sequence[Any]) -> Any:
        """As `pack_to_score`, for examples that differ only in their last turn, the reply."""
        return self.pack_to_score([as_rivals(examples)])

    def gold_log_probs(self, batch: Any, encoding: Any, output_weight: Weight) -> Tensor:
        """[replies]"""
        replies = batch.replies
        tokens = token_log_probs(self.predict(batch, encoding), output_weight, replies.ids)
        return tokens.new_zeros(len(replies.positions)).index_add_(0, replies.owners, tokens)

    def losses(self, batch: Any, totals: Sequence[int]) -> Losses:
        """See `Stepper`. The first total is of the replies' tokens."""
        return self.token_losses(self.predict(batch, self.encode(batch)), batch.replies, totals[0])

    def token_losses(
        self, prediction: Prediction, replies: Replies, total: int, **further: Term
    ) -> Losses:
        """The replies' likelihood and unlikelihood, and further terms in the same pass."""
        terms = {"loss": Term(prediction.states, replies.ids, total, 1.0), **further}
        ids = torch.cat([term.ids for term in terms.values()])
        weights = [
            torch.full(term.ids.shape, term.weight / max(1, term.total), device=ids.device)
            for term in terms.values()
        ]
        states = torch.cat([term.states for term in terms.values()])
        objective, likelihood, unlikelihood = fast_loss(
            prediction._replace(states=states),
            self.output_weight(),
            Targets(ids, torch.cat(weights), replies.negatives, self.settings.unlikelihood_weight),
        )
        parts = zip(terms.items(), likelihood.split(list(map(len, weights))), strict=True)
        means = {name: part.sum() / max(1, term.total) for (name, term), part in parts}
        if self.settings.unlikelihood_weight:
            means["unlikelihood"] = unlikelihood.sum() / total
        return objective, means
