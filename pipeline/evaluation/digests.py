"""What identifies a test set in git, where its text cannot be kept."""

from collections.abc import Iterable
from hashlib import sha256

import msgspec

from ..records import Exchange

_REPLY_DIGITS = 8


def set_digest(exchanges: Iterable[Exchange]) -> str:
    in_order = sorted(exchanges, key=lambda exchange: exchange.id)
    return sha256(b"".join(map(_content, in_order))).hexdigest()


def reply_digests(exchanges: Iterable[Exchange]) -> dict[str, str]:
    """By id. They tell which replies two sets share: an id leaves out the system message."""
    return {own.id: sha256(_content(own)).hexdigest()[:_REPLY_DIGITS] for own in exchanges}


def _content(exchange: Exchange) -> bytes:
    """The id, profiles, history and gold reply. Labels enter no score, so they stay out."""
    reply = exchange.reply
    history = [(turn.speaker == reply.speaker, turn.text) for turn in exchange.history]
    profiles = exchange.user.facts(), exchange.robot.facts()
    return msgspec.json.encode((exchange.id, profiles, history, reply.text))
