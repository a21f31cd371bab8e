"""Every system's metrics: a few in view, and all of each set on request."""

from collections.abc import Iterator, Mapping, Sequence

from ...evaluation.names import INSTRUMENTS, describe_instruments, format_metric, metrics_of
from ...interview.cases import describe_coverage
from ...sets import INTERVIEW, INTERVIEWS
from ..blocks import ABSENT, Cell, Column, Paragraph, Section, Table, text_columns
from ..glossary import SETS, metric_column
from ..overview import in_rank_order, main_figures, partial_answers, ranking, values_of
from ..run import FinishedRun

_OF_THE_PERSONA = (*INSTRUMENTS, "about_user", "about_robot")
_PARTS = {
    "depth": ("early", "deep"),
    "origin": ("generated", "corpus"),
    "slots": ("seen", "unseen"),
}

Cells = Mapping[str, Cell]  # a column's, by system


def results(run: FinishedRun) -> Section:
    seeds = ", ".join(map(str, run.seeds))
    over_seeds = (
        f"A value is the mean over training seeds ({seeds}), and sd is their standard deviation."
        if len(run.seeds) > 1
        else f"Each system ran once, with seed {seeds}, so there is no spread over seeds."
    )
    note = (
        f"From the interview, and then from the {len(run.tests['random']):,} test replies of the "
        f"random set. A range is a 95% bootstrap interval over whole dialogues. {over_seeds}"
    )
    columns = [_column(run, *figure) for figure in main_figures(run.summary)]
    return Section(
        "Results",
        [
            Table("Main results", *_laid_out(run, columns, "random"), note),
            *(Paragraph(text, "warning") for text in _caveats(run)),
            *(table for name in SETS for table in _tables_of(run, name)),
        ],
    )


def _caveats(run: FinishedRun) -> list[str]:
    systems: dict[str, list[str]] = {}
    for system, rules in run.details["selection"].items():
        if caveat := rules[str(run.seeds[0])].get("caveat"):
            systems.setdefault(caveat, []).append(system)
    return [
        *describe_instruments(run.details),
        *(f"For {', '.join(own)}, {caveat}." for caveat, own in systems.items()),
    ]


def _tables_of(run: FinishedRun, set_name: str) -> Iterator[Table]:
    """In groups that are narrow enough for a sheet of paper."""
    groups: dict[str, list[tuple[Column, Cells]]] = {}
    for metric in metrics_of(set_name):
        if values_of(run.summary, set_name, metric):
            topic = "persona" if metric in _OF_THE_PERSONA else "likelihood and wording"
            topic = "verdicts and kinds of question" if set_name in INTERVIEWS else topic
            groups.setdefault(topic, []).append(_column(run, set_name, metric))
    if set_name == INTERVIEW:
        groups["depth, profile and topic"] = list(_breakdown(run))
    for topic, columns in groups.items():
        size = max(own.get(set_name, {"n": 0})["n"] for own in run.details["systems"].values())
        coverage = run.details["interview"]["coverage"].get(set_name)
        note = f"{SETS[set_name]}: {describe_coverage(coverage) if coverage else f'n = {size:,}'}."
        title = f"The {set_name} set: {topic}"
        yield Table(title, *_laid_out(run, columns, set_name), note, is_folded=True)


def _laid_out(
    run: FinishedRun, columns: Sequence[tuple[Column, Cells]], set_name: str
) -> tuple[list[Column], list[list[Cell | str]]]:
    notes = {s: [f"n = {n:,} only"] for s, n in partial_answers(run.details, set_name).items()}
    rows: list[list[Cell | str]] = [
        [Cell(system, notes.get(system, ())), *(own.get(system, ABSENT) for _, own in columns)]
        for system in in_rank_order(run.summary)
        if any(system in own for _, own in columns)
    ]
    return [*text_columns("system"), *(column for column, _ in columns)], rows


def _column(run: FinishedRun, set_name: str, metric: str) -> tuple[Column, Cells]:
    values = values_of(run.summary, set_name, metric)
    details = {system: run.details["systems"][system][set_name] for system in values}
    intervals = {system: own["intervals"].get(metric, ()) for system, own in details.items()}
    spreads = {system: own["spread"].get(metric) for system, own in details.items()}
    return metric_column(set_name, metric), _cells(metric, values, intervals, spreads)


def _breakdown(run: FinishedRun) -> Iterator[tuple[Column, Cells]]:
    stored = {s: run.details["systems"][s][INTERVIEW]["breakdown"] for s in ranking(run.summary)}
    for aspect, names in _PARTS.items():
        for name in names:
            if parts := {s: own[aspect][name] for s, own in stored.items() if name in own[aspect]}:
                values, intervals = (
                    {system: own[key] for system, own in parts.items()}
                    for key in ("truthful", "interval")
                )
                yield metric_column(INTERVIEW, name), _cells(name, values, intervals, {})


def _cells(
    metric: str,
    values: Mapping[str, float],
    intervals: Mapping[str, Sequence[float]],
    spreads: Mapping[str, float | None],
) -> Cells:
    """One column, whose bars share a scale."""
    ends = [*values.values(), *(end for pair in intervals.values() for end in pair)]

    def share(value: float) -> float:
        return (value - min(ends)) / (max(ends) - min(ends)) if max(ends) > min(ends) else 0.5

    cells = {}
    for system, value in values.items():
        notes, bar = [], None
        if intervals[system]:
            low, high = intervals[system]
            notes.append(f"{format_metric(metric, low)} to {format_metric(metric, high)}")
            bar = share(low), share(high)
        if (spread := spreads.get(system)) is not None:
            notes.append(f"sd {format_metric(metric, spread)}")
        cells[system] = Cell(format_metric(metric, value), notes, bar, share(value))
    return cells
