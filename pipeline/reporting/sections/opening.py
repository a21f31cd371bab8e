"""What a reader sees first: which system leads, whether that is real, and on what corpus."""

from ...corpus.sources import is_synthetic
from ...evaluation.names import INTERVIEW_KINDS
from ...sets import INTERVIEW
from ..blocks import Block, Paragraph, Standing, Standings, counted
from ..lead import Lead, find_lead, noise_in
from ..overview import ranking
from ..run import FinishedRun

_LANGUAGES = {"en": "English", "zh": "Chinese"}
_ORIGINS = {
    "demo": "The corpus is synthetic: the pipeline wrote its {language} dialogues from templates, "
    "the human replies included. The figures show that the pipeline works, and say nothing about "
    "how the systems do on real conversations.",
    "official": "The corpus is {language}, from the official download.",
    "local": "The corpus is {language}, from local files.",
}
_PARTLY_SYNTHETIC = (
    "The data is partly synthetic. The pipeline wrote these files from templates: {synthetic}. "
    "It did not write these: {others}. A model that learnt from a synthetic file, or is tested on "
    "one, says nothing about how its system does on real conversations."
)


def opening(run: FinishedRun) -> list[Block]:
    lead = find_lead(run.summary, run.details, run.provenance, run.scores.__getitem__)
    figures = run.summary[lead.leader][INTERVIEW]
    weakest = min(INTERVIEW_KINDS, key=figures.get)
    weakness = f"It does worst on {weakest} questions, at {figures[weakest]:.3f}."
    return [
        Paragraph(lead.headline, "headline"),
        Paragraph(" ".join([*lead.sentences, *[weakness] * (figures[weakest] < 1)])),
        Standings([_standing(run, system, lead) for system in ranking(run.summary)]),
        Paragraph(_method(run, lead), "note"),
        _corpus(run),
    ]


def _standing(run: FinishedRun, system: str, lead: Lead) -> Standing:
    shares = {key: run.summary[system][INTERVIEW][key] for key in ("truthful", "dodged", "false")}
    interval = run.details["systems"][system][INTERVIEW]["intervals"]["truthful"]
    notes = ["baseline"] * (system == lead.baseline)
    if margin := lead.margins.get(system):
        notes.append(f"the gap {noise_in(margin)}")
    return Standing(system, shares, interval, ": ".join(notes))


def _method(run: FinishedRun, lead: Lead) -> str:
    questions = run.details["systems"][lead.leader][INTERVIEW]["n"]
    text = (
        f"The interview asks {questions:,} questions about both speakers' profiles, whose answers "
        f"are known. The robot is the speaker that a system plays, and the user is the other."
    )
    if not lead.margins:
        return text
    return (
        f"{text} A margin is tested as by bipersona compare --systems "
        f"{next(iter(lead.margins))},{lead.leader}: by a paired bootstrap, whose p has Holm's "
        f"correction for all metrics of the pair, and whose interval has none. That covers the "
        f"choice of questions, but not the luck of a training seed, nor the picking of the best "
        f"among {len(ranking(run.summary))} systems."
    )


def _corpus(run: FinishedRun) -> Paragraph:
    origin, sources = run.details["origin"], run.card["sources"]
    synthetic = [role for role, source in sources.items() if is_synthetic(source)]
    others = [role for role in sources if role not in synthetic]
    if origin == "demo" and others:  # a preset can replace some of the demo's files
        text = _PARTLY_SYNTHETIC.format(synthetic=", ".join(synthetic), others=", ".join(others))
    else:
        text = _ORIGINS[origin].format(language=_LANGUAGES[run.language])
    size = counted(run.card["splits"]["train"]["dialogues"], "dialogue")
    return Paragraph(f"{text} Its train split has {size}.", "warning" if synthetic else "note")
