"""Kills, a full disk and several processes, for real."""

import csv
import os
import resource
import shutil
import signal
import socket
import subprocess

import pytest
from pytest import approx

from pipeline.tables import read_generations

WEIGHTS, CURVE = "models/demo/generators/bpdg-0", "metrics/demo/curves/generators/bpdg-0.csv"
CANDIDATES = "data/demo/candidates/bpdg-0/unforced.parquet"


def kill_at(project, pattern, stage):
    process = project.start(
        "dvc", "repro", "--single-item", "--force", stage, start_new_session=True
    )
    project.wait_for(pattern, process)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


def test_training_resumes_after_kill_9_with_the_same_weights(project, finished):
    project.set({"compute": {"checkpoint_seconds": 0}})
    kill_at(project, ".work/demo/finetune@bpdg-0/*/state-*2?.safetensors", "finetune@bpdg-0")
    assert not (project / WEIGHTS).exists()
    # Neither a comment nor a setting of `compute` costs the checkpoint.
    project.append("pipeline/generators/bpdg/model.py", "# a remark\n")
    project.set({"compute": {"checkpoint_seconds": 99, "micro_batch_size": 32}})
    assert "Resuming from step" in project.run("dvc", "repro", "--force", "finetune@bpdg-0", "-s")
    for name in (f"{WEIGHTS}/model.safetensors", f"{WEIGHTS}/added.safetensors", CURVE):
        assert (project / name).read_bytes() == (finished / name).read_bytes()


def test_generation_resumes_after_kill_9_with_the_same_candidates(project, finished):
    project.append(
        "stages/candidates.py", "EDITED = True  # so that DVC cannot restore the output\n"
    )
    project.repro("code")
    kill_at(project, ".work/demo/candidates@bpdg-0/*/*/8.json", "candidates@bpdg-0")
    assert not (project / CANDIDATES).exists()
    (first,), (second,) = (project.folder.glob(f".work/**/{at}.json") for at in (0, 8))
    first.write_text(first.read_text().replace('"gold_length": ', '"gold_length": 100'))  # a mark
    os.truncate(second, 50)
    assert project.repro("candidates@bpdg-0") == {"candidates@bpdg-0"}
    resumed, whole = (list(read_generations(each / CANDIDATES)) for each in (project, finished))
    assert all(generation.gold_length > 1000 for generation in resumed[:8])
    assert resumed[8:] == whole[8:]


def test_a_failed_write_is_a_clear_error_and_leaves_no_output(project):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    shutil.rmtree(project / "data/demo/labelled")
    output = project.stage("label", status=1, preexec_fn=limit_files)
    assert output.startswith("error: ")
    assert "File too large" in output
    assert not list(project.folder.glob("data/demo/labelled*"))


def test_a_full_disk_is_a_clear_error_and_leaves_no_model(project):
    """On a 64 KiB file system that only this command sees."""
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("this user cannot make a mount namespace")
    folder = "models/demo/generators"
    script = f"mount -t tmpfs -o size=64k none {folder} && python -m stages finetune bpdg 0"
    output = project.run("unshare", "-rm", "sh", "-c", f"{script}; echo left: $? $(ls {folder})")
    assert output.splitlines()[1].startswith("error: ")  # after the line that names the device
    assert "No space left" in output
    assert output.endswith("left: 1\n")


def test_a_loss_that_turns_nan_is_a_clear_error_and_leaves_no_model(project):
    project.set({"generator": {"training": {"learning_rate": 1e30}}})
    output = project.run("dvc", "repro", "finetune@bpdg-0", status=255)
    assert "error: bpdg: the loss is not finite" in output
    assert not list(project.folder.glob(f"{WEIGHTS}*"))


def losses(project):
    return [
        float(row["loss"]) for row in csv.DictReader((project / CURVE).read_text().splitlines())
    ]


def test_two_processes_give_the_same_candidates_and_the_same_loss(project):
    alone = list(read_generations(project / CANDIDATES))
    project.set({"compute": {"processes": 2}})
    project.stage("candidates", "bpdg", 0)
    assert list(read_generations(project / CANDIDATES)) == alone

    # 160 dialogues: the last step of an epoch has one, so a process sits it out.
    project.set({"generator": {"training": {"optimizer": "adamw", "batch_size": 53}}})
    project.stage("finetune", "bpdg", 0)
    assert project.json(f"{WEIGHTS}/provenance.json")["device"].startswith("2 x cpu")
    together = losses(project)
    project.set({"compute": {"processes": 1}})
    project.stage("finetune", "bpdg", 0)
    assert together == approx(losses(project), abs=2e-3)


@pytest.mark.slow
def test_two_hosts_share_the_work(project):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    alone = list(read_generations(project / CANDIDATES))
    project.set({"compute": {"hosts": 2, "rendezvous": address}})
    joining = ["torchrun", "--nnodes=2", "--node-rank=1", f"--rdzv-endpoint={address}"]
    for stage in ("candidates", "finetune"):
        other = project.start(*joining, "-m", "stages", stage, "bpdg", 0)
        project.stage(stage, "bpdg", 0)
        assert (other.communicate()[0], other.returncode)[1] == 0
    assert list(read_generations(project / CANDIDATES)) == alone
    assert project.json(f"{WEIGHTS}/provenance.json")["device"].startswith("2 x cpu")
