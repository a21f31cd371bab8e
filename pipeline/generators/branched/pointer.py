"""Raises or lowers the logits of each profile's words, by the presence that a reply is under.

A presence says whose words a reply holds, and attention alone does not learn that in one epoch.
The user's words are raised only where the reply speaks to the user, or "my brother" in their
profile would come out as the robot's brother.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ...engine.modeling.codec import Codec
from ...engine.training.token_loss import Boosts
from ...lexicon.pronouns import PRONOUNS
from ...records import PRESENCES

_SIDES = 2  # the user's profile and the robot's, in the order of `PRESENCES`
_NONE = PRESENCES.index("none")
_SENTENCE_ENDS = [*".?!。？！"]
_GAIN = 100  # a few numbers must move further than the backbone's, at the same learning rate


class Sources(NamedTuple):
    """The tokens of both profiles, for each reply or each of its tokens."""

    ids: Tensor  # [rows, sources]
    # [rows, sources, sides]: how telling each token is; 0 for the other side and for a repeat
    salience: Tensor

    def at(self, rows: Tensor | slice) -> "Sources":
        return Sources(self.ids[rows], self.salience[rows])


class Written(NamedTuple):
    """What the pointer knows of a reply so far."""

    holds: Tensor  # [rows, sources]: whether it has that token
    is_to_user: Tensor  # [rows]: whether the latest pronoun of its sentence is "you"


class Pointer(nn.Module):
    def __init__(self, width: int, codec: Codec) -> None:
        super().__init__()
        self.boundary = codec.turn_boundary()
        # For each token: 1 turns a reply to the user, -1 turns it away, and 0 leaves it.
        self.addressee: Tensor
        self.register_buffer("addressee", torch.zeros(codec.size, dtype=torch.int8))
        for words, turn in ((PRONOUNS["user"], 1), (PRONOUNS["robot"] + _SENTENCE_ENDS, -1)):
            spellings = codec.encode([*words, *map(str.capitalize, words)])
            self.addressee[[ids[0] for ids in spellings if len(ids) == 1]] = turn
        for mark in codec.tokenizer.encode_batch(_SENTENCE_ENDS, add_special_tokens=False):
            if len(mark.ids) == 1:  # without the space that `encode` puts first
                self.addressee[mark.ids] = -1
        self.addressee[self.boundary] = -1
        self.salience, self.gates = nn.Linear(width, 1), nn.Linear(width, _SIDES)
        for parameter in self.parameters():
            nn.init.zeros_(parameter)
        # [presence, side, its words or the end token, before and after a mention of that side]
        levels = torch.zeros(len(PRESENCES), _SIDES, 2, 2)
        levels[:, :, 0] = -1
        for side in range(_SIDES):
            levels[side, side] = torch.tensor([[2.0, 1.0], [-1.0, 0.0]])
        self.levels = nn.Parameter(levels / _GAIN)

    def sources(self, ids: Tensor, embeddings: Tensor, profiles: Tensor, longest: int) -> Sources:
        """From a row's tokens and their embeddings, and [replies, sides, 2] spans of it."""
        places = profiles[..., :1] + torch.arange(longest, device=ids.device)
        is_real, places = places < profiles[..., 1:], places.clamp(max=len(ids) - 1)
        own = ids[places]  # [replies, sides, longest]
        is_first = ~(own[..., None] == own[..., None, :]).tril(-1).any(3)
        salience = (3 * self.salience(_normalised(embeddings)))[places, 0].float().sigmoid()
        by_side = torch.eye(_SIDES, device=ids.device)[:, None]
        weights = (salience * is_real * is_first)[..., None] * by_side
        return Sources(own.flatten(1), weights.flatten(1, 2))

    def read(self, ids: Tensor, owners: Tensor, sources: Sources) -> Written:
        """At each token of replies laid end to end. Each opens with the boundary token."""
        seen = (ids[:, None] == sources.ids).cumsum(0)
        turns, places = self.addressee[ids], torch.arange(len(ids), device=ids.device)
        latest = (places * (turns != 0)).cummax(0).values
        return Written(seen > seen[torch.searchsorted(owners, owners)], turns[latest] > 0)

    def read_on(self, written: Written, ids: Tensor, sources: Sources) -> Written:
        """After one more token in each row."""
        is_to_user = written.is_to_user.where(self.addressee[ids] == 0, self.addressee[ids] > 0)
        return Written(written.holds | (ids[:, None] == sources.ids), is_to_user)

    def forward(
        self, states: Tensor, sources: Sources, written: Written, presences: Tensor
    ) -> Boosts:
        mentioned = (sources.salience * written.holds[..., None]).amax(1)  # [rows, sides]
        levels = self.levels * _GAIN
        before, after = levels[presences].unbind(3)
        words, end = torch.lerp(before, after, mentioned[..., None]).unbind(2)
        users_words = words[:, 0].where(written.is_to_user, levels[_NONE, 0, 0, 0])
        gates = self.gates(_normalised(states[:, : self.gates.in_features]))  # BERT's have one more
        words = torch.stack([users_words, words[:, 1]], 1) + gates
        values = (sources.salience * words[:, None]).sum(2) * ~written.holds
        ids = F.pad(sources.ids, (0, 1), value=self.boundary)
        return Boosts(ids, torch.cat([values, end.sum(1, keepdim=True)], 1))


def _normalised(vectors: Tensor) -> Tensor:
    return F.layer_norm(vectors, vectors.shape[-1:])
