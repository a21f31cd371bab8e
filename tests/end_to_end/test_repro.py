"""The reduced demo through real DVC: what runs, and what does not."""

import json
import shutil

import pytest

from pipeline.evaluation.names import INTERVIEW_KINDS, INTERVIEW_VERDICTS, METRICS
from pipeline.responder import Responder
from pipeline.sets import ANSWERED, read_sets, union
from pipeline.tables import read_dialogues, read_replies
from tests.projects import Project, stages_run


def test_the_metrics_have_their_shape(finished):
    summary = finished.json("metrics/demo/summary.json")
    answered = [name for name in METRICS if name != "swap_gap"]
    interview = {"interview": [*INTERVIEW_VERDICTS, *INTERVIEW_KINDS]}
    trained = {"random": answered, "biased": answered, "whole": ["ppl", "swap_gap"]} | interview
    assert {s: {name: list(own) for name, own in sets.items()} for s, sets in summary.items()} == {
        **dict.fromkeys(["bipersona", "bpdg", "mle_ul_cn"], trained),
        "bipersona_user": {"random": answered},
        "human": dict.fromkeys(["random", "biased"], answered[1:]),
    }
    sizes = finished.json("metrics/demo/details.json")["systems"]
    assert [sizes[name]["random"]["n"] for name in ("bipersona", "bipersona_user")] == [40, 10]
    assert (
        summary["mle_ul_cn"]["whole"]["swap_gap"] == 0 != summary["bipersona"]["whole"]["swap_gap"]
    )
    assert summary["human"]["random"]["f1"] == 1
    assert 1 < summary["bpdg"]["random"]["ppl"] < 100  # guessing among 600 tokens gives 600
    classifiers = finished.json("metrics/demo/classifiers.json")
    assert {name: set(own) for name, own in classifiers.items()} == {
        "persona": {"accuracy"},
        "relevance": {"accuracy", "hits_at_1"},
        "judge": {"accuracy"},
    }


def test_git_holds_no_local_path_and_no_corpus(finished):
    tracked = finished.run("git", "ls-files").splitlines()
    assert not [
        name
        for name in tracked
        if name.endswith((".parquet", ".safetensors", ".html")) and "templates" not in name
    ]
    results = "".join(
        (finished / n).read_text() for n in tracked if n.startswith(("metrics", "dvc.lock"))
    )
    assert str(finished.folder.parent) not in results
    dialogues = read_dialogues(finished / "data/demo/filtered/test.parquet")
    human = (finished / "metrics/demo/scores/human.jsonl").read_text()
    for dialogue in dialogues:
        assert not [turn for turn in dialogue.turns if turn.text in human]
        assert not [profile for profile in dialogue.profiles if profile.area in results]


def test_a_model_records_what_made_it(finished):
    made = finished.json("models/demo/responders/bpdg-0/provenance.json")
    assert made["commit"] == finished.run("git", "rev-parse", "HEAD~").strip()
    assert (made["seed"], made["code_differs_from_commit"]) == (0, False)
    assert made["params"]["generator"]["training"]["epochs"] == 3
    assert "data/demo/labelled/train.parquet" in made["data"]
    assert finished.json("metrics/demo/provenance.json")["models"]["bpdg-0"] == made


def test_what_cannot_change_a_result_reruns_nothing(project):
    project.set({"compute": {"checkpoint_seconds": 7, "micro_batch_size": 3}})
    assert project.repro() == set()
    assert project.run("git", "status", "--porcelain") == " M params.yaml\n"
    for file in project.folder.glob("[ps]*/**/*.py"):
        file.write_text(file.read_text().replace('"""', '"""Edited. ', 1) + "\n# edited\n")
    assert project.repro() == {"code"}


def test_an_edit_to_the_metrics_retrains_nothing(project):
    project.append("pipeline/evaluation/metrics.py", "EDITED = True\n")
    project.append("pipeline/reporting/templates/page.css", "p {}\n")
    assert project.repro() == {"code", "metrics", "report"}


def test_a_dry_run_says_what_would_rerun_and_why_and_changes_nothing(project):
    assert project.run("bipersona", "run", "--dry") == "Nothing would run.\n"
    project.set({"decoding": {"beams": 4}})
    project.append("stages/judge.py", "EDITED = True\n")
    shutil.rmtree(project / "data/demo/pairs")
    before = project.run("git", "diff")
    *lines, total = project.run("bipersona", "run", "--dry").splitlines()
    reasons = dict(line.split(": ") for line in lines)
    assert reasons["candidates@bpdg-0"] == "bpdg.decoding.beams changed"
    assert "its code changed" in reasons["judge"]
    assert reasons["pairs"] == "data/demo/pairs is missing"
    assert reasons["measure_human"] == "only if the output of judge changes"
    assert not {name.partition("@")[0] for name in reasons} & {"filter", "finetune", "persona"}
    assert "stages would run" in total
    assert project.run("git", "diff") == before


def test_one_familys_edit_retrains_no_other_and_equal_weights_rerun_nothing(project):
    """The attributes are read in training and in the search, so the search runs again too."""
    project.append("pipeline/generators/bpdg/attributes.py", "EDITED = True\n")
    project.commit()
    assert project.repro() == {"code", "finetune@bpdg-0", "candidates@bpdg-0", "forced@bpdg-0"}
    head = project.run("git", "rev-parse", "HEAD").strip()
    assert project.json("data/demo/commits/bpdg-0.json")["commit"] == head

    project.append("stages/judge.py", "EDITED = True\n")
    project.commit()
    assert project.repro() == {"code", "judge"}


def test_another_ranker_on_a_generator_trains_and_decodes_nothing(project):
    row = {"ranked": {"generator": "mle_ul_cn", "ranker": "bipersona"}}
    project.set({"systems": row, "run": {"variants": ["bipersona_user", "ranked"]}})
    own = {f"{name}@mle_ul_cn-0" for name in ("score", "select", "responder", "measure")}
    assert project.repro() == {"code", "check", *own, "metrics", "report"}
    replies = list(read_replies(project / "data/demo/replies/mle_ul_cn-0/ranked.parquet"))
    assert replies != list(
        read_replies(project / "data/demo/replies/mle_ul_cn-0/mle_ul_cn.parquet")
    )
    assert "f1" in project.json("metrics/demo/summary.json")["ranked"]["random"]

    responder = Responder.load(project / "models/demo/variants/mle_ul_cn-0/ranked")
    exchanges = union(read_sets(project / "data/demo/sets", ANSWERED))
    exchange, reply = next(p for p in zip(exchanges, replies, strict=True) if p[0].turn == 1)
    history = [exchange.history[0].text]
    assert responder.reply(user=exchange.user, robot=exchange.robot, history=history) == reply.text


def test_a_published_run_names_its_commit_once_the_code_has_moved_on(project):
    commit = project.run("git", "log", "-1", "--format=%h").strip()
    assert "git checkout" not in project.run("bipersona", "use", "demo", "--published")
    project.append("stages/judge.py", "EDITED = True\n")
    project.commit()
    assert f"`git checkout {commit}`" in project.run("bipersona", "use", "demo", "--published")


def test_a_new_cmim_weight_reruns_selection_alone_and_a_branch_compares(project):
    project.run("git", "switch", "--quiet", "-c", "weight")
    output = project.run("dvc", "exp", "run", "-S", "selection.cmim_weight=50")
    ran = {name.partition("@")[0] for name in stages_run(output)}
    assert ran == {"select", "responder", "measure", "metrics", "report"}
    assert "measure@mle_ul_cn-0" not in stages_run(output)
    assert "selection.cmim_weight" in project.run("dvc", "params", "diff")
    changed = json.loads(project.run("dvc", "metrics", "diff", "main", "--json"))
    assert {key.partition(".")[0] for key in changed["metrics/demo/summary.json"]} == {"bpdg"}
    assert "select@bpdg-0" in project.run("dvc", "dag", "--dot")
    project.commit()

    project.run("dvc", "plots", "diff", "main")
    assert "strokeDash" in (project / "dvc_plots/index.html").read_text()
    comparison = project.start("bipersona", "compare", "main", "weight").communicate()[0]
    assert "cmim_weight" in comparison
    for branch in ("main", "weight"):
        project.run("git", "switch", "--quiet", branch)
        assert project.repro() <= {"report"}  # with outputs in git, it has no run cache


def test_a_fresh_clone_pulls_everything_and_trains_nothing(project, tmp_path):
    project.run("dvc", "remote", "add", "--default", "team", tmp_path / "remote")
    project.run("dvc", "push")
    project.commit()
    project.run("git", "clone", "--quiet", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    clone.run("dvc", "pull")
    assert "up to date" in clone.run("dvc", "status")
    assert clone.repro() == set()
    assert (clone / "metrics/demo/report.html").exists()

    # Another preset and back: the published lock makes the run current again.
    clone.run("bipersona", "use", "demo-zh")
    assert not (clone / "dvc.lock").exists()
    clone.run("bipersona", "use", "demo", "--published")
    assert "up to date" in clone.run("dvc", "status")


def test_a_bad_setting_stops_the_first_stage(project):
    project.set({"generator": {"lengths": {"context": 600}}})
    output = project.run("dvc", "repro", status=255)
    assert stages_run(output) == {"check"}
    assert "the backbone has 512 positions" in output
    assert "Traceback" not in output


def test_a_bad_record_names_its_line_and_leaves_no_output(project, tmp_path):
    lines = (project / "data/demo/raw/corpus/train/train.jsonl").read_text().splitlines()
    (tmp_path / "mine.jsonl").write_text("\n".join(lines))
    project.run("bipersona", "use", "own", "--data", tmp_path / "mine.jsonl")
    lines[6] = lines[6][:-9]
    (tmp_path / "mine.jsonl").write_text("\n".join(lines))
    output = project.run("dvc", "repro", "filter", status=255)
    assert "data/local/train.jsonl, line 7: not one whole JSON value" in output
    assert "Traceback" not in output
    assert [path.name for path in (project / "data/own").iterdir()] == ["raw"]
    assert (tmp_path / "mine.jsonl").read_text() == "\n".join(lines)


@pytest.mark.slow
def test_a_takedown_of_a_test_dialogue_retrains_nothing(project):
    reply = project.json("data/demo/sets/members.json")["random"][0]
    project.append("exclusions.txt", reply.partition(":")[0])
    ran = {name.partition("@")[0] for name in project.repro()}
    assert {"filter", "candidates", "report"} <= ran
    assert not ran & {"word2vec", "persona", "relevance", "judge", "finetune"}
    assert reply not in (project / "metrics/demo/scores/bpdg.jsonl").read_text()
    assert "excluded" in project.run("bipersona", "trace", reply.partition(":")[0])


@pytest.mark.slow
def test_a_takedown_of_a_training_dialogue_retrains_what_learnt_from_it(project):
    dialogue = next(read_dialogues(project / "data/demo/filtered/train.parquet"))
    project.append("exclusions.txt", dialogue.id)
    ran = {name.partition("@")[0] for name in project.repro()}
    assert {"word2vec", "persona", "relevance", "finetune"} <= ran
    assert not ran & {"fetch", "conceptnet_import", "judge"}
    assert dialogue not in list(read_dialogues(project / "data/demo/filtered/train.parquet"))
