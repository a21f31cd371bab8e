"""Twenty candidates a context: our one pass against sentence-transformers' CrossEncoder."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch

from pipeline.classifiers.inputs import Question
from pipeline.classifiers.model import Classifier, ranking_losses
from pipeline.classifiers.relevance import relevance_questions, score_candidates
from pipeline.classifiers.settings import ClassifierLengths
from pipeline.modeling.backbone import Backbone
from pipeline.modeling.devices import Worker
from pipeline.modeling.settings import BackboneSettings
from pipeline.records import Candidate, Dialogue, Generation
from pipeline.sampling import chunks
from pipeline.training.settings import TrainingSettings
from pipeline.training.stepping import Stepper

from .timing import Figures, best_settings, race, versus

_MINILM = BackboneSettings(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
_TRAINING = TrainingSettings(epochs=1, batch_size=4, learning_rate=1e-4, warmup_steps=8)
_TIMED, _TRAINED, _TESTED = 8, 320, 150  # contexts
_TRAINING_NEGATIVES = 3


def run(train: Sequence[Dialogue], test: Sequence[Dialogue], worker: Worker) -> Figures:
    from sentence_transformers import CrossEncoder

    torch.manual_seed(0)
    ours = Classifier(Backbone.start(_MINILM, "classifier", list), 2, ClassifierLengths(), True)
    peer = CrossEncoder(_MINILM.name, revision=_MINILM.commit, num_labels=2, device="cpu")
    lessons = relevance_questions(lambda: train, "train", _TRAINED, _TRAINING_NEGATIVES, 0)
    asked = relevance_questions(lambda: test, "test", _TESTED, 19, 0)
    _train_both(ours, peer, lessons, worker)

    timed = [
        q._replace(turns_seen=q.exchange.turn - 1) for q in asked[:_TIMED]
    ]  # as CMIM sees them
    generations = [
        Generation("", tuple(Candidate(r, 0, 1) for r in q.replies), 0, 1) for q in timed
    ]
    ways = {
        f"batch {n}": partial(peer.predict, _pairs(ours, timed), batch_size=n) for n in (4, 20, 64)
    }
    best = best_settings(ways)
    score = partial(score_candidates, ours, [q.exchange for q in timed], generations, worker)
    seconds, _ = race({"ours": score, "peer": ways[best]})

    whole = [question._replace(turns_seen=question.exchange.turn) for question in asked]
    logits = {
        "ours": ours.log_probs(ours.encode(whole), worker),
        "peer": peer.predict(_pairs(ours, whole), batch_size=20, convert_to_tensor=True),
    }
    hits = {f"{name}_hits_at_1": _hits_at_1(own, len(whole)) for name, own in logits.items()}
    sizes = {"trained_contexts": len(lessons), "tested_contexts": len(whole)}
    figures = versus(seconds["ours"], seconds["peer"], peer_settings=best, **hits, **sizes)
    return {"rerank_vs_cross_encoder": figures}


def _pairs(ours: Classifier, questions: Sequence[Question]) -> list[tuple[str, str]]:
    """For the peer, each candidate with the very context that we read."""
    decode = partial(ours.backbone.codec.tokenizer.decode, skip_special_tokens=False)
    contexts = [decode(example.context[1:-1]) for example in ours.encode(questions)]
    return [(c, reply) for c, q in zip(contexts, questions, strict=True) for reply in q.replies]


def _train_both(ours: Classifier, peer: Any, lessons: Sequence[Question], worker: Worker) -> None:
    """The same examples, order, loss, optimiser and schedule, and no dropout."""
    stepper, model = Stepper(ours, _TRAINING, worker), peer.model.eval()
    optimizer = torch.optim.AdamW(
        model.parameters(), weight_decay=_TRAINING.weight_decay, fused=True
    )
    steps = list(chunks(lessons, _TRAINING.batch_size))
    for step, questions in enumerate(steps, 1):
        optimizer.param_groups[0]["lr"] = rate = _TRAINING.rate(step, len(steps))
        stepper.step([ours.pack(ours.encode(questions))], rate)
        for question in questions:
            inputs = peer.tokenizer(_pairs(ours, [question]), padding=True, return_tensors="pt")
            logits, labels = model(**inputs).logits, torch.tensor(question.labels)
            (torch.add(*ranking_losses(logits, labels, 1)) / len(questions)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), _TRAINING.clip_norm)
        optimizer.step()
        optimizer.zero_grad()


def _hits_at_1(logits: torch.Tensor, contexts: int) -> float:
    margins = (logits[:, 1] - logits[:, 0]).view(contexts, -1)
    return (margins[:, 0] > margins[:, 1:].amax(1)).double().mean().item()
