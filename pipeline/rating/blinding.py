"""Which replies are rated, under which codes and in which order. None of it shows a system."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b

from ..records import Exchange
from ..sampling import lottery_number, sample
from .key import Item, Key
from .wording import Wording


def draw_contexts(
    sets: Mapping[str, Sequence[Exchange]], count: int, seed: int
) -> dict[str, list[Exchange]]:
    # Under the seed that drew the sets, the same lottery would pick their overlap first.
    return {
        name: sample(exchanges, count, f"rating/{name}/{seed}", lambda e: e.id)
        for name, exchanges in sets.items()
    }


def blind(
    exchanges: Iterable[Exchange], replies: Mapping[str, Mapping[str, str]], wording: Wording
) -> tuple[Item, ...]:
    """`replies` holds each system's text by exchange."""
    items = []
    for exchange in exchanges:
        authors: dict[str, list[str]] = {}
        for system, texts in replies.items():
            authors.setdefault(wording.reply(texts[exchange.id]), []).append(system)
        context = [exchange.id, *wording.context(exchange).values()]
        for reply, systems in authors.items():
            # A code stands for what was shown, so another export's rows can never be mismatched.
            code = blake2b("\0".join([*context, reply]).encode(), digest_size=6).hexdigest()
            items.append(Item(code, exchange.id, reply, tuple(systems)))
    return tuple(items)


def shuffled_for(rater: int, key: Key) -> list[Item]:
    """A context's replies stay together, so that it is read once."""
    seed = f"order/{rater}/{key.seed}"
    return sorted(
        key.items, key=lambda i: (lottery_number(i.exchange, seed), lottery_number(i.code, seed))
    )
