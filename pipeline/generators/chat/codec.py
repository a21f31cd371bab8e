"""Messages and replies in the tokens that a chat template gives them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

from tokenizers import pre_tokenizers

from ...engine.modeling.codec import Codec
from ...errors import InputError
from ..prompt import Message
from .template import MARK, render

# Inside a typed "<|im_end|>" it keeps that from being a control token. Unicode sets it aside for
# such use, and the tokenizer drops it once it has found the template's own control tokens.
_BREAK = "\ufdd0"


class ChatCodec(Codec):
    """Its texts are replies: they stand where the template puts the assistant's words."""

    def __init__(self, source: Any, ends: Iterable[int], name: str) -> None:
        """`source` is transformers' tokenizer, and `ends` are the model's end tokens."""
        super().__init__(deepcopy(source.backend_tokenizer))
        self.source, tokenizer = source, self.tokenizer
        tokenizer.encode_special_tokens = False
        steps = [pre_tokenizers.Split(_BREAK, "removed"), tokenizer.pre_tokenizer]
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([s for s in steps if s is not None])
        controls = {
            id_: token.content
            for id_, token in tokenizer.get_added_tokens_decoder().items()
            if token.special or (token.content.strip() and token.content in source.chat_template)
        }
        firsts = re.escape("".join({text[0] for text in controls.values()}))
        self._may_be_control = re.compile(f"[{firsts}{_BREAK}]")
        self._controls = tuple(controls.values())

        asked = [{"role": "user", "content": "Hello"}]
        answered = render(source, [*asked, {"role": "assistant", "content": MARK}], to_reply=False)
        prompt = render(source, asked)
        self._before, _, after = answered.partition(MARK)
        closing = tokenizer.encode(after, add_special_tokens=False)
        closers = [id_ for id_ in closing.ids if id_ in controls]
        if not (self._before.startswith(prompt) and closers):
            raise InputError(
                f"the chat template of {name} does not write a reply as its generation prompt, "
                f"the text and an end token"
            )
        self.end = closers[0]
        self.other_ends = sorted({*ends} - {self.end})
        self._prompt_size = len(prompt)
        self._after = after[: after.index(controls[self.end])]  # Llama 2 has a space here

    def prompts(self, conversations: Sequence[Sequence[Message]]) -> list[list[int]]:
        texts = [
            render(self.source, [own | {"content": self._as_text(own["content"])} for own in each])
            for each in conversations
        ]
        return [e.ids for e in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def replies(self, texts: Sequence[str]) -> list[list[int]]:
        """Each with its end token."""
        return [[*ids, self.end] for ids in self.encode([text + self._after for text in texts])]

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return [[id_ for id_, _ in tokens] for tokens in self._in_place(texts)]

    def token_ends(self, texts: Sequence[str]) -> list[list[int]]:
        return [[end for _, end in tokens] for tokens in self._in_place(texts)]

    def word_after(self, previous: str, word: str) -> list[int]:
        before = previous and f"a{previous}"
        return [id_ for id_, end in self._in_place([before + word])[0] if end > len(before)]

    def decode(self, sequences: Sequence[Sequence[int]]) -> list[str]:
        ends = {self.end, *self.other_ends}
        written = [[id_ for id_ in ids if id_ not in ends] for ids in sequences]
        return [text.strip() for text in self.tokenizer.decode_batch(written)]

    def unwritable(self, vocabulary: int) -> list[int]:
        return []  # as on a server

    def _as_text(self, text: str) -> str:
        def broken(first: re.Match[str]) -> str:
            return first[0] + _BREAK * text.startswith(self._controls, first.start())

        return self._may_be_control.sub(broken, text)

    def _in_place(self, texts: Sequence[str]) -> list[list[tuple[int, int]]]:
        """Each token, and where in its text it ends."""
        lines = [self._before + self._as_text(text) for text in texts]
        encodings = self.tokenizer.encode_batch(lines, add_special_tokens=False)
        placed = []
        for line, encoding in zip(lines, encodings, strict=True):
            breaks = [found.start() for found in re.finditer(_BREAK, line)]
            placed.append(
                [
                    (id_, end - bisect_left(breaks, end) - len(self._before))
                    for id_, (_, end) in zip(encoding.ids, encoding.offsets, strict=True)
                    if end > self._prompt_size
                ]
            )
        return placed
