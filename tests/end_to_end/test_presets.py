"""The full-size presets from download to report: a local server, archives of the official layouts,
and small seeded models of the right classes."""

import gzip
import hashlib
import io
import json
import tarfile
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import transformers

from pipeline.demo.files import write_demo
from pipeline.demo.settings import DemoSettings
from pipeline.engine.modeling.codec import Codec
from pipeline.evaluation.names import INTERVIEW_KINDS, INTERVIEW_VERDICTS
from pipeline.project.presets import preset_params
from tests.backbones import write_bert, write_gpt2, write_lccc, write_roberta
from tests.corpus.test_pairs import decode_line
from tests.projects import Project

pytestmark = pytest.mark.slow

QUICK = {"epochs": 1, "warmup_steps": 2, "evaluations": 1}
SMALL_RUN = {
    "filter": {"dev_share": 0.15},
    "sets": {"random": 12, "biased": 12, "tuning": 6, "calibration": 20},
    "interview": {"cases": 4, "dev_cases": 0},
    "drills": {"dialogues": 20},
    "word2vec": {"min_count": 2, "epochs": 5},
    "decoding": {"max_tokens": 6},
}


@pytest.fixture
def served(tmp_path):
    (folder := tmp_path / "served").mkdir()
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    )
    Thread(target=server.serve_forever, daemon=True).start()
    yield folder, f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def demo_records(folder, language):
    """Sentences of our own, to be written in each corpus's layout."""
    (folder := folder / "demo").mkdir()
    files = write_demo(DemoSettings(120, 20, 20, 240), 0, folder, language)
    records = {
        role: list(map(json.loads, path.read_bytes().splitlines()))
        for role, path in files.items()
        if role != "conceptnet"
    }
    return records, files["conceptnet"].read_bytes(), files["train"].read_text("utf-8")


def small_project(folder, preset, served, downloads, backbones):
    """The preset, but for where its files and models come from, and for how long it runs."""
    project, (files, url) = Project.create(folder / "project"), served
    project.run("bipersona", "use", preset)

    def model(name):
        return {"backbone": {"name": str(backbones[name]), "commit": None}, "training": QUICK}

    def source(name):
        return {
            "url": f"{url}/{name}",
            "sha256": hashlib.sha256((files / name).read_bytes()).hexdigest(),
        }

    classifiers = {
        name: model("classifier") | {"max_examples": 200}
        for name in ("persona", "relevance", "judge")
    }
    project.set(SMALL_RUN | {"generator": model("generator"), "classifiers": classifiers})
    project.set({"sources": {"files": {role: source(name) for role, name in downloads.items()}}})
    return project


def parlai_text(records):
    lines = []
    for record in records:
        own = []
        for owner, profile in zip(("your", "partner's"), record["profiles"], strict=True):
            facts = [f"i live in {profile['area']}", *(f"i like {i}" for i in profile["interests"])]
            own += [f"{owner} persona: {fact}." for fact in facts]
        texts = [turn["text"] for turn in record["turns"]]
        own += map("\t".join, zip(texts[::2], texts[1::2], strict=False))
        lines += [f"{number} {line}\n" for number, line in enumerate(own, 1)]
    return "".join(lines).encode()


def test_personachat(tmp_path, served):
    records, conceptnet, text = demo_records(tmp_path, "en")
    with tarfile.open(served[0] / "convai2.tgz", "w:gz") as archive:
        for role, name in (("train", "train"), ("test", "valid")):
            member, content = (
                tarfile.TarInfo(f"{name}_both_original_no_cands.txt"),
                parlai_text(records[role]),
            )
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    labels = {"entailed": "positive", "neutral": "neutral", "contradicted": "negative"}
    with zipfile.ZipFile(served[0] / "dnli.zip", "w") as archive:
        for role, name in (("judge_train", "train"), ("judge_test", "dev")):
            pairs = [
                {"sentence1": p["reply"], "sentence2": p["fact"], "label": labels[p["verdict"]]}
                for p in records[role]
            ]
            archive.writestr(f"dnli/dialogue_nli/dialogue_nli_{name}.jsonl", json.dumps(pairs))
    with zipfile.ZipFile(served[0] / "decode.zip", "w") as archive:
        for role, name in (("judge_train", "train"), ("judge_test", "human-bot")):
            lines = (
                decode_line([p["fact"], "oh", p["reply"]], p["verdict"] == "contradicted", [0, 2])
                for p in records[role]
            )
            archive.writestr(f"decode_v0.1/{name}.jsonl", "".join(lines))
    (served[0] / "assertions.csv.gz").write_bytes(gzip.compress(conceptnet))
    codec = Codec.learn(text.splitlines(), 800)
    write_gpt2(tmp_path / "gpt2", codec)
    write_roberta(tmp_path / "roberta", codec)

    downloads = {"train": "convai2.tgz", "test": "convai2.tgz", "conceptnet": "assertions.csv.gz"}
    downloads |= {"judge_train": "dnli.zip", "judge_test": "dnli.zip"}
    downloads |= {"judge_turns_train": "decode.zip", "judge_turns_test": "decode.zip"}
    backbones = {"generator": tmp_path / "gpt2", "classifier": tmp_path / "roberta"}
    project = small_project(tmp_path, "personachat", served, downloads, backbones)
    project.run("bipersona", "run")
    summary = project.json("metrics/personachat/summary.json")
    assert {"bipersona", "bipersona_user", "bpdg", "pwdwp", "mle_ul_cn", "human"} < set(summary)
    assert (
        project.json("metrics/personachat/card.json")["sources"]["train"]["licence"] == "CC BY 4.0"
    )
    assert project.json("models/personachat/judge/config.json")["model_type"] == "roberta"
    judge = project.json("metrics/personachat/details.json")["classifiers"]["judge"]
    assert judge["turns"]["n"] == len(records["judge_test"])


def personal_dialog(record, with_golden_response):
    profiles = [
        {
            "tag": [";".join(p["interests"])],
            "loc": p["area"].replace(",", ""),
            "gender": p["gender"],
        }
        for p in record["profiles"]
    ]
    dialog = [[" ".join(turn["text"])] for turn in record["turns"]]
    speakers = [turn["speaker"] for turn in record["turns"]]
    if not with_golden_response:
        return {"dialog": dialog, "uid": speakers, "profile": profiles}
    responder = {"golden_response": dialog.pop(), "responder_profile": profiles[speakers.pop()]}
    return {"dialog": dialog, "uid": speakers, "profile": profiles, **responder}


def kvpi_text(pairs):
    columns = "ID Query Response Profile Domain Consistency_Label Annotated_Attributes Profile_Seg"
    rows = [f"{columns} Profile_Dependency Response_Seg Response_Dependency".split()]
    for pair in pairs:
        key, _, value = pair["fact"].partition(": ")
        domain = ["gender", "area", "interest"].index(key)
        profile = {"constellation": "天秤座", "loc": "四川 成都", "gender": "male"}
        profile[["gender", "loc", "constellation"][domain]] = value.replace(",", "")
        label = ["neutral", "entailed", "contradicted"].index(pair["verdict"])
        rows.append([len(rows), "你好", pair["reply"], profile, domain, label, None, *"----"])
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def test_personaldialog(tmp_path, served):
    records, _, text = demo_records(tmp_path, "zh")
    downloads = {
        "train": "train.jsonl.gz",
        "test": "random.jsonl.gz",
        "test_biased": "biased.jsonl.gz",
    }
    for name, role in zip(downloads.values(), ("train", "test", "dev"), strict=True):
        lines = (
            json.dumps(personal_dialog(each, role != "train")) + "\n" for each in records[role]
        )
        (served[0] / name).write_bytes(gzip.compress("".join(lines).encode()))
    characters = "".join(character for character in text if not character.isascii())
    write_lccc(tmp_path / "lccc", characters)
    write_bert(tmp_path / "ernie", characters, transformers.ErnieForMaskedLM)

    backbones = {"generator": tmp_path / "lccc", "classifier": tmp_path / "ernie"}
    project = small_project(tmp_path, "personaldialog", served, downloads, backbones)
    refusal = project.run("bipersona", "run", status=1)
    assert "KvPI_valid.txt is missing: download https://" in refusal
    assert not (project / ".work/downloads").exists()
    for role in ("judge_train", "judge_test"):
        path = (
            project
            / "data/local"
            / preset_params("personaldialog")["sources"]["files"][role]["path"]
        )
        path.parent.mkdir(exist_ok=True)
        path.write_text(kvpi_text(records[role]), "utf-8")
    project.set({"run": {"seeds": [0, 1]}})
    project.run("bipersona", "run", "--systems", "bipersona,s2s,transformer,bpdg_alpha")

    summary = project.json("metrics/personaldialog/summary.json")
    assert list(summary) == ["bipersona", "s2s", "transformer", "bpdg", "bpdg_alpha", "human"]
    assert summary["bpdg_alpha"]["biased"]["ppl"] != summary["bpdg"]["biased"]["ppl"]
    details = project.json("metrics/personaldialog/details.json")
    assert len(details["classifiers"]["persona"]["cross_validation"]) == 5
    assert details["systems"]["bpdg"]["random"]["spread"]["ppl"] > 0
    assert (
        project.json("models/personaldialog/generators/bpdg-1/config.json")["model_type"]
        == "openai-gpt"
    )


def test_own_table_without_profiles(tmp_path):
    records, _, text = demo_records(tmp_path, "en")
    rows = [
        f'{number};{"AB"[turn["speaker"]]};"{turn["text"]}"'
        for number, record in enumerate(records["train"])
        for turn in record["turns"]
    ]
    table = tmp_path / "my chats.csv"
    table.write_text("\r\n".join(["Dialogue;Speaker;Text", *rows]), "utf-8-sig")
    codec = Codec.learn(text.splitlines(), 800)
    write_gpt2(tmp_path / "gpt2", codec)
    write_roberta(tmp_path / "roberta", codec)

    project = Project.create(tmp_path / "project")
    project.run("bipersona", "use", "own", "--systems", "bpdg,ttransfo")
    generator, classifier = (
        {"backbone": {"name": str(tmp_path / name), "commit": None}} for name in ("gpt2", "roberta")
    )
    classifiers = dict.fromkeys(["persona", "relevance", "judge"], classifier)
    project.set(SMALL_RUN | {"generator": generator, "classifiers": classifiers})
    assert "bpdg needs both" in project.run("bipersona", "run", "--data", table, status=1)
    project.run("bipersona", "run", "--data", table, "--systems", "ttransfo")
    summary = project.json("metrics/own/summary.json")
    assert list(summary) == ["ttransfo", "human"]
    assert {name: set(own) for name, own in summary["ttransfo"].items()} == {
        "random": {"ppl", "f1", "bleu2", "distinct", "about_user", "about_robot"},
        "whole": {"ppl"},
        "interview": {*INTERVIEW_VERDICTS, *INTERVIEW_KINDS},
    }
    assert project.repro() == set()
    cuts = project.json("metrics/own/card.json")["cut"]["splits"]["train"]
    assert cuts["turns"] == {"cut": 0, "of": cuts["turns"]["of"]}
