"""Dialogues as the hashes that splitting compares, small enough to hold millions of them."""

from array import array
from collections.abc import Iterable
from functools import cached_property

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from ..records import Dialogue, Profile

# Turns shorter than this together, in bytes, may be greetings that strangers exchange as well.
SHORT = 40

_HEAD = np.dtype(
    [
        ("length", "u8"),  # in turns
        ("opening", "u8"),  # the first two turns; if they are short, with the profiles
        ("script", "u8"),  # what to know it by if all its exchanges are common
        ("profiles", "u8"),  # unordered; 0 if nobody has one
        ("person", "u8"),  # 0 without a `user_id`
        ("conversation", "u8"),  # 0 without a `conversation_id`
    ]
)


class Conversations(msgspec.Struct, dict=True):
    """Dialogues without what their copies differ in: speaker numbers, case and spacing.

    They are kept as bytes, which pass cheaply between processes and grow in place.
    """

    packed_heads: bytearray = msgspec.field(default_factory=bytearray)
    packed_turns: bytearray = msgspec.field(default_factory=bytearray)
    packed_sizes: bytearray = msgspec.field(default_factory=bytearray)

    @classmethod
    def of(
        cls, dialogues: Iterable[Dialogue], conversation_ids: Iterable[str] = ()
    ) -> "Conversations":
        heads, turns, sizes = array("Q"), array("Q"), bytearray()
        ids = iter(conversation_ids)
        for dialogue in dialogues:
            lines = [(_fold(turn.text) + "\n").encode() for turn in dialogue.turns]
            turns.extend(map(xxh3_64_intdigest, lines))
            sizes.extend([min(len(line), SHORT) for line in lines])
            heads.extend(_head(dialogue, lines, next(ids, "")))
        return cls(bytearray(heads), bytearray(turns), sizes)

    def extend(self, other: "Conversations", count: int) -> None:
        """Appends the first `count` of the other."""
        heads = other.heads[:count]
        turns = int(heads["length"].sum())
        self.packed_heads += heads.tobytes()
        self.packed_turns += other.turns[:turns].tobytes()
        self.packed_sizes += other.packed_sizes[:turns]

    def __len__(self) -> int:
        return len(self.packed_heads) // _HEAD.itemsize

    @property
    def heads(self) -> np.ndarray:
        """A row for each dialogue."""
        return np.frombuffer(self.packed_heads, _HEAD)

    @property
    def turns(self) -> np.ndarray:
        """The hash of each turn, one dialogue after another. A *place* indexes this."""
        return np.frombuffer(self.packed_turns, np.uint64)

    @property
    def sizes(self) -> np.ndarray:
        """The bytes of each turn, up to SHORT."""
        return np.frombuffer(self.packed_sizes, np.uint8)

    @cached_property
    def owners(self) -> np.ndarray:
        """The dialogue of each turn. It ends in -1, so that a step off either end is in none."""
        lengths = np.append(self.heads["length"].astype(np.intp), 1)
        return np.repeat(np.append(np.arange(len(self), dtype=np.int32), np.int32(-1)), lengths)


def _head(dialogue: Dialogue, lines: list[bytes], conversation: str) -> tuple[int, ...]:
    folded = sorted(map(_fold_profile, dialogue.profiles))
    profiles = xxh3_64_intdigest("\n".join(folded).encode()) if any(folded) else 0
    first = lines[0] + lines[1]
    if len(first) < SHORT and all(folded):
        opening = script = xxh3_64_intdigest(first, profiles)
    else:
        opening, script = xxh3_64_intdigest(first), xxh3_64_intdigest(b"".join(lines))
    return len(lines), opening, script, profiles, _hash_id(dialogue.person), _hash_id(conversation)


def _hash_id(id_: str) -> int:
    return xxh3_64_intdigest(id_.encode()) if id_ else 0


def _fold(text: str) -> str:
    return text.replace(" ", "").replace("\n", "").casefold()


def _fold_profile(profile: Profile) -> str:
    values = (profile.gender, profile.area, *profile.interests, *profile.sentences)
    return "".join(sorted(map(_fold, values)))
