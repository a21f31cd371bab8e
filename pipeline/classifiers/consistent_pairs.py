"""Pairs that are no contradiction, for a judge whose file of turns has few or none."""

from collections.abc import Iterator, Sequence

from ..records import CorpusPair, Dialogues, Exchange
from ..sampling import sample
from .plain_text import plain_text

_MOST_REPLIES = 50_000
_TURNS_BACK = 20


def corpus_pairs(train: Dialogues) -> Iterator[CorpusPair]:
    """People seldom contradict their own earlier turns or their profile.

    A reply is paired with the turn and the fact that are most like it. A contradiction shares its
    topic with the reply, so unrelated pairs would teach the judge to accuse any shared topic.
    """
    every = (Exchange(dialogue, turn) for dialogue in train() for turn in dialogue.targets())
    for exchange in sample(every, _MOST_REPLIES, "judge", lambda each: each.id):
        reply = exchange.reply
        turns = [t.text for t in exchange.history[-_TURNS_BACK:] if t.speaker == reply.speaker]
        for texts in filter(None, (turns, exchange.robot.facts())):
            yield CorpusPair(reply.text, _most_alike(reply.text, texts), "consistent", exchange.id)


def _most_alike(reply: str, texts: Sequence[str]) -> str:
    """By the letters of the words that they share, so that long words count most."""
    words = _words(reply)
    return max(texts, key=lambda text: sum(len(word) ** 2 for word in words & _words(text)))


def _words(text: str) -> set[str]:
    return {word.strip(".,;:!?") for word in plain_text(text).split()}
