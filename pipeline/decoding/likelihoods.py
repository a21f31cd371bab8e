"""The likelihood of gold replies, and what it loses when a stranger takes the user's place."""

import random
from collections.abc import Sequence
from dataclasses import replace

from ..records import Exchange, Likelihood, Profile
from .decoder import Decoder


def strangers_among(exchanges: Sequence[Exchange]) -> list[Profile]:
    return list(dict.fromkeys(exchange.user for exchange in exchanges if exchange.user.text))


def likelihoods(
    decoder: Decoder, strangers: Sequence[Profile], exchanges: Sequence[Exchange]
) -> list[Likelihood]:
    about_user = (exchange for exchange in exchanges if exchange.reply.presence == "user")
    swaps = {e.id: swap for e in about_user if (swap := with_stranger(e, strangers))}
    own = dict(zip((e.id for e in exchanges), decoder.score_gold(exchanges), strict=True))
    # A generator that never sees the user's profile would compute the same again.
    if swaps and decoder.generator.architecture.profiles_needed == 2:
        swapped = dict(zip(swaps, decoder.score_gold(list(swaps.values())), strict=True))
    else:
        swapped = {id_: own[id_] for id_ in swaps}
    return [
        Likelihood(id_, log_prob, length, swapped[id_][0] if id_ in swapped else None)
        for id_, (log_prob, length) in own.items()
    ]


def with_stranger(exchange: Exchange, strangers: Sequence[Profile]) -> Exchange | None:
    """The same stranger for every system, and for all of a speaker's replies."""
    dialogue, robot = exchange.dialogue, exchange.reply.speaker
    name = f"{dialogue.id}/{robot}"
    drawn = random.Random(name).sample(strangers, min(3, len(strangers)))
    if not (stranger := next((each for each in drawn if each not in dialogue.profiles), None)):
        return None
    profiles = (stranger, exchange.robot) if robot else (exchange.robot, stranger)
    return Exchange(replace(dialogue, id=name, profiles=profiles), exchange.turn)
