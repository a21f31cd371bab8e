"""A chat model in bfloat16: LoRA against TRL with PEFT, and beam 20 against `generate`."""

import gc
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, get_peft_model

from pipeline.engine.modeling.devices import Worker
from pipeline.engine.training.stepping import Stepper
from pipeline.generators.chat.base import Base
from pipeline.generators.chat.codec import ChatCodec
from pipeline.generators.chat.model import Chat
from pipeline.generators.chat.settings import ChatSettings, LoraSettings
from pipeline.records import Dialogue

from . import decoding, training
from .subject import LENGTHS
from .timing import Figures, Work, profile, timed
from .training import HAS_TRL, Peer, Steps

_LORA = LoraSettings()


@dataclass(frozen=True)
class ChatSubject:
    new_model: Callable[[], Any]  # the same weights at each call, in bfloat16
    tokenizer: Any
    dialogues: Sequence[Dialogue]
    worker: Worker

    @classmethod
    def of_hub(
        cls, name: str, commit: str, dialogues: Sequence[Dialogue], worker: Worker
    ) -> "ChatSubject":
        new_model = partial(_from_hub, name, commit)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=commit)
        return cls(new_model, tokenizer, dialogues, worker)

    @property
    def on_gpu(self) -> bool:
        return self.worker.device.type == "cuda"

    def generator(self, train: bool) -> Chat:
        codec, settings = ChatCodec(self.tokenizer, (), ""), ChatSettings(train=train, lora=_LORA)
        return Chat(self.new_model(), codec, Base("", None, False), settings, LENGTHS)


def _from_hub(name: str, commit: str) -> Any:
    loader = transformers.AutoModelForCausalLM
    return loader.from_pretrained(name, revision=commit, dtype=torch.bfloat16)


def lora(subject: ChatSubject, batch_size: int, steps: int, name: str = "lora") -> Figures:
    batches = training.even_steps(subject.generator(False), subject.dialogues, batch_size, steps)
    subject = replace(subject, dialogues=())
    rows = [[training.dialogue_rows(each, _reply_rows(each)) for each in own] for own in batches]
    peer = Peer(partial(_with_adapter, subject.new_model), subject.tokenizer, subject.on_gpu, True)
    ways = peer.ways(rows, HAS_TRL, {2 * batch_size, batch_size, 1 + (batch_size - 1) // 4})

    figures = training.against(_ours(subject, batches), ways)
    figures["replies_a_second"] = sum(len(e.replies) for e in batches[0]) / figures["ours_seconds"]
    figures["ours_mib"] = _peak_mib(partial(_ours, subject, batches[:2]), subject.on_gpu)
    figures["peer_mib"] = _peak_mib(partial(ways[figures["peer_settings"]], 2), subject.on_gpu)
    training.step(stepper := _stepper(subject), batches[0])
    figures["profile"] = profile(partial(training.step, stepper, batches[1]))
    return {f"{name}_vs_{'trl' if HAS_TRL else 'trainer'}": figures}


def _stepper(subject: ChatSubject) -> Stepper:
    worker = Worker.start(subject.worker.device.type)  # this may be a new process
    return Stepper(subject.generator(True), training.settings_in("bfloat16"), worker)


def _ours(subject: ChatSubject, batches: Sequence[Any]) -> Steps:
    stepper = _stepper(subject)
    return [timed(partial(training.step, stepper, batch)) for batch in batches]


def _reply_rows(example: Any) -> list[training.Row]:
    return [training.reply_row(example.prompts[t], example.answers[t]) for t in example.replies]


def _with_adapter(new_model: Callable[[], Any]) -> Any:
    config = LoraConfig(
        task_type="CAUSAL_LM", r=_LORA.rank, lora_alpha=_LORA.alpha, target_modules="all-linear"
    )
    return get_peft_model(new_model(), config)


def _peak_mib(work: Work, on_gpu: bool) -> float:
    """Of the device's tensors, or of a whole process that does nothing else."""
    if on_gpu:
        gc.collect()
        torch.cuda.reset_peak_memory_stats()
        work()
        return torch.cuda.max_memory_allocated() / 2**20
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_resident_mib, work).result()


def _resident_mib(work: Work) -> float:
    work()
    # getrusage would give the parent's peak, which a new process inherits.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def decode(subject: ChatSubject, contexts: int) -> Figures:
    model, exchanges = (
        subject.generator(False),
        decoding.draw_exchanges(subject.dialogues, contexts),
    )
    inputs = model.inputs
    examples: Any = inputs.encode([each.dialogue for each in exchanges])
    prompts = [own.prompts[each.turn] for own, each in zip(examples, exchanges, strict=True)]
    settings = replace(decoding.PLAIN, precision="bfloat16")
    ours = decoding.warm_search(model, settings, subject.worker, exchanges)
    stock = subject.new_model().to(subject.worker.device)
    ways = decoding.generate_ways(stock, [inputs.boundary], contexts)
    figures = decoding.against(ours, ways, prompts, inputs.reply_codec, subject.on_gpu)
    return {"chat_decode_vs_transformers": figures | {"profile": profile(ours)}}
