"""The families of generators. Each is a package with `settings`, and a `model` that needs torch."""

from importlib import import_module
from typing import Any

from .bpdg.settings import BpdgSettings
from .branched.settings import BranchedSettings
from .chat.settings import ChatSettings
from .concatenated.settings import ConcatenatedSettings
from .endpoint.settings import EndpointSettings
from .recorded.settings import RecordedSettings
from .recurrent.settings import RecurrentSettings
from .settings import ModelSettings

AnyModelSettings = (
    BpdgSettings
    | BranchedSettings
    | ChatSettings
    | ConcatenatedSettings
    | EndpointSettings
    | RecordedSettings
    | RecurrentSettings
)


def model_module(settings: ModelSettings) -> str:
    return type(settings).__module__.removesuffix("settings") + "model"


def model_class(settings: ModelSettings) -> Any:
    """The family's `Trainable`, or see `outside`. No other family's model is imported."""
    return import_module(model_module(settings)).MODEL
