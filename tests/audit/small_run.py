"""A small finished run: the real stages where they need no torch, and made-up model outputs."""

import json
import random
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp

import pytest
import typer
from ruamel.yaml import YAML
from typer.testing import CliRunner

from pipeline.lexicon.negative_table import Entry, build_table, write_table
from pipeline.project.guard import run_guarded
from pipeline.project.params import read_yaml
from pipeline.project.stage import Stage
from pipeline.records import Candidate, Generation, Likelihood, Reply
from pipeline.sets import ANSWERED, TEST_SETS, WHOLE, read_sets, union
from pipeline.tables import GENERATIONS, LIKELIHOODS, REPLIES, read_replies, write_records

ROOT = Path(__file__).parents[2]
DATA, METRICS = Path("data/demo"), Path("metrics/demo")
GENERATORS = ("bpdg-0", "mle_ul_cn-0")
CLASSIFIERS = ("persona", "relevance", "judge")


def invoke(command, *arguments):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
    subprocess.run(command, check=True, capture_output=True)


def commit():
    git("add", "params.yaml", "metrics")
    git("commit", "--allow-empty", "-m", "a run")


def run_stage(name, *arguments):
    stage = Stage(name, arguments)
    run_guarded(stage, lambda: import_module(f"stages.{name}").run(stage))


def read_json(path):
    return json.loads(Path(path).read_bytes())


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def edit_json(path, edit):
    content = read_json(path)
    edit(content)
    write_json(path, content)


def edit_params(edit):
    params = read_yaml(Path("params.yaml"))
    edit(params)
    YAML().dump(params, Path("params.yaml"))


def edit_replies(path, edit):
    write_records(path, REPLIES, [edit(reply) for reply in list(read_replies(path))])


def enter_copy(tmp_path_factory, monkeypatch):
    """Work in a fresh copy of the run, which is committed on main."""
    folder = tmp_path_factory.mktemp("copy") / "project"
    shutil.copytree(_built(tmp_path_factory.getbasetemp()), folder, symlinks=True)
    monkeypatch.chdir(folder)
    return folder


@cache
def _built(parent):
    folder = Path(mkdtemp(dir=parent))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        _set_up()
        for stage in ("code", "check", "fetch", "filter", "pairs", "label", "sets"):
            run_stage(stage)
        _write_negatives()
        _write_provenance()
        _write_answers()
        run_stage("metrics")
        commit()
    return folder


def _set_up():
    git("init", "-b", "main")
    for name in ("pipeline", "stages"):
        Path(name).symlink_to(ROOT / name)
    # As JSON, which is YAML too and far quicker to parse.
    stages = read_yaml(ROOT / "dvc.yaml")["stages"]
    used = ("code", "check", "fetch", "pairs", "filter", "label", "sets", "select", "metrics")
    write_json(Path("dvc.yaml"), {"stages": {name: stages[name] for name in used}})
    Path("exclusions.txt").touch()
    Path("data/local").mkdir(parents=True)
    params = read_yaml(ROOT / "pipeline/project/presets/demo.yaml") | {"preset": "demo"}
    params["run"] = {"systems": ["bpdg", "mle_ul_cn"], "variants": [], "seeds": [0]}
    params["sources"]["demo"] |= {"train_dialogues": 60, "dev_dialogues": 20, "judge_pairs": 60}
    params["sources"]["demo"] |= {"test_dialogues": 40}
    params["filter"]["max_train_dialogues"] = 50
    params["sets"] = {"random": 60, "biased": 40, "tuning": 10, "calibration": 50}
    params["interview"] = {"cases": 20}
    params["selection"] |= {"cmim_weight": -1.0, "length_penalty": 1.0}
    params["metrics"] = {"human_contradiction_rate": 0.04, "resamples": 300}
    write_json(Path("params.yaml"), params)


def _write_negatives():
    neighbours = [
        Entry("dog", "cat", True, "neighbour", 0.9),
        Entry("dog", "puppy", True, "neighbour", 0.8),
        Entry("cat", "dog", True, "neighbour", 0.9),
    ]
    edited = [
        neighbours[0],
        Entry("dog", "puppy", False, "hyponym", 0.8, 2.0),
        Entry("dog", "wolf", True, "antonym", None, 1.0),
    ]
    (DATA / "negatives").mkdir()
    write_table(build_table(neighbours), DATA / "negatives/word2vec.tsv")
    write_table(build_table(edited), DATA / "negatives/conceptnet.tsv")


def _write_provenance():
    params = read_yaml(Path("params.yaml"))
    for name in (*GENERATORS, *CLASSIFIERS):
        folder = DATA / ("filtered" if name == "relevance" else "labelled")
        inputs = [folder / "train.parquet", folder / "dev.parquet"]
        if name == "judge":
            inputs = [DATA / "pairs/train.parquet"]
        data = {path.as_posix(): sha256(path.read_bytes()).hexdigest() for path in inputs}
        if name in CLASSIFIERS:
            own = {f"classifiers.{name}": params["classifiers"][name]}
        else:
            system = name.removesuffix("-0")
            own = {f"systems.{system}.model": params["systems"][system]["model"]}
        if name == "mle_ul_cn-0":
            table = (DATA / "negatives/conceptnet.tsv").read_bytes()
            data[f"{DATA}/supplies/mle_ul_cn/negatives.tsv"] = sha256(table).hexdigest()
        identity = {"weights": {"model.safetensors": name}, "tokenizer": "shared"}
        provenance = {"params": own, "seed": 0, "data": data} | identity
        write_json(DATA / "provenance" / f"{name}.json", provenance)
        write_json(DATA / "commits" / f"{name}.json", {"commit": None})
    tests = {
        "persona": {"accuracy": 0.9},
        "relevance": {"accuracy": 0.8, "hits_at_1": 0.4},
        "judge": {"accuracy": 0.7, "contradictions": [0.999, 0.6]},
    }
    write_json(DATA / "classifier_tests.json", tests)


def _likelihoods(system):
    """A stranger's profile costs bpdg 2 on each reply about the user, and the other nothing."""
    for exchange in read_sets(DATA / "sets", [WHOLE])[WHOLE]:
        swapped = -8.0 - 2 * (system == "bpdg") if exchange.reply.presence == "user" else None
        yield Likelihood(exchange.id, -8.0, 4, swapped)


def _write_answers():
    """With CMIM, bpdg picks the gold reply; without it, the other system picks "Well well"."""
    chance = random.Random(0)

    def measured(reply):
        contradiction = chance.random()
        entailment = (1 - contradiction) * chance.random()
        judged = {"entailment": entailment, "contradiction": contradiction}
        return replace(reply, mention=chance.random(), **judged)

    for key in GENERATORS:
        system = key.removesuffix("-0")
        generations = [
            Generation(
                exchange.id,
                (
                    Candidate("Hm", -3.0, 2, -1.0),
                    Candidate("Well well", -4.0, 4, -8.0),
                    Candidate(exchange.reply.text, -12.0, 8, -2.0),
                ),
                -chance.uniform(5, 15),
                8,
                (0.2, 0.7, 0.1) if system == "bpdg" else (),
            )
            for exchange in union(read_sets(DATA / "sets", (*ANSWERED, "tuning")))
        ]
        for folder in ("scored", "measured"):
            (DATA / folder / key).mkdir(parents=True)
        write_records(DATA / "scored" / key / "unforced.parquet", GENERATIONS, generations)
        write_records(DATA / "scored" / key / "whole.parquet", LIKELIHOODS, _likelihoods(system))
        run_stage("select", system, "0")
        replies = read_replies(DATA / "replies" / key / f"{system}.parquet")
        write_records(
            DATA / "measured" / key / f"{system}.parquet", REPLIES, map(measured, replies)
        )
    exchanges = union(read_sets(DATA / "sets", (*TEST_SETS, "calibration")))
    human = (measured(Reply(exchange.id, exchange.reply.text)) for exchange in exchanges)
    write_records(DATA / "measured/human.parquet", REPLIES, human)
