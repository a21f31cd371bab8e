"""KvPI: a Weibo reply, its author's profile, and whether the two agree in one domain."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...records import Profile, Verdict
from .cleaning import clean_gender, clean_items, clean_weibo_area, collapse_spaces, join_segments
from .entry import Identified, Script
from .sheets import Layout

# The file once a spreadsheet has saved it.
LAYOUT = Layout(
    "kvpi",
    {"post": ("Query",), "reply": ("Response",), "profile": ("Profile",), "domain": ("Domain",)},
    required=("post", "reply", "profile", "domain"),
)

_HEADER = re.compile(r"\s*id\s*\t\s*query\s*\t\s*response\s*\t\s*profile\s*\t", re.IGNORECASE)
_SEPARATOR = re.compile("<sep>", re.IGNORECASE)
_KEY = re.compile("(constellation|loc|gender)")
_PUNCTUATION = re.compile(r"[\W_]+")
_VERDICTS: dict[str, Verdict] = {"0": "neutral", "1": "entailed", "2": "contradicted"}
_DOMAINS = {"0": "gender", "1": "area", "2": "interest"}


@dataclass(frozen=True)
class Row:
    post: str | None  # the test layout has none
    reply: str
    profile: Profile
    domain: str
    verdict: Verdict

    @property
    def fact(self) -> str:
        """The fact that the verdict is about; empty if the profile lacks it."""
        return next((fact for fact in self.profile.facts() if fact.startswith(self.domain)), "")


def recognises(line: str) -> bool:
    first, tab, _ = line.partition("\t")
    return bool(_HEADER.match(line) or (tab and _KEY.search(first) and _SEPARATOR.search(first)))


def parse(line: bytes) -> Identified | None:
    return _identified(row.post, row.reply, row.profile) if (row := parse_row(line)) else None


def read_cells(cells: Mapping[str, str]) -> Identified:
    post, reply = (collapse_spaces(cells[column]) for column in ("post", "reply"))
    return _identified(post, reply, _parse_profile(cells["profile"]))


def _identified(post: str | None, reply: str, profile: Profile) -> Identified:
    opening = [] if post is None else [(0, post)]
    return Script((Profile(), profile), [*opening, (1, reply)]).identified()


def parse_row(line: bytes) -> Row | None:
    """None for the header."""
    text = line.decode()
    if _HEADER.match(text):
        return None
    cells = list(map(collapse_spaces, text.split("\t")))
    if len(cells) >= 3 and _SEPARATOR.search(cells[0]):
        profile, segmented = _SEPARATOR.split(cells[0], maxsplit=1)
        post, reply, label, domain = None, join_segments(segmented), cells[1], cells[2]
    elif len(cells) >= 6:
        post, reply, profile, domain, label = cells[1:6]
    else:
        raise ValueError("expected ID, Query, Response, Profile, Domain and a label, between tabs")
    if label not in _VERDICTS or domain not in _DOMAINS:
        raise ValueError(f"the label {label[:40]!r} and domain {domain[:40]!r} must be 0, 1 or 2")
    return Row(post, reply, _parse_profile(profile), _DOMAINS[domain], _VERDICTS[label])


def _parse_profile(text: str) -> Profile:
    # Stray quotes and braces give away the label in the test file, so only the words are read.
    parts = _KEY.split(_PUNCTUATION.sub(" ", text))
    values = dict(zip(parts[1::2], parts[2::2], strict=True))
    if not values:
        raise ValueError("the profile names no constellation, loc or gender")
    return Profile(
        clean_gender(values.get("gender")),
        clean_weibo_area(values.get("loc")),
        clean_items([values.get("constellation", "")]),
    )
