"""Likelihood and unlikelihood from hidden states, a slice of the logits at a time.

The gradient is worked out while a slice is at hand, so the full logits never exist, and the
unlikelihood term costs one gather and one scatter.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from ..modeling.products import product, spare_rows, transposed_product
from .batches import Replies
from .settings import Architecture

_SLICE_LOGITS = {"cuda": 2**28}
_DEFAULT_SLICE_LOGITS = 2**25
_MIN_COMPLEMENT = 1e-5  # bounds log(1 - p) and its gradient as p nears 1


class Boosts(NamedTuple):
    """What to add to some of each row's logits."""

    ids: Tensor  # [rows, count]
    values: Tensor  # [rows, count]

    def at(self, rows: slice) -> "Boosts":
        return Boosts(self.ids[rows], self.values[rows])


def _slices(states: Tensor, vocabulary: int) -> Iterator[slice]:
    budget = _SLICE_LOGITS.get(states.device.type, _DEFAULT_SLICE_LOGITS)
    count = -(-len(states) * vocabulary // budget)
    size = -(-len(states) // count)
    return (slice(start, start + size) for start in range(0, len(states), size))


def centred(output_weight: Tensor) -> Tensor:
    """The same softmax from logits near zero. GPT-2's lie near -100, where bfloat16 is coarse."""
    if not torch.is_autocast_enabled(output_weight.device.type):
        return output_weight
    dtype = torch.get_autocast_dtype(output_weight.device.type)
    return (output_weight - output_weight.detach().mean(0)).to(dtype)


def logits(states: Tensor, output_weight: Tensor, boosts: Boosts | None) -> Tensor:
    plain = product(states, output_weight).float()
    return plain if boosts is None else plain.scatter_add_(1, *boosts)


def _log_probs(states: Tensor, output_weight: Tensor, boosts: Boosts | None, rows: slice) -> Tensor:
    return logits(states[rows], output_weight, boosts and boosts.at(rows)).log_softmax(1)


@torch.no_grad()
def reply_log_probs(
    states: Tensor, output_weight: Tensor, replies: Replies, boosts: Boosts | None = None
) -> Tensor:
    """[replies]: the log-probability of each reply and its end token."""
    targets = replies.targets.ids[:, None]
    log_probs = torch.cat(
        [
            _log_probs(states, output_weight, boosts, rows).gather(1, targets[rows])[:, 0]
            for rows in _slices(states, output_weight.shape[0])
        ]
    )
    return log_probs.new_zeros(len(replies.positions)).index_add_(0, replies.owners, log_probs)


def reply_losses(
    states: Tensor,
    output_weight: Tensor,
    replies: Replies,
    architecture: Architecture,
    totals: Sequence[int],
    context: tuple[Tensor, Tensor] | None = None,
    boosts: Boosts | None = None,
) -> tuple[Tensor, dict[str, Tensor]]:
    """The weighted sum of the losses on tokens, and each as its part of a mean over the step.

    `context` has the states and the targets of the language-model loss.
    """
    reply_tokens, context_tokens = totals[:2]
    targets, own = replies.targets.ids, len(states)
    weights = torch.full((own,), 1 / reply_tokens, device=states.device)
    if context:
        states, targets = torch.cat([states, context[0]]), torch.cat([targets, context[1]])
        context_weight = architecture.lm_weight / context_tokens
        weights = F.pad(weights, (0, len(states) - own), value=context_weight)
    if spare := spare_rows(states):  # at a weight of zero
        states, targets = F.pad(states, (0, 0, 0, spare)), F.pad(targets, (0, spare))
        weights = F.pad(weights, (0, spare))
        boosts = boosts and Boosts(*(F.pad(part, (0, 0, 0, spare)) for part in boosts))
    objective, likelihood, unlikelihood = _TokenLoss.apply(
        states,
        output_weight,
        *(boosts or (None, None)),
        targets,
        weights,
        replies.negatives,
        architecture.unlikelihood_weight,
        torch.is_grad_enabled(),
    )
    terms = {"loss": likelihood[:own].sum() / reply_tokens}
    if architecture.unlikelihood_weight:
        terms["unlikelihood"] = unlikelihood.sum() / reply_tokens
    if context:
        terms["lm"] = likelihood[own : len(states) - spare].sum() / context_tokens
    return objective, terms


class _TokenLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        states: Tensor,
        output_weight: Tensor,
        boost_ids: Tensor | None,
        boost_values: Tensor,
        targets: Tensor,
        weights: Tensor,
        negatives: Tensor,
        unlikelihood_weight: float,
        with_gradient: bool,
    ) -> tuple[Tensor, Tensor, Tensor]:
        output_weight = centred(output_weight)  # a shift that no gradient feels
        likelihood, unlikelihood = torch.zeros_like(weights), torch.zeros_like(weights)
        boosts = None if boost_ids is None else Boosts(boost_ids, boost_values)
        state_gradient = torch.empty_like(states)
        boost_gradients = []
        weight_gradient: Tensor | None = None
        negative_rows, negative_ids = negatives.unbind(1)
        for rows in _slices(states, len(output_weight)):
            log_probs = _log_probs(states, output_weight, boosts, rows)
            gold = targets[rows, None]
            likelihood[rows] = -log_probs.gather(1, gold)[:, 0]

            # Negatives of other slices are masked, not removed: no shape waits for the device.
            local_rows = (negative_rows - rows.start).clamp(0, len(log_probs) - 1)
            in_slice = local_rows + rows.start == negative_rows
            negative_log_probs = log_probs[local_rows, negative_ids]
            complements = (-negative_log_probs.expm1()).clamp(min=_MIN_COMPLEMENT)
            unlikelihood[rows].index_add_(0, local_rows, -complements.log() * in_slice)
            if not with_gradient:
                continue

            # With r = p / (1 - p) for each negative, the logits' gradient is
            # p * (1 - sum of r), less 1 at the gold token, plus r at each negative.
            row_weights = weights[rows]
            odds = negative_log_probs.exp() / complements * in_slice
            pushes = odds * unlikelihood_weight * row_weights[local_rows]
            gradient = log_probs.exp_()
            gradient *= row_weights.index_add(0, local_rows, -pushes)[:, None]
            gradient.scatter_add_(1, gold, -row_weights[:, None])
            gradient.view(-1).index_add_(0, local_rows * gradient.shape[1] + negative_ids, pushes)
            if boosts:
                boost_gradients.append(gradient.gather(1, boosts.ids[rows]))
            gradient = gradient.to(output_weight.dtype)
            state_gradient[rows] = product(gradient, output_weight.T)
            part = transposed_product(gradient, states[rows]).float()
            weight_gradient = part if weight_gradient is None else weight_gradient.add_(part)

        ctx.gradients = state_gradient, weight_gradient, boost_gradients
        ctx.mark_non_differentiable(likelihood, unlikelihood)
        total = (weights * (likelihood + unlikelihood_weight * unlikelihood)).sum()
        return total, likelihood, unlikelihood

    @staticmethod
    def backward(ctx: Any, scale: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
        state_gradient, weight_gradient, boost_gradients = ctx.gradients
        del ctx.gradients  # as their only owner, autograd can keep them without a copy
        boosts = torch.cat(boost_gradients) * scale if boost_gradients else None
        return state_gradient.mul_(scale), weight_gradient.mul_(scale), None, boosts, *[None] * 5
