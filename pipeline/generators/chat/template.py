"""A tokenizer's chat template, made to take any conversation and always to write it the same way.

What a template lacks is put in front of its own source. So it travels with the tokenizer, and a
server that is sent the same messages makes the same ids.
"""

from collections.abc import Sequence
from typing import Any

from jinja2 import TemplateError

from ...errors import InputError
from ..prompt import Message

MARK = "Zqxmark"  # a text that no template holds or changes

# For a template that reads the key, the value that it gets unless a request gives another.
_DEFAULTS = {"enable_thinking": "false", "date_string": "'26 Jul 2024'"}  # not today's date
_USER_OPENS = (
    "{%- set head = 1 if messages[0]['role'] == 'system' else 0 %}"
    "{%- if messages[head:] and messages[head]['role'] == 'assistant' %}"
    "{%- set messages = messages[:head] + [{'role': 'user', 'content': ''}] + messages[head:] %}"
    "{%- endif %}"
)
_SYSTEM_AS_USER = (
    "{%- if messages[0]['role'] == 'system' and messages[1:] %}"
    "{%- set opening = messages[0]['content'] + '\\n\\n' + messages[1]['content'] %}"
    "{%- set messages = [{'role': 'user', 'content': opening | trim}] + messages[2:] %}"
    "{%- endif %}"
)


def render(tokenizer: Any, messages: Sequence[Message], to_reply: bool = True) -> str:
    return tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=to_reply)


def complete_template(tokenizer: Any, name: str) -> None:
    """Doing it twice changes nothing."""
    try:
        source = tokenizer.get_chat_template()
    except ValueError:
        raise InputError(f"{name} has no chat template; name an instruction-tuned model") from None
    for key, value in _DEFAULTS.items():
        default = f"{{%- if {key} is not defined %}}{{%- set {key} = {value} %}}{{%- endif %}}"
        if key in source and default not in source:
            source = default + source
    tokenizer.chat_template = source
    if not _writes_all(tokenizer, "system", "user"):
        tokenizer.chat_template = _USER_OPENS + _SYSTEM_AS_USER + source
    elif not _writes_all(tokenizer, "system", "assistant", "user"):
        tokenizer.chat_template = _USER_OPENS + source
    if not _writes_all(tokenizer, "system", "assistant", "user", "assistant"):
        raise InputError(f"the chat template of {name} does not write every message")


def _writes_all(tokenizer: Any, *roles: str) -> bool:
    messages = [{"role": role, "content": f"{MARK}{at}"} for at, role in enumerate(roles)]
    try:
        text = render(tokenizer, messages)
    except TemplateError:
        return False
    return all(message["content"] in text for message in messages)
