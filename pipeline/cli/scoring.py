"""The commands for another system's replies: what it must answer, and their scores."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..records import Exchange, Language, Reply

_RESAMPLES, _SEED = 2000, 0


def score(
    corpus: Annotated[Path, typer.Option(help="A corpus file, in any format that runs read.")],
    replies: Annotated[
        Path,
        typer.Option(help="A reply a line, as text or JSON Lines, for each gold turn in order."),
    ],
    models: Annotated[
        Path | None, typer.Option(help="A run's models/PRESET, for the classifiers' metrics.")
    ] = None,
    language: Annotated[
        Language | None, typer.Option(help="By default, what most of the corpus is in.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Each metric by its name.")] = False,
) -> None:
    """Score a file of replies against a corpus, with no pipeline run."""
    import json
    import sys

    from ..evaluation.names import describe_withheld, format_metric
    from ..evaluation.outside import main_language, read_gold, read_reply_lines
    from ..evaluation.scores import score_replies
    from ..evaluation.summary import summarise
    from ..project.ignoring import keep_out_of_git

    keep_out_of_git(corpus, replies)
    exchanges = read_gold(corpus)
    answers, threshold = read_reply_lines(replies, exchanges, corpus), None
    language = language or main_language(exchanges)
    withheld: dict[str, str] = {}
    if models:
        answers, threshold, withheld = _measure(models, exchanges, answers, language)
    for line in describe_withheld(withheld):
        print(line, file=sys.stderr)
    scores = score_replies(answers, {"all": exchanges}, threshold, language, withheld=withheld)
    scores = scores.assign(seed=0)
    values, details = (own["all"] for own in summarise(scores, language, _RESAMPLES, _SEED))
    if as_json:
        print(json.dumps(values, indent=2))
        return
    unit = "Chinese character" if language == "zh" else "English word"
    print(f"{details['n']} replies, scored by {unit}, with 95% intervals")
    for name, value in values.items():
        bounds = " to ".join(format_metric(name, b) for b in details["intervals"].get(name, ()))
        print(f"{name:<{max(map(len, values)) + 2}}{value:.4f}  {bounds}".rstrip())


def contexts(
    output: Annotated[
        Path | None, typer.Argument(help="A JSON Lines file. By default, the standard output.")
    ] = None,
) -> None:
    """Write out what the active preset asks each system, for a bot that answers in a file."""
    import json
    import sys
    from contextlib import nullcontext

    from ..generators.prompt import PROMPTS, messages_of, system_message
    from ..project.ignoring import keep_out_of_git
    from ..project.layout import Layout
    from ..project.params import PARAMS, read_yaml, setting
    from ..sets import ANSWERED, read_sets, union

    params = read_yaml(PARAMS)
    if not (folder := Layout(setting(params, "preset", str)).sets()).exists():
        raise InputError(f"{folder} is missing; `dvc repro sets` makes it, and trains nothing")
    prompt = PROMPTS[setting(params, "language", Language)]
    exchanges = union(read_sets(folder, ANSWERED))
    keep_out_of_git(output or Path("/dev/stdout"))  # which on Linux leads to the file after `>`
    with output.open("w", encoding="utf-8") if output else nullcontext(sys.stdout) as file:
        for own in exchanges:
            system = system_message(prompt, own.robot, own.user)
            messages = messages_of(system, own.history, own.reply.speaker)
            record = {"id": own.id, "robot": own.robot.facts(), "user": own.user.facts()}
            print(json.dumps({**record, "messages": messages}, ensure_ascii=not output), file=file)
    typer.echo(
        f'{len(exchanges):,} contexts. Answer each as {{"id": ..., "reply": ...}}.', err=True
    )


def _measure(
    models: Path, exchanges: Sequence[Exchange], replies: Sequence[Reply], language: Language
) -> tuple[list[Reply], float | None, dict[str, str]]:
    """The replies as the classifiers read them, the judge's threshold, and what is withheld."""
    from ..evaluation.calibration import Calibration
    from ..json_files import read_json

    persona, judge, stored = models / "persona", models / "judge", models / "calibration.json"
    has_persona, has_judge = ((folder / "bipersona.json").is_file() for folder in (persona, judge))
    if not (has_persona or has_judge):
        raise InputError(
            f"{models} holds no persona classifier and no judge; "
            f"give a run's models/PRESET folder, which `dvc pull` fetches"
        )
    calibration = Calibration.read(stored)
    if calibration.language != language:
        raise InputError(f"{models} is for {calibration.language}, but the corpus is in {language}")
    if has_judge and calibration.judge != read_json(judge / "provenance.json")["weights"]:
        raise InputError(f"{stored} was set for another judge; `dvc repro metrics` sets it anew")

    from ..classifiers.measuring import Measurer  # only now: a mistake need not wait for torch
    from ..engine.modeling.devices import Worker

    measured = Measurer(persona, judge, Worker.start()).measure(exchanges, replies)
    return measured, calibration.threshold if has_judge else None, calibration.withheld
