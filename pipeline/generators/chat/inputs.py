"""For each reply, the ids of its whole prompt, since a template may rewrite the earlier turns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec.structs import asdict

from ...engine.modeling.codec import Codec
from ...errors import InputError
from ...records import Dialogue, Exchange, Profile
from ..inputs import EncodedDialogue, InputBuilder
from ..prompt import Message, messages_of, system_message
from ..settings import Lengths
from .codec import ChatCodec
from .settings import ChatSettings


class Example(EncodedDialogue, frozen=True):
    prompts: dict[int, list[int]]  # by turn, for each of the replies
    answers: dict[int, list[int]]  # one that is too long has its start, and no end token

    def targets(self, turn: int) -> list[int]:
        return self.answers[turn]

    def sequence(self, turn: int) -> list[int]:
        return self.prompts[turn] + self.answers[turn][:-1]


class ChatInputs(InputBuilder):
    """`codec` measures texts for `lengths`, so they are cut where every family cuts them."""

    reply_codec: ChatCodec

    def __init__(
        self, codec: Codec, chat: ChatCodec, settings: ChatSettings, lengths: Lengths, window: int
    ) -> None:
        codec.boundary = chat.end
        super().__init__(codec, lengths)
        self.reply_codec, self.other_ends = chat, chat.other_ends
        self._settings, self._window = settings, window

    def encode(
        self, dialogues: Sequence[Dialogue], replies: Sequence[Iterable[int]] | None = None
    ) -> list[EncodedDialogue]:
        encoded = super().encode(dialogues, replies)
        conversations, texts = [], []
        for dialogue, own in zip(dialogues, encoded, strict=True):
            conversations += self._conversations(dialogue, own)
            texts += [dialogue.turns[turn].text for turn in own.replies]
        prompts = iter(self.reply_codec.prompts(conversations))
        answers = iter(self.reply_codec.replies(texts))

        examples: list[EncodedDialogue] = []
        for dialogue, own in zip(dialogues, encoded, strict=True):
            example = Example(**asdict(own), prompts={}, answers={})
            for turn in own.replies:
                prompt, answer = next(prompts), next(answers)
                if turn in own.cut_replies:
                    answer = answer[:-1][: self.lengths.turn + 1]
                self.require_room(len(prompt) + len(answer), f"dialogue {dialogue.id}")
                example.prompts[turn], example.answers[turn] = prompt, answer
            examples.append(example)
        return examples

    def require_room(self, tokens: int, needed_by: str) -> None:
        if tokens > self._window:
            raise InputError(
                f"with the prompt and the chat template, {needed_by} takes {tokens} tokens, but "
                f"the backbone has {self._window} positions; lower generator.lengths"
            )

    def context_sizes(self, exchanges: Sequence[Exchange]) -> list[int]:
        """The limits say little here: a prompt and a template come on top of them."""
        turns, dialogues = defaultdict(set), {e.dialogue.id: e.dialogue for e in exchanges}
        for exchange in exchanges:
            turns[exchange.dialogue.id].add(exchange.turn)
        encoded = self.encode(list(dialogues.values()), list(turns.values()))
        by_id: dict[str, Example] = dict(zip(dialogues, encoded, strict=True))  # type: ignore[arg-type]
        return [len(by_id[e.dialogue.id].sequence(e.turn)) for e in exchanges]

    def _conversations(self, dialogue: Dialogue, encoded: EncodedDialogue) -> list[list[Message]]:
        turns = list(dialogue.turns)
        for turn in encoded.cut_replies:
            turns[turn] = replace(turns[turn], text=self._end_of(turns[turn].text))
        profiles = list(map(self._start_of, dialogue.profiles))
        settings, conversations = self._settings, []
        for turn in encoded.replies:
            robot = turns[turn].speaker
            system = system_message(
                settings.prompt,
                profiles[robot] if settings.reads_robot else Profile(),
                profiles[1 - robot] if settings.reads_user else Profile(),
            )
            history = turns[encoded.context_starts[turn] : turn]
            conversations.append(messages_of(system, history, robot))
        return conversations

    def _end_of(self, text: str) -> str:
        (ends,) = self.codec.token_ends([text])
        return text[ends[-self.lengths.turn - 1] :].strip()

    def _start_of(self, profile: Profile) -> Profile:
        (ends,) = self.codec.token_ends([profile.text])
        if len(ends) <= self.lengths.profile:
            return profile
        kept = "\n".join(profile.facts())[: ends[self.lengths.profile - 1]]  # as long as its text
        return Profile(sentences=(kept.strip(),))
