"""LoRA through PEFT, which is imported only when a model has an adapter: that takes seconds."""

from functools import partial
from pathlib import Path
from typing import Any

from torch import Tensor
from transformers import PreTrainedModel

from ...engine.modeling.frozen_layers import LowRankLinear, RmsNorm
from ...engine.modeling.integrity import reading
from .base import Base
from .settings import LoraSettings

ADAPTER_WEIGHTS = "adapter_model.safetensors"


class Adapter:
    """Its layers lie inside the transformers model, which runs as before."""

    def __init__(self, peft_model: Any) -> None:
        self._peft_model = peft_model
        for module in peft_model.modules():  # they stay PEFT's and transformers', to save and merge
            if hasattr(module, "lora_A"):
                module.forward = partial(_adapted, module)
            elif type(module).__name__.endswith("RMSNorm") and hasattr(module, "variance_epsilon"):
                module.forward = partial(_normed, module)  # not Gemma's, which has another form

    @classmethod
    def add_to(cls, model: PreTrainedModel, settings: LoraSettings) -> "Adapter":
        from peft import LoraConfig, get_peft_model

        config = LoraConfig(
            task_type="CAUSAL_LM",
            r=settings.rank,
            lora_alpha=settings.alpha,
            target_modules="all-linear",
        )
        return cls(get_peft_model(model, config))

    @classmethod
    def read_into(cls, model: PreTrainedModel, folder: Path) -> "Adapter":
        from peft import PeftModel

        with reading(folder / ADAPTER_WEIGHTS) as path:
            path.stat()  # or PEFT would ask the hub for it
            return cls(PeftModel.from_pretrained(model, str(folder), is_trainable=True))

    def save(self, folder: Path, base: Base) -> None:
        config = self._peft_model.peft_config["default"]
        config.base_model_name_or_path, config.revision = base.name, base.revision
        # A set's order would change the file from run to run.
        config.target_modules = sorted({name.split(".")[-1] for name in config.target_modules})
        self._peft_model.save_pretrained(str(folder), save_embedding_layers=False)
        (folder / "README.md").unlink(missing_ok=True)  # an empty form

    def merge(self) -> None:
        """Add it to the base's weights, and take its layers out."""
        self._peft_model.merge_and_unload()


def _adapted(layer: Any, inputs: Tensor) -> Tensor:
    base, a, b = layer.base_layer, layer.lora_A["default"].weight, layer.lora_B["default"].weight
    return LowRankLinear.apply(inputs, base.weight, base.bias, a, b, layer.scaling["default"])


def _normed(norm: Any, inputs: Tensor) -> Tensor:
    return RmsNorm.apply(inputs, norm.weight, norm.variance_epsilon)
