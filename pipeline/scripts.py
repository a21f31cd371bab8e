"""Ranges of Chinese characters, for use inside a regular expression's brackets."""

HAN = "\u3400-\u9fff"
HAN_AND_PUNCTUATION = f"\u3000-\u303f{HAN}\uff00-\uffef"
