"""The key that unblinds the sheets: which systems gave each reply. Raters never get it."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from ..errors import InputError, require_format
from .criteria import CRITERIA

_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Item:
    """One reply to one context. It is rated once, however many systems gave it."""

    code: str
    exchange: str
    reply: str  # as the sheets show it
    systems: tuple[str, ...]

    def id_for(self, rater: int) -> str:
        """It holds the rater, so a renamed or copied sheet is never taken for another person's."""
        return f"r{rater}-{self.code}"


@dataclass(frozen=True)
class Key:
    run: str  # in words, for titles
    seed: int  # of the sample and the shuffle
    raters: tuple[int, ...]
    criteria: tuple[str, ...]
    systems: tuple[str, ...]
    sets: dict[str, tuple[str, ...]]  # the exchanges drawn from each
    items: tuple[Item, ...]

    def __post_init__(self) -> None:
        if unknown := set(self.criteria) - set(CRITERIA):
            raise ValueError(f"unknown criterion {min(unknown)}")


def write_key(path: Path, key: Key) -> None:
    content = msgspec.json.encode({"version": _FORMAT_VERSION} | msgspec.to_builtins(key))
    path.write_bytes(msgspec.json.format(content, indent=1) + b"\n")


def read_key(path: Path) -> Key:
    try:
        content = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict)
        require_format(f"{path}: a key", content.get("version"), _FORMAT_VERSION)
        return msgspec.convert(content, Key)
    except FileNotFoundError:
        raise InputError(f"no {path}; give the folder that `bipersona rate export` wrote") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
