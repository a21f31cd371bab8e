"""An exchange as chat messages, with both profiles in the system message.

A chat model here, its export and a server all get these same messages.
"""

import re
from collections.abc import Sequence

from ..records import Language, Profile, Turn

Message = dict[str, str]  # its role and its content

ROBOT, USER = "{robot}", "{user}"  # where a prompt takes each profile, a fact a line
PROMPTS: dict[Language, str] = {
    "en": (
        "You are a person in a casual chat. Stay in character and reply briefly.\n\n"
        f"Facts about you, in your own words:\n{ROBOT}\n\n"
        f"Facts about the user, in their own words:\n{USER}"
    ),
    "zh": (
        "你正在和人闲聊。请保持人设，简短地回答。\n\n"
        f"你的情况（你的自述）：\n{ROBOT}\n\n"
        f"对方的情况（对方的自述）：\n{USER}"
    ),
}
_PLACE = re.compile(f"{re.escape(ROBOT)}|{re.escape(USER)}")


def system_message(prompt: str, robot: Profile, user: Profile) -> str:
    """In one pass, so that braces in a profile stay text."""
    facts = {ROBOT: robot.facts(), USER: user.facts()}
    return _PLACE.sub(lambda place: "\n".join(facts[place[0]]), prompt).strip()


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
