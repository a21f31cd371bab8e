"""BPDG, from the fusion of a reply's attentions (eq. 22) to its loss (eq. 25).

One causal stack encodes both profiles and the context, and then the reply. In every layer the
reply attends apart to itself, the user's profile, the robot's and the context. That gives O_prev,
O_U, O_R and O_C, in this order, less the profiles that a system does not see.
"""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self

import torch
import torch.nn.functional as F
from msgspec.structs import asdict
from torch import Tensor

from ...engine.modeling.attention import Memory, fused_attention
from ...engine.modeling.backbone import Backbone
from ...engine.modeling.packing import Tokens, span_means
from ...engine.training.stepping import Losses
from ...engine.training.token_loss import Prediction
from ...records import PRESENCES, Dialogue, Dialogues, Presence
from ..presence import presence_head, presence_log_probs, presence_loss
from ..settings import GeneratorSettings, Lengths, MemorySource
from ..trainable import Start, Term
from ..transformer import TransformerGenerator, encode_row, start_backbone
from .attributes import AttributeTable, SpeakerEmbedding, common_values
from .layout import Batch, Example, pack
from .settings import BpdgSettings

if TYPE_CHECKING:
    from ...engine.decoding.cache import Beams

_USER, _NONE = PRESENCES.index("user"), PRESENCES.index("none")


def fusion_weights(settings: BpdgSettings, presence: Tensor | None, like: Tensor) -> Tensor:
    """[replies, outputs]: (1, alpha, beta, 1 + gamma) / 3 of eq. 22, or a rival's weights.

    `presence` is log alpha, beta and gamma; `like` has a row for each reply.
    """
    views = settings.profile_count + 1
    if settings.fusion == "average":
        return like.new_full((len(like), views + 1), 1 / (views + 1), dtype=torch.float32)
    if presence is not None:
        shares = presence.exp()[:, -views:]
    else:
        share = 1 / views if settings.fusion == "mean" else 1.0
        shares = like.new_full((len(like), views), share, dtype=torch.float32)
    # O_prev and O_C are always there in full; the shares come on top.
    return torch.cat([torch.ones_like(shares[:, :1]), shares[:, :-1], 1 + shares[:, -1:]], 1) / 3


def fuse(settings: BpdgSettings, weights: Tensor, outputs: Sequence[Tensor]) -> Tensor:
    """Eq. 22. Weights are [tokens, outputs], and each output [tokens, heads, head width]."""
    own, *views = outputs
    if settings.fusion == "max":
        return (own + views[-1] + torch.stack(views).amax(0)) / 3
    own_weight, *view_weights = weights.to(own.dtype)[:, :, None, None].unbind(1)
    fused = own * own_weight
    for output, weight in zip(views, view_weights, strict=True):
        fused = torch.addcmul(fused, output, weight)
    return fused


class Encoding(NamedTuple):
    states: Tensor  # [tokens, width]
    memory: Memory
    presence: Tensor | None  # [replies, 3]: log alpha, beta and gamma
    weights: Tensor  # [replies, outputs]: of the fusion


class Bpdg(TransformerGenerator):
    example, stored = Example, ("memory", "attribute_values")

    def __init__(
        self,
        backbone: Backbone,
        settings: BpdgSettings,
        lengths: Lengths,
        memory: MemorySource,
        attribute_values: list[str],
    ) -> None:
        super().__init__(backbone, settings, lengths)
        settings.require_backbone(backbone.model_type, memory)
        self.memory, self.attribute_values = memory, attribute_values
        self.pack = partial(pack, settings=settings)
        self._attributes = AttributeTable(attribute_values)
        if settings.fusion == "presence":
            self.added["presence"] = presence_head(backbone.width)
        if settings.attribute_embeddings:
            self.added["speakers"] = SpeakerEmbedding(self._attributes, backbone.width)
        if settings.separate_encoder:
            self.added["encoder"] = Backbone(deepcopy(backbone.model.base_model), backbone.codec)

    @classmethod
    def untrained(
        cls,
        settings: BpdgSettings,
        shared: GeneratorSettings,
        lengths: Lengths,
        dialogues: Dialogues,
        seed: int,
    ) -> Self:
        profiles = (profile for dialogue in dialogues() for profile in dialogue.profiles)
        values = common_values(profiles) if settings.attribute_embeddings else []
        backbone = start_backbone(shared, settings.pretrained, dialogues)
        return cls(backbone, settings, lengths, shared.memory, values)

    def examples(
        self, dialogues: Sequence[Dialogue], replies: Sequence[Iterable[int]] | None = None
    ) -> list[Example]:
        examples = []
        for dialogue, ids in zip(dialogues, self.inputs.encode(dialogues, replies), strict=True):
            rows = [self._attributes.rows(profile) for profile in dialogue.profiles]
            has_sentences = [bool(profile.sentences) for profile in dialogue.profiles]
            examples.append(Example(**asdict(ids), attributes=rows, has_sentences=has_sentences))
        return examples

    def encode(self, batch: Batch, force: Presence | None = None) -> Encoding:
        settings = self.settings
        encoder = self.added["encoder"] if settings.separate_encoder else self.backbone
        speakers = self._speaker_embeddings(batch) if settings.attribute_embeddings else None
        states, memory = encode_row(encoder, batch, speakers)  # type: ignore[arg-type]
        if self.memory == "final":
            memory = self.backbone.memory_of(states)
        presence = self._presence(batch, states, force) if settings.fusion == "presence" else None
        weights = fusion_weights(settings, presence, batch.replies.positions)
        return Encoding(states, memory, presence, weights)

    def _speaker_embeddings(self, batch: Batch) -> Tensor:
        """Eq. 5, [tokens, width]: each token of the context carries its speaker's attributes."""
        with torch.no_grad():
            words = span_means(self.backbone.embed(batch.tokens.ids), batch.profiles)
        speakers = self.added["speakers"](batch.attributes, words * batch.has_sentences[:, None])
        return F.embedding(batch.tokens.marks, F.pad(speakers, (0, 0, 1, 0)))  # row 0: no speaker

    def _presence(self, batch: Batch, states: Tensor, force: Presence | None) -> Tensor:
        """Eq. 18, from the context alone: O_C has seen the reply."""
        logits = self.added["presence"](span_means(states, batch.replies.views[:, -1]))
        if self.settings.profiles == "robot":  # alpha is 0
            logits = F.pad(logits[:, 1:], (1, 0), value=float("-inf"))
        return presence_log_probs(logits, force)

    def predict(self, batch: Batch, encoding: Encoding) -> Prediction:
        mix = partial(fuse, self.settings, encoding.weights.index_select(0, batch.replies.owners))
        router = fused_attention(batch.reply_route, encoding.memory, batch.into_views, mix)
        return Prediction(self.states_of(batch.reply_tokens, None, router))

    def losses(self, batch: Batch, totals: Sequence[int]) -> Losses:
        """Eq. 25: the reply's loss, lambda 1 times the context's, lambda 2 times the presence's."""
        tokens, replies, context_tokens = totals
        settings, encoding, context = self.settings, self.encode(batch), {}
        if settings.lm_weight:
            states = self.states_at(encoding.states, batch.context_rows)
            context["lm"] = Term(states, batch.context_ids, context_tokens, settings.lm_weight)
        prediction = self.predict(batch, encoding)
        objective, terms = self.token_losses(prediction, batch.replies, tokens, **context)
        if encoding.presence is not None:
            labels = batch.replies.presences
            if settings.profiles == "robot":
                labels = labels.masked_fill(labels == _USER, _NONE)
            terms["presence"] = presence_loss(encoding.presence, labels, replies)
            objective = objective + settings.presence_weight * terms["presence"]
        return objective, terms

    def start(
        self, batch: Batch, encoding: Encoding, beams: "Beams", force: Presence | None
    ) -> Start:
        views = batch.replies.views.unbind(1)
        cache = beams.cache(encoding.memory, torch.zeros_like(views[0]), views)  # with no prefix

        def step(ids: Tensor, slots: Tensor, parents: Tensor) -> Prediction:
            contexts = slots // beams.count
            tokens = Tokens(ids, batch.replies.positions[contexts] + cache.written, contexts)
            mix = partial(fuse, self.settings, encoding.weights[contexts])
            return Prediction(self.states_of(tokens, None, cache.advance(slots, parents, mix)))

        return Start(step, encoding.presence)


MODEL = Bpdg
