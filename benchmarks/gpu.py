"""The GPU benchmark, at the shapes of GPT-2 small and Llama 3. It needs no DVC and no download."""

import gc
import random
import string
import sys
from copy import deepcopy
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import torch
import transformers

from pipeline.engine.modeling.codec import Codec
from pipeline.engine.modeling.devices import Worker
from pipeline.engine.modeling.settings import Precision
from pipeline.engine.training.loop import feed
from pipeline.engine.training.stepping import Batches, Stepper
from pipeline.generators.prompt import PROMPTS
from pipeline.records import PRESENCES, Dialogue, Profile, Turn, texts_of

from . import chat, decoding, training
from .record import record
from .subject import BPDG, Subject
from .timing import Figures, hardware, product_rate, timed

_PAPER_BATCH, _PAPER_STEPS = 64, 400_000 * 30 // 64
_LLAMA_KEYS = ("num_hidden_layers", "hidden_size", "intermediate_size", "tie_word_embeddings")
_LLAMAS = {  # with the dialogues of a step
    "1b": (dict(zip(_LLAMA_KEYS, (16, 2048, 8192, True), strict=True)), 16),
    "8b": (dict(zip(_LLAMA_KEYS, (32, 4096, 14336, False), strict=True)), 4),
}
_TEMPLATE = (
    "{% for m in messages %}[CLS]{{ m.role }}: {{ m.content }}[SEP]{% endfor %}"
    "{% if add_generation_prompt %}[CLS]assistant:{% endif %}"
)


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
    precision: Precision = "bfloat16" if worker.device.type == "cuda" else "float32"
    for_model = transformers.AutoConfig.for_model
    no_dropout = dict.fromkeys(["attn_pdrop", "embd_pdrop", "resid_pdrop"], 0.0)

    def subject(config: Any, dialogues: list[Dialogue]) -> Subject:
        torch.manual_seed(0)
        stock = transformers.AutoModelForCausalLM.from_config(config)
        codec = Codec.learn(texts_of(dialogues), 2000)
        # Our search would skip the ids that have no text, and a peer's would not.
        codec.tokenizer.add_tokens([f"<{id_}>" for id_ in range(codec.size, config.vocab_size)])
        return Subject(stock, codec, dialogues, worker, precision)

    gpt2 = for_model("gpt2", activation_function="gelu_pytorch_tanh", **no_dropout | shape)
    personachat = subject(gpt2, made_up_dialogues(batch_size * (steps + 2), 14, 12, 8))
    lccc = for_model("openai-gpt", **{"vocab_size": 13088, "n_positions": 513} | shape)
    # Paper 1: 3.5 rounds of two turns, at 7.45 characters.
    weibo = subject(lccc, made_up_dialogues(_PAPER_BATCH * 2 * steps, 7, 8, 6))
    return {
        **decoding.costs(personachat, 2 * batch_size, rate),
        **decoding.run(personachat, 2 * batch_size, ["transformers"]),
        **training.run(personachat, batch_size, steps, rate),
        **_paper_schedule(weibo),
    }


def measure_lora(worker: Worker, name: str, batch_size: int, steps: int, **shape: Any) -> Figures:
    dialogues = made_up_dialogues(batch_size * (steps + 2), 14, 12, 8)
    return chat.lora(made_up_chat(dialogues, worker, **shape), batch_size, steps, f"lora_{name}")


def made_up_chat(dialogues: list[Dialogue], worker: Worker, **shape: Any) -> chat.ChatSubject:
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=Codec.learn([*texts_of(dialogues), *[PROMPTS["en"]] * 9], 2000).tokenizer,
        eos_token="[SEP]",
        pad_token="[SEP]",
        chat_template=_TEMPLATE,
    )
    usual = {"vocab_size": 128256, "num_attention_heads": 32, "num_key_value_heads": 8}
    config = transformers.AutoConfig.for_model("llama", **usual | shape)
    return chat.ChatSubject(partial(_seeded, config, worker.device), tokenizer, dialogues, worker)


def _seeded(config: Any, device: torch.device) -> Any:
    gc.collect()  # the model before may be as large
    torch.manual_seed(0)
    with device:
        return transformers.AutoModelForCausalLM.from_config(deepcopy(config), dtype=torch.bfloat16)


def _paper_schedule(subject: Subject) -> Figures:
    """Through the trainer's own loader, so that packing on the host counts."""
    generator, worker = subject.generator(BPDG, "final"), subject.worker
    stepper = Stepper(generator, training.settings_in(subject.precision), worker)
    examples = generator.examples(subject.dialogues)
    steps = [range(at, at + _PAPER_BATCH) for at in range(0, len(examples), _PAPER_BATCH)]
    loader = iter(
        feed(Batches(examples, steps, generator.packer, training.COMPUTE, worker), worker)
    )
    half = len(steps) // 2
    for _round in ("warm up", "measure"):
        seconds, _ = timed(lambda: [stepper.step(batch, 1e-5) for batch in islice(loader, half)])
    return {"paper_1_schedule": {"projected_hours": seconds / half * _PAPER_STEPS / 3600}}


if __name__ == "__main__":
    if not torch.cuda.is_available():
        sys.exit("this benchmark needs a CUDA device")
    gpu = Worker.start("cuda")
    path, setting = Path("metrics/benchmarks-gpu.json"), {"hardware": hardware(gpu)}
    record(path, measure(gpu, batch_size=32, steps=20), setting)
    for size, (llama, step_dialogues) in _LLAMAS.items():
        record(path, measure_lora(gpu, size, step_dialogues, steps=5, **llama), setting)
