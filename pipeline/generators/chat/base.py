"""The pretrained model that a chat model starts from. A folder names it, and holds no copy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import transformers
from transformers import PreTrainedConfig

from ...engine.modeling.digest import folder_digest
from ...engine.modeling.origins import read_config, require_pinned
from ...engine.modeling.settings import BackboneSettings
from ...errors import InputError
from .codec import ChatCodec
from .settings import ChatSettings
from .template import complete_template


@dataclass(frozen=True)
class Base:
    name: str  # as the params give it
    commit: str | None  # for a folder, the digest of its files
    is_folder: bool

    @classmethod
    def pinned(cls, settings: BackboneSettings) -> "Base":
        require_pinned(settings)
        return cls(settings.name, settings.commit, Path(settings.name).is_dir())

    @property
    def revision(self) -> str | None:
        return None if self.is_folder else self.commit

    def found_from(self, model: Path) -> str:
        """A relative name starts at the project's top, which lies somewhere above the model."""
        if not self.is_folder:
            return self.name
        starts = (*model.absolute().parents, Path())
        present = dict.fromkeys(
            (s / self.name).resolve() for s in starts if (s / self.name).is_dir()
        )
        for folder in present:
            if self.commit in (None, folder_digest(folder)):
                return str(folder)
        found = f"the files in {next(iter(present))} have changed" if present else "it is not there"
        where = "" if Path(self.name).is_absolute() else ", beside it or above it"
        raise InputError(
            f"{model} needs its base model, the folder {self.name} with the digest {self.commit}"
            f"{where}, but {found}"
        )


def open_config(name: str, revision: str | None) -> PreTrainedConfig:
    try:
        fields, _ = PreTrainedConfig.get_config_dict(name, revision=revision)
        if not fields:
            raise OSError("it has no config.json")
        ChatSettings().require_backbone(fields.get("model_type", "none"))
        return read_config(name, "generator", revision)
    except (OSError, ValueError) as error:
        place = f"{name} at {revision}" if revision else name
        raise InputError(f"cannot open the base model {place}: {error}") from None


def open_codec(name: str, revision: str | None, config: PreTrainedConfig, ends: Any) -> ChatCodec:
    """`ends` is a generation config's: none, one or a list."""
    try:
        source = transformers.AutoTokenizer.from_pretrained(name, revision=revision, config=config)
    except Exception as error:  # tokenizers raises no narrower one
        raise InputError(f"cannot open the tokenizer of {name}: {error}") from None
    complete_template(source, name)
    return ChatCodec(source, [ends] if isinstance(ends, int) else ends or (), name)


def require_chat_model(settings: BackboneSettings) -> PreTrainedConfig:
    """All that can be checked without the weights."""
    base = Base.pinned(settings)
    config = open_config(base.name, base.revision)
    open_codec(base.name, base.revision, config, None)
    return config
