"""What `dvc.yaml` declares, against what the code imports."""

import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.project.params import read_yaml
from tests.imports import ROOT, has_code, imported_files, imported_modules, reachable_files

STAGES = read_yaml(ROOT / "dvc.yaml")["stages"]
TRAINING = ["persona", "relevance", "judge", "finetune"]
NEED_TORCH = {*TRAINING, "classifier_tests", "candidates", "measure", "measure_human"}

# A package imports only from the layers above its own.
LAYERS = [
    {"errors", "records", "checks", "sampling", "figures", "files", "markup"},
    {"tables", "responder_folder"},
    {"sets", "corpus", "lexicon", "demo", "modeling"},
    {"presence", "training", "evaluation"},
    {"generator", "classifiers", "rating", "reporting"},
    {"decoding", "audit"},
    {"project", "responder"},
    {"cli"},
]


def code_deps(stage):
    paths = [Path(dep) for dep in STAGES[stage]["deps"] if dep.startswith(("pipeline", "stages"))]
    assert all((ROOT / path).exists() for path in paths)
    inside = (file.relative_to(ROOT) for path in paths for file in (ROOT / path).rglob("*"))
    return {*paths, *inside}


@pytest.mark.parametrize("stage", STAGES)
def test_a_stages_deps_are_exactly_its_imports(stage):
    assert STAGES[stage]["cmd"].split()[:4] == ["python", "-m", "stages", stage]
    declared = {path for path in code_deps(stage) if path.suffix == ".py" and has_code(path)}
    assert declared == reachable_files(Path(f"stages/{stage}.py"))


def test_the_files_that_the_code_reads_are_deps_too():
    for stage, pattern in (("fetch", "demo/*.yaml"), ("report", "reporting/**/*.*")):
        files = {path.relative_to(ROOT) for path in (ROOT / "pipeline").glob(pattern)}
        read = {path for path in files if path.suffix in (".yaml", ".html", ".css", ".js")}
        assert read
        assert read <= code_deps(stage)


@pytest.mark.parametrize("stage", TRAINING)
def test_training_depends_on_no_test_data_and_no_later_code(stage):
    later = ("test", "evaluation", "reporting", "decoding")
    assert not [dep for dep in STAGES[stage]["deps"] if any(word in dep for word in later)]


@pytest.mark.parametrize("stage", ["finetune", "candidates", "score", "select"])
def test_what_measures_a_reply_never_trains_or_picks_one(stage):
    measuring = ("/persona", "/judge", "/measuring", "pipeline/presence")
    assert not [dep for dep in STAGES[stage]["deps"] if any(word in dep for word in measuring)]


def test_imports_run_one_way():
    depth = {name: index for index, layer in enumerate(LAYERS) for name in layer}
    for file in (path.relative_to(ROOT) for path in (ROOT / "pipeline").rglob("*.py")):
        own = Path(file.parts[1]).stem
        for other in {Path(path.parts[1]).stem for path in imported_files(file)} - {own}:
            assert depth[other] < depth[own] or depth[own] == depth[other] == 0, (file, other)
        # The wheel installs the package under another name.
        assert "from pipeline" not in (ROOT / file).read_text()


@pytest.mark.parametrize("stage", ["finetune", "relevance", "candidates", "score", "select"])
def test_nothing_that_measures_takes_part_in_making_a_reply(stage):
    files = reachable_files(Path(f"stages/{stage}.py")) | reachable_files(
        Path("pipeline/responder.py")
    )
    assert not [f for f in files if f.parent.name == "presence" or f.stem in ("judge", "persona")]
    assert not [dep for dep in STAGES[stage]["deps"] if dep.endswith(("/judge", "/persona"))]


def test_models_import_on_a_bare_gpu_host():
    present = {"torch", "transformers", "tokenizers", "safetensors", "numpy", "pyarrow", "tqdm"}
    present |= {
        "pipeline",
        "benchmarks",
        "ctranslate2",
        "trl",
        "datasets",
    }  # the last three if there
    files = [ROOT / "benchmarks/gpu.py"]
    for package in ("modeling", "generator", "training", "decoding", "classifiers"):
        files += (ROOT / "pipeline" / package).glob("*.py")
    reached = {each for file in files for each in reachable_files(file.relative_to(ROOT))}
    needed = {name.partition(".")[0] for file in reached for name in imported_modules(file)}
    assert needed - sys.stdlib_module_names <= present


def test_stages_that_need_no_torch_and_the_help_do_not_import_it():
    def loaded(modules):
        code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
        return set(
            subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
        )

    assert "torch" not in loaded(f"stages.{name}" for name in STAGES.keys() - NEED_TORCH)
    assert not {"torch", "pandas", "pyarrow", "dvc"} & loaded(["pipeline.cli.main"])
