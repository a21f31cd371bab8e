from copy import deepcopy
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from transformers import AutoModelForCausalLM

from pipeline.engine.decoding import beam_search
from pipeline.engine.decoding.beam_search import diverse_beam_search, top_tokens
from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.errors import InputError
from pipeline.generators.decoder import Decoder
from pipeline.generators.folder import save_generator
from tests import models
from tests.models import CPU, DIALOGUES, ROWS

EXCHANGES = [exchange for dialogue in DIALOGUES for exchange in dialogue.exchanges()]
SMALL = DecodingSettings(beams=6, groups=3, max_tokens=7)


def hypotheses(model, settings, force=None):
    return [f.hypotheses for f in Decoder(deepcopy(model), settings, CPU).search(EXCHANGES, force)]


@pytest.mark.parametrize(("length_penalty", "min_tokens"), [(1.0, 1), (0.0, 3), (0.6, 2)])
def test_one_group_equals_transformers_beam_search(length_penalty, min_tokens, tmp_path):
    model = models.generator("mle", disturb=False)
    end = model.inputs.boundary
    with torch.no_grad():  # a random model would never finish a reply
        gpt = model.backbone.model.transformer
        gpt.ln_f.bias += 2 * gpt.wte.weight[end]
    save_generator(model, tmp_path)
    stock = AutoModelForCausalLM.from_pretrained(tmp_path)
    settings = DecodingSettings(5, 1, 0.0, min_tokens, 9, length_penalty)
    lengths = set()
    for exchange, found in zip(EXCHANGES, hypotheses(model, settings), strict=True):
        (example,) = model.examples([exchange.dialogue])
        parts = [example.profiles[exchange.reply.speaker], *example.turns[: exchange.turn], [end]]
        prompt = torch.tensor([[token for part in parts for token in part]])
        output = stock.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            num_beams=5,
            num_return_sequences=5,
            max_new_tokens=9,
            min_new_tokens=min_tokens,
            length_penalty=length_penalty,
            eos_token_id=end,
            pad_token_id=end,
            return_dict_in_generate=True,
            output_scores=True,
        )
        expected = output.sequences[:, prompt.shape[1] :].tolist()
        expected = [ids[: ids.index(end) + 1] if end in ids else ids for ids in expected]
        assert [hypothesis.tokens for hypothesis in found] == expected
        ranks = [h.log_prob / len(h.tokens) ** length_penalty for h in found]
        assert ranks == approx(output.sequences_scores.tolist(), abs=1e-4)
        lengths |= set(map(len, expected))
    assert len(lengths) > 2


CASES = [
    (row, "gpt2", "layer", None)
    for row in ROWS
    if not row.startswith(("mle_", "bpdg_no", "bipersona"))
]
CASES += [("bpdg", kind, "final", None) for kind in ("gpt2", "openai-gpt", "bert")]
CASES += [("bpdg", "qwen3", "layer", "user"), ("mle", "llama", "layer", None)]


@pytest.mark.parametrize(("row", "model_type", "memory", "force"), CASES)
def test_cached_scores_equal_teacher_forced_ones(row, model_type, memory, force):
    model = models.generator(row, model_type, memory)
    found = hypotheses(model, replace(SMALL, diversity=5.0), force)
    for exchange, own in list(zip(EXCHANGES, found, strict=True))[::3]:
        (example,) = model.examples([exchange.dialogue], [[exchange.turn]])
        assert len(own) == SMALL.beams
        for tokens, log_prob, _ in own:
            turns = [*example.turns[: exchange.turn], [model.inputs.boundary, *tokens[:-1]]]
            batch = model.pack([models.changed(example, turns=turns)])
            logits = models.logits(model, batch, force)
            forced = logits.log_softmax(1)[range(len(tokens)), tokens].sum().item()
            assert log_prob == approx(forced, abs=2e-4)


def plain_search(table, settings):
    """Diverse beam search in loops. `table[t]` holds the log-probabilities after token t."""
    size, n = settings.beams // settings.groups, settings.no_repeat_ngram
    live, done = [[((), 0.0)] for _ in range(settings.groups)], [[] for _ in range(settings.groups)]

    def allowed(tokens):
        ngrams = [tokens[i : i + n] for i in range(len(tokens) - n + 1)] if n else []
        return len(set(ngrams)) == len(ngrams) and (tokens[-1] or len(tokens) > settings.min_tokens)

    for length in range(1, settings.max_tokens + 1):
        taken = []
        for group in range(settings.groups):
            options = [
                ((*tokens, token), score + step)
                for tokens, score in live[group]
                for token, step in enumerate(table[tokens[-1] if tokens else 0])
                if allowed((*tokens, token))
            ]
            options.sort(key=lambda o: settings.diversity * taken.count(o[0][-1]) - o[1])
            done[group] += [
                o for o in options[:size] if not o[0][-1] or length == settings.max_tokens
            ]
            done[group] = sorted(done[group], key=lambda o: -o[1] / len(o[0]))[:size]
            live[group] = [option for option in options if option[0][-1]][:size]
            taken += [tokens[-1] for tokens, _ in live[group]]
            if live[group] and len(done[group]) == size:
                tokens, worst = done[group][-1]
                if max(score for _, score in live[group]) / length <= worst / len(tokens):
                    live[group] = []
    return [option for pool in done for option in pool]


@given(st.integers(0, 999), st.sampled_from([0.0, 0.7, 3.0]), st.sampled_from([0, 1, 2]))
def test_groups_equal_a_plain_loop(seed, diversity, no_repeat_ngram):
    logits = 2 * torch.randn(30, 30, generator=torch.Generator().manual_seed(seed))
    logits[:, 0] += 2
    settings = replace(SMALL, max_tokens=4, diversity=diversity, no_repeat_ngram=no_repeat_ngram)
    (found,) = diverse_beam_search(lambda tokens, *_: logits[tokens], 1, 0, settings, CPU.device)
    expected = plain_search(logits.log_softmax(1).tolist(), settings)
    assert [h.log_prob for h in found] == approx([score for _, score in expected], abs=1e-4)
    assert [sorted(h.tokens) for h in found] == [sorted(tokens) for tokens, _ in expected]


def test_carrying_ended_beams_along_as_on_a_gpu_changes_nothing(monkeypatch):
    logits = 2 * torch.randn(30, 30, generator=torch.Generator().manual_seed(0))
    logits[:, 0] += 4
    settings, rows = replace(SMALL, max_tokens=30, no_repeat_ngram=2), []

    def search():
        step = lambda tokens, *_: rows.append(len(tokens)) or logits[tokens]  # noqa: E731
        return diverse_beam_search(step, 2, 0, settings, CPU.device)

    expected = search()
    assert min(rows) < 12
    rows.clear()
    monkeypatch.setattr(beam_search, "_RUNS_AHEAD", ("cpu",))
    assert search() == expected
    assert set(rows) == {12}
    assert len(rows) < 30


@pytest.mark.parametrize("vocabulary", [10, 4096, 50257])
def test_top_tokens_equals_topk(vocabulary):
    scores = torch.randn(9, vocabulary, generator=torch.Generator().manual_seed(0))
    scores[0, -1] = 9  # in the tail after the last whole block
    scores[1, :3] = 9 + torch.arange(3)  # several in one block
    torch.testing.assert_close(
        tuple(top_tokens(scores, 21)), tuple(scores.topk(min(21, vocabulary)))
    )


@pytest.mark.parametrize("row", ["bipersona", "bpdg", "mle", "s2s"])
def test_candidates_do_not_depend_on_the_batch_or_its_order(row):
    decoder = Decoder(models.generator(row), SMALL, CPU)
    together = decoder.candidates(EXCHANGES[::-1])[::-1]
    for exchange, generation in zip(EXCHANGES, together, strict=True):
        (alone,) = decoder.candidates([exchange])
        texts = [candidate.text for candidate in generation.candidates]
        assert generation.exchange == exchange.id
        assert texts == [candidate.text for candidate in alone.candidates]
        assert len(set(texts)) == len(texts)
        assert generation.gold_log_prob == approx(alone.gold_log_prob, abs=2e-4)


@pytest.mark.parametrize("row", ["bipersona", "bpdg"])
def test_candidates_know_nothing_of_the_gold_reply_or_its_label(row):
    model, exchange = models.generator(row), EXCHANGES[0]
    turns = (*exchange.history, replace(exchange.reply, text="nice", presence="robot"))
    other = replace(exchange, dialogue=replace(exchange.dialogue, turns=turns))
    first, second = (Decoder(model, SMALL, CPU).candidates([each])[0] for each in (exchange, other))
    assert first.candidates == second.candidates
    assert first.presence_weights == second.presence_weights


def test_only_a_weight_that_exists_can_be_forced():
    with pytest.raises(InputError, match="no weight for the presence user"):
        Decoder(models.generator("pwdwp"), SMALL, CPU).candidates(EXCHANGES, "user")
