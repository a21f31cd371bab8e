"""The demo's test of the user's profile: some replies must name a city that only it holds."""

import re

from pipeline.records import Exchange, Profile


def names_city(text: str, profile: Profile) -> bool:
    """Whether the text has the profile's narrowest place as a whole word, in any case."""
    if not profile.places:
        return False
    # Only a Latin letter or a digit continues a word: Chinese has no spaces around a name.
    pattern = rf"(?<!\w){re.escape(profile.places[-1])}(?!\w)"
    return re.search(pattern, text, re.IGNORECASE | re.ASCII) is not None


def needs_user_city(exchange: Exchange) -> bool:
    """Whether the gold reply names the user's city and the history does not."""
    return names_city(exchange.reply.text, exchange.user) and not any(
        names_city(turn.text, exchange.user) for turn in exchange.history
    )
