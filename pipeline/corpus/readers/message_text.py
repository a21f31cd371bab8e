"""What one chat message says aloud, without its reasoning, tool use and media."""

import re
from dataclasses import dataclass
from typing import Any

from . import aliases
from .aliases import ASSISTANT, SYSTEM, TOOL, fold_name, keys_of, other_keys, role_of
from .cells import as_text

# A chat template may open the reasoning itself, and a length limit may leave it unclosed.
_REASONING = re.compile(
    r"\A\s*<(think|thinking|reasoning)>.*?(</\1>|\Z)|\A(?!.*<think>).*?</think>(?=\s*\n)", re.DOTALL
)
_NO = re.compile(r"false|0+([.,]0*)?(e[+-]?0+)?%?", re.IGNORECASE)
_TOOL_USE = re.compile(r"<(tool_call|tool_response)>.*?(</\1>|\Z)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Message:
    name: str  # the role as the record writes it, folded
    written: str  # with any reasoning and tool use that stand in the text
    text: str
    is_target: bool
    is_mute: bool  # it holds a picture or the like, and no text


def read_message(message: Any, ignored: list[str]) -> Message | None:
    """None if nobody speaks in it. Adds what it leaves out to `ignored`."""
    keys = keys_of(message, aliases.MESSAGE) if isinstance(message, dict) else {}
    if "role" not in keys:
        raise ValueError(f"a message needs a `role` and a `content`, unlike {str(message)[:60]!r}")
    name = fold_name(as_text(message[keys["role"]]))
    role = role_of(name)
    if role == TOOL:
        ignored.append("tool message")
        return None
    if role in aliases.REASONING_PARTS or message.get("channel") == "analysis":
        ignored.append("reasoning")
        return None
    unspoken: list[str] = [kind for kind in ("tool call", "reasoning") if kind in keys]
    written = _join_parts(message.get(keys.get("content")), unspoken)
    text = spoken_text(written, role, unspoken)
    ignored += unspoken + other_keys(message, keys.values())
    is_mute = bool(unspoken) and not text.strip()
    if is_mute and set(unspoken) <= {"tool call", "reasoning", "tool part"}:
        return None
    is_target = "weight" not in keys or not is_refused(message[keys["weight"]])
    return Message(name, written, text, is_target, is_mute)


def spoken_text(text: str, role: str, ignored: list[str]) -> str:
    if "<" not in text or role == SYSTEM:  # which may well explain these tags
        return text
    if role == ASSISTANT:
        text, found = _REASONING.subn("", text)
        ignored += ["reasoning"] * found
    if role == ASSISTANT or text.lstrip().startswith("<tool_response>"):
        text, found = _TOOL_USE.subn("", text)
        ignored += ["tool part"] * found
    return text


def is_refused(mark: object) -> bool:
    """Whether a weight or a label says not to learn from a reply."""
    return bool(_NO.fullmatch(as_text(mark).strip()))


def _join_parts(content: Any, ignored: list[str]) -> str:
    if isinstance(content, list):
        return " ".join(_join_parts(part, ignored) for part in content)
    if not isinstance(content, dict):
        return as_text(content)
    given = [key for key in content if aliases.is_given(content[key])]
    text = next((content[key] for key in (*aliases.PART_TEXT, "parts") if key in given), None)
    kind = str(content.get("type") or ("text" if text or not given else given[0]))
    if kind in aliases.REASONING_PARTS or content.get("thought"):
        ignored.append("reasoning")
    elif "tool" in kind or "function" in kind:
        ignored.append("tool part")
    elif kind in aliases.TEXT_PARTS or "text" in given:
        return _join_parts(text, ignored)
    else:
        ignored.append(f"{kind[:40]} part")
    return ""
