"""What makes each row of `systems` differ from the others."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from pytest import approx

from pipeline.engine.modeling.digest import folder_digest
from pipeline.engine.modeling.settings import BackboneSettings
from pipeline.engine.training.settings import TrainingSettings
from pipeline.errors import InputError
from pipeline.generators.bpdg.model import fuse, fusion_weights
from pipeline.generators.fine_tuning import start_generator
from pipeline.generators.settings import GeneratorSettings, Lengths
from pipeline.lexicon.token_vectors import learn_token_vectors
from pipeline.records import Profile
from tests import models
from tests.backbones import write_gpt2
from tests.models import BAKER, DIALOGUES, ROWS, SINGER, SKATER, encoded, log_probs

# The last turn is the baker's, so the skater is the user.
DIALOGUE = replace(DIALOGUES[0], profiles=(replace(SKATER, sentences=()), BAKER))
CHANGES = {
    "user's city": {"profiles": (replace(DIALOGUE.profiles[0], area="Ontario, Ottawa"), BAKER)},
    "user's attributes": {"profiles": (Profile("male", "Yorkshire, Leeds"), BAKER)},
    "robot": {"profiles": (DIALOGUE.profiles[0], SINGER)},
    "history": {"turns": (replace(DIALOGUE.turns[0], text="hi"), *DIALOGUE.turns[1:])},
}
HISTORY, ROBOT = {"history"}, {"history", "robot"}
SEES = {
    **dict.fromkeys(["s2s", "transformer", "ttransfo", "lconv"], HISTORY),
    **dict.fromkeys(["ttransfo_p", "lconv_p", "mle", "mle_ul", "mle_ul_cn"], ROBOT),
    "pwdwp": ROBOT | {"user's attributes"},  # through embeddings; the city needs attention
    **{row: set(CHANGES) for row in ROWS if row.startswith(("bpdg", "bipersona"))},
}


def changes_seen(model, force=None):
    def last_reply(dialogue):
        return log_probs(model, encoded(model, [dialogue]), force)[0, 4]

    usual = approx(last_reply(DIALOGUE), abs=1e-4)
    return {name for name, c in CHANGES.items() if last_reply(replace(DIALOGUE, **c)) != usual}


@pytest.mark.parametrize("row", ROWS)
def test_each_system_sees_just_what_it_should(row):
    assert changes_seen(models.generator(row)) == SEES[row]


@pytest.mark.parametrize("model_type", ["gpt2", "openai-gpt", "bert"])
@pytest.mark.parametrize("memory", ["layer", "final"])
def test_each_memory_changes_the_output(model_type, memory):
    assert changes_seen(models.generator("bpdg_no_pemb", model_type, memory)) == set(CHANGES)


def test_final_memory_is_refused_on_rotary_backbones():
    with pytest.raises(InputError, match="memory: final is not supported on llama"):
        models.generator("bpdg", "llama", "final")


def test_lengths_beyond_the_window_are_refused():
    with pytest.raises(InputError, match="the backbone has 320 positions"):
        models.generator("mle", lengths=Lengths(profile=40, turn=20, context=300))


@pytest.mark.parametrize(
    ("force", "seen"),
    [("user", set(CHANGES) - {"robot"}), ("robot", ROBOT), ("none", HISTORY)],
)
def test_forcing_a_presence_shuts_out_the_other_profiles(force, seen):
    assert changes_seen(models.generator("bpdg_no_pemb"), force) == seen


# With O_prev = 1, O_U = 10, O_R = 1000, O_C = 100, and presence odds of 2 : 3 : 5.
@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("bpdg", (1 + 0.2 * 10 + 0.3 * 1000 + 1.5 * 100) / 3),
        ("pwdwp", (1 + 3 / 8 * 1000 + (2 - 3 / 8) * 100) / 3),
        ("bpdg_add", (1 + 100 + 1110) / 3),
        ("bpdg_max", (1 + 100 + 1000) / 3),
        ("bpdg_no_paf", (1 + 100 + 1110 / 3) / 3),
        ("lconv", (1 + 100) / 2),
        ("lconv_p", (1 + 1000 + 100) / 3),
    ],
)
def test_fusions(row, expected):
    settings, presence = ROWS[row], None
    if settings.fusion == "presence":
        model = models.generator(row)
        model.added["presence"][2].weight.data.zero_()
        model.added["presence"][2].bias.data = torch.tensor([2.0, 3, 5]).log()
        presence = model.encode(model.pack(encoded(model))).presence[:1]
    values = [1.0, *[10.0, 1000.0][2 - settings.profile_count :], 100.0]
    weights = fusion_weights(settings, presence, torch.zeros(1))
    fused = fuse(settings, weights, [torch.full((1, 1, 1), value) for value in values])
    assert fused.item() == approx(expected)


@pytest.mark.parametrize(
    ("row", "terms"),
    [
        ("bpdg", {"lm", "presence"}),
        ("bipersona", {"presence"}),
        ("pwdwp", {"lm", "presence"}),
        ("bpdg_no_lm", {"presence"}),
        ("bpdg_no_paf", {"lm"}),
        ("ttransfo", {"choice"}),
        ("transformer", set()),
        ("mle", set()),
        ("s2s", set()),
    ],
)
def test_each_systems_losses_train_all_its_weights(row, terms):
    model = models.generator(row)
    batch = model.pack(encoded(model))
    objective, found = model.losses(batch, batch.counts)
    objective.backward()
    assert set(found) == {"loss", *terms}
    gradients = [parameter.grad for parameter in model.parameters()]
    if row == "transformer":  # only the encoder's keys and values reach the decoder
        gradients = [parameter.grad for parameter in model.backbone.parameters()]
        assert model.added["encoder"].model.wte.weight.grad.any()
    assert all(gradient.isfinite().all() and gradient.any() for gradient in gradients)


def test_a_distractor_is_scored_as_if_it_were_the_reply():
    model = models.generator("ttransfo_p")
    example = encoded(model)[0]
    batch = model.pack([example])
    states = model.encode(batch).states
    for (_, turn), (_, last) in zip(batch.replies.origins.tolist(), batch.choices, strict=True):
        turns = [*example.turns[:turn], example.distractors[turn]]
        alone = model.pack([models.changed(example, turns=turns, replies=[turn], distractors=[])])
        torch.testing.assert_close(states[last], model.encode(alone).states[-1], atol=1e-4, rtol=0)


def test_which_systems_start_from_the_backbone_and_which_from_word2vec(tmp_path):
    write_gpt2(tmp_path, models.codec())
    backbone = BackboneSettings(str(tmp_path), folder_digest(tmp_path))
    settings = GeneratorSettings(backbone, "layer", models.LENGTHS, TrainingSettings(1, 1, 1, 1))

    def start(row, seed):
        return start_generator(lambda: DIALOGUES, settings, models.LENGTHS, ROWS[row], seed)

    for row, pretrained in (("bpdg", True), ("bpdg_no_pret", False), ("transformer", False)):
        assert start(row, 1).output_weight().equal(start(row, 2).output_weight()) == pretrained
    ids = models.codec().encode(list(models.texts_of(DIALOGUES)))
    vectors = learn_token_vectors(ids, models.codec().size, 32, 1)
    np.testing.assert_array_equal(start("s2s", 1).embedding.weight.detach(), vectors)
