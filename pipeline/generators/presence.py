"""The prediction of whose profile a reply will mention."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..records import PRESENCES, Presence


def presence_head(width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, len(PRESENCES)))


def presence_log_probs(logits: Tensor, force: Presence | None = None) -> Tensor:
    """[replies, 3]: of user, robot and none."""
    if force:
        forced = torch.full_like(logits[:, 0], PRESENCES.index(force), dtype=torch.long)
        return F.one_hot(forced, len(PRESENCES)).float().log()
    return logits.float().log_softmax(1)


def presence_loss(log_probs: Tensor, labels: Tensor, replies: int) -> Tensor:
    return -log_probs.gather(1, labels[:, None]).sum() / replies
