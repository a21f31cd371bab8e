"""The layout for CUDA, run and counted on the CPU."""

import pytest
import torch
import transformers

from benchmarks.gpu import made_up_dialogues
from benchmarks.subject import BPDG, Subject
from pipeline.engine.compute import ComputeSettings
from pipeline.engine.modeling import attention, devices, shipping
from pipeline.engine.modeling.codec import Codec
from pipeline.engine.training.stepping import Batches
from pipeline.records import texts_of
from tests import models
from tests.chat_models import chat_model, write_chat_model
from tests.models import CPU


@pytest.fixture(autouse=True)
def as_on_cuda(monkeypatch):
    monkeypatch.setattr(devices, "_TAKES_PARCELS", ("cpu",))


@pytest.mark.parametrize("price", [2**23, 200])
@pytest.mark.parametrize("row", ["bpdg", "bipersona", "ttransfo_p", "s2s", "chat"])
def test_a_parcel_gives_the_same_losses_and_gradients(row, price, monkeypatch, tmp_path):
    monkeypatch.setattr(shipping, "_PRICE_OF_A_BUCKET", price)
    model = (
        chat_model(write_chat_model(tmp_path, "mistral"))
        if row == "chat"
        else models.generator(row)
    )
    batch, results = model.pack(models.encoded(model)), []
    trained = [each for each in model.parameters() if each.requires_grad]
    for own in (batch, CPU.move(batch)):
        loss, _ = model.losses(own, batch.counts)
        results.append((loss, torch.autograd.grad(loss, trained)))
    torch.testing.assert_close(*results, atol=2e-5, rtol=1e-3)


def test_a_bpdg_step_on_64_dialogues_is_one_transfer_and_under_100_attention_calls(monkeypatch):
    dialogues = made_up_dialogues(64, 7, 8, 6)  # as long as paper 1's
    codec = Codec.learn(texts_of(dialogues), 2000)
    config = transformers.GPT2Config(vocab_size=codec.size, n_embd=8, n_layer=12, n_head=1)
    model = Subject(transformers.GPT2LMHeadModel(config), codec, dialogues, CPU).generator(BPDG)
    compute, calls, attend = ComputeSettings(pass_tokens=32768), [], attention.softmax_attention
    (parcel,) = Batches(model.examples(dialogues), [range(64)], model.packer, compute, CPU)[0]
    tensors = []
    shipping.mapped(parcel, torch.Tensor, tensors.append)
    assert len(tensors) == 1
    monkeypatch.setattr(
        attention, "softmax_attention", lambda *own: calls.append(1) or attend(*own)
    )
    with torch.no_grad():
        model.losses(CPU.move(parcel), parcel.counts)
    assert 0 < len(calls) < 100
