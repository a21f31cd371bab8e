"""CUDA against the CPU. Seeded weights and nothing to download, so it runs on a bare GPU host."""

from copy import deepcopy

import pytest
import torch
import transformers
from pytest import approx

from benchmarks.gpu import made_up_chat, made_up_dialogues
from benchmarks.subject import BPDG, MLE, Subject
from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling.codec import Codec
from pipeline.engine.modeling.devices import Worker
from pipeline.engine.training.loop import Run, train
from pipeline.engine.training.settings import TrainingSettings
from pipeline.engine.training.stepping import Stepper
from pipeline.generators.branched.settings import BranchedSettings
from pipeline.generators.decoder import Decoder
from pipeline.records import texts_of

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
BIPERSONA = BranchedSettings(presence_weight=0.1)
CHAT = "chat"
# On the CPU too, so that these tests stay in working order between runs on a GPU.
pytestmark = [
    pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)]),
    pytest.mark.parametrize(
        "row", [MLE, BPDG, BIPERSONA, CHAT], ids=["mle", "bpdg", "bipersona", "chat"]
    ),
]

DIALOGUES = made_up_dialogues(8, 5, 6, 4)
CPU = Worker(torch.device("cpu"))


def generator(row):
    torch.manual_seed(0)
    if row is CHAT:
        shape = {"num_hidden_layers": 2, "hidden_size": 128, "intermediate_size": 128}
        shape |= {"num_attention_heads": 4, "num_key_value_heads": 2, "vocab_size": 2000}
        return made_up_chat(DIALOGUES, CPU, **shape).generator(train=True)
    codec = Codec.learn(texts_of(DIALOGUES), 1000)
    config = transformers.GPT2Config(vocab_size=codec.size, n_embd=128, n_layer=2, n_head=2)
    return Subject(transformers.GPT2LMHeadModel(config), codec, DIALOGUES, CPU).generator(row)


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("bfloat16", 0.03)])
def test_training_follows_the_cpu(row, device, precision, tolerance, tmp_path):
    curves = []
    for worker, own in ((CPU, "float32"), (Worker.start(device), precision)):
        model, settings = generator(row), TrainingSettings(3, 4, 1e-3, 2, precision=own)
        examples = model.examples(DIALOGUES)
        curve = train(model, examples, examples, Run("test", settings, 0, tmp_path, worker))
        curves.append([point["loss"] for point in curve])
    assert curves[1] == approx(curves[0], rel=tolerance)
    assert curves[1][-1] < curves[1][0]


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("bfloat16", 0.02)])
def test_decoding_follows_the_cpu(row, device, precision, tolerance):
    model, exchanges, scores = generator(row), DIALOGUES[0].exchanges(), []
    for worker, own in ((CPU, "float32"), (Worker.start(device), precision)):
        settings = DecodingSettings(max_tokens=6, no_repeat_ngram=2, precision=own)
        found = Decoder(deepcopy(model), settings, worker).candidates(exchanges)
        scores.append([s for g in found for s in (g.gold_log_prob, g.candidates[0].log_prob)])
    assert scores[1] == approx(scores[0], rel=tolerance)


def test_a_step_never_waits_for_the_device(row, device):
    if device == "cpu":
        pytest.skip("only CUDA runs ahead of the host")
    model = generator(row)
    stepper = Stepper(model, TrainingSettings(1, 8, 1e-3, 1), Worker.start(device))
    batches = [model.pack(model.examples(DIALOGUES))]
    stepper.step(batches, 1e-3)
    torch.cuda.set_sync_debug_mode("error")
    try:
        terms = stepper.step(batches, 1e-3)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert terms["loss"].isfinite()
