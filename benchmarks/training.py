"""Supervised replies a second, optimiser included: ours against Trainer and TRL's SFTTrainer."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import islice
from statistics import median, mode
from tempfile import TemporaryDirectory
from typing import Any

import transformers
from msgspec.structs import replace

from pipeline.engine.compute import ComputeSettings
from pipeline.engine.modeling.settings import Precision
from pipeline.engine.training.settings import TrainingSettings
from pipeline.engine.training.stepping import Stepper
from pipeline.generators.inputs import EncodedDialogue
from pipeline.generators.negatives import NegativeMarker, WordFinder
from pipeline.generators.trainable import Trainable
from pipeline.records import Dialogue
from pipeline.sampling import chunks

from .subject import MLE, Subject, prompt
from .timing import DisagreementError, Figures, fastest, profile, race, timed, versus

Row = dict[str, list[int]]
Steps = list[tuple[float, float]]  # seconds and loss

_RATE, _IGNORED = 1e-5, -100
ATTENTIONS = ("sdpa", "eager")  # in bfloat16 on a CPU, transformers' default is not its fastest
COMPUTE = ComputeSettings(pass_tokens=32768)  # as the presets for a GPU have it
HAS_TRL = bool(find_spec("trl"))


def run(
    subject: Subject,
    batch_size: int,
    steps: int,
    product_rate: float | None,
    per_reply: bool = True,
) -> Figures:
    generator = subject.generator()
    batches = even_steps(generator, subject.dialogues, batch_size, steps)
    stepper = Stepper(generator, settings_in(subject.precision), subject.worker)
    ours = [timed(partial(step, stepper, batch)) for batch in batches]
    pad = subject.codec.tokenizer.id_to_token(subject.codec.turn_boundary())
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=deepcopy(subject.codec.tokenizer), pad_token=pad, eos_token=pad
    )
    peer = Peer(partial(deepcopy, subject.stock), tokenizer, subject.on_gpu, subject.is_reduced)
    by_reply = [[_reply_rows(example) for example in batch] for batch in batches]
    by_speaker = [
        list(map(dialogue_rows, batch, rows)) for batch, rows in zip(batches, by_reply, strict=True)
    ]

    figures: Figures = {}
    sizes = (batch_size, 2 * batch_size) if subject.on_gpu else (1, 2)
    if per_reply:
        figures[subject.row("train_vs_per_reply")] = against(
            ours, peer.ways(by_reply, False, sizes)
        )
    name = "train_vs_trl" if HAS_TRL else "train_vs_trainer_on_dialogues"
    ways = peer.ways(by_speaker, HAS_TRL, {*sizes, 2 * batch_size})
    figures[subject.row(name)] = against(ours, ways)
    replies = sum(len(example.replies) for example in batches[0])
    for own in figures.values():
        own["replies_a_second"] = replies / own["ours_seconds"]
    if product_rate:
        rates = [
            3 * subject.flops(len(batch.tokens.ids), batch.counts[0]) / seconds
            for batch, (seconds, _) in zip(map(generator.pack, batches[1:]), ours[1:], strict=True)
        ]
        figures["train_share_of_product_rate"] = {
            "ratio": median(rates) / product_rate,
            "profile": profile(partial(step, stepper, batches[1])),
        }
    return figures


def settings_in(precision: Precision) -> TrainingSettings:
    return TrainingSettings(1, 1, _RATE, 1, weight_decay=0.0, precision=precision)


def even_steps(
    generator: Trainable, dialogues: Sequence[Dialogue], batch_size: int, steps: int
) -> list[list[Any]]:
    """`steps`, and one to warm up. All have as many rows, as the peers' accumulation needs."""
    usual = mode(len(dialogue.turns) for dialogue in dialogues)
    examples = (generator.examples([each])[0] for each in dialogues if len(each.turns) == usual)
    whole = (e for e in examples if not any(e.context_starts) and len(set(e.speakers[1:])) == 2)
    return list(islice(chunks(whole, batch_size), steps + 1))


def against(ours: Steps, ways: Mapping[str, Callable[[int], Steps]]) -> dict[str, Any]:
    best = fastest({way: train(2)[1][0] for way, train in ways.items()})
    peer = ways[best](len(ours))
    for (_, our_loss), (_, peer_loss) in zip(ours, peer, strict=True):
        if abs(our_loss / peer_loss - 1) > 0.02:  # bfloat16 rounds, and role embeddings learn
            raise DisagreementError(f"the peer has a loss of {peer_loss}, where ours is {our_loss}")
    our_time, peer_time = (median(seconds for seconds, _ in own[1:]) for own in (ours, peer))
    return versus(our_time, peer_time, peer_settings=best)


def unlikelihood_cost(
    subject: Subject, sets: Mapping[str, Sequence[str]], find_words: WordFinder
) -> Figures:
    dialogues = subject.dialogues[:2]
    generator = subject.generator(replace(MLE, unlikelihood_weight=1.0))
    plain = generator.examples(dialogues)
    marked = list(map(NegativeMarker(sets, subject.codec, find_words).mark, dialogues, plain))
    stepper = Stepper(generator, settings_in(subject.precision), subject.worker)
    rivals = {"with": lambda: step(stepper, marked), "without": lambda: step(stepper, plain)}
    seconds, _ = race(rivals, rounds=7)
    negatives = len(generator.pack(marked).replies.negatives)
    return {
        "unlikelihood_cost": {"ratio": seconds["with"] / seconds["without"], "negatives": negatives}
    }


def step(stepper: Stepper, examples: Sequence[EncodedDialogue]) -> float:
    batches = list(stepper.model.packer(examples, COMPUTE))
    return stepper.step(batches, _RATE)["loss"].item()


def _length(row: Row) -> int:
    return len(row["input_ids"])


def reply_row(before: list[int], reply: list[int]) -> Row:
    return {"input_ids": before + reply, "labels": [_IGNORED] * len(before) + reply}


def _reply_rows(example: EncodedDialogue) -> list[Row]:
    return [reply_row(prompt(example, turn), example.targets(turn)) for turn in example.replies]


def dialogue_rows(example: EncodedDialogue, reply_rows: list[Row]) -> list[Row]:
    """A row for each speaker, with the labels of all its replies."""
    by_turn, rows = dict(zip(example.replies, reply_rows, strict=True)), []
    for _, turns in example.by_speaker(example.replies):
        labels: list[int] = []
        for turn in turns:
            labels += by_turn[turn]["labels"][len(labels) :]
        rows.append({"input_ids": by_turn[turns[-1]]["input_ids"], "labels": labels})
    return rows


class _Clock(transformers.TrainerCallback):
    def __init__(self) -> None:
        self.seconds: list[float] = []

    def on_step_begin(self, *_: Any, **__: Any) -> None:
        self._start = time.perf_counter()

    def on_step_end(self, *_: Any, **__: Any) -> None:
        timed(lambda: None)  # waits for the device
        self.seconds.append(time.perf_counter() - self._start)


@dataclass(frozen=True)
class Peer:
    """transformers' Trainer, or TRL's SFTTrainer."""

    new_model: Callable[[], Any]
    tokenizer: Any
    on_gpu: bool
    in_bfloat16: bool

    def ways(
        self, steps: Sequence[Sequence[list[Row]]], with_trl: bool, sizes: Iterable[int]
    ) -> dict[str, Callable[[int], Steps]]:
        """`steps` has the rows of each dialogue. Each way takes the number of steps to run."""
        # Sorted by length within a step, so that a pass pads little.
        rows = [sorted((row for own in each for row in own), key=_length) for each in steps]
        attentions = ATTENTIONS if self.in_bfloat16 and not self.on_gpu else ATTENTIONS[:1]
        return {
            f"batch {size}, {attention}": partial(self._train, rows, with_trl, size, attention)
            for size in sorted(sizes)
            for attention in attentions
        }

    def _train(
        self, steps: list[list[Row]], with_trl: bool, batch_size: int, attention: str, count: int
    ) -> Steps:
        rows, clock = [row for own in steps[:count] for row in own], _Clock()
        model = self.new_model()
        model.set_attn_implementation(attention)
        with TemporaryDirectory() as folder:
            options: dict[str, Any] = {
                "output_dir": folder,
                "per_device_train_batch_size": batch_size,
                "gradient_accumulation_steps": len(steps[0]) // batch_size,
                "train_sampling_strategy": "sequential",
                "num_train_epochs": 1,
                "learning_rate": _RATE,
                "lr_scheduler_type": "constant",
                "optim": "adamw_torch_fused",
                "bf16": self.in_bfloat16,
                "use_cpu": not self.on_gpu,
                "logging_steps": 1,
                "save_strategy": "no",
                "report_to": "none",
                "disable_tqdm": True,
            }
            trainer: Any
            if with_trl:
                import datasets
                import trl

                datasets.disable_progress_bars()
                config = trl.SFTConfig(activation_checkpointing=False, **options)
                data = datasets.Dataset.from_list(rows)
                trainer = trl.SFTTrainer(
                    model, config, train_dataset=data, processing_class=self.tokenizer
                )
            else:
                collator = transformers.DataCollatorForSeq2Seq(self.tokenizer)
                arguments = transformers.TrainingArguments(**options)
                trainer = transformers.Trainer(model, arguments, collator, rows)
            trainer.remove_callback(transformers.PrinterCallback)
            trainer.add_callback(clock)
            trainer.train()
        losses = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
        return list(zip(clock.seconds, losses, strict=True))
