"""Where a run keeps its files. A stage gets just those that `dvc.yaml` declares for it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

DAG, LOCK, WORK = Path("dvc.yaml"), Path("dvc.lock"), Path(".work")
CODE, PLAN = Path("code.yaml"), Path("plan.yaml")  # the params that the first two stages derive
LOCAL = Path("data/local")  # links to the user's files, so that no local path reaches the lock
PRESETS = Path(__file__).parent / "presets"


def known_presets() -> list[str]:
    """Those that are built in, and those that have been run here."""
    return [path.stem for path in (*PRESETS.glob("*.yaml"), *Path("metrics").glob("*/"))]


def _place(template: str, suffix: str = "") -> Callable[..., Path]:
    """A method that gives the path, or with names that of something inside it."""

    def path(layout: "Layout", *names: str) -> Path:
        inside = "/".join(names) + suffix if names else ""
        return layout.resolve(Path(template.format(layout.preset), inside))

    return path


@dataclass(frozen=True)
class Layout:
    preset: str
    resolve: Callable[[Path], Path] = Path

    top = _place(".")
    exclusions = _place("exclusions.txt")
    local = _place(LOCAL.as_posix())
    raw = _place("data/{}/raw")
    sources = _place("data/{}/raw/sources.json")
    filtered = _place("data/{}/filtered", ".parquet")
    labelled = _place("data/{}/labelled", ".parquet")
    lengths = _place("data/{}/lengths.json")
    cuts = _place("data/{}/cuts.json")
    sets = _place("data/{}/sets")
    conceptnet = _place("data/{}/conceptnet.db")
    negatives = _place("data/{}/negatives", ".tsv")
    drills = _place("data/{}/drills.parquet")
    supplies = _place("data/{}/supplies")  # by a system's name
    pairs = _place("data/{}/pairs", ".parquet")
    classifier_tests = _place("data/{}/classifier_tests.json")

    # By a classifier's name, or a generator's: SYSTEM-SEED.
    classifier = _place("models/{}")
    generator = _place("models/{}/generators")
    provenance = _place("data/{}/provenance", ".json")
    commit = _place("data/{}/commits", ".json")
    curve = _place("metrics/{}/curves", ".csv")
    generator_curve = _place("metrics/{}/curves/generators", ".csv")

    # By a generator's name, and then by a search's or a system's.
    candidates = _place("data/{}/candidates")
    forced = _place("data/{}/forced")
    scored = _place("data/{}/scored")
    replies = _place("data/{}/replies")
    measured = _place("data/{}/measured")

    responder = _place("models/{}/responders")
    variants = _place("models/{}/variants")
    calibration = _place("models/{}/calibration.json")
    results = _place("metrics/{}")
    scores = _place("metrics/{}/scores", ".jsonl")
