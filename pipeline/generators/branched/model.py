"""P(reply) is the sum over presences of P(presence | history) P(reply | presence, history)."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor

from ...engine.modeling.attention import Memory
from ...engine.modeling.backbone import Backbone, zero_embedding
from ...engine.modeling.packing import Tokens
from ...engine.modeling.products import Weight
from ...engine.training.stepping import Losses
from ...engine.training.token_loss import Boosts, Prediction
from ...records import PRESENCES, Presence
from ..inputs import EncodedDialogue
from ..presence import presence_head, presence_log_probs, presence_loss
from ..settings import Lengths
from ..trainable import Start
from ..transformer import TransformerGenerator, encode_row
from .layout import FIRST_BRANCH_ROLE, SEES_USER, Batch, pack
from .pointer import Pointer, Sources, Written
from .settings import BranchedSettings

if TYPE_CHECKING:
    from ...engine.decoding.cache import Beams

# To score and to search, a batch holds each reply once under each presence.
_EACH_ONCE = slice(None, None, len(PRESENCES))
# The pointer learnt from replies whose context called for their presence. A forced presence has
# no such help, least of all `user`, so the search scales the boosts.
_FORCED_STRENGTHS = {"user": 3.0, "robot": 1.5, "none": 1.0}


class Encoding(NamedTuple):
    states: Tensor  # [tokens, width]
    memory: Memory
    presence: Tensor  # [replies, 3] log-probabilities
    sources: Sources  # a row a reply: what the pointer points at


class Branched(TransformerGenerator):
    def __init__(self, backbone: Backbone, settings: BranchedSettings, lengths: Lengths) -> None:
        super().__init__(backbone, settings, lengths)
        self.pack = pack
        self.added["roles"] = zero_embedding(FIRST_BRANCH_ROLE + len(PRESENCES), backbone.width)
        self.added["pointer"] = Pointer(backbone.width, backbone.codec)
        self.added["presence"] = presence_head(backbone.width)

    @property
    def pointer(self) -> Pointer:
        return self.added["pointer"]  # type: ignore[return-value]

    def pack_to_score(self, examples: Sequence[EncodedDialogue]) -> Batch:
        return pack(examples, every_presence=True)

    def encode(self, batch: Batch, force: Presence | None = None) -> Encoding:
        ids, views = batch.tokens.ids, batch.replies.views
        states, memory = encode_row(self.backbone, batch, self.added["roles"](batch.tokens.marks))
        logits = self.added["presence"](states[views[:, -1, 1] - 1])  # the history's last token
        embeddings = self.backbone.embed(ids).detach()
        sources = self.pointer.sources(ids, embeddings, views[:, :2], self.inputs.lengths.profile)
        return Encoding(states, memory, presence_log_probs(logits, force), sources)

    def predict(self, batch: Batch, encoding: Encoding) -> Prediction:
        rows, owners = batch.replies.rows, batch.replies.owners
        states, sources = self.states_at(encoding.states, rows), encoding.sources.at(owners)
        written = self.pointer.read(batch.tokens.ids[rows], owners, sources)
        presences = batch.replies.presences[owners]
        return Prediction(states, self.pointer(states, sources, written, presences))

    def losses(self, batch: Batch, totals: Sequence[int]) -> Losses:
        """Each reply under its label, and the prediction of that label."""
        (tokens, replies), encoding = totals, self.encode(batch)
        objective, terms = self.token_losses(self.predict(batch, encoding), batch.replies, tokens)
        terms["presence"] = presence_loss(encoding.presence, batch.replies.presences, replies)
        return objective + self.settings.presence_weight * terms["presence"], terms

    def gold_log_probs(self, batch: Batch, encoding: Encoding, output_weight: Weight) -> Tensor:
        given = super().gold_log_probs(batch, encoding, output_weight).view(-1, len(PRESENCES))
        return (given + encoding.presence[_EACH_ONCE]).logsumexp(1)

    def start(
        self, batch: Batch, encoding: Encoding, beams: "Beams", force: Presence | None
    ) -> Start:
        presence, sources = encoding.presence[_EACH_ONCE], encoding.sources.at(_EACH_ONCE)
        groups = _group_presences(presence, beams.groups)
        presences = groups.repeat_interleave(beams.count // beams.groups, 1)  # [contexts, beams]
        users_words, _, trunk = batch.replies.views[_EACH_ONCE].unbind(1)
        prefixes = torch.stack([users_words[:, 0], trunk[:, 1]], 1)  # the two adjoin
        hidden = users_words.diff() * (presences != SEES_USER)
        cache = beams.cache(encoding.memory, prefixes, hidden=hidden)
        holds = presences.new_zeros(presences.numel(), sources.ids.shape[1], dtype=torch.bool)
        by_slot = Written(holds, holds[:, 0].clone())

        def step(ids: Tensor, slots: Tensor, parents: Tensor) -> Prediction:
            contexts, own = slots // beams.count, presences.flatten()[slots]
            positions = batch.replies.positions[_EACH_ONCE][contexts] + cache.written
            tokens = Tokens(ids, positions, FIRST_BRANCH_ROLE + own)
            roles = self.added["roles"](tokens.marks)
            states = self.states_of(tokens, roles, cache.advance(slots, parents))

            # The pointer follows what each beam has written.
            parent_slots = contexts * beams.count + parents.flatten()[slots]
            before, live = Written(*(part[parent_slots] for part in by_slot)), sources.at(contexts)
            written = self.pointer.read_on(before, ids, live)
            for store, part in zip(by_slot, written, strict=True):
                store[slots] = part
            boosted, values = self.pointer(states, live, written, own)
            return Prediction(states, Boosts(boosted, values * _FORCED_STRENGTHS[force or "none"]))

        return Start(step, presence, groups)


def _group_presences(presence: Tensor, groups: int) -> Tensor:
    """[contexts, groups]: the possible presences in turn, the likeliest first."""
    possible = presence.isfinite().sum(1, keepdim=True)  # one, if it is forced
    turns = torch.arange(groups, device=presence.device) % possible
    return presence.argsort(dim=1, descending=True, stable=True).gather(1, turns)


MODEL = Branched
