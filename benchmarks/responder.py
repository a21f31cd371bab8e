"""The Python interface, a call at a time, against the same calls with nothing shared or kept."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling.devices import Worker
from pipeline.generators.branched.settings import BranchedSettings
from pipeline.generators.decoder import Decoder
from pipeline.generators.trainable import Trainable
from pipeline.ranking.ranker import Ranker
from pipeline.records import Dialogue, Exchange
from pipeline.responder import Responder

from .chat import ChatSubject
from .subject import BPDG, MLE, Subject
from .timing import DisagreementError, Figures, race, timed, versus

_REPLIES, _TURNS = 30, 11
_SEARCH = DecodingSettings(max_tokens=24)


def run(subject: Subject, chat: ChatSubject) -> Figures:
    rows = {"mle": MLE, "bpdg": BPDG, "bipersona": BranchedSettings(presence_weight=0.1)}
    models = {name: partial(subject.generator, row) for name, row in rows.items()}
    figures: Figures = {}
    for name, new in (models | {"chat": partial(chat.generator, False)}).items():
        figures[f"log_probs_{name}"] = _log_probs(new, subject.dialogues, subject.worker)
    talk, greedy = subject.dialogues[0], replace(_SEARCH, beams=1, groups=1)
    figures["reply_bipersona"] = _replies(models["bipersona"], talk, _SEARCH, subject.worker)
    figures["reply_chat_greedy"] = _replies(
        partial(chat.generator, False), talk, greedy, subject.worker
    )
    return figures


def _log_probs(
    new: Callable[[], Trainable], dialogues: Sequence[Dialogue], worker: Worker
) -> dict[str, float]:
    talk, last = dialogues[0], dialogues[0].turns[_TURNS]
    replies = [each.turns[_TURNS].text for each in dialogues[:_REPLIES]]
    apart = [
        Exchange(
            replace(talk, id=str(at), turns=(*talk.turns[:_TURNS], replace(last, text=text))),
            _TURNS,
        )
        for at, text in enumerate(replies)
    ]
    decoder, own = (Decoder(new(), _SEARCH, worker) for _ in range(2))
    asked = {
        "user": apart[0].user,
        "robot": apart[0].robot,
        "history": [turn.text for turn in apart[0].history],
    }

    def together() -> list[float]:
        return Responder(own, Ranker()).log_probs(**asked, replies=replies)  # type: ignore[arg-type]

    seconds, found = race({"apart": lambda: decoder.log_probs(apart), "together": together})
    if any(abs(a.log_prob - b) > 0.01 for a, b in zip(*found.values(), strict=True)):
        raise DisagreementError("replies score differently together and apart")
    return versus(seconds["together"], seconds["apart"], replies=_REPLIES)


def _replies(
    new: Callable[[], Trainable], talk: Dialogue, settings: DecodingSettings, worker: Worker
) -> dict[str, float]:
    """The mean over the turns of a conversation."""
    exchanges = talk.exchanges()[::2]
    decoder, responder = (
        Decoder(new(), settings, worker),
        Responder(Decoder(new(), settings, worker), Ranker()),
    )
    kept = afresh = 0.0
    for exchange in exchanges:
        history = [turn.text for turn in exchange.history]
        kept += timed(
            partial(responder.reply, user=exchange.user, robot=exchange.robot, history=history)
        )[0]
        unanswered = replace(talk, turns=(*exchange.history, replace(exchange.reply, text="")))
        afresh += timed(partial(decoder.candidates, [Exchange(unanswered, exchange.turn)]))[0]
    return versus(kept / len(exchanges), afresh / len(exchanges))
