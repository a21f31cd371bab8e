"""Words that carry grammar or politeness rather than content."""

from ..records import Language

_ENGLISH = """
a an the this that these those some any each every all both either neither no none such other
others another own same much many more most few less least lot lots several enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves u ur ya
he him his himself she her hers herself it its itself they them their theirs themselves
someone anyone everyone somebody anybody everybody nobody something anything everything nothing
what which who whom whose when where why how whatever whenever wherever there here
am is are was were be been being have has had having do does did doing done
will would shall should can cannot could may might must get gets got getting gonna wanna gotta
i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd
she'll it's it'd it'll they're they've they'd they'll that's that'd that'll there's here's what's
who's where's when's how's let's isn't aren't wasn't weren't ain't don't doesn't didn't haven't
hasn't hadn't won't wouldn't shouldn't can't couldn't mustn't
im ive youre thats whats hows isnt dont doesnt didnt havent wont cant s t d m re ve ll
about above across after against along among around as at away before behind below beside besides
between by down during except for from in inside into like near of off on onto out over per since
through till to toward towards under until up upon with within without
and but or nor so yet because although though if unless whether while than then
not never always often sometimes usually ever also too very really just only even still already
again now quite rather almost maybe perhaps probably actually else however well
yes yeah yea yep nope ok okay oh ah aw um hmm wow hi hello hey bye please thanks thank lol haha ha
"""

_CHINESE = """
我 你 您 他 她 它 俺 咱 我们 你们 他们 她们 它们 咱们 自己 人家 大家 别人
这 那 哪 这个 那个 哪个 这些 那些 哪些 这里 那里 哪里 这儿 那儿 哪儿 这边 那边 这样 那样
这么 那么 这种 那种 这是 那是 什么 啥 谁 怎么 怎样 怎么样 咋 为什么 多少 几 每 各 某 其他
的 地 得 之 所 了 着 过 们 个 些 一个 一些 一下 一点 有点 等 等等 的话
吗 呢 吧 啊 呀 啦 嘛 么 哦 噢 喔 嗯 恩 哈 哇 哎 唉 额 呃 咯 哒 呐 哟 滴 哈哈 哈哈哈 呵呵 嘿嘿 嘻嘻
是 有 在 会 能 要 可以 可能 应该 不 没 没有 别 不是 不会 不能 不要 就是 还是 也是 都是 还有 是不是
和 与 跟 同 及 或 或者 而 而且 并且 但 但是 可是 不过 只是 因为 所以 如果 虽然 然后 那就
把 被 给 对 从 向 往 于 为 为了 以 让 比 到 关于 对于
也 都 就 才 还 又 再 只 很 太 挺 更 最 真 真的 非常 比较 已经 正在 一直 其实 当然 你好 谢谢
"""

FUNCTION_WORDS: dict[Language, frozenset[str]] = {
    "en": frozenset(_ENGLISH.split()),
    "zh": frozenset(_CHINESE.split()),
}
