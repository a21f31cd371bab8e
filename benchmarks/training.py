"""Supervised replies a second, optimiser included: ours against Trainer and TRL's SFTTrainer."""

import time
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from importlib.util import find_spec
from statistics import median, mode
from tempfile import TemporaryDirectory
from typing import Any

import transformers
from msgspec.structs import replace

from pipeline.engine.training.settings import TrainingSettings
from pipeline.engine.training.stepping import Stepper
from pipeline.generators.inputs import EncodedDialogue
from pipeline.generators.negatives import NegativeMarker, WordFinder
from pipeline.sampling import chunks

from .subject import MLE, Subject, prompt
from .timing import DisagreementError, Figures, profile, race, timed, versus

Row = dict[str, list[int]]
Steps = list[tuple[float, float]]  # seconds and loss

_RATE, _IGNORED = 1e-5, -100
SETTINGS = TrainingSettings(1, 1, _RATE, 1, weight_decay=0.0)


def run(subject: Subject, batch_size: int, steps: int, product_rate: float) -> Figures:
    # Dialogues of one length give every step as many rows, which the peers' accumulation needs.
    usual = mode(len(dialogue.turns) for dialogue in subject.dialogues)
    generator = subject.generator()
    examples = generator.examples([d for d in subject.dialogues if len(d.turns) == usual])
    whole = (e for e in examples if not any(e.context_starts) and len(set(e.speakers[1:])) == 2)
    batches = list(chunks(whole, batch_size))[: steps + 1]  # the first step warms up

    stepper = Stepper(generator, SETTINGS, subject.worker)
    ours = [timed(partial(_step, stepper, batch)) for batch in batches]
    packed = [generator.pack(batch) for batch in batches]
    rates = [
        3 * subject.flops(len(batch.tokens.ids), batch.counts[0]) / seconds
        for batch, (seconds, _) in zip(packed[1:], ours[1:], strict=True)
    ]
    figures: Figures = {"train_share_of_product_rate": {"ratio": median(rates) / product_rate}}
    replies = batch_size * (usual - 1)

    def against(name: str, ways: Mapping[str, Callable[[int], Steps]]) -> None:
        tried = {way: train(2)[1][0] for way, train in ways.items()}
        print("  tried", {way: round(seconds, 2) for way, seconds in tried.items()}, flush=True)
        best = min(tried, key=tried.__getitem__)
        peer = ways[best](len(batches))
        for (_, our_loss), (_, peer_loss) in zip(ours, peer, strict=True):
            if abs(our_loss / peer_loss - 1) > 0.02:  # our role embeddings learn too
                raise DisagreementError(f"{name}: a loss of {peer_loss}, where ours is {our_loss}")
        our_time, peer_time = (median(s for s, _ in own[1:]) for own in (ours, peer))
        figures[f"train_vs_{name}"] = versus(
            our_time, peer_time, peer_settings=best, replies_a_second=replies / our_time
        )

    def ways(rows_of: Callable[[EncodedDialogue], list[Row]], with_trl: bool, *sizes: int) -> Any:
        # Sorted by length within a step, so that a pass pads little.
        rows = [sorted((r for e in b for r in rows_of(e)), key=_length) for b in batches]
        return {f"batch {size}": partial(_peer, subject, rows, size, with_trl) for size in sizes}

    sizes = (batch_size, 2 * batch_size) if subject.on_gpu else (1, 2)
    against("per_reply", ways(_reply_rows, False, *sizes))
    has_trl = bool(find_spec("trl"))
    dialogue_ways = ways(_dialogue_rows, has_trl, *sizes, 2 * batch_size)
    against("trl" if has_trl else "trainer_on_dialogues", dialogue_ways)
    figures["train_share_of_product_rate"]["profile"] = profile(partial(_step, stepper, batches[1]))
    return figures


def unlikelihood_cost(
    subject: Subject, sets: Mapping[str, Sequence[str]], find_words: WordFinder
) -> Figures:
    dialogues = subject.dialogues[:2]
    generator = subject.generator(replace(MLE, unlikelihood_weight=1.0))
    plain = generator.examples(dialogues)
    marked = list(map(NegativeMarker(sets, subject.codec, find_words).mark, dialogues, plain))
    stepper = Stepper(generator, SETTINGS, subject.worker)
    rivals = {"with": lambda: _step(stepper, marked), "without": lambda: _step(stepper, plain)}
    seconds, _ = race(rivals, rounds=7)
    negatives = len(generator.pack(marked).replies.negatives)
    return {
        "unlikelihood_cost": {"ratio": seconds["with"] / seconds["without"], "negatives": negatives}
    }


def _step(stepper: Stepper, examples: Sequence[EncodedDialogue]) -> float:
    return stepper.step([stepper.model.pack(examples)], _RATE)["loss"].item()


def _length(row: Row) -> int:
    return len(row["input_ids"])


def _reply_rows(example: EncodedDialogue) -> list[Row]:
    rows = []
    for turn in example.replies:
        before, (boundary, *reply) = prompt(example, turn), example.turns[turn]
        labels = [_IGNORED] * len(before) + [*reply, boundary]
        rows.append({"input_ids": [*before, *reply, boundary], "labels": labels})
    return rows


def _dialogue_rows(example: EncodedDialogue) -> list[Row]:
    """A row for each speaker, with the labels of all its replies."""
    by_turn, rows = dict(zip(example.replies, _reply_rows(example), strict=True)), []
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


def _peer(
    subject: Subject, steps: Sequence[list[Row]], batch_size: int, with_trl: bool, count: int
) -> Steps:
    """The first `count` steps with Trainer, or with TRL's SFTTrainer."""
    rows, clock = [row for step in steps[:count] for row in step], _Clock()
    pad = subject.codec.tokenizer.id_to_token(subject.codec.turn_boundary())
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=deepcopy(subject.codec.tokenizer), pad_token=pad, eos_token=pad
    )
    model = deepcopy(subject.stock)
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
            "bf16": subject.on_gpu,
            "use_cpu": not subject.on_gpu,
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
            trainer = trl.SFTTrainer(model, config, train_dataset=data, processing_class=tokenizer)
        else:
            collator = transformers.DataCollatorForSeq2Seq(tokenizer)
            arguments = transformers.TrainingArguments(**options)
            trainer = transformers.Trainer(model, arguments, collator, rows)
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.add_callback(clock)
        trainer.train()
    losses = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
    return list(zip(clock.seconds, losses, strict=True))
