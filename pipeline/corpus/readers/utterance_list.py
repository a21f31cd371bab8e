"""A bare list of utterances, as LCCC has them: two speakers take turns, and have no profiles."""

import msgspec

from ...records import Profile
from .cleaning import join_segments
from .entry import Identified, Script


def parse(content: bytes) -> Identified:
    texts = msgspec.json.decode(content, type=list[str])
    utterances = [(index % 2, join_segments(text)) for index, text in enumerate(texts)]
    return Script((Profile(), Profile()), utterances).identified()
