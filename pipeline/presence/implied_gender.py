"""What Chinese speakers give away about their gender by how they speak of the other sex."""

import re
from collections.abc import Iterator

from ..lexicon.pronouns import Side
from ..records import Language
from .search_text import SearchText

_OTHER_SEX = {
    "male": re.compile("(?P<partner>女(?:朋友|盆友|友|票|神)|老婆(?!婆)|媳妇)|女[人生孩的]|仙女"),
    "female": re.compile("(?P<partner>男(?:朋友|盆友|友|票|神)|老公)|男[人生孩的]"),
}
_LAST_PRONOUN = re.compile("[我俺你您他她](?=[^我俺你您他她]*$)")
_COURTING = re.compile("喜欢|爱|找|追|嫁|娶")
_YOUR = re.compile("[你您][的家]?前?$")
_YOU_ALL = re.compile("你们.{0,3}$")


def other_sex_words(gender: str, language: Language) -> re.Pattern[str] | None:
    return _OTHER_SEX.get(gender) if language == "zh" else None


def implying_spans(reply: SearchText, gender: str, side: Side) -> Iterator[range]:
    """The words that suggest that the speaker on that side has the gender."""
    if pattern := other_sex_words(gender, reply.language):
        for found in pattern.finditer(reply.normalised):
            if _implied_side(reply.clause_before(found.start()), bool(found["partner"])) == side:
                yield reply.positions_of(*found.span())


def _implied_side(before: str, is_partner: bool) -> Side | None:
    if _YOUR.search(before):  # 你男朋友, 你男人
        return "user"
    if _YOU_ALL.search(before):  # 你们女人 sets the speaker apart
        return "robot"
    if pronoun := _LAST_PRONOUN.search(before):
        return "robot" if pronoun[0] in "我俺" else None
    # Chinese leaves out "I" and "my": 男朋友来接, 想找个女生.
    return "robot" if is_partner or _COURTING.search(before) else None
