"""Embeddings of a speaker's gender, area and interests (paper 1, eq. 5)."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from ...engine.modeling.backbone import zero_embedding
from ...records import Profile

_INTERESTS = 3
_MAX_VALUES = 5000
_MIN_COUNT = 2  # rarer values train the row for unknown ones
_KEYS = ("gender", "area", "interest")


def _values(profile: Profile) -> list[tuple[str, str]]:
    province = next(iter(profile.places), "")
    interests = [("interest", interest) for interest in profile.interests[:_INTERESTS] or [""]]
    return [("gender", profile.gender), ("area", province), *interests]


def common_values(profiles: Iterable[Profile]) -> list[str]:
    counts = Counter(
        f"{key}={value}" for profile in profiles for key, value in _values(profile) if value
    )
    return [name for name, count in counts.most_common(_MAX_VALUES) if count >= _MIN_COUNT]


class AttributeTable:
    """A row for each common value, and for each key one for missing and one for unknown."""

    def __init__(self, values: Sequence[str]) -> None:
        names = [*_KEYS, *(f"{key}=" for key in _KEYS), *values]
        self._rows = {name: row for row, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self._rows)

    def rows(self, profile: Profile) -> list[int]:
        """Gender, area and three interests, with -1 for each interest that is not there."""
        rows = [
            self._rows.get(f"{key}={value}", self._rows[key]) for key, value in _values(profile)
        ]
        return rows + [-1] * (2 + _INTERESTS - len(rows))


class SpeakerEmbedding(nn.Module):
    def __init__(self, table: AttributeTable, width: int) -> None:
        super().__init__()
        self.attributes = zero_embedding(len(table), width)
        self.sentences = nn.Parameter(torch.zeros(width, width))

    def forward(self, rows: Tensor, mean_words: Tensor) -> Tensor:
        """[speakers, 5] rows and their sentences' mean word embedding to [speakers, width]."""
        is_there = (rows >= 0)[:, :, None]
        embedded = self.attributes(rows.clamp(min=0)) * is_there
        interests = embedded[:, 2:].sum(1) / is_there[:, 2:].sum(1)
        return embedded[:, :2].sum(1) + interests + mean_words @ self.sentences
