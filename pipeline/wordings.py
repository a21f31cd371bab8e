"""A package's wording: one YAML file a language."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from .records import Language

_FILES: dict[Language, str] = {"en": "english.yaml", "zh": "chinese.yaml"}


def read_wording_file(folder: Path, language: Language) -> Any:
    return YAML(typ="safe").load((folder / _FILES[language]).read_text("utf-8"))
