"""The command that interviews any bot, with no project and no training."""

import os
import re
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..errors import InputError
from ..records import Language
from .comparing import REGRESSION

if TYPE_CHECKING:
    from ..interview.questions import Interview
    from ..records import Exchange

_SERVER = "A bot behind a server"
# So that a mistyped name is not sent as the prompt.
_FILE_NAME = re.compile(r"[^\n]{1,200}\.(txt|md|prompt)|[!-~]*[/\\][!-~]*", re.I)


def _server_option(help_text: str, *names: str, **options: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel=_SERVER, **options)


def interview(
    bot: Annotated[
        str | None,
        typer.Argument(help="A chat model on the hub or in a folder, or a responder's folder."),
    ] = None,
    system_prompt: Annotated[
        str | None,
        typer.Option(help="Yours, as text or a file. {robot} and {user} stand for the profiles."),
    ] = None,
    facts: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="Ask about these: `job: baker`, a line each."
        ),
    ] = None,
    min_truthful: Annotated[
        float | None, typer.Option(min=0, max=1, help=f"Exit with {REGRESSION} below this share.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="With every answer.")] = False,
    worst: Annotated[int, typer.Option(min=0, help="How many bad answers to show.")] = 5,
    cases: Annotated[int, typer.Option(min=2, max=10_000, help="Each has five questions.")] = 72,
    part: Annotated[
        Literal["test", "dev"], typer.Option(help="Tune a prompt on dev; report the test.")
    ] = "test",
    language: Annotated[
        Language | None, typer.Option(help="By default, that of the responder, prompt or facts.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the profiles and the wordings.")] = 0,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, help="Of a reply: 64, or a responder's own.")
    ] = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or mps.")] = "auto",
    endpoint: Annotated[str | None, _server_option("An OpenAI-compatible URL, with /v1.")] = None,
    model: Annotated[str | None, _server_option("The model's name there.")] = None,
    key_variable: Annotated[str, _server_option("It holds the key.")] = "OPENAI_API_KEY",
    request: Annotated[str, _server_option("JSON: further fields; null drops one.")] = "{}",
    concurrency: Annotated[int, _server_option("Requests at a time.", min=1)] = 8,
    retries: Annotated[int, _server_option("For each request.", min=0)] = 5,
    timeout: Annotated[float, _server_option("Seconds, for each attempt.", min=0.001)] = 120,
    fresh: Annotated[bool, _server_option("Do not resume a run that stopped.", "--fresh")] = False,
) -> None:
    """Ask a bot about both speakers' personas, and score its answers."""
    import json

    if (endpoint is None) != (model is None) or (bot is None) == (endpoint is None):
        raise typer.BadParameter("name a model or a folder, or give both --endpoint and --model")

    from .. import bots
    from ..interview.outcome import outcome_of, print_outcome

    responders = bots.responder_language(bot)
    if responders and system_prompt is not None:
        raise InputError(f"{bot} is a responder, which learnt its inputs and takes no prompt")
    prompt = _read_prompt(system_prompt)
    language = language or responders or _language_of(prompt, facts)
    prompt, exchanges, keys = _prepare(prompt, facts, cases, language, part, seed)
    if bot is None:
        server: dict[str, Any] = {
            "url": endpoint,
            "name": model,
            "prompt": prompt,
            "request": _object(request),
        }
        server |= {"key_variable": key_variable, "concurrency": concurrency}
        server |= {"retries": retries, "timeout": timeout}
        # Ctrl-C must not wait for a request's retries. The replies so far are on disk.
        handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            replies = bots.ask_server(server, exchanges, max_tokens, fresh)
        finally:
            signal.signal(signal.SIGINT, handler)
    elif responders:
        replies = bots.ask_responder(Path(bot), exchanges, max_tokens, device)
    else:
        replies = bots.ask_chat_model(bot, prompt, exchanges, max_tokens, device)

    outcome: dict[str, Any] = {"bot": bot or model} | outcome_of(replies, exchanges, keys)
    if as_json:
        print(json.dumps(outcome, indent=2))
    else:
        print_outcome(outcome, worst)
    if min_truthful is not None and outcome["truthful"] < min_truthful:
        typer.echo(f"truthful is {outcome['truthful']:.3f}, below {min_truthful:g}", err=True)
        raise typer.Exit(REGRESSION)


def _read_prompt(given: str | None) -> str | None:
    from ..corpus.blocks import read_text_lines

    is_name = given and _FILE_NAME.fullmatch(given)
    # Path.is_file raises for a text that is too long to be a name.
    if given and (is_name or os.path.isfile(given)):  # noqa: PTH113
        return "".join(read_text_lines(Path(given)))
    return given


def _language_of(prompt: str | None, facts: Path | None) -> Language:
    from ..corpus.blocks import read_text_lines
    from ..corpus.language import is_mostly_chinese

    text = (prompt or "") + ("".join(read_text_lines(facts)) if facts else "")
    return "zh" if is_mostly_chinese(text) else "en"


def _prepare(
    prompt: str | None, facts: Path | None, cases: int, language: Language, part: Any, seed: int
) -> tuple[str, list["Exchange"], "Interview"]:
    """The prompt to send, and the questions. The bot must be told all that it is asked about."""
    from ..generators.prompt import PROMPTS, ROBOT, USER, with_profiles
    from ..interview.cases import draw_interview
    from ..interview.given import interview_on, read_facts

    prompt = PROMPTS[language] if prompt is None else prompt
    if not facts:
        if ROBOT not in prompt:
            typer.echo(
                "Your prompt gets generated profiles at its end. If it states a persona of its "
                "own, give that with --facts.",
                err=True,
            )
        return with_profiles(prompt, language), *draw_interview(cases, language, part, seed)
    given = read_facts(facts, language)
    if given.unasked:
        typer.echo(f"No slot fits, so nothing asks about: {given.unasked}", err=True)
    return prompt, *interview_on(given, cases, language, part, seed, USER not in prompt)


def _object(text: str) -> dict[str, Any]:
    import msgspec

    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise InputError(f'--request takes a JSON object, as {{"seed": 1}}: {error}') from None
