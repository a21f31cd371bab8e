"""Beam 20: ours against transformers' `generate` and CTranslate2, and what our extras cost."""

import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedTokenizerFast

from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.generators.decoder import Decoder
from pipeline.sampling import chunks

from .subject import BPDG, MLE, Subject, prompt
from .timing import DisagreementError, Figures, best_settings, profile, race, versus

Search = Callable[[Sequence[list[int]]], list[list[int]]]  # from prompts to their best replies

_BEAMS, _TOKENS = 20, 16
_ROOM = 32768  # `compute.pass_tokens`, as the presets for a GPU have it
# A fixed length, since each library has its own rule for when a search is over.
_PLAIN = DecodingSettings(_BEAMS, groups=1, min_tokens=_TOKENS, max_tokens=_TOKENS)


def run(subject: Subject, contexts: int, product_rate: float, peers: Sequence[str]) -> Figures:
    subject, chance = _never_ending(subject), random.Random(0)
    exchanges = [chance.choice(d.exchanges()) for d in chance.sample(subject.dialogues, contexts)]
    examples = subject.inputs().encode([exchange.dialogue for exchange in exchanges])
    prompts = [prompt(example, e.turn) for example, e in zip(examples, exchanges, strict=True)]
    plain = replace(_PLAIN, precision="bfloat16" if subject.on_gpu else "float32")
    variants = {
        "plain": (MLE, plain),
        "groups": (MLE, replace(plain, groups=4)),
        "groups_and_fusion": (BPDG, replace(plain, groups=4)),
    }
    if not subject.on_gpu:
        variants["bfloat16"] = (MLE, replace(plain, precision="bfloat16"))
    ours = {
        name: partial(
            Decoder(subject.generator(row), settings, subject.worker, _ROOM).candidates, exchanges
        )
        for name, (row, settings) in variants.items()
    }
    race(ours, rounds=1)  # warms up
    seconds, results = race(ours, rounds=5)
    replies = {name: [g.candidates[0].text for g in found] for name, found in results.items()}

    beam_rows = contexts * (1 + _BEAMS * (_TOKENS - 1))
    flops = subject.flops(sum(map(len, prompts)) + beam_rows, beam_rows)
    figures: Figures = {
        "decode_share_of_product_rate": {
            "ratio": flops / seconds["plain"] / product_rate,
            "profile": profile(ours["plain"]),
        },
        "groups_cost": {"ratio": seconds["groups"] / seconds["plain"]},
        "groups_and_fusion_cost": {"ratio": seconds["groups_and_fusion"] / seconds["plain"]},
    }
    if "bfloat16" in seconds:
        same = _share_equal(replies["bfloat16"], replies["plain"])
        speed_up = seconds["plain"] / seconds["bfloat16"]
        figures["decode_bfloat16_vs_float32"] = {"ratio": speed_up, "same_replies": same}

    for name in peers:
        ways = {"transformers": _transformers, "ctranslate2": _ctranslate2}[name](subject, contexts)
        few = prompts if subject.on_gpu else prompts[:2]
        best = best_settings({way: partial(search, few) for way, search in ways.items()})
        times, found = race({"ours": ours["plain"], "peer": partial(ways[best], prompts)})
        same = _share_equal(subject.codec.decode(found["peer"]), replies["plain"])
        if same < 1 and not subject.on_gpu:  # in bfloat16 near ties fall either way
            raise DisagreementError(f"{name} gives the same reply to {same:.0%} of the contexts")
        figures[f"decode_vs_{name}"] = versus(
            times["ours"],
            times["peer"],
            peer_settings=best,
            contexts=contexts,
            mean_prompt_tokens=sum(map(len, prompts)) / contexts,
            same_replies=same,
        )
    return figures


def _never_ending(subject: Subject) -> Subject:
    """CTranslate2 bans the end token before the softmax and we after it, so give it no weight."""
    stock = deepcopy(subject.stock)
    stock.config.tie_word_embeddings = False
    stock.lm_head.weight = torch.nn.Parameter(stock.lm_head.weight.detach().clone())
    with torch.no_grad():  # GPT-2's logits are all far below zero
        stock.lm_head.weight[subject.codec.turn_boundary()] = 4 * stock.lm_head.weight.mean(0)
    return replace(subject, stock=stock)


def _share_equal(first: Sequence[str], second: Sequence[str]) -> float:
    return sum(a == b for a, b in zip(first, second, strict=True)) / len(first)


def _transformers(subject: Subject, contexts: int) -> dict[str, Search]:
    device, end = subject.worker.device, subject.codec.turn_boundary()
    model = deepcopy(subject.stock).to(device, torch.bfloat16 if subject.on_gpu else None).eval()

    def search(prompts: Sequence[list[int]], batch_size: int) -> list[list[int]]:
        replies: dict[tuple[int, ...], list[int]] = {}
        for part in chunks(sorted(prompts, key=len), batch_size):
            ids = pad_sequence(list(map(torch.tensor, part)), True, -1, "left").to(device)
            output = model.generate(
                ids.clamp(min=0),
                attention_mask=ids >= 0,
                num_beams=_BEAMS,
                min_new_tokens=_TOKENS,
                max_new_tokens=_TOKENS,
                eos_token_id=end,
                pad_token_id=end,
            )
            replies |= dict(zip(map(tuple, part), output[:, -_TOKENS:].tolist(), strict=True))
        return [replies[tuple(each)] for each in prompts]

    sizes = (contexts // 4, contexts) if subject.on_gpu else (1, 2)
    return {f"batch {size}": partial(search, batch_size=size) for size in sizes}


def _ctranslate2(subject: Subject, contexts: int) -> dict[str, Search]:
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
        open_with = partial(ctranslate2.Generator, converted, compute_type="float32")
        together = open_with(inter_threads=1, intra_threads=threads)
        apart = open_with(inter_threads=threads, intra_threads=1)
    torch.set_num_threads(threads)  # it shares our OpenMP, and has just set it to one thread
    # In a batch it forces the longer prompts' tails through beam search a token at a time, and
    # counts them against the length, which changes the replies. So each batch is one prompt.
    return {
        "batch 1, threads within it": partial(search, together, 1),
        "batch 1, a batch a thread": partial(search, apart, 1),
    }
