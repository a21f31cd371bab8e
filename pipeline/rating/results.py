"""Ratings summed up for each test set, criterion and system."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from ..evaluation.differences import holm
from .answers import Cell
from .criteria import CRITERIA, Rating
from .inference import agreement, paired_test
from .key import Item, Key
from .papers import paper_figures

_FORMAT_VERSION = 1

Scores = dict[str, dict[int, float]]  # one system's, by context and then by rater


def summarise(key: Key, answers: Mapping[Cell, Rating], reference: str) -> dict[str, Any]:
    given = Counter(cell.rater for cell in answers)
    asked = len(key.items) * len(key.criteria)
    sets = {}
    for set_name, exchanges in key.sets.items():
        members = set(exchanges)
        items = [item for item in key.items if item.exchange in members]
        criteria = {
            name: _criterion(name, set_name, items, key, answers, reference)
            for name in key.criteria
        }
        sets[set_name] = {"contexts": len(members), "criteria": criteria}
    return {
        "version": _FORMAT_VERSION,
        "run": key.run,
        "reference": reference,
        "systems": key.systems,
        "raters": {str(r): {"given": given[r], "blank": asked - given[r]} for r in key.raters},
        "sets": sets,
    }


def _criterion(
    name: str,
    set_name: str,
    items: Sequence[Item],
    key: Key,
    answers: Mapping[Cell, Rating],
    reference: str,
) -> dict[str, Any]:
    choices = CRITERIA[name].choices
    ratings = {
        item: {
            r: answers[cell] for r in key.raters if (cell := Cell(r, item.code, name)) in answers
        }
        for item in items
    }
    counts = [[list(given.values()).count(c) for c in choices] for given in ratings.values()]
    measures = {}
    for measure, values in CRITERIA[name].measures.items():
        worth = dict(zip(choices, values, strict=True))
        scores: dict[str, Scores] = {
            system: {
                item.exchange: {rater: worth[rating] for rater, rating in given.items()}
                for item, given in ratings.items()
                if given and system in item.systems
            }
            for system in key.systems
        }
        measures[measure] = _compare(scores, reference, paper_figures(set_name, measure))
    theirs = {"paper_kappa": paper_figures(set_name, measure).get("kappa")}
    return {"agreement": agreement(np.array(counts)) | theirs, "measures": measures}


def _compare(
    scores: Mapping[str, Scores], reference: str, theirs: Mapping[str, float]
) -> dict[str, Any]:
    tests = {
        system: test
        for system, own in scores.items()
        if system != reference and (test := paired_test(_differences(own, scores[reference])))
    }
    for figures, p in zip(tests.values(), holm([t["p"] for t in tests.values()]), strict=True):
        figures["p_holm"] = p
    return {
        system: {
            "mean": fmean(fmean(given.values()) for given in own.values()) if own else None,
            "contexts": len(own),
            "test": tests.get(system),
            "paper_mean": theirs.get(system),
        }
        for system, own in scores.items()
    }


def _differences(own: Scores, reference: Scores) -> np.ndarray:
    """From the raters who rated both replies, so that a strict rater's blank favours neither."""
    return np.array(
        [
            fmean(given[rater] - reference[context][rater] for rater in both)
            for context, given in own.items()
            if (both := [rater for rater in given if rater in reference.get(context, ())])
        ]
    )
