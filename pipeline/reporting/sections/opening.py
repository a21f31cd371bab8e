"""What a reader sees first: the corpus, the size of the run and the leading system."""

from ...evaluation.names import format_metric
from ..blocks import Block, Paragraph, Tiles
from ..run import FinishedRun

_LANGUAGES = {"en": "English", "zh": "Chinese"}
_ORIGINS = {
    "demo": "The corpus is synthetic: the pipeline wrote its {language} dialogues from templates, "
    "the human replies included. The figures show that the pipeline works, and say nothing about "
    "how the systems do on real conversations.",
    "official": "The corpus is {language}, from the official download: {files}.",
    "local": "The corpus is {language}, from local files: {files}.",
}


def opening(run: FinishedRun) -> list[Block]:
    origin = run.details["origin"]
    files = ", ".join(dict.fromkeys(entry["source"] for entry in run.card["funnel"].values()))
    corpus = _ORIGINS[origin].format(language=_LANGUAGES[run.language], files=files)
    counts = {
        "system": len(run.systems),
        "training seed": len(run.seeds),
        "training dialogue": run.card["splits"]["train"]["dialogues"],
    }
    tiles = [(f"{n:,}", noun if n == 1 else f"{noun}s") for noun, n in counts.items()]
    tiles += [(f"{len(members):,}", f"{name} test replies") for name, members in run.sets.items()]
    return [
        Paragraph(corpus, is_warning=origin == "demo"),
        Tiles(tiles),
        *(Paragraph(_leader(run, name)) for name in run.sets),
    ]


def _leader(run: FinishedRun, set_name: str) -> str:
    f1 = {system: run.summary[system][set_name]["f1"] for system in run.systems}
    intervals = {s: run.details["systems"][s][set_name]["intervals"]["f1"] for s in run.systems}
    best, *others = sorted(f1, key=lambda system: -f1[system])
    value, low, high = (format_metric("f1", v) for v in (f1[best], *intervals[best]))
    figure = f"{value} (95% interval {low} to {high})"
    if not others:
        return f"On the {set_name} set, {best} has an F1 of {figure}."
    close = sum(intervals[other][1] >= intervals[best][0] for other in others)
    return (
        f"On the {set_name} set, {best} has the highest F1: {figure}. "
        f"Other systems whose interval overlaps it: {close} of {len(others)}."
    )
