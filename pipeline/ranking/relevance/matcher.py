"""The relevance classifier's model: it encodes every text on its own, and then compares them.

So a text is encoded once however many contexts hold it, and the replies of the other dialogues in
a step serve as false ones at almost no cost.
"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ...classifiers.settings import ClassifierLengths
from ...engine.modeling.attention import self_attention
from ...engine.modeling.backbone import Backbone
from ...engine.modeling.devices import Worker
from ...engine.modeling.folder import load_with_backbone, save_with_backbone
from ...records import Exchange
from ...sampling import chunks
from .inputs import (
    LAST_TURN,
    PARTS,
    ROBOT_FACT,
    Batch,
    Example,
    encode_exchanges,
    in_one_pass,
    pack,
)

_MEASURES = 4
_CONTEXTS_AT_ONCE = 4  # the comparisons grow with its square
# What we add is stored divided by these, so that at the backbone's learning rate it moves further.
_GAINS = {"salience": 3, "answers": 20, "prior": 30, "weights": 100, "biases": 100}


class Matcher(nn.Module):
    def __init__(self, backbone: Backbone, lengths: ClassifierLengths) -> None:
        super().__init__()
        lengths.require_window(backbone.window)
        self.backbone, self.lengths, width = backbone, lengths, backbone.width
        # [without and with the last turn, highest and mean of a part, parts, measures]. From this
        # start a sentence encoder ranks well before any training.
        weights = torch.zeros(2, 2, len(PARTS), _MEASURES)
        weights[:, 0] = 0.5
        weights[:, 0, [ROBOT_FACT, LAST_TURN]] = 2.0
        starts = {
            "salience": torch.zeros(width),
            "answers": torch.zeros(width, width),
            "prior": torch.zeros(width),
            "weights": weights,
            "biases": torch.tensor([-4.0, -6.0]),
        }
        self.added = nn.ParameterDict({name: starts[name] / _GAINS[name] for name in _GAINS})

    packer = staticmethod(in_one_pass)

    def encode(self, exchanges: Sequence[Exchange], replies: Sequence[Sequence[str]]) -> Example:
        return encode_exchanges(exchanges, replies, self.backbone.codec, self.lengths)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Every reply against every context of the batch.

        Gives [contexts, replies, 2] log-odds, without the last turn and with it; and [contexts,
        replies, parts] how closely the reply's words match the nearest text of each part.
        """
        types = torch.zeros_like(batch.tokens.ids)
        states = self.backbone(batch.tokens, None, self_attention(batch.route), types).float()
        added = {name: self.added[name] * gain for name, gain in _GAINS.items()}
        with torch.autocast(states.device.type, enabled=False):
            means = F.normalize((states[batch.places] * batch.is_real[..., None]).sum(1), dim=1)
            replies, answers = means[batch.replies], means + means @ added["answers"]
            words = _word_matches(states, added["salience"], batch)
            measures = torch.stack([*words, means @ replies.T, answers @ replies.T], 2)

            is_member = (batch.contexts >= 0)[..., None, None]
            members = measures[batch.contexts] * is_member  # [contexts, parts, members, replies, m]
            highest = members.amax(2).clamp(min=0)  # as it would be beside any padding
            pooled = torch.stack([highest, members.sum(2) / is_member.sum(2).clamp(min=1)])
            by_part = torch.einsum("kcprm,vkpm->vcrp", pooled, added["weights"])
            log_odds = torch.stack([by_part[0, ..., :LAST_TURN].sum(2), by_part[1].sum(2)], 2)
            offsets = added["biases"] + (replies @ added["prior"])[:, None]
            return log_odds + offsets, pooled[0, ..., 1].transpose(1, 2)

    def losses(self, batch: Batch, totals: Sequence[int]) -> tuple[Tensor, dict[str, Tensor]]:
        """Eq. 30 with both classes weighed equally, and the choice of the true reply."""
        log_odds, _ = self(batch)
        true = log_odds.diagonal().T
        is_true = torch.eye(len(true), dtype=torch.bool, device=true.device)[..., None]
        is_false = batch.dialogues[:, None] != batch.dialogues
        is_false = (is_false & (batch.replies[:, None] != batch.replies))[..., None]
        false = (F.softplus(log_odds) * is_false).sum(1) / is_false.sum(1).clamp(min=1)
        balanced = (F.softplus(-true) + false).mean(1).sum() / 2
        rivals = log_odds.masked_fill(~(is_true | is_false), -torch.inf)
        ranking = (rivals.logsumexp(1) - true).mean(1).sum()
        loss = (balanced + ranking) / totals[0]
        return loss, {"loss": loss, "ranking": ranking / totals[0]}

    @torch.inference_mode()
    def match(
        self, exchanges: Sequence[Exchange], replies: Sequence[Sequence[str]], worker: Worker
    ) -> tuple[Tensor, Tensor]:
        """As `forward`, for each reply with its own context alone: [replies, ...], on the CPU."""
        self.eval().to(worker.device)
        log_odds, closeness = list[Tensor](), list[Tensor]()
        for part in zip(
            *(chunks(own, _CONTEXTS_AT_ONCE) for own in (exchanges, replies)), strict=True
        ):
            batch = worker.move(pack([self.encode(*part)]))
            own = batch.owners, torch.arange(len(batch.owners), device=worker.device)
            for results, every_pair in zip((log_odds, closeness), self(batch), strict=True):
                results.append(every_pair[own])
        return torch.cat(log_odds).cpu(), torch.cat(closeness).cpu()

    def save(self, folder: Path) -> None:
        description = {"lengths": asdict(self.lengths)}
        save_with_backbone(folder, "matcher", self.backbone, self.added, description)

    @classmethod
    def load(cls, folder: Path) -> "Matcher":
        backbone, added, description = load_with_backbone(folder, "matcher")
        matcher = cls(backbone, ClassifierLengths(**description["lengths"]))
        matcher.added.load_state_dict(added)
        return matcher.eval()


def _word_matches(states: Tensor, salience: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """[texts, replies], twice: over a reply's tokens, the mean cosine with the text's nearest.

    The second takes its cube, so that mainly equal words count.
    """
    is_real = batch.is_real[batch.replies]
    owners, tokens = is_real.nonzero()[:, 0], batch.places[batch.replies][is_real]
    # A sentence encoder gives its telling words the longer vectors.
    weights = (states[tokens] @ salience).exp() * states[tokens].detach().square().sum(1)
    shares = F.one_hot(owners, len(is_real)) * weights[:, None]
    shares, unit = shares / shares.sum(0), F.normalize(states, dim=1)
    nearest = (unit @ unit[tokens].T)[batch.places].max(1).values  # [texts, replies' tokens]
    return nearest @ shares, 2 * nearest.clamp(min=0) ** 3 @ shares
