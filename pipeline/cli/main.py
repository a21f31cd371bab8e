"""The `bipersona` command. Commands import what they need when called, so that help is quick."""

import sys

import typer

from ..errors import reporting_errors
from . import (
    chatting,
    checking,
    comparing,
    exporting,
    forgetting,
    interviewing,
    rating,
    running,
    scoring,
    showing,
    tracing,
)

app = typer.Typer(
    help="Train and evaluate dialogue models that stay true to both speakers' personas.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

for command in (
    interviewing.interview,
    running.init,
    running.use,
    running.run,
    showing.show,
    checking.check,
    comparing.compare,
    scoring.score,
    scoring.contexts,
    tracing.trace,
    forgetting.forget,
    chatting.chat,
    exporting.export,
):
    app.command()(command)
app.add_typer(rating.app, name="rate")


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    with reporting_errors():
        app()
