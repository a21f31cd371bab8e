"""Which split a dialogue belongs to, such that no conversation is both learnt and scored."""

from collections import defaultdict
from collections.abc import Collection

import msgspec
from xxhash import xxh3_64_intdigest

from ..records import Dialogue, Profile
from .settings import FilterSettings

SPLITS = ("train", "dev", "test", "test_biased")
_LATER_SPLITS = {"train": SPLITS[1:], "dev": SPLITS[2:], "test": (), "test_biased": ()}

# Two turns shorter than this may be greetings that strangers exchange as well.
_DISTINCTIVE_LENGTH = 40


class Conversation(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A dialogue without what its copies differ in: speaker numbers, case and spacing."""

    opening: int  # a hash that swapped, extended and repeated copies share
    speakers: int | None  # a hash of the unordered profiles; None unless both are known
    script: str  # a turn a line

    @classmethod
    def of(cls, dialogue: Dialogue) -> "Conversation":
        lines = [_fold(turn.text) + "\n" for turn in dialogue.turns]
        profiles = sorted(map(_fold_profile, dialogue.profiles))
        speakers = xxh3_64_intdigest("\n".join(profiles).encode()) if all(profiles) else None
        # Every copy has the first two turns, and only those.
        opening = (lines[0] + lines[1]).encode()
        seed = speakers if speakers and len(opening) < _DISTINCTIVE_LENGTH else 0
        return cls(xxh3_64_intdigest(opening, seed), speakers, "".join(lines))

    @property
    def keys(self) -> tuple[int, str]:
        """Copies share one of these; the second finds a greeting's copy under other profiles."""
        return self.opening, self.script[:_DISTINCTIVE_LENGTH]

    def is_copy_of(self, other: "Conversation") -> bool:
        """Given a shared key: one continues the other, or the same two people go on from it."""
        return (
            self.script.startswith(other.script)
            or other.script.startswith(self.script)
            or (self.speakers is not None and self.speakers == other.speakers)
        )


class Splitter:
    """Places dialogues one at a time. Official files come in the reverse order of SPLITS."""

    def __init__(self, official: Collection[str], settings: FilterSettings) -> None:
        self._dev_share = 0 if "dev" in official else settings.dev_share
        self._test_share = 0 if "test" in official else settings.test_share
        self._held_out: dict[int | str, list[tuple[str, Conversation]]] = defaultdict(list)

    def place(self, conversation: Conversation, file: str) -> str:
        """The split for a dialogue of that official file, or `in_<split>` to drop it."""
        for key in conversation.keys:
            for split, other in self._held_out.get(key, ()):
                if split in _LATER_SPLITS[file] and conversation.is_copy_of(other):
                    return f"in_{split}"
        if file != "train":
            for key in conversation.keys:
                self._held_out[key].append((file, conversation))
            return file
        # Test and dev take opposite ends, so that changing one share leaves the other split alone.
        position = conversation.opening / 2**64
        if position < self._test_share:
            return "test"
        return "dev" if position > 1 - self._dev_share else "train"


def _fold(text: str) -> str:
    return text.replace(" ", "").casefold()


def _fold_profile(profile: Profile) -> str:
    values = (profile.gender, profile.area, *profile.interests, *profile.sentences)
    return "".join(sorted(map(_fold, values)))
