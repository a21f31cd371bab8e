"""What calls and replies share, and the reduced precisions: none may move a score by much."""

from copy import deepcopy
from dataclasses import replace

import pytest
import torch
from pytest import approx

from pipeline.engine.decoding import cache
from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling import packing
from pipeline.engine.modeling.backbone import Backbone
from pipeline.engine.modeling.int8 import Int8Weight
from pipeline.errors import InputError
from pipeline.generators.decoder import Decoder
from pipeline.ranking.ranker import Ranker
from pipeline.records import Exchange
from pipeline.responder import Responder
from tests import models
from tests.chat_models import chat_model, write_chat_model
from tests.models import BAKER, CPU, DIALOGUES, SINGER, SKATER

SMALL = DecodingSettings(beams=6, groups=3, max_tokens=7)
EXCHANGES = [exchange for each in DIALOGUES for exchange in each.exchanges()]
needs_int8 = pytest.mark.skipif(not torch.cpu._is_vnni_supported(), reason="the CPU lacks VNNI")


@pytest.fixture(params=["mle", "bpdg", "transformer", "bipersona", "s2s", "chat"])
def model(request, tmp_path):
    if request.param == "chat":
        return chat_model(write_chat_model(tmp_path, "mistral", "rewriting"))
    return models.generator(request.param)


@pytest.fixture
def tokens_read(monkeypatch):
    sizes, forward = [], Backbone.forward

    def counted(self, tokens, *others):
        sizes.append(len(tokens.ids))
        return forward(self, tokens, *others)

    monkeypatch.setattr(Backbone, "forward", counted)
    return sizes


@pytest.mark.parametrize("stretch", [128, 16])
def test_rivals_score_as_they_do_apart_and_share_their_context(
    model, stretch, tokens_read, monkeypatch
):
    monkeypatch.setattr(packing, "_STRETCH", stretch)
    last, texts = DIALOGUES[0].exchanges()[-1], ["nice", "i have a cat", "", "nice", "a dog " * 30]
    rivals = [Exchange(models.with_reply(last, text), last.turn) for text in texts]
    decoder = Decoder(model, SMALL, CPU)
    apart = [decoder.log_probs([each])[0].log_prob for each in rivals]
    read_apart = sum(tokens_read)
    tokens_read.clear()
    assert decoder.rival_log_probs(rivals) == approx(apart, abs=3e-4)
    assert sum(tokens_read) <= 0.6 * read_apart


def test_a_conversation_is_read_once_and_answered_as_if_afresh(model, tokens_read):
    def answer(responder, user, history):
        tokens_read.clear()
        found = responder.answer(user=user, robot=BAKER, history=history).candidates
        return {candidate.text: candidate.log_prob for _, candidate in found}, sum(tokens_read[:1])

    def new():
        return Responder(Decoder(deepcopy(model), SMALL, CPU), Ranker())

    kept, said = new(), [turn.text for turn in DIALOGUES[0].turns]
    calls = [(SKATER, said[:1]), (SKATER, said[:3]), (SKATER, said), (SKATER, said)]
    for at, call in enumerate([*calls, (SINGER, said), (replace(SINGER, gender="male"), said[2:])]):
        (found, read), (expected, whole) = answer(kept, *call), answer(new(), *call)
        assert found == approx(expected, abs=3e-4)
        if at == 2:
            assert read <= whole / 2


def test_a_cache_that_grows_at_every_turn_finds_the_same(model, monkeypatch):
    settings = replace(SMALL, max_tokens=20, diversity=5.0)
    monkeypatch.setattr(cache, "_GRAIN", 1)
    found = []
    for steps in (1, 20):
        monkeypatch.setattr(cache, "_LEAST_ROOM", steps * settings.beams)
        monkeypatch.setattr(cache, "_ROOM_IN_STEPS", steps)
        searched = Decoder(deepcopy(model), settings, CPU).search(EXCHANGES)
        found.append([each.log_prob for own in searched for each in own.hypotheses])
    assert found[0] == approx(found[1], abs=3e-4)


@pytest.mark.parametrize("precision", ["bfloat16", pytest.param("int8", marks=needs_int8)])
def test_a_reduced_precision_scores_near_float32(model, precision):
    exact, reduced = (
        Decoder(deepcopy(model), replace(SMALL, precision=own), CPU).candidates(EXCHANGES)
        for own in ("float32", precision)
    )
    assert [g.gold_log_prob for g in reduced] == approx([g.gold_log_prob for g in exact], rel=0.04)
    best = [
        sum(g.candidates[0].log_prob / g.candidates[0].length for g in own)
        for own in (exact, reduced)
    ]
    assert best[1] == approx(best[0], rel=0.1)


@needs_int8
def test_int8_products_are_within_their_rounding_for_rows_of_any_size():
    torch.manual_seed(0)
    inputs = torch.randn(50, 64) * torch.logspace(-3, 3, 50)[:, None]
    weight, bias = torch.randn(24, 64), torch.randn(24) / 1000
    errors = Int8Weight(weight, 32).product(inputs, bias) - (inputs @ weight.T + bias)
    assert (errors.norm(dim=1) < 0.02 * (inputs @ weight.T).norm(dim=1)).all()


@needs_int8
def test_a_huge_feature_leaves_the_others_of_an_output_layer_their_precision():
    torch.manual_seed(0)
    inputs, weight = torch.randn(50, 64), torch.randn(24, 64)
    inputs[:, 7] = 300
    plain, sparing = (
        (Int8Weight(weight, 32, spares).product(inputs, None) - inputs @ weight.T).norm()
        for spares in (False, True)
    )
    assert sparing < plain / 20


def test_int8_is_refused_where_it_would_overflow(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_vnni_supported", lambda: False)
    with pytest.raises(InputError, match="int8 needs a CPU with AVX-512 VNNI"):
        Decoder(models.generator("mle"), replace(SMALL, precision="int8"), CPU)
