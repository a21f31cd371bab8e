"""Ids that may stand in git: a user's own can hold a name or a phone number, and these cannot."""

import re
from hashlib import sha256

_SHOWS_OWN_ID = re.compile(r"\A[A-Za-z0-9][A-Za-z0-9_.-]*-[0-9a-fA-F]{8}(?=[~:]|\Z)")


def opaque(id_: str) -> str:
    """A dialogue's or a reply's id, hashed if it has the form `club-17-9f3a01bc`.

    Release 0.2 stored that form, so its scores and exclusions name the same dialogues still.
    """
    return _SHOWS_OWN_ID.sub(lambda found: _hashed(found[0].lower()), id_)


def dialogue_of(id_: str) -> str:
    """The opaque id that a dialogue shares with its exact copies and its replies."""
    return opaque(id_.partition(":")[0].partition("~")[0])


def person_key(person: str) -> str:
    return f"person-{_hashed(person)}"


def _hashed(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def own_id_key(own_id: str) -> str:
    """For the exclusion list, in the form of a person's key."""
    return person_key(f"id:{own_id}")
