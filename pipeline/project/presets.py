"""Presets: small overlays on the default settings, written into `params.yaml`."""

import shutil
from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ..errors import InputError
from .origins import LOCAL, SourceSettings
from .params import PARAMS, read_yaml, setting, suggestion
from .published import published_params, restore_lock
from .schema import check_params
from .stage import WORK

_FOLDER = Path(__file__).parent / "presets"
_DEFAULT = "demo"  # holds every setting; the others hold their differences
PREVIOUS_PARAMS = WORK / "previous-params.yaml"


def preset_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def preset_params(name: str) -> Any:
    if name not in preset_names():
        hint = suggestion(name, preset_names()) or f"; the presets are {', '.join(preset_names())}"
        raise InputError(f"there is no preset {name}{hint}")
    # Always from the default, so that no value leaks from the preset before.
    params = read_yaml(_FOLDER / f"{_DEFAULT}.yaml", keep_comments=True)
    if name != _DEFAULT:
        overlay(params, read_yaml(_FOLDER / f"{name}.yaml", keep_comments=True))
    return params


def overlay(params: Any, changes: Any) -> None:
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(params.get(key), dict) and params[key]:
            overlay(params[key], value)
        else:
            params[key] = value


def use(
    preset: str | None,
    data: Path | None = None,
    systems: Sequence[str] = (),
    published: bool = False,
) -> None:
    """Write the preset, or keep the present settings, and apply the options. All or nothing."""
    current = read_yaml(PARAMS, keep_comments=True)
    leaves = current.get("preset")
    if published:
        params = published_params(preset or leaves)
    else:
        params = preset_params(preset) if preset else current
    if systems:
        _choose_systems(params, systems)
    if data:
        if params["sources"]["origin"] == "demo":
            raise InputError(f"preset {params['preset']} writes its own corpus and takes no --data")
        params["sources"]["origin"] = "local"
    text = _dump(params)
    plain = YAML(typ="safe").load(text)
    check_params(plain)
    sources = setting(plain, "sources", SourceSettings)
    if data or sources.origin != "local":
        _link_files(sources, data)
    if text != PARAMS.read_text("utf-8-sig"):
        WORK.mkdir(exist_ok=True)
        shutil.copyfile(PARAMS, PREVIOUS_PARAMS)
        partial = WORK / PARAMS.name
        partial.write_text(text, "utf-8", newline="\n")
        partial.replace(PARAMS)
    if published or params["preset"] != leaves:
        restore_lock(params["preset"])


def _dump(params: Any) -> str:
    yaml, text = YAML(), StringIO()
    yaml.width = 200
    yaml.representer.add_representer(
        type(None), lambda self, _: self.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    yaml.dump(params, text)
    return text.getvalue()


def _choose_systems(params: Any, names: Sequence[str]) -> None:
    """A variant brings along the system whose model it reuses."""
    owners = {}
    for name, system in params["systems"].items():
        owners[name] = name
        for variant_name, variant in system["variants"].items():
            owners[variant_name] = name
            variant["run"] = variant_name in names
    for name in names:
        if name not in owners:
            hint = suggestion(name, owners) or f"; the systems are {', '.join(owners)}"
            raise InputError(f"there is no system {name}{hint}")
    params["run"]["systems"][:] = dict.fromkeys(owners[name] for name in names)


def _link_files(sources: SourceSettings, data: Path | None) -> None:
    """Leave in `data/local` links to just the files that these settings read."""
    links = {}
    for role, source in sources.files.items() if data else ():
        assert data
        if not (data / source.path).is_file():
            raise InputError(f"{data / source.path} is missing (sources.files.{role}.path)")
        links[LOCAL / source.path] = (data / source.path).resolve()
    for link in [path for path in LOCAL.rglob("*") if path.is_symlink()]:
        link.unlink()
    for link, target in links.items():
        if link.resolve() == target:  # the user keeps the file itself here
            continue
        if link.exists():
            raise InputError(f"{link} is a file of yours, where --data needs a link; move it")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
