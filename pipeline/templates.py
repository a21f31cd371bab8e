"""Filling the places of a text, such as {name}."""

import re

_PLACE = re.compile(r"\{(\w+)\}")


def fill(template: str, **parts: str) -> str:
    """In one pass, so that braces in a part stay text. Other places stay as they are."""
    return _PLACE.sub(lambda place: parts.get(place[1], place[0]), template)
