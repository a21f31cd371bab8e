"""Every system's metrics on each test set, with intervals and the spread over seeds."""

from ...evaluation.names import METRICS, describe_withheld, format_metric, metrics_of
from ..blocks import ABSENT, Cell, Paragraph, Section, Table, number_columns, text_columns
from ..run import FinishedRun

_SETS = {
    "random": "Test replies drawn at random.",
    "biased": "Test replies that mention a profile.",
    "interview": "Questions about both profiles, whose answers are known.",
    "interview_dev": "The part of the interview that is for choosing settings.",
    "whole": "The test's replies, up to sets.whole, scored for their likelihood alone.",
}
_MEANINGS = {
    "ppl": "Perplexity of the human replies. Lower is better, within one tokenizer only.",
    "swap_gap": "Log-likelihood that a human reply about the user loses when the user's profile "
    "is a stranger's. Above zero, the system uses that profile.",
    "f1": "Words shared with the human reply (characters, in Chinese). Higher is better.",
    "bleu2": "Corpus BLEU-2 against the human replies. Higher is better.",
    "distinct": "Distinct unigrams and bigrams per token. It falls as n grows, so resampling "
    "gives it no interval.",
    "bpacc": "The persona classifier's probability that a reply mentions either profile. It "
    "measures mention, not truth.",
    "about_user": "Share of replies that the heuristic labeller finds to mention the user.",
    "about_robot": "The same for the robot.",
    "entailed": "Share of replies that the judge finds to follow from the robot's profile.",
    "contradicted": "Share of replies that the judge finds to contradict the robot's profile or "
    "its earlier turns. Read it with entailed, since a bland reply contradicts nothing.",
    "contradiction_ratio": "contradicted / (entailed + contradicted). Lower is better.",
    "role_confusion": "Share of replies that the judge finds to state a fact of the user's and "
    "none of the robot's. Lower is better.",
}
_AGAINST_THE_HUMAN_REPLY = ("f1", "bleu2")


def results(run: FinishedRun) -> Section:
    rows = [row for sets in run.summary.values() for row in sets.values()]
    metrics = [metric for metric in METRICS if any(metric in row for row in rows)]
    seeds = ", ".join(map(str, run.seeds))
    over_seeds = (
        f"A value is the mean over training seeds ({seeds}), and sd is their standard deviation."
        if len(run.seeds) > 1
        else f"Each system was trained once, with seed {seeds}, so there is no spread over seeds."
    )
    reading = (
        f"{over_seeds} The range is a 95% bootstrap interval over whole dialogues: it covers the "
        f"choice of test replies, not of seeds. The human row scores the corpus's own replies."
    )
    meanings = [[metric, _MEANINGS.get(metric, ABSENT)] for metric in metrics]
    return Section(
        "Results",
        [
            Paragraph(reading),
            *(Paragraph(text, is_warning=True) for text in _caveats(run)),
            *(
                _table(run, name)
                for name in _SETS
                if any(name in own for own in run.summary.values())
            ),
            Table("What the metrics mean", text_columns("metric", "meaning"), meanings),
        ],
    )


def _caveats(run: FinishedRun) -> list[str]:
    rules = {name: own[str(run.seeds[0])] for name, own in run.details["selection"].items()}
    return [
        *describe_withheld(run.details.get("withheld", {})),
        *(f"For {name}, {rule['caveat']}." for name, rule in rules.items() if "caveat" in rule),
    ]


def _table(run: FinishedRun, set_name: str) -> Table:
    figures = {system: sets[set_name] for system, sets in run.summary.items() if set_name in sets}
    metrics = [
        name for name in metrics_of(set_name) if any(name in own for own in figures.values())
    ]
    columns = [_cells(run, set_name, metric) for metric in metrics]
    rows = [
        [system, f"{details['n']:,}", *(column.get(system, ABSENT) for column in columns)]
        for system in figures
        for details in [run.details["systems"][system][set_name]]
    ]
    header = [*text_columns("system"), *number_columns("n", *metrics)]
    return Table(f"The {set_name} set", header, rows, _SETS[set_name])


def _cells(run: FinishedRun, set_name: str, metric: str) -> dict[str, Cell]:
    """One column, whose bars share a scale."""
    systems = run.systems if metric in _AGAINST_THE_HUMAN_REPLY else run.summary
    figures = {system: run.summary[system].get(set_name, {}) for system in systems}
    values = {system: own[metric] for system, own in figures.items() if metric in own}
    details = {system: run.details["systems"][system][set_name] for system in values}
    intervals = {system: details[system]["intervals"].get(metric, ()) for system in values}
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
        if (spread := details[system]["spread"].get(metric)) is not None:
            notes.append(f"sd {format_metric(metric, spread)}")
        cells[system] = Cell(format_metric(metric, value), notes, bar, share(value))
    return cells
