import os
import pickle
from dataclasses import replace

import pytest
import torch
from pytest import approx

from pipeline.engine.compute import ComputeSettings
from pipeline.engine.training.loop import Run, train
from pipeline.engine.training.settings import TrainingSettings
from pipeline.engine.training.stepping import Batches, Stepper
from pipeline.engine.training.store import stored
from pipeline.errors import InputError
from tests import models
from tests.models import CPU

SETTINGS = TrainingSettings(4, 2, 0.003, 2, dropout=0.1)
COMPUTE = ComputeSettings(checkpoint_seconds=0)


class KilledError(Exception):
    pass


def trained(folder, settings=SETTINGS, packs=None, dev=slice(None), compute=COMPUTE):
    """`packs` ends the run after that many batches."""
    model = models.generator("bpdg")
    examples, pack, calls = models.encoded(model), model.pack, iter(range(packs or 10**6))

    def pack_until_killed(part):
        if next(calls, None) is None:
            raise KilledError
        return pack(part)

    model.pack = pack_until_killed
    folder.mkdir(exist_ok=True)
    learnt = examples if dev == slice(None) else examples[:1]
    curve = train(model, learnt, examples[dev], Run("bpdg", settings, 0, folder, CPU, compute))
    return model, curve


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
@pytest.mark.parametrize("damaged", [0, 1, 2])
def test_a_resumed_run_ends_as_an_unbroken_one(optimizer, damaged, tmp_path, capsys):
    settings = replace(SETTINGS, optimizer=optimizer)
    whole, whole_curve = trained(tmp_path / "whole", settings)
    with pytest.raises(KilledError):
        trained(tmp_path / "broken", settings, packs=2 + 5)  # dev is packed first
    for path in sorted((tmp_path / "broken").glob("state-*"), reverse=True)[:damaged]:
        os.truncate(path, path.stat().st_size // 2)
    resumed, curve = trained(tmp_path / "broken", settings)
    said = capsys.readouterr().err
    assert said.count("is damaged") == damaged
    assert (f"Resuming from step {5 - damaged}" in said) == (damaged < 2)
    assert curve == whole_curve
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)


def test_the_weights_kept_are_the_best_on_dev(tmp_path):
    settings = replace(SETTINGS, epochs=40, learning_rate=0.02, evaluations=10)
    model, curve = trained(tmp_path, settings, dev=slice(1, 2))
    dev = [row["loss"] for row in curve if row["split"] == "dev"]
    assert min(dev) < dev[-1] - 0.1  # it overfits its one dialogue
    final = Stepper(model, settings, CPU).measure([model.pack(models.encoded(model)[1:2])])
    assert final["loss"].item() == approx(min(dev))


@pytest.mark.parametrize("limit", [{"micro_batch_size": 1}, {"pass_tokens": 1}])
def test_smaller_passes_do_not_change_the_result(limit, tmp_path):
    settings = replace(SETTINGS, batch_size=3, dropout=0.0)
    _, whole = trained(tmp_path / "a", settings)
    _, split = trained(tmp_path / "b", settings, compute=ComputeSettings(**limit))
    assert [row["loss"] for row in split] == approx([row["loss"] for row in whole], abs=1e-3)


def test_a_loss_that_turns_nan_stops_the_run_before_it_is_saved(tmp_path):
    with pytest.raises(InputError, match="not finite"):
        trained(tmp_path, replace(SETTINGS, learning_rate=1e30))


@pytest.mark.parametrize("row", ["bpdg", "ttransfo_p", "s2s"])
def test_bfloat16_gives_nearly_the_same_loss_and_gradients(row):
    results = []
    for precision in ("float32", "bfloat16"):
        model = models.generator(row, disturb=False)
        batch = model.pack(models.encoded(model))
        with CPU.autocast(precision):
            loss, _ = model.losses(batch, batch.counts)
        loss.backward()
        results.append((loss.item(), torch.cat([p.grad.flatten() for p in model.parameters()])))
    assert results[1][0] == approx(results[0][0], rel=0.02)
    assert torch.cosine_similarity(results[0][1], results[1][1], 0) > 0.99


def test_the_noam_schedule_peaks_after_its_warm_up():
    noam = TrainingSettings(1, 1, 0.5, 100, schedule="noam")
    assert [noam.rate(step, 10**6) for step in (10, 100, 400)] == approx([0.05, 0.5, 0.25])


def test_stored_examples_read_back_across_batches(tmp_path):
    model = models.generator("ttransfo")
    examples = models.encoded(model) * 700
    mapped = stored(tmp_path / "examples", model.example, examples, CPU)
    assert len(mapped) == 2100
    assert all(mapped[index] == examples[index] for index in (0, 1023, 1024, 2099))


@pytest.mark.parametrize("row", ["bipersona", "bpdg", "ttransfo_p", "s2s"])
def test_a_loader_process_gets_neither_the_model_nor_a_copy_of_the_examples(row, tmp_path):
    """Where processes are spawned, as on Windows, their dataset is pickled."""
    model = models.generator(row)
    examples = stored(tmp_path / "examples", model.example, models.encoded(model) * 500, CPU)
    batches = Batches(examples, [[0, 1]], model.packer, COMPUTE, CPU)
    assert len(pickled := pickle.dumps(batches)) < 2000
    assert pickle.loads(pickled)[0][0].counts == batches[0][0].counts


def test_a_frozen_weight_is_left_alone():
    model = models.generator("mle")
    frozen = model.backbone.model.transformer.wpe.weight.requires_grad_(False)
    before, batch = frozen.clone(), model.pack(models.encoded(model))
    Stepper(model, SETTINGS, CPU).step([batch], 0.1)
    assert frozen.equal(before)


def test_muons_products_in_float32_give_torchs_own_update(monkeypatch):
    results = []
    for has_bfloat16 in (True, False):
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda has=has_bfloat16: has)
        model = models.generator("mle")
        stepper = Stepper(model, replace(SETTINGS, optimizer="muon", dropout=0.0), CPU)
        stepper.step([model.pack(models.encoded(model))], 0.01)
        results.append(model.state_dict())
    torch.testing.assert_close(*results, atol=5e-4, rtol=0)
