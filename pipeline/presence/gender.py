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
# What says that someone is something: "i am a woman", "as a woman", "我也是个女生".
_COPULAS = {"am", "i'm", "im", "are", "you're", "youre", "be", "being", "as", "was", "were"}
_CHINESE_COPULAS = ("是", "作为", "身为", "一个", "我", "你")
_COPULA_REACH = 4  # words, as in "are you a young woman"
_POSSESSIVES = {"my", "your", "his", "her", "our", "their", "的"}


def gender_words(gender: str, language: Language) -> list[str]:
    key = (language, gender)
    return f"{_NOUNS.get(key, '')} {_FORMS_OF_ADDRESS.get(key, '')}".split()


def described_side(reply: Reply, position: int, gender: str) -> Side | None:
    """The speaker whom the word at a position gives that gender, if any."""
    word = reply.words[position].text
    first = max(reply.sentence_around(position).start, position - _COPULA_REACH)
    before = [earlier.text for earlier in reply.words[first:position]]
    # A stem or a part is not enough: "women" and "男生宿舍" describe nobody here.
    if word not in gender_words(gender, reply.language) or _POSSESSIVES.intersection(before[-1:]):
        return None
    is_predicate = _COPULAS.intersection(before) or any(
        earlier.endswith(_CHINESE_COPULAS) for earlier in before[-2:]
    )
    if is_predicate and (person := person_at(reply, position)):
        return person.side
    return "user" if word in _FORMS_OF_ADDRESS[reply.language, gender].split() else None
