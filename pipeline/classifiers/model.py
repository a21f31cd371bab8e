"""The classifier: an encoder that labels all of a context's candidates in one pass."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Self

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..engine.modeling.attention import self_attention
from ..engine.modeling.backbone import Backbone, zero_embedding
from ..engine.modeling.devices import Worker
from ..engine.modeling.folder import load_with_backbone, save_with_backbone
from ..engine.modeling.packing import span_means
from ..sampling import within_budget
from .inputs import (
    CANDIDATE,
    ROLES,
    Batch,
    Example,
    Question,
    count_tokens,
    encode_questions,
    in_passes,
    pack,
)
from .settings import ClassifierLengths

_BATCH_TOKENS = {"cuda": 32768}
_DEFAULT_BATCH_TOKENS = 2048


class Classifier(nn.Module):
    def __init__(self, backbone: Backbone, lengths: ClassifierLengths, classes: int) -> None:
        super().__init__()
        lengths.require_window(backbone.window)
        self.backbone, self.classes, self.lengths = backbone, classes, lengths
        self.added = nn.ModuleDict(
            {
                "roles": zero_embedding(len(ROLES), backbone.width),
                "head": nn.Linear(backbone.width, classes),
            }
        )

    packer = staticmethod(in_passes)

    def encode(self, questions: Sequence[Question]) -> list[Example]:
        return encode_questions(questions, self.backbone.codec, self.lengths)

    def forward(self, batch: Batch) -> Tensor:
        """[candidates, classes] logits."""
        marks = batch.tokens.marks
        has_types = self.backbone.model.config.type_vocab_size > 1
        states = self.backbone(
            batch.tokens,
            self.added["roles"](marks),
            self_attention(batch.route),
            types=((marks == CANDIDATE) & has_types).long(),
        )
        return self.logits(states, batch.candidates)

    def logits(self, states: Tensor, candidates: Tensor) -> Tensor:
        return self.added["head"](span_means(states, candidates)).float()

    def losses(self, batch: Batch, totals: Sequence[int]) -> tuple[Tensor, dict[str, Tensor]]:
        loss = F.cross_entropy(self(batch), batch.labels, reduction="sum") / totals[0]
        return loss, {"loss": loss}

    @torch.inference_mode()
    def log_probs(self, examples: Sequence[Example], worker: Worker) -> Tensor:
        """[candidates of all the examples, classes], on the CPU."""
        self.eval().to(worker.device)
        budget = _BATCH_TOKENS.get(worker.device.type, _DEFAULT_BATCH_TOKENS)
        parts = within_budget(examples, count_tokens, budget)
        logits = [self(worker.move(pack(part))) for part in parts]
        return torch.cat(logits).log_softmax(1).cpu()

    def save(self, folder: Path) -> None:
        description = {"classes": self.classes, "lengths": asdict(self.lengths)}
        save_with_backbone(folder, "classifier", self.backbone, self.added, description)

    @classmethod
    def load(cls, folder: Path) -> Self:
        backbone, added, description = load_with_backbone(folder, "classifier")
        lengths = ClassifierLengths(**description["lengths"])
        classifier = cls(backbone, lengths, description["classes"])
        classifier.added.load_state_dict(added)
        return classifier.eval()
