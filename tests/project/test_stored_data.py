"""What earlier releases stored still opens, and means what it did.

`tests/released/0.2` was written by commit 5edf6f3, from a reduced demo. Its `expected.json` holds
what that commit made of those files.
"""

import json
import shutil
from dataclasses import asdict, replace

import msgspec
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pytest import approx

from pipeline.classifiers.inputs import Question
from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.training.loop import Run, train
from pipeline.engine.training.settings import TrainingSettings
from pipeline.generators.folder import save_generator
from pipeline.records import Candidate, Dialogue, Exchange, Generation, Reply, Turn
from pipeline.responder import Responder
from pipeline.tables import read_dialogues, read_generations, read_replies
from tests import models
from tests.classifiers.test_classifiers import classifier
from tests.models import BAKER, CPU, SKATER
from tests.projects import ROOT, Project

RELEASED = ROOT / "tests/released/0.2"
EXPECTED = json.loads((RELEASED / "expected.json").read_bytes())


@pytest.mark.parametrize("asked", EXPECTED["answers"], ids=lambda asked: asked["responder"])
def test_a_released_responder_gives_the_same_replies(asked):
    responder = Responder.load(RELEASED / "models/responders" / asked["responder"], "cpu")
    given = {"user": EXPECTED["user"], "robot": EXPECTED["robot"], "history": asked["history"]}
    best = responder.answer(**given, force=asked["force"]).candidates[:3]
    assert [[approx(score, abs=2e-3), each.text] for score, each in best] == asked["best"]
    log_probs = responder.log_probs(**given, replies=["Yes."])
    assert log_probs == approx([asked["log_prob_of_yes"]], abs=1e-3)


@pytest.mark.parametrize("row", EXPECTED["losses"])
def test_each_system_trains_to_the_released_losses(row, tmp_path):
    model = models.generator(row, "llama", disturb=False)
    examples = models.encoded(model)
    if model.settings.unlikelihood_weight:
        examples = [models.changed(e, negatives=[[0, 7]] * len(e.turns)) for e in examples]
    settings = TrainingSettings(2, 2, 0.003, 2, evaluations=1)
    last = train(model, examples, examples, Run(row, settings, 0, tmp_path, CPU))[-1]
    assert last == approx({"step": 4, "split": "dev"} | EXPECTED["losses"][row], abs=1e-3)


def without_newer_fields(now, then):
    if isinstance(then, dict):
        return {key: without_newer_fields(now[key], part) for key, part in then.items()}
    if isinstance(then, list):
        return [without_newer_fields(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("read", [read_dialogues, read_generations, read_replies])
def test_released_tables(read):
    name = read.__name__.removeprefix("read_")
    first, *others = read(path := RELEASED / f"tables/{name}.parquet")
    expected = EXPECTED["first_rows"][name]
    assert without_newer_fields(msgspec.to_builtins(first), expected) == expected
    assert 1 + len(others) == pq.read_metadata(path).num_rows


def test_released_results_show_and_compare():
    assert "bpdg_no_cmim" in Project(RELEASED).run("bipersona", "show")
    command = ["bipersona", "compare", "--systems", "bpdg,bpdg_no_cmim", "--json"]
    report = json.loads(Project(RELEASED).start(*command).communicate()[0])
    summary = Project(RELEASED).json("metrics/demo/summary.json")
    for change in report["metrics"]:
        stored = summary["bpdg_no_cmim"][change["set"]][change["metric"]]
        assert change["after"] == approx(stored, abs=1e-3)
    assert {"name": "system.cmim", "before": True, "after": False} in report["params"]
    assert report["metrics"]


def test_released_classifiers_score_replies(tmp_path):
    turns = [{"speaker": 0, "text": "Hello."}, {"speaker": 1, "text": "I bake."}]
    record = {"profiles": [["I sing."], ["I bake."]], "turns": turns}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    (tmp_path / "a.txt").write_text("I bake.")
    options = ["--corpus", "a.jsonl", "--replies", "a.txt", "--models", RELEASED / "models"]
    scores = json.loads(Project(tmp_path).run("bipersona", "score", *options, "--json"))
    assert {"bpacc", "entailed"} < set(scores)


def test_a_released_rating_study_takes_its_answers(tmp_path):
    study = shutil.copytree(RELEASED / "study", tmp_path / "study")
    for path in study.glob("sheets/*.xlsx"):
        book = openpyxl.load_workbook(path)
        header, *rows = book["ratings"].iter_rows()
        first = [cell.value for cell in header].index("reply") + 1
        for row in rows:
            row[first].value = 2
        book.save(path)
    Project(tmp_path).run("bipersona", "rate", "import", study)
    raters = Project(study).json("results.json")["raters"]
    assert [counts["given"] for counts in raters.values()] == [8, 8]


@pytest.mark.parametrize("command", [("dvc", "repro"), ("bipersona", "run")])
def test_released_params_get_one_error_that_names_the_upgrade(command, tmp_path):
    project = Project.create(tmp_path / "project")
    shutil.copyfile(RELEASED / "params.yaml", project / "params.yaml")
    output = project.start(*command).communicate()[0]
    assert output.count("error: ") == output.count('"To upgrade" in CHANGELOG.md') == 1


def write_table(path, row):
    table = pa.Table.from_pylist([row]).replace_schema_metadata({"bipersona.format": "1"})
    pq.write_table(table, path)
    return path


def test_tables_without_the_newer_columns(tmp_path):
    candidate = {"text": "hi", "log_prob": -2.0, "length": 2, "relevance": -0.5}
    gold = {"exchange": "a:1", "gold_log_prob": -3.0, "gold_length": 4}
    row = gold | {"candidates": [candidate], "presence_weights": [0.5, 0.25, 0.25]}
    assert list(read_generations(write_table(tmp_path / "candidates", row))) == [
        Generation("a:1", (Candidate("hi", -2.0, 2, -0.5),), -3.0, 4, (0.5, 0.25, 0.25))
    ]
    row = gold | {"text": "hi", "mention": 0.1, "entailment": 0.2, "contradiction": 0.3}
    assert list(read_replies(write_table(tmp_path / "replies", row))) == [
        Reply("a:1", "hi", -3.0, 4, 0.1, 0.2, 0.3)
    ]


def test_a_responder_whose_relevance_is_a_one_pass_classifier(tmp_path):
    relevance, _ = classifier(classes=2)
    save_generator(models.generator("bpdg"), tmp_path)
    relevance.save(tmp_path / "relevance")
    described = tmp_path / "relevance/bipersona.json"
    described.write_text(json.dumps(json.loads(described.read_text()) | {"ranks": True}))
    settings = {"format": 1, "cmim": True, "rule": {"cmim_weight": -1.0, "length_penalty": 0.5}}
    settings["decoding"] = asdict(replace(DecodingSettings(), beams=4, max_tokens=5))
    (tmp_path / "responder.json").write_text(json.dumps(settings))

    history = ["hi", "how is your dog", "old but well"]
    answer = Responder.load(tmp_path, "cpu").answer(user=SKATER, robot=BAKER, history=history)
    turns = tuple(Turn(number % 2, text) for number, text in enumerate([*history, ""]))
    exchange = Exchange(Dialogue("", (SKATER, BAKER), turns), 3)
    for score, candidate in answer.candidates:
        examples = relevance.encode([Question(exchange, 2, [candidate.text])])
        log_relevance = relevance.log_probs(examples, CPU)[0, 1].item()
        assert score == approx(candidate.log_prob / candidate.length**0.5 + log_relevance, abs=1e-4)
