"""The conversations behind a list's entries, as `templates/lists.js` reads them."""

from collections.abc import Iterable
from typing import Any

from ...records import Exchange
from ...sets import in_order


def dialogues_of(exchanges: Iterable[Exchange]) -> dict[str, Any]:
    """Each once, by its id, up to its last turn that is shown."""
    latest = {exchange.dialogue.id: exchange for exchange in in_order(exchanges)}
    return {
        name: {
            "profiles": [profile.facts() for profile in own.dialogue.profiles],
            "turns": [(turn.speaker, turn.text) for turn in (*own.history, own.reply)],
        }
        for name, own in latest.items()
    }
