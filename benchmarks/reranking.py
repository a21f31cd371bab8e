"""Twenty candidates a context: our matcher against sentence-transformers' CrossEncoder."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F

from pipeline.classifiers.inputs import Question, encode_questions
from pipeline.classifiers.settings import ClassifierLengths
from pipeline.engine.modeling.backbone import Backbone
from pipeline.engine.modeling.devices import Worker
from pipeline.engine.modeling.settings import BackboneSettings
from pipeline.engine.training.settings import TrainingSettings
from pipeline.engine.training.stepping import Stepper
from pipeline.ranking.relevance.inputs import pack
from pipeline.ranking.relevance.matcher import Matcher
from pipeline.ranking.relevance.training import FALSE_REPLIES, rank_figures, with_false_replies
from pipeline.records import Dialogue, Exchange
from pipeline.sampling import chunks, sample

from .timing import Figures, best_settings, race, versus

_MINILM = BackboneSettings(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
_TRAINING = TrainingSettings(epochs=1, batch_size=4, learning_rate=1e-4, warmup_steps=8)
_TIMED, _TRAINED, _TESTED = 8, 320, 150  # contexts


def run(train: Sequence[Dialogue], test: Sequence[Dialogue], worker: Worker) -> Figures:
    from sentence_transformers import CrossEncoder

    torch.manual_seed(0)
    ours = Matcher(Backbone.start(_MINILM, "classifier", list), ClassifierLengths())
    peer = CrossEncoder(_MINILM.name, revision=_MINILM.commit, num_labels=1, device="cpu")
    taught, asked = _draw(train, _TRAINED), _draw(test, _TESTED)
    replies = with_false_replies(asked, FALSE_REPLIES, 0)
    _train_both(ours, peer, taught, worker)

    timed = asked[:_TIMED], replies[:_TIMED]
    pairs = _pairs(ours, *timed)
    ways = {f"batch {n}": partial(peer.predict, pairs, batch_size=n) for n in (4, 20, 64)}
    best = best_settings(ways)
    seconds, _ = race({"ours": partial(ours.match, *timed, worker), "peer": ways[best]})

    scores = {
        "ours": ours.match(asked, replies, worker)[0][:, 1],
        "peer": peer.predict(_pairs(ours, asked, replies), batch_size=20, convert_to_tensor=True),
    }
    hits = {
        f"{name}_hits_at_1": rank_figures(own.view(len(asked), -1))["hits_at_1"]
        for name, own in scores.items()
    }
    sizes = {"trained_contexts": len(taught), "tested_contexts": len(asked)}
    figures = versus(seconds["ours"], seconds["peer"], peer_settings=best, **hits, **sizes)
    return {"rerank_vs_cross_encoder": figures}


def _draw(dialogues: Sequence[Dialogue], count: int) -> list[Exchange]:
    return sample((e for each in dialogues for e in each.exchanges()), count, 0, lambda e: e.id)


def _pairs(
    ours: Matcher, exchanges: Sequence[Exchange], replies: Sequence[Sequence[str]]
) -> list[tuple[str, str]]:
    """For the peer, each candidate with a context of the lengths that we read."""
    codec = ours.backbone.codec
    examples = encode_questions([Question(e, e.turn, []) for e in exchanges], codec, ours.lengths)
    contexts = [
        codec.tokenizer.decode(e.context[1:-1], skip_special_tokens=False) for e in examples
    ]
    return [
        (context, reply) for context, own in zip(contexts, replies, strict=True) for reply in own
    ]


def _train_both(ours: Matcher, peer: Any, taught: Sequence[Exchange], worker: Worker) -> None:
    """The same examples, false replies, order, optimiser and schedule, and no dropout."""
    stepper, model = Stepper(ours, _TRAINING, worker), peer.model.eval()
    optimizer = torch.optim.AdamW(
        model.parameters(), weight_decay=_TRAINING.weight_decay, fused=True
    )
    steps = list(chunks(taught, _TRAINING.batch_size))
    for step, exchanges in enumerate(steps, 1):
        optimizer.param_groups[0]["lr"] = rate = _TRAINING.rate(step, len(steps))
        stepper.step([pack([ours.encode([e], [[e.reply.text]]) for e in exchanges])], rate)
        texts = [exchange.reply.text for exchange in exchanges]
        for true, exchange in enumerate(exchanges):
            pairs = _pairs(ours, [exchange], [texts])
            scores = model(**peer.tokenizer(pairs, padding=True, return_tensors="pt")).logits[:, 0]
            (F.cross_entropy(scores, torch.tensor(true)) / len(exchanges)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), _TRAINING.clip_norm)
        optimizer.step()
        optimizer.zero_grad()
