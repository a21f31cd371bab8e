"""What OpenAI, Anthropic, ShareGPT, TRL and Alpaca records call the same things, best first."""

import unicodedata
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import Any

from .cells import as_text
from .sections import held_out_mark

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
    "system": ("system", "system_prompt", "system_message", "systemInstruction", "instructions"),
    "history": ("history",),
    "prompt": ("instruction", "prompt", "question", "query"),
    "input": ("input", "context"),
    "reply": ("completion", "chosen", "output", "response", "answer"),
    "label": ("label", "kto_tag"),
    "profiles": ("profiles",),
    "id": ("id",),
}

PERSON = ("user_id", "userId", "customer_id", "person_id", "person", "user")
CONVERSATION = (
    *("dialogue_id", "dialog_id", "conversation_id", "conv_id"),
    *("chat_id", "session_id", "thread_id", "conversationId", "chatId", "sessionId", "threadId"),
)
BLANK = ("", "na", "n/a", "#n/a", "nan", "null", "none")  # how exports write a missing value

MESSAGE = {
    "role": ("role", "from", "speaker", "sender", "author", "type"),
    "content": ("content", "value", "text", "message", "parts", "refusal"),
    "weight": ("weight", "loss_weight", "label", "train", "training"),
    "tool call": ("tool_calls", "function_call"),
    "reasoning": ("reasoning_content", "reasoning", "thinking"),
}

# What the APIs' responses wrap a reply in. The first two hold alternatives.
CHOICES = ("choices", "candidates")
WRAPPERS = (*CHOICES, "body", "output", "message", "content")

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
    unread = (key for key in record if key not in used and is_given(record[key]))
    return [held_out_mark(key, record[key]) or f"key {key[:40]}" for key in unread]


def id_of(record: Mapping[str, Any], names: Iterable[str]) -> tuple[str, str]:
    """The record's PERSON or CONVERSATION, and the key that gives it; empty if it has none."""
    # Anthropic's API keeps the id under `metadata`.
    for holder, outer in ((record, ""), (record.get("metadata", {}), "metadata")):
        for name in names if isinstance(holder, dict) else ():
            if name in holder and isinstance(id_ := holder[name], str | int | float) and id_ != "":
                return as_text(id_).strip(), outer or name
    return "", ""
