"""Layers around frozen weights, with their gradients written out.

Autograd would keep a float32 copy of each one's input, and pass over it several times more.
"""

from typing import Any

import torch
from torch import Tensor

from .products import product


class LowRankLinear(torch.autograd.Function):
    """x W' + bias + scale * x A' B' (Hu et al., 2022, eq. 3), in the type of W."""

    @staticmethod
    def forward(
        ctx: Any,
        inputs: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        a: Tensor,
        b: Tensor,
        scale: float,
    ) -> Tensor:
        rows, a, b = (part.to(weight.dtype) for part in (inputs.flatten(0, -2), a, b * scale))
        low = product(rows, a)
        ctx.save_for_backward(rows, low, weight, a, b)
        ctx.scale = scale
        return product(rows, weight, bias).addmm_(low, b.T).unflatten(0, inputs.shape[:-1])

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, low, weight, a, b = ctx.saved_tensors
        gradient_rows = gradient.flatten(0, -2).contiguous()
        low_gradient, input_gradient = product(gradient_rows, b.T), None
        if ctx.needs_input_grad[0]:
            input_gradient = product(gradient_rows, weight.T).addmm_(low_gradient, a)
            input_gradient = input_gradient.unflatten(0, gradient.shape[:-1])
        b_gradient = (low.T @ gradient_rows).T * ctx.scale
        return input_gradient, None, None, low_gradient.T @ rows, b_gradient, None


class RmsNorm(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, gain: Tensor, epsilon: float) -> Tensor:
        normed = inputs.to(torch.float32, copy=True)
        mean_squares = torch.linalg.vector_norm(normed, dim=-1, keepdim=True) ** 2 / len(gain)
        factors = (mean_squares + epsilon).rsqrt()
        ctx.save_for_backward(inputs, gain, factors)
        return normed.mul_(factors).to(inputs.dtype).mul_(gain)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, gain, factors = ctx.saved_tensors
        scaled = gradient * gain
        along = (scaled * inputs).mean(-1, keepdim=True) * factors**2
        scaled.addcmul_(inputs, along.to(inputs.dtype), value=-1)
        return scaled.mul_(factors.to(inputs.dtype)), None, None
