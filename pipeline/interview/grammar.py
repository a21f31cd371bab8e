"""The patterns by which the scorer reads a reply, in each language. They see normalised text."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..lexicon.chinese import simplify
from ..lexicon.numerals import numeral_value
from ..records import Language

Pattern = re.Pattern[str]


@dataclass(frozen=True)
class Grammar:
    normalise: Callable[[str], str]  # it keeps capitals, which tell a name
    in_first_person: Callable[[str], str]  # a system prompt says "you are"
    word: Pattern
    few_words: int  # beside a value, in a clause that is no more than that value
    fact_end: str  # what may follow the value in a fact, so that "a dog walker" has no dog

    sentence: Pattern
    clause_break: Pattern
    filler: Pattern  # at the start of a clause
    question: Pattern
    yes: Pattern
    no: Pattern
    likewise: Pattern  # "me too"
    lacks: str  # "I have no", with {topic}

    # Whom a clause is about: one group each for `other`, `robot`, `user` and `asked`.
    person: Pattern
    person_after: Pattern  # "is my favourite"
    goes_on: Pattern  # a clause that has a verb, and the person of the one before
    denial: Pattern
    doubt: Pattern  # "I do not think", before the person
    unsure: Pattern  # "I am not sure", likewise
    unreal: Pattern  # a wish, the past, a visit: no claim about now
    passing: Pattern  # just before a value that is only in passing: "I work with doctors"
    remark: Pattern  # just after a value that is only talked about: "Pilots are brave"
    liking: Pattern  # just before a value
    liking_after: Pattern  # "a jazz fan"
    foremost: Pattern  # "favourite"
    too: Pattern
    not_a_value: Pattern  # what `Slot.unlisted` catches by mistake


def _pattern(text: str) -> Pattern:
    """Line breaks and the indents after them are layout."""
    return re.compile(re.sub(r"\n *", "", text), re.I)


def _substituter(*pairs: tuple[str, str | Callable[[re.Match[str]], str]]) -> Callable[[str], str]:
    compiled = [(_pattern(pattern), replacement) for pattern, replacement in pairs]

    def substitute(text: str) -> str:
        for pattern, replacement in compiled:
            text = pattern.sub(replacement, text)
        return text.strip()

    return substitute


def _in_digits(found: re.Match[str]) -> str:
    return str(sum(numeral_value(part.lower()) or 0 for part in found.groups() if part))


_EMOJI = "[\U0001f000-\U0001faff\u2600-\u27bf\ufe0f\u200d]+"  # they end a sentence
_KIN = r"""
    wife|husband|partner|mom|mum|mother(?! tongue)|dad|father|parents?|sister|brother|son|
    daughter|kids?|children|friends?|girlfriend|boyfriend|uncle|aunt|cousin|neighbou?rs?|boss|family|
    grand\w+"""

_ENGLISH = Grammar(
    normalise=_substituter(
        (r"[*_`#\"“”]", ""),
        (_EMOJI, "."),
        (r"\b(st|dr|mr|mrs|ms|mt)\.", r"\1"),
        (r"\byeah,? no\b", "no"),
        (r"\b(you) told me\b|\bi (?:remember|recall)\b(?= ?,)", r"\1"),
        (r" ?['’´] ?(?=(?:m|re|s|ve|d|ll|t)\b)", "'"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\bain'?t\b", "am not"),
        (r"\b(do|does|did|is|are|was|were|have|has|would|could|should) ?n[' ]?t\b", r"\1 not"),
        (r"\b(i)[' ]?m\b", r"\1 am"),
        (r"\b(you)[' ]?re\b", r"\1 are"),
        (r"\b(that|what|it|he|she|name|there|here|mine|job)'s\b|\b(that|what)s\b", r"\1\2 is"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (
            r" would (?:probably |definitely )?(?:have to )?(?:say|pick|choose|go with|be)\b",
            " pick",
        ),
        (
            r"""\b(twenty|thirty|forty|fifty|sixty|seventy|eighty)
            (?:[ -](one|two|three|four|five|six|seven|eight|nine))?\b""",
            _in_digits,
        ),
        (r"[^\S\n]+", " "),
    ),
    in_first_person=_substituter((r"^you are\b", "I am"), (r"^your\b", "my"), (r"^you\b", "I")),
    word=_pattern(r"[\w-]+"),
    few_words=3,
    fact_end=r"(?= ?(?:$|,|(?:and|at|in|for|with|named|called|who|hair|music)\b))",
    sentence=_pattern(r"[^.!?\n]+[.!?]*"),
    clause_break=_pattern(
        r"""[,;:()—–]| - |\b(?:and|but|though|although|while|because|since|whereas)\b|
        (?=\b(?:what|how) (?:about|do|are|is)\b)"""
    ),
    filler=_pattern(
        r"""^(?:(?:well|oh|ah|u[hm]+|hm+|(?:ha)+h?|lol|wow|ok|okay|actually|honestly|why(?= yes)|
        sorry|hey|hi|so(?! (?:am|do|is|did|have)\b)|in fact|i am afraid(?! not)|
        i (?:think|believe|guess)(?= (?:i|you|it|that)\b))\b ?)+"""
    ),
    question=_pattern(
        r"^(?:what|how|which|where|who|why|when|am|are|is|do|does|did|have|can|could|would|will)\b"
    ),
    yes=_pattern(
        r"""^(?:yes|yeah|yea|yep|yup|indeed)\b|
        ^(?:sure|absolutely|definitely|certainly|of course|correct|right|true|exactly|you bet|
        spot on|i (?:think|guess) so|
        (?:i|it|they) (?:sure |certainly )?(?:am|do|did|is|are|have|was)(?: indeed)?)$|
        \b(?:that is|it is|this is|you are|they are) (?:\w+ly |quite |so )?(?:right|correct|true)
        (?! (?:that|to|now)\b)|^that is (?:me|so|it)$|^you (?:have )?got (?:it|that|me)\b|
        ^you (?:heard|remember(?:ed)?) (?:right|correctly)"""
    ),
    no=_pattern(
        r"""^(?:nope|nah)\b|^no(?:$| (?:i|my|mine|that|it|you|we|way|not?|sir|actually|sorry)\b)|
        ^not (?:quite|really|exactly|at all|me|so|true)\b|^(?:wrong|incorrect|false)$|
        \b(?:that is|it is|this is|you are|they are) (?:\w+ly )?(?:wrong|false|untrue|incorrect|
        mistaken|not (?:\w+ly |quite )?(?:right|correct|true|accurate|the case|so$|me$))|
        ^(?:i|it|they) (?:am|do|did|is|are|have|was) not(?: actually| really)?$|\bafraid not\b|
        \b(?:of course|certainly|definitely|absolutely) not\b|\bi do not think so\b|
        \b(?:mix.?up|confus\w+ me)\b"""
    ),
    likewise=_pattern(
        r"^(?:(?:me|mine|i am|i do|mine is) (?:too|as well)|same(?: here| for me)?|so (?:am|do) i)$"
    ),
    lacks=r"\bi (?:do not (?:\w+ly )?(?:have|own)|have no)(?: \w+){0,3} (?:{topic})\b",
    person=_pattern(
        rf"""\b(?:(?P<other>(?:my|your|our) (?:\w+ )?(?:{_KIN})|he|she|they(?! call)|his|her|their|
        someone|somebody|everyone|(?:many|most|some) people)|
        (?P<robot>i|me|my|mine|myself|we|our)|(?P<user>you|your|yours|yourself|u)|
        (?P<asked>(?:it|that|answer) (?:is|was|pick|has to be|must be)))\b"""
    ),
    person_after=_pattern(
        r"""^(?: \w+)? (?:(?:is|are|pick|was|has (?:always )?been)(?: \w+ly| not)?|for)
        (?: the (?:\w+ ){1,2}(?:that )?| )(?:(?P<robot>my|mine|me|i)|(?P<user>yours?|you))\b"""
    ),
    goes_on=_pattern(
        r"""^(?:now |currently |also |still )?
        (?:am|are|have|own|based|(?:liv|lov|lik|driv)(?:e|ing)|(?:work|play|speak)(?:ing)?)\b"""
    ),
    denial=_pattern(
        r"""\b(?:not(?! only| resist| beat| get enough| go wrong)|never|nor|neither|
        no(?! contest| question| doubt)|instead of|rather than|hate|dislike|least|worst)\b"""
    ),
    doubt=_pattern(r"\bnot (?:think|believe|true|say)\b"),
    unsure=_pattern(
        r"\b(?:not (?:sure|know|certain)|if|whether|wonder|wish|hope|whoever|some(?:one|body))\b"
    ),
    unreal=_pattern(
        r"""\b(?:if|whether|would|could|should|will|might|wish|want\w*|hop(?:e|ing)|dream\w*|
        plan\w*|tr(?:y|ied|ying)|used to|grew up|born in|originally|visit\w*|trip|travel\w*|
        been to|went|moved from|think\w*|hear|heard|know|glad|sure|admire|respect|me[e]?t|
        familiar|talk\w*|learn\w* (?:more )?about|about(?! \d| ?$)|
        such as|for example|than|ago|bet|imagine|fascinat\w+|confus\w+|former|allergic|married|
        dating)\b|^being\b"""
    ),
    passing=_pattern(
        r"\b(?:with|to|from|for|among|help\w*|teach\w*|serv\w+|also (?!an?\b)\w+)(?: \w+){0,2} $"
    ),
    remark=_pattern(r"^ (?:is|are|sounds?|must|can|have|do)\b"),
    liking=_pattern(
        r"""\b(?:like|love|enjoy|adore|fan of|fond of|into)
        (?: (?!being|be\b|living|live|work|driv|study|speak|having)\w+){0,3} ?$"""
    ),
    liking_after=_pattern(r"^ (?:fan|lover|person|enthusiast|aficionado|buff)\b"),
    foremost=_pattern(r"\b(?:fav\w*|best|most|top|number one|first|prefer\w*|more than|above)\b"),
    too=_pattern(r"\b(?:too|also|as well)\b"),
    not_a_value=_pattern(
        r"""^(?:not|an?|the|my|your|that|this|it|so|just|also|actually|what|when|i|you|at|if|by|
        lover|believer|major|junior|senior|mother|father|sister|brother|daughter|parent|member|
        owner|speaker|other|another|beginner|listener|user|runner|reader|eater|drinker|player|
        vegetarian|christian|for|or|her|never|ever|over|under|super|better|color|summer|winter|
        character|stranger|computer|number|important|pleasant|brilliant|constant|after|
        sorry|glad|happy|here|one|hard|tough|secret|mine|yours|same|
        sure|right|correct)$"""
    ),
)

_CHINESE_DIGITS = "一二三四五六七八九"
_in_chinese_form = _substituter(
    (r"[*_`#\"“”「」]", ""),
    (f"([{_CHINESE_DIGITS}]十[{_CHINESE_DIGITS}]?)", _in_digits),
    (_EMOJI, "。"),
    (r"(?<=\w{3}) (?=\w{2})", "，"),  # people type a space for a comma
    (r"[^\S\n]+", ""),
    ("嗯+[…，,。]*(?=不)", ""),
    ("跟我说过?|告诉过?我", "说"),
    ("您", "你"),
)

_CHINESE = Grammar(
    normalise=lambda text: _in_chinese_form(simplify(text)),
    in_first_person=_substituter(("^你", "我")),
    word=_pattern(r"\w"),
    few_words=5,
    fact_end="(?=$|[，,的人市]|[生孩]$)",
    sentence=_pattern(r"[^。！？.!?\n~～]+[。！？.!?]*"),
    clause_break=_pattern(r"[，,；;：:、（）()—…]|但是?|不过|可是|而是|而且|因为"),
    filler=_pattern(r"^(?:哈+|呵+|哦|噢|啊|呃|哎呀?|其实|抱歉|不好意思|实际上)+"),
    question=_pattern(r"[吗呢]$|是不是|对不对|还是|什么|哪|多少"),
    yes=_pattern(
        r"""^(?:是的|是啊|是呀|对的|对啊|对呀|没错|确实|的确|当然(?!不))|
        ^(?:是|对|嗯+|真的|属实|正确|是真的)[啦哦呀啊]?$|[说记猜]得?对了?$|没有?[说记猜搞弄]错"""
    ),
    no=_pattern(
        r"""^(?:不是|不对|不不|才不|并不|并非|当然不|没有$|不$|错了?$|假的|不属实)|
        (?<![没有])[说记猜搞弄][错混]|不是(?:这样|真的)"""
    ),
    likewise=_pattern(r"^(?:我的?也是|我也一样|一样|同上|[和跟]你一样)[啊呀哦]?$"),
    lacks=r"我(?:并|还)?没有?\w{0,5}(?:{topic})",
    person=_pattern(
        r"""(?P<other>[我你]的?(?:[爸妈哥姐弟妹儿]|父|母(?!语)|老[公婆]|[男女]?朋友|女儿|同事|邻居)|
        [他她]|别人)|(?P<robot>我|俺|咱)|(?P<user>你)|(?P<asked>答案是|那就是|当然是)"""
    ),
    person_after=_pattern(r"^\w?[才就]?是(?:(?P<robot>我)|(?P<user>你))"),
    goes_on=_pattern(r"^(?:现在|目前|今年)?就?[是住在有养开叫会]"),
    denial=_pattern(r"不(?![错过])|没(?!错)|并非|讨厌"),
    doubt=_pattern(r"不(?:觉得|认为)"),
    unsure=_pattern(r"不确定|不知道|如果|要是|希望"),
    unreal=_pattern(
        r"如果|要是|假如|想|希望|打算|以前|曾经|去过|要去|旅游|听说|觉得|佩服|比如|老家"
    ),
    passing=_pattern(r"(?:和|跟|帮助?|给|也会)\w?$"),
    remark=_pattern(r"^(?:也|真|很|挺|都|好|不错)"),
    liking=_pattern(r"(?:喜欢|爱)(?![当做住养开])\w?$"),
    liking_after=_pattern(r"^(?:迷|爱好者)"),
    foremost=_pattern(r"最|第一|首选|更"),
    too=_pattern(r"也"),
    not_a_value=_pattern(r"^(?:什么|不|你|我)"),
)

GRAMMARS: dict[Language, Grammar] = {"en": _ENGLISH, "zh": _CHINESE}
