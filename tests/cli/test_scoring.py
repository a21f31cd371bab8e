import json
from pathlib import Path

import pytest

from pipeline.cli.scoring import score
from pipeline.errors import InputError
from pipeline.evaluation.calibration import Calibration
from pipeline.evaluation.outside import read_gold
from pipeline.files import sha256_of
from pipeline.records import Dialogue, Profile, Turn
from pipeline.tables import DIALOGUES, write_records
from tests.audit.small_run import invoke, write_json
from tests.corpus.test_formats import as_lines

CORPUS = """\
1 your persona: i keep bees.
2 any pets ?\ti keep bees
3 how many ?\tnine hives
1 your persona: i row.
2 __SILENCE__\thello
3 any sport ?\ti row
"""
WEIGHTS = {"model.safetensors": "abc"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus.txt").write_text(CORPUS)
    Path("replies.txt").write_text("i keep bees\nnine\ni row\n")


def scored(*options, corpus="corpus.txt", replies="replies.txt"):
    result = invoke(score, "--corpus", corpus, "--replies", replies, "--json", *options)
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    "corpus", ["valid_self_original.txt.gz", "valid_both_original_no_cands.txt"]
)
def test_lmedr_scores_as_its_paper_reports(real_data, corpus):
    replies = real_data / "outputs/lmedr_convai2_valid.txt"
    metrics = scored(corpus=real_data / "personachat" / corpus, replies=replies)
    assert round(metrics["f1"], 4) == 0.2199


def test_records_that_the_filter_would_drop_count_too(real_data):
    assert len(read_gold(real_data / "personaldialog/ecdt/test_data_biased.json")) == 521


@pytest.mark.parametrize(
    ("content", "f1"),
    [
        (b"i keep bees\n\ni row\n", 2 / 3),
        (b"\xef\xbb\xbfi keep bees\r\n\r\ni row", 2 / 3),
        (b"i keep bees\nnine hives\n\n", 2 / 3),
        ("i keep\u2028bees\nnine\x0chives\ni row".encode(), 1),
        (b"i keep bees\nnine hives\n\n \r\n\n", 2 / 3),
        (b"\n\n\n", 0),
    ],
)
def test_a_reply_is_a_line(content, f1):
    Path("replies.txt").write_bytes(content)
    metrics = scored()
    assert list(metrics) == ["f1", "bleu2", *["distinct"] * bool(f1)]  # no word, so 0/0
    assert metrics["f1"] == pytest.approx(f1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a\nb\n", "replies.txt has 2 lines, but corpus.txt has 3 gold replies"),
        (b"", "has 0 lines"),
        (b"a\n\nb\nc\n", "has 4 lines"),
        (b"PK\x03\x04\x14\x00\xff", "replies.txt: a workbook"),
        (b"a\ncaf\xe9\nc\n", "replies.txt, line 2: the encoding is not UTF-8"),
    ],
)
def test_bad_replies_are_refused(content, message):
    Path("replies.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        scored()


REPLIES = ["i keep\nbees", None, "i row"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", as_lines(REPLIES)),
        ("a.json", json.dumps(REPLIES, indent=1)),
        ("a.txt", as_lines({"id": 1, "response": reply} for reply in REPLIES)),
        ("a.json", json.dumps([{"prediction": reply, "output": "gold"} for reply in REPLIES])),
        ("a", as_lines({"messages": [{"role": "gpt", "content": reply}]} for reply in REPLIES)),
    ],
)
def test_replies_may_be_json(name, content):
    Path(name).write_text(content, "utf-8-sig", newline="\r\n")
    assert scored(replies=name)["f1"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("record", "message"),
    [({"said": "a"}, "under `reply`"), ({"output": "a", "text": "b"}, "output or text")],
)
def test_json_without_one_clear_reply_is_refused(record, message):
    Path("replies.txt").write_text(as_lines([{"reply": "a"}, record, {"reply": "c"}]))
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        scored()


def test_our_own_tables_keep_their_gold_turns():
    turns = (Turn(0, "a"), Turn(1, "b", True), Turn(0, "c"), Turn(1, "d", is_target=False))
    write_records(Path("own"), DIALOGUES, [Dialogue("x", (Profile(), Profile()), turns)])
    assert [exchange.reply.text for exchange in read_gold(Path("own"))] == ["b"]


def test_typographic_punctuation_is_punctuation():
    Path("corpus.txt").write_text("1 well?\t“It’s café—or «tea»…” ¿no?\n", "utf-8")
    Path("replies.txt").write_text('"It\'s café - or tea..." no?', "utf-8")
    assert scored()["f1"] == 1


def test_the_language_is_the_corpuss_unless_given():
    Path("corpus.txt").write_text("1 你养什么\t我养了 Siamese 猫\n", "utf-8")
    Path("replies.txt").write_text("我养了 siamese 狗", "utf-8")
    assert scored()["f1"] == pytest.approx(10 / 11)
    assert scored("--language", "en")["f1"] == pytest.approx(2 / 3)
    text = invoke(score, "--corpus", "corpus.txt", "--replies", "replies.txt").stdout
    assert "scored by Chinese character" in text


def test_models_that_do_not_fit_are_refused():
    def refused(message):
        with pytest.raises(InputError, match=message):
            scored("--models", "models")

    refused("holds no persona classifier and no judge")
    write_json(Path("models/judge/bipersona.json"), {})
    write_json(Path("models/judge/provenance.json"), {"weights": WEIGHTS})
    refused(r"calibration\.json is missing; `dvc pull`")
    Calibration("zh", 0.5, WEIGHTS).write(Path("models/calibration.json"))
    refused("is for zh, but the corpus is in en")
    Calibration("en", 0.5, {}).write(Path("models/calibration.json"))
    refused("was set for another judge")


@pytest.mark.slow
def test_the_classifiers_metrics_follow_the_stored_threshold():
    import torch

    from pipeline.classifiers.model import Classifier
    from pipeline.classifiers.settings import ClassifierLengths
    from pipeline.engine.modeling.backbone import Backbone
    from pipeline.engine.modeling.settings import BackboneSettings
    from pipeline.project.params import setting

    shape = {"layers": 1, "width": 16, "heads": 2, "vocabulary": 300}
    backbone = setting(
        {"b": {"name": "scratch", "commit": None, "shape": shape}}, "b", BackboneSettings
    )

    def save_constant(name, probabilities):
        model = Classifier(
            Backbone.start(backbone, "classifier", lambda: [CORPUS]), ClassifierLengths(), 3
        )
        head = [m for m in model.added.modules() if isinstance(m, torch.nn.Linear)][-1]
        head.weight.data.zero_()
        head.bias.data = torch.tensor(probabilities).log()
        Path("models", name).mkdir(parents=True)
        model.save(Path("models", name))

    save_constant("persona", [0.1, 0.3, 0.6])
    Calibration("en", None, None).write(Path("models/calibration.json"))
    metrics = scored("--models", "models")
    assert (metrics["bpacc"], "entailed" in metrics) == (pytest.approx(0.4), False)
    save_constant("judge", [0.1, 0.2, 0.7])
    weights = {"model.safetensors": sha256_of(Path("models/judge/model.safetensors"))}
    write_json(Path("models/judge/provenance.json"), {"weights": weights})
    for threshold, share in ((0.6, 1), (0.8, 0)):
        Calibration("en", threshold, weights).write(Path("models/calibration.json"))
        assert scored("--models", "models")["contradicted"] == share


@pytest.mark.parametrize("write", [str, lambda text: json.dumps({"reply": text})])
def test_reasoning_is_not_scored(write):
    replies = ["<think>pets, hm</think> i keep bees", "nine hives", "<think>sport</think>i row"]
    Path("replies.txt").write_text("\n".join(map(write, replies)))
    assert scored()["f1"] == 1
