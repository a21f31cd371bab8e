"""Asking a server for replies, a few at a time, with each kept as it comes."""

import json
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from hashlib import sha256
from pathlib import Path
from typing import Any

import openai

from ...corpus.readers.aliases import ASSISTANT
from ...corpus.readers.message_text import spoken_text
from ...engine.progress import progress_bar
from ...errors import InputError
from ...files import written_whole
from ...records import Exchange, Generation, Presence
from ..outside import Outside
from ..prompt import messages_of, system_message
from .settings import EndpointSettings

_NO_KEY = "none"  # the client wants one, and a local server none
_SHORTEST_SECRET = 5  # characters; a placeholder such as "x" is in any message
_SHOWN_CHARACTERS = 300  # of a server's error


class Endpoint:
    """Replies that are in the work folder are not asked for again."""

    def __init__(self, settings: EndpointSettings, outside: Outside) -> None:
        self._settings, self._cache = settings, outside.work
        fields = {"model": settings.name, "temperature": 0, "max_tokens": outside.max_tokens}
        self._fields = {k: v for k, v in (fields | settings.request).items() if v is not None}
        self._key = os.environ.get(settings.key_variable, "").strip()
        self._client = openai.OpenAI(
            base_url=settings.url.rstrip("/").removesuffix("/chat/completions"),
            api_key=self._key or _NO_KEY,
            max_retries=settings.retries,
            timeout=settings.timeout,
        )

    def candidates(
        self, exchanges: Sequence[Exchange], force: Presence | None = None
    ) -> list[Generation]:
        self._cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        requests = list(map(self._request, exchanges))
        paths = [self._cache / sha256(ascii(each).encode()).hexdigest() for each in requests]
        missing = {p: each for p, each in zip(paths, requests, strict=True) if not _is_whole(p)}
        if kept := len(set(paths)) - len(missing):
            print(f"Resuming with {kept:,} replies from a run that did not end", file=sys.stderr)
        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            asked = as_completed([pool.submit(self._ask, *pair) for pair in missing.items()])
            for future in progress_bar(
                asked, self._settings.name, total=len(missing), unit="reply", leave=False
            ):
                future.result()
        finally:
            pool.shutdown(cancel_futures=True)
        return [_generation(*pair) for pair in zip(exchanges, paths, strict=True)]

    def _request(self, exchange: Exchange) -> dict[str, Any]:
        system = system_message(self._settings.prompt, exchange.robot, exchange.user)
        messages = messages_of(system, exchange.history, exchange.reply.speaker)
        return self._fields | {"messages": messages}

    def _ask(self, path: Path, request: dict[str, Any]) -> None:
        try:
            response = self._client.chat.completions.create(
                model=self._settings.name, messages=request["messages"], extra_body=request
            )
        except openai.OpenAIError as error:
            raise self._failure(_explain(error, self._settings)) from None
        except ValueError:
            raise self._failure("its answer is not JSON") from None
        choices: Any = getattr(response, "choices", None)
        message: Any = getattr(choices[0], "message", None) if choices else None
        if not hasattr(message, "content"):
            raise self._failure(f"its answer is no chat completion: {response}")
        if not isinstance(text := message.content or message.refusal or "", str):
            raise self._failure(f"its reply is not text: {text}")
        with written_whole(path) as partial:
            partial.write_text(json.dumps([text, choices[0].finish_reason == "length"]))

    def _failure(self, cause: str) -> InputError:
        if len(self._key) >= _SHORTEST_SECRET:  # servers quote it
            cause = cause.replace(self._key, "[the key]")
        return InputError(
            f"{self._settings.url}: {cause[:_SHOWN_CHARACTERS]}. "
            f"The replies so far are kept, and the same command goes on from them"
        )


def _explain(error: openai.OpenAIError, settings: EndpointSettings) -> str:
    if isinstance(error, openai.APITimeoutError):
        return f"no answer within {settings.timeout:g} s, in {settings.retries + 1} attempts"
    if isinstance(error, openai.APIConnectionError):
        return "cannot connect; is the server running?"
    if isinstance(error, openai.AuthenticationError):
        return f"it refuses the key, which comes from {settings.key_variable}"
    if isinstance(error, openai.NotFoundError):
        return f"not found; check the model's name, and that the url ends in /v1 ({error.body})"
    if isinstance(error, openai.APIStatusError):
        return f"status {error.status_code} ({error.body})"
    return str(error)


def _is_whole(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0  # a power cut can leave an empty file


def _generation(exchange: Exchange, path: Path) -> Generation:
    text, is_cut = json.loads(path.read_bytes())
    return Generation.of_text(exchange.id, spoken_text(text, ASSISTANT, []).strip(), is_cut)


MODEL = Endpoint
