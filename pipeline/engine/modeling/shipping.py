"""A batch laid out for a GPU, where each transfer and each kernel has a price whatever its size."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from .packing import Bucket, Route

_ALIGNMENT = 256  # bytes, as CUDA's own allocations have it
_PRICE_OF_A_BUCKET = 2**23  # in scores of one head: an estimate, not yet tuned on a GPU


def mapped(batch: Any, kind: type, change: Callable[[Any], Any]) -> Any:
    """Nested named tuples and lists, with each part of that kind changed."""
    if isinstance(batch, kind):
        return change(batch)
    if isinstance(batch, list):
        return [mapped(part, kind, change) for part in batch]
    if hasattr(batch, "_make"):
        return batch._make(mapped(part, kind, change) for part in batch)
    return batch


@dataclass(frozen=True)
class _Place:
    start: int
    shape: torch.Size
    dtype: torch.dtype


class Parcel(NamedTuple):
    """A batch with few buckets, and all its tensors in one."""

    content: Tensor  # bytes
    outline: Any  # the batch, with a place in the content for each tensor
    counts: tuple[int, ...]

    @classmethod
    def of(cls, batch: Any) -> "Parcel":
        parts: list[Tensor] = []

        def put(tensor: Tensor) -> _Place:
            place = _Place(sum(map(len, parts)), tensor.shape, tensor.dtype)
            own = tensor.new_empty(tensor.numel()).copy_(tensor.flatten()).view(torch.uint8)
            parts.extend([own, own.new_zeros(-len(own) % _ALIGNMENT)])
            return place

        outline = mapped(mapped(batch, Route, with_few_buckets), Tensor, put)
        return cls(torch.cat(parts), outline, getattr(batch, "counts", ()))

    def open_on(self, device: torch.device) -> Any:
        content = self.content.to(device, non_blocking=True)

        def take(place: _Place) -> Tensor:
            size = place.shape.numel() * place.dtype.itemsize
            return content[place.start : place.start + size].view(place.dtype).view(place.shape)

        return mapped(self.outline, _Place, take)


def with_few_buckets(route: Route) -> Route:
    """Pad small buckets up to larger ones, where that costs less than calls of their own."""
    buckets = route.buckets
    groups: list[list[int]] = []
    for at in sorted(range(len(buckets)), key=lambda at: -buckets[at].queries * buckets[at].keys):
        before = [buckets[other] for other in groups[-1]] if groups else []
        if (
            before
            and _area([*before, buckets[at]]) - _area(before) - _area([buckets[at]])
            <= _PRICE_OF_A_BUCKET
        ):
            groups[-1].append(at)
        else:
            groups.append([at])

    queries = route.queries.split([own.blocks * own.queries for own in buckets])
    keys = route.keys.split([own.blocks * own.keys for own in buckets])
    merged, query_parts, key_parts, moved_to = [], list[Tensor](), [], {}
    for group in groups:
        merged.append(whole := _merged([buckets[at] for at in group], route.is_causal))
        for at in group:
            blocks, size, *_ = buckets[at]
            starts = sum(map(len, query_parts)) + whole.queries * torch.arange(blocks)
            moved_to[at] = (starts[:, None] + torch.arange(size)).flatten()
            query_parts.append(_lengthened(queries[at].view(blocks, -1), whole.queries))
            key_parts.append(_lengthened(keys[at].view(blocks, -1), whole.keys))
    unpadded = torch.cat([moved_to[at] for at in range(len(buckets))])[route.unpadded]
    return Route(merged, torch.cat(query_parts), torch.cat(key_parts), unpadded, route.is_causal)


def _shape(buckets: list[Bucket]) -> tuple[int, int, int]:
    blocks, queries, keys, _ = zip(*buckets, strict=True)
    return sum(blocks), max(queries), max(keys)


def _area(buckets: list[Bucket]) -> int:
    return torch.Size(_shape(buckets)).numel()


def _merged(buckets: list[Bucket], is_causal: bool) -> Bucket:
    blocks, queries, keys = _shape(buckets)
    if is_causal or all(own.bias is None and own.keys == keys for own in buckets):
        return Bucket(blocks, queries, keys, None)
    rows = queries if any(own.bias is not None and own.bias.shape[2] > 1 for own in buckets) else 1
    biases = []
    for own in buckets:
        bias = torch.zeros(own.blocks, 1, 1, own.keys).bfloat16() if own.bias is None else own.bias
        bias = bias[:, :, torch.arange(rows).clamp(max=bias.shape[2] - 1)]
        biases.append(F.pad(bias, (0, keys - own.keys), value=float("-inf")))
    return Bucket(blocks, queries, keys, torch.cat(biases))


def _lengthened(places: Tensor, size: int) -> Tensor:
    """Each row repeats its last place up to that size."""
    return places[:, torch.arange(size).clamp(max=places.shape[1] - 1)].flatten()
