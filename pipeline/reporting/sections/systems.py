"""A line for each system, written from its settings so that a user's own row gets one too."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...ranking.settings import CMIM, LIKELIHOOD
from ..blocks import Section, Table, text_columns
from ..glossary import SIGNALS
from ..overview import in_rank_order
from ..run import FinishedRun

_KINDS = {
    "branched": "A language model that writes a reply about the user, the robot or neither",
    "fused": "An encoder and decoder",
    "concatenated": "A language model over one plain sequence",
    "recurrent": "A GRU with attention",
    "chat": "A chat model",
}
_PROFILES = {"both": "both profiles", "robot": "the robot's profile", "none": "no profile"}
_FUSIONS = {
    "presence": "attention fused by predicted presence",
    "average": "attention averaged",
    "add": "attention fused by its sum",
    "mean": "attention fused by its mean",
    "max": "attention fused by its maximum",
}
_EXTRAS = {
    "attribute_embeddings": "attribute embeddings",
    "separate_encoder": "an encoder of its own",
    "lm_weight": "a language-model loss",
    "choice_weight": "a next-reply loss",
}
_NEGATIVES = {"word2vec": "Word2Vec neighbours", "conceptnet": "neighbours edited by ConceptNet"}
_RANKERS = {LIKELIHOOD: "likelihood", CMIM: "CMIM"}
_FORCED = {"user": "the user", "robot": "the robot", "none": "neither speaker"}


def systems(run: FinishedRun) -> Section:
    rows = run.settings["systems"]
    lines = [
        [name, describe_system(rows[name], rows) if name in rows else "The corpus's own replies."]
        for name in in_rank_order(run.summary)
    ]
    signals = Table(
        "The signals that a ranker can weigh",
        text_columns("signal", "what it says of a candidate"),
        list(SIGNALS.items()),
        is_folded=True,
    )
    described = Table("What each system is", text_columns("system", "what it is"), lines)
    return Section("Systems", [described, signals])


def describe_system(row: Mapping[str, Any], rows: Mapping[str, Any]) -> str:
    owner = rows[row["generator"]] if row["generator"] else row
    model = owner["model"]
    if row["generator"]:
        forced = f", forced to speak of {_FORCED[row['force']]}" if row["force"] else ""
        what = f"The model of {row['generator']}{forced}."
    elif model["kind"] == "endpoint":
        what = f"The bot {model['name']}, asked at its endpoint."
    elif model["kind"] == "file":
        what = "A bot's replies, read from a file."
    else:
        parts = " and ".join(", ".join(_parts(row)).rsplit(", ", 1))
        what = f"{_KINDS[model['kind']]}. It reads {_PROFILES[model['profiles']]}"
        what += f", with {parts}." if parts else "."
    if model["kind"] not in _KINDS:
        return what
    ranker = _RANKERS.get(row["ranker"], f"the signals of rankers.{row['ranker']}")
    return f"{what} {'It replies greedily' if owner['greedy'] else f'It ranks by {ranker}'}."


def _parts(row: Mapping[str, Any]) -> Iterator[str]:
    model = row["model"]
    if "fusion" in model:
        yield _FUSIONS[model["fusion"]]
    if model.get("backbone"):
        yield f"{model['backbone']['name']} as its backbone"
    if model["kind"] == "chat":
        tuning = "a LoRA adapter" if model["lora"] else "every weight tuned"
        yield tuning if model["train"] else "a prompt and no training"
    yield from (words for key, words in _EXTRAS.items() if model.get(key))
    if not model["pretrained"]:
        yield "no pretraining"
    if row["negatives"] in _NEGATIVES:
        yield f"an unlikelihood loss on {_NEGATIVES[row['negatives']]}"
    if row["drills"]:
        yield "drills among its training turns"
