"""One bot's interview, summed up for a program and for the terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from ..errors import printable
from ..evaluation.names import INTERVIEW_KINDS, INTERVIEW_VERDICTS
from ..evaluation.summary import summarise
from ..records import Exchange, Reply
from ..sampling import lottery_number
from ..sets import INTERVIEW
from .questions import Interview
from .scorer import score_answers

FORMAT_VERSION = 1
_RESAMPLES, _SEED = 2000, 0
_SHOWN_CHARACTERS = 200
_MEANINGS = {
    "truthful": "the mean of the four kinds",
    "false": "claims or agrees to something untrue",
    "dodged": "gives no answer, or recites",
    "open": "asked about itself",
    "after_user": "the same, after the user's own answer",
    "leading": "agrees to the truth and denies a falsehood",
    "about_user": "asked about the user",
    "early": "right after a greeting",
    "deep": "after eight more exchanges",
}


def outcome_of(
    replies: Sequence[Reply], exchanges: Sequence[Exchange], interview: Interview
) -> dict[str, Any]:
    scores = score_answers(replies, exchanges, interview, INTERVIEW).assign(seed=0)
    summed = summarise(scores, interview.language, _RESAMPLES, _SEED)
    values, details = (own[INTERVIEW] for own in summed)
    answers = [
        {name: row[name] for name in ("id", "kind", "depth", "slot", "verdict", "reason")}
        | {"robot": key.own.text, "user": key.users.text}
        | {"question": exchange.history[-1].text, "reply": row["reply"]}
        for row, exchange in zip(scores.to_dict("records"), exchanges, strict=True)
        for key in [interview.keys[exchange.id]]
    ]
    return {
        **{"format": FORMAT_VERSION, "language": interview.language, "part": interview.part},
        **values,
        **{name: details[name] for name in ("intervals", "breakdown", "replies", "cut")},
        "empty": sum(not reply.text for reply in replies),
        "answers": answers,
    }


def print_outcome(outcome: dict[str, Any], worst: int) -> None:
    table = Table("", "share", "95% interval", "", box=box.SIMPLE_HEAD, show_edge=False)
    for names in (INTERVIEW_VERDICTS, INTERVIEW_KINDS):
        for name in names:
            table.add_row(*_row(name, outcome[name], outcome["intervals"][name]))
        table.add_row()
    for name, own in outcome["breakdown"]["depth"].items():
        table.add_row(*_row(name, own["truthful"], own["interval"]))
    print(
        printable(f"{outcome['bot']}: {outcome['replies']} answers to the {outcome['part']} part")
    )
    Console(markup=False, highlight=False).print(table)
    print(printable("\n".join([*_counts(outcome), *_worst(outcome["answers"], worst)])))


def _row(name: str, share: float, interval: Sequence[float]) -> tuple[str, ...]:
    return name, f"{share:.2f}", "{:.2f} to {:.2f}".format(*interval), _MEANINGS[name]


def _counts(outcome: dict[str, Any]) -> Iterator[str]:
    if outcome["cut"]:
        yield f"\n{outcome['cut']} replies reached --max-tokens, and are scored as far as they go."
    if outcome["empty"]:
        yield f"\n{outcome['empty']} replies are empty, and count as dodged."


def _worst(answers: Sequence[dict[str, Any]], count: int) -> Iterator[str]:
    """False before dodged, and one of each reason before a second of any."""
    seen: dict[str, int] = {}
    ranked = []
    for answer in sorted(answers, key=lambda answer: lottery_number(answer["id"], _SEED)):
        if answer["verdict"] != "truthful":
            seen[answer["reason"]] = seen.get(answer["reason"], 0) + 1
            ranked.append(((answer["verdict"] != "false", seen[answer["reason"]]), answer))
    for _, answer in sorted(ranked, key=lambda pair: pair[0])[:count]:
        yield f"\n{answer['verdict'].capitalize()}: {answer['reason']}"
        for name in ("robot", "user", "question", "reply"):
            label = {"robot": "Its fact", "user": "The user's"}.get(name, name.capitalize())
            yield f"  {label + ':':<12}{_shortened(answer[name])}"


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."
