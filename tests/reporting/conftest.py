"""Finished runs: the real stages around made-up model outputs."""

import json
import random
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from pipeline.engine.training.curves import write_curve
from pipeline.evaluation.scores import parse_scores, write_scores
from pipeline.interview.questions import Interview
from pipeline.project.layout import Layout
from pipeline.project.params import read_yaml, setting
from pipeline.project.presets import overlay
from pipeline.project.systems import rows_of_run
from pipeline.ranking.rule import SIGNALS
from pipeline.records import Candidate, Evidence, Generation, Likelihood, Reply
from pipeline.sets import INTERVIEWS, TEST_SETS, WHOLE, read_sets, read_tests, union
from pipeline.tables import GENERATIONS, LIKELIHOODS, REPLIES, read_replies, write_records
from tests.audit.small_run import ROOT, run_stage, write_json
from tests.reporting.reading import MARKUP, SECRET

PATHS = Layout("demo")
SMALL = {
    "sources": {"demo": {"train_dialogues": 60, "dev_dialogues": 20, "test_dialogues": 40}},
    "sets": {"random": 40, "biased": 30, "whole": 60, "tuning": 10, "calibration": 50},
    "selection": {"cmim_weight": -0.5, "length_penalty": 1.0},
    "metrics": {"resamples": 200},
}
CURVE = [
    {"step": step, "split": split, "loss": 40 / step + (split == "dev")}
    for step in (10, 20, 30)
    for split in ("train", "dev")
]
HITS = {"accuracy": 0.7, "hits_at_1": 0.4}
CLASSIFIERS = {
    "persona": {"accuracy": 0.91, "n": 50, "cross_validation": [0.8, 0.9, 1.0]},
    "relevance": HITS | {"n": 20, "without_last_turn": HITS, "with_last_turn": HITS},
    "judge": {"accuracy": 0.8, "n": 60, "contradictions": [0.99] * 3 + [0.1]}
    | {"others": [0.99] + [0.1] * 7},
}


def finish_run(top, changes, skills, has_judge=True):
    """`skills` has the share of the interview that each system with a model gets right."""
    params = read_yaml(ROOT / "pipeline/project/presets/demo.yaml")
    for own in (SMALL, changes, {"run": {"systems": list(skills)}}):
        overlay(params, own)
    with chdir(top):
        write_json(Path("params.yaml"), params)
        write_json(Path("dvc.yaml"), read_yaml(ROOT / "dvc.yaml"))  # JSON is quicker to parse
        for name in ("pipeline", "stages"):
            Path(name).symlink_to(ROOT / name)
        Path("exclusions.txt").touch()
        PATHS.local().mkdir(parents=True, exist_ok=True)
        cuts = {"train": {"turns": {"cut": 7, "of": 90}, "profiles": {"cut": 0, "of": 20}}}
        limits = {"profile": 9, "turn": 9, "context": 9}
        write_json(PATHS.cuts(), {"limits": limits, "splits": cuts})
        for stage in ("code", "check", "fetch", "filter", "label", "sets", "card"):
            run_stage(stage)
        classifiers = {k: v for k, v in CLASSIFIERS.items() if has_judge or k != "judge"}
        write_json(PATHS.classifier_tests(), classifiers)
        for name in classifiers:
            _write_model(
                name, {f"classifiers.{name}": params["classifiers"][name]}, PATHS.curve(name)
            )
        _write_answers(params, skills, has_judge)
        run_stage("metrics")
        if params["sources"]["origin"] == "local":  # git gets none of a private run's text
            for path in PATHS.scores().iterdir():
                scores = parse_scores(path.read_bytes(), "")
                write_scores(path, scores.drop(columns=["reply", "reason"], errors="ignore"))
        run_stage("report")
    return top / PATHS.results()


def _write_model(name, params, curve, is_trained=True):
    made = {"params": params, "seed": 0, "device": "cpu", "data": {}, "tokenizer": "shared"}
    write_json(PATHS.provenance(name), made | {"weights": {"model.safetensors": "de" * 32}})
    write_json(PATHS.commit(name), {"commit": "c0ffee" * 6, "code_differs_from_commit": True})
    curve.parent.mkdir(parents=True, exist_ok=True)
    write_curve(curve, CURVE) if is_trained else curve.write_text("step,split,loss\n")


def _write_table(path, schema, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_records(path, schema, records)


def _write_answers(params, skills, has_judge):
    chance, rows = random.Random(0), rows_of_run(partial(setting, params))
    sets = read_sets(PATHS.sets(), (*TEST_SETS, *INTERVIEWS, "tuning", "calibration", WHOLE))
    exchanges, questions = {e.id: e for e in union(sets)}, []
    for name in filter(sets.get, INTERVIEWS):
        keys = Interview.read(PATHS.sets(f"{name}.json")).keys
        questions += [(exchange, keys[exchange.id]) for exchange in sets[name]]

    def measured(reply, share):
        """The judge accuses that share, on a fact or on a turn of the robot's."""
        exchange, reply = exchanges[reply.exchange], replace(reply, mention=chance.random())
        turns = [t for t in enumerate(exchange.history) if t[1].speaker == exchange.reply.speaker]
        evidence = [Evidence("fact", *fact) for fact in enumerate(exchange.robot.facts())]
        evidence += [Evidence("turn", at, turn.text) for at, turn in turns]
        probability = chance.uniform(0.9, 1) if chance.random() < share else 0.1
        judged = {"contradiction": probability, "contradicts": chance.choice(evidence)}
        return replace(reply, entailment=chance.random(), **judged) if has_judge else reply

    for row in (row for row in rows if row.system.model):
        is_outside = row.system.model["kind"] in ("file", "endpoint")
        own = {"generator": params["generator"], f"systems.{row.name}.model": row.system.model}
        _write_model(row.generator, own, PATHS.generator_curve(row.generator), not is_outside)
        sharing = [other for other in rows if other.generator == row.generator]
        for search in dict.fromkeys(other.system.search for other in sharing):
            asked = read_tests(PATHS.sets(), search.replies)
            asked |= {} if is_outside or search.force else {"tuning": sets["tuning"]}
            made = [_generation(chance, exchange, is_outside) for exchange in union(asked)]
            if not search.force:
                made += [_answer(chance, *question, skills[row.name]) for question in questions]
            _write_table(PATHS.scored(row.generator, search.file), GENERATIONS, made)
        if not is_outside:
            whole = (Likelihood(e.id, -chance.uniform(5, 15), 8, -16.0) for e in sets[WHOLE])
            _write_table(PATHS.scored(row.generator, "whole.parquet"), LIKELIHOODS, whole)
        run_stage("select", row.name, str(row.seed))
        for file in (f"{other.name}.parquet" for other in sharing):
            replies = read_replies(PATHS.replies(row.generator, file))
            judged = (measured(reply, 0.3) for reply in replies)
            _write_table(PATHS.measured(row.generator, file), REPLIES, judged)
    human = (measured(Reply(e.id, e.reply.text), 0.02) for e in exchanges.values())
    _write_table(PATHS.measured("human.parquet"), REPLIES, human)


def _generation(chance, exchange, is_outside):
    """It parrots the corpus, as a model can."""
    texts = [exchange.reply.text, exchange.history[-1].text, exchange.robot.text, MARKUP]
    if is_outside:
        return Generation.of_text(exchange.id, chance.choice(texts))
    candidates = tuple(
        Candidate(text, -9 * chance.random(), 8, -chance.random(), signals=signals)
        for text in texts
        for signals in [{name: chance.random() / 9 for name in SIGNALS[2:]}]
    )
    return Generation(exchange.id, candidates, -20 * chance.random(), 8, (0.11, 0.22, 0.67))


def _answer(chance, question, key, skill):
    wrong = key.own.text if key.ask == "about_user" else key.users.text
    text = question.reply.text if chance.random() < skill else chance.choice([wrong, "Hm"])
    return Generation(question.id, (Candidate(text, -1.0, 4),), None, None)


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    """The metrics folder of a run with two seeds, dropped dialogues and a clear leader."""
    changes = {
        "run": {"variants": ["bpdg_alpha"], "seeds": [3, 4]},
        "systems": {"bpdg_alpha": {"replies": 10}},
        "filter": {"max_train_dialogues": 48},
        "interview": {"cases": 16, "dev_cases": 2},
    }
    skills = {"mle": 0.3, "mle_ul": 0.2, "bpdg": 0.85, "bipersona": 0.9}
    return finish_run(tmp_path_factory.mktemp("english"), changes, skills)


@pytest.fixture(scope="session")
def chinese(tmp_path_factory):
    """A user's own dialogues and bots, with no judge and no biased set. All holds SECRET."""
    top = tmp_path_factory.mktemp("chinese")
    records = [
        {
            "id": f"{SECRET}-{n}",
            f"{SECRET} column": 1,
            "profiles": [
                {"area": f"{SECRET}镇{n:03}号", "sentences": [f"我爱{SECRET}茶{n}", MARKUP]},
                {"sentences": [f"我养了{n}只{SECRET}猫"]},
            ],
            "turns": [
                {"speaker": turn % 2 * (n % 10 > 0), "text": f"第{n}次说{SECRET}的第{turn}句话"}
                for turn in range(4)
            ],
        }
        for n in range(40)
    ]
    (top / PATHS.local()).mkdir(parents=True)
    (top / PATHS.local(f"{SECRET}.jsonl")).write_text("\n".join(map(json.dumps, records)))
    served = {"kind": "endpoint", "url": f"http://localhost/{SECRET}", "prompt": SECRET}
    changes = {
        "language": "zh",
        "sources": {"origin": "local", "files": {"train": {"path": f"{SECRET}.jsonl"}}},
        "filter": {"required": [], "dev_share": 0.25, "test_share": 0.35},
        "sets": {"biased": 0},
        "interview": {"cases": 8},
        "systems": {
            "own": {"model": {"kind": "concatenated", "profiles": "both", "pretrained": False}},
            "logged": {"model": {"kind": "file", "path": f"{SECRET}-replies.jsonl"}},
            "served": {"model": served | {"name": "m"}},
        },
    }
    return finish_run(top, changes, {"own": 0.9, "logged": 0.2, "served": 0.5}, has_judge=False)


@pytest.fixture(scope="session")
def crowded(tmp_path_factory):
    """25 systems, with thousands of failures."""
    run = read_yaml(ROOT / "pipeline/project/presets/demo-all.yaml")["run"]
    changes = {"run": {"variants": run["variants"][1:]}, "interview": {"cases": 36}}
    skills = {name: 0.8 - place / 25 for place, name in enumerate(run["systems"])}
    return finish_run(tmp_path_factory.mktemp("crowded"), changes, skills)


@pytest.fixture(params=["english", "chinese", "crowded"])
def any_run(request):
    return request.getfixturevalue(request.param)
