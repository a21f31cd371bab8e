"""The limits on a generator's inputs: fitting them to a corpus, and counting what they cut."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..engine.modeling.codec import Codec
from ..records import Dialogue, Exchange
from ..sampling import chunks
from .inputs import ENCODED_AT_ONCE, context_starts
from .settings import Lengths, LengthSettings

_KEPT_WHOLE = 0.999
_GRAIN = 16  # so that a few dialogues more or less seldom move a limit
_WIDEST_WINDOW = 2048  # attention costs its square

ROOM_FOR_QUESTIONS = Lengths(profile=96, turn=48, context=320)  # that the interview takes

Cuts = dict[str, dict[str, int]]  # for profiles, turns and so on: how many are `cut`, and `of`


class _Sizes(NamedTuple):
    """In tokens."""

    dialogue: Dialogue
    profiles: list[int]
    turns: list[int]


def _measure(dialogues: Iterable[Dialogue], codec: Codec) -> Iterator[_Sizes]:
    for part in chunks(dialogues, ENCODED_AT_ONCE):
        texts = [each.text for own in part for each in (*own.profiles, *own.turns)]  # type: ignore[attr-defined]
        sizes = map(len, codec.encode(texts))
        for own in part:
            yield _Sizes(own, [next(sizes) for _ in own.profiles], [next(sizes) for _ in own.turns])


def fit_lengths(
    settings: LengthSettings,
    train: Iterable[Dialogue],
    codec: Codec,
    window: int,
    max_tokens: int | str = "auto",
    least: Lengths | None = None,
) -> Lengths:
    """Each `auto` leaves nearly all of its kind whole, if the window has room for that."""
    profile, turn, context = settings.profile, settings.turn, settings.context
    profiles, turns, talks = Counter[int](), Counter[int](), Counter[int]()
    for _, own_profiles, own_turns in _measure(
        train if "auto" in (profile, turn, context) else (), codec
    ):
        profiles.update(own_profiles)
        turns.update(own_turns)
        talks[sum(own_turns[:-1]) + len(own_turns)] += 1

    def fitted(sizes: Counter[int], kind: str, room: int) -> int:
        needed = np.quantile(
            list(sizes), _KEPT_WHOLE, weights=list(sizes.values()), method="inverted_cdf"
        )
        return max(1, min(max(int(needed // _GRAIN + 1) * _GRAIN, getattr(least, kind, 0)), room))

    # The widest layout has both profiles, a context and a reply, each with a boundary token.
    room = min(window, _WIDEST_WINDOW) - 4
    profile = fitted(profiles, "profile", room // 4) if profile == "auto" else profile
    room -= 2 * profile
    if turn == "auto":
        turn = fitted(
            turns, "turn", room // 2 if context == "auto" else min(context, room - context)
        )
    if context == "auto":
        reply = turn if isinstance(max_tokens, str) else max(turn, max_tokens - 1)
        context = max(turn, fitted(talks, "context", room - reply))
    return Lengths(profile, turn, context)


def count_cuts(dialogues: Iterable[Dialogue], codec: Codec, lengths: Lengths) -> Cuts:
    counts: dict[str, Counter[bool]] = {
        kind: Counter() for kind in ("profiles", "turns", "gold replies", "histories")
    }
    for dialogue, profiles, turns in _measure(dialogues, codec):
        gold = [index for index, turn in enumerate(dialogue.turns) if turn.is_gold]
        starts = context_starts([min(size, lengths.turn) + 1 for size in turns], lengths.context)
        described = (
            size for size, own in zip(profiles, dialogue.profiles, strict=True) if own.text
        )
        counts["profiles"].update(size > lengths.profile for size in described)
        counts["turns"].update(size > lengths.turn for size in turns)
        counts["gold replies"].update(turns[index] > lengths.turn for index in gold)
        counts["histories"].update(starts[index] > 0 for index in gold)
    return {kind: {"cut": own[True], "of": own.total()} for kind, own in counts.items()}


def describe_cuts(lengths: Lengths, by_split: Mapping[str, Cuts]) -> Iterator[str]:
    yield (
        f"Limits in tokens: {lengths.profile} for a profile, {lengths.turn} for a turn, "
        f"{lengths.context} for a history"
    )
    for split, cuts in by_split.items():
        yield f"  {split}: they cut {_listed(cuts) or 'nothing'}"


def describe_question_cuts(
    questions: Iterable[Exchange], codec: Codec, lengths: Lengths
) -> Iterator[str]:
    if told := _listed(count_cuts((question.dialogue for question in questions), codec, lengths)):
        yield f"In the interview, the model's limits cut {told}"


def _listed(cuts: Cuts) -> str:
    return ", ".join(
        f"{own['cut']:,} of {own['of']:,} {kind}" for kind, own in cuts.items() if own["cut"]
    )
