"""`--data`: the user's own files, fitted into the settings."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..corpus.readers.sections import split_named
from ..corpus.settings import SIDES, FilterSettings
from ..corpus.shards import require_all, stem_of, whole_of
from ..corpus.splits import SPLITS
from ..corpus.survey import survey
from ..errors import InputError
from ..generators.families import AnyModelSettings
from .params import setting
from .roles import ROLES

OWN_PRESETS = {"en": "own", "zh": "own-zh"}
_SURVEYED = 2000  # dialogues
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


def fit_to_own_data(params: Any, data: Path, fresh: Any, systems_chosen: bool) -> list[str]:
    """Name the files in the settings, and drop what their corpus cannot train. Says what went.

    What the corpus before them dropped comes back first, from the `fresh` settings.
    """
    if params["filter"]["profiles"] != "both":
        classifiers, sets = params["classifiers"], params["sets"]
        classifiers["persona"] = classifiers["persona"] or fresh["classifiers"]["persona"]
        sets["biased"] = sets["biased"] or fresh["sets"]["biased"]
        if not systems_chosen:
            params["run"]["systems"] = [
                n for n in fresh["run"]["systems"] if n in params["systems"]
            ]
    files = own_files(data)
    params["sources"]["files"] = {role: {"path": path.name} for role, path in files.items()}
    settings = replace(setting(params, "filter", FilterSettings), max_train_dialogues=_SURVEYED)
    found = survey(files["train"], settings, files.get("profiles"))
    if (language := "zh" if found.is_chinese else "en") != params["language"]:
        raise InputError(
            f"{files['train']} is {'mostly' if found.is_chinese else 'not'} Chinese; "
            f"use the preset {OWN_PRESETS[language]}"
        )
    params["filter"]["profiles"], notes = found.sides, []
    for name in list(params["run"]["systems"]):
        model = setting(params, f"systems.{name}.model", AnyModelSettings)
        if model.profiles_needed > SIDES.index(found.sides):
            needs = "both speakers' profiles" if model.profiles_needed == 2 else "a profile"
            notes.append(f"{name} is left out: it needs {needs}, which this corpus lacks.")
            params["run"]["systems"].remove(name)
    for name in list(params["run"]["variants"]):
        if (owner := params["systems"][name].get("generator")) not in params["run"]["systems"]:
            notes.append(f"{name} is left out: it needs {owner}.")
            params["run"]["variants"].remove(name)
    if not params["run"]["systems"]:
        raise InputError(" ".join(notes))
    if found.sides == "none":
        params["classifiers"]["persona"], params["sets"]["biased"] = None, 0
        notes.append("Without profiles there is no biased set and no bpacc.")
    if "judge_train" not in files:
        notes.append(
            "Without a judge_train file, the judge needs a backbone with an NLI head, "
            "which the preset own has and own-zh has not."
        )
    return notes


def own_preset(data: Path) -> str:
    files = own_files(data)
    found = survey(
        files["train"], FilterSettings(max_train_dialogues=_SURVEYED), files.get("profiles")
    )
    return OWN_PRESETS["zh" if found.is_chinese else "en"]
