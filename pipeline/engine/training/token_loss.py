"""Likelihood and unlikelihood of tokens: `plain_loss` states it, and `fast_loss` computes it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from ..modeling.products import Weight, product, spare_rows, transposed_product

_SLICE_LOGITS = {"cuda": 2**28}
_DEFAULT_SLICE_LOGITS = 2**25
_MIN_COMPLEMENT = 1e-5  # bounds log(1 - p) and its gradient as p nears 1


class Boosts(NamedTuple):
    """What to add to some of each row's logits."""

    ids: Tensor  # [rows, count]
    values: Tensor  # [rows, count]

    def at(self, rows: slice) -> "Boosts":
        return Boosts(self.ids[rows], self.values[rows])


class Prediction(NamedTuple):
    """All that some logits are made of, but for the output layer's weight."""

    states: Tensor  # [rows, width]
    boosts: Boosts | None = None
    cap: float | None = None  # Gemma 2 bounds its logits; no model has both this and boosts

    def at(self, rows: slice) -> "Prediction":
        return Prediction(self.states[rows], self.boosts and self.boosts.at(rows), self.cap)

    def logits(self, output_weight: Weight) -> Tensor:
        return self.quick_logits(output_weight).float()

    def quick_logits(self, output_weight: Weight) -> Tensor:
        """In the product's own type, unless something is computed from them."""
        plain = product(self.states, output_weight)
        if self.cap:
            return plain.float().div_(self.cap).tanh_().mul_(self.cap)
        return plain if self.boosts is None else plain.float().scatter_add_(1, *self.boosts)


class Targets(NamedTuple):
    ids: Tensor  # [rows]: the gold tokens
    weights: Tensor  # [rows]: each row's part in the loss
    negatives: Tensor  # [negatives, 2]: a row, and a token to penalise there
    unlikelihood_weight: float


def plain_loss(logits: Tensor, targets: Targets) -> Tensor:
    """Paper 2's eq. 2: -log p of each gold token, and -log(1 - p) of each of its negatives."""
    likelihood = F.cross_entropy(logits, targets.ids, reduction="none")
    rows, negative_ids = targets.negatives.unbind(1)
    complements = (1 - logits.softmax(1)[rows, negative_ids]).clamp(min=_MIN_COMPLEMENT)
    unlikelihood = torch.zeros_like(likelihood).index_add(0, rows, -complements.log())
    return (targets.weights * (likelihood + targets.unlikelihood_weight * unlikelihood)).sum()


def fast_loss(
    prediction: Prediction, output_weight: Tensor, targets: Targets
) -> tuple[Tensor, Tensor, Tensor]:
    """`plain_loss`, and without a gradient each row's likelihood and unlikelihood.

    It takes a slice of the logits at a time and works out the gradient while that is at hand. So
    the full logits never exist, and unlikelihood costs one gather and one scatter.
    """
    (states, boosts, cap), rows = prediction, len(targets.ids)
    if spare := spare_rows(states):  # at a weight of zero
        states = F.pad(states, (0, 0, 0, spare))
        boosts = boosts and Boosts(*(F.pad(part, (0, 0, 0, spare)) for part in boosts))
        ids, weights = F.pad(targets.ids, (0, spare)), F.pad(targets.weights, (0, spare))
        targets = targets._replace(ids=ids, weights=weights)
    loss, likelihood, unlikelihood = _FastLoss.apply(
        states, output_weight, *(boosts or (None, None)), cap, targets, torch.is_grad_enabled()
    )
    return loss, likelihood[:rows], unlikelihood[:rows]


@torch.no_grad()
def token_log_probs(prediction: Prediction, output_weight: Weight, ids: Tensor) -> Tensor:
    """[rows]: the log-probability of each row's token."""
    slices = (
        prediction.at(rows).logits(output_weight).log_softmax(1).gather(1, ids[rows, None])[:, 0]
        for rows in _slices(prediction.states, output_weight.shape[0])
    )
    return torch.cat(list(slices))


def centred(output_weight: Tensor, cap: float | None = None) -> Tensor:
    """The same softmax from logits near zero. GPT-2's lie near -100, where bfloat16 is coarse."""
    is_reduced = torch.is_autocast_enabled(output_weight.device.type)
    if cap or not is_reduced or output_weight.dtype != torch.float32:  # a cap would feel the shift
        return output_weight
    dtype = torch.get_autocast_dtype(output_weight.device.type)
    return (output_weight - output_weight.detach().mean(0)).to(dtype)


def _slices(states: Tensor, vocabulary: int) -> Iterator[slice]:
    budget = _SLICE_LOGITS.get(states.device.type, _DEFAULT_SLICE_LOGITS)
    count = -(-len(states) * vocabulary // budget)
    size = -(-len(states) // count)
    return (slice(start, start + size) for start in range(0, len(states), size))


class _FastLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        states: Tensor,
        output_weight: Tensor,
        boost_ids: Tensor | None,
        boost_values: Tensor,
        cap: float | None,
        targets: Targets,
        with_gradient: bool,
    ) -> tuple[Tensor, Tensor, Tensor]:
        ids, weights, negatives, unlikelihood_weight = targets
        output_weight = centred(output_weight, cap)  # a shift that no gradient feels
        likelihood, unlikelihood = torch.zeros_like(weights), torch.zeros_like(weights)
        boosts = None if boost_ids is None else Boosts(boost_ids, boost_values)
        state_gradient = torch.empty_like(states)
        boost_gradients = []
        weight_gradient: Tensor | None = None
        negative_rows, negative_ids = negatives.unbind(1)
        for rows in _slices(states, len(output_weight)):
            logits = Prediction(states, boosts, cap).at(rows).logits(output_weight)
            log_probs = logits.log_softmax(1)
            gold = ids[rows, None]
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
            if cap:
                gradient *= 1 - (logits / cap).square()
            gradient = gradient.to(output_weight.dtype)
            state_gradient[rows] = product(gradient, output_weight.T)
            if ctx.needs_input_grad[1]:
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
        weight = None if weight_gradient is None else weight_gradient.mul_(scale)
        return state_gradient.mul_(scale), weight, None, boosts, None, None, None
