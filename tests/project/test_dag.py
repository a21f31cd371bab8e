"""What `dvc.yaml` declares, and what each stage's code can reach."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.project import fingerprint
from pipeline.project.fingerprint import code_of
from pipeline.project.params import read_yaml
from tests.projects import ROOT

STAGES = read_yaml(ROOT / "dvc.yaml")["stages"]
TRAINING = ["persona", "relevance", "judge", "finetune"]
NEED_TORCH = {*TRAINING, "lengths", "classifier_tests", "candidates", "measure", "measure_human"}
FAMILIES = ["bpdg", "branched", "chat", "concatenated", "endpoint", "recorded", "recurrent"]
MODELS = [f"pipeline.generators.{family}.model" for family in FAMILIES]

# A package imports only from the layers above its own.
LAYERS = [
    {
        "errors",
        "dotted",
        "records",
        "bounds",
        "sampling",
        "json_files",
        "files",
        "markup",
        "scripts",
        "templates",
    },
    {"tables", "wordings"},
    {"sets", "corpus", "lexicon", "demo", "engine"},
    {"presence", "evaluation", "drills"},
    {"generators", "classifiers", "rating", "interview"},
    {"ranking"},
    {"audit", "responder_folder"},
    {"reporting"},
    {"project", "bots", "responder", "export"},
    {"forgetting"},
    {"cli"},
]


@pytest.fixture(autouse=True)
def at_the_top(monkeypatch):
    monkeypatch.chdir(ROOT)


def reached_by(stage):
    is_by_family = "pipeline/generators/trainable.py" in code_of(stage)
    return {
        file for model in (MODELS if is_by_family else [None]) for file in code_of(stage, model)
    }


@pytest.mark.parametrize("stage", [name for name in STAGES if name != "code"])
def test_a_stage_tracks_its_code_by_meaning_and_names_no_source_file(stage):
    definition = STAGES[stage]
    assert definition["cmd"].split()[:4] == ["python", "-m", "stages", stage]
    files = [entry for entry in definition["params"] if isinstance(entry, dict)]
    (key,) = (key for file in files for key in file.get("code.yaml", ()))
    runs_a_model = "pipeline/generators/trainable.py" in code_of(stage)
    assert key == stage + ".${item.system}" * runs_a_model
    assert not [dep for dep in definition.get("deps", ()) if re.match("pipeline|stages", dep)]


def test_the_files_that_the_code_reads_count_too():
    for stage, pattern in (("fetch", "demo/*.yaml"), ("report", "reporting/templates/*")):
        files = {path.as_posix() for path in Path("pipeline").glob(pattern)}
        assert files
        assert files <= set(code_of(stage))


@pytest.mark.parametrize("stage", ["finetune", "candidates", "forced"])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_generators_stages_reach_its_own_family_alone(stage, family):
    files = set(code_of(stage, f"pipeline.generators.{family}.model"))
    assert {file.split("/")[2] for file in files if "/generators/" in file} & {*FAMILIES} == {
        family
    }
    assert "pipeline/generators/families.py" not in files  # or a new family would retrain all
    assert {path.as_posix() for path in Path("pipeline/generators", family).glob("*.py")} <= files


@pytest.mark.parametrize("stage", TRAINING)
def test_training_depends_on_no_test_data_and_no_later_code(stage):
    later = "test|evaluation|reporting|decod"
    assert not [p for p in (*STAGES[stage]["deps"], *reached_by(stage)) if re.search(later, p)]


@pytest.mark.parametrize(
    "stage",
    ["drills", "finetune", "relevance", "candidates", "forced", "score", "select", "responder"],
)
def test_what_measures_a_reply_never_trains_or_picks_one(stage):
    measuring = r"/persona\b|/judge|/measuring|pipeline/presence|interview"
    paths = {*STAGES[stage]["deps"], *reached_by(stage), *code_of(stage, "pipeline.responder")}
    assert not [path for path in paths if re.search(measuring, path)]


def test_how_progress_is_shown_reruns_no_stage():
    assert not [stage for stage in STAGES if "pipeline/engine/progress.py" in reached_by(stage)]


def test_imports_run_one_way():
    depth = {name: index for index, layer in enumerate(LAYERS) for name in layer}
    for file in Path("pipeline").glob("*/**/*.py"):
        imports = fingerprint._read(file.read_bytes(), ".".join(file.parent.parts)).imports
        others = {name.split(".")[1] for name in imports if name.startswith("pipeline.")}
        assert not [o for o in others - {file.parts[1]} if depth[o] >= depth[file.parts[1]]], file
        # The wheel installs the package under another name.
        assert "from pipeline" not in file.read_text()


def test_only_a_family_knows_its_kind():
    shared = [*Path("pipeline/engine").rglob("*.py"), *Path("pipeline/generators").glob("*.py")]
    kinds = re.compile(
        r"""["'](fused|branched|concatenated|recurrent)["']|isinstance\(.*Settings"""
    )
    assert not [file for file in shared if kinds.search(file.read_text().replace("fused=", ""))]


def loaded(modules):
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_models_import_on_a_bare_gpu_host():
    modules = [*MODELS, "pipeline.generators.fine_tuning", "pipeline.generators.decoder"]
    modules += [
        "pipeline.ranking.relevance.scoring",
        "pipeline.classifiers.judge",
        "benchmarks.gpu",
    ]
    assert not {"dvc", "gensim", "jieba", "nltk", "ruamel", "loky"} & loaded(modules)


def test_stages_that_need_no_torch_and_the_help_do_not_import_it():
    assert "torch" not in loaded(f"stages.{name}" for name in STAGES.keys() - NEED_TORCH)
    assert "torch" not in loaded(["pipeline.engine.progress"])
    assert not {"torch", "pandas", "pyarrow", "dvc"} & loaded(["pipeline.cli.main"])
