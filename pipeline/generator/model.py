"""The generator: one causal stack that reads profiles and context, and writes the reply."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..modeling.attention import Memory, Router, fused_attention, self_attention
from ..modeling.backbone import Backbone, zero_embedding
from ..modeling.folder import read_folder, write_folder
from ..modeling.packing import Tokens, span_means
from ..records import PRESENCES
from .attributes import AttributeTable, SpeakerEmbedding
from .batches import ROBOT, ROLES, Batch, pack_concatenated, pack_fused
from .inputs import EncodedDialogue, InputBuilder
from .settings import Architecture, Lengths
from .token_loss import target_log_probs, token_loss


class Encoding(NamedTuple):
    states: Tensor  # [tokens, width]
    memory: Memory
    presence_logits: Tensor | None  # [replies, 3]; None without fusion


def fusion_weights(presence_logits: Tensor) -> Tensor:
    """Eq. 22 over 3: the weights of O_prev, O_U, O_R and O_C, as [replies, 4]."""
    alpha, beta, gamma = presence_logits.float().softmax(1).unbind(1)
    return torch.stack([torch.ones_like(alpha), alpha, beta, 1 + gamma], 1) / 3


class Generator(nn.Module):
    def __init__(
        self,
        backbone: Backbone,
        architecture: Architecture,
        lengths: Lengths,
        attribute_values: Sequence[str] = (),
    ) -> None:
        super().__init__()
        prefix = lengths.context + 1 + (0 if architecture.fusion else lengths.profile + 1)
        self.longest_prefix = max(prefix, lengths.profile + 1)
        backbone.require_window(self.longest_prefix + lengths.turn + 1, "generator.lengths")
        self.backbone, self.architecture = backbone, architecture
        self.inputs = InputBuilder(backbone.codec, lengths, AttributeTable(attribute_values))
        width = backbone.width
        self.added = nn.ModuleDict()
        if architecture.fusion:
            self.added["presence"] = nn.Sequential(
                nn.Linear(width, width), nn.Tanh(), nn.Linear(width, len(PRESENCES))
            )
        else:
            self.added["roles"] = zero_embedding(len(ROLES), width)
        if architecture.attribute_embeddings:
            self.added["speakers"] = SpeakerEmbedding(self.inputs.attributes, width)

    @property
    def output_weight(self) -> Tensor:
        return self.backbone.model.get_output_embeddings().weight

    def pack(self, dialogues: Sequence[EncodedDialogue]) -> Batch:
        return (pack_fused if self.architecture.fusion else pack_concatenated)(dialogues)

    def encode(self, batch: Batch) -> Encoding:
        memory: Memory = []
        router = self_attention(batch.route, memory)
        states = self.backbone(batch.tokens, self._mark_embeddings(batch), router)
        if batch.fusion is None:
            return Encoding(states, memory, None)
        # Eq. 18 pools the context alone: O_C has seen the reply.
        contexts = span_means(states, batch.replies.views[:, 2])
        return Encoding(states, memory, self.added["presence"](contexts))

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

    def reply_states(self, batch: Batch, encoding: Encoding) -> Tensor:
        """The states that predict the gold replies' tokens, [targets, width]."""
        if batch.fusion is None or encoding.presence_logits is None:
            return encoding.states.index_select(0, batch.replies.targets.rows)
        weights = fusion_weights(encoding.presence_logits).index_select(0, batch.replies.owners)
        fusion = batch.fusion
        router = fused_attention(fusion.own, encoding.memory, fusion.into_views, weights)
        return self.backbone(fusion.tokens, None, router)

    def continue_replies(self, ids: Tensor, positions: Tensor, router: Router) -> Tensor:
        """The states after one more token of each reply that is being written."""
        tokens = Tokens(ids, positions, torch.full_like(ids, ROBOT))
        roles = None if self.architecture.fusion else self.added["roles"](tokens.marks)
        return self.backbone(tokens, roles, router)

    def gold_log_probs(self, batch: Batch, encoding: Encoding) -> Tensor:
        """[replies]: the log-probability of each gold reply and its end token."""
        replies, states = batch.replies, self.reply_states(batch, encoding)
        log_probs = target_log_probs(states, self.output_weight, replies.targets.ids)
        return log_probs.new_zeros(len(replies.positions)).index_add_(0, replies.owners, log_probs)

    def losses(self, batch: Batch, totals: Sequence[int]) -> tuple[Tensor, dict[str, Tensor]]:
        """Paper 1's eq. 25 plus paper 2's eq. 2, and its terms: this batch's part of each mean."""
        reply_tokens, context_tokens, reply_count = totals
        architecture, replies = self.architecture, batch.replies
        encoding = self.encode(batch)
        states, targets = self.reply_states(batch, encoding), replies.targets.ids
        own = len(targets)
        weights = torch.full((own,), 1 / reply_tokens, device=states.device)
        if batch.fusion and architecture.lm_weight:
            rows, ids = batch.fusion.context_targets
            states = torch.cat([states, encoding.states.index_select(0, rows)])
            targets = torch.cat([targets, ids])
            weights = F.pad(weights, (0, len(ids)), value=architecture.lm_weight / context_tokens)
        objective, likelihood, unlikelihood = token_loss(
            states,
            self.output_weight,
            targets,
            weights,
            replies.negatives,
            architecture.unlikelihood_weight,
        )
        terms = {"loss": likelihood[:own].sum() / reply_tokens}
        if architecture.unlikelihood_weight:
            terms["unlikelihood"] = unlikelihood.sum() / reply_tokens
        if architecture.lm_weight:
            terms["lm"] = likelihood[own:].sum() / context_tokens
        if encoding.presence_logits is not None:
            presence = F.cross_entropy(encoding.presence_logits, replies.presences, reduction="sum")
            terms["presence"] = presence / reply_count
            objective = objective + architecture.presence_weight * terms["presence"]
        return objective, terms

    def save(self, folder: Path) -> None:
        description = {
            "architecture": asdict(self.architecture),
            "lengths": asdict(self.inputs.lengths),
            "attribute_values": self.inputs.attributes.values,
        }
        write_folder(folder, "generator", self.backbone, self.added, description)

    @classmethod
    def load(cls, folder: Path) -> "Generator":
        backbone, added, description = read_folder(folder, "generator")
        generator = cls(
            backbone,
            Architecture(**description["architecture"]),
            Lengths(**description["lengths"]),
            description["attribute_values"],
        )
        generator.added.load_state_dict(added)
        return generator.eval()
