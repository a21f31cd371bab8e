"""The command that talks with a trained system."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError, printable
from ..records import PRESENCES

_PROFILE_HELP = "A sentence, given once for each; or JSON with gender, area and interests."


def chat(
    model: Annotated[Path, typer.Argument(help="A folder of models/PRESET/responders.")],
    user: Annotated[list[str] | None, typer.Option(help=f"Your profile. {_PROFILE_HELP}")] = None,
    robot: Annotated[list[str] | None, typer.Option(help="The system's profile, likewise.")] = None,
    force: Annotated[
        str | None, typer.Option(help=f"Whose profile to mention: {', '.join(PRESENCES)}.")
    ] = None,
    candidates: Annotated[
        bool, typer.Option("--candidates", help="Show every candidate with its scores.")
    ] = False,
) -> None:
    """Talk with a trained system, a line a turn, until the end of the input."""
    given: dict[str, Any] = {"user": _profile(user), "robot": _profile(robot), "force": force}
    from ..responder import Responder

    responder = Responder.load(model)
    history: list[str] = []
    while True:
        try:
            said = input("you> " if sys.stdin.isatty() else "")
        except EOFError:
            return
        if not said.strip():
            continue
        answer = responder.answer(history=[*history, said], **given)
        history += [said, answer.text]
        if candidates:
            _show_candidates(answer)
        print(printable(answer.text), flush=True)


def _profile(parts: list[str] | None) -> Any:
    if not (parts and len(parts) == 1 and parts[0].lstrip().startswith("{")):
        return parts
    try:
        return json.loads(parts[0])
    except ValueError as error:
        raise InputError(f"the profile {parts[0]} is not valid JSON: {error}") from None


def _show_candidates(answer: Any) -> None:
    weights = zip(("alpha", "beta", "gamma"), answer.presence_weights, strict=False)
    print("   score  log-prob  relevance ", *(f"{name} {value:.2f}" for name, value in weights))
    for score, candidate in answer.candidates:
        relevance = "-" if candidate.relevance is None else f"{candidate.relevance:.2f}"
        print(f"{score:8.2f}{candidate.log_prob:10.2f}{relevance:>11}  {printable(candidate.text)}")
