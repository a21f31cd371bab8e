"""The report's sections, in the order that they are read."""

from .blocks import Report
from .run import FinishedRun
from .sections.classifiers import classifiers
from .sections.contexts import contexts
from .sections.data_card import data_card
from .sections.failures import failures
from .sections.opening import opening
from .sections.paper_tables import paper_tables
from .sections.provenance import pipeline, provenance
from .sections.results import results
from .sections.settings import settings
from .sections.sweep import sweep
from .sections.systems import systems
from .sections.training import training

_SECTIONS = (
    results,
    systems,
    failures,
    contexts,
    paper_tables,
    classifiers,
    sweep,
    training,
    data_card,
    settings,
    pipeline,
    provenance,
)


def prepare_report(run: FinishedRun) -> Report:
    sections = [section(run) for section in _SECTIONS]
    return Report(f"Run report: {run.settings['preset']}", run.language, opening(run), sections)
