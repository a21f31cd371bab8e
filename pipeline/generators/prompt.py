"""An exchange as chat messages, with both profiles in the system message.

A chat model here, its export and a server all get these same messages.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from ..records import Language, Profile, Turn
from ..templates import fill

Message = dict[str, str]  # its role and its content

ROBOT, USER = "{robot}", "{user}"  # where a prompt takes each profile, a fact a line
_INSTRUCTIONS: dict[Language, str] = {
    "en": "You are a person in a casual chat. Stay in character and reply briefly.",
    "zh": "你正在和人闲聊。请保持人设，简短地回答。",
}
_HEADINGS: dict[Language, dict[str, str]] = {
    "en": {
        ROBOT: "Facts about you, in your own words:",
        USER: "Facts about the user, in their own words:",
    },
    "zh": {ROBOT: "你的情况（你的自述）：", USER: "对方的情况（对方的自述）："},
}


def with_profiles(prompt: str, language: Language) -> str:
    """The prompt, with a section for each profile that it has no place for."""
    headings = _HEADINGS[language].items()
    sections = (f"{heading}\n{place}" for place, heading in headings if place not in prompt)
    return "\n\n".join([prompt.strip(), *sections]).strip()


PROMPTS = {language: with_profiles(text, language) for language, text in _INSTRUCTIONS.items()}


def in_language(settings: Any, language: Language) -> Any:
    """A model's settings, with the language's own default prompt if they have the English one."""
    if getattr(settings, "prompt", None) == PROMPTS["en"]:
        return structs.replace(settings, prompt=PROMPTS[language])
    return settings


def system_message(prompt: str, robot: Profile, user: Profile) -> str:
    return fill(prompt, robot="\n".join(robot.facts()), user="\n".join(user.facts())).strip()


def messages_of(system: str, turns: Sequence[Turn], robot: int) -> list[Message]:
    """`robot` is the speaker who is the assistant. Many templates want the roles to alternate."""
    messages = [{"role": "system", "content": system}] if system else []
    for turn in turns:
        role = "assistant" if turn.speaker == robot else "user"
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += f"\n{turn.text}"
        else:
            messages.append({"role": role, "content": turn.text})
    return messages
