"""Chinese script folding and segmentation. OpenCC and jieba load on first use."""

from functools import cache
from typing import Any


def simplify(text: str) -> str:
    """Traditional folded to Simplified, character for character."""
    return _converter().convert(text)


def segment(text: str) -> list[str]:
    """Pieces that join up to the text, so spaces and punctuation are among them."""
    return _tokenizer().lcut(text)


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


@cache
def _tokenizer() -> Any:
    import jieba

    # Left to itself, jieba trusts any `jieba.cache` in the temporary folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer
