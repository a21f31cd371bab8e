"""A trained system outside the pipeline: replies, and the likelihood of replies."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from .classifiers.scoring import Relevance, load_relevance, score_candidates
from .corpus.readers.cleaning import GivenProfile, clean_profile, collapse_spaces
from .decoding.decoder import Decoder
from .decoding.settings import DecodingSettings
from .errors import InputError, require_format
from .evaluation.selection import Rule
from .evaluation.signals import add_word_signals
from .generator.folder import load_generator
from .modeling.devices import Worker
from .records import PRESENCES, Candidate, Dialogue, Exchange, Language, Presence, Profile, Turn
from .responder_folder import FORMAT_VERSION, RELEVANCE, SETTINGS
from .sampling import chunks

ProfileLike = Profile | Mapping[str, Any] | Sequence[str] | None

_ROBOT = 1  # and the user is speaker 0


class Answer(NamedTuple):
    candidates: list[tuple[float, Candidate]]  # each with its score, the reply first
    presence_weights: tuple[float, ...]  # alpha, beta, gamma; empty if the system has none

    @property
    def text(self) -> str:
        return self.candidates[0][1].text


class Responder:
    def __init__(
        self, decoder: Decoder, relevance: Relevance | None, rule: Rule, language: Language | None
    ) -> None:
        """Only a rule with weights needs the language."""
        self._decoder, self._relevance, self._rule = decoder, relevance, rule
        self._language = language

    @classmethod
    def load(cls, folder: str | Path, device: str = "auto") -> "Responder":
        """Open a folder of `models/PRESET/responders`. It needs nothing outside that folder."""
        folder = Path(folder)
        if not (folder / SETTINGS).is_file():
            raise InputError(
                f"{folder} has no {SETTINGS}; a run leaves a folder for each system in "
                f"models/PRESET/responders"
            )
        settings = json.loads((folder / SETTINGS).read_bytes())
        require_format(f"{folder}: a responder", settings["format"], FORMAT_VERSION)
        relevance = load_relevance(folder / RELEVANCE) if settings["cmim"] else None
        decoding = DecodingSettings(**settings["decoding"])
        decoder = Decoder(load_generator(folder), decoding, Worker.start(device))
        return cls(decoder, relevance, Rule.read(settings["rule"]), settings.get("language"))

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
        generations = self._decoder.generate(exchanges, force)
        if self._relevance:
            worker = self._decoder.worker
            generations = score_candidates(self._relevance, exchanges, generations, worker, force)
        if self._rule.weights and self._language:
            generations = add_word_signals(exchanges, generations, self._language)
        scored = [(self._rule.score(each), each) for each in generations[0].candidates]
        return Answer(sorted(scored, key=lambda pair: -pair[0]), generations[0].presence_weights)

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
        inputs = self._decoder.generator.inputs
        limit = inputs.lengths.turn
        for ids in inputs.codec.encode([e.reply.text for e in exchanges]):
            if len(ids) > limit:  # the score of its first part would pass for that of the whole
                raise InputError(f"a reply has {len(ids)} tokens; this model reads up to {limit}")
        parts = chunks(exchanges, self._decoder.settings.batch_size)
        return [log_prob for part in parts for log_prob, _ in self._decoder.score_gold(part)]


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
    return list(map(collapse_spaces, texts))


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
