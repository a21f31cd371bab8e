"""The likelihood of gold replies, and what it loses when a stranger takes the user's place."""

import random
from collections.abc import Sequence
from dataclasses import replace

from ..records import Exchange, Likelihood, Profile
from .protocols import Scorer

_DRAWS = 10


def strangers_among(exchanges: Sequence[Exchange]) -> list[Profile]:
    """Each persona once, though a corpus may give its facts in several orders."""
    return list({_persona(e.user): e.user for e in exchanges if e.user.text}.values())


def _persona(profile: Profile) -> frozenset[str]:
    return frozenset(fact.casefold().rstrip(" .") for fact in profile.facts())


def _is_stranger(profile: Profile, speakers: Sequence[Profile]) -> bool:
    """No speaker in another order, or with some facts left out or added."""
    facts = _persona(profile)
    return not any(own <= facts or facts <= own for own in map(_persona, speakers) if own)


def likelihoods(
    scorer: Scorer, strangers: Sequence[Profile], exchanges: Sequence[Exchange]
) -> list[Likelihood]:
    about_user = (exchange for exchange in exchanges if exchange.reply.presence == "user")
    swaps = {e.id: swap for e in about_user if (swap := with_stranger(e, strangers))}
    own = scorer.log_probs(exchanges)
    swapped = {each.exchange: each.log_prob for each in own if each.exchange in swaps}
    if swaps and scorer.reads_user:  # or else it would compute the same again
        scored = scorer.log_probs(list(swaps.values()))
        swapped = {id_: each.log_prob for id_, each in zip(swaps, scored, strict=True)}
    return [replace(each, swapped_log_prob=swapped.get(each.exchange)) for each in own]


def with_stranger(exchange: Exchange, strangers: Sequence[Profile]) -> Exchange | None:
    """The same stranger for every system, and for all of a speaker's replies."""
    dialogue, robot = exchange.dialogue, exchange.reply.speaker
    name = f"{dialogue.id}/{robot}"
    drawn = random.Random(name).sample(strangers, min(_DRAWS, len(strangers)))
    if not (stranger := next((p for p in drawn if _is_stranger(p, dialogue.profiles)), None)):
        return None
    profiles = (stranger, exchange.robot) if robot else (exchange.robot, stranger)
    return Exchange(replace(dialogue, id=name, profiles=profiles), exchange.turn)
