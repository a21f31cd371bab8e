"""What a file holds and what the filter would make of it, with nothing written."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import msgspec

from ..records import Dialogue, Profile, Turn
from .language import is_mostly_chinese
from .readers import open_corpus
from .readers.entry import Broken, Entry
from .readers.sections import refuse_marks, split_named
from .screening import has_facts, profile_of, profile_rule, screen
from .settings import SIDES, FilterSettings, Sides
from .shards import shards_of, stem_of

_BATCH_RECORDS = 1024
_LANGUAGE_SAMPLE = 2000  # dialogues
_SHOWN_FAULTS = 5


@dataclass(frozen=True)
class Example:
    id: str
    line: int
    profiles: list[Profile]
    turns: tuple[Turn, ...]
    person: str


@dataclass
class Survey:
    format: str
    dialogues: int = 0  # every record that was read, even a broken one
    utterances: int = 0
    replies: int = 0  # gold ones
    dyadic: int = 0
    complete: int = 0  # dyadic, with two complete profiles
    sides: Sides = "none"  # how many speakers have any fact, in at least half of the dyadic ones
    is_chinese: bool = False
    is_partial: bool = False  # the file goes on beyond the limit
    kept: int = 0
    dropped: dict[str, int] = field(default_factory=dict)  # by reason
    ignored: dict[str, int] = field(default_factory=dict)  # by kind
    sections: tuple[str, ...] = ()  # the splits that the file holds; all of them are counted
    faults: list[str] = field(default_factory=list)  # of the first broken records
    first: Example | None = None


def survey(
    path: Path,
    settings: FilterSettings,
    profiles_path: Path | None = None,
    kept: list[Dialogue] | None = None,
) -> Survey:
    """Reads no further than `settings.max_train_dialogues` records, and fills `kept` if given."""
    limit = settings.max_train_dialogues
    corpus = open_corpus(path, settings.columns, profiles_path, limit=limit and limit + 1)
    records, tally = corpus.records(), _Tally(Survey(corpus.format), settings)
    wanted = islice(records, limit)
    while batch := list(islice(wanted, _BATCH_RECORDS)):
        screened = screen(batch, path.name, settings)
        tally.reasons.update(screened.reasons)
        if kept is not None:
            kept += msgspec.json.Decoder(Dialogue).decode_lines(screened.dialogues)
        for line, (id_, entry) in batch:
            tally.add(id_, line, entry)
    ignored = tally.ignored + corpus.ignored
    if not corpus.sections and split_named(stem_of(shards_of(path)[0])) in (None, "train"):
        refuse_marks(path, ignored)
    return replace(
        tally.result(),
        is_partial=next(records, None) is not None,
        ignored=dict(ignored.most_common()),
        sections=corpus.sections,
    )


class _Tally:
    def __init__(self, found: Survey, settings: FilterSettings) -> None:
        self.reasons: Counter[str] = Counter()
        self.ignored: Counter[str] = Counter()
        self._found = found
        self._flaw = profile_rule(replace(settings, profiles="both"))
        self._with_profiles = [0, 0, 0]  # dyadic dialogues, by their number of profiles
        self._texts: list[str] = []

    def add(self, id_: str, line: int, entry: Entry) -> None:
        found = self._found
        found.dialogues += 1
        if isinstance(entry, Broken):
            found.faults = [*found.faults, entry.message][:_SHOWN_FAULTS]
            return
        speakers = entry.speakers()
        found.utterances += entry.count_turns()
        found.replies += entry.count_gold()
        if entry.ignored:
            self.ignored.update(entry.ignored)
        if len(speakers) == 2:
            found.dyadic += 1
            found.complete += not self._flaw(*speakers)
            self._with_profiles[sum(map(has_facts, speakers))] += 1
        if not found.first:
            profiles = list(map(profile_of, speakers))
            found.first = Example(id_, line, profiles, entry.clean_turns(), entry.person)
        if found.dialogues <= _LANGUAGE_SAMPLE:
            self._texts += (turn.text for turn in entry.clean_turns())

    def result(self) -> Survey:
        half = max(self._found.dyadic / 2, 1)
        return replace(
            self._found,
            sides=SIDES[sum(sum(self._with_profiles[least:]) >= half for least in (1, 2))],
            is_chinese=is_mostly_chinese(" ".join(self._texts)),
            kept=self.reasons[""],
            dropped={reason: count for reason, count in self.reasons.most_common() if reason},
        )
