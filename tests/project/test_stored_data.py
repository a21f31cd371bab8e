"""What release 0.1 stored still opens, and means what it did."""

import json
from dataclasses import asdict, replace

import pyarrow as pa
import pyarrow.parquet as pq
from pytest import approx

from pipeline.classifiers.inputs import Question
from pipeline.decoding.settings import DecodingSettings
from pipeline.generator.folder import save_generator
from pipeline.records import Candidate, Dialogue, Exchange, Generation, Reply, Turn
from pipeline.responder import Responder
from pipeline.tables import read_generations, read_replies
from tests import models
from tests.classifiers.test_classifiers import classifier
from tests.models import BAKER, CPU, SKATER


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
