"""Whether a backbone can run an architecture, known before any weights are read."""

from ..errors import InputError
from .settings import Architecture, Lengths, MemorySource

_FINAL_MEMORY_TYPES = ("gpt2", "openai-gpt", "bert")


def require_fit(
    model_type: str,
    window: int,
    architecture: Architecture,
    lengths: Lengths,
    memory: MemorySource,
    reply_tokens: int = 0,
) -> None:
    if architecture.kind == "recurrent":
        return
    if (needed := lengths.positions(architecture, reply_tokens)) > window:
        raise InputError(
            f"generator.lengths and decoding.max_tokens allow {needed} tokens, "
            f"but the backbone has {window} positions"
        )
    if architecture.kind == "fused" and memory == "final" and model_type not in _FINAL_MEMORY_TYPES:
        raise InputError(
            f"generator.memory: final is not supported on {model_type}, whose keys carry rotary "
            f"positions; use layer"
        )
