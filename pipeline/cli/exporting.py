"""The command that hands a chat model over to a server."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import printable


def export(
    responder: Annotated[Path, typer.Argument(help="A folder of models/PRESET/responders.")],
    folder: Annotated[Path, typer.Argument(help="A new or an empty folder to write.")],
    adapter: Annotated[
        bool, typer.Option("--adapter", help="Write the LoRA adapter alone, in PEFT's format.")
    ] = False,
    bfloat16: Annotated[
        bool, typer.Option("--bfloat16", help="Halve the weights; close calls may then differ.")
    ] = False,
) -> None:
    """Write a chat model as a plain transformers folder, with its template and a model card."""
    from ..export import export as write
    from ..project.ignoring import keep_out_of_git

    notes = write(responder, folder, adapter, bfloat16)
    keep_out_of_git(folder)
    print(printable(f"Wrote {folder}. Its README.md has the system prompt to use."))
    for note in notes:
        print(f"Note: {note}")
