"""The packed computation against slow, plain ones."""

from dataclasses import replace

import pytest
import torch
import torch.nn.functional as F
from pytest import approx
from transformers import AutoModelForCausalLM

from pipeline.engine.training import token_loss
from pipeline.generators.folder import load_generator, save_generator
from pipeline.generators.negatives import NegativeMarker
from pipeline.generators.settings import Lengths
from pipeline.lexicon.words import find_words
from tests import models
from tests.models import DIALOGUES, ROWS, encoded, log_probs

TIGHT = Lengths(profile=40, turn=12, context=14)  # so that contexts restart


def score(logits, turn):
    targets = torch.tensor(turn[1:] + turn[:1])
    return logits.log_softmax(1).gather(1, targets[:, None]).sum().item()


@pytest.mark.parametrize("lengths", [models.LENGTHS, TIGHT])
@pytest.mark.parametrize("row", ROWS)
def test_packed_equals_each_reply_alone_with_no_later_turn(row, lengths):
    model = models.generator(row, lengths=lengths)
    together = log_probs(model, encoded(model))
    assert len(together) == 7
    for (index, turn), expected in together.items():
        cut = replace(DIALOGUES[index], turns=DIALOGUES[index].turns[: turn + 1])
        alone = log_probs(model, model.examples([cut], [[turn]]))
        assert alone == {(0, turn): approx(expected, abs=2e-4)}


@pytest.mark.parametrize("row", ["bpdg", "bpdg_max", "mle", "ttransfo", "s2s"])
def test_no_state_depends_on_a_later_token_of_its_reply(row):
    model, exchange = models.generator(row), DIALOGUES[0].exchanges()[-1]
    states = []
    for text in ("i have a dog", "i have a cat"):
        batch = model.pack(model.examples([models.with_reply(exchange, text)], [[4]]))
        states.append(model.predict(batch, model.encode(batch)).states)
    torch.testing.assert_close(states[0][:4], states[1][:4])
    assert not torch.allclose(states[0][-1], states[1][-1])


def test_concatenation_starts_as_the_stock_model(tmp_path):
    model = models.generator("mle", disturb=False)
    save_generator(model, tmp_path)
    stock = AutoModelForCausalLM.from_pretrained(tmp_path)
    examples = encoded(model)
    for (index, turn), found in log_probs(model, examples).items():
        example = examples[index]
        parts = [example.profiles[example.speakers[turn]], *example.turns[: turn + 1]]
        logits = stock(torch.tensor([[token for part in parts for token in part]])).logits[0]
        assert found == approx(score(logits[-len(parts[-1]) :], parts[-1]), abs=1e-4)


def plain_bpdg(model, example, turn, memory):
    """Paper 1's equations for one reply, on GPT-2's weights, with no packing or routing."""
    gpt = model.backbone.model.transformer

    def heads(block, states):
        return block.attn.c_attn(states).view(len(states), 3, 4, -1).permute(1, 2, 0, 3)

    def attention(queries, keys, values, causal=False):
        scores = queries @ keys.mT / queries.shape[-1] ** 0.5
        if causal:
            scores = scores + torch.full(scores.shape[1:], -torch.inf).triu(1)
        return (scores.softmax(-1) @ values).transpose(0, 1).flatten(1)

    def stack(ids, start=0, extra=0, fuse=lambda layer, queries, own: own):
        states = gpt.wte(torch.tensor(ids)) + gpt.wpe(start + torch.arange(len(ids))) + extra
        kept = []
        for layer, block in enumerate(gpt.h):
            queries, keys, values = heads(block, block.ln_1(states))
            kept.append((keys, values))
            own = attention(queries, keys, values, causal=True)
            states = states + block.attn.c_proj(fuse(layer, queries, own))
            states = states + block.mlp(block.ln_2(states))
        states = gpt.ln_f(states)
        return states, kept if memory == "layer" else [heads(b, states)[1:] for b in gpt.h]

    def speaker_embedding(speaker):
        table, rows = model.added["speakers"], example.attributes[speaker]
        gender, area, *interests = (table.attributes.weight[row] for row in rows if row >= 0)
        words = gpt.wte(torch.tensor(example.profiles[speaker])).mean(0)
        sentences = words @ table.sentences * example.has_sentences[speaker]
        return gender + area + sum(interests) / len(interests) + sentences

    robot, reply = example.speakers[turn], example.turns[turn]
    said = [(t, example.speakers[i]) for i in range(turn) for t in example.turns[i]]
    extra = torch.stack([speaker_embedding(speaker) for _, speaker in said])
    context, context_memory = stack([token for token, _ in said], extra=extra)
    memories = [stack(example.profiles[1 - robot])[1], stack(example.profiles[robot])[1]]
    alpha, beta, gamma = model.added["presence"](context.mean(0)).softmax(0)

    def fuse(layer, queries, own):
        u, r, c = (attention(queries, *each[layer]) for each in (*memories, context_memory))
        return (own + alpha * u + beta * r + (1 + gamma) * c) / 3

    return score(stack(reply, len(said), fuse=fuse)[0] @ gpt.wte.weight.T, reply)


@pytest.mark.parametrize("memory", ["layer", "final"])
def test_fusion_equals_the_papers_equations(memory):
    model = models.generator("bpdg", memory=memory)
    examples = encoded(model)
    for (index, turn), found in log_probs(model, examples).items():
        assert found == approx(plain_bpdg(model, examples[index], turn, memory), abs=2e-4)


@pytest.mark.parametrize("slice_logits", [2**25, 3000])
def test_losses_and_gradients_equal_a_plain_loop(slice_logits, monkeypatch):
    monkeypatch.setattr(token_loss, "_DEFAULT_SLICE_LOGITS", slice_logits)
    model = models.generator(models.changed(ROWS["bpdg"], unlikelihood_weight=0.7))
    sets = {"dog": ["cat", "poems"], "old": ["nice"], "cat": ["dog", "chess"], "sing": ["see"]}
    marker = NegativeMarker(sets, models.codec(), lambda text: find_words(text, "en"))
    batch = model.pack(list(map(marker.mark, DIALOGUES, encoded(model))))
    assert len(batch.replies.negatives) >= 5

    def plain():
        encoding = model.encode(batch)
        logits = models.logits(model, batch)
        loss = F.cross_entropy(logits, batch.replies.ids)
        for target, token in batch.replies.negatives:
            loss = loss - 0.7 * torch.log(1 - logits[target].softmax(0)[token]) / len(logits)
        rows, ids = batch.context_rows, batch.context_ids
        lm = F.cross_entropy(encoding.states[rows] @ model.output_weight().T, ids)
        return loss + 0.2 * lm + 0.5 * F.nll_loss(encoding.presence, batch.replies.presences)

    results = []
    for loss in (model.losses(batch, batch.counts)[0], plain()):
        results.append((loss, torch.autograd.grad(3 * loss, list(model.parameters()))))
    torch.testing.assert_close(*results, atol=2e-5, rtol=1e-3)


def test_the_fast_loss_equals_the_plain_one():
    torch.manual_seed(0)
    states, weight = torch.randn(9, 4, requires_grad=True), torch.randn(12, 4, requires_grad=True)
    negatives = torch.tensor([[0, 3], [0, 5], [4, 3], [8, 11]])
    targets = token_loss.Targets(torch.arange(9), torch.rand(9), negatives, 0.7)
    fast = token_loss.fast_loss(token_loss.Prediction(states), weight, targets)[0]
    plain = token_loss.plain_loss(states @ weight.T, targets)
    torch.testing.assert_close(
        *((loss, torch.autograd.grad(loss, (states, weight))) for loss in (fast, plain))
    )


def test_unlikelihood_stays_finite_when_a_negative_is_certain():
    weight = torch.zeros(12, 2).index_fill(0, torch.tensor(7), 99)
    states = torch.ones(1, 2, requires_grad=True)
    targets = token_loss.Targets(torch.tensor([1]), torch.ones(1), torch.tensor([[0, 7]]), 1.0)
    loss, _, unlikelihood = token_loss.fast_loss(token_loss.Prediction(states), weight, targets)
    loss.backward()
    assert 10 < unlikelihood < 13
    assert states.grad.isfinite().all()


@pytest.mark.parametrize(
    ("row", "model_type", "memory"),
    [
        ("bpdg", "gpt2", "layer"),
        ("bpdg", "openai-gpt", "final"),
        ("bpdg", "bert", "final"),
        ("transformer", "gpt2", "final"),
        ("ttransfo_p", "llama", "layer"),
        ("s2s", "gpt2", "layer"),
    ],
)
def test_a_saved_generator_scores_the_same(row, model_type, memory, tmp_path):
    model = models.generator(row, model_type, memory)
    save_generator(model, tmp_path)
    loaded = load_generator(tmp_path)
    assert log_probs(loaded, encoded(loaded)) == approx(log_probs(model, encoded(model)), abs=1e-4)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
