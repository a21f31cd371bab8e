"""Gender words, and whom each describes. Most describe neither speaker."""

import re

from ..lexicon.pronouns import Side
from ..records import Language
from .person import person_at
from .search_text import SearchText

_NOUNS = {
    ("en", "male"): "man guy boy male gentleman lad fellow",
    ("en", "female"): "woman girl lady female gal",
    ("zh", "male"): "男 男的 男生 男人 男孩 男孩子 男性 男士 男子 爷们 汉子 小男孩 大男人",
    ("zh", "female"): "女 女的 女生 女人 女孩 女孩子 女性 女士 女子 女汉子 少女 小女孩 小女生",
}
_FORMS_OF_ADDRESS = {
    ("en", "male"): "sir mister dude bro",
    ("en", "female"): "madam ma'am",
    ("zh", "male"): "帅哥 兄弟 哥们 大哥 老兄 老哥 小哥 小哥哥 小伙子 先生",
    ("zh", "female"): "美女 妹子 妹纸 姑娘 小姑娘 小姐 小姐姐 大姐 女士",
}
# Chinese speakers also call themselves by these, in place of "我".
_NAMES_FOR_ONESELF = {
    ("zh", "male"): "哥 老子 老夫",
    ("zh", "female"): "姐 老娘 本姑娘 本宫",
}
# What says that someone is something: "i am a woman", "as a woman", "you write like a woman".
_COPULAS = {"am", "i'm", "im", "are", "you're", "youre", "be", "being", "as", "was", "were"}
_LIKENESS = re.compile(r"\b(?:seem|sound|look|talk|write|act) like an?\b")
_COPULA_REACH = 5  # words, as in "you are a very nice young woman"
# The clause before the noun in 我也是个安静的女生, 你这个女人, 我们男生 and 作为一个男人.
_CHINESE_PREDICATE = re.compile(
    r"(?:(?:[我俺]|(?P<user>[你您]))(?:们(?:这些)?|[一这]个|[^我你他她]{0,4}是)|[作身]为)"
    r"(?:[一这]?[个位名])?(?:[^我你他她]{1,10}的|[小大老好])?$"
)
_POSSESSIVES = {"my", "your", "his", "her", "our", "their", "的", "我", "你", "他", "她"}
# "You are talking to a woman" describes the one whom the pronoun does not name.
_VERBS_OF_ADDRESS = {"talking", "speaking", "chatting"}


def gender_words(gender: str, language: Language) -> list[str]:
    return _listed(gender, language, _NOUNS, _FORMS_OF_ADDRESS, _NAMES_FOR_ONESELF)


def described_side(reply: SearchText, position: int, gender: str) -> Side | None:
    """The speaker whom the word at a position gives that gender, if any."""
    word = reply.words[position].text
    # A stem or a part is not enough: "women" and "男生宿舍" describe nobody here.
    if word not in gender_words(gender, reply.language):
        return None
    if reply.language == "zh":
        clause = reply.clause_before(reply.words[position].start)
        if predicate := _CHINESE_PREDICATE.search(clause):
            return "user" if predicate["user"] else "robot"
    first = max(reply.sentence_around(position).start, position - _COPULA_REACH)
    before = [earlier.text for earlier in reply.words[first:position]]
    if before and before[-1] in _POSSESSIVES and not reply.marks_after(position - 1):
        return None
    is_predicate = _COPULAS.intersection(before) or _LIKENESS.search(" ".join(before))
    if is_predicate and (person := person_at(reply, position)):
        if _VERBS_OF_ADDRESS.intersection(before):
            return "user" if person.side == "robot" else "robot"
        return person.side
    if word in _listed(gender, reply.language, _FORMS_OF_ADDRESS):
        return "user"
    return "robot" if word in _listed(gender, reply.language, _NAMES_FOR_ONESELF) else None


def _listed(gender: str, language: Language, *lists: dict[tuple[str, str], str]) -> list[str]:
    return [word for words in lists for word in words.get((language, gender), "").split()]
