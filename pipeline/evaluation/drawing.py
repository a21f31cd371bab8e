"""Drawing the replies of each set by lot."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import median_low

from ..errors import InputError
from ..records import Dialogues, Exchange
from ..sampling import sample
from ..sets import WHOLE, in_order

# A dialogue offers a set at most this many times the replies of its split's median dialogue.
_TIMES_THE_MEDIAN = 4
_ORDINARY_REPLIES = 10  # a dialogue with no more is never long, however short the others are


def draw_sets(
    dev: Dialogues, test: Dialogues, test_biased: Dialogues, sizes: Mapping[str, int], seed: int
) -> dict[str, list[Exchange]]:
    # With one lottery, the biased set would be the personal replies of the random one.
    biased_seed = f"{seed}/biased"
    devs, tests, biased = map(_Replies, (dev, test, test_biased))
    personal = (e for e in tests.offered(biased_seed) if e.reply.presence != "none")
    pools = {
        "random": tests.offered(seed),
        "biased": biased.offered(biased_seed) if biased.counts else personal,
        WHOLE: tests.offered(seed),
        "tuning": devs.offered(seed),
        "calibration": devs.offered(seed),
    }
    sets = {
        name: sample(pool, sizes[name], biased_seed if name == "biased" else seed, lambda e: e.id)
        for name, pool in pools.items()
    }
    for name in ("random", "tuning"):
        if len({exchange.dialogue.id for exchange in sets[name]}) < min(2, sizes[name]):
            raise InputError(
                f"the {name} set needs replies from at least two dialogues; "
                f"give more data, or raise filter.dev_share and filter.test_share"
            )
    return {name: in_order(exchanges) for name, exchanges in sets.items() if exchanges}


class _Replies:
    """A split's gold replies, each once, and just some of a dialogue that would fill a set."""

    def __init__(self, dialogues: Dialogues) -> None:
        self._dialogues = dialogues
        self.counts = [len(replies) for replies in self._by_dialogue() if replies]
        longest = max(self.counts, default=0)
        self.most = max(_TIMES_THE_MEDIAN * median_low(self.counts or [0]), _ORDINARY_REPLIES)
        if longest > self.most and len(self.counts) > 1:
            self.most = min(self.most, sum(self.counts) - longest)  # never over half of a split

    def offered(self, seed: int | str) -> Iterator[Exchange]:
        for replies in self._by_dialogue():
            if len(replies) > self.most:
                # A lottery of its own, or the replies that win it would all win the set's too.
                replies = sample(replies, self.most, f"{seed}/long", lambda e: e.id)
            yield from replies

    def _by_dialogue(self) -> Iterator[list[Exchange]]:
        """Without exact repeats, such as overlapping windows on one chat give."""
        seen: set[int] = set()
        for dialogue in self._dialogues():
            replies, so_far = [], hash(dialogue.turns[0].text)
            for e in dialogue.exchanges():
                goes_on = e.reply.speaker == dialogue.turns[e.turn - 1].speaker
                so_far = hash((so_far, goes_on, e.reply.text, e.robot, e.user))
                if e.reply.is_gold and so_far not in seen:
                    seen.add(so_far)
                    replies.append(e)
            yield replies


def describe_sets(
    sets: Mapping[str, Sequence[Exchange]], splits: Mapping[str, Dialogues]
) -> Iterator[str]:
    """What was drawn, and what was left out."""
    for name, exchanges in sets.items():
        counts = Counter(exchange.dialogue.id for exchange in exchanges)
        yield f"{name}: {counts.total():,} replies of {len(counts):,} dialogues"
    tests = (turn for d in splits["test"]() for turn in d.turns if turn.is_gold)
    if "biased" not in sets and all(turn.presence == "none" for turn in tests):
        yield "biased: no test reply mentions a profile, so the run goes on without this set"
    for name, dialogues in splits.items():
        replies = _Replies(dialogues)
        gold = sum(turn.is_gold for dialogue in dialogues() for turn in dialogue.turns)
        if repeats := gold - sum(replies.counts):
            yield f"{name}: left out {repeats:,} repeats of a reply with its profiles and history"
        if excess := [count - replies.most for count in replies.counts if count > replies.most]:
            yield (
                f"{name}: a dialogue offers at most {replies.most} replies, "
                f"which leaves out {sum(excess):,} replies of {len(excess):,} long dialogues"
            )
