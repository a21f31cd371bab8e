"""A trained system outside the pipeline: replies, and the likelihood of replies."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from .corpus.readers.cleaning import GivenProfile, clean_profile, clean_text
from .engine.modeling.devices import Worker
from .engine.modeling.integrity import require_intact
from .errors import CutWarning, InputError
from .generators.decoder import Decoder
from .generators.folder import load_generator
from .ranking.ranker import Ranker
from .records import PRESENCES, Candidate, Dialogue, Exchange, Presence, Profile, Turn
from .responder_folder import read_responder

ProfileLike = Profile | Mapping[str, Any] | Sequence[str] | None

_ROBOT = 1  # and the user is speaker 0


class Answer(NamedTuple):
    candidates: list[tuple[float, Candidate]]  # each with its score, the reply first
    presence_weights: tuple[float, ...]  # alpha, beta, gamma; empty if the system has none

    @property
    def text(self) -> str:
        return self.candidates[0][1].text


class Responder:
    def __init__(self, decoder: Decoder, ranker: Ranker) -> None:
        self._decoder, self._ranker = decoder, ranker
        decoder.keep_last_context()

    @classmethod
    def load(cls, folder: str | Path, device: str = "auto") -> "Responder":
        """Open a folder of `models/PRESET/responders`. Only an adapter's base lies outside it."""
        decoding, ranker = read_responder(Path(folder), device)
        if ranker.relevance:  # which opens only with the first reply
            require_intact(ranker.relevance)
        return cls(Decoder(load_generator(Path(folder)), decoding, Worker.start(device)), ranker)

    def reply(
        self,
        *,
        user: ProfileLike,
        robot: ProfileLike,
        history: Sequence[str],
        force: Presence | None = None,
    ) -> str:
        """The robot's next turn. The speakers of `history` alternate, and the user speaks last."""
        return self.answer(user=user, robot=robot, history=history, force=force).text

    def answer(
        self,
        *,
        user: ProfileLike,
        robot: ProfileLike,
        history: Sequence[str],
        force: Presence | None = None,
    ) -> Answer:
        """As `reply`, with all the candidates."""
        if force not in (None, *PRESENCES):
            raise InputError(f"force must be one of {', '.join(PRESENCES)}, not {force!r}")
        exchanges = [_exchange(user, robot, history, "")]
        generations = self._decoder.candidates(exchanges, force)
        (generation,) = self._ranker.with_signals(exchanges, generations, force)
        answer = Answer(self._ranker.rank(generation.candidates), generation.presence_weights)
        self._warn_of_cuts(exchanges[0])
        if answer.candidates[0][1].is_cut:
            _warn(f"the reply is cut at {self._decoder.settings.max_tokens} tokens")
        return answer

    def log_probs(
        self,
        *,
        user: ProfileLike,
        robot: ProfileLike,
        history: Sequence[str],
        replies: Sequence[str],
    ) -> list[float]:
        """The natural log of each reply's probability, its end token included."""
        exchanges = [
            _exchange(user, robot, history, reply, name=str(index))
            for index, reply in enumerate(_texts(replies, "replies"))
        ]
        inputs = self._decoder.model.inputs
        limit = inputs.lengths.turn
        for ids in inputs.codec.encode([e.reply.text for e in exchanges]):
            if len(ids) > limit:  # the score of its first part would pass for that of the whole
                raise InputError(f"a reply has {len(ids)} tokens; this model reads up to {limit}")
        for exchange in exchanges[:1]:
            self._warn_of_cuts(exchange)
        return self._decoder.rival_log_probs(exchanges)

    def _warn_of_cuts(self, exchange: Exchange) -> None:
        model = self._decoder.model
        texts = [exchange.robot.text, exchange.user.text, exchange.history[-1].text]
        robot, user, turn = map(len, model.inputs.codec.encode(texts))
        lengths, read = model.inputs.lengths, model.settings.profile_count
        for name, size in [("robot", robot), ("user", user)][:read]:
            if size > lengths.profile:
                _warn(f"the {name}'s profile has {size} tokens; the first {lengths.profile} count")
        if turn > lengths.turn:
            _warn(f"the last turn has {turn} tokens; the last {lengths.turn} count")


def _warn(message: str) -> None:
    warnings.warn(message, CutWarning, stacklevel=2)


def _exchange(
    user: ProfileLike, robot: ProfileLike, history: Sequence[str], reply: str, name: str = ""
) -> Exchange:
    if not (said := _texts(history, "history")):
        raise InputError("history needs at least the user's turn")
    turns = [Turn((len(said) - 1 - index) % 2, text) for index, text in enumerate(said)]
    profiles = _profile(user, "user"), _profile(robot, "robot")
    return Exchange(Dialogue(name, profiles, (*turns, Turn(_ROBOT, reply))), len(said))


def _texts(texts: Sequence[str], name: str) -> list[str]:
    if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"{name} must be a list of strings")
    return list(map(clean_text, texts))


def _profile(given: ProfileLike, name: str) -> Profile:
    if isinstance(given, Profile):
        return given
    try:
        return clean_profile(msgspec.convert(given, GivenProfile))
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(
            f"{name}: {error}; a profile is a list of sentences, or a mapping with any of gender, "
            f"area, interests and sentences"
        ) from None
