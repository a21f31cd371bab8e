"""The command that follows a dialogue, a reply, a person or a word through a run."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..audit.files import RunFiles


def trace(
    record: Annotated[
        str | None,
        typer.Argument(metavar="[ID]", help="A dialogue's id, ours or yours, or DIALOGUE:TURN."),
    ] = None,
    person: Annotated[
        str | None, typer.Option(help="A user_id: their dialogues, and what learnt from them.")
    ] = None,
    word: Annotated[str | None, typer.Option(help="Explain this word's negative set.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="For a program.")] = False,
) -> None:
    """Follow a dialogue or a reply from its source to the models and their answers."""
    import json
    from dataclasses import asdict

    from ..audit.lineage import trace_record
    from ..audit.lineage_text import person_text, record_text, word_text
    from ..audit.people import trace_person
    from ..project.params import PARAMS, read_yaml, setting
    from ..project.upgrade import require_this_release
    from ..records import Language

    if [record, person, word].count(None) != 2:
        raise typer.BadParameter("give one of an id, --person and --word")
    params = require_this_release(read_yaml(PARAMS))
    if record is not None:
        found = trace_record(record, _run_files(params))
        print(json.dumps(asdict(found), indent=2) if as_json else record_text(found))
    elif person is not None:
        theirs = trace_person(person.strip(), _run_files(params))
        print(json.dumps(asdict(theirs), indent=2) if as_json else person_text(theirs))
    elif word is not None:
        from ..audit.words import trace_word

        sets = trace_word(word, setting(params, "language", Language), _run_files(params))
        print(json.dumps(asdict(sets), indent=2) if as_json else word_text(sets))


def _run_files(params: Any) -> "RunFiles":
    from ..audit.files import Decoded, RunFiles
    from ..classifiers.sampled import SAMPLED
    from ..project.layout import Layout
    from ..project.params import setting
    from ..project.systems import rows_of_run

    paths, rows = Layout(setting(params, "preset", str)), rows_of_run(partial(setting, params))
    negatives_of = {row.generator: str(row.system.negatives) for row in rows if row.system.model}
    names = ["persona", "relevance"]
    if "judge_turns_train" in params["sources"]["files"]:  # or it learns from its own pairs alone
        names.append("judge")
    sampled = {name: paths.classifier(name, SAMPLED) for name in names}
    return RunFiles(
        sources=paths.sources(),
        filtered=paths.filtered(),
        labelled=paths.labelled(),
        sets=paths.sets(),
        drills=paths.drills(),
        negatives={name: paths.negatives(name) for name in ("word2vec", "conceptnet")},
        provenance={name: paths.provenance(name) for name in (*negatives_of, *sampled)},
        negatives_of=negatives_of,
        decoded=[
            Decoded(
                system=row.name,
                generator=row.generator,
                candidates=paths.scored(row.generator, row.system.search.file),
                rule=paths.replies(row.generator, f"{row.name}.json"),
                replies=paths.replies(row.generator, f"{row.name}.parquet"),
                measured=paths.measured(row.generator, f"{row.name}.parquet"),
            )
            for row in rows
        ],
        sampled=sampled,
        calibration=paths.calibration(),
    )
