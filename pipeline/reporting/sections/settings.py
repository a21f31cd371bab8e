"""Every setting that made the run, with the defaults and what dev settled."""

import json
import re
from collections.abc import Mapping
from typing import Any

from ...dotted import flatten
from ...ranking.rule import Rule
from ..blocks import Paragraph, Section, Table, text_columns
from ..run import FinishedRun

# Those that name a user's files or columns, or that may quote their words.
_OWN_WORDS = re.compile(r"\.(path|member|obtain|url|prompt|revision)$|\.(columns|request)\.")


def settings(run: FinishedRun) -> Section:
    shared = {key: value for key, value in run.settings.items() if key != "systems"}
    rules = [
        [system, seed, Rule.read(rule).formula]
        for system, by_seed in run.details["selection"].items()
        for seed, rule in by_seed.items()
    ]
    text = (
        "All of params.yaml that made this run, with the defaults that it leaves out. Of compute, "
        "each model's device is under Provenance."
    )
    columns = text_columns("system", "seed", "a candidate's score")
    return Section(
        "Settings",
        [
            Paragraph(text),
            _table(run, "Settings of the run", shared),
            _table(run, "Settings of each system", run.settings["systems"]),
            Table("Ranking rules, as settled on dev", columns, rules, is_folded=True),
        ],
    )


def _table(run: FinishedRun, title: str, tree: Mapping[str, Any]) -> Table:
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in flatten(tree)}
    rows = [[k, run.guarded(v) if _OWN_WORDS.search(k) else v] for k, v in values.items()]
    return Table(title, text_columns("key", "value"), rows, is_folded=True)
