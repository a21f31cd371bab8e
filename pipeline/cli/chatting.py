"""The command that talks with a trained system."""

import json
import os
import re
import sys
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError, printable
from ..records import PRESENCES

_PROFILE_HELP = (
    "A sentence, given once for each; JSON with gender, area and interests; "
    "or a file with either, or with a character card."
)
_FILE_SUFFIXES = (".json", ".txt", ".png")  # so that a mistyped name does not pass for a sentence
_JSON_START = re.compile(r'\s*(\{|\[\s*")')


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

    warnings.formatwarning = lambda message, *_: f"Note: {message}.\n"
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
    from ..corpus.readers.character_cards import is_card, unused_fields

    if not parts:
        return None
    # Path.is_file raises for a sentence that is too long to be a name.
    files = [p for p in parts if p.lower().endswith(_FILE_SUFFIXES) or os.path.isfile(p)]  # noqa: PTH113
    if files and len(parts) > 1:
        raise InputError(f"{files[0]} is a whole profile; give no sentence beside it")
    text = _read_file(Path(files[0])) if files else parts[0]
    is_json = _JSON_START.match(text) or (files and files[0].lower().endswith(".json"))
    if len(parts) > 1 or not is_json:
        return text.splitlines() if files else parts
    try:
        profile = json.loads(text)
    except ValueError as error:
        raise InputError(f"the profile {parts[0]} is not valid JSON: {error}") from None
    if is_card(profile) and (unused := unused_fields(profile)):
        print(f"Ignored in the character card: {', '.join(unused)}", file=sys.stderr)
    return profile


def _read_file(path: Path) -> str:
    from ..corpus.blocks import read_text_lines

    if path.suffix.lower() == ".png":
        raise InputError(f"{path} is a picture; export the character card as JSON")
    return "".join(read_text_lines(path))


def _show_candidates(answer: Any) -> None:
    weights = zip(("alpha", "beta", "gamma"), answer.presence_weights, strict=False)
    print("   score  log-prob  relevance ", *(f"{name} {value:.2f}" for name, value in weights))
    for score, candidate in answer.candidates:
        relevance = "-" if candidate.relevance is None else f"{candidate.relevance:.2f}"
        print(f"{score:8.2f}{candidate.log_prob:10.2f}{relevance:>11}  {printable(candidate.text)}")
