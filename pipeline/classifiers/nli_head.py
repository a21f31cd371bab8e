"""The head of a model that was trained for natural language inference."""

from typing import Any

import transformers
from torch import nn

from ..engine.modeling.origins import read_config
from ..engine.modeling.settings import SCRATCH, BackboneSettings
from ..errors import InputError
from ..records import VERDICTS

_LABEL_STARTS = ("entail", "neutral", "contradict")  # in the order of `VERDICTS`


def new_nli_head(width: int) -> nn.Sequential:
    """BERT's pooler with its classifier, and RoBERTa's head, are both this on the first token."""
    return nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, len(VERDICTS)))


def nli_rows(origin: BackboneSettings) -> list[int]:
    """For each verdict, its row of the backbone's head. Empty if that is no NLI head."""
    if origin.name == SCRATCH:
        return []
    config = read_config(origin.name, "classifier", origin.commit)
    labels = {str(label).lower(): int(row) for row, label in (config.id2label or {}).items()}
    rows = [
        row for start in _LABEL_STARTS for name, row in labels.items() if name.startswith(start)
    ]
    classifies = any("SequenceClassification" in name for name in config.architectures or ())
    return rows if classifies and len(rows) == len(labels) == len(VERDICTS) else []


def read_nli_head(origin: BackboneSettings) -> nn.Sequential:
    stock: Any
    stock, report = transformers.AutoModelForSequenceClassification.from_pretrained(
        origin.name, revision=origin.commit, output_loading_info=True
    )
    if missing := sorted(report["missing_keys"]):  # transformers would start them at random
        raise InputError(f"{origin.name} lacks weights of its NLI head, such as {missing[0]}")
    if stock.config.model_type == "roberta":
        hidden, output = stock.classifier.dense, stock.classifier.out_proj
    else:
        hidden, output = stock.base_model.pooler.dense, stock.classifier
    head, rows = new_nli_head(stock.config.hidden_size), nli_rows(origin)
    head[0].load_state_dict(hidden.state_dict())
    head[2].load_state_dict({name: own[rows] for name, own in output.state_dict().items()})
    return head
