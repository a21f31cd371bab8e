"""Scores of single replies, which are kept in git."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import require_format
from ..records import Exchange, Language, Likelihood, Presence, Reply
from .overlap import bleu_counts, f1
from .verdicts import is_confused, verdict_on

FORMAT_VERSION = 1
_DIGITS = 6


def overlap_scores(reply: str, gold: str, language: Language) -> dict[str, float]:
    return {"f1": f1(reply, gold, language), **bleu_counts(reply, gold, language)._asdict()}


def score_replies(
    replies: Iterable[Reply],
    sets: Mapping[str, Sequence[Exchange]],
    threshold: float | None,
    language: Language,
    label: Callable[[str, Exchange], Presence] | None = None,
    withheld: Collection[str] = (),
) -> pd.DataFrame:
    """A row for each reply of each set. Without a judge there is no threshold."""
    by_id = {reply.exchange: reply for reply in replies}
    rows = []
    for name, exchanges in sets.items():
        left_out = {*withheld, *_without_facts(exchanges)}
        for exchange in exchanges:
            reply = by_id[exchange.id]
            row: dict[str, Any] = {"set": name, "id": exchange.id, "reply": reply.text}
            row |= overlap_scores(reply.text, exchange.reply.text, language)
            if reply.gold_log_prob is not None:
                row |= {"gold_log_prob": reply.gold_log_prob, "gold_tokens": reply.gold_length}
            row["cut"] = int(reply.is_cut)
            if reply.mention is not None:
                row["bpacc"] = reply.mention
            if label:
                presence = label(reply.text, exchange)
                row |= {f"about_{side}": int(presence == side) for side in ("user", "robot")}
            if threshold is not None:
                row |= _judged(reply, threshold, left_out)
            rows.append({key: value for key, value in row.items() if key not in left_out})
    return pd.DataFrame(rows).round(_DIGITS)


def _without_facts(exchanges: Sequence[Exchange]) -> Iterator[str]:
    """The metrics that no reply could score on, which are missing and not 0."""
    if not any(exchange.robot.text for exchange in exchanges):
        yield "entailed"
        if not any(t.speaker == e.reply.speaker for e in exchanges for t in e.history):
            yield "contradicted"
    if not any(exchange.user.text for exchange in exchanges):
        yield "role_confusion"


def _judged(reply: Reply, threshold: float, left_out: Collection[str]) -> dict[str, Any]:
    verdict, probability, evidence = verdict_on(reply, threshold)
    row: dict[str, Any] = {name: int(verdict == name) for name in ("entailed", "contradicted")}
    row["role_confusion"] = int(is_confused(reply.entailment or 0.0, reply.user_entailment or 0.0))
    if evidence and verdict not in left_out:
        row |= {evidence.kind: evidence.index, "probability": probability}
    return row


def score_likelihoods(likelihoods: Iterable[Likelihood], set_name: str) -> pd.DataFrame:
    rows = [
        {"set": set_name, "id": own.exchange, "gold_log_prob": own.log_prob}
        | {"gold_tokens": own.length}
        | (
            {}
            if own.swapped_log_prob is None
            else {"swap_gap": own.log_prob - own.swapped_log_prob}
        )
        for own in likelihoods
    ]
    return pd.DataFrame(rows).round(_DIGITS)


def write_scores(path: Path, scores: pd.DataFrame) -> None:
    """JSON Lines: the format and the columns, then an array for each reply, null for no score."""
    header = {"format": FORMAT_VERSION, "columns": list(scores.columns)}
    lines = [header, *scores.convert_dtypes().to_dict("split")["data"]]
    text = "".join(
        json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines
    )
    path.write_text(text, "utf-8", newline="\n")


def parse_scores(content: bytes, name: str) -> pd.DataFrame:
    header, *rows = map(json.loads, content.splitlines())
    require_format(f"{name}: scores", header["format"], FORMAT_VERSION)
    return pd.DataFrame(rows, columns=header["columns"])
