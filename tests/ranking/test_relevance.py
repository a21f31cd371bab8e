from copy import deepcopy
from dataclasses import replace

import pytest
import torch
import torch.nn.functional as F
import transformers
from pytest import approx

from pipeline.classifiers import inputs
from pipeline.classifiers.fitting import cross_validate, fit
from pipeline.engine.modeling.backbone import Backbone
from pipeline.engine.training.loop import Run
from pipeline.errors import InputError
from pipeline.ranking.relevance.inputs import pack
from pipeline.ranking.relevance.matcher import Matcher
from pipeline.ranking.relevance.scoring import load_relevance, score_candidates
from pipeline.ranking.relevance.training import (
    joint_task,
    relevance_figures,
    relevance_task,
    with_false_replies,
)
from pipeline.records import Candidate, Generation
from tests import models
from tests.classifiers.test_classifiers import LENGTHS, MANY, REPLIES, SETTINGS
from tests.models import CPU, DIALOGUES

EXCHANGE = DIALOGUES[0].exchanges()[3]


def matcher(model_type="bert"):
    torch.manual_seed(0)
    stock = transformers.AutoModel.from_config(models.config(model_type), add_pooling_layer=False)
    model = Matcher(Backbone(deepcopy(stock), models.codec()), replace(LENGTHS, history=90))
    for parameter in model.added.values():
        torch.nn.init.normal_(parameter, std=0.005)
    return model.eval(), stock.eval()


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
@torch.no_grad()
def test_scores_equal_a_plain_loop_over_texts_that_transformers_encodes(model_type):
    model, stock = matcher(model_type)
    added = model.added

    def states(text):
        ids = torch.tensor([[0, *models.codec().encode([text])[0], 1]])
        positions = torch.arange(ids.shape[1])[None] + 2 * (model_type == "roberta")
        return stock(ids, position_ids=positions).last_hidden_state[0]

    def measures(reply, text):
        shares = (3 * reply @ added["salience"] + 2 * reply.norm(dim=1).log()).softmax(0)
        nearest = F.cosine_similarity(reply[:, None], text[None], dim=2).amax(1)
        own, other = (F.normalize(each.mean(0), dim=0) for each in (reply, text))
        answer = other + 20 * other @ added["answers"]
        cubes = 2 * shares @ nearest.relu() ** 3
        return torch.stack([shares @ nearest, cubes, own @ other, own @ answer])

    said = [turn.text for turn in EXCHANGE.history]  # by the user, the robot twice, and the user
    parts = [EXCHANGE.user.facts(), EXCHANGE.robot.facts(), *([text] for text in said)]
    expected = []
    for reply in map(states, REPLIES):
        tables = [torch.stack([measures(reply, states(text)) for text in part]) for part in parts]
        pooled = torch.stack([torch.stack([t.amax(0).relu(), t.mean(0)]) for t in tables], 1)
        terms = 100 * added["weights"] * pooled
        offsets = 100 * added["biases"] + 30 * F.normalize(reply.mean(0), dim=0) @ added["prior"]
        expected.append(torch.stack([terms[0, :, :-1].sum(), terms[1].sum()]) + offsets)
    others = DIALOGUES[2].exchanges() * 3  # they fill more than one batch, and change no score
    log_odds, _ = model.match([*others, EXCHANGE], [["hi"]] * len(others) + [REPLIES], CPU)
    torch.testing.assert_close(log_odds[len(others) :], torch.stack(expected), atol=1e-4, rtol=0)


def test_cmim_scores_without_the_last_turn_and_the_other_score_with_it():
    model, _ = matcher()
    generation = Generation("a", tuple(Candidate(text, -1.0, 2) for text in REPLIES), -1.0, 1)

    def scores(changed_turn=None):
        turns = [
            replace(turn, text="old poems") if index == changed_turn else turn
            for index, turn in enumerate(EXCHANGE.dialogue.turns)
        ]
        exchange = replace(EXCHANGE, dialogue=replace(EXCHANGE.dialogue, turns=tuple(turns)))
        first = score_candidates(model, [exchange], [generation], CPU)[0].candidates[0]
        return first.relevance, first.signals["responsiveness"]

    usual, last, earlier = scores(), scores(EXCHANGE.turn - 1), scores(EXCHANGE.turn - 2)
    assert last[0] == approx(usual[0], abs=1e-5) != earlier[0]
    assert last[1] != approx(usual[1], abs=1e-5)


def test_the_loss_takes_only_other_dialogues_other_replies_for_false():
    model, _ = matcher()
    exchanges = [each.exchanges() for each in (DIALOGUES[0], DIALOGUES[2], MANY[2])]
    batch = pack([model.encode(own, [[e.reply.text] for e in own]) for own in exchanges])
    every, total = [exchange for own in exchanges for exchange in own], 0
    for exchange in every:
        false = [
            other.reply.text
            for other in every
            if other.dialogue.id != exchange.dialogue.id and other.reply.text != exchange.reply.text
        ]
        log_odds, _ = model.match([exchange], [[exchange.reply.text, *false]], CPU)
        balanced = -(F.logsigmoid(log_odds[0]) + F.logsigmoid(-log_odds[1:]).mean(0)) / 2
        total += (balanced - log_odds.log_softmax(0)[0]).mean().item()
    assert model.losses(batch, batch.counts)[0].item() == approx(total / len(every), abs=1e-4)


def test_lessons_are_whole_dialogues_up_to_the_limit_and_name_their_replies():
    task = relevance_task(lambda: MANY, lambda: MANY[:8], SETTINGS, 0)
    taught = [exchange.id for stretch in task.train for exchange in stretch]
    assert taught == task.sampled["train"]
    assert SETTINGS.max_examples <= len(taught) < SETTINGS.max_examples + 4
    assert all(stretch == stretch[0].dialogue.exchanges() for stretch in task.train)


def test_without_another_dialogue_to_take_false_replies_from_it_is_an_error():
    with pytest.raises(InputError, match="and train has too few"):
        relevance_task(lambda: MANY[:1], lambda: MANY, SETTINGS, 0)
    with pytest.raises(InputError, match="its test has too few"):
        with_false_replies(DIALOGUES[0].exchanges(), 19, 0)
    alone = replace(SETTINGS, training=replace(SETTINGS.training, batch_size=1))
    with pytest.raises(InputError, match="a batch of one"):
        relevance_task(lambda: MANY, lambda: MANY, alone, 0)


def test_it_learns_and_scores_the_same_when_saved(tmp_path):
    settings = replace(SETTINGS, folds=2)
    task = relevance_task(lambda: MANY, lambda: MANY, settings, 0)
    run = Run("relevance", SETTINGS.training, 0, tmp_path, CPU)
    model, _ = fit(task, settings, run)
    assert min(cross_validate(task, settings, run)) > 0.7
    model.save(tmp_path / "model")
    asked = [EXCHANGE], [REPLIES], CPU
    loaded = load_relevance(tmp_path / "model")
    torch.testing.assert_close(loaded.match(*asked), model.match(*asked))


def test_the_joint_classifier_has_equation_30s_loss_and_never_sees_the_last_turn(tmp_path):
    settings = replace(SETTINGS, training=replace(SETTINGS.training, epochs=1))
    task = joint_task(lambda: MANY, lambda: MANY, settings, 0)
    model, _ = fit(task, settings, Run("relevance", settings.training, 0, tmp_path, CPU))
    batch = inputs.pack(model.encode(task.train[:5]))
    relevant = model(batch).softmax(1)[:, 1].view(5, -1)
    expected = -relevant[:, 0].log().mean() - (1 - relevant[:, 1:]).log().mean()
    torch.testing.assert_close(model.losses(batch, batch.counts)[0], expected)
    assert [q.replies[0] for q in task.train] == [q.exchange.reply.text for q in task.train]

    model.save(tmp_path / "model")
    loaded = load_relevance(tmp_path / "model")
    generation = Generation(EXCHANGE.id, (Candidate("nice", -1.0, 1),), -1.0, 1)

    def relevance_with_another(turn):
        turns = list(EXCHANGE.dialogue.turns)
        turns[turn] = replace(turns[turn], text="i sing")
        exchange = replace(EXCHANGE, dialogue=replace(EXCHANGE.dialogue, turns=tuple(turns)))
        return score_candidates(loaded, [exchange], [generation], CPU)[0].candidates[0].relevance

    as_it_is, without_last, without_earlier = (
        relevance_with_another(EXCHANGE.turn - back) for back in range(3)
    )
    assert as_it_is == without_last != without_earlier
    assert "with_last_turn" not in relevance_figures(loaded, lambda: MANY, 20, 0, CPU)
