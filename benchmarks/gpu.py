"""The GPU benchmark, at GPT-2 small's shape. It needs no DVC and no download."""

import random
import string
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import torch
import transformers

from pipeline.engine.compute import ComputeSettings
from pipeline.engine.modeling.codec import Codec
from pipeline.engine.modeling.devices import Worker
from pipeline.engine.training.loop import feed
from pipeline.engine.training.stepping import Batches, Stepper
from pipeline.records import PRESENCES, Dialogue, Profile, Turn, texts_of

from . import decoding, training
from .record import record
from .subject import BPDG, Subject
from .timing import Figures, hardware, product_rate, timed

_PAPER_BATCH, _PAPER_STEPS = 64, 400_000 * 30 // 64


def made_up_dialogues(count: int, turns: int, turn_words: int, fact_words: int) -> list[Dialogue]:
    """Words of one token each, at the lengths of a real corpus."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=4)) for _ in range(300)]

    def text(usual: int) -> str:
        return " ".join(chance.choices(words, k=chance.randint(usual // 2, usual * 3 // 2)))

    def profile() -> Profile:
        return Profile(sentences=tuple(text(fact_words) for _ in range(4)))

    def turn(index: int) -> Turn:
        return Turn(index % 2, text(turn_words), index > 0, chance.choice(PRESENCES))

    return [
        Dialogue(str(number), (profile(), profile()), tuple(map(turn, range(turns))))
        for number in range(count)
    ]


def measure(worker: Worker, batch_size: int, steps: int, **shape: Any) -> Figures:
    """`shape` shrinks the models, for a test of this code."""
    rate = product_rate(worker)
    for_model = transformers.AutoConfig.for_model
    no_dropout = dict.fromkeys(["attn_pdrop", "embd_pdrop", "resid_pdrop"], 0.0)

    def subject(config: Any, dialogues: list[Dialogue]) -> Subject:
        torch.manual_seed(0)
        stock = transformers.AutoModelForCausalLM.from_config(config)
        return Subject(stock, Codec.learn(texts_of(dialogues), 2000), dialogues, worker)

    gpt2 = for_model("gpt2", activation_function="gelu_pytorch_tanh", **no_dropout | shape)
    personachat = subject(gpt2, made_up_dialogues(batch_size * (steps + 2), 14, 12, 8))
    lccc = for_model("openai-gpt", **{"vocab_size": 13088, "n_positions": 513} | shape)
    # Paper 1: 3.5 rounds of two turns, at 7.45 characters.
    weibo = subject(lccc, made_up_dialogues(_PAPER_BATCH * 2 * steps, 7, 8, 6))
    return {
        **decoding.run(personachat, 2 * batch_size, rate, ["transformers"]),
        **training.run(personachat, batch_size, steps, rate),
        **_paper_schedule(weibo),
    }


def _paper_schedule(subject: Subject) -> Figures:
    """Through the trainer's own loader, so that packing on the host counts."""
    generator, worker = subject.generator(BPDG, "final"), subject.worker
    stepper = Stepper(generator, training.SETTINGS, worker)
    examples = generator.examples(subject.dialogues)
    steps = [range(at, at + _PAPER_BATCH) for at in range(0, len(examples), _PAPER_BATCH)]
    loader = iter(
        feed(Batches(examples, steps, generator.packer, ComputeSettings(), worker), worker)
    )
    half = len(steps) // 2
    for _round in ("warm up", "measure"):
        seconds, _ = timed(lambda: [stepper.step(batch, 1e-5) for batch in islice(loader, half)])
    return {"paper_1_schedule": {"projected_hours": seconds / half * _PAPER_STEPS / 3600}}


if __name__ == "__main__":
    if not torch.cuda.is_available():
        sys.exit("this benchmark needs a CUDA device")
    gpu = Worker.start("cuda")
    figures = measure(gpu, batch_size=32, steps=20)
    record(Path("metrics/benchmarks-gpu.json"), figures, {"hardware": hardware(gpu)})
