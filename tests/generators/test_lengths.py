"""Texts over a limit, turns that are not to be learnt, and very long dialogues."""

from dataclasses import replace

import pytest
import torch
from pytest import approx

from pipeline.engine.compute import ComputeSettings
from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.errors import CutWarning
from pipeline.generators import fine_tuning
from pipeline.generators.decoder import Decoder
from pipeline.generators.limits import count_cuts, fit_lengths
from pipeline.generators.settings import Lengths, LengthSettings
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.relevance.training import relevance_task
from pipeline.records import Dialogue, Profile, Turn
from pipeline.responder import Responder
from tests import models
from tests.classifiers.test_classifiers import MANY, SETTINGS
from tests.models import BAKER, CPU, DIALOGUES, SKATER, dialogue

FAMILIES = ["bipersona", "bpdg", "mle", "ttransfo_p", "s2s"]
SHORT = Lengths(profile=40, turn=4, context=100)
LONG_TURN = "hello there come to my city"
AUTO = LengthSettings("auto", "auto", "auto")


def talk(*texts):
    return dialogue("a", (SKATER, BAKER), *((n % 2, text, "none") for n, text in enumerate(texts)))


@pytest.mark.parametrize("row", FAMILIES)
def test_a_cut_reply_is_the_start_of_the_whole_one_and_has_no_end_token(row):
    whole, cut = (models.generator(row, lengths=lengths) for lengths in (models.LENGTHS, SHORT))
    results = []
    for model in (whole, cut):
        batch = model.pack(models.encoded(model, [talk("hi", LONG_TURN)]))
        log_probs = models.logits(model, batch).log_softmax(1)
        results.append((batch.replies.ids, log_probs.gather(1, batch.replies.ids[:, None])))
    (whole_ids, whole_scores), (cut_ids, cut_scores) = results
    assert whole_ids[-1] == whole.inputs.boundary not in cut_ids
    torch.testing.assert_close(
        (cut_ids, cut_scores), (whole_ids[:5], whole_scores[:5]), atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("row", FAMILIES)
def test_a_long_turn_keeps_its_end_as_context(row):
    model = models.generator(row, lengths=SHORT)

    def after(text):
        return models.log_probs(model, models.encoded(model, [talk("hi", text, "nice")]))[0, 2]

    assert after(LONG_TURN) == approx(after("what do you come to my city"), abs=1e-4)
    assert after(LONG_TURN) != approx(after("hello there come to my dog"), abs=1e-4)


@pytest.mark.parametrize("row", FAMILIES)
def test_a_turn_that_is_no_target_is_read_and_never_predicted(row):
    model, plain = models.generator(row), talk("hi", "old cat", "nice")
    turns = (plain.turns[0], replace(plain.turns[1], is_target=False), plain.turns[2])
    examples = models.encoded(model, [replace(plain, turns=turns)])
    batch, banned = model.pack(examples), set(models.codec().encode(["old cat"])[0])
    assert not banned & {
        *batch.replies.ids.tolist(),
        *getattr(batch, "context_ids", torch.zeros(0)).tolist(),
    }
    usual = models.log_probs(model, models.encoded(model, [plain]))
    assert models.log_probs(model, examples) == {(0, 2): approx(usual[0, 2], abs=1e-4)}


def test_the_relevance_classifier_takes_no_such_turn_for_a_true_reply():
    marked = [
        replace(own, turns=tuple(replace(t, is_target=t.text != "nice") for t in own.turns))
        for own in MANY
    ]
    task = relevance_task(lambda: marked, lambda: marked, SETTINGS, 0)
    taught = {exchange.reply.text for stretch in task.train for exchange in stretch}
    assert "nice" not in taught
    assert "do you have a cat" in taught


def test_bipersona_trains_and_replies_with_the_robots_profile_alone():
    model = models.generator("bipersona")
    alone = [replace(own, profiles=(Profile(), own.profiles[1])) for own in DIALOGUES]
    batch = model.pack(models.encoded(model, alone))
    model.losses(batch, batch.counts)[0].backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())
    decoder = Decoder(model, DecodingSettings(4, 2, max_tokens=4), CPU)
    for generation in decoder.candidates(alone[0].exchanges()):
        assert generation.candidates
        assert -500 < generation.gold_log_prob < 0


@pytest.mark.parametrize("row", FAMILIES)
def test_a_pass_keeps_to_its_budget_and_the_passes_add_up_to_the_whole(row):
    model = models.generator(row)
    examples = models.encoded(model, [talk(*["do you have a cat", "no i have a dog"] * 30)])
    whole = model.pack(examples)
    passes = list(model.packer(examples, ComputeSettings(pass_tokens=700)))
    assert len(passes) > 1
    for batch in passes:
        rows = (
            getattr(batch, name).ids for name in ("tokens", "reply_tokens") if hasattr(batch, name)
        )
        assert sum(map(len, rows)) <= 700
    with torch.no_grad():
        parts = sum(model.losses(batch, whole.counts)[0] for batch in passes)
        assert parts.item() == approx(model.losses(whole, whole.counts)[0].item(), abs=1e-3)


def test_a_very_long_dialogue_is_short_examples_that_teach_each_reply_once():
    sections = list(fine_tuning._sections(talk(*map(str, range(1000)))))
    assert max(len(section.turns) for section in sections) == 96
    taught = [int(own.turns[turn].text) for own in sections for turn in own.targets()]
    assert taught == list(range(1, 1000))


def corpus(profile_words, turn_words, turns=4):
    profile = Profile(sentences=(" ".join(["dog"] * profile_words),))
    said = (Turn(n % 2, " ".join(["dog"] * turn_words), n > 0) for n in range(turns))
    return [Dialogue("a", (profile, Profile()), tuple(said))]


def test_auto_leaves_the_corpus_whole_where_the_window_allows():
    lengths = fit_lengths(AUTO, corpus(100, 70), models.codec(), 1024)
    assert lengths == Lengths(112, 80, 224)
    cuts = count_cuts(corpus(100, 70), models.codec(), lengths)
    assert [own["cut"] for own in cuts.values()] == [0] * 4
    fixed = LengthSettings(20, "auto", 50)
    assert fit_lengths(fixed, corpus(100, 70), models.codec(), 1024) == Lengths(20, 50, 50)


@pytest.mark.parametrize("window", [64, 513, 1024, 131072])
def test_auto_fits_any_window_for_every_system(window):
    lengths = fit_lengths(AUTO, corpus(3000, 3000), models.codec(), window)
    assert lengths.context >= lengths.turn >= min(window, 2048) // 4 - 2
    for settings in (*models.ROWS.values(), models.changed(models.ROWS["mle"], profiles="both")):
        settings.require_window(window, lengths, lengths.turn + 1)


@pytest.mark.parametrize(
    ("settings", "turn_words", "max_tokens"),
    [(AUTO, 20, 128), (LengthSettings("auto", "auto", 600), 900, "auto")],
)
def test_auto_leaves_room_for_the_limits_that_are_given(settings, turn_words, max_tokens):
    lengths = fit_lengths(settings, corpus(40, turn_words, 99), models.codec(), 1024, max_tokens)
    widest = models.changed(models.ROWS["mle"], profiles="both")
    widest.require_window(1024, lengths, lengths.turn + 1 if max_tokens == "auto" else max_tokens)
    assert 2 * lengths.profile + lengths.context + max(lengths.turn, 127) > 1000


@pytest.mark.parametrize("row", FAMILIES)
def test_the_decoder_keeps_to_its_budget_with_the_same_result(row, monkeypatch):
    settings, exchanges = DecodingSettings(4, 2, max_tokens=4), DIALOGUES[0].exchanges()
    whole = Decoder(models.generator(row), settings, CPU)
    small = Decoder(model := models.generator(row), settings, CPU, pass_tokens=1)
    sizes, encode = [], model.encode
    monkeypatch.setattr(
        model,
        "encode",
        lambda b, *rest: sizes.append(len(b.replies.origins.unique(dim=0))) or encode(b, *rest),
    )
    for one, other in zip(small.candidates(exchanges), whole.candidates(exchanges), strict=True):
        assert [each.text for each in one.candidates] == [each.text for each in other.candidates]
    scores = ([each.log_prob for each in own.log_probs(exchanges)] for own in (small, whole))
    assert next(scores) == approx(next(scores), abs=1e-3)
    assert set(sizes) == {1}


def test_cuts_are_counted():
    assert count_cuts(corpus(9, 5), models.codec(), Lengths(8, 4, 10)) == {
        "profiles": {"cut": 1, "of": 1},
        "turns": {"cut": 4, "of": 4},
        "gold replies": {"cut": 3, "of": 3},
        "histories": {"cut": 1, "of": 3},
    }


def test_a_responder_tells_what_it_cuts():
    model = models.generator("mle", lengths=Lengths(profile=3, turn=4, context=100))
    responder = Responder(Decoder(model, DecodingSettings(max_tokens="auto"), CPU), Ranker())
    with pytest.warns(CutWarning) as warned:
        answer = responder.answer(user=SKATER, robot=BAKER, history=[LONG_TURN])
    told = " ".join(str(each.message) for each in warned)
    assert "the robot's profile has" in told
    assert "user's" not in told  # this model never reads it
    assert "the last 4 count" in told
    assert ("the reply is cut at 5 tokens" in told) == answer.candidates[0][1].is_cut
    assert {each.length for _, each in answer.candidates if each.is_cut} == {5}
