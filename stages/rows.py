"""The systems that one generator's stages serve: its own, and its variants that run."""

from pipeline.project.stage import Stage
from pipeline.project.systems import Variant, candidates_name, running_rows
from pipeline.records import Exchange
from pipeline.sets import read_sets, read_tests


def rows(stage: Stage) -> dict[str, Variant]:
    system = stage.item["system"]
    return running_rows(system, stage.setting(f"systems.{system}.variants", dict[str, Variant]))


def candidate_files(stage: Stage) -> dict[str, Variant]:
    """Each file of candidates, and one of the rows that share it."""
    return {candidates_name(row): row for row in rows(stage).values()}


def decoded_sets(stage: Stage, row: Variant) -> dict[str, list[Exchange]]:
    """A forced row takes the unforced one's rule, so it needs no tuning set."""
    tuning = {} if row.force else read_sets(stage.input("sets"), ["tuning"])
    return read_tests(stage.input("sets"), row.replies) | tuning
