"""Text to token ids and back."""

import re
from collections.abc import Iterable, Sequence

from tokenizers import (
    Encoding,
    Regex,
    Tokenizer,
    decoders,
    models,
    pre_tokenizers,
    processors,
    trainers,
)

from ...errors import InputError
from ...scripts import HAN_AND_PUNCTUATION

_CHINESE = f"[{HAN_AND_PUNCTUATION}]"
_SPACE_BY_CHINESE = re.compile(f"(?<={_CHINESE}) | (?={_CHINESE})")
_OPENS_IN_CHINESE = re.compile(_CHINESE).match


class Codec:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a corpus stays text
        self.tokenizer = tokenizer
        # What an encoder expects around a text, such as [CLS] and [SEP]; none for GPT-2.
        self.frame: list[int] = tokenizer.encode("").ids
        self.opening: int | None = None  # a generator's BOS, which stands at each position 0
        self.boundary = next(iter(self._newline() or self.frame[-1:]), None)  # see `turn_boundary`
        model = tokenizer.model
        if isinstance(model, models.WordPiece) and not model.continuing_subword_prefix:
            tokenizer.decoder = decoders.Fuse()  # no piece says whether it starts a word

    @classmethod
    def learn(cls, texts: Iterable[str], size: int) -> "Codec":
        """Byte-level BPE, so that no text is unknown."""
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(_CHINESE), "isolated"),  # a token a character at most
                pre_tokenizers.ByteLevel(add_prefix_space=False),
            ]
        )
        tokenizer.decoder = decoders.ByteLevel()
        trainer = trainers.BpeTrainer(
            vocab_size=size,
            special_tokens=["[CLS]", "[SEP]"],
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        )
        tokenizer.train_from_iterator(map(spaced, texts), trainer)
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 0))
        return cls(tokenizer)

    @property
    def size(self) -> int:
        return self.tokenizer.get_vocab_size()

    def turn_boundary(self) -> int:
        """The token that opens a turn and ends the one before: a newline, where there is one."""
        if self.boundary is None:
            raise InputError(
                "the generator's tokenizer has neither a newline nor a separator token"
            )
        return self.boundary

    def _newline(self) -> list[int]:
        ids = self.tokenizer.encode("\n", add_special_tokens=False).ids
        # SentencePiece puts a space before it.
        return ids[-1:] if len(ids) == 1 or self.tokenizer.decode(ids[-1:]) == "\n" else []

    def unwritable(self, vocabulary: int) -> list[int]:
        """The ids of an output layer that stand for no text."""
        known = set(self.tokenizer.get_vocab().values())
        if unknown := getattr(self.tokenizer.model, "unk_token", None):
            known.discard(self.tokenizer.token_to_id(unknown))
        return sorted(set(range(vocabulary)) - known)

    def pieces(self, texts: Sequence[str]) -> list[Encoding]:
        """Tokens with their offsets in `spaced(text)`."""
        return self.tokenizer.encode_batch(list(map(spaced, texts)), add_special_tokens=False)

    def token_ends(self, texts: Sequence[str]) -> list[list[int]]:
        """Where in its text each token ends."""
        return [
            [end - (len(spaced(text)) - len(text)) for _, end in encoding.offsets]
            for text, encoding in zip(texts, self.pieces(texts), strict=True)
        ]

    def word_after(self, previous: str, word: str) -> list[int]:
        """Its tokens in a reply, where it follows that character, or none."""
        return self.encode([word])[0]

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        lines = list(map(spaced, texts))
        return [e.ids for e in self.tokenizer.encode_batch_fast(lines, add_special_tokens=False)]

    def encode_pairs(self, pairs: Sequence[tuple[str, str]], limit: int) -> list[Encoding]:
        """Two texts of up to `limit` tokens each, with the separators that the backbone knows."""
        firsts, seconds = (self.pieces(texts) for texts in zip(*pairs, strict=True))
        for encoding in firsts + seconds:
            encoding.truncate(limit)
        return list(map(self.tokenizer.post_process, firsts, seconds))

    def decode(self, sequences: Sequence[Sequence[int]]) -> list[str]:
        texts = (" ".join(text.split()) for text in self.tokenizer.decode_batch(sequences))
        return [_SPACE_BY_CHINESE.sub("", text) for text in texts]  # WordPiece puts them there


def spaced(text: str) -> str:
    """A leading space gives a word the same pieces at the start of a turn as inside it."""
    return ("" if _OPENS_IN_CHINESE(text) else " ") + text.replace("\n", " ")
