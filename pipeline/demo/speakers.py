"""The demo's speakers: random profiles, and the words that fill a phrasing's slots for them."""

from collections.abc import Iterator
from itertools import zip_longest
from random import Random
from typing import Literal, NamedTuple
from zlib import crc32

from ..records import Profile
from .wording import Wording

Split = Literal["train", "dev", "test"]

# A profile's checksum picks its split, so no size or seed can put one speaker in two of them.
_SPLIT_BY_CHECKSUM: tuple[Split, ...] = ("train", "train", "train", "dev", "test")


class Speaker(NamedTuple):
    gender: str
    person: str
    title: str
    city: str
    region: str
    interests: tuple[str, ...]
    interest: str  # the one that comes up in conversation
    other_interest: str
    category: str

    @property
    def profile(self) -> Profile:
        return Profile(self.gender, f"{self.region}, {self.city}", self.interests)


class Population:
    def __init__(self, wording: Wording, rng: Random) -> None:
        self._wording = wording
        self._rng = rng
        self._genders = list(wording.persons_of)
        self._cities = list(wording.region_of)
        self._interests = list(wording.category_of)

    def unlike(self, speaker: Speaker, listener: Speaker) -> Speaker:
        """Someone whose values make a wrong guess about the speaker, and name neither's own."""
        taken = (speaker.city, listener.city, *speaker.interests, *listener.interests)
        return self._speaker(
            self._rng.choice([gender for gender in self._genders if gender != speaker.gender]),
            self._rng.choice([city for city in self._cities if city not in taken]),
            self._rng.sample([each for each in self._interests if each not in taken], 2),
        )

    def pairs(self, split: Split) -> Iterator[tuple[Speaker, Speaker]]:
        """Endless pairs from different cities. The first ones cover every city and interest."""
        members = self._members(split)
        for first in members:
            yield first, next(second for second in members if second.city != first.city)

    def _members(self, split: Split) -> Iterator[Speaker]:
        cities = self._rng.sample(self._cities, len(self._cities))
        interests = self._rng.sample(self._interests, len(self._interests))
        for city, interest in zip_longest(cities, interests, fillvalue=""):
            yield self._member(split, city, interest)
        while True:
            yield self._member(split)

    def _member(self, split: Split, wanted_city: str = "", wanted_interest: str = "") -> Speaker:
        while True:
            gender = self._rng.choice(self._genders)
            city = wanted_city or self._rng.choice(self._cities)
            interests = self._rng.sample(self._interests, self._rng.choice((2, 3)))
            if wanted_interest and wanted_interest not in interests:
                interests[0] = wanted_interest
            checksum = crc32(" ".join([gender, city, *sorted(interests)]).encode())
            if _SPLIT_BY_CHECKSUM[checksum % len(_SPLIT_BY_CHECKSUM)] == split:
                return self._speaker(gender, city, interests)

    def _speaker(self, gender: str, city: str, interests: list[str]) -> Speaker:
        return Speaker(
            gender=gender,
            person=self._rng.choice(self._wording.persons_of[gender]),
            title=self._wording.title_of[gender],
            city=city,
            region=self._wording.region_of[city],
            # Sorted, so that an interest's place in the profile does not say which one comes up.
            interests=tuple(sorted(interests)),
            interest=interests[0],
            other_interest=interests[1],
            category=self._wording.category_of[interests[0]],
        )
