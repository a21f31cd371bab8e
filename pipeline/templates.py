"""Filling the places of a text, such as {name}."""

import re

_PLACE = re.compile(r"\{(\w+)\}")


def fill(template: str, **parts: str) -> str:
    """In one pass, so that braces in a part stay text. Other places stay as they are."""
    return _PLACE.sub(lambda place: parts.get(place[1], place[0]), template)


def fill_value(template: str, value: str, **parts: str) -> str:
    """{v} is the value, and {a} the value after its English article."""
    article = "an" if value[:1].lower() in "aeiou" else "a"
    return fill(template, v=value, a=f"{article} {value}", **parts)
