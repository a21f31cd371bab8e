"""`make bench-scale`: the real stages on generated inputs of full size, and of a tenth of it."""

import subprocess
import sys
import time
from contextlib import chdir, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from pipeline.evaluation.scores import score_replies
from pipeline.evaluation.summary import summarise
from pipeline.project.presets import overlay, preset_params, write_params
from pipeline.project.scaffold import create_project
from pipeline.records import Reply
from pipeline.tables import read_dialogues

from .conceptnet_dump import write_dump
from .ingest import write_corpus
from .record import record

_DIALOGUES, _CONCEPTNET_ROWS = 5_438_165, 34_074_917
_REPLIES = 78_010  # ten times ConvAI2 valid
_STAGES = {
    "zh": ("filter", "label", "lengths", "card", "sets", "word2vec"),
    "en": ("conceptnet_import",),
}


def run_stage(name: str) -> dict[str, float]:
    """Its seconds, and the CPU seconds and the most memory of it and its workers together."""
    start, peak, cpu_before = time.perf_counter(), 0, _cpu_of_children()
    process = psutil.Popen([sys.executable, "-m", "stages", name], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{name} failed")
    seconds, cpu_seconds = time.perf_counter() - start, _cpu_of_children() - cpu_before
    return {"seconds": seconds, "cpu_seconds": cpu_seconds, "peak_mib": peak >> 20}


def _cpu_of_children() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def measure(divisor: int) -> dict[str, dict[str, float]]:
    local = Path("data/local")
    figures: dict[str, dict[str, float]] = {}
    write_corpus(local / "corpus.jsonl", _DIALOGUES // divisor)
    write_dump(local / "dump.csv.gz", _CONCEPTNET_ROWS // divisor)
    files = {"train": {"path": "corpus.jsonl"}, "conceptnet": {"path": "dump.csv.gz"}}
    params = preset_params("demo")
    overlay(params, {"sources": {"origin": "local", "files": files}, "word2vec": {"epochs": 5}})
    params["sets"]["biased"] = 0  # these random words mention no profile
    write_params(params)
    run_stage("code")
    run_stage("fetch")
    for params["language"], names in _STAGES.items():
        write_params(params)
        figures |= {name: run_stage(name) for name in names}
    figures["scores_and_bootstrap"] = _score(_REPLIES // divisor)
    # Splitting holds hashes of what is kept, which is now 96% of the records and not 8%.
    overlay(params, {"language": "zh", "filter": {"profiles": "none"}})
    write_params(params)
    return figures | {f"{name}_most_kept": run_stage(name) for name in ("filter", "label", "card")}


def _score(count: int) -> dict[str, float]:
    """The overlap scores and the bootstrap of one system."""
    dialogues = read_dialogues(Path("data/demo/filtered/train.parquet"))
    exchanges = list(islice((e for dialogue in dialogues for e in dialogue.exchanges()), count))
    replies = [Reply(e.id, e.history[-1].text, -20.0, 8, 0.5, 0.2, 0.1) for e in exchanges]
    start = time.perf_counter()
    summarise(
        score_replies(replies, {"random": exchanges}, 0.5, "zh").assign(seed=0), "zh", 2000, 0
    )
    return {"seconds": time.perf_counter() - start}


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        create_project(Path())
        tenth, full = measure(10), measure(1)
    both = {
        name: own | {f"tenth_{key}": value for key, value in tenth[name].items()}
        for name, own in full.items()
    }
    record(Path("metrics/scale.json"), both, {"cores": psutil.cpu_count()})
