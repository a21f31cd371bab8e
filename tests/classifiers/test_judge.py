import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import torch
import transformers
from pytest import approx

from pipeline.classifiers.consistent_pairs import corpus_pairs
from pipeline.classifiers.inputs import pack
from pipeline.classifiers.judge import Judge
from pipeline.classifiers.judge_training import judge_task
from pipeline.classifiers.judging import MOST_TURNS, Judging, earlier_turns, facts_of
from pipeline.classifiers.nli_head import nli_rows
from pipeline.classifiers.plain_text import plain_text
from pipeline.classifiers.recombining import (
    as_in_chat,
    of_one_speaker,
    of_strangers,
    questions_in,
    through_a_fact,
)
from pipeline.engine.modeling.backbone import Backbone
from pipeline.engine.modeling.digest import folder_digest
from pipeline.engine.modeling.settings import BackboneSettings
from pipeline.project.params import read_yaml
from pipeline.records import CorpusPair, Dialogue, Evidence, Exchange, JudgedPair, Profile, Turn
from pipeline.tables import read_dialogues, read_records
from tests import models
from tests.audit import small_run
from tests.audit.small_run import DATA, edit_params, enter_copy, run_stage
from tests.classifiers.test_classifiers import LENGTHS, SETTINGS
from tests.corpus.test_pairs import decode_line
from tests.models import CPU

PAIRS = [("I have a dog.", "I sing"), ("nice", "My cat is old, and I skate.")]
LABELS = ("CONTRADICTION", "entailment", "Neutral")


def write_nli(folder, model_type="roberta", labels=LABELS):
    torch.manual_seed(0)
    config = models.config(model_type)
    config.id2label, config.initializer_range = dict(enumerate(labels)), 0.3
    config.pad_token_id = 2  # or RoBERTa would give the separator no position
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=models.codec().tokenizer)
    tokenizer.save_pretrained(folder)
    return BackboneSettings(str(folder), folder_digest(folder))


def started(origin, will_train=False):
    backbone = Backbone.start(origin, "classifier", list)
    return Judge.start(backbone, LENGTHS, replace(SETTINGS, backbone=origin), will_train)


@pytest.mark.parametrize("model_type", ["bert", "roberta", "ernie"])
def test_a_stock_judge_equals_transformers_with_the_reply_as_premise(model_type, tmp_path):
    started(write_nli(tmp_path / "nli", model_type)).save(tmp_path / "judge")
    stock = transformers.AutoModelForSequenceClassification.from_pretrained(tmp_path / "nli")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "nli")
    options = {"return_tensors": "pt", "return_token_type_ids": stock.config.type_vocab_size > 1}
    expected = torch.cat([stock(**tokenizer(*pair, **options)).logits for pair in PAIRS]).softmax(1)
    found = Judge.load(tmp_path / "judge").probabilities(PAIRS, CPU)
    torch.testing.assert_close(found, expected[:, [1, 2, 0]].detach())


def test_a_head_with_other_labels_is_not_kept(tmp_path):
    assert not nli_rows(write_nli(tmp_path / "a", labels=("negative", "neutral", "positive")))
    assert not nli_rows(write_nli(tmp_path / "b", labels=("entailment", "not_entailment")))


def test_a_consistent_pair_may_be_entailed_or_neutral(tmp_path):
    judge = started(write_nli(tmp_path), will_train=True).eval()
    pairs = [JudgedPair(*PAIRS[0], "consistent"), JudgedPair(*PAIRS[1], "contradicted")]
    many = [JudgedPair(str(n), "a", "neutral") for n in range(100)]
    batch = pack(judge_task(many, SETTINGS, 0).encode(judge, pairs))
    first, second = judge.probabilities(PAIRS, CPU)[:, 2]
    expected = -((1 - first).log() + second.log()) / 2
    assert judge.losses(batch, batch.counts)[0].item() == approx(expected.item(), abs=1e-4)


@pytest.mark.parametrize(
    "text", ["I can\u2019t swim, I'm old.", "i can t swim , i m old .", "i can ' t swim,  i 'm old"]
)
def test_a_trained_judge_reads_every_corpus_in_one_spelling(text):
    assert plain_text(text) == "i can't swim, i'm old"
    assert plain_text("Vitamin D and a T-shirt") == "vitamin d and a t-shirt"


class Knowing:
    """A judge that finds a text entailed by itself, and any two pets at odds."""

    def __init__(self):
        self.asked = []

    def probabilities(self, pairs, worker):
        self.asked += pairs
        return torch.tensor([self._on(*pair) for pair in pairs])

    def _on(self, reply, fact):
        if fact in reply:
            return [0.8, 0.1, 0.1]
        return [0.0, 0.05, 0.95] if "pet" in reply and "pet" in fact else [0.1, 0.8, 0.1]


FACTS = facts_of(Profile(sentences=("I sing.", "My pet is a dog.", "My pet is a cat.")))


def contradiction(reply, facts=FACTS, turns=()):
    (found,) = Judging(Knowing(), CPU).contradictions([reply], [facts], [turns])
    return found.evidence if found.probability > 0.5 else None


def test_a_restated_fact_is_not_contradicted_by_another():
    assert contradiction("My pet is a cat.") is None
    assert contradiction("Hello! My pet is a cat. And you?") is None
    assert contradiction("My pet is a hen.") == FACTS[1]


def test_a_restated_fact_does_not_excuse_the_sentence_beside_it():
    assert contradiction("I sing. My pet is a hen.") == FACTS[1]


def test_the_robots_latest_turns_count_and_the_users_do_not():
    def against(speaker, later_turns):
        turns = Turn(speaker, "My pet is a dog."), *[Turn(0, "so"), Turn(1, "well")] * later_turns
        exchange = Exchange(Dialogue("a", (Profile(),) * 2, (*turns, Turn(1, ""))), len(turns))
        return contradiction("My pet is a hen.", [], earlier_turns(exchange))

    assert against(1, MOST_TURNS - 1) == Evidence("turn", 0, "My pet is a dog.")
    assert against(1, MOST_TURNS) is against(0, 1) is None


def test_each_pair_is_judged_once_and_nothing_is_said_of_nothing():
    judging = Judging(judge := Knowing(), CPU)
    for _ in range(2):
        found = judging.entailments(["I sing.", "I sing.", "", "a"], [FACTS, FACTS, FACTS, []])
    assert len(judge.asked) == len(FACTS)
    assert found == [(approx(0.8), FACTS[0])] * 2 + [(0, None)] * 2


def test_corpus_pairs_hold_a_reply_against_its_own_speakers_likest_turn_and_fact():
    texts = ["I like horses", "Horses are fine", "Hello", "Well", "My horses run"]
    turns = tuple(Turn(n % 2, text) for n, text in enumerate(texts))
    dialogue = Dialogue("a", (Profile(sentences=("I sing.", "I ride horses.")), Profile()), turns)
    pairs = [pair for pair in corpus_pairs(lambda: [dialogue]) if pair.exchange == "a:4"]
    assert [pair.fact for pair in pairs] == ["I like horses", "I ride horses."]


def test_a_large_file_does_not_crowd_out_the_other_kinds_of_pairs():
    def pairs(verdict, count):
        return [JudgedPair(f"{verdict} {n}", "a", verdict) for n in range(count)]

    task = judge_task(pairs("neutral", 5000), SETTINGS, 0, pairs("consistent", 50))
    verdicts = Counter(pair.verdict for pair in (*task.train, *task.dev))
    assert verdicts == {"neutral": 100 * 8 // 14, "consistent": 100 * 6 // 14}


def test_recombined_pairs_follow_from_the_given_ones():
    def made(pairs):
        return {(pair.reply, pair.fact, pair.verdict) for pair in pairs}

    turns = [JudgedPair("no pets", fact, "contradicted") for fact in ("a dog", "I walk it")]
    assert made(of_one_speaker(turns)) == {("I walk it", "a dog", "consistent")}
    assert not of_strangers(turns, Random(0))
    assert made(of_strangers([turns[0], JudgedPair("b", "c", "contradicted")], Random(0))) < {
        ("no pets", "c", "consistent"),
        ("b", "a dog", "consistent"),
    }
    facts = [
        turns[0],
        JudgedPair("my pug", "a dog", "entailed"),
        JudgedPair("hi", "a dog", "neutral"),
    ]
    assert made(through_a_fact(facts, Random(0))) == {("no pets", "my pug", "contradicted")}


def test_turns_may_change_places_and_ask_a_question_but_an_entailment_stays():
    questions = questions_in(["I bake. Do you swim?", "Do you like my hat?"])
    pairs = [JudgedPair("a", "b", "contradicted"), JudgedPair("c", "d", "entailed")] * 50
    replies = {pair.reply for pair in as_in_chat(pairs, questions, Random(0))}
    assert replies == {"a", "b", "a Do you swim?", "b Do you swim?", "c"}


@pytest.fixture
def project(tmp_path_factory, monkeypatch):
    folder = enter_copy(tmp_path_factory, monkeypatch)
    Path("dvc.yaml").write_text(json.dumps(read_yaml(small_run.ROOT / "dvc.yaml")))
    run_stage("code")
    return folder


def give(role, text):
    (DATA / "raw/judge" / role).mkdir(exist_ok=True)
    (DATA / "raw/judge" / role / f"{role}.jsonl").write_text(text)


def test_no_turn_of_dev_or_of_a_test_trains_the_judge(project, capsys):
    tested = next(read_dialogues(DATA / "filtered/test.parquet")).turns[0].text
    earlier = [tested.upper(), "I keep bees", "I sail"]
    give("judge_turns_train", "".join(decode_line([t, "a", "no"], True, [0]) for t in earlier))
    give("judge_turns_test", decode_line(["I sail.", "a", "b"], False, []))
    run_stage("pairs")
    assert [p.fact for p in read_records(DATA / "pairs/turns.parquet", JudgedPair)] == earlier[1:2]
    assert "left out 2 pairs" in capsys.readouterr().out
    train = {e.id for d in read_dialogues(DATA / "filtered/train.parquet") for e in d.exchanges()}
    assert {p.exchange for p in read_records(DATA / "pairs/corpus.parquet", CorpusPair)} == train


def test_with_a_handful_of_pairs_the_judge_is_the_stock_model(project, capsys):
    origin = write_nli(project / "nli")
    backbone = {"name": origin.name, "commit": origin.commit}
    lengths = {"profile": 8, "history": 8, "reply": 20}
    edit_params(
        lambda all_: all_["classifiers"]["judge"].update(backbone=backbone, lengths=lengths)
    )
    run_stage("judge")
    assert "as it comes: fine-tuning takes 100 pairs" in capsys.readouterr().out
    found = Judge.load(Path("models/demo/judge")).probabilities(PAIRS, CPU)
    torch.testing.assert_close(found, started(origin).probabilities(PAIRS, CPU))
