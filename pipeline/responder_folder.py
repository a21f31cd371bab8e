"""A responder's folder: a generator's, plus all else that the pipeline picks its replies with."""

import json
import shutil
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1
SETTINGS, RELEVANCE = "responder.json", "relevance"


def write_responder(
    folder: Path,
    generator: Path,
    relevance: Path | None,
    settings: dict[str, Any],
) -> None:
    shutil.copytree(generator, folder, copy_function=shutil.copyfile)
    if relevance:
        shutil.copytree(relevance, folder / RELEVANCE, copy_function=shutil.copyfile)
    text = json.dumps({"format": FORMAT_VERSION, "cmim": bool(relevance), **settings}, indent=2)
    (folder / SETTINGS).write_text(text + "\n")
