"""The consistency judge: does a reply entail or contradict one fact, or one earlier turn?"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor

from ..engine.modeling.backbone import Backbone
from ..engine.modeling.devices import Worker
from ..engine.modeling.folder import load_with_backbone, save_with_backbone
from ..engine.modeling.settings import Precision
from ..records import VERDICTS, PairLabel
from .inputs import Batch, Example, encode_pairs
from .model import Classifier
from .nli_head import new_nli_head, nli_rows, read_nli_head
from .plain_text import plain_text
from .settings import ClassifierLengths, ClassifierSettings

# The verdicts that each label of a pair allows, in the order of `VERDICTS`.
ALLOWED: dict[PairLabel, tuple[bool, bool, bool]] = {
    "entailed": (True, False, False),
    "neutral": (False, True, False),
    "contradicted": (False, False, True),
    "consistent": (True, True, False),
}


@dataclass(frozen=True)
class Manner:
    """How a judge reads. The defaults are those of a folder that does not say."""

    has_nli_head: bool = False
    reads_plain_text: bool = False
    precision: Precision = "float32"


class Judge(Classifier):
    def __init__(self, backbone: Backbone, lengths: ClassifierLengths, manner: Manner) -> None:
        super().__init__(backbone, lengths, len(VERDICTS))
        self.manner = manner
        if manner.has_nli_head:
            self.added["head"] = new_nli_head(backbone.width)

    @classmethod
    def start(
        cls,
        backbone: Backbone,
        lengths: ClassifierLengths,
        settings: ClassifierSettings,
        will_train: bool = True,
    ) -> "Judge":
        """With the backbone's NLI head, if it has one."""
        has_head, precision = bool(nli_rows(settings.backbone)), settings.training.precision
        # Only when asked for, since a verdict then depends a little on the device.
        reads_in: Precision = "float32" if precision == "auto" else precision
        judge = cls(backbone, lengths, Manner(has_head, has_head and will_train, reads_in))
        if has_head:
            judge.added["head"] = read_nli_head(settings.backbone)
            # Half of a small model's weights, of which a step would move but a few rows.
            backbone.model.get_input_embeddings().requires_grad_(False)
        return judge

    def logits(self, states: Tensor, candidates: Tensor) -> Tensor:
        if not self.manner.has_nli_head:
            return super().logits(states, candidates)
        with torch.autocast(states.device.type, enabled=False):  # a threshold can lie close to 1
            return self.added["head"](states[candidates[:, 0]].float())

    def losses(self, batch: Batch, totals: Sequence[int]) -> tuple[Tensor, dict[str, Tensor]]:
        """Cross-entropy, on the summed probability of the verdicts that the label allows."""
        allowed = torch.tensor([*ALLOWED.values()], device=batch.labels.device)[batch.labels]
        log_probs = self(batch).log_softmax(1).masked_fill(~allowed, -torch.inf)
        loss = -log_probs.logsumexp(1).sum() / totals[0]
        return loss, {"loss": loss}

    def encode_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Example]:
        if self.manner.reads_plain_text:
            pairs = [(plain_text(reply), plain_text(fact)) for reply, fact in pairs]
        return encode_pairs(pairs, self.backbone.codec, self.lengths, self.manner.has_nli_head)

    def probabilities(self, pairs: Sequence[tuple[str, str]], worker: Worker) -> Tensor:
        """[pairs of a reply and a fact, verdicts]."""
        with worker.autocast(self.manner.precision):
            return self.log_probs(self.encode_pairs(pairs), worker).exp()

    def save(self, folder: Path) -> None:
        description = {"classes": self.classes, "lengths": asdict(self.lengths)}
        description["manner"] = asdict(self.manner)
        save_with_backbone(folder, "classifier", self.backbone, self.added, description)

    @classmethod
    def load(cls, folder: Path) -> "Judge":
        backbone, added, description = load_with_backbone(folder, "classifier")
        manner = Manner(**description.get("manner", {}))
        judge = cls(backbone, ClassifierLengths(**description["lengths"]), manner)
        judge.added.load_state_dict(added)
        return judge.eval()
