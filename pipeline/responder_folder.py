"""A responder's folder: a generator's, plus all else that the pipeline picks its replies with."""

import shutil
from dataclasses import asdict
from pathlib import Path

from .engine.decoding.settings import DecodingSettings
from .errors import InputError, require_format
from .json_files import read_json, write_json
from .ranking.ranker import Ranker
from .ranking.rule import Rule

FORMAT_VERSION = 2  # 1 differs in its rule alone, which `Rule.read` migrates
SETTINGS, _RELEVANCE = "responder.json", "relevance"


def write_responder(
    folder: Path, generator: Path, decoding: DecodingSettings, ranker: Ranker
) -> None:
    shutil.copytree(generator, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    if ranker.relevance:
        shutil.copytree(ranker.relevance, folder / _RELEVANCE, copy_function=shutil.copyfile)
    settings = {
        "format": FORMAT_VERSION,
        "cmim": bool(ranker.relevance),
        "language": ranker.language,
        "decoding": asdict(decoding),
        "rule": asdict(ranker.rule),
    }
    write_json(folder / SETTINGS, settings)


def read_responder(folder: Path, device: str) -> tuple[DecodingSettings, Ranker]:
    if not (folder / SETTINGS).is_file():
        raise InputError(
            f"{folder} has no {SETTINGS}; a run leaves a folder for each system in "
            f"models/PRESET/responders, and for each variant in models/PRESET/variants/SYSTEM-SEED"
        )
    stored = read_json(folder / SETTINGS)
    if stored["format"] != 1:
        require_format(f"{folder}: a responder", stored["format"], FORMAT_VERSION)
    rule, relevance = Rule.read(stored["rule"]), folder.resolve() / _RELEVANCE
    language = stored["language"] if stored["rule"].get("weights") else None
    ranker = Ranker(rule, relevance if stored["cmim"] else None, language, device)
    return DecodingSettings(**stored["decoding"]), ranker
