"""The branched generator and its pointer, against plain versions of both."""

from copy import deepcopy
from dataclasses import replace

import pytest
import torch
import torch.nn.functional as F
from pytest import approx
from transformers import AutoModelForCausalLM

from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling.codec import Codec
from pipeline.generators.branched.pointer import Pointer, Sources
from pipeline.generators.decoder import Decoder
from pipeline.generators.folder import load_generator, save_generator
from pipeline.generators.likelihoods import likelihoods, with_stranger
from pipeline.records import PRESENCES, Profile
from tests import models
from tests.models import BAKER, CPU, DIALOGUES, POET, SKATER, encoded, log_probs

EXCHANGES = [exchange for dialogue in DIALOGUES for exchange in dialogue.exchanges()]
SEARCH = DecodingSettings(beams=8, groups=4, max_tokens=7)


def under(example, turn, presence, tokens=None):
    """The example with that one reply, under that presence."""
    turns = [*example.turns[:turn], tokens or example.turns[turn]]
    return models.changed(example, turns=turns, replies=[turn], presences=[presence] * len(turns))


def plain_boosts(model, example, turn, presence, states):
    """[targets, vocabulary], a token and a source at a time."""
    pointer, robot, codec = model.pointer, example.speakers[turn], model.inputs.codec
    levels, boosts = pointer.levels * 100, torch.zeros(len(states), codec.size)

    def salience(token):
        vector = F.layer_norm(model.backbone.embed(torch.tensor(token)), states.shape[1:])
        return (3 * pointer.salience(vector)[0]).sigmoid()

    for place, state in enumerate(states):
        written = example.turns[turn][: place + 1]
        pronouns = [
            w for w in codec.decode([[t] for t in written]) if w in ("i", "my", "you", "your")
        ]
        is_to_user = bool(pronouns) and pronouns[-1].startswith("you")
        gates = pointer.gates(F.layer_norm(state, state.shape))
        for side, speaker in enumerate((1 - robot, robot)):
            sources = set(example.profiles[speaker][1:])
            said = max((salience(token) for token in sources & set(written)), default=0)
            words, end = levels[presence, side] @ torch.tensor([1.0, 0]) * (1 - said)
            words, end = (
                words + levels[presence, side, 0, 1] * said,
                end + levels[presence, side, 1, 1] * said,
            )
            if side == 0 and not is_to_user:
                words = levels[PRESENCES.index("none"), 0, 0, 0]
            for token in sources - set(written):
                boosts[place, token] += salience(token) * (words + gates[side])
            boosts[place, model.inputs.boundary] += end
    return boosts


@pytest.mark.parametrize("presence", range(3))
def test_a_branch_equals_transformers_on_its_own_sequence(presence, tmp_path):
    model = models.generator("bipersona")
    save_generator(model, tmp_path)
    stock, example, turn = AutoModelForCausalLM.from_pretrained(tmp_path), encoded(model)[0], 3
    robot = example.speakers[turn]
    parts = [(example.profiles[1 - robot], 0), (example.profiles[robot], 1)]
    parts += [(example.turns[t], 2 + (example.speakers[t] == robot)) for t in range(turn)]
    parts += [(example.turns[turn], 4 + presence)]
    ids = torch.tensor([token for tokens, _ in parts for token in tokens])
    roles = torch.tensor([role for tokens, role in parts for _ in tokens])
    user, reply = len(parts[0][0]), len(parts[-1][0])
    seen = torch.ones(len(ids), len(ids)).tril()
    seen[user:, :user] = 0
    seen[-reply:, 1:user] = presence == 0
    with torch.no_grad():
        states = stock.transformer(
            inputs_embeds=(stock.transformer.wte(ids) + model.added["roles"](roles))[None],
            attention_mask=seen.log()[None, None],
            position_ids=torch.cat([torch.arange(user), torch.arange(len(ids) - user)])[None],
        ).last_hidden_state[0, -reply:]
        scores = stock.lm_head(states) + plain_boosts(model, example, turn, presence, states)
    expected = -F.cross_entropy(scores, ids[-reply:].roll(-1), reduction="sum").item()
    labelled = models.changed(example, presences=[presence] * len(example.turns))
    assert log_probs(load_generator(tmp_path), [labelled])[0, turn] == approx(expected, abs=1e-3)


def test_gradients_through_the_boosts_equal_autograds():
    model = models.generator("bipersona")
    examples, plain = encoded(model), deepcopy(model)
    batch = model.pack(examples)
    objective, terms = model.losses(batch, batch.counts)
    (objective - 0.1 * terms["presence"]).backward()
    states, scores = plain.predict(batch, plain.encode(batch)).states, []
    for number, (index, turn) in enumerate(batch.replies.origins.tolist()):
        own, example = states[batch.replies.owners == number], examples[index]
        boosts = plain_boosts(plain, example, turn, example.presences[turn], own)
        scores.append(own @ plain.output_weight().T + boosts)
    F.cross_entropy(torch.cat(scores), batch.replies.ids).backward()
    for name in ("levels", "gates.weight", "salience.bias"):
        ours, theirs = (each.pointer.get_parameter(name).grad for each in (model, plain))
        torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-3)


def test_a_gold_replys_probability_sums_over_presence_whatever_its_label():
    model = models.generator("bipersona")
    decoder = Decoder(deepcopy(model), SEARCH, CPU)
    for exchange, generation in zip(EXCHANGES, decoder.candidates(EXCHANGES), strict=True):
        (example,), turn = model.examples([exchange.dialogue]), exchange.turn
        each = [log_probs(model, [under(example, turn, z)])[0, turn] for z in range(3)]
        joint = torch.tensor(each) + torch.tensor(generation.presence_weights).log()
        assert generation.gold_log_prob == approx(joint.logsumexp(0).item(), abs=2e-4)
        assert generation.gold_length == len(example.turns[turn])


@pytest.mark.parametrize("model_type", ["gpt2", "llama", "bert"])
def test_each_group_writes_under_its_presence_as_teacher_forcing_scores_it(model_type):
    model = models.generator("bipersona", model_type)
    model.pointer.addressee.random_(-1, 2)[
        model.inputs.boundary
    ] = -1  # so that random replies turn
    found = Decoder(deepcopy(model), SEARCH, CPU).search(EXCHANGES)
    for exchange, (own, _, weights, groups) in list(zip(EXCHANGES, found, strict=True))[::3]:
        order = sorted(range(3), key=lambda presence: -weights[presence])
        assert groups == [*order, order[0]]
        (example,) = model.examples([exchange.dialogue])
        for tokens, log_prob, group in own:
            written = [model.inputs.boundary, *tokens[:-1]]
            batch = model.pack([under(example, exchange.turn, groups[group], written)])
            scores = models.logits(model, batch).log_softmax(1)
            assert log_prob == approx(scores[range(len(tokens)), tokens].sum().item(), abs=3e-4)


@pytest.mark.parametrize(
    ("text", "is_to_user"),
    [
        ("how is your", True),
        ("thank you , my", False),
        ("and you ? old", False),
        ("you? old", False),
    ],
)
def test_a_reply_is_to_the_user_from_a_you_to_its_sentences_end(text, is_to_user):
    codec = Codec.learn(["how is your thank you , my and ? old"] * 9, 400)
    pointer, ids = (
        Pointer(8, codec),
        torch.tensor([codec.turn_boundary(), *codec.encode([text])[0]]),
    )
    owners = torch.zeros_like(ids)
    written = pointer.read(ids, owners, Sources(owners[:, None], owners))
    assert written.is_to_user[-1] == is_to_user


def test_a_candidates_log_prob_includes_that_of_its_presence():
    decoder = Decoder(models.generator("bipersona"), SEARCH, CPU)
    (found,), (generation,) = decoder.search(EXCHANGES[:1]), decoder.candidates(EXCHANGES[:1])
    joint = (h.log_prob + found.presence[found.group_presences[h.group]] for h in found.hypotheses)
    assert generation.candidates[0].log_prob == approx(max(joint))


def test_forcing_gives_every_group_that_presence():
    decoder = Decoder(models.generator("bipersona"), SEARCH, CPU)
    for generation in decoder.candidates(EXCHANGES, "user"):
        assert {candidate.presence for candidate in generation.candidates} == {"user"}
        assert generation.presence_weights == (1, 0, 0)


def test_a_stranger_replaces_the_user_alone_and_is_neither_speaker():
    for exchange in DIALOGUES[0].exchanges():
        swapped = with_stranger(exchange, [SKATER, BAKER, POET])
        assert (swapped.user, swapped.robot) == (POET, exchange.robot)
        assert (swapped.history, swapped.reply) == (exchange.history, exchange.reply)
        assert with_stranger(exchange, [SKATER, BAKER]) is None


@pytest.mark.parametrize("row", ["bipersona", "bpdg", "pwdwp", "mle", "s2s"])
def test_swapped_likelihoods_equal_those_of_a_dialogue_with_that_stranger(row):
    decoder, stranger = Decoder(models.generator(row), SEARCH, CPU), Profile(sentences=("i bake",))
    for exchange, own in zip(EXCHANGES, likelihoods(decoder, [stranger], EXCHANGES), strict=True):
        if exchange.reply.presence != "user":
            assert own.swapped_log_prob is None
            continue
        profiles = [exchange.robot] * 2
        profiles[1 - exchange.reply.speaker] = stranger
        other = replace(exchange, dialogue=replace(exchange.dialogue, profiles=tuple(profiles)))
        assert own.swapped_log_prob == approx(decoder.log_probs([other])[0].log_prob, abs=2e-4)
        assert (own.swapped_log_prob == own.log_prob) == (row in ("mle", "s2s"))
