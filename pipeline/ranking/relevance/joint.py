"""Paper 1's relevance classifier (eq. 29), which encodes a reply together with Z."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from ...classifiers.inputs import Batch, Question
from ...classifiers.model import Classifier
from ...engine.modeling.devices import Worker
from ...records import Exchange

TRAINING_FALSE_REPLIES = 3  # they share Z's encoding with the true one, so they cost little
TRUE, FALSE = 1, 0


class Joint(Classifier):
    def losses(self, batch: Batch, totals: Sequence[int]) -> tuple[Tensor, dict[str, Tensor]]:
        """Eq. 30: the mean over the true replies, plus the mean over the false ones."""
        weights = torch.tensor([1 / TRAINING_FALSE_REPLIES, 1.0], device=batch.labels.device)
        contexts = totals[0] / (1 + TRAINING_FALSE_REPLIES)
        loss = F.cross_entropy(self(batch), batch.labels, weights, reduction="sum") / contexts
        return loss, {"loss": loss}


def about_z(exchange: Exchange, replies: Sequence[str], labels: Sequence[int] = ()) -> Question:
    """Z is both profiles, and the history without the user's last turn."""
    return Question(exchange, exchange.turn - 1, replies, labels)


def joint_log_odds(
    model: Classifier,
    exchanges: Sequence[Exchange],
    replies: Sequence[Sequence[str]],
    worker: Worker,
) -> Tensor:
    """[replies]: that each belongs with the Z of its exchange."""
    log_probs = model.log_probs(model.encode(list(map(about_z, exchanges, replies))), worker)
    return log_probs[:, TRUE] - log_probs[:, FALSE]
