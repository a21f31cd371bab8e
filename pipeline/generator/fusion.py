"""How a reply's attention outputs become one (paper 1, eq. 22, and its rivals).

The outputs come in the order O_prev, O_U, O_R, O_C, less the profiles that a system does not see.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from ..records import PRESENCES, Presence
from .settings import Architecture

_USER, _NONE = PRESENCES.index("user"), PRESENCES.index("none")


def presence_log_probs(
    logits: Tensor, architecture: Architecture, force: Presence | None = None
) -> Tensor:
    """log alpha, beta and gamma, [replies, 3]. Without the user's profile, alpha is 0."""
    if force:
        forced = torch.full_like(logits[:, 0], PRESENCES.index(force), dtype=torch.long)
        return F.one_hot(forced, len(PRESENCES)).float().log()
    if architecture.profiles == "robot":
        logits = F.pad(logits[:, 1:], (1, 0), value=float("-inf"))
    return logits.float().log_softmax(1)


def presence_labels(labels: Tensor, architecture: Architecture) -> Tensor:
    return (
        labels.masked_fill(labels == _USER, _NONE) if architecture.profiles == "robot" else labels
    )


def output_weights(architecture: Architecture, presence: Tensor | None, like: Tensor) -> Tensor:
    """[replies, outputs]. `presence` is its log-probabilities; `like` has a row a reply."""
    views = architecture.profile_count + 1
    if architecture.fusion == "average":
        return like.new_full((len(like), views + 1), 1 / (views + 1), dtype=torch.float32)
    if presence is not None:
        shares = presence.exp()[:, -views:]
    else:
        share = 1 / views if architecture.fusion == "mean" else 1.0
        shares = like.new_full((len(like), views), share, dtype=torch.float32)
    # O_prev and O_C are always there in full; the shares come on top.
    return torch.cat([torch.ones_like(shares[:, :1]), shares[:, :-1], 1 + shares[:, -1:]], 1) / 3


def fuse(outputs: Sequence[Tensor], weights: Tensor, architecture: Architecture) -> Tensor:
    """Outputs are [tokens, heads, head width], and weights [tokens, outputs]."""
    own, *views = outputs
    if architecture.fusion == "max":
        return (own + views[-1] + torch.stack(views).amax(0)) / 3
    own_weight, *view_weights = weights.to(own.dtype)[:, :, None, None].unbind(1)
    fused = own * own_weight
    for output, weight in zip(views, view_weights, strict=True):
        fused = torch.addcmul(fused, output, weight)
    return fused
