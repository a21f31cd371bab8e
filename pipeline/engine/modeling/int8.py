"""Products in 8-bit integers, with a scale for each row of the weight and of the inputs."""

import torch
from torch import Tensor

from ...errors import InputError

_LARGEST, _ZERO = 127, 128  # inputs are unsigned, so their zero lies in the middle


def require_int8(device: torch.device) -> None:
    # Without VNNI, oneDNN sums pairs of products in 16 bits, which overflow.
    if device.type != "cpu" or not torch.cpu._is_vnni_supported():
        raise InputError("decoding.precision int8 needs a CPU with AVX-512 VNNI; try native")


class Int8Weight:
    def __init__(self, weight: Tensor, usual_rows: int) -> None:
        self.shape, weight = weight.shape, weight.float()
        self._scales, self._zeros = (
            _scales(weight)[:, 0],
            torch.zeros(len(weight), dtype=torch.long),
        )
        steps = (weight / self._scales[:, None]).round_().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(steps, [usual_rows, weight.shape[1]])

    def product(self, inputs: Tensor, bias: Tensor | None) -> Tensor:
        dtype = torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
        rows = inputs.flatten(0, -2).to(torch.float32, copy=True)
        scales = _scales(rows)
        steps = rows.mul_(1 / scales).add_(_ZERO + 0.5).to(torch.uint8)
        weight = self._packed, self._scales, self._zeros
        outputs = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, _ZERO, *weight, None, 1.0, 0, dtype, "none", [], ""
        )
        outputs *= scales.to(dtype)
        if bias is not None:
            outputs += bias.to(dtype)
        return outputs.unflatten(0, inputs.shape[:-1])


def _scales(rows: Tensor) -> Tensor:
    """[rows, 1]. bfloat16 holds them exactly, and rounds them by less than the half step spare."""
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp(
        min=1e-12
    )
    return (largest / (_LARGEST - 0.5)).bfloat16().float()
