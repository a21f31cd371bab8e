"""Reading `params.yaml` into checked settings, with errors that name the key."""

import re
from collections.abc import Iterable
from dataclasses import is_dataclass
from difflib import get_close_matches
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import msgspec
from ruamel.yaml import YAML, YAMLError

from ..errors import InputError

PARAMS = Path("params.yaml")


def read_yaml(path: Path, keep_comments: bool = False) -> Any:
    """YAML 1.2, as DVC reads it: `1e-5` is a number and `no` is a word."""
    try:
        content = YAML(typ="rt" if keep_comments else "safe").load(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        raise InputError(f"no {path} here; run this from the project's top folder") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8; save it with that encoding") from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{place}: {getattr(error, 'problem', error)}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold keys and their values")
    return content


def write_derived(path: Path, content: Any, stage: str) -> None:
    """Params that a stage works out for later ones."""
    yaml = YAML(typ="safe")
    yaml.default_flow_style = False
    yaml.representer.sort_base_mapping_type_on_output = False
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"# Written by the stage `{stage}`. Commit it with dvc.lock.\n")
        yaml.dump(msgspec.to_builtins(content), file)


def look_up(params: Any, key: str, file: Path = PARAMS) -> Any:
    value = params
    for part in key.split("."):
        if not isinstance(value, dict) or part not in value:
            hint = suggestion(part, value if isinstance(value, dict) else ())
            raise InputError(f"{file}: {key} is missing{hint}")
        value = value[part]
    return value


def setting(params: Any, key: str, kind: Any) -> Any:
    """The value at a dotted key, as an instance of `kind`."""
    value = look_up(params, key)
    _refuse_unknown_keys(value, kind, key)
    try:
        return msgspec.convert(_plain(value), kind)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        cause = re.sub(r"^Object missing required field `(.*)`", r"\1 is missing", cause)
        cause = cause.replace("Invalid enum value", "unknown value")
        raise InputError(f"{PARAMS}: {key}{place.rstrip('`')}: {cause}") from None


def _plain(value: Any) -> Any:
    """ruamel.yaml keeps comments and spellings in subclasses of its own, which msgspec refuses."""
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return next((kind(value) for kind in (bool, int, float, str) if isinstance(value, kind)), value)


def suggestion(word: object, known: Iterable[object]) -> str:
    close = get_close_matches(str(word).lower(), list(map(str, known)), n=1, cutoff=0.7)
    return f"; did you mean {close[0]}?" if close else ""


def refuse_unknown(keys: Iterable[object], known: Iterable[str], parent: str = "") -> None:
    known = list(known)
    for key in keys:
        if key not in known:
            hint = suggestion(key, known) or f"; the choices are {', '.join(known)}"
            raise InputError(f"{PARAMS}: unknown key {parent}{key}{hint}")


def _refuse_unknown_keys(value: Any, kind: Any, key: str) -> None:
    if not isinstance(value, dict):
        return
    if get_origin(kind) is UnionType:
        for option in get_args(kind):
            if _tag(option) in (None, value.get("kind")):
                _refuse_unknown_keys(value, option, key)
    elif get_origin(kind) is dict:
        for name, part in value.items():
            _refuse_unknown_keys(part, get_args(kind)[1], f"{key}.{name}")
    elif is_dataclass(kind) or _tag(kind):
        fields = get_type_hints(kind) | ({"kind": str} if _tag(kind) else {})
        refuse_unknown(value, fields, f"{key}.")
        for name, part in value.items():
            _refuse_unknown_keys(part, fields[name], f"{key}.{name}")


def _tag(kind: Any) -> str | None:
    """The `kind` that picks this member of a union."""
    return kind.__struct_config__.tag if hasattr(kind, "__struct_config__") else None
