"""PersonalDialog's JSON Lines: the training, ECDT, hub and `load_dataset` layouts."""

from collections.abc import Mapping
from typing import ClassVar

import msgspec
from xxhash import xxh3_64_hexdigest

from ...records import Turn
from .cleaning import clean_gender, clean_items, clean_weibo_area, join_segments
from .entry import Identified, renumber

_Text = str | list[str]  # the layouts differ in whether they wrap a string in a list


class _Profile(msgspec.Struct, gc=False):
    tag: _Text | None
    loc: str | None
    raw_gender: str | None = msgspec.field(name="gender")
    sentences: ClassVar[tuple[str, ...]] = ()

    @property
    def gender(self) -> str:
        return clean_gender(self.raw_gender)

    @property
    def area(self) -> str:
        return clean_weibo_area(self.loc)

    @property
    def interests(self) -> tuple[str, ...]:
        tags = ";".join(self.tag) if isinstance(self.tag, list) else self.tag
        if not tags:
            return ()
        if tags.replace(";", "").isalnum():  # nearly always, and then there is nothing to clean
            return tuple(dict.fromkeys(filter(None, tags.split(";"))))
        return clean_items(tags.replace("；", ";").split(";"))


class _Record(msgspec.Struct, gc=False):
    dialog: list[_Text]
    profile: list[_Profile]
    uid: list[int]
    golden_response: _Text | None = None
    responder_profile: _Profile | None = None
    response_profile: _Profile | None = None  # the same, as ECDT's random set names it
    own_id: ClassVar[str] = ""
    person: ClassVar[str] = ""
    conversation: ClassVar[str] = ""
    ignored: ClassVar[Mapping[str, int]] = {}

    def __post_init__(self) -> None:
        uid = self.uid
        if len(uid) != len(self.dialog):
            raise ValueError(f"`uid` has {len(uid)} entries for {len(self.dialog)} in `dialog`")
        profiles = len(self.profile)
        for speaker in uid:
            if not 0 <= speaker < profiles:
                raise ValueError(f"`uid` {speaker} has no entry in `profile`")
        if self.golden_response:
            self._append_golden_response(self.golden_response)

    def _append_golden_response(self, response: _Text) -> None:
        responder = self.responder_profile or self.response_profile
        if responder is None:
            raise ValueError("`golden_response` comes without a `responder_profile`")
        if responder not in self.profile:
            self.profile.append(responder)
        matches = [index for index, profile in enumerate(self.profile) if profile == responder]
        # Of two speakers with equal profiles, the responder is the one who did not speak last.
        self.uid.append(min(matches, key=lambda index: [index] == self.uid[-1:]))
        self.dialog.append(response)

    def speakers(self) -> list[_Profile]:
        if len(self.profile) == 2 and 0 in self.uid and 1 in self.uid:
            return self.profile  # nearly every record
        return [self.profile[speaker] for speaker in sorted(set(self.uid))]

    def clean_turns(self) -> tuple[Turn, ...]:
        numbers = renumber(self.uid)
        first_gold = len(self.dialog) - self.count_gold()
        return tuple(
            Turn(numbers[speaker], _clean_text(text), index >= first_gold)
            for index, (speaker, text) in enumerate(zip(self.uid, self.dialog, strict=True))
        )

    def count_turns(self) -> int:
        return len(self.dialog)

    def count_gold(self) -> int:
        replies = max(len(self.dialog) - 1, 0)
        return min(replies, 1) if self.golden_response else replies


_decode = msgspec.json.Decoder(_Record, strict=False).decode  # a `uid` may be "0" or 0.0


def parse(record: bytes) -> Identified:
    return xxh3_64_hexdigest(record), _decode(record)


def _clean_text(text: _Text) -> str:
    return join_segments(text if isinstance(text, str) else " ".join(text))
