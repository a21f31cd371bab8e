"""A project whose run has finished: invented candidates, through the real selection and scoring."""

import json
import os
import random
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest

from pipeline.engine.training.curves import write_curve
from pipeline.evaluation.scores import score_replies, write_scores
from pipeline.evaluation.summary import summarise
from pipeline.json_files import write_rounded_json
from pipeline.project.fingerprint import code_fingerprint
from pipeline.project.params import read_yaml
from pipeline.ranking.settings import SelectionSettings
from pipeline.ranking.tuning import Tuner
from pipeline.records import Candidate, Dialogue, Generation, Profile, Reply, Turn
from pipeline.sets import write_sets
from pipeline.tables import GENERATIONS, write_records

ROOT = Path(__file__).parents[2]
# Every piece of corpus text holds CORPUS, and no generated text does.
MARKUP = "CORPUS <script>document.title='ran'</script></script><img src=x> <!--"
GENERATED_MARKUP = "</script><b>x</b> | *y* [z](w) `c` _u_ \\| &amp;\n# www.example.test"
WORDS = {
    "en": ["i", "you", "like", "live", "near", "chess", "rain", "tea", "hills", "often"],
    "zh": ["我", "你", "喜欢", "住在", "附近", "下棋", "下雨", "喝茶", "爬山", "经常"],
}
SELECTION = SelectionSettings(-0.5, (-1.0, 0.1), 1.0, (1.0,))


def sentence(chance, language):
    return (" " if language == "en" else "").join(chance.choices(WORDS[language], k=7))


def invent_sets(chance, language, count):
    exchanges = []
    for n in range(count):
        facts = (f"CORPUS {sentence(chance, language)}", *([MARKUP] if n == 1 else []))
        profiles = Profile(), Profile("female", f"CORPUS-town-{n:03}", ("CORPUS 茶",), facts)
        texts = [MARKUP if n == 1 else f"CORPUS {sentence(chance, language)}" for _ in range(4)]
        presence = ("none", "user", "robot")[n if n < 3 else n % 2 * 2]
        turns = tuple(Turn(i % 2, text, i > 0, presence) for i, text in enumerate(texts))
        exchanges.append(Dialogue(f"test-{n:03}", profiles, turns).exchanges()[-1])
    biased = [e for e in exchanges if e.reply.presence != "none"]
    return {"random": exchanges, "biased": biased, "tuning": exchanges[:4]}


def invent_generation(chance, language, exchange, reranks, beams):
    texts = [f"{sentence(chance, language)} {rank}" for rank in range(beams)]
    if exchange.dialogue.id == "test-001":
        texts = [f"{GENERATED_MARKUP} {rank}" for rank in range(beams)]
    candidates = tuple(
        Candidate(text, -9 * chance.random(), 8, -chance.random() if reranks else None)
        for text in texts
    )
    weights = (0.11, 0.22, 0.67) if reranks else ()
    return Generation(exchange.id, candidates, -20 * chance.random(), 8, weights)


def invent_card(origin):
    licence = "synthetic, written by this project" if origin == "demo" else "CC0"
    source = {"name": "talk.jsonl", "bytes": 1234, "sha256": "ab" * 32}
    split = {"dialogues": 60, "replies": 180, "presence": {"user": 18, "robot": 54, "none": 108}}
    lengths = {"mean_turns": 4.0, "mean_turn_length": 8.0, "p95_turn_length": 9}
    fates = {"read": 80, "kept": {"train": 60, "dev": 4}, "dropped": {"not_dyadic": 16}}
    return {
        "format": 1,
        "sources": {"train": source | {"licence": licence, "credit": "not stated"}},
        "funnel": {"train": {"source": "talk.jsonl", "format": "native"} | fates},
        "splits": {"train": split | lengths},
        "overlap": {"train/test": {"equal": 1, "swapped": 0, "extended": 2, "shared_personas": 5}},
        "removed_for_overlap": 3,
    }


def invent_classifiers(has_judge):
    hits = {"accuracy": 0.7, "hits_at_1": 0.4}
    figures = {
        "persona": {"accuracy": 0.91, "n": 50, "cross_validation": [0.8, 0.9, 1.0]},
        "relevance": hits | {"n": 20, "without_last_turn": hits, "with_last_turn": hits},
    }
    judge = {"accuracy": 0.8, "n": 60, "threshold": 0.875, "contradictions_caught": 0.72}
    return figures | ({"judge": judge} if has_judge else {})


def finish_run(top, systems, language, seeds, origin, has_judge, dialogues=24, beams=3):
    """`systems` maps each trained system to the names of its variants."""
    chance, data, metrics = random.Random(0), top / "data/t", top / "metrics/t"
    for folder in (data / "sets", metrics / "scores", metrics / "curves/generators"):
        folder.mkdir(parents=True)
    sets = invent_sets(chance, language, dialogues)
    write_sets(data / "sets", sets)
    tested = {name: sets[name] for name in ("random", "biased")}
    classifiers = invent_classifiers(has_judge)
    curve = [
        {"step": step, "split": split, "loss": 40 / step + (split == "dev")}
        for step in (10, 20, 30)
        for split in ("train", "dev")
    ]
    for name in classifiers:
        write_curve(metrics / f"curves/{name}.csv", curve)

    def measured(exchange, text, *gold):
        return Reply(exchange, text, *gold, *(chance.random() for _ in range(3)))

    replies, selection = {}, {}
    for system, seed in ((system, seed) for system in systems for seed in seeds):
        reranks = system.startswith("bpdg")
        made = [invent_generation(chance, language, e, reranks, beams) for e in sets["random"]]
        (folder := data / f"scored/{system}-{seed}").mkdir(parents=True)
        write_records(folder / "unforced.parquet", GENERATIONS, made)
        write_curve(metrics / f"curves/generators/{system}-{seed}.csv", curve)
        for name in (system, *systems[system]):
            by_id, cmim = {g.exchange: g for g in made}, reranks and name == system
            tuner = Tuner(by_id, sets, SELECTION, language)
            rule = tuner.settle(cmim, {})
            sweep = tuner.sweep(rule) if cmim else []
            selection.setdefault(name, {})[seed] = asdict(rule) | {"sweep": sweep}
            replies.setdefault(name, {})[seed] = [
                measured(g.exchange, rule.choose(g.candidates).text, g.gold_log_prob, 8)
                for g in made
            ]
    replies["human"] = {0: [measured(e.id, e.reply.text, None, None) for e in sets["random"]]}

    summary, details = {}, {}
    for name, by_seed in replies.items():
        scores = pd.concat(
            score_replies(own, tested, 0.875 if has_judge else None, language).assign(seed=seed)
            for seed, own in by_seed.items()
        )
        summary[name], details[name] = summarise(scores, language, 50, 0)
        write_scores(metrics / f"scores/{name}.jsonl", scores)
    made_by = {"commit": "c0ffee" * 6, "code_differs_from_commit": True, "params": {"seed": 0}}
    model = made_by | {"seed": 0, "device": "cpu", "weights": {"model.safetensors": "de" * 32}}
    model["params"] = {
        "generator": {"backbone": {"name": "org/model", "commit": "ab" * 20}},
        "systems.own.model": {"pretrained": False},
    }
    for name, figures in {
        "summary": summary,
        "details": {"origin": origin, "systems": details, "selection": selection}
        | {"classifiers": classifiers},
        "card": invent_card(origin),
        "provenance": made_by | {"libraries": {"python": "3.11"}, "models": {"own-0": model}},
    }.items():
        write_rounded_json(metrics / f"{name}.json", figures)

    variants = {v: {"generator": s, "ranker": "likelihood"} for s in systems for v in systems[s]}
    rows = {s: {"model": {}, "negatives": "none", "ranker": "cmim"} for s in systems} | variants
    run = {"systems": list(systems), "variants": list(variants), "seeds": seeds}
    own = {"preset": "t", "language": language, "run": run, "systems": rows}
    params = read_yaml(ROOT / "params.yaml") | own
    with chdir(ROOT):
        (top / "code.yaml").write_text(json.dumps({"report": code_fingerprint("report")}))
    (top / "params.yaml").write_text(json.dumps(params))
    for name in ("dvc.yaml", "pipeline", "stages"):
        (top / name).symlink_to(ROOT / name)
    return run_report_stage(top)


def run_report_stage(top, hash_seed="1"):
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    subprocess.run([sys.executable, "-m", "stages", "report"], cwd=top, env=environment, check=True)
    return top / "metrics/t"


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    """The metrics folder of three systems with two seeds."""
    systems = {"bpdg": ["bpdg_no_cmim"], "mle": []}
    return finish_run(tmp_path_factory.mktemp("english"), systems, "en", [3, 4], "demo", True)


@pytest.fixture(scope="session")
def chinese(tmp_path_factory):
    """The least that a run can have: one system that no paper names, one seed and no judge."""
    return finish_run(tmp_path_factory.mktemp("chinese"), {"own": []}, "zh", [0], "local", False)


@pytest.fixture
def english_copy(english, tmp_path):
    """The top folder of a copy to edit."""
    return shutil.copytree(english.parents[1], tmp_path / "copy", symlinks=True)


@pytest.fixture
def report_stage():
    return run_report_stage


@pytest.fixture
def markup():
    return {"corpus": MARKUP, "generated": GENERATED_MARKUP}
