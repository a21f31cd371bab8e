"""Presets: small overlays on the default settings, written into `params.yaml`."""

from collections.abc import Sequence
from copy import deepcopy
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, RoundTripRepresenter

from ..dotted import differences
from ..errors import InputError
from ..files import written_whole
from .edits import back_up_params, edited_keys, record_options
from .ignoring import keep_out_of_git
from .layout import PRESETS
from .links import files_in, link_files, refresh_copies
from .local_data import OWN_PRESETS, fit_to_own_data, name_own_files, own_preset
from .params import PARAMS, read_yaml, setting, suggestion
from .pins import pin_backbones
from .published import published_params, switch_lock
from .schema import check_params
from .source_settings import SourceSettings

_DEFAULT = "demo"  # holds every section; the others hold their differences
_NAMED_EDITS = 5


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.yaml"))


def default_params_file() -> Path:
    return PRESETS / f"{_DEFAULT}.yaml"


def preset_params(name: str) -> Any:
    if name not in preset_names():
        hint = suggestion(name, preset_names()) or f"; the presets are {', '.join(preset_names())}"
        raise InputError(f"there is no preset {name}{hint}")
    changes = read_yaml(PRESETS / f"{name}.yaml", keep_comments=True)
    if name == _DEFAULT:
        return changes
    # Never from params.yaml, so that no value leaks from the preset before.
    params = preset_params(changes.pop("based_on", _DEFAULT))
    overlay(params, changes)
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
    to_run: bool = False,
) -> list[str]:
    """Write the preset, or keep the present settings, and apply the options. Returns notes."""
    params, present = read_yaml(PARAMS, keep_comments=True), read_yaml(PARAMS)
    before, notes = params.get("preset"), list[str]()
    edited = edited_keys(present, preset_params(before) if before in preset_names() else {})
    if data:  # first, since an error below leaves the files where they are
        keep_out_of_git(
            *((p for p in data.iterdir() if p.stem != "README") if data.is_dir() else [data])
        )
    is_implied = not preset and before == _DEFAULT
    if data and is_implied:
        preset = own_preset(data)
    if published:
        params, notes = published_params(preset or before)
    elif preset:
        params = preset_params(preset)
    else:
        check_params(params)
    is_replaced, start = bool(preset or published), deepcopy(params)
    links: dict[str, Path] = {}
    if systems:
        _choose_systems(params, systems)
    if data:
        links, said = _take_data(params, data, [] if is_replaced else edited)
        notes += said
    check_params(params)
    if to_run:
        pin_backbones(params)
    lost = [key for key in differences(present, params) if key in edited] * is_replaced
    if lost and to_run and (preset == before or is_implied) and not published:
        keep = "and then make them again" if is_implied else f"or leave out `{preset}` to keep them"
        raise InputError(
            f"{PARAMS} has your edits of {', '.join(lost[:_NAMED_EDITS])}, which the preset would "
            f"replace. Run `bipersona use {preset}` to drop them, {keep}"
        )
    if data or (preset and not published):
        link_files(links)
    else:
        refresh_copies()
    if lost:
        notes.append(f"Your edited {PARAMS} is replaced, and kept as {back_up_params()}.")
    write_params(params)
    record_options(start, params, is_replaced)
    if published or params["preset"] != before:
        switch_lock(str(before), params["preset"], published)
    return notes


def _take_data(params: Any, data: Path, edited: list[str]) -> tuple[dict[str, Path], list[str]]:
    """Returns the files to link, by their names in the settings, and notes."""
    if params["preset"] in OWN_PRESETS.values():
        links, notes = name_own_files(params, data)
        return links, notes + fit_to_own_data(params, data, edited)
    if not params["sources"]["files"] or not data.is_dir():
        wanted = "a folder as" if params["sources"]["files"] else "no"
        raise InputError(
            f"preset {params['preset']} takes {wanted} --data; the preset own takes a file"
        )
    if params["sources"]["origin"] == "official":
        params["sources"]["origin"] = "local"
    return files_in(data, setting(params, "sources", SourceSettings)), []


def write_params(params: Any) -> None:
    """Whole or not at all."""
    text = _dump(params)
    if text != _dump(read_yaml(PARAMS, keep_comments=True)):
        with written_whole(PARAMS) as partial:
            partial.write_text(text, "utf-8", newline="\n")


class _Representer(RoundTripRepresenter):
    """Writes `null`. A class of our own, or DVC would write its lock so too."""


_Representer.add_representer(
    type(None), lambda self, _: self.represent_scalar("tag:yaml.org,2002:null", "null")
)


def _dump(params: Any) -> str:
    yaml, text = YAML(), StringIO()
    yaml.width, yaml.Representer = 200, _Representer
    yaml.dump(params, text)
    return text.getvalue()


def _choose_systems(params: Any, names: Sequence[str]) -> None:
    """A variant brings along the system whose model it reuses."""
    rows = params["systems"]
    for name in names:
        if name not in rows:
            hint = suggestion(name, rows) or f"; the systems are {', '.join(rows)}"
            raise InputError(f"there is no system {name}{hint}")
    params["run"]["systems"][:] = dict.fromkeys(rows[n].get("generator") or n for n in names)
    params["run"]["variants"][:] = dict.fromkeys(n for n in names if rows[n].get("generator"))
    if not params["run"]["variants"]:  # ruamel.yaml garbles an empty block that has a comment
        params["run"]["variants"] = []
        params["run"].ca.items.pop("variants", None)
