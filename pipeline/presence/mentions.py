"""Finds what a reply shares with a profile: places, gender words, interests and sentences."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..lexicon.function_words import FUNCTION_WORDS
from ..lexicon.pronouns import Side
from ..lexicon.stems import content_stems
from ..lexicon.words import split_words
from ..records import Language, Profile
from .gazetteer import Gazetteer
from .gender import described_side, gender_words
from .implied_gender import implying_spans, other_sex_words
from .rarity import Rarity
from .search_text import SearchText, search_key
from .settings import LabelSettings

# Strengths share one scale, on which a sentence that just reaches the threshold has 1.
_OWN_PLACE, _INTEREST, _IMPLIED_PLACE, _GENDER, _IMPLIED_GENDER = 3.0, 2.0, 1.0, 1.0, 0.5
# What comes before a place that is not the speaker's: "go to", "not in", "you are in". With 也
# ("too") or 来 ("come") it is theirs after all.
_ELSEWHERE = re.compile("(?:去[了过]?|不[在是]|离开|[你您][^我也来]*[在是回到]了?)$")
_CACHED_VALUES = 1 << 17


class Mention(NamedTuple):
    side: Side
    fact: str  # an entry of `Profile.facts`
    strength: float
    spans: tuple[range, ...]  # positions of the reply's words, the most telling span first


class MentionFinder:
    def __init__(
        self,
        language: Language,
        settings: LabelSettings,
        gazetteer: Gazetteer,
        rarity: Rarity,
    ) -> None:
        self.language = language
        self._threshold = settings.sentence_threshold
        self._gazetteer = gazetteer
        self._rarity = rarity
        # Whole profiles seldom recur, but their values do.
        cached = lru_cache(_CACHED_VALUES)
        self._place_keys = cached(self._build_place_keys)
        self._gender_keys = cached(self._build_gender_keys)
        self._gender_hint = cached(self._build_gender_hint)
        self._phrase_key = cached(self._build_phrase_key)
        self._sentence_weights = cached(self._build_sentence_weights)

    def find(self, reply: SearchText, profile: Profile, side: Side) -> Iterator[Mention]:
        """Few replies hold any of a profile's keys, so that test comes before all other work."""
        key = reply.key
        if places := [place for place in self._place_keys(profile.area) if place in key]:
            yield from self._match_area(reply, profile.area, places, side)
        for interest in profile.interests:
            phrase = self._phrase_key(interest)
            if phrase and phrase in key and (spans := tuple(reply.find(phrase))):
                yield Mention(side, f"interest: {interest}", _INTEREST, spans)
        if (hint := self._gender_hint(profile.gender)) and hint.search(key):
            yield from self._match_gender(reply, profile.gender, side)
        for sentence in profile.sentences:
            weights = self._sentence_weights(sentence)
            if not weights.keys().isdisjoint(reply.stems):
                yield from self._match_sentence(reply, sentence, weights, side)

    def _match_area(
        self, reply: SearchText, area: str, keys: list[str], side: Side
    ) -> Iterator[Mention]:
        found: dict[range, float] = {}
        for key in keys:
            for span in reply.find(key):
                before = reply.clause_before(reply.words[span.start].start)
                if side == "user" or not _ELSEWHERE.search(before):
                    found.setdefault(span, self._place_keys(area)[key])
        if found:
            yield Mention(side, f"area: {area}", sum(found.values()), tuple(found))

    def _match_gender(self, reply: SearchText, gender: str, side: Side) -> Iterator[Mention]:
        keys = [key for key in self._gender_keys(gender) if key in reply.key]
        found = dict.fromkeys(span for key in keys for span in reply.find(key))
        if spans := [span for span in found if described_side(reply, span.start, gender) == side]:
            yield Mention(side, f"gender: {gender}", _GENDER, tuple(spans))
        elif spans := list(implying_spans(reply, gender, side)):
            yield Mention(side, f"gender: {gender}", _IMPLIED_GENDER, tuple(spans))

    def _match_sentence(
        self, reply: SearchText, sentence: str, weights: dict[str, float], side: Side
    ) -> Iterator[Mention]:
        shared: dict[str, range] = {}
        for position, stem in enumerate(reply.stems):
            if stem in weights and reply.words[position].text not in FUNCTION_WORDS[self.language]:
                shared.setdefault(stem, range(position, position + 1))
        strength = math.fsum(weights[stem] for stem in shared) / self._threshold
        # "I have a dog" is all common words, yet a reply that has them all restates it.
        if strength >= 1 or len(shared) == len(weights):
            spans = tuple(shared[stem] for stem in sorted(shared, key=lambda stem: -weights[stem]))
            yield Mention(side, sentence, strength, spans)

    def _build_place_keys(self, area: str) -> dict[str, float]:
        """The area's own places come first."""
        strengths = dict.fromkeys(self._gazetteer.places(area), _OWN_PLACE)
        strengths |= dict.fromkeys(self._gazetteer.cities_within(area), _IMPLIED_PLACE)
        keys: dict[str, float] = {}
        for place, strength in strengths.items():
            if key := self._phrase_key(place):
                keys.setdefault(key, strength)
        return keys

    def _build_gender_keys(self, gender: str) -> list[str]:
        return [self._phrase_key(word) for word in gender_words(gender, self.language)]

    def _build_gender_hint(self, gender: str) -> re.Pattern[str] | None:
        """One search for every word that might state or imply the gender."""
        patterns = list(map(re.escape, self._gender_keys(gender)))
        if other_sex := other_sex_words(gender, self.language):
            patterns.append(other_sex.pattern)
        return re.compile("|".join(patterns)) if patterns else None

    def _build_phrase_key(self, phrase: str) -> str:
        """Empty for a phrase that any reply might hold."""
        key = search_key(phrase, self.language)
        return "" if not key.strip() or key.strip() in FUNCTION_WORDS[self.language] else key

    def _build_sentence_weights(self, sentence: str) -> dict[str, float]:
        stems = content_stems(split_words(sentence, self.language), self.language)
        return {stem: self._rarity[stem] for stem in stems}
