import math
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu

from pipeline.errors import InputError
from pipeline.evaluation.digests import set_digest
from pipeline.evaluation.metrics import measure
from pipeline.evaluation.outside import read_gold
from pipeline.evaluation.overlap import distinct, f1
from pipeline.evaluation.scores import parse_scores, score_replies, write_scores
from pipeline.evaluation.summary import summarise
from pipeline.records import Dialogue, Exchange, Profile, Reply, Turn

SENTENCES = st.lists(st.sampled_from(["red", "hen", "lays", "eggs", "the"]), max_size=7)


def exchange(id_, gold):
    profiles = Profile(area="Leeds"), Profile(interests=("chess",))
    return Exchange(Dialogue(id_, profiles, (Turn(0, "hello"), Turn(1, gold, True))), 1)


def scored(pairs, language="en", threshold=None, **fields):
    exchanges = [exchange(f"d{n}", gold) for n, (_, gold) in enumerate(pairs)]
    replies = [
        Reply(f"d{n}:1", text, **{key: values[n] for key, values in fields.items()})
        for n, (text, _) in enumerate(pairs)
    ]
    return score_replies(replies, {"random": exchanges}, threshold, language)


def nltk_bleu(pairs):
    golds, replies = [[gold] for _, gold in pairs], [reply for reply, _ in pairs]
    return corpus_bleu(golds, replies, (0.5, 0.5), SmoothingFunction().method1)


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=6))
def test_bleu_equals_nltks(pairs):
    scores = scored([(" ".join(reply), " ".join(gold)) for reply, gold in pairs])
    assert measure(scores, "en")["bleu2"] == pytest.approx(nltk_bleu(pairs))


def test_bleu_is_smoothed_when_no_bigram_matches_and_counts_chinese_characters():
    bleu = measure(scored([("猫，我养", "我有两只猫。")], "zh"), "zh")["bleu2"]
    assert bleu == pytest.approx(nltk_bleu([(list("猫我养"), list("我有两只猫"))]))
    assert bleu > 0


@pytest.mark.parametrize(
    ("reply", "gold", "language", "expected"),
    [
        ("The hen, an EGG!", "hen egg", "en", 1),
        ("i'm hen hen", "i am hen", "en", 2 * 2 / 7),
        ("", "hen", "en", 0),
        ("the", "the", "en", 0),
        ("我 养猫！", "我有猫", "zh", 2 / 3),
    ],
)
def test_f1(reply, gold, language, expected):
    assert f1(reply, gold, language) == pytest.approx(expected)


def test_known_f1_of_a_constant_reply_and_of_an_echo(real_data):
    gold = read_gold(real_data / "personachat/valid_both_original_no_cands.txt")
    constant = [f1("i am you to do and your is like", e.reply.text, "en") for e in gold]
    echo = [f1(e.history[-1].text, e.reply.text, "en") for e in gold]
    assert [round(sum(own) / 7801, 4) for own in (constant, echo)] == [0.2049, 0.1394]


def test_distinct_counts_no_bigram_across_replies():
    assert distinct(["red hen", "hen red hen"], "en") == (2 + 2) / (2 * 5)
    assert math.isnan(distinct([""], "en"))


def test_perplexity_weighs_tokens_and_not_replies():
    scores = scored([("x", "x")] * 2, gold_log_prob=[-2.0, -12.0], gold_length=[1, 3])
    assert measure(scores, "en")["ppl"] == pytest.approx(math.exp(14 / 4))


def test_each_classifier_adds_its_own_metrics():
    pairs, overlap = [("x", "x")] * 3, {"f1", "bleu2", "distinct"}
    assert set(measure(scored(pairs), "en")) == overlap
    mentions = measure(scored(pairs, mention=[0.1, 0.2, 0.6]), "en")
    assert set(mentions) == overlap | {"bpacc"}
    assert mentions["bpacc"] == pytest.approx(0.3)
    judged = scored(pairs, threshold=0.8, entailment=[0.6, 0.6, 0], contradiction=[0.7, 0.9, 0.8])
    assert set(measure(judged, "en")) == overlap | {
        "entailed",
        "contradicted",
        "contradiction_ratio",
        "role_confusion",
    }
    assert judged["entailed"].tolist() == [1, 0, 0]
    assert judged["contradicted"].tolist() == [0, 1, 0]


def test_a_summary_is_the_mean_over_seeds():
    seeds = [scored([(text, "hen")] * 4).assign(seed=n) for n, text in enumerate(["hen", "fox"])]
    values, details = summarise(pd.concat(seeds), "en", 20, 0)
    assert values["random"]["f1"] == 0.5
    assert details["random"]["n"] == 4
    assert details["random"]["intervals"]["f1"] == (0.5, 0.5)
    assert details["random"]["spread"]["f1"] == pytest.approx(0.5**0.5)


def test_scores_survive_their_file(tmp_path):
    texts = ["", 'two\nlines\r"quoted"', "猫\u2028\x85狗", "NaN"]
    scores = scored([(text, "hen") for text in texts], mention=[0.25, 1 / 3, 0.0, 1.0])
    write_scores(tmp_path / "s.jsonl", scores)
    content = (tmp_path / "s.jsonl").read_bytes()
    pd.testing.assert_frame_equal(parse_scores(content, "s.jsonl"), scores, check_dtype=False)
    with pytest.raises(InputError, match=r"s\.jsonl: scores of format 2"):
        parse_scores(content.replace(b'"format":1', b'"format":2'), "s.jsonl")


def test_a_digest_sees_ids_contexts_and_gold_but_not_order_or_labels():
    one, other = exchange("a", "hen"), exchange("b", "fox")
    (query, gold), profiles = one.dialogue.turns, one.dialogue.profiles

    def digest(**changes):
        return set_digest([Exchange(replace(one.dialogue, **changes), 1), other])

    assert digest(turns=(query, replace(gold, presence="user")), line=9) == set_digest([other, one])
    digests = [
        digest(),
        digest(id="c"),
        digest(profiles=profiles[::-1]),
        digest(turns=(replace(query, text="hi"), gold)),
        digest(turns=(query, replace(gold, text="hens"))),
    ]
    assert len(set(digests)) == len(digests)
