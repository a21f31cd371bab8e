"""A bidirectional GRU encoder, and a GRU decoder with attention."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ...engine.modeling.folder import read_folder, write_folder
from ...engine.modeling.origins import open_origin
from ...engine.modeling.packing import Span, indices
from ...engine.training.token_loss import Prediction
from ...lexicon.token_vectors import learn_token_vectors
from ...records import Dialogues, Presence, texts_of
from ...sampling import chunks
from ..batches import Replies, ReplyList
from ..inputs import ENCODED_AT_ONCE, EncodedDialogue, InputBuilder
from ..settings import GeneratorSettings, Lengths
from ..trainable import Start, Trainable
from .settings import RecurrentSettings

if TYPE_CHECKING:
    from ...engine.decoding.cache import Beams

_LAYERS = 3


class Batch(NamedTuple):
    """A padded row for each reply: a bidirectional encoding cannot be shared."""

    histories: Tensor  # [replies, longest history]
    history_lengths: Tensor
    reply_inputs: Tensor  # [replies, longest reply]
    replies: Replies
    counts: tuple[int, ...]


def pack(dialogues: Sequence[EncodedDialogue]) -> Batch:
    longest = max(len(dialogue.reply(turn)) for dialogue in dialogues for turn in dialogue.replies)
    replies, histories, inputs = ReplyList(), list[Tensor](), []
    for index, dialogue in enumerate(dialogues):
        for turn in dialogue.replies:
            ids, start = dialogue.reply(turn), len(histories) * longest
            replies.add(dialogue, (index, turn), Span(start, start + len(ids)), 0, [Span(0, 0)])
            seen = dialogue.turns[dialogue.context_starts[turn] : dialogue.place(turn)]
            histories.append(indices([token for earlier in seen for token in earlier]))
            inputs.append(indices(ids))
    packed = replies.finish()
    return Batch(
        pad_sequence(histories, batch_first=True),
        indices(list(map(len, histories))),
        pad_sequence(inputs, batch_first=True),
        packed,
        packed.counts,
    )


def reply_pieces(dialogue: EncodedDialogue) -> Iterator[tuple[list[int], int]]:
    for turn in dialogue.replies:
        yield [turn], sum(map(len, dialogue.turns[dialogue.context_starts[turn] : turn + 1]))


class Encoding(NamedTuple):
    states: Tensor  # [replies, longest history, width]
    is_real: Tensor  # [replies, longest history]
    hidden: Tensor  # [layers, replies, width]: where the decoder starts


def _run(gru: nn.Module, inputs: Tensor, hidden: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """In float32: under autocast cuDNN may take float16, whose gradients need scaling."""
    with torch.autocast(inputs.device.type, enabled=False):
        return gru(inputs, hidden)


class Recurrent(Trainable):
    pieces = staticmethod(reply_pieces)

    def __init__(
        self, embeddings: Tensor, settings: RecurrentSettings, inputs: InputBuilder
    ) -> None:
        super().__init__()
        self.settings, self.inputs, self.pack = settings, inputs, pack
        vocabulary, width = embeddings.shape
        half = width // 2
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

    @classmethod
    def untrained(
        cls,
        settings: RecurrentSettings,
        shared: GeneratorSettings,
        lengths: Lengths,
        dialogues: Dialogues,
        seed: int,
    ) -> Self:
        """With the backbone's tokenizer and width alone, and embeddings from Word2Vec."""
        config, codec = open_origin(shared.backbone, "generator", lambda: texts_of(dialogues()))
        parts = chunks(texts_of(dialogues()), ENCODED_AT_ONCE)
        ids = (each for part in parts for each in codec.encode(part))
        vectors = torch.from_numpy(learn_token_vectors(ids, codec.size, config.hidden_size, seed))
        return cls(vectors, settings, InputBuilder(codec, lengths))

    @classmethod
    def load(cls, folder: Path, settings: RecurrentSettings, lengths: Lengths) -> Self:
        codec, weights, _ = read_folder(folder, "generator")
        model = cls(weights["embedding.weight"], settings, InputBuilder(codec, lengths))
        model.load_state_dict(weights)
        return model

    def save(self, folder: Path, description: dict[str, Any]) -> None:
        write_folder(folder, "generator", self.inputs.codec, self, description)

    def encode(self, batch: Batch, force: Presence | None = None) -> Encoding:
        places = torch.arange(batch.histories.shape[1], device=batch.histories.device)
        last = batch.history_lengths[:, None] - 1
        is_real = places <= last
        mirrored = torch.where(is_real, last - places, places)[:, :, None]  # padding stays last
        states, hidden = self.dropout(self.embedding(batch.histories)), []
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            ahead, _ = _run(forwards, states)
            back, _ = _run(backwards, states.take_along_dim(mirrored, 1))
            hidden.append(torch.cat([ahead, back], 2).take_along_dim(last[:, :, None], 1)[:, 0])
            states = torch.cat([ahead, back.take_along_dim(mirrored, 1)], 2)
        return Encoding(states, is_real, torch.stack(hidden))

    def attend(self, decoded: Tensor, encoding: Encoding) -> Tensor:
        """Luong's attention: [replies, queries, width] to what the output layer reads."""
        memory, mask = encoding.states[:, None].to(decoded.dtype), encoding.is_real[:, None, None]
        attended = F.scaled_dot_product_attention(decoded[:, None], memory, memory, mask)[:, 0]
        return self.combine(torch.cat([decoded, attended], 2)).tanh()

    def output_weight(self) -> Tensor:
        return self.output.weight

    def predict(self, batch: Batch, encoding: Encoding) -> Prediction:
        embedded = self.dropout(self.embedding(batch.reply_inputs))
        states = self.attend(_run(self.decoder, embedded, encoding.hidden)[0], encoding)
        return Prediction(states.flatten(0, 1).index_select(0, batch.replies.rows))

    def start(
        self, batch: Batch, encoding: Encoding, beams: "Beams", force: Presence | None
    ) -> Start:
        hidden = encoding.hidden[:, :, None].repeat(1, 1, beams.count, 1)  # a state for each beam

        def step(ids: Tensor, slots: Tensor, parents: Tensor) -> Prediction:
            by_slot = hidden.take_along_dim(parents[None, :, :, None], 2).flatten(1, 2)
            _, live = _run(self.decoder, self.embedding(ids)[:, None], by_slot[:, slots])
            hidden.copy_(by_slot.index_copy_(1, slots, live).view_as(hidden))
            return Prediction(self.attend(hidden[-1], encoding).flatten(0, 1)[slots])

        return Start(step)


MODEL = Recurrent
