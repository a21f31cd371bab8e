"""A chat responder as a plain transformers folder, or as PEFT's, that any server can run."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from transformers import GenerationConfig

from .engine.decoding.settings import DecodingSettings
from .engine.modeling.folder import description_of
from .engine.modeling.integrity import PROVENANCE
from .errors import InputError
from .generators.chat.model import Chat
from .generators.folder import load_generator
from .generators.prompt import ROBOT, USER
from .json_files import read_json
from .ranking.ranker import Ranker
from .responder_folder import read_responder

_LINEAGE = "lineage.json"  # not under its own name: its hashes are of the responder's files


def export(
    responder: Path, target: Path, adapter: bool = False, bfloat16: bool = False
) -> list[str]:
    """Write the folder whole or not at all, and return what a server will do differently."""
    decoding, ranker = read_responder(responder, "cpu")
    if (kind := description_of(responder, "generator")["architecture"]["kind"]) != "chat":
        raise InputError(
            f"{responder} is of the family {kind}, which cannot be exported exactly: transformers "
            f"has neither its added weights nor its layout. Only `kind: chat` can be"
        )
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{target} exists already; name a new or an empty folder")
    if adapter and bfloat16:
        raise InputError("--bfloat16 is for merged weights; an adapter stays in float32")
    model = load_generator(responder)
    assert isinstance(model, Chat)
    if adapter and not model.adapter:
        raise InputError(f"{responder} has no LoRA adapter; export it without --adapter")

    notes = _differences(decoding, ranker, bfloat16)
    provenance = read_json(responder / PROVENANCE) if (responder / PROVENANCE).is_file() else {}
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as scratch:
        (folder := Path(scratch, "export")).mkdir()
        _write_model(model, folder, adapter, torch.bfloat16 if bfloat16 else torch.float32)
        _generation_config(model, decoding).save_pretrained(folder)
        card = _card(model, target.name, adapter, provenance, notes)
        (folder / "README.md").write_text(card, "utf-8")
        if provenance:
            shutil.copyfile(responder / PROVENANCE, folder / _LINEAGE)
        target.mkdir(exist_ok=True)
        for path in folder.iterdir():
            path.replace(target / path.name)
    return notes


def _write_model(model: Chat, folder: Path, adapter: bool, dtype: torch.dtype) -> None:
    model.inputs.reply_codec.source.save_pretrained(folder)
    if adapter and model.adapter:
        model.adapter.save(folder, model.base)
        return
    if dtype == torch.float32:  # before the merge, which would round the adapter away
        model.float()
    model.merge_adapter()
    model.to(dtype).save_weights(folder)


def _generation_config(model: Chat, decoding: DecodingSettings) -> GenerationConfig:
    inputs, limit = model.inputs, decoding.max_tokens
    tokenizer = inputs.reply_codec.source
    return GenerationConfig(
        do_sample=False,
        min_new_tokens=decoding.min_tokens or None,
        max_new_tokens=inputs.lengths.turn + 1 if limit == "auto" else limit,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=[inputs.boundary, *inputs.other_ends],
        pad_token_id=inputs.boundary if tokenizer.pad_token_id is None else tokenizer.pad_token_id,
    )


def _differences(decoding: DecodingSettings, ranker: Ranker, bfloat16: bool) -> list[str]:
    notes = []
    if decoding.beams > 1:
        notes.append(
            f"The ranker is left behind. The responder chose among {decoding.beams} beams by "
            f"`{ranker.rule.formula}`; a server gives the greedy reply, so the run's scores are "
            f"not those of this export."
        )
    if decoding.no_repeat_ngram:
        notes.append("`no_repeat_ngram` is left behind: transformers' also counts the prompt.")
    if bfloat16 or decoding.precision != "float32":
        notes.append("In a reduced precision, a close call between tokens may go either way.")
    return notes


def _card(
    model: Chat, name: str, adapter: bool, provenance: dict[str, Any], notes: list[str]
) -> str:
    base, settings, lengths = model.base, model.settings, model.inputs.lengths
    header = {"library_name": "peft" if adapter else "transformers"}
    header |= {"pipeline_tag": "text-generation"} | (
        {} if base.is_folder else {"base_model": base.name}
    )
    tuning = "none: it is the base with a prompt"
    if settings.train:
        tuning = f"LoRA of rank {settings.lora.rank}" if settings.lora else "every weight"
    lineage = {
        "Base": f"`{base.name}` at `{base.commit}`",
        "Tuning": tuning,
        "Weight of unlikelihood": settings.unlikelihood_weight,
        **{
            key.capitalize(): f"`{provenance[key]}`"
            for key in ("stage", "commit", "seed")
            if key in provenance
        },
        **{
            f"SHA-256 of `{path}`": f"`{digest}`"
            for path, digest in provenance.get("data", {}).items()
        },
    }
    if provenance.get("code_differs_from_commit"):
        lineage["Commit"] = f"{lineage['Commit']}, with changes to the code"
    places = [
        f"`{place}` with {whose} facts, one a line" if is_read else f"`{place}` with nothing"
        for place, whose, is_read in (
            (ROBOT, "the model's own", settings.reads_robot),
            (USER, "the user's", settings.reads_user),
        )
        if place in settings.prompt
    ]
    fence = "`" * (3 + settings.prompt.count("`"))
    parts = [
        "\n".join(["---", *(f"{key}: {json.dumps(v)}" for key, v in header.items()), "---"]),
        f"# {name}",
        "A persona chat model, exported by bipersona. The base's licence applies to it.",
        "## System prompt",
        "Send this as the system message."
        + (f" Replace {', and '.join(places)}." if places else ""),
        f"{fence}text\n{settings.prompt}\n{fence}",
        f"In the run, a profile had up to {lengths.profile} tokens, a turn {lengths.turn} and a "
        f"history {lengths.context}. A server cuts none of them.",
        *(["## Differences from the responder", *notes] if notes else []),
        "## Lineage",
        "\n".join(f"- {key}: {value}" for key, value in lineage.items()),
        *([f"`{_LINEAGE}` has every setting and library version."] if provenance else []),
    ]
    return "\n\n".join(parts) + "\n"
