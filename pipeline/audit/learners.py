"""Which models learnt from a dialogue, by their provenance and the files as they are now."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import msgspec

from ..figures import read_figures
from ..tables import dialogues_in
from .files import RunFiles
from .lookup import find_row

FORMAT_VERSION = 1  # of the cached samples
SAMPLERS = ("persona", "relevance")
_SPLITS = ("train", "dev")

Use = Literal["trained", "validated", "not_sampled", "unused", "stale"]


@dataclass(frozen=True)
class Learner:
    model: str
    use: Use
    turns: list[int] = field(default_factory=list)  # the replies that a classifier sampled
    changed: list[str] = field(default_factory=list)  # the files that make it stale


def learners(dialogue: str, turn: int | None, files: RunFiles) -> Iterator[Learner]:
    """Each model is asked about its own inputs, which may be older than the filter's outputs."""
    holds: dict[Path, bool] = {}
    for name, provenance in files.models().items():
        hashes = {Path(path): digest for path, digest in provenance["data"].items()}
        inputs = {path.stem: path for path in hashes if path.name.endswith(".parquet")}
        if not files.has(*inputs.values()):
            continue
        if changed := [p.as_posix() for p in inputs.values() if files.sha256(p) != hashes[p]]:
            yield Learner(name, "stale", changed=changed)
            continue
        for path in inputs.values() - holds.keys():
            holds[path] = find_row(path, "id", dialogue) is not None
        split = next((split for split in _SPLITS if holds[inputs[split]]), None)
        use: Use = "trained" if split == "train" else "validated"
        if split is None:
            yield Learner(name, "unused")
        elif name not in SAMPLERS:
            yield Learner(name, use)
        else:
            drawn = _sample(name, provenance, inputs, files.cache)[split].get(dialogue, [])
            turns = [own for own in drawn if turn in (None, own)]
            yield Learner(name, use if turns else "not_sampled", turns)


def _sample(
    name: str, provenance: dict[str, Any], inputs: dict[str, Path], cache: Path
) -> dict[str, dict[str, list[int]]]:
    """For each split, the sampled turns by dialogue. Drawing reads the corpus, so it is kept."""
    key = sha256(json.dumps([FORMAT_VERSION, provenance]).encode()).hexdigest()[:16]
    path = cache / f"{name}-{key}.json"
    if path.exists():
        return read_figures(path)
    print(f"Drawing the {name} classifier's sample again; later traces reuse it", file=sys.stderr)
    drawn = _draw(name, provenance, inputs)
    with suppress(OSError):  # an auditor's copy may be read-only
        cache.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(drawn))
        partial.replace(path)
    return drawn


def _draw(
    name: str, provenance: dict[str, Any], inputs: dict[str, Path]
) -> dict[str, dict[str, list[int]]]:
    # Only now: these import torch.
    from ..classifiers.persona import persona_lessons
    from ..classifiers.relevance import relevance_lessons
    from ..classifiers.settings import ClassifierSettings

    settings = msgspec.convert(provenance["params"][f"classifiers.{name}"], ClassifierSettings)
    train, dev = (dialogues_in(inputs[split]) for split in _SPLITS)
    draw = persona_lessons if name == "persona" else relevance_lessons
    lessons = draw(train, dev, settings, provenance["seed"])
    drawn: dict[str, dict[str, list[int]]] = {split: {} for split in _SPLITS}
    for split, questions in zip(_SPLITS, (lessons.train, lessons.dev), strict=True):
        for question in questions:
            exchange = question.exchange
            # A persona question holds all of one speaker's sampled replies, as text.
            turns = [
                other.turn
                for other in exchange.dialogue.exchanges()
                if other.reply.speaker == exchange.reply.speaker
                and (
                    other.reply.text in question.replies if name == "persona" else other == exchange
                )
            ]
            own = drawn[split].setdefault(exchange.dialogue.id, [])
            own[:] = sorted({*own, *turns})
    return drawn
