"""What a reader sees first: the corpus, the size of the run and the leading system."""

from ...corpus.sources import is_synthetic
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
_PARTLY_SYNTHETIC = (
    "The data is partly synthetic. The pipeline wrote these files from templates: {synthetic}. "
    "It did not write these: {others}. A model that learnt from a synthetic file, or is tested on "
    "one, says nothing about how its system does on real conversations."
)


def opening(run: FinishedRun) -> list[Block]:
    counts = {
        "system": len(run.systems),
        "training seed": len(run.seeds),
        "training dialogue": run.card["splits"]["train"]["dialogues"],
    }
    tiles = [(f"{n:,}", noun if n == 1 else f"{noun}s") for noun, n in counts.items()]
    tiles += [(f"{len(members):,}", f"{name} test replies") for name, members in run.sets.items()]
    return [
        _corpus(run),
        Tiles(tiles),
        *(Paragraph(_leader(run, name)) for name in run.sets),
    ]


def _corpus(run: FinishedRun) -> Paragraph:
    origin = run.details["origin"]
    synthetic: list[str] = []
    others: list[str] = []
    for role, source in run.card["sources"].items():
        # A preset can replace some of the demo's files.
        group = synthetic if is_synthetic(source) else others
        group.append(f"{role} ({source['name']})")
    if origin == "demo" and others:
        text = _PARTLY_SYNTHETIC.format(synthetic=", ".join(synthetic), others=", ".join(others))
    else:
        files = ", ".join(dict.fromkeys(entry["source"] for entry in run.card["funnel"].values()))
        text = _ORIGINS[origin].format(language=_LANGUAGES[run.language], files=files)
    return Paragraph(text, is_warning=origin == "demo")


def _leader(run: FinishedRun, set_name: str) -> str:
    systems = run.systems_on_all_of(set_name)
    f1 = {system: run.summary[system][set_name]["f1"] for system in systems}
    intervals = {s: run.details["systems"][s][set_name]["intervals"]["f1"] for s in systems}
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
