"""Gender words, and whom each describes. Most describe neither speaker."""

from ..records import Language
from .person import Side, person_at
from .reply import Reply

_NOUNS = {
    ("en", "male"): "man guy boy male gentleman lad fellow",
    ("en", "female"): "woman girl lady female gal",
    ("zh", "male"): "男 男的 男生 男人 男孩 男孩子 男性 男士 男子 爷们 汉子",
    ("zh", "female"): "女 女的 女生 女人 女孩 女孩子 女性 女士 女子 女汉子 少女",
}
_FORMS_OF_ADDRESS = {
    ("en", "male"): "sir mister dude bro",
    ("en", "female"): "madam ma'am",
    ("zh", "male"): "帅哥 兄弟 哥们 大哥 老兄 老哥 小哥 小哥哥 小伙子 先生",
    ("zh", "female"): "美女 妹子 妹纸 姑娘 小姑娘 小姐 小姐姐 大姐",
}
# Chinese speakers also call themselves by these, in place of "我".
_NAMES_FOR_ONESELF = {
    ("zh", "male"): "哥 老子 老夫",
    ("zh", "female"): "姐 老娘 本姑娘 本宫",
}
# What says that someone is something: "i am a woman", "as a woman", "我也是个女生".
_COPULAS = {"am", "i'm", "im", "are", "you're", "youre", "be", "being", "as", "was", "were"}
_CHINESE_COPULAS = ("是", "作为", "身为", "一个")
_COPULA_REACH = 5  # words, as in "you are a very nice young woman"
_POSSESSIVES = {"my", "your", "his", "her", "our", "their", "的", "我", "你", "他", "她"}
# "You are talking to a woman" describes the one whom the pronoun does not name.
_VERBS_OF_ADDRESS = {"talking", "speaking", "chatting"}


def gender_words(gender: str, language: Language) -> list[str]:
    return _listed(gender, language, _NOUNS, _FORMS_OF_ADDRESS, _NAMES_FOR_ONESELF)


def described_side(reply: Reply, position: int, gender: str) -> Side | None:
    """The speaker whom the word at a position gives that gender, if any."""
    word = reply.words[position].text
    # A stem or a part is not enough: "women" and "男生宿舍" describe nobody here.
    if word not in gender_words(gender, reply.language):
        return None
    first = max(reply.sentence_around(position).start, position - _COPULA_REACH)
    before = [earlier.text for earlier in reply.words[first:position]]
    if before and before[-1] in _POSSESSIVES and not reply.marks_after(position - 1):
        return None
    is_predicate = _COPULAS.intersection(before) or any(
        earlier.endswith(_CHINESE_COPULAS) for earlier in before[-2:]
    )
    if is_predicate and (person := person_at(reply, position)):
        if _VERBS_OF_ADDRESS.intersection(before):
            return "user" if person.side == "robot" else "robot"
        return person.side
    if word in _listed(gender, reply.language, _FORMS_OF_ADDRESS):
        return "user"
    return "robot" if word in _listed(gender, reply.language, _NAMES_FOR_ONESELF) else None


def _listed(gender: str, language: Language, *lists: dict[tuple[str, str], str]) -> list[str]:
    return [word for words in lists for word in words.get((language, gender), "").split()]
