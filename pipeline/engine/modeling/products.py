"""Matrix products through oneDNN, which on a CPU can be twice as fast as torch's default."""

import os
import platform
from collections.abc import Iterable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from .int8 import Int8Weight

Weight = Tensor | Int8Weight

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")
_HAS_BFLOAT16 = _HAS_ONEDNN and torch.cpu._is_avx512_bf16_supported()
_USUAL_ROWS = 320
_COMPILE_COST = 2_400_000  # as rows times the square of the width

# Each cached kernel splits a free block of the heap: at the default of 1024, training distilgpt2
# grows past 10 GiB.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "128")


def _suits_onednn(inputs: Tensor) -> bool:
    return (
        _HAS_ONEDNN
        and inputs.is_cpu
        and inputs.dtype == torch.float32
        and not torch.is_autocast_enabled("cpu")
    )


def _suits_onednn_reduced(inputs: Tensor) -> bool:
    return _HAS_BFLOAT16 and inputs.is_cpu and torch.is_autocast_enabled("cpu")


def spare_rows(inputs: Tensor) -> int:
    """How many rows to add to [rows, width], so that its products have a shape seen before.

    oneDNN compiles a kernel for each new shape, which for a narrow model takes longer than the
    product itself. A wide model gets next to no padding.
    """
    rows, width = inputs.shape
    grain = min(rows // 8, _COMPILE_COST // width**2) if _suits_onednn(inputs) else 0
    return -rows % (1 << grain.bit_length() - 1) if grain else 0


def product(inputs: Tensor, weight: Weight, bias: Tensor | None = None) -> Tensor:
    """`F.linear` without a gradient. The weight may be a transposed view at no cost."""
    if isinstance(weight, Int8Weight):
        return weight.product(inputs, bias)
    if weight.is_mkldnn or _suits_onednn(inputs):
        inputs, bias = inputs.to(weight.dtype), bias if bias is None else bias.to(weight.dtype)
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return F.linear(inputs, weight, bias)


def transposed_product(left: Tensor, right: Tensor) -> Tensor:
    """`left.T @ right` without a gradient: [rows, a] and [rows, b] give [a, b]."""
    if _suits_onednn(left):
        # With a third dimension torch transposes on all threads.
        return product(left.T[None].contiguous()[0], right.T)
    return left.T @ right


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(inputs if ctx.needs_input_grad[1] else None, weight)
        return product(inputs, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, weight = ctx.saved_tensors
        gradient_rows = gradient.flatten(0, -2).contiguous()
        # In the weight's own layout, or autograd would copy it.
        if inputs is None:
            weight_gradient = None
        elif weight.is_contiguous():
            weight_gradient = transposed_product(gradient_rows, inputs.flatten(0, -2))
        else:
            weight_gradient = transposed_product(
                inputs.flatten(0, -2).contiguous(), gradient_rows
            ).T
        bias_gradient = gradient_rows.sum(0) if ctx.needs_input_grad[2] else None
        input_gradient = product(gradient_rows, weight.T).unflatten(0, gradient.shape[:-1])
        return input_gradient, weight_gradient, bias_gradient


class Projection(nn.Module):
    """Takes the place of a linear layer, and keeps its parameters and their names."""

    def __init__(self, layer: nn.Linear | Conv1D) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self.is_transposed = isinstance(layer, Conv1D)  # GPT-2 stores [inputs, outputs]
        self.frozen: Weight | None = None

    @property
    def matrix(self) -> Tensor:
        return self.weight.T if self.is_transposed else self.weight

    def forward(self, inputs: Tensor) -> Tensor:
        if self.frozen is not None:
            return product(inputs, self.frozen, self.bias)
        linear = _Linear.apply if _suits_onednn(inputs) else F.linear
        return linear(inputs, self.matrix, self.bias)


def frozen(weight: Tensor, in_int8: bool = False, is_output: bool = False) -> Weight:
    """The weight in the form that `product` reads fastest under the present autocast."""
    weight, device = weight.detach(), weight.device.type
    if in_int8:
        return Int8Weight(weight, _USUAL_ROWS, spares_outliers=is_output)
    if torch.is_autocast_enabled(device):
        weight = weight.to(torch.get_autocast_dtype(device))
    if _suits_onednn(weight) or _suits_onednn_reduced(weight):
        return torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), _USUAL_ROWS)
    return weight


def hold_in_precision(parameters: Iterable[nn.Parameter]) -> None:
    """Keep parameters that do not train in the type that the present autocast computes in."""
    for parameter in parameters:
        device = parameter.device.type
        is_reduced = torch.is_autocast_enabled(device)
        parameter.data = parameter.data.to(
            torch.get_autocast_dtype(device) if is_reduced else torch.float32
        )


def freeze_projections(model: nn.Module, in_int8: bool = False) -> None:
    """For a model that will neither train nor move again."""
    for module in model.modules():
        if isinstance(module, Projection):
            module.frozen = frozen(module.matrix, in_int8)


def use_fast_products(model: nn.Module) -> None:
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear | Conv1D):
                setattr(parent, name, Projection(child))
