"""The GRU baseline as a step function."""

import torch
from torch import Tensor

from ..generator.recurrent import RecurrentEncoding, RecurrentGenerator, run_gru


class RecurrentSteps:
    def __init__(
        self, generator: RecurrentGenerator, encoding: RecurrentEncoding, beams: int
    ) -> None:
        self._generator, self._encoding = generator, encoding
        self._hidden = encoding.hidden[:, :, None].repeat(1, 1, beams, 1)  # a state for each beam

    def step(self, tokens: Tensor, slots: Tensor, parents: Tensor) -> Tensor:
        generator = self._generator
        hidden = self._hidden.take_along_dim(parents[None, :, :, None], 2).flatten(1, 2)
        _, live = run_gru(generator.decoder, generator.embedding(tokens)[:, None], hidden[:, slots])
        hidden.index_copy_(1, slots, live)
        self._hidden = torch.unflatten(hidden, 1, parents.shape)
        states = generator.attend(self._hidden[-1], self._encoding).flatten(0, 1)
        return states[slots]
