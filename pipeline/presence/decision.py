"""From a reply's mentions to one presence label, with its evidence."""

from ..records import Presence, Profile
from .mentions import Mention, MentionFinder
from .person import is_question, person_at
from .search_text import SearchText


def label(
    text: str, robot: Profile, user: Profile, finder: MentionFinder
) -> tuple[Presence, list[str]]:
    reply = SearchText(text, finder.language)
    mentions = [*finder.find(reply, robot, "robot"), *finder.find(reply, user, "user")]
    if not mentions:
        return "none", []
    ranked = sorted(mentions, key=lambda mention: -mention.strength)
    evidence = [_describe(reply, mention) for mention in ranked]
    if len({mention.side for mention in ranked}) == 1:
        return ranked[0].side, evidence
    presence, reason = _settle(reply, ranked)
    return presence, [*evidence, f"both match; {presence} by {reason}"]


def _settle(reply: SearchText, ranked: list[Mention]) -> tuple[Presence, str]:
    rivals = [one for one in ranked if not any(_outdoes(other, one) for other in ranked)]
    if len({mention.side for mention in rivals}) == 1:
        return rivals[0].side, "the closer match"
    for mention in rivals:
        person = person_at(reply, mention.spans[0].start)
        if person and person.side == mention.side:
            return mention.side, f'the pronoun "{person.pronoun}"'
    best = rivals[0]
    if all(other.strength < best.strength for other in rivals if other.side != best.side):
        return best.side, "the stronger match"
    if is_question(reply, best.spans[0].start):
        return "user", "a question without a pronoun"
    return "robot", "a statement without a pronoun"


def _outdoes(one: Mention, other: Mention) -> bool:
    """Whether one accounts for all of the other's words, and better."""
    return one.strength > other.strength and set(one.spans) >= set(other.spans)


def _describe(reply: SearchText, mention: Mention) -> str:
    words = ", ".join(dict.fromkeys(map(reply.quote, mention.spans)))
    return f'{mention.side}: "{words}" matches "{mention.fact}" ({mention.strength:.1f})'
