"""The backbone as it is, with an embedding of each token's role."""

import random
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F
from msgspec.structs import asdict, replace
from torch import Tensor, nn

from ...engine.modeling.backbone import Backbone, zero_embedding
from ...engine.modeling.packing import Tokens
from ...engine.training.stepping import Losses
from ...engine.training.token_loss import Prediction
from ...records import Dialogue, Presence
from ..sequences import ROBOT, ROLES
from ..settings import Lengths
from ..trainable import Start
from ..transformer import Encoded, TransformerGenerator, encode_row
from .layout import Batch, Example, pack
from .settings import ConcatenatedSettings

if TYPE_CHECKING:
    from ...engine.decoding.cache import Beams


class Concatenated(TransformerGenerator):
    example = Example

    def __init__(
        self, backbone: Backbone, settings: ConcatenatedSettings, lengths: Lengths
    ) -> None:
        super().__init__(backbone, settings, lengths)
        self.pack = partial(pack, profile_count=settings.profile_count)
        self.added["roles"] = zero_embedding(len(ROLES), backbone.width)
        if settings.choice_weight:
            self.added["choice"] = nn.Linear(backbone.width, 1, bias=False)

    def examples(
        self, dialogues: Sequence[Dialogue], replies: Sequence[Iterable[int]] | None = None
    ) -> list[Example]:
        return [Example(**asdict(each)) for each in self.inputs.encode(dialogues, replies)]

    def training_examples(self, dialogues: Sequence[Dialogue], seed: int) -> list[Example]:
        examples = self.examples(dialogues)
        return _with_distractors(examples, seed) if self.settings.choice_weight else examples

    def encode(self, batch: Batch, force: Presence | None = None) -> Encoded:
        return encode_row(self.backbone, batch, self.added["roles"](batch.tokens.marks))

    def predict(self, batch: Batch, encoding: Encoded) -> Prediction:
        return Prediction(self.states_at(encoding.states, batch.replies.rows))

    def losses(self, batch: Batch, totals: Sequence[int]) -> Losses:
        (tokens, replies), encoding = totals, self.encode(batch)
        objective, terms = self.token_losses(self.predict(batch, encoding), batch.replies, tokens)
        if self.settings.choice_weight:
            scores = self.added["choice"](F.embedding(batch.choices, encoding.states))[:, :, 0]
            terms["choice"] = -scores.float().log_softmax(1)[:, 0].sum() / replies
            objective = objective + self.settings.choice_weight * terms["choice"]
        return objective, terms

    def start(
        self, batch: Batch, encoding: Encoded, beams: "Beams", force: Presence | None
    ) -> Start:
        cache = beams.cache(encoding.memory, batch.replies.views[:, 0])

        def step(ids: Tensor, slots: Tensor, parents: Tensor) -> Prediction:
            positions = batch.replies.positions[slots // beams.count] + cache.written
            tokens = Tokens(ids, positions, torch.full_like(ids, ROBOT))
            roles = self.added["roles"](tokens.marks)
            return Prediction(self.states_of(tokens, roles, cache.advance(slots, parents)))

        return Start(step)


def _with_distractors(dialogues: Sequence[Example], seed: int) -> list[Example]:
    """Give each turn a random turn of another of these dialogues, if there is another."""
    chance, count = random.Random(seed), len(dialogues)

    def stranger(index: int) -> list[int]:
        other = (index + chance.randrange(1, max(2, count))) % count
        return chance.choice(dialogues[other].turns)

    return [
        replace(dialogue, distractors=[stranger(index) for _ in dialogue.turns])
        for index, dialogue in enumerate(dialogues)
    ]


MODEL = Concatenated
