"""Beam 20: ours against transformers' `generate` and CTranslate2, and what our extras cost."""

import random
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedTokenizerFast

from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling.codec import Codec
from pipeline.engine.modeling.devices import Worker
from pipeline.generators.decoder import Decoder
from pipeline.generators.settings import ModelSettings
from pipeline.generators.trainable import Trainable
from pipeline.records import Dialogue, Exchange
from pipeline.sampling import chunks

from .subject import BPDG, MLE, Subject, prompt
from .timing import DisagreementError, Figures, Work, best_settings, profile, race, versus

Search = Callable[[Sequence[list[int]]], list[list[int]]]  # from prompts to their best replies

_BEAMS, _TOKENS = 20, 16
ROOM = 32768  # `compute.pass_tokens`, as the presets for a GPU have it
# A fixed length, since each library has its own rule for when a search is over.
PLAIN = DecodingSettings(_BEAMS, groups=1, min_tokens=_TOKENS, max_tokens=_TOKENS)


class _Task(NamedTuple):
    subject: Subject
    exchanges: list[Exchange]
    prompts: list[list[int]]

    @classmethod
    def draw(cls, subject: Subject, contexts: int) -> "_Task":
        exchanges = draw_exchanges(subject.dialogues, contexts)
        examples = subject.inputs().encode([exchange.dialogue for exchange in exchanges])
        prompts = [prompt(example, e.turn) for example, e in zip(examples, exchanges, strict=True)]
        return cls(_never_ending(subject), exchanges, prompts)

    def ours(self, row: ModelSettings = MLE, **changes: Any) -> Work:
        settings = replace(replace(PLAIN, precision=self.subject.precision), **changes)
        return warm_search(
            self.subject.generator(row), settings, self.subject.worker, self.exchanges
        )

    def peer(self, name: str) -> dict[str, Search]:
        subject = self.subject
        if name == "ctranslate2":
            return _ctranslate2(subject, "float32")
        dtype = torch.bfloat16 if subject.is_reduced else None
        model = deepcopy(subject.stock).to(subject.worker.device, dtype)
        return generate_ways(model, [subject.codec.turn_boundary()], len(self.prompts))


def draw_exchanges(dialogues: Sequence[Dialogue], count: int) -> list[Exchange]:
    chance = random.Random(0)
    return [chance.choice(each.exchanges()) for each in chance.sample(dialogues, count)]


def warm_search(
    model: Trainable, settings: DecodingSettings, worker: Worker, exchanges: Sequence[Exchange]
) -> Work:
    decoder = Decoder(model, settings, worker, ROOM)

    def search() -> list[str]:
        return [each.candidates[0].text for each in decoder.candidates(exchanges)]

    search()
    return search


def costs(subject: Subject, contexts: int, product_rate: float) -> Figures:
    task = _Task.draw(subject, contexts)
    ours = {
        "plain": task.ours(),
        "groups": task.ours(groups=4),
        "groups_and_fusion": task.ours(BPDG, groups=4),
    }
    seconds, _ = race(ours, rounds=5)
    beam_rows = contexts * (1 + _BEAMS * (_TOKENS - 1))
    flops = subject.flops(sum(map(len, task.prompts)) + beam_rows, beam_rows)
    return {
        "decode_share_of_product_rate": {
            "ratio": flops / seconds["plain"] / product_rate,
            "profile": profile(ours["plain"]),
        },
        "groups_cost": {"ratio": seconds["groups"] / seconds["plain"]},
        "groups_and_fusion_cost": {"ratio": seconds["groups_and_fusion"] / seconds["plain"]},
    }


def run(subject: Subject, contexts: int, peers: Sequence[str]) -> Figures:
    task, figures = _Task.draw(subject, contexts), {}
    ours = task.ours()
    for name in peers:
        own = against(ours, task.peer(name), task.prompts, subject.codec, subject.on_gpu)
        if (
            same := own["same_replies"]
        ) < 1 and not subject.is_reduced:  # where near ties fall either way
            raise DisagreementError(f"{name} gives the same reply to {same:.0%} of the contexts")
        figures[subject.row(f"decode_vs_{name}")] = own
    return figures


def against(
    ours: Work, ways: Mapping[str, Search], prompts: list[list[int]], codec: Codec, on_gpu: bool
) -> dict[str, Any]:
    few = prompts if on_gpu else prompts[:2]
    best = best_settings({way: partial(search, few) for way, search in ways.items()})
    seconds, found = race({"ours": ours, "peer": partial(ways[best], prompts)})
    return versus(
        seconds["ours"],
        seconds["peer"],
        peer_settings=best,
        contexts=len(prompts),
        mean_prompt_tokens=sum(map(len, prompts)) / len(prompts),
        same_replies=share_equal(codec.decode(found["peer"]), found["ours"]),
    )


def at_the_fastest(subject: Subject, contexts: int, judged: int) -> Figures:
    """Each side in int8, and on `judged` contexts what each precision does to the replies."""
    task, wide = (_Task.draw(subject, count) for count in (contexts, judged))
    ways = _ctranslate2(task.subject, "int8")
    figures = {
        f"decode_{name}vs_ctranslate2_int8": against(
            task.ours(precision=precision), ways, task.prompts, subject.codec, False
        )
        for name, precision in (("", "int8"), ("bfloat16_", "bfloat16"))
    }
    best = ways[figures["decode_vs_ctranslate2_int8"]["peer_settings"]]
    replies = {"ctranslate2_int8": best(wide.prompts)}
    for precision in ("float32", "bfloat16", "int8"):
        settings = replace(PLAIN, precision=precision)
        decoder = Decoder(wide.subject.generator(), settings, subject.worker, ROOM)
        found = (own for part in chunks(wide.exchanges, contexts) for own in decoder.search(part))
        replies[precision] = [own.hypotheses[0].tokens for own in found]
    scores = {name: _mean_log_prob(wide, own) for name, own in replies.items()}
    for name in ("bfloat16", "int8", "ctranslate2_int8"):
        figures[f"replies_in_{name}"] = {
            "same_as_float32": share_equal(replies[name], replies["float32"]),
            "log_prob_lost": scores["float32"] - scores[name],
            "contexts": judged,
        }
    return figures


@torch.no_grad()
def _mean_log_prob(task: _Task, replies: list[list[int]]) -> float:
    """Of a reply, by the stock model in float32."""
    total = 0.0
    for before, reply in zip(task.prompts, replies, strict=True):
        output = task.subject.stock(torch.tensor([before + reply[:-1]]), logits_to_keep=len(reply))
        total += output.logits[0].log_softmax(1)[range(len(reply)), reply].sum().item()
    return total / len(replies)


def _never_ending(subject: Subject) -> Subject:
    """CTranslate2 bans the end token before the softmax and we after it, so give it no weight."""
    stock = deepcopy(subject.stock)
    stock.config.tie_word_embeddings = False
    stock.lm_head.weight = torch.nn.Parameter(stock.lm_head.weight.detach().clone())
    with torch.no_grad():  # GPT-2's logits are all far below zero
        stock.lm_head.weight[subject.codec.turn_boundary()] = 4 * stock.lm_head.weight.mean(0)
    return replace(subject, stock=stock)


def share_equal(first: Sequence[Any], second: Sequence[Any]) -> float:
    return sum(a == b for a, b in zip(first, second, strict=True)) / len(first)


def generate_ways(model: Any, ends: list[int], contexts: int) -> dict[str, Search]:
    device = model.eval().device

    def search(prompts: Sequence[list[int]], batch_size: int, attention: str) -> list[list[int]]:
        model.set_attn_implementation(attention)
        replies: dict[tuple[int, ...], list[int]] = {}
        for part in chunks(sorted(prompts, key=len), batch_size):
            ids = pad_sequence(list(map(torch.tensor, part)), True, -1, "left").to(device)
            output = model.generate(
                ids.clamp(min=0),
                attention_mask=ids >= 0,
                num_beams=_BEAMS,
                min_new_tokens=_TOKENS,
                max_new_tokens=_TOKENS,
                eos_token_id=ends,
                pad_token_id=ends[0],
            )
            replies |= dict(zip(map(tuple, part), output[:, -_TOKENS:].tolist(), strict=True))
        return [replies[tuple(each)] for each in prompts]

    if device.type == "cuda":
        ways = [(contexts // 4, "sdpa"), (contexts, "sdpa")]
    else:
        ways = [(1, "sdpa"), (2, "sdpa")] + [(1, "eager")] * (model.dtype == torch.bfloat16)
    return {f"batch {n}, {name}": partial(search, batch_size=n, attention=name) for n, name in ways}


def _ctranslate2(subject: Subject, precision: str) -> dict[str, Search]:
    import ctranslate2

    tokenizer, threads = subject.codec.tokenizer, torch.get_num_threads()
    end = subject.codec.turn_boundary()

    def search(generator: Any, batch_size: int, prompts: Sequence[list[int]]) -> list[list[int]]:
        found = generator.generate_batch(
            [list(map(tokenizer.id_to_token, each)) for each in prompts],
            max_batch_size=batch_size,
            beam_size=_BEAMS,
            min_length=_TOKENS,
            max_length=_TOKENS,
            end_token=[end],
            include_prompt_in_result=False,
        )
        return [each.sequences_ids[0] for each in found]

    with TemporaryDirectory() as folder:
        subject.stock.save_pretrained(folder)
        special = dict.fromkeys(["bos_token", "eos_token", "unk_token"], "<|endoftext|>")
        PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
        converted = ctranslate2.converters.TransformersConverter(folder).convert(f"{folder}/ct2")
        open_with = partial(ctranslate2.Generator, converted, compute_type=precision)
        together = open_with(inter_threads=1, intra_threads=threads)
        apart = open_with(inter_threads=threads, intra_threads=1)
    torch.set_num_threads(threads)  # it shares our OpenMP, and has just set it to one thread
    # In a batch it forces the longer prompts' tails through beam search a token at a time, and
    # counts them against the length, which changes the replies. So each batch is one prompt.
    return {
        "batch 1, threads within it": partial(search, together, 1),
        "batch 1, a batch a thread": partial(search, apart, 1),
    }
