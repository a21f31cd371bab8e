import json
import re
import shutil
from dataclasses import is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from pipeline.errors import InputError
from pipeline.generators.families import AnyModelSettings
from pipeline.project.params import PARAMS, read_yaml
from pipeline.project.presets import (
    default_params_file,
    overlay,
    preset_names,
    preset_params,
    use,
    write_params,
)
from pipeline.project.schema import SECTIONS, check_params
from tests.projects import ROOT


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    (tmp_path / "project/data/local").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    shutil.copyfile(default_params_file(), PARAMS)


@pytest.mark.parametrize("name", preset_names())
def test_a_preset_is_valid_and_leaves_nothing_behind(name):
    use(name)
    assert read_yaml(PARAMS)["preset"] == name
    assert "# The settings of" in PARAMS.read_text()
    use("demo")
    assert read_yaml(PARAMS) == read_yaml(default_params_file())


def test_a_real_backbone_never_inherits_the_demos_optimiser():
    for params in map(preset_params, preset_names()):
        models = [params["classifiers"][name] for name in ("persona", "relevance", "judge")]
        for model in (params["generator"], *models):
            assert (model["backbone"]["name"] == "scratch") == (
                model["training"]["optimizer"] == "muon"
            )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"decoding": {"beems": 3}}, "unknown key decoding.beems; did you mean beams?"),
        ({"selecton": {}}, "unknown key selecton; did you mean selection?"),
        ({"decoding": {"beams": "many"}}, "decoding.beams: Expected `int`, got `str`"),
        ({"decoding": {"groups": 3}}, "decoding: groups (3) must divide beams (20)"),
        ({"generator": {"training": {"epochs": 0}}}, "training.epochs: Expected `int` >= 1"),
        ({"filter": {"max_train_dialogues": 0}}, "filter.max_train_dialogues: Expected `int` >= 1"),
        ({"filter": {"dev_share": -0.1}}, "filter.dev_share: Expected `float` >= 0"),
        ({"filter": {"test_share": float("nan")}}, "filter.test_share: Expected `float`"),
        ({"label": {"sentence_threshold": 0}}, "label.sentence_threshold: Expected `float` > 0"),
        ({"word2vec": {"min_similarity": 2}}, "word2vec.min_similarity: Expected `float` <= 1"),
        ({"conceptnet": {"min_antonym_weight": -1}}, "conceptnet.min_antonym_weight: Expected"),
        ({"sources": {"demo": {"judge_pairs": 3}}}, "demo.judge_pairs: Expected `int` >= 15"),
        ({"sources": {"demo": {"judge_pairs": True}}}, "demo.judge_pairs: Expected `int`"),
        ({"generator": {"training": {"lerning_rate": 1}}}, "did you mean learning_rate?"),
        ({"run": {"systems": ["bdpg"]}}, "bdpg is not a row of systems; did you mean bpdg?"),
        ({"run": {"systems": ["a; rm b"]}}, "cannot be a name"),
        ({"preset": "../up"}, "cannot be a name"),
        (
            {"systems": {"mle": {"model": {"lm_weight": 1}}}},
            "unknown key systems.mle.model.lm_weight",
        ),
        ({"systems": {"mle": {"negatives": "word2vec"}}}, "go together"),
        ({"systems": {"mle": {"model": {"kind": "fuzed"}}}}, "mle.model.kind: Invalid value"),
        ({"rankers": {"bipersona": {"repetion": 1}}}, "did you mean repetition"),
        ({"rankers": {"bipersona": {"obedience": "dev"}}}, "must be a number"),
        ({"rankers": {"cmim": {"echo": 1}}}, "a name that is not built in"),
        ({"systems": {"mle": {"ranker": "best"}}}, "not one of likelihood, cmim, bipersona"),
        ({"systems": {"mle_ranked": {"generator": "mel"}}}, "mel is no row with a model"),
        ({"systems": {"mle_ranked": {"force": "user"}}}, "mle has no weight for the presence"),
        ({"systems": {"bpdg_no_cmim": {"replies": 9}}}, "replies needs force"),
        ({"run": {"systems": ["mle", "mle_ranked"]}}, "list it in run.variants"),
        ({"run": {"variants": ["bpdg_mean"]}}, "needs bpdg_no_paf in run.systems"),
        ({"filter": {"profiles": "one"}}, "bpdg needs the profiles of both"),
        ({"language": "fr"}, "language: unknown value 'fr'"),
    ],
)
def test_a_bad_setting_is_named(changes, message):
    params = preset_params("demo")
    overlay(params, changes)
    with pytest.raises(InputError, match=re.escape(message)):
        check_params(params)


def test_params_as_an_editor_saves_them():
    clean, text = read_yaml(PARAMS), PARAMS.read_text()
    PARAMS.write_bytes(
        text.replace("0.006", "6e-3").replace("\n", "\r\n").strip().encode("utf-8-sig")
    )
    assert read_yaml(PARAMS) == clean
    use(None)
    PARAMS.write_bytes(text.encode("utf-16"))
    with pytest.raises(InputError, match="not UTF-8"):
        use(None)
    PARAMS.write_text(text.replace("  seeds: [0]", "\tseeds: [0]"))
    with pytest.raises(InputError, match=r"params\.yaml, line 10"):
        use(None)


def test_hand_edits_survive_a_plain_run_and_are_kept_when_a_preset_replaces_them():
    edited = PARAMS.read_text().replace("beams: 20", "beams:   8")
    PARAMS.write_text(edited)
    use(None)
    assert PARAMS.read_text() == edited
    with pytest.raises(InputError, match=r"your edits of decoding\.beams.* leave out `demo`"):
        use("demo", to_run=True)
    assert PARAMS.read_text() == edited
    assert ".work/previous-params.yaml" in use("demo")[0]
    assert use("personachat", systems=["mle"]) == use("demo-zh") == []
    edit({"seed": 5})
    assert ".work/previous-params-2.yaml" in use("demo")[0]
    assert Path(".work/previous-params.yaml").read_text() == edited
    assert read_yaml(Path(".work/previous-params-2.yaml"))["seed"] == 5


def edit(changes):
    overlay(params := read_yaml(PARAMS, keep_comments=True), changes)
    write_params(params)


def test_a_variant_brings_its_model_along():
    use("demo-all", systems=["bpdg_alpha", "mle"])
    params = read_yaml(PARAMS)
    assert params["run"]["systems"] == ["bpdg", "mle"]
    assert params["run"]["variants"] == ["bpdg_alpha"]


def test_choosing_no_variant_in_a_commented_block_keeps_the_file_whole():
    block = "  variants:  # mine\n    - mle_ranked\n"
    text = PARAMS.read_text().replace("  variants: []\n", block)
    PARAMS.write_text(re.sub(r"seeds: \[0\](.*)", r"seeds:\1\n    - 0", text))
    use(None, systems=["mle"])
    assert read_yaml(PARAMS)["run"] == {"systems": ["mle"], "variants": [], "seeds": [0]}


def test_a_failed_use_changes_nothing(tmp_path):
    before = PARAMS.read_bytes()
    with pytest.raises(InputError, match="did you mean mle_ul"):
        use("personachat", systems=["mle_u"])
    with pytest.raises(InputError, match=r"no_cands\.txt is missing"):
        use("personachat", data=tmp_path)
    assert PARAMS.read_bytes() == before


def own_corpus(path, profiles, text="hello there"):
    turns = [{"speaker": 0, "text": text}, {"speaker": 1, "text": text}]
    path.write_text(json.dumps({"profiles": profiles, "turns": turns}) + "\n")
    return path


@pytest.mark.parametrize(
    ("profiles", "sides"),
    [([["i sing"], ["i bake"]], "both"), ([[], ["i bake"]], "one"), ([[], []], "none")],
)
def test_the_settings_follow_the_corpus_and_never_hold_its_name(profiles, sides, tmp_path):
    corpus = own_corpus(tmp_path / "Ann 对话.2026.JSONL", profiles)
    use(None, data=corpus)
    params = read_yaml(PARAMS)
    assert (params["preset"], params["filter"]["profiles"]) == ("own", sides)
    assert params["sources"]["files"] == {"train": {"path": "train.jsonl"}}
    assert Path("data/local/train.jsonl").resolve() == corpus
    use("own", data=corpus, to_run=True)  # what --data wrote is no edit

    use(None, data=own_corpus(tmp_path / "full.json", [["i sing"], ["i bake"]]))
    assert read_yaml(PARAMS) | {"sources": None} == preset_params("own") | {"sources": None}
    assert [path.name for path in Path("data/local").iterdir()] == ["train.json"]


def test_edited_values_outlast_new_data(tmp_path):
    use(None, data=own_corpus(tmp_path / "a.jsonl", [[], ["i bake"]]))
    Path("data/local/pairs.txt").touch()
    train = {"licence": "ours", "credit": "the support team"}
    files = {"train": train, "judge_train": {"path": "pairs.txt"}}
    edit(
        {"filter": {"profiles": "both"}, "run": {"systems": ["bpdg"]}, "sources": {"files": files}}
    )
    edited = read_yaml(PARAMS)
    for _ in range(2):
        assert "filter.profiles stays both" in use(None, data=tmp_path / "a.jsonl")[0]
        assert read_yaml(PARAMS) == edited


def test_a_system_that_the_corpus_cannot_train_stops_the_command(tmp_path):
    use("own", systems=["bpdg", "mle"])
    before = PARAMS.read_bytes()
    with pytest.raises(InputError, match="bpdg needs both speakers' profiles"):
        use(None, data=own_corpus(tmp_path / "a.jsonl", [[], ["i bake"]]))
    assert PARAMS.read_bytes() == before


def test_own_data_in_chinese_gets_chinese_models(tmp_path):
    corpus = own_corpus(tmp_path / "a.jsonl", [["我唱歌"], ["我做饭"]], "你好")
    with pytest.raises(InputError, match="use the preset own-zh"):
        use("own", data=corpus)
    use(None, data=corpus)
    assert read_yaml(PARAMS)["language"] == "zh"


def test_a_users_file_in_the_folder_of_links_is_never_replaced(tmp_path):
    Path("data/local/train.jsonl").write_text("mine")
    with pytest.raises(InputError, match="a file of yours"):
        use("own", data=own_corpus(tmp_path / "a.jsonl", [["a"], ["b"]]))
    Path("data/local/link").symlink_to(tmp_path / "a.jsonl")
    use("personachat")
    assert Path("data/local/link").is_symlink()
    assert Path("data/local/train.jsonl").read_text() == "mine"


def test_without_the_right_to_link_the_data_is_copied_and_kept_current(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    corpus, copy = own_corpus(tmp_path / "a.jsonl", [["a"], ["b"]]), Path("data/local/train.jsonl")
    use("own", data=corpus)
    assert copy.read_bytes() == corpus.read_bytes()
    own_corpus(corpus, [["a"], ["b"]], "a longer greeting")
    use(None)
    assert copy.read_bytes() == corpus.read_bytes()
    use(None, data=own_corpus(tmp_path / "b.json", [["a"], ["b"]]))
    assert [path.name for path in copy.parent.iterdir()] == ["train.json"]

    Path("data/local/train.json").write_text("edited by its user")
    use(None, data=corpus)
    corpus.replace(copy)  # now the only one
    use(None)
    use("demo")
    assert copy.exists()
    assert Path("data/local/train.json").read_text() == "edited by its user"


def test_every_setting_is_in_the_docs():
    def keys(kind):
        fields = (
            get_type_hints(kind) if is_dataclass(kind) or hasattr(kind, "__struct_fields__") else {}
        )
        return {
            *fields,
            *(key for part in (*fields.values(), *get_args(kind)) for key in keys(part)),
        }

    documented = set(
        re.findall(r"\w+", " ".join(re.findall("`(.*?)`", (ROOT / "docs/settings.md").read_text())))
    )
    assert {
        *SECTIONS,
        *(key for kind in (*SECTIONS.values(), AnyModelSettings) for key in keys(kind)),
    } <= documented


def test_the_joint_classifier_refuses_a_ranker_that_needs_the_matcher():
    params = preset_params("demo")
    params["classifiers"]["relevance"]["model"] = "joint"
    with pytest.raises(InputError, match=r"rankers\.bipersona weighs responsiveness, grounding"):
        check_params(params)
