"""Paper 1's S2S baseline: a bidirectional GRU encoder, and a GRU decoder with attention."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..modeling.packing import Span, indices
from ..records import Presence
from .batches import Replies, ReplyList
from .inputs import EncodedDialogue, InputBuilder
from .settings import Architecture
from .token_loss import reply_losses

_LAYERS = 3


class RecurrentBatch(NamedTuple):
    """A padded row for each reply: a bidirectional encoding cannot be shared."""

    histories: Tensor  # [replies, longest history]
    history_lengths: Tensor
    reply_inputs: Tensor  # [replies, longest reply]
    replies: Replies
    counts: tuple[int, int, int]


class RecurrentEncoding(NamedTuple):
    states: Tensor  # [replies, longest history, width]
    is_real: Tensor  # [replies, longest history]
    hidden: Tensor  # [layers, replies, width]: where the decoder starts
    presence: None = None


def run_gru(gru: nn.Module, inputs: Tensor, hidden: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """In float32: under autocast cuDNN may take float16, whose gradients need scaling."""
    with torch.autocast(inputs.device.type, enabled=False):
        return gru(inputs, hidden)


class RecurrentGenerator(nn.Module):
    def __init__(
        self, embeddings: Tensor, architecture: Architecture, inputs: InputBuilder
    ) -> None:
        super().__init__()
        self.architecture, self.inputs = architecture, inputs
        vocabulary, self.width = embeddings.shape
        half, width = self.width // 2, self.width
        self.embedding = nn.Embedding.from_pretrained(embeddings, freeze=False)
        # Each direction of each layer apart, on padded rows: packed sequences train far slower.
        self.forwards, self.backwards = (
            nn.ModuleList(nn.GRU(width, size, batch_first=True) for _ in range(_LAYERS))
            for size in (half, width - half)
        )
        self.decoder = nn.GRU(width, width, _LAYERS, batch_first=True)
        self.dropout = nn.Dropout(0.0)
        self.combine = nn.Linear(2 * width, width)
        self.output = nn.Linear(width, vocabulary, bias=False)

    def pack(self, dialogues: Sequence[EncodedDialogue]) -> RecurrentBatch:
        longest = max(len(d.turns[turn]) for d in dialogues for turn in d.replies)
        replies, inputs = ReplyList(), []
        histories: list[Tensor] = []
        for index, dialogue in enumerate(dialogues):
            for turn in dialogue.replies:
                seen, ids = (
                    dialogue.turns[dialogue.context_starts[turn] : turn],
                    dialogue.turns[turn],
                )
                start = len(histories) * longest
                replies.add(dialogue, (index, turn), Span(start, start + len(ids)), 0, [Span(0, 0)])
                histories.append(indices([token for earlier in seen for token in earlier]))
                inputs.append(indices(ids))
        return RecurrentBatch(
            pad_sequence(histories, batch_first=True),
            indices(list(map(len, histories))),
            pad_sequence(inputs, batch_first=True),
            replies.finish(),
            replies.counts(),
        )

    def encode(self, batch: RecurrentBatch, force: Presence | None = None) -> RecurrentEncoding:
        places = torch.arange(batch.histories.shape[1], device=batch.histories.device)
        last = batch.history_lengths[:, None] - 1
        is_real = places <= last
        mirrored = torch.where(is_real, last - places, places)[:, :, None]  # padding stays last
        states, hidden = self.dropout(self.embedding(batch.histories)), []
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            ahead, _ = run_gru(forwards, states)
            back, _ = run_gru(backwards, states.take_along_dim(mirrored, 1))
            hidden.append(torch.cat([ahead, back], 2).take_along_dim(last[:, :, None], 1)[:, 0])
            states = torch.cat([ahead, back.take_along_dim(mirrored, 1)], 2)
        return RecurrentEncoding(states, is_real, torch.stack(hidden))

    def attend(self, decoded: Tensor, encoding: RecurrentEncoding) -> Tensor:
        """Luong's attention: [replies, queries, width] to what the output layer reads."""
        memory, mask = encoding.states[:, None].to(decoded.dtype), encoding.is_real[:, None, None]
        attended = F.scaled_dot_product_attention(decoded[:, None], memory, memory, mask)[:, 0]
        return self.combine(torch.cat([decoded, attended], 2)).tanh()

    def output_weight(self) -> Tensor:
        return self.output.weight

    def reply_states(self, batch: RecurrentBatch, encoding: RecurrentEncoding) -> Tensor:
        decoded, _ = run_gru(
            self.decoder, self.dropout(self.embedding(batch.reply_inputs)), encoding.hidden
        )
        states = self.attend(decoded, encoding).flatten(0, 1)
        return states.index_select(0, batch.replies.targets.rows)

    def losses(
        self, batch: RecurrentBatch, totals: Sequence[int]
    ) -> tuple[Tensor, dict[str, Tensor]]:
        states = self.reply_states(batch, self.encode(batch))
        return reply_losses(states, self.output_weight(), batch.replies, self.architecture, totals)
