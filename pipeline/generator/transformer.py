"""The transformer generator: one causal stack reads profiles and context, and writes the reply."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..modeling.attention import Memory, Router, fused_attention, self_attention
from ..modeling.backbone import Backbone, zero_embedding
from ..modeling.packing import Tokens, span_means
from ..records import PRESENCES, Presence
from .attributes import SpeakerEmbedding
from .batches import Batch
from .branched_layout import FIRST_BRANCH_ROLE, pack_branched
from .concatenated_layout import ROLES, pack_concatenated
from .fit_checks import require_fit
from .fused_layout import pack_fused
from .fusion import fuse, output_weights, presence_labels, presence_log_probs
from .inputs import EncodedDialogue, InputBuilder
from .pointer import Pointer, Sources
from .settings import Architecture, MemorySource
from .token_loss import Boosts, reply_losses


class Encoding(NamedTuple):
    states: Tensor  # [tokens, width]
    memory: Memory
    presence: Tensor | None = None  # [replies, 3]: log alpha, beta and gamma
    weights: Tensor | None = None  # [replies, outputs]: of the fusion
    sources: Sources | None = None  # a row a reply: what the pointer points at


class TransformerGenerator(nn.Module):
    def __init__(
        self,
        backbone: Backbone,
        architecture: Architecture,
        inputs: InputBuilder,
        memory: MemorySource = "layer",
    ) -> None:
        super().__init__()
        require_fit(backbone.model_type, backbone.window, architecture, inputs.lengths, memory)
        self.backbone, self.architecture, self.inputs = backbone, architecture, inputs
        self.memory: MemorySource = memory
        width = backbone.width
        self.added = nn.ModuleDict()
        if architecture.kind == "concatenated":
            self.added["roles"] = zero_embedding(len(ROLES), width)
        if architecture.kind == "branched":
            self.added["roles"] = zero_embedding(FIRST_BRANCH_ROLE + len(PRESENCES), width)
            self.added["pointer"] = Pointer(width, inputs.codec)
        if architecture.choice_weight:
            self.added["choice"] = nn.Linear(width, 1, bias=False)
        if architecture.predicts_presence:
            self.added["presence"] = nn.Sequential(
                nn.Linear(width, width), nn.Tanh(), nn.Linear(width, len(PRESENCES))
            )
        if architecture.attribute_embeddings:
            self.added["speakers"] = SpeakerEmbedding(inputs.attributes, width)
        if architecture.separate_encoder:
            self.added["encoder"] = Backbone(deepcopy(backbone.model.base_model), backbone.codec)

    def pack(self, dialogues: Sequence[EncodedDialogue]) -> Batch:
        count = self.architecture.profile_count
        if self.architecture.kind == "branched":
            return pack_branched(dialogues, every_presence=False)
        if self.architecture.kind == "concatenated":
            return pack_concatenated(dialogues, count)
        return pack_fused(dialogues, count, bool(count or self.architecture.attribute_embeddings))

    def encode(self, batch: Batch, force: Presence | None = None) -> Encoding:
        encoder = self.added["encoder"] if self.architecture.separate_encoder else self.backbone
        memory: Memory = []
        states = encoder(
            batch.tokens, self._mark_embeddings(batch), self_attention(batch.route, memory)
        )
        if self.architecture.kind == "branched":  # from the last token of the history
            logits = self.added["presence"](states[batch.replies.views[:, -1, 1] - 1])
            shares = presence_log_probs(logits, self.architecture, force)
            return Encoding(states, memory, shares, sources=self._sources(batch))
        if batch.fusion is None:
            return Encoding(states, memory)
        if self.memory == "final":
            memory = self.backbone.memory_of(states)
        presence = None
        if self.architecture.fusion == "presence":
            # Eq. 18 pools the context alone: O_C has seen the reply.
            logits = self.added["presence"](span_means(states, batch.replies.views[:, -1]))
            presence = presence_log_probs(logits, self.architecture, force)
        weights = output_weights(self.architecture, presence, batch.replies.positions)
        return Encoding(states, memory, presence, weights)

    @property
    def pointer(self) -> Any:
        return self.added["pointer"]

    def _sources(self, batch: Batch) -> Sources:
        ids, profiles = batch.tokens.ids, batch.replies.views[:, :2]
        embeddings = self.backbone.embed(ids).detach()
        return self.pointer.sources(ids, embeddings, profiles, self.inputs.lengths.profile)

    def _mark_embeddings(self, batch: Batch) -> Tensor | None:
        if batch.fusion is None:
            return self.added["roles"](batch.tokens.marks)
        if not self.architecture.attribute_embeddings:
            return None
        with torch.no_grad():
            words = span_means(self.backbone.embed(batch.tokens.ids), batch.fusion.profiles)
        words = words * batch.fusion.has_sentences[:, None]
        speakers = self.added["speakers"](batch.fusion.attributes, words)
        return F.embedding(batch.tokens.marks, F.pad(speakers, (0, 0, 1, 0)))  # row 0: no speaker

    def output_weight(self) -> Tensor:
        return self.backbone.output_weight()

    def reply_states(self, batch: Batch, encoding: Encoding) -> Tensor:
        """What the output layer predicts the gold replies' tokens from, [targets, width]."""
        if batch.fusion is None or encoding.weights is None:
            states = encoding.states.index_select(0, batch.replies.targets.rows)
        else:
            weights = encoding.weights.index_select(0, batch.replies.owners)
            mix = partial(fuse, weights=weights, architecture=self.architecture)
            router = fused_attention(
                batch.fusion.own, encoding.memory, batch.fusion.into_views, mix
            )
            states = self.backbone(batch.fusion.tokens, None, router)
        return self.backbone.output_inputs(states)

    def reply_boosts(self, batch: Batch, encoding: Encoding, states: Tensor) -> Boosts | None:
        """What the pointer adds to the logits of these `reply_states`."""
        if encoding.sources is None:
            return None
        replies, owners = batch.replies, batch.replies.owners
        sources = encoding.sources.at(owners)
        written = self.pointer.read(batch.tokens.ids[replies.targets.rows], owners, sources)
        return self.pointer(states, sources, written, replies.presences[owners])

    def continue_replies(self, tokens: Tokens, router: Router) -> Tensor:
        """The same for one more token of each reply that is being written."""
        roles = self.added["roles"](tokens.marks) if "roles" in self.added else None
        return self.backbone.output_inputs(self.backbone(tokens, roles, router))

    def losses(self, batch: Batch, totals: Sequence[int]) -> tuple[Tensor, dict[str, Tensor]]:
        """Paper 1's eq. 25 plus paper 2's eq. 2, and its terms: this batch's part of each mean."""
        architecture, encoding, reply_count = self.architecture, self.encode(batch), totals[2]
        context = None
        if batch.fusion and architecture.lm_weight:
            rows, ids = batch.fusion.context_targets
            context = self.backbone.output_inputs(encoding.states.index_select(0, rows)), ids
        states = self.reply_states(batch, encoding)
        boosts = self.reply_boosts(batch, encoding, states)
        objective, terms = reply_losses(
            states, self.output_weight(), batch.replies, architecture, totals, context, boosts
        )
        if encoding.presence is not None:
            labels = presence_labels(batch.replies.presences, architecture)
            terms["presence"] = -encoding.presence.gather(1, labels[:, None]).sum() / reply_count
            objective = objective + architecture.presence_weight * terms["presence"]
        if batch.choices is not None:
            scores = self.added["choice"](F.embedding(batch.choices, encoding.states))[:, :, 0]
            terms["choice"] = -scores.float().log_softmax(1)[:, 0].sum() / reply_count
            objective = objective + architecture.choice_weight * terms["choice"]
        return objective, terms
