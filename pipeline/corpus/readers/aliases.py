"""What OpenAI, Anthropic, ShareGPT, TRL and Alpaca records call the same things, best first."""

import unicodedata
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import Any

from .cells import as_text

USER, ASSISTANT, SYSTEM, TOOL = "user", "assistant", "system", "tool"

ROLES = {
    USER: ("user", "human", "prompter", "customer", "usr"),
    ASSISTANT: ("assistant", "gpt", "chatgpt", "bot", "chatbot", "ai", "model", "agent", "char"),
    SYSTEM: ("system", "developer"),
    TOOL: (
        *("tool", "tool_call", "tool_response", "tool_result", "observation", "ipython"),
        *("function", "function_call", "function_response", "function_call_output"),
    ),
}

RECORD = {
    "messages": ("messages", "conversations", "conversation", "chat", "contents"),
    "system": ("system", "system_prompt", "system_message", "systemInstruction"),
    "history": ("history",),
    "prompt": ("instruction", "prompt", "question", "query"),
    "input": ("input", "context"),
    "reply": ("completion", "chosen", "output", "response", "answer"),
    "label": ("label", "kto_tag"),
    "profiles": ("profiles",),
    "id": ("id",),
}

PERSON = ("user_id", "userId", "customer_id", "person_id", "person", "user")

MESSAGE = {
    "role": ("role", "from", "speaker", "sender", "author", "type"),
    "content": ("content", "value", "text", "message", "parts", "refusal"),
    "weight": ("weight", "loss_weight", "label", "train", "training"),
    "tool call": ("tool_calls", "function_call"),
    "reasoning": ("reasoning_content", "reasoning", "thinking"),
}

PART_TEXT = ("text", "value", "content", "refusal")
TEXT_PARTS = ("text", "input_text", "output_text", "refusal")
REASONING_PARTS = ("thinking", "redacted_thinking", "reasoning")

_ROLE_OF = {alias: role for role, aliases in ROLES.items() for alias in aliases}


@lru_cache(maxsize=4096)
def fold_name(name: str) -> str:
    """A speaker's or a role's, without what differs when it is typed twice."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".: ").split()) or name


def role_of(name: str) -> str:
    """One of ROLES, or else the folded name."""
    name = fold_name(name)
    return _ROLE_OF.get(name, name)


def is_given(value: object) -> bool:
    """Parquet gives each row the keys of all rows, and leaves them null or empty."""
    return value not in (None, "", [], {})


def keys_of(record: Mapping[str, Any], aliases: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """The record's own key for each field that it gives."""
    keys = {}
    for field, names in aliases.items():
        for name in names:
            if name in record and is_given(record[name]):
                keys[field] = name
                break
    return keys


def other_keys(record: Mapping[str, Any], used: Container[str]) -> list[str]:
    """The keys whose values go unread, as kinds to count."""
    return [f"key {key[:40]}" for key in record if key not in used and is_given(record[key])]


def person_of(record: Mapping[str, Any]) -> tuple[str, str]:
    """Whom the record is about, and the key under which it says so; empty if it does not."""
    # Anthropic's API keeps the id under `metadata`.
    for holder, outer in ((record, ""), (record.get("metadata", {}), "metadata")):
        for name in PERSON if isinstance(holder, dict) else ():
            if isinstance(person := holder.get(name), str | int | float) and person != "":
                return as_text(person).strip(), outer or name
    return "", ""
