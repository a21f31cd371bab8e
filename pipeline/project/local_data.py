"""`--data`: the user's own files, fitted into the settings."""

import re
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..corpus.readers.sections import split_named
from ..corpus.settings import SIDES, FilterSettings
from ..corpus.shards import require_all, shards_of, stem_of, whole_of
from ..corpus.splits import SPLITS
from ..corpus.survey import survey
from ..errors import InputError
from ..generators.families import AnyModelSettings
from .links import is_users_own
from .params import setting
from .roles import ROLES

OWN_PRESETS = {"en": "own", "zh": "own-zh"}
_SURVEYED = 2000  # dialogues
_SUFFIXES = re.compile(r"\.(?:jsonl?|ndjson|[ct]sv|txt|xlsx|parquet|db|gz)(?=(?:\.gz)?$)")
# What systems, editors and the hub leave in a folder, none of which holds dialogues.
_BYSTANDER = re.compile(r"\.|~\$|(readme|licen[cs]e|desktop\.ini|thumbs\.db|__macosx)\b", re.I)


def own_files(data: Path) -> dict[str, Path]:
    """One file is the whole corpus. In a folder, each file is named for its role: `train.csv`."""
    if data.is_file():
        return {"train": data}
    named: dict[str, list[Path]] = {}
    for path in sorted(data.iterdir()):
        if not _BYSTANDER.match(path.name):
            named.setdefault(_role_of(path), []).append(path)
    files = {}
    for role, paths in named.items():
        files[role] = whole_of(paths[0]) if role in SPLITS else paths[0]
        if other := next((p for p in paths[1:] if whole_of(p) != files[role]), None):
            raise InputError(f"{paths[0]} and {other.name} are both named {role}; keep one")
        require_all(paths)
    if "train" not in files:
        raise InputError(f"{data} has no file named train, such as train.jsonl; or name one file")
    return files


def _role_of(path: Path) -> str:
    stem = stem_of(path).lower()
    if (role := split_named(stem) or stem) not in ROLES or not path.is_file():
        raise InputError(
            f"{path} has no role, so it would not be read. Move it out of the folder, or make it "
            f"a file named {', '.join(ROLES)}, with any suffix"
        )
    return role


def name_own_files(params: Any, data: Path) -> tuple[dict[str, Path], list[str]]:
    """Name the files in the settings, by role, since their own names must not reach git.

    Returns the files by those names, and notes. A role keeps its licence and its credit.
    """
    files, named, notes = own_files(data), params["sources"]["files"], []
    for role, source in list(named.items()):
        if role not in files and not (source.get("url") or is_users_own(source["path"])):
            notes.append(f"sources.files.{role} is left out: --data has no such file.")
            del named[role]
    links: dict[str, Path] = {}
    for role, path in files.items():
        is_sharded = "*" in path.name  # and so named for its role already
        name = path.name if is_sharded else role + "".join(_SUFFIXES.findall(path.name.lower()))
        terms = {k: v for k, v in named.get(role, {}).items() if k in ("licence", "credit")}
        named[role] = {"path": name} | terms
        links |= {shard.name if is_sharded else name: shard for shard in shards_of(path)}
    return links, notes


def fit_to_own_data(params: Any, data: Path, edited: Container[str]) -> list[str]:
    """Set `filter.profiles` to what the corpus has, unless it is edited. Returns notes."""
    files, notes = own_files(data), []
    settings = replace(setting(params, "filter", FilterSettings), max_train_dialogues=_SURVEYED)
    found = survey(files["train"], settings, files.get("profiles"))
    if (language := "zh" if found.is_chinese else "en") != params["language"]:
        raise InputError(
            f"{files['train']} is {'mostly' if found.is_chinese else 'not'} Chinese; "
            f"use the preset {OWN_PRESETS[language]}"
        )
    if (sides := params["filter"]["profiles"]) != found.sides:
        if "filter.profiles" in edited:
            notes.append(f"filter.profiles stays {sides}; most of this corpus has {found.sides}.")
        else:
            params["filter"]["profiles"] = found.sides
            notes.append(f"filter.profiles is now {found.sides}, as most of this corpus has it.")
    for name in params["run"]["systems"]:
        model = setting(params, f"systems.{name}.model", AnyModelSettings)
        if model.profiles_needed > SIDES.index(found.sides) and "filter.profiles" not in edited:
            needs = "both speakers' profiles" if model.profiles_needed == 2 else "a profile"
            raise InputError(
                f"{name} needs {needs}, which most of this corpus lacks; "
                f"leave it out of run.systems, or choose others with --systems"
            )
    if found.sides == "none":
        notes.append("Without profiles there is no biased set and no bpacc.")
    if "judge_train" not in params["sources"]["files"]:
        kind = "there is no judge" if found.is_chinese else "the judge is a stock NLI model"
        notes.append(f"With this preset's backbones and no judge_train file, {kind}.")
    return notes


def own_preset(data: Path) -> str:
    files = own_files(data)
    found = survey(
        files["train"], FilterSettings(max_train_dialogues=_SURVEYED), files.get("profiles")
    )
    return OWN_PRESETS["zh" if found.is_chinese else "en"]
