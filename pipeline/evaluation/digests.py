"""What identifies a test set in git, where its text cannot be kept."""

from collections.abc import Iterable
from hashlib import sha256

import msgspec

from ..records import Exchange


def set_digest(exchanges: Iterable[Exchange]) -> str:
    """Covers ids, profiles, histories and gold replies. Labels enter no score, so they stay out."""
    digest = sha256()
    for exchange in sorted(exchanges, key=lambda exchange: exchange.id):
        reply = exchange.reply
        history = [(turn.speaker == reply.speaker, turn.text) for turn in exchange.history]
        profiles = exchange.user.facts(), exchange.robot.facts()
        digest.update(msgspec.json.encode((exchange.id, profiles, history, reply.text)))
    return digest.hexdigest()
