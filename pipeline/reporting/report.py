"""The report's sections, in the order that they are read."""

from .blocks import Report
from .run import FinishedRun
from .sections.classifiers import classifiers
from .sections.contexts import case_study, explorer
from .sections.data_card import data_card
from .sections.opening import opening
from .sections.paper_tables import paper_tables
from .sections.provenance import pipeline, provenance
from .sections.results import results
from .sections.sweep import sweep
from .sections.training import training

_SECTIONS = (
    results,
    paper_tables,
    case_study,
    explorer,
    classifiers,
    sweep,
    training,
    data_card,
    pipeline,
    provenance,
)


def prepare_report(run: FinishedRun) -> Report:
    sections = [section(run) for section in _SECTIONS]
    return Report(f"Run report: {run.preset}", run.language, opening(run), sections)
