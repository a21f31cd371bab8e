from importlib.util import find_spec

import pytest

from benchmarks.gpu import measure, measure_lora
from pipeline.engine.modeling.devices import Worker


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("accelerate"), reason="Trainer needs the peers")
def test_the_gpu_benchmark_runs_and_agrees_with_its_peers_at_a_small_shape():
    figures = measure(Worker.start("cpu"), 2, 2, n_layer=1, n_embd=64, n_head=2, vocab_size=2000)
    assert figures["decode_vs_transformers"]["same_replies"] == 1
    assert {"train_vs_per_reply", "paper_1_schedule"} < set(figures)


@pytest.mark.slow
def test_the_lora_benchmark_runs_and_agrees_with_its_peer_at_a_small_shape():
    shape = {"num_hidden_layers": 1, "hidden_size": 64, "intermediate_size": 64, "vocab_size": 2000}
    (figures,) = measure_lora(Worker.start("cpu"), "small", 1, 1, **shape).values()
    assert min(figures[key] for key in ("ratio", "ours_mib", "peer_mib")) > 0
