"""Products in 8-bit integers, with a scale for each row of the weight and of the inputs."""

import torch
from torch import Tensor

from ...errors import InputError

_LARGEST, _ZERO = 127, 128  # inputs are unsigned, so their zero lies in the middle
_OUTLIERS = 16


def require_int8(device: torch.device) -> None:
    # Without VNNI, oneDNN sums pairs of products in 16 bits, which overflow.
    if device.type != "cpu" or not torch.cpu._is_vnni_supported():
        raise InputError("decoding.precision int8 needs a CPU with AVX-512 VNNI; try native")


class Int8Weight:
    def __init__(self, weight: Tensor, usual_rows: int, spares_outliers: bool = False) -> None:
        """`spares_outliers` multiplies the largest features as they are (Dettmers et al., 2022).

        A few of an output layer's are so large that they would leave the others no precision.
        """
        self._dtype = torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
        self._by_feature = weight.T.to(self._dtype).contiguous() if spares_outliers else None
        self.shape, weight = weight.shape, weight.float()
        self._scales, self._zeros = (
            _scales(weight)[:, 0],
            torch.zeros(len(weight), dtype=torch.long),
        )
        steps = (weight / self._scales[:, None]).round_().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(steps, [usual_rows, weight.shape[1]])

    def product(self, inputs: Tensor, bias: Tensor | None) -> Tensor:
        rows = inputs.flatten(0, -2)
        if self._by_feature is None:
            outputs = self._rounded_product(rows)
        else:
            outliers = rows.abs().amax(0).topk(min(_OUTLIERS, rows.shape[1])).indices
            outputs = self._rounded_product(rows.index_fill(1, outliers, 0))
            outputs.addmm_(rows[:, outliers].to(self._dtype), self._by_feature[outliers])
        if bias is not None:
            outputs += bias.to(self._dtype)
        return outputs.unflatten(0, inputs.shape[:-1])

    def _rounded_product(self, rows: Tensor) -> Tensor:
        scales = _scales(rows := rows.to(torch.float32, copy=True))
        steps = rows.mul_(1 / scales).add_(_ZERO + 0.5).to(torch.uint8)
        weight = self._packed, self._scales, self._zeros
        outputs = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, _ZERO, *weight, None, 1.0, 0, self._dtype, "none", [], ""
        )
        return outputs.mul_(scales.to(self._dtype))


def _scales(rows: Tensor) -> Tensor:
    """[rows, 1]. bfloat16 holds them exactly, and rounds them by less than the half step spare."""
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp(
        min=1e-12
    )
    return (largest / (_LARGEST - 0.5)).bfloat16().float()
